"""The tables under Results, Changes and Problems."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal

from rowpick.document.nodes import Json
from rowpick.errors import RowpickError
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.store.problems import Problem
from rowpick.store.table.sort_and_filter import View
from rowpick_ui.look.icons import icon
from rowpick_ui.results.stored import Stored, read_positions, read_values
from rowpick_ui.widgets.table import Index, TextModel
from rowpick_ui.worker import Worker

_ROWS_PER_BLOCK = 200
_BLOCKS_KEPT = 20


class ResultsModel(TextModel[int]):
    """Holds only the blocks of rows that were last looked at, and reads them in the background.

    Its `rows` are where each shown row stands in the run's table.
    """

    filled = Signal()
    """Columns that were empty have their first values."""
    viewed = Signal()
    """The rows of a new view are there."""

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self.stored = Stored()
        self.view = View()
        self._edition = 0
        self._blocks: dict[int, list[list[Json]]] = {}
        self._current: set[int] = set()
        """The blocks read, or being read, since the database last changed."""

    @property
    def can_be_sorted(self) -> bool:
        return self.stored.shown is not None and self.stored.shown.is_finished

    def show_stored(self, stored: Stored) -> None:
        earlier = (self.stored.path, self.stored.shown and self.stored.shown.id, self.columns)
        is_another = earlier != (stored.path, stored.shown and stored.shown.id, stored.columns)
        self.stored, self._current = stored, set()
        if is_another or stored.rows < len(self.rows) or self.view != View():
            self.view = View()
            self._show(range(stored.rows))
        elif stored.rows > len(self.rows):
            self.beginInsertRows(QModelIndex(), len(self.rows), stored.rows - 1)
            self.rows = range(stored.rows)
            self.endInsertRows()
        self._repaint()

    def show_view(self, view: View) -> None:
        def keep(read: Future[Sequence[int]]) -> None:
            # A database that can no longer be read is reported under Problems.
            with suppress(RowpickError):
                if self.view is view:
                    self._show(read.result())

        if self.stored.shown is not None and self.can_be_sorted:
            self.view = view
            read = partial(read_positions, self.stored.path, self.stored.shown, view)
            self._worker.submit(read, keep)

    def text(self, row: int, column: int) -> str | None:
        values = self._values(row)
        return None if values is None else as_text(values[column])

    def is_number(self, row: int, column: int) -> bool:
        return (values := self._values(row)) is not None and type(values[column]) in (int, float)

    def values_of(self, rows: Sequence[int]) -> list[list[Json]]:
        run, positions = self.stored.shown, [self.rows[row] for row in rows]
        if run is None or not run.is_finished:
            return super().values_of(rows)
        return read_values(self.stored.path, run, positions)

    def _show(self, positions: Sequence[int]) -> None:
        self._edition, self._blocks, self._current = self._edition + 1, {}, set()
        self.show_rows(self.stored.columns, positions, range(len(self.stored.columns)))
        self.viewed.emit()

    def _values(self, row: int) -> list[Json] | None:
        block, offset = divmod(row, _ROWS_PER_BLOCK)
        if block not in self._current and (run := self.stored.shown):
            self._current.add(block)
            positions = self.rows[row - offset : row - offset + _ROWS_PER_BLOCK]
            read = partial(read_values, self.stored.path, run, positions)
            self._worker.submit(read, partial(self._keep, self._edition, block))
        rows = self._blocks.get(block, ())
        # A table's later pages may have brought columns since.
        is_whole = offset < len(rows) and len(rows[offset]) == len(self.columns)
        return rows[offset] if is_whole else None

    def _keep(self, edition: int, block: int, read: Future[list[list[Json]]]) -> None:
        if edition != self._edition:
            return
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
        if self.rows and self.columns:
            last = self.index(len(self.rows) - 1, len(self.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)


def _filled_columns(rows: list[list[Json]]) -> list[bool]:
    return [any(column) for column in zip(*rows, strict=True)]


class ProblemsModel(TextModel[Problem]):
    def show_problems(self, problems: list[Problem]) -> None:
        problems = sorted(problems, key=lambda problem: not problem.is_alarm)
        if problems != self.rows:
            self.show_rows(["Kind", "What happened", "Page"] if problems else [], problems)

    def text(self, row: int, column: int) -> str:
        problem = self.rows[row]
        return ("Alarm" if problem.is_alarm else "Note", problem.message, problem.place)[column]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            is_alarm = self.rows[index.row()].is_alarm
            return icon("alarm", "error") if is_alarm else icon("note", "muted")
        return super().data(index, role)
