"""The recipe panel's line that limits a list to its first pages."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import EditContext
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import PlainLabel, named
from rowpick_ui.widgets.inputs import tick, whole_number
from rowpick_ui.widgets.layouts import STRETCH, across

_TIP = "Each row’s own page is still read. In a list that grows, each batch counts as a page."


class PageLimit(QWidget):
    """Reads "Only the first 3 pages". Changing the number ticks the box."""

    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.is_on = tick("Only the first", False)
        self.count = named("Pages of each list", whole_number(page_edits.USUAL_MAX_PAGES, 1))
        self.count.setKeyboardTracking(False)
        self.count.setMaximumWidth(self.fontMetrics().averageCharWidth() * 11)
        self._unit = PlainLabel()
        self.setToolTip(_TIP)
        self.setLayout(across(self.is_on, self.count, self._unit, STRETCH))
        self.is_on.clicked.connect(lambda is_on: self._set(self.count.value() if is_on else None))
        self.count.valueChanged.connect(self._set)

    def show_context(self, context: EditContext) -> None:
        self.setVisible(page_edits.can_be_limited(context))
        limit = context.page.max_pages
        self.is_on.setChecked(limit is not None)
        if limit is not None:
            with QSignalBlocker(self.count):
                self.count.setValue(min(limit, self.count.maximum()))
        unit = "page" if self.count.value() == 1 else "pages"
        self._unit.setText(f"{unit} of each list" if context.is_followed else unit)

    def _set(self, count: int | None) -> None:
        self._intents.edit(page_edits.set_max_pages, count)
