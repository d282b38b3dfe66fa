"""Choosing the rows again, when a click adds a column, adds a row or leaves one out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.tree import (
    holder,
    lineage,
    tree_nodes,
)
from rowpick.errors import RowpickError
from rowpick.infer.clicks.clicked_page import ClickedPage
from rowpick.infer.details.fact_blocks import are_on_facts
from rowpick.infer.details.from_clicks import with_pairs_moved
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.lists.from_clicks import is_one_form, list_for, row_selectors
from rowpick.infer.lists.grouped_lists import columns_in_rows, rows_for
from rowpick.infer.lists.row_selectors import RowSelector
from rowpick.infer.lists.tables import list_page
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_D = TypeVar("_D", bound=ClickedPage)


def with_room_for(draft: _D, node: TreeNode) -> _D:
    """Find rows that hold the node too, if there are such."""
    own = [name for name, each in draft.page.fields.items() if not each.info]
    if draft.page.is_list and not draft.page.fields:
        return draft
    if not draft.page.is_list and (draft.single or draft.page.pairs):
        return draft
    in_rows = [*draft.row_columns, *draft.heading_columns] if draft.page.is_list else own
    columns = list(filter(None, (draft.clicks_of(name).included for name in in_rows)))
    fits = _agrees_with_rows(draft, node) or draft.layout.is_heading(node)
    is_settled = fits if draft.page.is_list else bool(own)
    if is_settled and not were_headings(draft, columns, node):
        return draft
    page = rows_for(draft.document, [*columns, (node,)], draft.dropped())
    is_same = page is not None and (page.rows, page.table) == (draft.page.rows, draft.page.table)
    if page is None or is_same or (draft.page.is_list and not columns):
        return draft
    layout = Layout(draft.document, page)
    if not columns and is_no_list(layout.rows, [node]):
        return draft
    if columns and not all(reaches(layout, each[0]) for each in (*columns, (node,))):
        return draft
    return with_other_rows(draft, page)


def were_headings(
    draft: ClickedPage, columns: Sequence[Sequence[TreeNode]], node: TreeNode
) -> bool:
    """Whether the columns so far, which were taken for rows, only head the node's rows."""
    if draft.heading_columns and draft.layout.row_of(node) is not None:
        return False
    return bool(columns) and columns_in_rows(draft.document, [*columns, (node,)]) == [(node,)]


def _agrees_with_rows(draft: ClickedPage, node: TreeNode) -> bool:
    """Rows that only clicks have chosen are in doubt after a click beside the first one's."""
    if draft.layout.row_of(node) is None:
        return False
    clicked = [draft.clicks.get(name, Clicks()).included for name in draft.row_columns]
    if not clicked or not all(clicked):
        return True
    rows = set(draft.layout.rows)
    return holder(node, rows) is holder(clicked[0][0], rows)


def with_other_rows(draft: _D, rows: PageType) -> _D:
    """Take other rows, and make the selectors that start at the row anew."""
    page = draft.page.changed(rows=rows.rows, table=rows.table)
    page = page.changed(every_column=page.every_column and rows.table is not None)
    layout = Layout(draft.document, page, draft.siblings)
    fields: dict[str, Field] = {}
    for name, old in draft.page.fields.items():
        if old.info is not None:
            fields[name] = old
            continue
        clicks = draft.clicks_of(name)
        may_join = not draft.page.is_list and clicks.included
        joins_rows = may_join and reaches(layout, clicks.included[0])
        if name not in (*draft.row_columns, *draft.heading_columns) and not joins_rows:
            fields[name] = old.changed(from_="page" if page.is_list else "row")
        else:
            fields[name] = layout.field(clicks, old) if clicks.included else old
    page = with_pairs_moved(draft.page, draft.document, layout)
    return replace(draft, page=page.changed(fields=fields))


def ranked_rows(draft: ClickedPage, column: str, *dropped: Element) -> list[RowSelector]:
    group = draft.group(column)
    missed = [n for n in draft.clicks_of(column).included if draft.row_for(column, n) is None]
    rows = set(draft.layout.rows)
    noted = (node for each in draft.clicks.values() for node in each.included)
    kept = tree_nodes(holder(node, rows) for node in noted)
    wanted = [group.seed, *(row for row in kept if row not in dropped), *missed]
    return row_selectors(group, [wanted], [*draft.dropped(), *dropped])


def _reselected(draft: _D, column: str, *dropped: Element) -> _D:
    """Take more rows or fewer, of the same make, so that the columns can stay."""
    ranked = ranked_rows(draft, column, *dropped)
    if not ranked:
        raise RowpickError("Rowpick cannot tell that row from the others.")
    clicks = [draft.group(column).seed, *draft.clicks_of(column).included]
    rows = list_page(draft.document, ranked[0], clicks, [*draft.dropped(), *dropped])
    if draft.page.has_table_rows:
        return with_other_rows(draft, rows)
    return replace(draft, page=draft.page.changed(rows=ranked[0].css))


def with_more_rows(before: _D, column: str) -> _D:
    """Take the row of the column's newest click too, with its cells of the other columns."""
    clicked = [before.clicks.get(name, Clicks()).included for name in before.row_columns]
    page = list_for(before.document, clicked, before.dropped()) if all(clicked) else None
    if page is not None:
        rows = set(Layout(before.document, page).rows)
        holds_all = all(holder(node, rows) is not None for node in chain(*clicked))
        if holds_all and rows.isdisjoint(before.layout.rows):
            # What passed for rows were only parts of one item, or sections of the page.
            return with_other_rows(before, page)
    draft = _reselected(before, column)
    for name in before.row_columns:
        if name != column and (clicks := before.clicks_of(name)).included:
            draft = _extended(draft, name, clicks, before.layout.rows)
    return draft


def _extended(draft: _D, column: str, clicks: Clicks, old_rows: Sequence[Element]) -> _D:
    """Choose the column's selectors again, if that changes its cells in the new rows alone."""
    layout, old = draft.layout, draft.page.fields[column]
    new = layout.field(clicks, old)
    is_kept = layout.values(old, old_rows) == layout.values(new, old_rows)
    is_same = layout.values(old, layout.rows) == layout.values(new, layout.rows)
    return draft.with_field(column, new) if is_kept and not is_same else draft


def without_row(draft: _D, column: str, row: Element) -> _D:
    elsewhere = {}
    for name, clicks in draft.clicks.items():
        kept = tuple(node for node in clicks.included if row not in lineage(node))
        elsewhere[name] = replace(clicks, included=kept)
    return _reselected(replace(draft, clicks=elsewhere), column, row)


def is_no_list(rows: Sequence[Element], clicks: Sequence[TreeNode]) -> bool:
    """Whether the rows are only the lines of one form, or of one block of facts."""
    return is_one_form(rows, clicks) or are_on_facts(rows, clicks)


def reaches(layout: Layout, node: TreeNode) -> bool:
    """Whether the node belongs to some of the rows, and not to the page as a whole."""
    return layout.row_of(node) is not None or layout.is_heading(node)
