"""Keeps the mouse wheel for scrolling, in every panel and dialog."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QProxyStyle, QTabBar


class WheelGuard(QProxyStyle):
    """A style under which the wheel passes over a drop-down, spin box or tab bar to what holds it.

    A style meets each widget once. A filter on the application would meet every event, and each
    would wait for the interpreter.
    """

    def polish(self, target: Any) -> Any:
        if isinstance(target, QComboBox | QAbstractSpinBox | QTabBar):
            target.installEventFilter(self)
            if target.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                target.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return super().polish(target)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        # Qt hands an ignored event on to the parent.
        event.ignore()
        return True
