"""Line icons, drawn in the colour of the moment and sharp at any scale."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from rowpick_ui.look.colours import ACCENT, column_colour
from rowpick_ui.look.theme import shade

# Paths on a grid of 16 by 16.
_PATHS = {
    "back": "M13 8H3M7.5 3.5L3 8l4.5 4.5",
    "forward": "M3 8h10M8.5 3.5L13 8l-4.5 4.5",
    "reload": "M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.5v3.3H9.7",
    "undo": "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6",
    "redo": "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h4",
    "up": "M4 10l4-4 4 4",
    "down": "M4 6l4 4 4-4",
    "right": "M6 4l4 4-4 4",
    "filter": "M2.5 3.5h11L9.5 8.5V13l-3-1.5v-3z",
    "remove": "M4.5 4.5l7 7M11.5 4.5l-7 7",
    "copy": "M6 6h7v7.5H6zM3.5 10V3H10",
    "run": "M5 3.2v9.6L12.5 8z",
    "export": "M8 2.5V10M5 7l3 3 3-3M3 11v2.5h10V11",
    "next": "M3.5 4l4 4-4 4M8.5 4l4 4-4 4",
    "link": "M7 3.5H3.5v9h9V9M9.5 3H13v3.5M13 3L7.5 8.5",
    "settings": "M2.5 5h11M2.5 11h11M6 3v4M10 9v4",
    "alarm": "M8 2.5l6 10.5H2zM8 6.5v3M8 11.2v.1",
    "note": "M8 2a6 6 0 1 0 .01 0M8 7.5V11M8 5.2v.1",
}
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">{back}<path d="{path}" fill="none"'
    ' stroke="{colour}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


class _Drawing(QIconEngine):
    """An icon that a function paints afresh at each size."""

    def __init__(self, draw: Callable[[QPainter, QRect, QIcon.Mode], None]) -> None:
        super().__init__()
        self._draw = draw

    def clone(self) -> QIconEngine:
        return _Drawing(self._draw)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, _state: QIcon.State) -> None:
        painter.save()
        self._draw(painter, rect, mode)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        if pixmap.isNull():
            return pixmap
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap


def _lines(path: str, colour: str, back: str = "") -> QIcon:
    def draw(painter: QPainter, rect: QRect, mode: QIcon.Mode) -> None:
        wanted = "faint" if mode == QIcon.Mode.Disabled else colour
        stroke = wanted if wanted == "white" else shade(wanted).name()
        svg = _SVG.format(back=back, path=path, colour=stroke)
        QSvgRenderer(svg.encode()).render(painter, QRectF(rect))

    return QIcon(_Drawing(draw))


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` is one of the theme's shades, or "white" for a primary button."""
    return _lines(_PATHS[name], colour)


@cache
def column_chip(number: int) -> QIcon:
    def draw(painter: QPainter, rect: QRect, _mode: QIcon.Mode) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(column_colour(number))
        painter.drawRoundedRect(rect, rect.height() / 4, rect.height() / 4)
        font = painter.font()
        font.setPixelSize(max(round(rect.height() * 0.68), 1))
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, str(number + 1))

    return QIcon(_Drawing(draw))


@cache
def program_icon() -> QIcon:
    back = f'<rect width="16" height="16" rx="3.5" fill="{ACCENT.name()}"/>'
    rows_and_pointer = "M3.5 4.5h9M3.5 8H6M3.5 11.5H6M9 7.8v4.7l1.4-1.3h2.1z"
    return _lines(rows_and_pointer, "white", back)
