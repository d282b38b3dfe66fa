"""The recipe panel's sections on a list: its rows, its next page and its stated total."""

from functools import partial

from rowpick_ui.building import condition_edits, page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.picks import Purpose
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.page_limit import PageLimit
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, button, heading, icon_button
from rowpick_ui.widgets.fold import Fold
from rowpick_ui.widgets.layouts import across, down, holding

_UNDER_A_TITLE = 25
_TOTAL_TIP = "Each run then checks its rows against the site’s own count"
_WHERE_TIP = "Keep only the rows that you want, such as those under a price"


class ListSections:
    def __init__(self, intents: Intents) -> None:
        self.rows = SelectorEdit("Selector of the rows", intents, page_edits.set_rows)
        self.next = SelectorEdit("Selector of the next link", intents, page_edits.set_next)
        self.total = SelectorEdit("Selector of the stated total", intents, page_edits.set_total)
        self.row_count = ElidedLabel(role="muted")
        self.next_target, self.total_stated = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        offer_others = partial(intents.alternatives_wanted.emit, None, self.rows)
        other_rows = button("Others ▾", offer_others, "small", tip="Other selectors for the rows")
        drop_next = partial(intents.edit, page_edits.first_page_only, None)
        self.remove_next = button("First only", drop_next, "small", tip="Read only the first page")
        pick_total = partial(intents.purpose_chosen.emit, Purpose.TOTAL)
        self.pick_total = button("Pick it", pick_total, "small", tip=_TOTAL_TIP)
        drop_total = partial(intents.edit, page_edits.set_total, None)
        self.remove_total = icon_button("remove", "Do not check the total", drop_total)
        ask = partial(intents.conditions_wanted.emit, "")
        self.only_rows = button("Only rows where…", ask, "small", tip=_WHERE_TIP)
        self.conditions, self.left_out = PlainLabel(wraps=True), ElidedLabel(role="muted")
        keep_all = partial(intents.edit, condition_edits.set_conditions, ())
        self.keep_all = icon_button("remove", "Keep every row", keep_all)
        self.change_conditions = button("Change…", ask, "small", tip=_WHERE_TIP)
        where = (heading("Only rows where"), self.left_out, self.change_conditions, self.keep_all)
        rows_line = Fold(
            "Rows", (self.row_count, self.only_rows), holding(across(self.rows, other_rows))
        )
        where_line = holding(down(across(*where), self.conditions, spacing=2))
        paging_line = Fold(
            "Next page", (self.next_target, self.remove_next), holding(down(self.next))
        )
        beside_total = (self.total_stated, self.pick_total, self.remove_total)
        total_line = Fold("Total", beside_total, holding(down(self.total)))
        self.limit = PageLimit(intents)
        self.limit.setContentsMargins(_UNDER_A_TITLE, 0, 0, 0)
        self.sections = (rows_line, where_line, paging_line, self.limit, total_line)

    def show_analysis(self, analysis: Analysis) -> None:
        page, (rows, where, paging, _, total) = analysis.context.page, self.sections
        if analysis.extraction and page.has_columns and not analysis.rows:
            rows.opener.setChecked(True)
        rows.setVisible((page.rows or page.table) is not None)
        self.rows.show_selector(page.rows or page.table)
        self.row_count.setText(f"{analysis.rows:,} on this page" if analysis.extraction else "")
        conditions = condition_edits.conditions_in(analysis.context)
        self.only_rows.setVisible(page.has_columns and not conditions)
        where.setVisible(bool(conditions))
        self.conditions.setText(" and ".join(map(str, conditions)))
        self.left_out.setText(f"{analysis.preview.left_out or 'none'} left out here")
        paging.setVisible(page.next is not None)
        self.next.show_selector(page.next_selector)
        paging.opener.setEnabled(page.next_selector is not None)
        self.next_target.setText(_next_target(analysis))
        self.remove_next.setVisible(bool(page.next))
        self.limit.show_context(analysis.context)
        total.setVisible(page.is_list and (page.is_paged or page.total is not None))
        self.total.show_selector(page.total)
        total.opener.setEnabled(page.total is not None)
        self.total_stated.setText(_stated(analysis))
        self.pick_total.setVisible(page.total is None)
        self.remove_total.setVisible(page.total is not None)


def _stated(analysis: Analysis) -> str:
    if analysis.context.page.total is None:
        return "none to check the rows against"
    return "not on this page" if analysis.total is None else f"the site says {analysis.total:,}"


def _next_target(analysis: Analysis) -> str:
    page = analysis.context.page
    if page.next is False:
        return "not wanted: only the first is read"
    if analysis.next_page is None:
        return "" if analysis.extraction is None else "none after this one"
    return analysis.next_page.url or ("by clicking" if page.uses_browser else "leads nowhere")
