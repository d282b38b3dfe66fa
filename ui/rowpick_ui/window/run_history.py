"""Looking through runs: their rows and changes, the page behind a row, and deleting one."""

from functools import partial

from rowpick.store.history.retention import delete_run
from rowpick.store.history.row_series import series_at, series_of
from rowpick_ui.dialogs.row_chart import show_chart
from rowpick_ui.dialogs.row_filter import ask_filter
from rowpick_ui.dialogs.saved_page import show_saved_pages
from rowpick_ui.look.colours import COLUMNS
from rowpick_ui.panels.tables import CHANGES, Tables
from rowpick_ui.results import stored
from rowpick_ui.results.saved_pages import saved_pages_of_row
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.widgets.message_boxes import choose

_RUN_AGAIN = "Run the recipe again later to see what has changed."


class RunHistory:
    """Keeps the tables in step with the run that is shown, and answers what they ask for."""

    def __init__(self, owner: StateOwner, runs: Runs, tables: Tables) -> None:
        self._owner, self._runs, self._tables = owner, runs, tables
        self._compared: stored.Stored | None = None
        tables.tabs.currentChanged.connect(self._compare)
        tables.results_page.run_chosen.connect(runs.choose)
        tables.results_page.deletion_wanted.connect(self._delete)
        tables.results_page.page_wanted.connect(self._show_page)
        tables.results_page.filter_wanted.connect(self._add_filter)
        tables.results_page.chart_wanted.connect(self.show_chart)
        tables.changes_page.chart_wanted.connect(self.show_chart)
        tables.show_run(owner.state.run)
        owner.listen(self._show_state)

    def show_changes(self) -> None:
        self._tables.tabs.setCurrentIndex(CHANGES)

    def show_chart(self) -> None:
        """Charts the row that is chosen in Changes, if that is in view, and else in Results."""
        tables = self._tables
        if tables.tabs.currentIndex() == CHANGES and (change := tables.changes_page.chosen):
            question, column = partial(series_of, cells=change[0]), change[1]
        elif row := tables.results_page.chosen:
            question, column = partial(series_at, position=row[0]), row[1]
        else:
            self._owner.warn("There is no row to chart.")
            return
        self._runs.ask(question, partial(show_chart, tables, column))

    def _show_state(self, before: WindowState) -> None:
        if self._owner.state.run is not before.run:
            self._tables.show_run(self._owner.state.run)
            self._compare()

    def _compare(self) -> None:
        found = self._owner.state.run.stored
        if self._tables.tabs.currentIndex() != CHANGES or found is self._compared:
            return
        self._compared = found
        waiting = "Comparing…" if found.has_earlier else _RUN_AGAIN
        self._tables.changes_page.show_changes(stored.Changes(summary=waiting))
        if found.has_earlier:
            self._runs.ask(stored.read_changes, self._tables.changes_page.show_changes)

    def _delete(self) -> None:
        if (run := self._owner.state.run.stored.shown) is not None:
            question = f"Delete the rows of the run of {run.started_text} for good?"
            if choose(self._tables, question, "Delete"):
                self._runs.change(delete_run)

    def _add_filter(self, columns: list[str], column: int, text: str) -> None:
        if chosen := ask_filter(self._tables, columns, column, text):
            self._tables.results_page.add_filter(chosen)

    def _show_page(self, position: int) -> None:
        question = partial(saved_pages_of_row, position=position, colours=COLUMNS)
        self._runs.ask(question, partial(show_saved_pages, self._tables))
