"""Like siblings that are the cells of one row each, as in a table that is made of lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rowpick.document.nodes import Element
from rowpick.document.tree import spread, text_of
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.scoring import THRESHOLDS, is_most

_ROWS_COMPARED = 12
_MOST_CELLS = 16


def are_cells(group: RowGroup) -> bool:
    """Whether they come in runs of one length, with one kind of value at each place.

    Cards that stand in fours on shelves are all of one kind, and so are rows.
    """
    by_parent: dict[Element | None, list[Element]] = defaultdict(list)
    for element in group.pool:
        by_parent[element.getparent()].append(element)
    if len(by_parent) < 3:
        return False
    length, count = Counter(map(len, by_parent.values())).most_common(1)[0]
    if not 1 < length <= _MOST_CELLS or not is_most(count, len(by_parent)):
        return False
    runs = spread([run for run in by_parent.values() if len(run) == length], _ROWS_COMPARED)
    usual = [_usual_kind(column) for column in zip(*runs, strict=True)]
    return len(set(usual) - {None}) > 1 and group.pieces < 2 * THRESHOLDS.pieces_of_a_row


def _usual_kind(column: Sequence[Element]) -> object:
    kind, count = Counter(map(_kind_of, column)).most_common(1)[0]
    return kind if count >= THRESHOLDS.usual * len(column) else None


def _kind_of(cell: Element) -> object:
    text = text_of(cell)
    is_figure = 4 * len(re.findall(r"\d", text)) >= len(text) > 0
    signs = frozenset(re.findall(r"[$€£¥%@]", text)) if len(text) < 30 else None
    has = (next(cell.iter(tag), None) is not None for tag in ("a", "img"))
    return is_figure, signs or None, *has
