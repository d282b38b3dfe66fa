"""From clicks to the rows of a page type: which element around a click is its row."""

import re
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from statistics import fmean

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import common_ancestor, holder, lineage, route, spread
from rowpick.extract.non_text.controls import controls_in, label_of_control
from rowpick.infer.lists.grids import grid_page
from rowpick.infer.lists.other_layouts import (
    leads_into,
    likely_peers,
    row_around,
    with_other_layouts,
)
from rowpick.infer.lists.record_lines import are_lines_of_records
from rowpick.infer.lists.row_groups import RowGroup, group_of, levels, outermost
from rowpick.infer.lists.row_selectors import RowSelector, rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.lists.tables import list_page
from rowpick.infer.page.index import PageIndex, index_of
from rowpick.infer.page.similarity import counterparts, row_similarity
from rowpick.infer.page.table_kinds import is_list_of_lines
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, ln
from rowpick.recipe.model import PageType

_ROW_LEVEL = WEIGHTS["points.row_level"]
_ROWS_COMPARED = 12


def list_for(
    document: Document, columns: Sequence[Sequence[TreeNode]], dropped: Collection[TreeNode] = ()
) -> PageType | None:
    """Give a page type, without fields, for the list that the clicks are in, less the `dropped`."""
    if not dropped and (grid := grid_page(document, [*chain(*columns)])):
        return grid
    for first in range(len(columns)):
        ordered = [*columns[first:], *columns[:first]]
        if group := find_list(index_of(document), ordered):
            ranked = row_selectors(group, ordered, dropped)
            if ranked and len(ranked[0].rows) > 1:
                return list_page(document, ranked[0], [group.seed, *ordered[0]], dropped)
    return None


def find_list(index: PageIndex, columns: Sequence[Sequence[TreeNode]]) -> RowGroup | None:
    """Find the rows for these clicks, given by column. The first is in a row's own element."""
    own = _best_level(index, columns)
    group = _larger_list(index, columns, own) or own
    return None if group is None else with_other_layouts(group)


def _larger_list(
    index: PageIndex, columns: Sequence[Sequence[TreeNode]], own: RowGroup | None
) -> RowGroup | None:
    """Find the list that the first click is in, where its item stands apart from the others."""
    first, *later = columns[0]
    doubted = [node for node in later if own is None or not _is_in_place(own, first, node)]
    for peer in chain(doubted, likely_peers(index, first, own)):
        if (group := _best_level(index, [[peer]])) is None:
            continue
        row = row_around(group, first)
        if own is not None and not _improves_on(own, group, row, peer if peer in later else None):
            continue
        if _suits(columns, {*group.rows, row}, own) and (peer in later or leads_into(group, row)):
            return group if row in group.rows else replace(group, others=(row,))
    return None


def _improves_on(own: RowGroup, other: RowGroup, row: Element, click: TreeNode | None) -> bool:
    """Whether the list around a peer or a later click may beat the first click's own."""
    rows = set(own.rows)
    if click is None:
        # A level around the click itself has been weighed already, and with all the columns.
        least = max(own.count, THRESHOLDS.rows_in_a_group * group_of(own.index, row).count)
        return other.count > least
    holds_first = row in other.pool or row in own.seed.iterancestors()
    is_missed = holder(click, rows) is None and holds_first
    is_in_one_row = holder(common_ancestor(other.sample), rows) is not None
    return other.count > own.count or is_missed or is_in_one_row


def _suits(columns: Sequence[Sequence[TreeNode]], rows: Set[Element], own: RowGroup | None) -> bool:
    """Whether a column's clicks are in different rows, and none falls out of the first's row."""
    for clicks in columns:
        holders = [row for node in clicks if (row := holder(node, rows)) is not None]
        was_inside = own is not None and own.seed in lineage(clicks[0])
        if len(set(holders)) < len(holders) or (was_inside and holder(clicks[0], rows) is None):
            return False
    return True


def _is_in_place(group: RowGroup, model: TreeNode, node: TreeNode) -> bool:
    """Whether the node stands in a row just where the model stands in the seed."""
    row = holder(node, set(group.pool))
    return row is not None and counterparts(row, route(group.seed, model)) == [element_of(node)]


