"""A read-only table of texts, with a sentence in its place while it is empty."""

from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView

from rowpick.wording import shortened
from rowpick_ui.building.preview import Preview
from rowpick_ui.look.icons import column_chip
from rowpick_ui.look.theme import shade
from rowpick_ui.look.widgets import as_tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LONGEST_SHOWN = 300
_ROWS_MEASURED = 20
_NARROWEST = 90


class TextModel(QAbstractTableModel):
    """Subclasses give `text`, and set `columns` and `length` inside a model reset."""

    unknown_text = "…"

    def __init__(self) -> None:
        super().__init__()
        self.columns: list[str] = []
        self.numbers: list[int] = []
        """For each column, that of its colour. Empty where the columns have none."""
        self.length = 0

    def text(self, row: int, column: int) -> str | None:
        """None where the value is not known yet."""
        raise NotImplementedError

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.length

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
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
            return column_chip(self.numbers[section])
        is_named = role == _Role.DisplayRole and section < len(self.columns)
        return self.columns[section] if is_named else None


class PreviewModel(TextModel):
    unknown_text = "read in the run"

    def __init__(self) -> None:
        super().__init__()
        self._preview = Preview([], [])

    def show_preview(self, preview: Preview, numbers: list[int]) -> None:
        if (preview, numbers) != (self._preview, self.numbers):
            self.beginResetModel()
            self._preview, self.numbers = preview, numbers
            self.columns, self.length = preview.columns, len(preview.lines)
            self.endResetModel()

    def text(self, row: int, column: int) -> str | None:
        return self._preview.lines[row][column]


class TextTable(QTableView):
    def __init__(self, name: str, model: TextModel, widest: int = 320) -> None:
        super().__init__(wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model, self._widest = model, widest
        self._when_empty = ""
        self.setModel(model)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        model.modelReset.connect(self.fit_columns)

    def say_when_empty(self, text: str) -> None:
        self._when_empty = text
        self.viewport().update()

    def reveal(self, column: str | None) -> None:
        if column in self._model.columns and self._model.length:
            top_row = max(self.rowAt(0), 0)
            self.scrollTo(self._model.index(top_row, self._model.columns.index(column)))

    def fit_columns(self) -> None:
        model, width_of = self._model, self.fontMetrics().horizontalAdvance
        for column, name in enumerate(model.columns):
            rows = range(min(model.length, _ROWS_MEASURED))
            texts = (model.data(model.index(row, column)) for row in rows)
            needed = max(width_of(name) * 1.1 + 24, *map(width_of, texts), 0) + 20
            self.setColumnWidth(column, round(min(max(needed, _NARROWEST), self._widest)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.length:
            with QPainter(self.viewport()) as painter:
                painter.setPen(shade("muted"))
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, self._when_empty
                )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cell = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy) and cell.isValid():
            # Qt would copy the text as it is shown, cut short.
            QGuiApplication.clipboard().setText(self._model.text(cell.row(), cell.column()) or "")
        else:
            super().keyPressEvent(event)
