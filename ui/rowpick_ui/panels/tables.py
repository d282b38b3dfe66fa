"""Preview, Results, Changes and Problems, with the controls of a run above them."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedWidget, QTabBar, QWidget

from rowpick.language.wording import counted
from rowpick.store.problems import Problem
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.commands import Command
from rowpick_ui.panels.changes_page import ChangesPage
from rowpick_ui.panels.editable_preview import EditablePreview
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.receipt_card import ReceiptCard
from rowpick_ui.panels.results_page import ResultsPage
from rowpick_ui.panels.table_models import ProblemsModel, ResultsModel
from rowpick_ui.results.export import ShownRows
from rowpick_ui.state.run_state import RunState
from rowpick_ui.widgets.controls import ElidedLabel, named
from rowpick_ui.widgets.layouts import across, down
from rowpick_ui.widgets.table import TextTable
from rowpick_ui.worker import Worker

PREVIEW, RESULTS, CHANGES, PROBLEMS = range(4)
_TITLES = ("Preview", "Results", "Changes", "Problems")
_PROBLEMS_FITTED = 50


class Tables(QWidget):
    """The tabs under the page. The preview follows the analysis, and the others follow the run."""

    problem_chosen = Signal(Problem)

    def __init__(self, intents: Intents, worker: Worker) -> None:
        super().__init__()
        self._problems = ProblemsModel()
        self.preview = EditablePreview(intents)
        self.results_page = ResultsPage(ResultsModel(worker))
        self.results = self.results_page.table
        self.changes_page = ChangesPage(worker)
        self.changes = self.changes_page.table
        self.problems = TextTable("Problems", self._problems, widest=340)
        self.problems.setWordWrap(True)
        self.problems.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._problems.modelReset.connect(self._fit_problems)
        self.problems.setToolTip("Double-click a problem to see its page")
        self.receipt = ReceiptCard()
        self.tabs = named("Tables", QTabBar(expanding=False, usesScrollButtons=False))
        pages = QStackedWidget()
        for page in (self.preview, self.results_page, self.changes_page, self.problems):
            self.tabs.addTab(_TITLES[pages.addWidget(page)])
        self.status = ElidedLabel(role="muted")
        self._bar = named("Progress of the run", QProgressBar(textVisible=False))
        self._bar.setFixedWidth(80)
        commands = (Command.PAUSE, Command.STOP, Command.RESUME, Command.START_OVER)
        controls = [intents.button_for(each) for each in commands]
        self.pause, self.stop, self.resume, self.start_over = controls
        self.close_trial = intents.button_for(Command.CLOSE_TRIAL)
        self.export = intents.button_for(Command.EXPORT, "Export…", "export")

        heading = across(
            self.tabs, self._bar, self.status, *controls, self.close_trial, self.export
        )
        heading.setContentsMargins(0, 0, 8, 0)
        self.setLayout(down(heading, across(pages, self.receipt, spacing=0), spacing=0))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._place_receipt)
        self.problems.activated.connect(self._choose_problem)
        header = self.results.horizontalHeader()
        header.setToolTip("Click to sort. Right-click to change the column in the recipe.")
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._change_column_of_results)
        self.tabs.currentChanged.connect(self._name_export)
        self.results_page.viewed.connect(self._name_export)

    @property
    def shown_rows(self) -> ShownRows | None:
        """A search in Results counts for an export only while it can be seen."""
        return self.results_page.shown_rows if self.tabs.currentIndex() == RESULTS else None

    def show_analysis(self, analysis: Analysis, selected: str | None) -> None:
        self.preview.show_analysis(analysis)
        left_out = analysis.preview.left_out
        remark = "suggested" if analysis.suggestion else left_out and f"{left_out:,} left out"
        self.tabs.setTabText(PREVIEW, f"Preview ({remark})" if remark else "Preview")
        self.preview.reveal(selected)
        self.preview.say_when_empty(
            f"There are no rows on this page{' that meet the conditions' * bool(left_out)}."
            if analysis.preview.columns and analysis.extraction
            else "What you pick appears here, just as a run will read it."
        )

    def show_run(self, run: RunState) -> None:
        stored, progress = run.stored, run.progress
        self._problems.show_problems(stored.problems)
        for tab, count in ((RESULTS, stored.rows), (PROBLEMS, len(stored.problems))):
            title = "Trial" if tab == RESULTS and run.is_trial else _TITLES[tab]
            self.tabs.setTabText(tab, f"{title} ({count:,})" if count else title)
        if stored.latest is not None or run.is_running:
            self.results.say_when_empty("No rows so far.")
            self.problems.say_when_empty("No problems.")
        else:
            self.results.say_when_empty("Press Run to collect the rows.")
            self.problems.say_when_empty("Pages that fail in a run are listed here.")
        self.results_page.show_stored(stored)
        self.receipt.show_receipt(stored.receipt, is_complete=stored.is_complete)
        self._place_receipt()
        self.status.setText(_status_text(run))
        self._bar.setVisible(progress is not None)
        if progress is not None:
            self._bar.setMaximum(progress.expected)
            self._bar.setValue(progress.known - progress.waiting)
        for control in (self.pause, self.stop):
            control.setVisible(run.is_running)
            control.setEnabled(not run.is_stopping)
        self.pause.setVisible(run.is_running and not run.is_trial)
        self.close_trial.setVisible(run.is_trial and not run.is_running)
        self.resume.setVisible(run.can_resume)
        self.start_over.setVisible(run.can_resume and not run.was_given_up)

    def open_column_menu(self, column: str | None) -> None:
        self.tabs.setCurrentIndex(PREVIEW)
        self.preview.open_menu(column)

    def _change_column_of_results(self, point: QPoint) -> None:
        """A run is stored as it was made, so its column is changed where the recipe shows."""
        header = self.results.horizontalHeader()
        if (place := header.logicalIndexAt(point)) >= 0:
            column = header.model().headerData(place, Qt.Orientation.Horizontal)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            change = partial(self.open_column_menu, column)
            menu.addAction("Change It in the Preview…", change).setEnabled(self.preview.has(column))
            menu.popup(header.mapToGlobal(point))

    def _choose_problem(self, cell: QModelIndex) -> None:
        self.problem_chosen.emit(self._problems.rows[cell.row()])

    def _fit_problems(self) -> None:
        """A message is shown whole. Measuring thousands would make the window wait."""
        for row in range(min(len(self._problems.rows), _PROBLEMS_FITTED)):
            self.problems.resizeRowToContents(row)

    def _name_export(self) -> None:
        self.export.setText(f"Export {self.shown_rows}…" if self.shown_rows else "Export…")

    def _place_receipt(self) -> None:
        is_about_the_run = self.tabs.currentIndex() in (RESULTS, PROBLEMS)
        self.receipt.setVisible(is_about_the_run and bool(self.receipt.lines))


def _status_text(run: RunState) -> str:
    stored = run.stored
    if run.progress is not None:
        return run.progress.status_without_time if run.progress.known else "Starting…"
    if stored.shown is None or run.is_trial:
        return ""
    ending = "" if stored.shown.is_finished else ", not finished"
    return f"{counted(stored.rows, 'row')} from the run of {stored.shown.started_text}{ending}"
