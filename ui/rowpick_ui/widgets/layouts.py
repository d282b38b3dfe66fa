"""Rows and columns of widgets."""

from typing import TypeAlias

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

STRETCH = None
"""Stands for empty room among a layout's items."""
_Item: TypeAlias = QWidget | QLayout | None


def across(*items: _Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight), items, spacing, margin)


def down(*items: _Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom), items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def empty(layout: QLayout) -> None:
    """Take away its widgets for good."""
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def _filled(layout: QBoxLayout, items: tuple[_Item, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addStretch()
    return layout
