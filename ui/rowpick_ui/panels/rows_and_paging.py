"""The recipe panel's sections on a list: its rows, its next page and its stated total."""

from functools import partial

from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.picks import Purpose
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, button, heading, icon_button
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_TOTAL_TIP = "Each run then checks its rows against the site’s own count"


class ListSections:
    def __init__(self, intents: Intents) -> None:
        self.rows = SelectorEdit("Selector of the rows", intents, page_edits.set_rows)
        self.next = SelectorEdit("Selector of the next link", intents, page_edits.set_next)
        self.total = SelectorEdit("Selector of the stated total", intents, page_edits.set_total)
        self.row_count = PlainLabel(role="muted")
        self.next_target, self.total_stated = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        offer_others = partial(intents.alternatives_wanted.emit, None, self.rows)
        other_rows = icon_button("down", "Other selectors for the rows", offer_others)
        drop_next = partial(intents.edit, page_edits.first_page_only, None)
        self.remove_next = icon_button("remove", "Read only the first page", drop_next)
        pick_total = partial(intents.purpose_chosen.emit, Purpose.TOTAL)
        self.pick_total = button("Pick it", pick_total, "small", tip=_TOTAL_TIP)
        drop_total = partial(intents.edit, page_edits.set_total, None)
        self.remove_total = icon_button("remove", "Do not check the total", drop_total)
        tops = {
            self.rows: (heading("Rows"), self.row_count, STRETCH, other_rows),
            self.next: (heading("Next page"), self.next_target, self.remove_next),
            self.total: (heading("Total"), self.total_stated, self.pick_total, self.remove_total),
        }
        self.sections = [holding(down(across(*top), box, spacing=2)) for box, top in tops.items()]

    def show_analysis(self, analysis: Analysis) -> None:
        page, (rows, paging, total) = analysis.context.page, self.sections
        rows.setVisible((page.rows or page.table) is not None)
        self.rows.show_selector(page.rows or page.table)
        self.row_count.setText(f"{analysis.rows:,} on this page" if analysis.extraction else "")
        paging.setVisible(page.next is not None)
        self.next.show_selector(page.next_selector)
        self.next_target.setText(_next_target(analysis))
        self.remove_next.setVisible(bool(page.next))
        total.setVisible(page.is_list and (page.is_paged or page.total is not None))
        self.total.show_selector(page.total)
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
