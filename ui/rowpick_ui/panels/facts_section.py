"""The recipe panel's section on a block of facts, whose labels are columns."""

from functools import partial

from PySide6.QtWidgets import QFrame

from rowpick.language.wording import counted, shortened
from rowpick_ui.building import detail_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.recipe_menus import EditMenu
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.widgets.controls import PlainLabel, button, heading, icon_button
from rowpick_ui.widgets.layouts import STRETCH, across, down

_LABELS_IN_THE_MENU = 60


class FactsSection(QFrame):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self.selector = SelectorEdit("Selector of the facts", intents, detail_edits.set_pairs)
        self.labels = PlainLabel(role="muted", wraps=True)
        self.choose = button("Labels ▾", role="small", tip="Choose the labels that get a column")
        self._menu = EditMenu(self.choose, intents, _fill_labels)
        drop = partial(intents.edit, detail_edits.remove_pairs)
        self.remove = icon_button("remove", "Remove the facts", drop)
        top = across(heading("Facts"), STRETCH, self.choose, self.remove)
        self.setLayout(down(top, self.selector, self.labels, spacing=2))

    def show_analysis(self, analysis: Analysis) -> None:
        page, self._menu.analysis = analysis.context.page, analysis
        self.setVisible(page.pairs is not None)
        self.selector.show_selector(page.pairs, in_row=page.is_list)
        self.choose.setEnabled(analysis.extraction is not None)
        labels = analysis.extraction.columns[len(page.fields) :] if analysis.extraction else []
        names = shortened(", ".join(labels), 200)
        here = f"{counted(len(labels), 'column')} here: {names}" if labels else "None on this page"
        self.labels.setText(here if analysis.extraction else "")


def _fill_labels(menu: EditMenu, analysis: Analysis) -> None:
    skipped = {label.casefold() for label in analysis.context.page.skip_labels}
    for label in detail_edits.labels_in(analysis.context)[:_LABELS_IN_THE_MENU]:
        is_taken = label.casefold() not in skipped
        edit = partial(detail_edits.set_label_taken, label, not is_taken)
        menu.offer(shortened(label, 50), edit, is_on=is_taken)
