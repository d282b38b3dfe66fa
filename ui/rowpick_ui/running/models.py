"""The tables under Results and Problems."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal

from rowpick.errors import RowpickError
from rowpick.store.problems import Problem
from rowpick.store.runs import Run
from rowpick_ui.look.icons import icon
from rowpick_ui.panels.table import Index, TextModel
from rowpick_ui.running.stored import Stored, read_texts
from rowpick_ui.worker import Worker

_ROWS_PER_BLOCK = 200
_BLOCKS_KEPT = 20


class ResultsModel(TextModel):
    """Holds only the blocks of rows that were last looked at, and reads them in the background."""

    filled = Signal()
    """Columns that were empty have their first values."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._source: tuple[Path, int] | None = None
        self._run: Run | None = None
        self._blocks: dict[int, list[list[str]]] = {}
        self._current: set[int] = set()
        """The blocks read, or being read, since the database last changed."""

    def show_stored(self, path: Path, stored: Stored) -> None:
        self._run, self._current = stored.shown, set()
        source = (path, stored.shown.id) if stored.shown else None
        if source != self._source or stored.rows < self.length:
            self.beginResetModel()
            self._source, self._blocks, self.length = source, {}, stored.rows
            self.columns = stored.shown.recipe.columns if stored.shown else []
            self.numbers = list(range(len(self.columns)))
            self.endResetModel()
        elif stored.rows > self.length:
            self.beginInsertRows(QModelIndex(), self.length, stored.rows - 1)
            self.length = stored.rows
            self.endInsertRows()
        self._repaint()

    def text(self, row: int, column: int) -> str | None:
        block, offset = divmod(row, _ROWS_PER_BLOCK)
        if block not in self._current and self._source and self._run:
            self._current.add(block)
            read = partial(read_texts, self._source[0], self._run, row - offset, _ROWS_PER_BLOCK)
            self._worker.submit(read, partial(self._keep, self._source, block))
        rows = self._blocks.get(block, ())
        return rows[offset][column] if offset < len(rows) else None

    def _keep(self, source: tuple[Path, int], block: int, read: Future[list[list[str]]]) -> None:
        if source != self._source:
            return
        # A database that can no longer be read is reported under Problems.
        with suppress(RowpickError):
            earlier = self._blocks.pop(block, [])
            self._blocks[block] = read.result()
            if block == 0 and _filled_columns(earlier) != _filled_columns(self._blocks[0]):
                self.filled.emit()
        if len(self._blocks) > _BLOCKS_KEPT:
            oldest = next(iter(self._blocks))
            del self._blocks[oldest]
            self._current.discard(oldest)
        self._repaint()

    def _repaint(self) -> None:
        if self.length and self.columns:
            last = self.index(self.length - 1, len(self.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)


def _filled_columns(rows: list[list[str]]) -> list[bool]:
    return [any(column) for column in zip(*rows, strict=True)]


class ProblemsModel(TextModel):
    def __init__(self) -> None:
        super().__init__()
        self.problems: list[Problem] = []

    def show_problems(self, problems: list[Problem]) -> None:
        problems = sorted(problems, key=lambda problem: not problem.is_alarm)
        if problems != self.problems:
            self.beginResetModel()
            self.problems, self.length = problems, len(problems)
            self.columns = ["Kind", "What happened", "Page"] if problems else []
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        problem = self.problems[row]
        return ("Alarm" if problem.is_alarm else "Note", problem.message, problem.url or "")[column]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            is_alarm = self.problems[index.row()].is_alarm
            return icon("alarm", "error") if is_alarm else icon("note", "muted")
        return super().data(index, role)
