"""A line that opens to show more."""

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from rowpick_ui.look.icons import icon
from rowpick_ui.widgets.controls import heading
from rowpick_ui.widgets.layouts import across, down


class FoldButton(QToolButton):
    """An arrow that points down while it is checked."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setToolTip(name)
        self.setAccessibleName(name)
        self.setProperty("role", "fold")
        self.toggled.connect(self._turn)
        self._turn()

    def _turn(self) -> None:
        self.setIcon(icon("down" if self.isChecked() else "right", "muted"))


class Fold(QFrame):
    """A title and what stands `beside` it. A click there shows or hides the selector under it."""

    def __init__(self, title: str, beside: tuple[QWidget, ...], body: QWidget) -> None:
        super().__init__()
        self.opener = FoldButton("Show its selector")
        self.opener.toggled.connect(body.setVisible)
        self.setLayout(
            down(across(self.opener, heading(title), *beside, spacing=4), body, spacing=3)
        )
        body.hide()

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.opener.click()
