"""The Changes table, with the differences in long values marked."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.differences import Piece, first_difference
from rowpick.store.history.changes import RowChange
from rowpick_ui.look.theme import shade
from rowpick_ui.results.long_values import is_long, marked_values
from rowpick_ui.results.stored import Changes
from rowpick_ui.widgets.controls import PlainLabel, button, named
from rowpick_ui.widgets.layouts import across, down, holding
from rowpick_ui.widgets.table import Index, TextModel, TextTable
from rowpick_ui.worker import Worker

_LEGEND = [
    Piece("same", "    ("),
    Piece("old", "removed"),
    Piece("new", "added"),
    Piece("same", ")"),
]
_CHOOSE = "Choose a row with a long changed value to see each difference in it."
CHART_TIP = "Show the chosen row’s number in every run"


class _ChangesModel(TextModel[RowChange]):
    def __init__(self) -> None:
        super().__init__()
        self.glimpse = lru_cache(512)(self._glimpse)

    def show_changes(self, changes: Changes) -> None:
        self.glimpse.cache_clear()
        self.show_rows(["Change", *changes.columns] if changes.listed else [], changes.listed)

    def text(self, row: int, column: int) -> str:
        change = self.rows[row]
        if column == 0:
            return change.kind.title()
        name, value = self.columns[column], as_text(change.values[column - 1])
        if name not in change.before:
            return value
        return f"{as_text(change.before[name]) or '(empty)'}  →  {value or '(empty)'}"

    def is_marked(self, row: int, column: int) -> bool:
        return self._has_changed(row, column) and not self.glimpse(row, column)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
        if not (is_text and (pieces := self.glimpse(index.row(), index.column()))):
            return super().data(index, role)
        # Screen readers get this in the place of the marks.
        forms = {"same": "{}", "old": "[−{}]", "new": "[+{}]"}
        spelt = "".join(forms[kind].format(text) for kind, text in pieces)
        return spelt if role == Qt.ItemDataRole.DisplayRole else None

    def _has_changed(self, row: int, column: int) -> bool:
        return column > 0 and self.columns[column] in self.rows[row].before

    def _glimpse(self, row: int, column: int) -> list[Piece]:
        """The first difference in a long value. Any other cell has none."""
        if not self._has_changed(row, column):
            return []
        old, new = self.rows[row].before[self.columns[column]], self.rows[row].values[column - 1]
        if not is_long(old, new):
            return []
        return first_difference(as_text(old), as_text(new), before=14, longest=20)


class _MarkingDelegate(QStyledItemDelegate):
    def __init__(self, model: _ChangesModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (pieces := self._model.glimpse(index.row(), index.column())):
            super().paint(painter, option, index)
            return
        pieces = _parted(pieces)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        layout, ranges, start = QTextLayout("".join(p.text for p in pieces), option.font), [], 0
        for kind, text in pieces:
            marked = QTextLayout.FormatRange()
            marked.start, marked.length = start, len(text.encode("utf-16-le", "replace")) // 2
            marked.format = _format(kind)
            ranges.append(marked)
            start += marked.length
        layout.setFormats(ranges)
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        painter.save()
        painter.setClipRect(option.rect)
        if is_selected:
            painter.fillRect(option.rect, option.palette.highlight())
        painter.setPen(option.palette.highlightedText().color() if is_selected else shade("text"))
        top = option.rect.top() + (option.rect.height() - line.height()) / 2
        layout.draw(painter, QPointF(option.rect.left() + 4, top))
        painter.restore()


class ChangesPage(QWidget):
    """The changed rows. Where values are long, the chosen row's differences stand beside them."""

    chart_wanted = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker, self._model = worker, _ChangesModel()
        self.table = TextTable("Changes", self._model, widest=380)
        self.table.setItemDelegate(_MarkingDelegate(self._model, self))
        self.summary = PlainLabel(role="muted", wraps=True)
        self.differences = named("Differences", QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.differences.setPlaceholderText(_CHOOSE)
        self.differences.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        chart = button("Chart…", self.chart_wanted.emit, "small", tip=CHART_TIP)
        tools = across(self.summary, chart)
        tools.setContentsMargins(12, 4, 8, 4)
        tools.setStretch(0, 1)
        self._tools = holding(tools)
        sides = across(down(self._tools, self.table, spacing=0), self.differences, spacing=0)
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        self.setLayout(sides)
        self.table.selectionModel().currentRowChanged.connect(self._mark_row)
        self.show_changes(Changes())

    @property
    def chosen(self) -> tuple[dict[str, Any], str] | None:
        """The current row's cells, or else the first row's, and the current column's name."""
        if not self._model.rows:
            return None
        cell, columns = self.table.currentIndex(), self._model.columns
        change = self._model.rows[max(cell.row(), 0)]
        is_about_the_row = cell.column() <= 0 or columns[cell.column()] not in change.before
        column = columns[max(cell.column(), 0)]
        cells = dict(zip(columns[1:], change.values, strict=True))
        return cells, next(iter(change.before), column) if is_about_the_row else column

    def show_changes(self, changes: Changes) -> None:
        self._model.show_changes(changes)
        self.summary.setText(changes.summary)
        self._tools.setVisible(bool(changes.listed))
        self.table.say_when_empty(changes.summary)
        self.differences.setVisible(changes.first_long is not None)
        self.differences.clear()
        if changes.first_long is not None:
            self.table.setCurrentIndex(self._model.index(changes.first_long, 0))

    def _mark_row(self, cell: QModelIndex) -> None:
        self.differences.clear()
        if not cell.isValid() or self.differences.isHidden():
            return
        change, columns = self._model.rows[cell.row()], self._model.columns[1:]

        def show(values: dict[str, list[Piece]]) -> None:
            row = self.table.currentIndex().row()
            if row >= 0 and self._model.rows[row] is change:
                self._show_values(values)

        self._worker.submit(lambda: marked_values(columns, change), lambda f: show(f.result()))

    def _show_values(self, values: dict[str, list[Piece]]) -> None:
        self.differences.clear()
        cursor, bold = self.differences.textCursor(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.DemiBold)
        cursor.beginEditBlock()
        for place, (name, pieces) in enumerate(values.items()):
            cursor.insertText(f"\n\n{name}" if place else name, bold)
            legend = [] if place else _LEGEND
            for kind, text in _parted([*legend, Piece("same", "\n"), *pieces]):
                cursor.insertText(text, _format(kind))
        cursor.endEditBlock()
        self.differences.moveCursor(cursor.MoveOperation.Start)


def _parted(pieces: list[Piece]) -> list[Piece]:
    """A thin space keeps an old word and the new one from reading as one."""
    parted: list[Piece] = []
    for piece in pieces:
        if piece.kind == "new" and parted and parted[-1].kind == "old":
            parted.append(Piece("same", "\N{THIN SPACE}"))
        parted.append(piece)
    return parted


def _format(kind: str) -> QTextCharFormat:
    """What has gone is struck through and what has come is underlined, so colour is not needed."""
    made = QTextCharFormat()
    if kind != "same":
        made.setForeground(shade("text"))
        made.setBackground(shade(f"{kind}_tint"))
        made.setFontStrikeOut(kind == "old")
        made.setFontUnderline(kind == "new")
    return made
