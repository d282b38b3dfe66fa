"""A read-only table of texts, with a sentence in its place while it is empty."""

import csv
from collections.abc import Sequence
from io import StringIO
from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView

from rowpick.document.nodes import Json
from rowpick.export.csv_and_json import defused
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.wording import shortened
from rowpick_ui.building.preview import FLAW_SIGN, Line, Preview
from rowpick_ui.look.icons import column_chip
from rowpick_ui.look.theme import shade
from rowpick_ui.widgets.controls import as_tooltip
from rowpick_ui.widgets.message_boxes import tell

Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Row = TypeVar("_Row")
_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_ROWS_COPIED = 100_000
_ROOT = QModelIndex()
_LONGEST_SHOWN = 300
_ROWS_MEASURED = 20
_NARROWEST = 90


class TextModel(QAbstractTableModel, Generic[_Row]):
    """A table with a line for each of its `rows`. A subclass says what text each cell has."""

    unknown_text = "…"

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[str] = []
        self.numbers: Sequence[int | None] = ()
        """The number of each column's colour. It is empty where the columns have none."""
        self.rows: Sequence[_Row] = ()

    def show_rows(
        self, columns: list[str], rows: Sequence[_Row], numbers: Sequence[int | None] = ()
    ) -> None:
        self.beginResetModel()
        self.columns, self.rows, self.numbers = columns, rows, numbers
        self.endResetModel()

    def text(self, row: int, column: int) -> str | None:
        """Returns None where the value is not known yet."""
        raise NotImplementedError

    def is_number(self, row: int, column: int) -> bool:
        return False

    def is_marked(self, row: int, column: int) -> bool:
        return False

    def values_of(self, rows: Sequence[int]) -> list[list[Json]]:
        return [[self.text(row, column) for column in range(len(self.columns))] for row in rows]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return _RIGHT if self.is_number(index.row(), index.column()) else None
        if role == _Role.BackgroundRole:
            return shade("warning_tint") if self.is_marked(index.row(), index.column()) else None
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.ForegroundRole):
            return None
        text = self.text(index.row(), index.column())
        if role == _Role.ForegroundRole:
            return shade("faint") if text is None else None
        if role == _Role.ToolTipRole:
            return as_tooltip(text or "")
        return self.unknown_text if text is None else shortened(text, _LONGEST_SHOWN)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _Role.DisplayRole else None
        if role == _Role.DecorationRole and section < len(self.numbers):
            return None if (number := self.numbers[section]) is None else column_chip(number)
        is_named = role == _Role.DisplayRole and section < len(self.columns)
        return self.columns[section] if is_named else None


class _PreviewModel(TextModel[Line]):
    unknown_text = "read in the run"

    def show_preview(self, preview: Preview, numbers: Sequence[int | None] = ()) -> None:
        if (preview.columns, preview.lines, numbers) != (self.columns, self.rows, self.numbers):
            self.show_rows(preview.columns, preview.lines, numbers)

    def text(self, row: int, column: int) -> str | None:
        return self.rows[row][column]

    def is_marked(self, row: int, column: int) -> bool:
        return (self.text(row, column) or "").startswith(FLAW_SIGN)


class TextTable(QTableView):
    def __init__(self, name: str, model: TextModel[Any], widest: int = 320) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model, self._widest = model, widest
        self._when_empty = ""
        self.setModel(model)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setDefaultAlignment(_LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        model.modelReset.connect(self.fit_columns)

    def say_when_empty(self, text: str) -> None:
        self._when_empty = text
        self.viewport().update()

    def reveal(self, column: str | None) -> None:
        if column in self._model.columns and self._model.rows:
            top_row = max(self.rowAt(0), 0)
            self.scrollTo(self._model.index(top_row, self._model.columns.index(column)))

    def fit_columns(self) -> None:
        model, width_of = self._model, self.fontMetrics().horizontalAdvance
        for column, name in enumerate(model.columns):
            rows = range(min(len(model.rows), _ROWS_MEASURED))
            texts = (model.data(model.index(row, column)) for row in rows)
            needed = max(width_of(name) * 1.1 + 24, *map(width_of, texts), 0) + 20
            self.setColumnWidth(column, round(min(max(needed, _NARROWEST), self._widest)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(shade("muted"))
                painter.drawText(painter.window(), Qt.AlignmentFlag.AlignCenter, self._when_empty)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """Copy the selection for a spreadsheet. Qt would copy one cell, cut short as shown."""
        parts = list(self.selectionModel().selection())  # type: ignore[call-overload]
        if sum(part.height() for part in parts) > _MOST_ROWS_COPIED:
            tell(self, f"A copy holds up to {_MOST_ROWS_COPIED:,} rows. Export has no limit.")
            return
        rows = sorted({row for part in parts for row in range(part.top(), part.bottom() + 1)})
        columns = sorted({c for part in parts for c in range(part.left(), part.right() + 1)})
        lines = [[values[column] for column in columns] for values in self._model.values_of(rows)]
        if len(rows) == len(self._model.rows) > 1:
            lines.insert(0, [self._model.columns[column] for column in columns])
        text = StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(
            [defused(value) if isinstance(value, str) else as_text(value) for value in line]
            for line in lines
        )
        if lines:
            QGuiApplication.clipboard().setText(text.getvalue().removesuffix("\n"))


class PreviewTable(TextTable):
    def __init__(self, name: str, widest: int = 320) -> None:
        model = _PreviewModel()
        super().__init__(name, model, widest)
        self.show_preview = model.show_preview
