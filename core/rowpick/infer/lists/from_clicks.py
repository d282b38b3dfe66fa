"""From clicks to the rows of a page type: which element around a click is its row."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from statistics import fmean

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.tree import holder, lineage, route, spread
from rowpick.extract.non_text.controls import controls_in, label_of_control
from rowpick.infer.lists.row_groups import RowGroup, levels, outermost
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
    for first in range(len(columns)):
        ordered = [*columns[first:], *columns[:first]]
        if group := find_list(index_of(document), ordered):
            ranked = row_selectors(group, ordered, dropped)
            if ranked and len(ranked[0].rows) > 1:
                return list_page(document, ranked[0], [group.seed, *ordered[0]], dropped)
    return None


def find_list(index: PageIndex, columns: Sequence[Sequence[TreeNode]]) -> RowGroup | None:
    """Find the rows for these clicks, given by column. The first is in a row's own element."""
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
    beside = sum(parent in set(lineage(node)) for node in strays)
    return {
        "content": ln(group.count * (group.row_size + 5)),
        "regularity": ln(group.regularity),
        "enough_rows": ln(1 - THRESHOLDS.rows_by_chance / group.count),
        "fragment": group.fragment,
        "matches_in_a_row": ln(fmean(matches or [1])),
        "no_other_match": len(matches) <= 1 and group.count <= 4,
        "holds_lines_of_a_table": any(map(is_list_of_lines, [group.seed, *way])),
        "clicks_beside_rows": beside,
        "clicks_outside_list": len(strays) - beside,
        "columns_from_other_rows": sum(group.seed not in lineage(each[0]) for each in columns[1:]),
    }


def _member_around(node: TreeNode, group: RowGroup, pool: set[Element]) -> Element | None:
    row = holder(node, pool)
    return row if row is not None and group.belonging(row) > 0 else None


def row_selectors(
    group: RowGroup, columns: Sequence[Sequence[TreeNode]], dropped: Collection[TreeNode]
) -> list[RowSelector]:
    pool = set(group.pool)
    included = [row_like(group, columns[0][0], node) for node in columns[0][1:]]
    for node in chain(*columns[1:]):
        if (row := _member_around(node, group, pool)) is not None:
            included.append(row)
    excluded = {row_like(group, columns[0][0], node) for node in dropped}
    return rank_rows(group, included, excluded - {group.seed, *included})


def row_like(group: RowGroup, model: TreeNode, node: TreeNode) -> Element:
    """Find the element that is to `node` what the group's seed is to `model`."""
    if (row := holder(node, set(group.pool))) is not None:
        return row
    apart = set(lineage(group.seed))
    line = [each for each in lineage(node) if each not in apart] or [next(lineage(node))]
    depth = len(route(group.seed, model))

    def resemblance(each: Element) -> float:
        levels_off = abs(line.index(each) - depth)
        return row_similarity(group.index, group.seed, each) - THRESHOLDS.level_of_row * levels_off

    return max(line, key=resemblance)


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
