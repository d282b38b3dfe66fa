"""The line of guidance, with buttons for what it offers."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from rowpick_ui.building.edits import Edit, Notice
from rowpick_ui.commands import Command
from rowpick_ui.look.icons import icon
from rowpick_ui.widgets.controls import STRETCH, PlainLabel, across, as_tooltip, button, set_role


class GuidanceBar(QFrame):
    requested = Signal(Edit)
    commanded = Signal(Command)

    def __init__(self) -> None:
        super().__init__()
        self.text = PlainLabel(wraps=True)
        self.text.setAccessibleName("What to do next")
        self.offers: list[QPushButton] = []
        self._sign = PlainLabel()
        self._notice = Notice("")
        self._offer_row = across()
        layout = across(self._sign, self.text, self._offer_row, STRETCH, spacing=8)
        layout.setStretchFactor(self.text, 1)
        layout.setContentsMargins(14, 0, 8, 0)
        self.setLayout(layout)
        # Two lines, always: the page must not shift under the pointer between two clicks.
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 6)

    def show_notice(self, notice: Notice) -> None:
        earlier, self._notice = self._notice, notice
        self.text.setText(notice.text)
        self.text.setMaximumWidth(self.fontMetrics().horizontalAdvance(notice.text) + 8)
        self.text.setToolTip(as_tooltip(notice.text))
        sign = icon("alarm", "warning") if notice.is_warning else icon("note", "muted")
        self._sign.setPixmap(sign.pixmap(16))
        set_role(self, "guidance-warning" if notice.is_warning else "guidance")
        if [offer.label for offer in earlier.offers] == [offer.label for offer in notice.offers]:
            return
        while self.offers:
            self.offers[-1].hide()
            self.offers.pop().deleteLater()
        for number, offer in enumerate(notice.offers):
            self.offers.append(button(offer.label, partial(self._choose, number), "small"))
            self._offer_row.addWidget(self.offers[-1])

    def _choose(self, number: int) -> None:
        action = self._notice.offers[number].action
        (self.requested if isinstance(action, Edit) else self.commanded).emit(action)
