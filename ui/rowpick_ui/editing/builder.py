"""Applies the user's edits in order, and keeps what the window shows in step with them."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from rowpick.document.snapshot import Snapshot
from rowpick.errors import RowpickError
from rowpick.recipe.checks import problem_of
from rowpick.recipe.model import PageType, Recipe
from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis, analyse
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Work
from rowpick_ui.building.encodings import keeping_encoding
from rowpick_ui.building.highlights import Highlights, highlights_of
from rowpick_ui.building.locating import Place, Screen, follows_the_user, has_picks, locate
from rowpick_ui.building.styling import keeping_style
from rowpick_ui.building.totals import keeping_total
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.reader import Reader
from rowpick_ui.worker import Worker

_T = TypeVar("_T")


def _edited(request: Edit, context: EditContext) -> Change:
    return keeping_style(partial(keeping_total, partial(keeping_encoding, request.edit)), context)


class Builder(QObject):
    analysed = Signal(Analysis)
    marked = Signal(Highlights)
    applied = Signal(Change)
    refused = Signal(Notice)

    def __init__(
        self, editor: Editor, reader: Reader, new_recipe: Callable[[str], Recipe], parent: QObject
    ) -> None:
        """`new_recipe` gives the empty recipe that starts at an address."""
        super().__init__(parent)
        self._editor, self._reader, self._new_recipe = editor, reader, new_recipe
        self._worker = Worker(self)
        self.analysis: Analysis | None = None
        self._screen: Screen | None = None
        self._snapshot: Snapshot | None = None
        self._chosen_page: str | None = None
        self._suggestion_number = 0
        self._requests: deque[Edit] = deque()
        self._is_busy = self._is_outdated = self._needs_survey = self._needs_marks = False
        editor.changed.connect(self.refresh)
        editor.replaced.connect(self._start_afresh)

    @property
    def is_settled(self) -> bool:
        return not (self._is_busy or self._requests or self._needs_survey)

    def recipe_at(self, url: str) -> Recipe:
        recipe = self._editor.recipe
        if recipe is None:
            return self._new_recipe(url)
        return recipe.changed(start=(url,)) if follows_the_user(recipe) else recipe

    def look_at(self, screen: Screen) -> None:
        if self._screen is None or screen.url != self._screen.url:
            self._requests = deque(each for each in self._requests if each.outlasts_page)
            self._chosen_page, self._suggestion_number = None, 0
        self._screen = screen
        self.refresh()

    def see(self, snapshot: Snapshot) -> None:
        self._snapshot, self._needs_marks = snapshot, True
        page = self.analysis.context.page if self.analysis else PageType()
        may_grow = page.is_list and page.next is None
        self._needs_survey |= page.uses_browser or may_grow or not has_picks(page)
        self._advance()

    def learn(self, **facts: Any) -> None:
        """More about the screen, which only the next pick needs."""
        if self._screen is not None:
            self._screen = replace(self._screen, **facts)

    def choose_page_type(self, page_name: str) -> None:
        """Edit this page type, whatever is on screen, until the user goes elsewhere."""
        self._chosen_page = page_name
        self.refresh()

    def show_suggestion(self, number: int) -> None:
        self._suggestion_number = number
        self.refresh()

    def refresh(self) -> None:
        self._needs_survey, self._is_outdated = True, True
        self._advance()

    def request(self, request: Edit) -> None:
        if request.infers:
            self._requests.append(request)
            self._advance()
        elif self.analysis is not None:
            self._apply(request, partial(_edited, request, self._context(self.analysis)))

    def ask(self, question: Callable[[EditContext], _T], on_answer: Callable[[_T], None]) -> None:
        def answered(future: Future[_T]) -> None:
            try:
                on_answer(future.result())
            except RowpickError as error:
                self.refused.emit(Notice(str(error), is_warning=True))

        if self.analysis is not None:
            self._worker.submit(partial(question, self._context(self.analysis)), answered)

    def close(self) -> None:
        self._worker.close()

    def _start_afresh(self) -> None:
        self.analysis = self._chosen_page = None
        self._requests.clear()
        self.refresh()

    def _context(self, latest: Analysis) -> EditContext:
        """The analysed context, with any edit made since."""
        context = latest.context
        recipe = self.recipe_at(context.place.screen.url)
        if context.page_name not in recipe.pages:
            context = replace(context, place=replace(context.place, page_name=recipe.first_page))
        if (screen := self.screen) is not None and screen.url == context.place.screen.url:
            context = replace(context, place=replace(context.place, screen=screen))
        return replace(context, recipe=recipe, clicks=self._editor.work.clicks)

    @property
    def screen(self) -> Screen | None:
        screen, snapshot = self._screen, self._snapshot
        is_its_own = screen and snapshot and snapshot.url == screen.url
        return replace(screen, live=snapshot) if screen and is_its_own else screen

    def _advance(self) -> None:
        screen, latest, snapshot = self.screen, self.analysis, self._snapshot
        if self._is_busy or screen is None:
            return
        # A page that never stops changing must not keep the user's clicks waiting.
        has_click = bool(self._requests) and screen.is_read and not self._is_outdated
        if latest is None or (self._needs_survey and not has_click):
            self._needs_survey = self._is_outdated = False
            self._start(self._survey_job(screen), partial(self._show, self._editor.work))
        elif self._requests and screen.is_read:
            request = self._requests.popleft()
            finish = partial(self._finish, request, self._editor.work)
            self._start(partial(_edited, request, self._context(latest)), finish)
        elif self._needs_marks and snapshot is not None and snapshot.url == screen.url:
            self._needs_marks = False
            self._start(
                partial(highlights_of, latest, snapshot), lambda m: self.marked.emit(m.result())
            )

    def _start(self, job: Callable[[], _T], on_done: Callable[[Future[_T]], Any]) -> None:
        def done(future: Future[_T]) -> None:
            try:
                on_done(future)
            finally:
                self._is_busy = False
            self._advance()

        self._is_busy = True
        self._worker.submit(job, done)

    def _survey_job(self, screen: Screen) -> Callable[[], Analysis]:
        recipe, clicks = self.recipe_at(screen.url), self._editor.work.clicks
        earlier = self.analysis.context.place if self.analysis else None
        chosen, number, pages = self._chosen_page, self._suggestion_number, self._reader.documents

        def job() -> Analysis:
            place = locate(recipe, screen, earlier)
            if chosen is not None and chosen in recipe.pages and chosen != place.page_name:
                place = Place(chosen, screen, place.examples)
            return analyse(EditContext(recipe, clicks, place, pages), number)

        return job

    def _show(self, work: Work, future: Future[Analysis]) -> None:
        if work is not self._editor.work:
            return
        earlier, self.analysis = self.analysis, future.result()
        context = self.analysis.context
        if (
            earlier
            and len(context.siblings) > len(earlier.context.siblings)
            and context.clicks
            and not context.reads_data
        ):
            self._requests.append(Edit(page_edits.recheck, infers=True))
        self._needs_marks = True
        self.analysed.emit(self.analysis)

    def _finish(self, request: Edit, work: Work, future: Future[Change]) -> None:
        # An Undo or a typed edit came first, and this result would wipe it out.
        if work is not self._editor.work:
            if self.analysis is not None:
                self._requests.appendleft(request)
            return
        self._apply(request, future.result)

    def _apply(self, request: Edit, make_change: Callable[[], Change]) -> None:
        try:
            change = make_change()
            self._editor.apply(change.label, change.work)
        except RowpickError as error:
            problem = problem_of(error)
            if request.on_mistake is None:
                self.refused.emit(Notice(problem, is_warning=True))
            else:
                request.on_mistake(problem)
        else:
            self.applied.emit(change)
