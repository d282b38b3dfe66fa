"""Which of the elements around a click is its row: the one whose peers make the best list."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from rowpick.document.nodes import TreeNode
from rowpick.document.tree import holder, lineage, route, spread
from rowpick.infer.lists.row_groups import RowGroup, counterparts, levels, outermost
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.index import PageIndex

_LEAST_MERIT = 0.5


def find_list(index: PageIndex, columns: Sequence[Sequence[TreeNode]]) -> RowGroup | None:
    """The rows for these clicks, given by column. The first click is in a row's own element."""
    best, best_merit = None, _LEAST_MERIT
    for peers in levels(index, columns[0][0]):
        if holder(columns[0][-1], set(peers.pool)) is None:
            peers = with_split_rows(peers)
        # An inner level must do clearly better, since it is often the same list less a wrapper.
        if (merit := _merit(peers, columns)) > best_merit:
            best, best_merit = peers, 1.05 * merit
    return None if best is None else with_split_rows(outermost(best))


def _merit(peers: RowGroup, columns: Sequence[Sequence[TreeNode]]) -> float:
    # Two clicks for one column are in two rows.
    if any(sum(peers.seed in lineage(node) for node in column) > 1 for column in columns):
        return 0
    if peers.count < 2:
        return 0
    content = peers.count * (peers.row_size + 5)
    return (
        sqrt(content)
        * peers.regularity**2
        * (1 - 1.3 / peers.count)
        * peers.wholeness
        * _singleness(peers, columns[0][0])
        * _reach(peers, columns)
    )


def _singleness(peers: RowGroup, node: TreeNode) -> float:
    """Less where a row holds several things like the clicked one, as a group of rows would."""
    way = route(peers.seed, node)
    counts = [len(counterparts(row, way)) for row in spread(peers.sample, 12)]
    filled = [count for count in counts if count]
    # Where no other row has one, the rows may be mere sections of the page.
    recurrence = 1 if len(filled) > 1 or peers.count > 4 else 0.1
    return float(recurrence * fmean(filled or [1]) ** -0.2)


def _reach(peers: RowGroup, columns: Sequence[Sequence[TreeNode]]) -> float:
    """Less for each click that no row holds, and for each column first clicked in another row."""
    pool = set(peers.pool)
    parent = peers.seed.getparent()
    reach = 1.0
    for node in (node for column in columns for node in column):
        line = list(lineage(node))
        row = next((each for each in line if each in pool), None)
        if row is None or peers.belonging(row) <= 0:
            # Beside the rows, it may be the second line of one.
            reach *= 0.7 if parent in line else 0.4
    return float(reach * 0.8 ** sum(peers.seed not in lineage(each[0]) for each in columns[1:]))
