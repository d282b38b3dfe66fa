"""New selectors from examples of the right rows and cells."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.tree import common_ancestor, holder, lineage, tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import value_of
from rowpick.extract.extractor import extract
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.lists.row_groups import RowGroup, group_of
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.lists.tables import list_page
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.index import index_of
from rowpick.infer.page.table_kinds import table_of
from rowpick.infer.redesigns.same_items import Cells, Examples
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_CORRECTIONS = 6


def relearn_rows(page: PageType, examples: Examples, new: Document) -> PageType | None:
    """Give the page type with rows that take in the examples, or None if no selector does."""
    if not examples.rows:
        return None
    group = with_split_rows(group_of(index_of(new), examples.rows[0]))
    judge = _RowJudge(examples, group)
    if judge.is_right(Layout(new, page).rows):
        return page
    unwanted: set[Element] = set()
    for _ in range(_CORRECTIONS):
        ranked = rank_rows(group, examples.rows, unwanted)
        if not ranked:
            return None
        by_css = [PageType(rows=each.css) for each in ranked if judge.is_right(each.rows)][:1]
        # Headers outlast places, and tell apart tables that CSS cannot.
        by_headers = [list_page(new, each, examples.rows) for each in ranked[:3] if judge.tables]
        for found in (*by_headers, *by_css) if page.has_table_rows else (*by_css, *by_headers):
            is_whole = found.table or not page.takes_every_column
            if is_whole and judge.is_right(Layout(new, found).rows):
                return page.changed(rows=found.rows, table=found.table)
        unwanted.update(filter(judge.is_stranger, ranked[0].rows))
    return None


class _RowJudge:
    """Tells a new item from what a new design has brought: a wrapper, a sidebar, another table."""

    def __init__(self, examples: Examples, group: RowGroup) -> None:
        self._group, self._strangers = group, examples.strangers
        self._known, self._around = set(examples.rows), common_ancestor(examples.rows)
        self._above = {each for row in self._known for each in row.iterancestors()}
        # In a thread or a tree, rows do lie within rows.
        self._may_nest = examples.may_nest or not self._above.isdisjoint(self._known)
        self.tables = {table for table in map(table_of, self._known) if table is not None}

    def is_right(self, rows: Sequence[Element]) -> bool:
        return self._known <= set(rows) and not any(map(self.is_stranger, rows))

    def is_stranger(self, row: Element) -> bool:
        if row in self._known or row in self._strangers:
            return row not in self._known
        if not self._may_nest and (row in self._above or holder(row, self._known) is not None):
            return True
        index = self._group.index
        if (table := table_of(row)) is not None and self.tables:
            return not any(index.are_like_tables(table, each) for each in self.tables)
        if len(self._known) < 2 or self._around in lineage(row):
            return False
        is_aside = prominence(index, row) < min(prominence(index, self._around), 0)
        return is_aside or self._group.belonging(row) < 0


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
    if field.column is not None and not page.has_table_rows:
        return [(node, None) for node in tree_nodes(known.values())]
    alone = page.changed(fields={"": field}, next=None, every_column=False, pairs=None)
    rows = extract(alone, new).rows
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
