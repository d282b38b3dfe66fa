"""The colours that stay the same in light and dark. White text is legible on each."""

from PySide6.QtGui import QColor

ACCENT = QColor("#2563eb")
NEUTRAL = QColor("#475569")

COLUMNS = ("#c2410c", "#047857", "#7c3aed", "#be185d", "#0e7490", "#a16207", "#4d7c0f", "#b91c1c")


def column_colour(number: int) -> QColor:
    return QColor(COLUMNS[number % len(COLUMNS)])


def with_alpha(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)
