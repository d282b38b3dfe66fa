"""Whether a click is on a cell that one of the columns should have had."""

from itertools import islice

from rowpick.document.nodes import Attribute, Element, TreeNode, element_of
from rowpick.document.tree import (
    content_of,
    holder,
    lineage,
    text_of,
)
from rowpick.infer.clicks.clicked_page import ClickedPage
from rowpick.infer.clicks.row_choice import were_headings
from rowpick.infer.lists.from_clicks import find_list
from rowpick.infer.lists.other_layouts import is_item_like, leads_alike, row_around
from rowpick.infer.page.click_targets import subject_of
from rowpick.infer.page.index import index_of
from rowpick.infer.page.roles import role_fit
from rowpick.infer.page.similarity import cell_similarity, fingerprint
from rowpick.infer.scoring import THRESHOLDS


def missing_column(draft: ClickedPage, node: TreeNode) -> str | None:
    """Name the column that should have had this node, if there is one."""
    if not draft.page.is_list:
        return _column_of_lone_item(draft, node)
    scores = {name: _fit(draft, name, node) for name in draft.row_columns}
    best = max(scores, key=lambda name: scores[name], default=None)
    if best is None or scores[best] < THRESHOLDS.same_column:
        return None
    group = draft.group(best)
    if draft.layout.row_of(node) is None and is_item_like(group, row_around(group, node)):
        return best
    # A heading and an item under it may look much alike.
    is_heading = draft.layout.is_heading(node) and draft.layout.row_of(node) is None
    columns = [draft.clicks_of(best).included]
    return None if is_heading or were_headings(draft, columns, node) else best


def at_column_level(draft: ClickedPage, column: str, node: TreeNode) -> TreeNode:
    """A click lands on the innermost element, where the column may take one around it."""
    models = draft.clicks_of(column).included
    if not models or not isinstance(content_of(models[0]), Element):
        return node
    model = element_of(models[0])
    node = subject_of(node) if draft.page.fields[column].take else node
    near = list(islice(lineage(node), 3))
    same = (e for e in near if e.tag == model.tag and text_of(e) == text_of(near[0]))
    element = next(same, content_of(node))
    if isinstance(models[0], Attribute) and isinstance(element, Element):
        return Attribute(element, models[0].name)
    return element


def _fit(draft: ClickedPage, column: str, node: TreeNode) -> float:
    """How well the node would fill a gap in the column."""
    models = draft.clicks_of(column).included
    model_row = draft.layout.row_of(models[0]) if models else None
    if model_row is None:
        return 0
    node = at_column_level(draft, column, node)
    row, by_markup, by_role = draft.row_for(column, node), True, True
    if row is None:
        group = draft.group(column)
        row = row_around(group, node)
        by_markup, by_role = group.belonging(row) > -1, leads_alike(group, row)
    elif any(each.node is row and each.cells[column].is_filled for each in draft.rows):
        return 0
    if row not in lineage(node) or model_row not in lineage(models[0]):
        return 0
    index = index_of(draft.document)
    if by_role and (fit := role_fit(index, models[0], model_row, node, row)):
        return THRESHOLDS.same_column + fit
    if not by_markup:
        return 0
    return cell_similarity(fingerprint(models[0], model_row), fingerprint(node, row))


def _column_of_lone_item(draft: ClickedPage, node: TreeNode) -> str | None:
    """The clicks so far may be in one item of a list, and the node in another."""
    clicked = {
        n: c.included[0] for n, c in draft.clicks.items() if n in draft.page.fields and c.included
    }
    index = index_of(draft.document)
    group = find_list(index, [[node]]) if clicked and not draft.single else None
    if group is None or (row := holder(node, {*group.rows, *group.others})) is None:
        return None
    for name, model in clicked.items():
        item = row_around(group, model)
        if item is not row and leads_alike(group, item) and role_fit(index, model, item, node, row):
            return name
    return None
