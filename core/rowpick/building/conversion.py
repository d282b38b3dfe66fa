"""Converting a page type to another source, so that it gives the same columns there."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from rowpick.building.node_mapping import node_map
from rowpick.building.value_search import nodes_showing
from rowpick.document.nodes import Attribute, Document, TreeNode, element_of
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.values import attribute_value
from rowpick.extract.non_text.pictures import picture_attribute
from rowpick.infer import Clicks, Layout, infer_page, with_pairs_moved
from rowpick.recipe.model import PageType

ClickedNodes: TypeAlias = Mapping[str, Sequence[TreeNode]]
"""The nodes that were clicked, by column."""
_Across: TypeAlias = Callable[[TreeNode], TreeNode | None]

_ROWS_TRIED = 20


def for_live_page(
    page: PageType, document: Document, live: Document, *, is_data: bool = False
) -> PageType:
    """`page` reads `document`: the served HTML or, with `is_data`, records of JSON or CSV."""
    if not is_data:
        # The trees are matched only if a selector has to change.
        return _converted(page, document, live, lambda node: node_map(live, document).live(node))
    rows = extracted(page, document).rows
    clicks: dict[str, list[TreeNode]] = {}
    for name, field in page.fields.items():
        if field.info:
            continue
        values = [row.cells[name].value for row in rows if row.cells[name].is_filled]
        clicks[name] = []
        for element in nodes_showing(values, live)[:1]:
            links = (n for n in ("href", "src") if attribute_value(element, n, live) in values)
            clicks[name] = [next((Attribute(element, link) for link in links), element)]
        # A template and a locale only made the data's value look like the screen's.
        clean = tuple(step for step in field.clean if step.template is None)
        page = page.with_field(name, field.with_type(field.type).changed(clean=clean))
    page = page.changed(next=False if page.next is False else None, seen_at=None)
    return reinferred(page, clicks, live, lambda node: node, single=not page.is_list)


def for_served_html(page: PageType, live: Document, served: Document) -> PageType | None:
    """`page` reads the live page. Returns None where scripts write one of its columns."""
    with suppress(RowpickError):
        page = _converted(page, live, served, node_map(live, served).served)
        return page.changed(browser=False, steps=())
    return None


def reinferred(
    page: PageType,
    clicks: ClickedNodes,
    new: Document,
    across: _Across,
    *,
    single: bool,
    old: Document | None = None,
) -> PageType:
    """Returns the page type with selectors for `new`, and all its other settings.

    For each column, the first of its nodes that `across` finds in `new` is taken as the click.
    `old` is the document that it has read so far, in which its blocks of facts are looked for.
    """
    before, found = page, dict[str, list[TreeNode]]()
    for name, nodes in clicks.items():
        node = next((each for each in nodes if across(each) is not None), None)
        if node is None:
            raise RowpickError(f"“{name}” cannot be found that way: remove that column first.")
        field, image = page.fields[name], element_of(node)
        attr = node.name if isinstance(node, Attribute) else field.attr
        if image.tag == "img" and attr == picture_attribute(image):
            # A script that loads a picture moves its address to another attribute.
            page, node = page.with_field(name, field.changed(attr=None)), image
        found[name] = tree_nodes([across(node)])
    rows = infer_page(new, found, single=single)
    layout = Layout(new, rows)
    for name, click in found.items():
        page = page.with_field(name, layout.field(Clicks(tuple(click)), page.fields[name]))
    if old is not None:
        page = page.changed(pairs=with_pairs_moved(before, old, layout, across).pairs)
    every_column = page.every_column and bool(rows.table)
    return page.changed(rows=rows.rows, table=rows.table, every_column=every_column)


def _converted(page: PageType, old: Document, new: Document, across: _Across) -> PageType:
    """The selectors stay if they work on `new`. Otherwise their matches stand in for clicks."""
    if _rows_of(page, new) >= _rows_of(page, old):
        return page
    rows = extracted(page, old).rows[:_ROWS_TRIED]
    names = (name for name, field in page.fields.items() if not field.info)
    matches = {name: tree_nodes(row.cells[name].node for row in rows) for name in names}
    return reinferred(page, matches, new, across, single=not page.is_list, old=old)


def _rows_of(page: PageType, document: Document) -> set[str]:
    rows = extracted(page, document).rows
    return {repr([c.value for c in row.cells.values() if c.node is not None]) for row in rows}
