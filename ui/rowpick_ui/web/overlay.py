"""Drawing over the page."""

from itertools import product

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from rowpick_ui.building.highlights import HighlightGroup, HighlightKind
from rowpick_ui.building.picks import Purpose
from rowpick_ui.look.colours import ACCENT, NEUTRAL, column_colour, with_alpha
from rowpick_ui.web.picker import Outlines

_HINTS = {
    Purpose.COLUMN: "Click to collect",
    Purpose.NEXT: "Click if this leads to the next page",
    Purpose.FOLLOW: "Click to open this link in every row",
    Purpose.TOTAL: "Click if this says how many rows there are",
}
_ARROW, _HAND = Qt.CursorShape.ArrowCursor, Qt.CursorShape.PointingHandCursor
_RADIUS = 3
_TAG_HEIGHT = 18


class Overlay(QWidget):
    """A see-through widget over the page. It draws the highlights, and in Pick takes the mouse."""

    pointed = Signal(object)
    """The pointer is at this `QPointF`, or with None has left."""
    clicked = Signal(QPointF)

    def __init__(self, view: QWidget, parent: QWidget) -> None:
        super().__init__(parent)
        self._view = view
        self.outlines = Outlines()
        self._purpose: Purpose | None = None
        self._selected: str | None = None
        self._is_dragging_scrollbar = False
        self.setMouseTracking(True)

    def show_choice(self, purpose: Purpose | None, selected: str | None) -> None:
        """Say what a click is for, and which column to draw bolder."""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, purpose is None)
        if purpose is not self._purpose:
            self.pointed.emit(None)
        if selected != self._selected:
            self.update()
        self._purpose, self._selected = purpose, selected

    def show_outlines(self, outlines: Outlines) -> None:
        self.outlines = outlines
        self.setCursor(_ARROW if outlines.hovered is None else _HAND)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        # The keys that scroll should reach the page, and a name being typed should take effect.
        self._view.setFocus()
        scrollbar = self.outlines.scrollbar
        self._is_dragging_scrollbar = scrollbar is not None and scrollbar.contains(event.position())
        if self._is_dragging_scrollbar:
            self._pass_on(event)
        elif event.type() != QEvent.Type.MouseButtonDblClick:
            self.clicked.emit(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging_scrollbar:
            self._pass_on(event)
        else:
            self.pointed.emit(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging_scrollbar:
            self._is_dragging_scrollbar = False
            self._pass_on(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._pass_on(event)
        self.pointed.emit(event.position())

    def leaveEvent(self, _event: QEvent) -> None:
        self.pointed.emit(None)

    def _pass_on(self, event: QEvent) -> None:
        if (page_surface := self._view.focusProxy()) is not None:
            QApplication.sendEvent(page_surface, event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = painter.font()
            font.setPixelSize(11)
            font.setBold(True)
            painter.setFont(font)
            for group, box in sorted(self.outlines.boxes, key=lambda mark: mark[0].kind.value):
                self._draw_mark(painter, group, box)
            for group, box in self.outlines.badges:
                # The number repeats the colour, for those who cannot tell the colours apart.
                if group.kind is HighlightKind.COLUMN:
                    _label(painter, box, str(group.number + 1), column_colour(group.number))
                else:
                    _label(painter, box, group.name, NEUTRAL)
            if self._purpose is not None and self.outlines.hovered is not None:
                box = self.outlines.hovered.adjusted(-2, -2, 2, 2)
                _outline(painter, box, QPen(ACCENT, 2), with_alpha(ACCENT, 20))
                self._draw_hint(painter, box, self._hint(self._purpose))

    def _draw_mark(self, painter: QPainter, group: HighlightGroup, box: QRectF) -> None:
        if group.kind is HighlightKind.ROW:
            _outline(painter, box, QPen(with_alpha(NEUTRAL, 150), 1))
        elif group.kind in (HighlightKind.SUGGESTED_ROW, HighlightKind.SUGGESTED_NEXT):
            _outline(painter, box, QPen(ACCENT, 1.5, Qt.PenStyle.DashLine))
        elif group.kind is HighlightKind.NEXT:
            _outline(painter, box, QPen(NEUTRAL, 2), with_alpha(NEUTRAL, 30))
        else:
            colour, box = column_colour(group.number), box.adjusted(-2, -1, 2, 1)
            width = 2.5 if group.name == self._selected else 1.25
            _outline(painter, box, QPen(colour, width), with_alpha(colour, 36))

    def _hint(self, purpose: Purpose) -> str:
        lit = [each for each in self.outlines.hovered_groups if each.kind is HighlightKind.COLUMN]
        if purpose is not Purpose.COLUMN or not lit:
            return _HINTS[purpose]
        group = next((each for each in lit if each.name == self._selected), lit[0])
        advice = ". Click if it does not belong" if group.can_exclude else ""
        return f"In “{group.name}”{advice}"

    def _draw_hint(self, painter: QPainter, hovered: QRectF, text: str) -> None:
        """It keeps to a corner, as a browser's does, and takes one where it hides no column."""
        width = painter.fontMetrics().horizontalAdvance(text) + 12
        places = product((self.height() - _TAG_HEIGHT, 0), (0, self.width() - width))
        corners = [QRectF(left, top, width, _TAG_HEIGHT) for top, left in places]
        values = [box for group, box in self.outlines.boxes if group.kind is HighlightKind.COLUMN]

        def harm(corner: QRectF) -> tuple[bool, bool]:
            return corner.intersects(hovered), any(map(corner.intersects, values))

        _label(painter, min(corners, key=harm), text, ACCENT)


def _outline(painter: QPainter, box: QRectF, pen: QPen, fill: QColor | None = None) -> None:
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(box, _RADIUS, _RADIUS)


def _label(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    _outline(painter, box, QPen(Qt.PenStyle.NoPen), colour)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
