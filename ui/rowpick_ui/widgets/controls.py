"""Labels and buttons. Most text is scraped, so these never let Qt guess that it is markup."""

import html
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from rowpick.language.wording import shortened
from rowpick_ui.look.icons import icon

_W = TypeVar("_W", bound=QWidget)
_OnClick: TypeAlias = Callable[[], object]


def as_tooltip(text: str) -> str:
    return f"<qt>{html.escape(shortened(text, 1000))}</qt>" if text else ""


def as_caption(text: str) -> str:
    """Escape a text for a button, tab or menu, where "&" and a tab would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def named(name: str, widget: _W) -> _W:
    """Give the widget its name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """Give the widget the style sheet's look of that name."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class PlainLabel(QLabel):
    """A label that never reads its text as markup. `role` names its look in the style sheet."""

    def __init__(self, text: str = "", role: str = "", *, wraps: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(wraps)
        if wraps:
            # Else one long word, such as an address, would widen the panel that holds it.
            self.setMinimumWidth(1)

    def say(self, text: str | None) -> None:
        """Show the text, or take no room where there is none."""
        self.setText(text or "")
        self.setVisible(bool(text))


class ElidedLabel(PlainLabel):
    """One line that takes all the spare room in its row, and gives up its middle if need be."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHorizontalStretch(1)
        self.setSizePolicy(policy)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(as_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        middle = Qt.TextElideMode.ElideMiddle
        text = self.fontMetrics().elidedText(self.text(), middle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def heading(text: str) -> PlainLabel:
    return PlainLabel(text, "heading")


def mistake_label() -> PlainLabel:
    """Takes no room until it has something to say."""
    label = PlainLabel(role="error", wraps=True)
    label.hide()
    return label


def button(
    text: str, on_click: _OnClick | None = None, role: str = "", icon_name: str = "", tip: str = ""
) -> QPushButton:
    made = QPushButton(as_caption(text))
    made.setToolTip(tip)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        made.setIcon(icon(icon_name, "white" if role == "primary" else "text"))
    if on_click is not None:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon_name: str, name: str, on_click: _OnClick) -> QToolButton:
    made = named(name, QToolButton())
    made.setToolTip(name)
    made.setIcon(icon(icon_name, "muted"))
    made.clicked.connect(lambda: on_click())
    return made
