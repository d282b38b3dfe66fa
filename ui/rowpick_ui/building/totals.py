"""Picking or typing where a page states how many rows its list has."""

from dataclasses import replace

from rowpick.document.nodes import TreeNode
from rowpick.document.selectors import Selector, check_selector
from rowpick.document.tree import content_of
from rowpick.errors import RowpickError
from rowpick.extract.totals import total_at
from rowpick.infer import rank_on_page
from rowpick.wording import counted
from rowpick_ui.building.edits import Change, EditContext, Notice


def set_total(selector: Selector | None, context: EditContext) -> Change:
    if selector is not None:
        check_selector(selector)
    label = "remove the total" if selector is None else "set the total"
    return Change(label, context.with_page(context.page.changed(total=selector)))


def pick_total(node: TreeNode, context: EditContext) -> Change:
    total = total_at(node)
    selectors = rank_on_page(context.inside.document, content_of(node)) if total else []
    if total is None or not selectors:
        raise RowpickError("That does not state a whole number of rows.")
    notice = Notice(f"Each run will check that it gets all {counted(total.rows, 'row')}.")
    return replace(set_total(context.inside.outward(selectors[0]), context), notice=notice)
