"""Settling a run's doubts: looking at a refused page, and reading lists that go on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from rowpick.recipe.model import PageType
from rowpick.store.problems import Problem
from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import Edit, Notice
from rowpick_ui.dialogs.saved_page import ask_about_page
from rowpick_ui.panels.tables import Tables
from rowpick_ui.running import stored
from rowpick_ui.running.evidence import Evidence, evidence_of_page
from rowpick_ui.running.runs import Runs

_GO_THERE = "Open it on the site"
_READ_ON = "Read every page"
_IS_RIGHT = {"misfit": "It is right after all", "cut": "The list is right after all"}
_NO_WAY_ON = Notice(
    "Rowpick cannot tell how that list goes on. Open it from Problems, and press Next page.",
    is_warning=True,
)


class Doubts(QObject):
    requested = Signal(Edit)

    def __init__(self, runs: Runs, tables: Tables) -> None:
        super().__init__(runs)
        self._runs, self._tables = runs, tables
        tables.doubt_chosen.connect(self._look_at)

    def look_at_first(self) -> None:
        for problem in self._runs.status.stored.doubts[:1]:
            self._look_at(problem)

    def read_on(self) -> None:
        def apply(pages: dict[str, PageType]) -> None:
            if paged := {name: page for name, page in pages.items() if page.is_paged}:
                self.requested.emit(Edit(partial(page_edits.read_on, paged)))
            else:
                self._runs.noticed.emit(_NO_WAY_ON)

        self._runs.ask(stored.unpaged_types, apply)

    def keep_to_first_pages(self) -> None:
        def apply(pages: dict[str, PageType]) -> None:
            self.requested.emit(Edit(partial(page_edits.first_page_only, pages)))

        self._runs.ask(stored.unpaged_types, apply)

    def _look_at(self, problem: Problem) -> None:
        assert problem.page is not None
        self._runs.ask(partial(evidence_of_page, page=problem.page), partial(self._ask, problem))

    def _ask(self, problem: Problem, page: Evidence) -> None:
        answers: dict[str, Callable[[], object]] = {
            _GO_THERE: partial(self._tables.page_chosen.emit, problem.url)
        }
        if problem.doubt in _IS_RIGHT:
            approve = partial(stored.approve, page=problem.page or 0)
            answers[_IS_RIGHT[problem.doubt]] = partial(
                self._runs.ask, approve, lambda _: self._runs.choose(None)
            )
        else:
            answers[_READ_ON] = self.read_on
        if answer := ask_about_page(self._tables, page, problem.message, *answers):
            answers[answer]()
