"""New selectors from examples of the right rows and cells."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import value_of
from rowpick.extract.extractor import extract
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.lists.row_groups import group_of
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.lists.tables import list_page
from rowpick.infer.page.index import index_of
from rowpick.infer.redesigns.same_items import Cells, Examples
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_CORRECTIONS = 6


def relearn_rows(page: PageType, examples: Examples, new: Document) -> PageType | None:
    """Give the page type with rows that take in the examples, or None if no selector does."""

    def is_right(rows: Sequence[Element]) -> bool:
        return set(examples.rows) <= set(rows) and examples.strangers.isdisjoint(rows)

    if not examples.rows:
        return None
    if is_right(Layout(new, page).rows):
        return page
    group = with_split_rows(group_of(index_of(new), examples.rows[0]))
    unwanted: set[Element] = set()
    for _ in range(_CORRECTIONS):
        ranked = rank_rows(group, examples.rows, unwanted)
        if not ranked:
            return None
        if right := next((each for each in ranked if is_right(each.rows)), None):
            found = list_page(new, right) if page.table else PageType(rows=right.css)
            if page.table and not found.table and page.takes_every_column:
                return None
            return page.changed(rows=found.rows, table=found.table)
        unwanted |= examples.strangers.intersection(ranked[0].rows)
    return None


def relearn_field(page: PageType, old: Field, known: Cells, new: Document) -> Field | None:
    """Give the field with a selector that finds the `known` cells, or None if none does.

    It clicks on what a selector gets wrong, as a user would, until one gets them all.
    """
    layout = Layout(new, page)
    on_page = old.from_ == "page" or not page.is_list
    wanted, mistakes = tree_nodes(known.values()), partial(_mistakes, page, known, new)
    # A field that takes no text would agree with any example that has nothing of its kind.
    if not wanted or (old.take and all(value_of(node, old, new) is None for node in wanted)):
        return None
    if not mistakes(old):
        return old
    clicks = Clicks((wanted[0],))
    with suppress(RowpickError):
        for _ in range(_CORRECTIONS):
            field = layout.field(clicks, old, on_page=old.from_ == "page")
            others = () if on_page else layout.cell_selectors(clicks, field.column)
            for each in (field, *(field.changed(select=s, first_of=()) for s in others[:25])):
                if not mistakes(each):
                    return each
            missed, found = mistakes(field)[0]
            if missed is not None:
                clicks = Clicks((*clicks.included, missed), clicks.excluded)
            else:
                clicks = Clicks(clicks.included, (*clicks.excluded, *tree_nodes([found])))
    return None


def _mistakes(
    page: PageType, known: Cells, new: Document, field: Field
) -> list[tuple[TreeNode | None, Node | None]]:
    """List what the field should find, and what it does find, wherever their values differ."""
    if field.column is not None and page.table is None:
        return [(node, None) for node in tree_nodes(known.values())]
    rows = extract(page.changed(fields={"": field}, next=None, every_column=False), new).rows
    is_single = not page.is_list or field.from_ == "page"
    cells = {None if is_single else row.node: row.cells[""] for row in rows}
    wrong = []
    for row, node in known.items():
        if (cell := cells.get(row)) is None or (field.is_list and cell.node == node):
            continue
        right = None if node is None else value_of(node, field, new)
        if (cell.value or None) != (right or None):
            wrong.append((node, cell.node))
    return wrong
