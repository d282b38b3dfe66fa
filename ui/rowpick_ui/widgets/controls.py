"""Small widgets. Qt guesses whether a text is markup; these never let it, since most is scraped."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from rowpick.wording import shortened
from rowpick_ui.look.icons import icon

STRETCH = None


def as_tooltip(text: str) -> str:
    return f"<qt>{html.escape(shortened(text, 1000))}</qt>" if text else ""


def as_caption(text: str) -> str:
    """For a button, tab or menu, where "&" marks a shortcut and a tab begins one."""
    return text.replace("&", "&&").replace("\t", " ")


def set_role(widget: QWidget, role: str) -> None:
    """Give the widget the style sheet's look of that name."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class PlainLabel(QLabel):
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
    """One line that gives up its middle, rather than ask for room."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(as_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(
    text: str, on_click: Callable[[], object] | None = None, role: str = "", icon_name: str = ""
) -> QPushButton:
    made = QPushButton(as_caption(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        made.setIcon(icon(icon_name, "white" if role == "primary" else "text"))
    if on_click is not None:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon_name: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name, "muted"))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: on_click())
    return made


def across(*items: QWidget | QLayout | None, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def down(*items: QWidget | QLayout | None, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing, margin)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def choose(parent: QWidget, question: str, *answers: str) -> str | None:
    """The answer that the user gives, or None for Cancel. The first is the default."""
    box = _message_box(parent, QMessageBox.Icon.Question, question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return answers[buttons.index(clicked)] if clicked in buttons else None


def tell(parent: QWidget, problem: str) -> None:
    box = _message_box(parent, QMessageBox.Icon.Warning, problem)
    box.exec()
    box.deleteLater()


def _message_box(parent: QWidget, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "Rowpick", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def _fill(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch()
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        elif item is not None:
            layout.addLayout(item)
