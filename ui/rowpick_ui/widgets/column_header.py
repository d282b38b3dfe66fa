"""A table's header whose columns each have a menu, and can be dragged."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QFontMetrics, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView, QToolTip

from rowpick_ui.look.icons import icon
from rowpick_ui.look.theme import shade
from rowpick_ui.widgets.controls import as_tooltip

_ICON, _GAP, _BUTTON, _EDGE = 16, 5, 20, 24
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_HOW = "Double-click to rename it, and drag to move it. The arrow has more."


class HeaderMarks(NamedTuple):
    """What a header shows beside its column's name."""

    kind: str = ""
    conditions: str = ""


class ColumnHeader(QHeaderView):
    """It only says what the user asks for. Its columns stay as they are until the model changes."""

    menu_wanted = Signal(int)
    move_wanted = Signal(int, int)
    """This gives a column's place, and the place that it was dropped at."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._scroll_bar = table.horizontalScrollBar()
        self.marks: Sequence[HeaderMarks] = ()
        self._pointed_at = self._pressed = -1
        """The columns whose arrow is under the pointer, and held down."""
        self.setSectionsClickable(True)
        self.setSectionsMovable(True)
        self.setStretchLastSection(True)
        self.setMouseTracking(True)
        self.sectionMoved.connect(self._take_back)

    def box_of(self, column: int) -> QRect:
        left = self.sectionViewportPosition(column)
        return QRect(left, 0, self.sectionSize(column), self.height())

    def arrow_of(self, column: int) -> QRect:
        return _arrow_in(self.box_of(column))

    def width_needed(self, column: int) -> int:
        marks = self._marks_of(column)
        name = QFontMetrics(self._bold).horizontalAdvance(self._name_of(column))
        kind = self.fontMetrics().horizontalAdvance(marks.kind)
        return name + kind + _ICON * (1 + bool(marks.conditions)) + _BUTTON + 7 * _GAP

    def sectionSizeFromContents(self, _column: int) -> QSize:
        return QSize(_BUTTON, self.fontMetrics().height() + 12)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        painter.fillRect(rect, shade("base"))
        painter.setPen(shade("line"))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.drawLine(rect.topRight(), rect.bottomRight())
        arrow, marks = _arrow_in(rect), self._marks_of(column)
        if column == self._pointed_at:
            painter.fillRect(arrow, shade("hover"))
        icon("down", "text").paint(painter, arrow.adjusted(3, 3, -3, -3))
        room = QRect(rect.topLeft(), QPoint(arrow.left() - 2, rect.bottom())).adjusted(
            _GAP, 0, 0, 0
        )
        if marks.conditions:
            icon("filter", "warning").paint(painter, _icon_at(room.right() - _ICON, room))
            room.adjust(0, 0, -_ICON - _GAP, 0)
        if chip := self.model().headerData(
            column, self.orientation(), Qt.ItemDataRole.DecorationRole
        ):
            chip.paint(painter, _icon_at(room.left(), room))
            room.adjust(_ICON + _GAP, 0, 0, 0)
        for text, font, colour in (
            (self._name_of(column), self._bold, "text"),
            (marks.kind, self.font(), "muted"),
        ):
            metrics = QFontMetrics(font)
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.setFont(font)
            painter.setPen(shade(colour))
            painter.drawText(room, _LEFT, shown)
            room.adjust(metrics.horizontalAdvance(text) + _GAP, 0, 0, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = self._arrow_at(event.position().toPoint()) if is_left else -1
        if self._pressed < 0:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A menu that opened on the press would take the release for a choice."""
        column, self._pressed = self._pressed, -1
        if column >= 0:
            self.menu_wanted.emit(column)
        else:
            super().mouseReleaseEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._arrow_at(event.position().toPoint()))
        super().mouseMoveEvent(event)
        is_resizing = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        if event.buttons() == Qt.MouseButton.LeftButton and not is_resizing:
            self._scroll_at_edge(event.position().toPoint().x())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (column := self.logicalIndexAt(event.pos())) >= 0:
            self.menu_wanted.emit(column)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(-1)
        if isinstance(event, QHelpEvent) and (column := self.logicalIndexAt(event.pos())) >= 0:
            conditions = self._marks_of(column).conditions
            tip = f"Only rows where {conditions}." if conditions else _HOW
            QToolTip.showText(event.globalPos(), as_tooltip(tip), self, self.box_of(column))
            return True
        return super().viewportEvent(event)

    @property
    def _bold(self) -> QFont:
        font = self.font()
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def _name_of(self, column: int) -> str:
        return str(self.model().headerData(column, self.orientation()))

    def _marks_of(self, column: int) -> HeaderMarks:
        return self.marks[column] if column < len(self.marks) else HeaderMarks()

    def _arrow_at(self, point: QPoint) -> int:
        column = self.logicalIndexAt(point)
        return column if column >= 0 and self.arrow_of(column).contains(point) else -1

    def _scroll_at_edge(self, x: int) -> None:
        """A column can so be dragged to a place that is out of view."""
        direction = (x > self.width() - _EDGE) - (x < _EDGE)
        self._scroll_bar.setValue(self._scroll_bar.value() + direction * _EDGE)

    def _point_at(self, column: int) -> None:
        if column != self._pointed_at:
            self._pointed_at = column
            self.viewport().update()

    def _take_back(self, column: int, old: int, new: int) -> None:
        """Moving it back comes here too, with the column then in its own place."""
        if column != new:
            self.moveSection(new, old)
            self.move_wanted.emit(old, new)


def _arrow_in(box: QRect) -> QRect:
    """It leaves the edge free, by which a column is made wider."""
    return QRect(box.right() - _BUTTON - 4, box.center().y() - _BUTTON // 2, _BUTTON, _BUTTON)


def _icon_at(left: int, room: QRect) -> QRect:
    return QRect(left, room.center().y() - _ICON // 2, _ICON, _ICON)
