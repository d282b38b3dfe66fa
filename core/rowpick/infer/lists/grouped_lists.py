"""Lists that come in groups, where some clicks are on the rows and others on their headings."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import common_ancestor, content_of, holder, route, siblings_near, text_of
from rowpick.infer.lists.from_clicks import find_list, list_for
from rowpick.infer.lists.headings import headed_groups
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.page.index import PageIndex, index_of
from rowpick.infer.page.similarity import row_similarity
from rowpick.infer.scoring import THRESHOLDS
from rowpick.recipe.model import PageType

_Columns = Sequence[Sequence[TreeNode]]


def rows_for(
    document: Document, columns: _Columns, dropped: Collection[TreeNode] = ()
) -> PageType | None:
    """Give a page type, without fields, for the clicks. Those on headings do not choose rows."""
    return list_for(document, columns_in_rows(document, columns), dropped)


def columns_in_rows(document: Document, columns: _Columns) -> _Columns:
    """Leave out the columns that head the rows of the one that is last in the page."""
    if len(columns) < 2:
        return columns
    index = index_of(document)
    last = max(columns, key=lambda clicks: _place_in_page(element_of(clicks[0])))
    if not any(_is_in_one_of_several(index, last[0], clicks[0]) for clicks in columns):
        return columns
    group = find_list(index, [last])
    if group is None or group.fragment or are_facts(group):
        return columns
    members, kept, has_groups = set(group.rows), [], False
    for clicks in columns:
        is_outside = holder(clicks[0], members) is None
        sizes = headed_groups(group.rows, content_of(clicks[0])).values() if is_outside else ()
        has_groups |= max(sizes, default=0) > 1
        kept += [] if sizes else [clicks]
    return kept if has_groups else columns


def are_facts(group: RowGroup) -> bool:
    """Lines whose labels come again under each heading are the facts of one item each."""
    labels = Counter[str]()
    for row in group.sample:
        label, colon, _ = text_of(row).partition(":")
        if (cell := row.find("th")) is not None and row.find("td") is not None:
            label, colon = text_of(cell), ":"
        if colon and not re.search(r"\d", label):
            labels[label] += 1
    recurring = [count for count in labels.values() if count > 1]
    return len(recurring) > 1 and sum(recurring) > THRESHOLDS.majority * len(group.sample)


def _place_in_page(element: Element) -> list[int]:
    line = [element, *element.iterancestors()][::-1]
    return [outer.index(inner) for outer, inner in pairwise(line)]


def _is_in_one_of_several(index: PageIndex, node: TreeNode, other: TreeNode) -> bool:
    """Whether an element around the node, but not around the other, could be a row at all."""
    for element in route(common_ancestor((node, other)), node):
        if element.tag in ("li", "tr"):
            return True
        if element.tag == "td" or not len(element):
            continue
        beside = siblings_near(element, str(element.tag))
        if any(row_similarity(index, element, each) >= THRESHOLDS.alike_rows for each in beside):
            return True
    return False
