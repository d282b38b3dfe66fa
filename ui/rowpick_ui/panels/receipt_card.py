"""A run's receipt, beside its results and its problems."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollArea

from rowpick_ui.widgets.controls import PlainLabel, button, set_role
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding


class ReceiptCard(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Receipt")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        self.lines: Sequence[str] = ()
        self._verdict, self._details = PlainLabel(wraps=True), PlainLabel(wraps=True)
        copy = button("Copy", self._copy, "small")
        heading = across(PlainLabel("Receipt", "muted"), STRETCH, copy)
        body = down(heading, self._verdict, self._details, STRETCH, spacing=3, margin=8)
        self.setWidget(holding(body))

    def show_receipt(self, lines: Sequence[str], *, is_complete: bool) -> None:
        self.lines = lines
        self._verdict.say(lines[0] if lines else None)
        set_role(self._verdict, "heading" if is_complete else "error")
        self._details.say("\n".join(lines[1:]))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(self.lines))
