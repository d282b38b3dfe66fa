"""The line of guidance, with buttons for what it offers."""

from functools import partial

from PySide6.QtWidgets import QFrame

from rowpick_ui.building.edits import Edit, Notice
from rowpick_ui.look.icons import icon
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import PlainLabel, as_tooltip, button, named, set_role
from rowpick_ui.widgets.layouts import STRETCH, across, empty


class GuidanceBar(QFrame):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self.notice = intents, Notice("")
        self.text = named("What to do next", PlainLabel(wraps=True))
        self._sign, self._offer_row = PlainLabel(), across()
        self.show_subject = button("", role="small")
        layout = across(
            self._sign, self.text, self._offer_row, self.show_subject, STRETCH, spacing=8
        )
        layout.setStretchFactor(self.text, 1)
        layout.setContentsMargins(14, 0, 8, 0)
        self.setLayout(layout)
        self.show_subject.hide()

    def show_notice(self, notice: Notice) -> None:
        earlier, self.notice = self.notice, notice
        self.text.setText(notice.text)
        self.text.setMaximumWidth(self.fontMetrics().horizontalAdvance(notice.text) + 8)
        self.text.setToolTip(as_tooltip(notice.text))
        # Two lines, always: the page must not shift under the pointer between two clicks. Only an
        # alarm may take more, since it comes before any click and is written nowhere else.
        height = 2 * self.fontMetrics().lineSpacing() + 6
        self.setFixedHeight(height)
        if notice.is_alarm:
            self.setMaximumHeight(6 * height)
        sign = icon("alarm", "warning") if notice.is_warning else icon("note", "muted")
        self._sign.setPixmap(sign.pixmap(16))
        set_role(self, "guidance-warning" if notice.is_warning else "guidance")
        if [offer.label for offer in earlier.offers] == [offer.label for offer in notice.offers]:
            return
        empty(self._offer_row)
        for number, offer in enumerate(notice.offers):
            self._offer_row.addWidget(button(offer.label, partial(self._choose, number), "small"))

    def _choose(self, number: int) -> None:
        action = self.notice.offers[number].action
        (self._intents.edited if isinstance(action, Edit) else self._intents.commanded).emit(action)