def _best_level(index: PageIndex, columns: Sequence[Sequence[TreeNode]]) -> RowGroup | None:
    groups = []
    for group in levels(index, columns[0][0]):
        if holder(columns[0][-1], set(group.pool)) is None:
            group = with_split_rows(group)
        # Two clicks for one column are in two rows.
        in_seed = (sum(group.seed in lineage(node) for node in column) for column in columns)
        if max(in_seed) <= 1 and group.count >= 2:
            groups.append(group)
    scores = _ROW_LEVEL.rank(groups, partial(_level_features, columns), "Rows around the click")
    best, to_beat = None, THRESHOLDS.least_row_level
    for group in groups:
        if scores[group] > to_beat:
            best, to_beat = group, scores[group] + THRESHOLDS.lead_of_inner_level
    return None if best is None else with_split_rows(outermost(best))


def _level_features(columns: Sequence[Sequence[TreeNode]], group: RowGroup) -> Features:
    way = route(group.seed, columns[0][0])
    matches = [
        len(found)
        for row in spread(group.sample, _ROWS_COMPARED)
        if (found := counterparts(row, way))
    ]
    pool, parent = set(group.pool), group.seed.getparent()
    strays = [node for node in chain(*columns) if _member_around(node, group, pool) is None]
    # Beside the rows, a click may be in the second line of one.
    beside = [node for node in strays if parent in set(lineage(node))]
    lines = {holder(node, set(() if parent is None else parent)) for node in beside}
    elsewhere = [each[0] for each in columns[1:] if group.seed not in lineage(each[0])]
    return {
        "content": ln(group.count * (group.row_size + 5)),
        "regularity": ln(group.regularity),
        "enough_rows": ln(1 - THRESHOLDS.rows_by_chance / group.count),
        "fragment": group.fragment,
        "matches_in_a_row": ln(fmean(matches or [1])),
        "no_other_match": len(matches) <= 1 and group.count <= 4,
        "holds_lines_of_a_table": any(map(is_list_of_lines, [group.seed, *way])),
        "lines_of_records": are_lines_of_records(group),
        "columns_in_one_place": any(_is_in_place(group, columns[0][0], each) for each in elsewhere),
        "holds_the_clicked_list": _holds_the_clicked_list(group, way, columns),
        "clicks_beside_rows": len(lines),
        "clicks_outside_list": len(strays) - len(beside),
        "columns_from_other_rows": len(set(elsewhere) - set(beside)) + len(lines),
    }


def _holds_the_clicked_list(
    group: RowGroup, way: Sequence[Element], columns: Sequence[Sequence[TreeNode]]
) -> bool:
    """Whether the seed is a section, in one of whose several items all the clicks are."""
    if len(found := counterparts(group.seed, way)) < 3:
        return False
    top = common_ancestor(found)
    item, *_ = route(top, way[-1]) or way[-1:]
    others = (branch for each in found[:4] for branch in route(top, each)[:1] if branch is not item)
    if not all(row_similarity(group.index, item, e) >= THRESHOLDS.regular_cells for e in others):
        return False
    is_rich = len(list(islice(filter(str.strip, item.itertext()), 3))) == 3
    return is_rich and item.tag != "dd" and all(item in lineage(each[0]) for each in columns)


def _member_around(node: TreeNode, group: RowGroup, pool: set[Element]) -> Element | None:
    row = holder(node, pool)
    return row if row is not None and group.belonging(row) > 0 else None


def row_selectors(
    group: RowGroup, columns: Sequence[Sequence[TreeNode]], dropped: Collection[TreeNode]
) -> list[RowSelector]:
    included = [row_around(group, node) for node in columns[0]]
    rows = {*group.rows, *included}
    for first, *later in columns[1:]:
        if holder(first, rows) is not None:
            included += (
                row_around(group, node)
                for node in (first, *later)
                if holder(node, set(included)) is None
            )
    excluded = {row_around(group, node) for node in dropped}
    return rank_rows(group, list(dict.fromkeys(included)), excluded - {group.seed, *included})


def is_one_form(rows: Sequence[Element], clicks: Iterable[TreeNode]) -> bool:
    """Whether the clicks are on a form, whose lines each ask something else, and not on a list."""
    if not all(isinstance(node, Element) and controls_in(node) for node in clicks):
        return False
    fields = [found[0] for row in spread(rows, _ROWS_COMPARED) if (found := controls_in(row))]
    names = [re.sub(r"\d+", "", each.get("name") or each.get("id", "")) for each in fields]
    if len(fields) < 2 or len(set(names)) < THRESHOLDS.most * len(names):
        return len(fields) == 1
    # In a list, a name such as `count_ash` may hold the item's own word, but no label does.
    beginnings = {re.split(r"[-_\[.]", name)[0] for name in names}
    labels = set(map(label_of_control, fields))
    return max(len(beginnings), len(labels)) > max(len(fields) / 2, 1)
