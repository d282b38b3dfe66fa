"""Telling a form, whose lines each ask something else, from a list with a field in every row."""

import re
from collections.abc import Iterable, Sequence

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.tree import spread
from rowpick.extract.non_text.controls import controls_in, label_of_control
from rowpick.infer.scoring import THRESHOLDS

_ROWS_COMPARED = 12


def is_one_form(rows: Sequence[Element], clicks: Iterable[TreeNode]) -> bool:
    """Whether all the clicks are on fields, and the rows' fields are each named differently."""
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
