"""The Results table, with the choice of run, the search and the filters above it."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from rowpick.language.wording import counted
from rowpick.store.table.sort_and_filter import Filter, View
from rowpick_ui.panels.changes_page import CHART_TIP
from rowpick_ui.panels.table_models import ResultsModel
from rowpick_ui.results.export import ShownRows
from rowpick_ui.results.stored import Stored
from rowpick_ui.widgets.controls import ElidedLabel, button, named
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding
from rowpick_ui.widgets.table import TextTable

_MILLISECONDS_AFTER_TYPING = 250


class ResultsPage(QWidget):
    run_chosen = Signal(int)
    deletion_wanted = Signal()
    chart_wanted = Signal()
    filter_wanted = Signal(list, int, str)
    """This gives the columns, and the column and text of the current cell."""
    page_wanted = Signal(int)
    """This gives the row's position in the run's table."""
    viewed = Signal()
    """Other rows are shown, or in another order."""

    def __init__(self, model: ResultsModel) -> None:
        super().__init__()
        self._model = model
        self.table = TextTable("Results", model)
        self.table.setToolTip("Double-click a row to see the page that it came from")
        self.table.horizontalHeader().setStretchLastSection(False)
        self.runs = named("Run", QComboBox())
        self.runs.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the results")
        self.search.setProperty("role", "selector")
        self.search.setMaximumWidth(170)
        self.shown = ElidedLabel(role="muted")
        self.clear = button("Show all", lambda: self._change(View()), "small")
        delete = button("Delete run…", self.deletion_wanted.emit, "small")
        narrow = button("Filter…", self._ask_for_filter, "small")
        chart = button("Chart…", self.chart_wanted.emit, "small", tip=CHART_TIP)
        tools = (self.runs, self.search, narrow, chart, STRETCH, delete)
        self._tools = holding(across(*tools, margin=4))
        # It is below the table, so that the headers stay put between two clicks that sort.
        self._narrowing = holding(across(self.shown, self.clear, margin=4))
        self.setLayout(down(self._tools, self.table, self._narrowing, spacing=0))

        typing = QTimer(self, singleShot=True, interval=_MILLISECONDS_AFTER_TYPING)
        typing.timeout.connect(lambda: self._change(replace(model.view, search=self.search.text())))
        self.search.textEdited.connect(lambda: typing.start())
        self.runs.activated.connect(lambda: self.run_chosen.emit(self.runs.currentData()))
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.table.activated.connect(self._ask_for_page)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        cell = self.table.currentIndex
        self.table.addAction("Show the Page It Came From", lambda: self._ask_for_page(cell()))
        self.table.addAction("Copy", self.table.copy)
        self.table.addAction("Sort by This Column", lambda: self._sort(cell().column()))
        self.table.addAction("Filter by This Column…", self._ask_for_filter)
        self.table.addAction("Chart This Number…", self.chart_wanted.emit)
        model.filled.connect(self.table.fit_columns)
        model.viewed.connect(self._show_view)

    def show_stored(self, stored: Stored) -> None:
        if stored is self._model.stored:
            return
        self._model.show_stored(stored)
        self._tools.setVisible(bool(stored.runs))
        self.runs.clear()
        for each in stored.runs:
            caption = f"{each.run.started_text}, {counted(each.rows, 'row')}, {each.state}"
            self.runs.addItem(caption, each.run.id)
        self.runs.setCurrentIndex(self.runs.findData(stored.shown and stored.shown.id))
        self.search.setEnabled(self._model.can_be_sorted)
        self._show_view()

    @property
    def shown_rows(self) -> ShownRows | None:
        model, run = self._model, self._model.stored.shown
        if run is None or not run.is_finished or not model.stored.rows:
            return None
        return ShownRows(model.view, len(model.rows), model.stored.rows, run.is_trial)

    @property
    def chosen(self) -> tuple[int, str] | None:
        """The position of the current row, or else of the first, and the current column's name."""
        cell, model = self.table.currentIndex(), self._model
        if not model.rows:
            return None
        return model.rows[max(cell.row(), 0)], model.columns[max(cell.column(), 0)]

    def add_filter(self, chosen: Filter) -> None:
        self._change(replace(self._model.view, filters=(*self._model.view.filters, chosen)))

    def _change(self, view: View) -> None:
        if self._model.can_be_sorted:
            self.shown.setText("Looking…")
            self._narrowing.show()
            self._model.show_view(view)

    def _sort(self, column: int) -> None:
        """Up, then down, then back to the site's own order."""
        view = self._model.view
        is_same = view.sorted_by == column
        by = None if column < 0 or (is_same and view.is_descending) else column
        self._change(replace(view, sorted_by=by, is_descending=is_same and by is not None))

    def _ask_for_filter(self) -> None:
        cell = self.table.currentIndex()
        text = self._model.text(cell.row(), cell.column()) if cell.isValid() else ""
        self.filter_wanted.emit(self._model.columns, max(cell.column(), 0), text or "")

    def _ask_for_page(self, cell: QModelIndex) -> None:
        if cell.isValid():
            self.page_wanted.emit(self._model.rows[cell.row()])

    def _show_view(self) -> None:
        view, header = self._model.view, self.table.horizontalHeader()
        if view.search != self.search.text() and view == View():
            self.search.clear()
        order = Qt.SortOrder.DescendingOrder if view.is_descending else Qt.SortOrder.AscendingOrder
        header.setSortIndicatorShown(view.sorted_by is not None)
        header.setSortIndicator(-1 if view.sorted_by is None else view.sorted_by, order)
        self._narrowing.setVisible(view != View())
        self.shown.setText("" if view.sorted_by is None else "Sorted, and not in the site’s order")
        if view.search or view.filters:
            columns, whole = self._model.columns, counted(self._model.stored.rows, "row")
            tests = "".join(f"; {columns[f.column]} {f.test} {f.text}" for f in view.filters)
            self.shown.setText(f"{len(self._model.rows):,} of {whole}{tests}")
            self.table.say_when_empty("No row matches. “Show all” brings them back.")
        self.viewed.emit()
