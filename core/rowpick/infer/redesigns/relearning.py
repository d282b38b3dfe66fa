"""New selectors from examples of the right rows and cells."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.page import extract
from rowpick.extract.values import value_of
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.lists.from_clicks import list_page
from rowpick.infer.lists.row_groups import group_of
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.index import index_of
from rowpick.infer.redesigns.same_items import Examples
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_CORRECTIONS = 6


def relearn_rows(page: PageType, examples: Examples, new: Document) -> PageType | None:
    def is_right(rows: Sequence[Element]) -> bool:
        return set(examples.rows) <= set(rows) and examples.strangers.isdisjoint(rows)

    if not examples.rows:
        return None
    if is_right(Layout(new, page).rows):
        return page
    peers = with_split_rows(group_of(index_of(new), examples.rows[0]))
    unwanted: set[Element] = set()
    for _ in range(_CORRECTIONS):
        ranked = rank_rows(peers, examples.rows, unwanted)
        if not ranked:
            return None
        if right := next((each for each in ranked if is_right(each.rows)), None):
            found = list_page(new, right) if page.table else PageType(rows=right.css)
            if page.table and not found.table and page.takes_every_column:
                return None
            return page.changed(rows=found.rows, table=found.table)
        unwanted |= examples.strangers.intersection(ranked[0].rows)
    return None


def relearn_field(
    page: PageType, old: Field, known: Mapping[Element | None, TreeNode | None], new: Document
) -> Field | None:
    """Clicks on what a selector gets wrong, as a user would, until one gets all the examples."""
    layout = Layout(new, page)

    def mistakes(field: Field) -> list[tuple[TreeNode | None, Node | None]]:
        if field.column is not None and page.table is None:
            return [(node, None) for node in known.values() if node is not None]
        rows = extract(page.changed(fields={"": field}, next=None, every_column=False), new).rows
        on_page = not page.is_list or field.from_ == "page"
        cells = {None if on_page else row.node: row.cells[""] for row in rows}
        return [
            (node, cells[row].node)
            for row, node in known.items()
            if row in cells
            and (cells[row].value or None)
            != (None if node is None else value_of(node, field, new) or None)
            and not (field.is_list and cells[row].node == node)
        ]

    included = tuple(node for node in known.values() if node is not None)[:1]
    # A field that takes no text would agree with any example that has nothing of its kind.
    if not included or (
        old.take and all(value_of(n, old, new) is None for n in known.values() if n is not None)
    ):
        return None
    if not mistakes(old):
        return old
    clicks = Clicks(included)
    with suppress(RowpickError):
        for _ in range(_CORRECTIONS):
            field = layout.field(clicks, old, on_page=old.from_ == "page")
            others = (
                ()
                if old.from_ == "page" or not page.is_list
                else layout.row_selectors(clicks, field.column)
            )
            for each in (field, *(field.changed(select=s, first_of=()) for s in others[:25])):
                if not mistakes(each):
                    return each
            wanted, found = mistakes(field)[0]
            if wanted is not None:
                clicks = Clicks((*clicks.included, wanted), clicks.excluded)
            else:
                clicks = Clicks(clicks.included, (*clicks.excluded, *tree_nodes([found])))
    return None
