"""Settling a run's problems: a page in doubt, a list that goes on, a site that has changed."""

from collections.abc import Callable
from functools import partial

from rowpick.audit.finishing import approve_pages
from rowpick.recipe.model import PageType
from rowpick.repair.proposal import Repair
from rowpick.store.problems import Problem, accept_changes
from rowpick.store.runs import run_numbered
from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import Work
from rowpick_ui.dialogs.repair import confirm_repair
from rowpick_ui.dialogs.saved_page import ask_about_page
from rowpick_ui.editing.editor import Editor
from rowpick_ui.results import stored
from rowpick_ui.results.saved_pages import SavedPage, saved_page_in_doubt
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.widgets.message_boxes import tell
from rowpick_ui.window.workbench import Workbench

_IS_RIGHT = {"misfit": "It is right after all", "cut": "The list is right after all"}
_NO_WAY_ON = (
    "Rowpick cannot tell how that list goes on. Open it from Problems, and press Next page."
)
_NO_MENDS = "Rowpick finds no selector to mend. The site may simply have other rows now."


class ProblemReview:
    """Carries out the remedies that the guidance and the Problems tab offer after a run."""

    def __init__(self, owner: StateOwner, runs: Runs, editor: Editor, bench: Workbench) -> None:
        self._owner, self._runs, self._editor, self._bench = owner, runs, editor, bench
        bench.tables.problem_chosen.connect(self._look_at)

    def look_at_first(self) -> None:
        for problem in self._owner.state.run.stored.doubts[:1]:
            self._look_at(problem)

    def read_on(self) -> None:
        def apply(pages: dict[str, PageType]) -> None:
            if paged := {name: page for name, page in pages.items() if page.is_paged}:
                self._bench.intents.edit(page_edits.read_on, paged)
            else:
                self._owner.warn(_NO_WAY_ON)

        self._runs.ask(stored.unpaged_types, apply)

    def keep_to_first_pages(self) -> None:
        edit = self._bench.intents.edit
        self._runs.ask(stored.unpaged_types, lambda pages: edit(page_edits.first_page_only, pages))

    def accept_change(self) -> None:
        self._runs.change(accept_changes)

    def repair(self) -> None:
        def offer(repair: Repair) -> None:
            self._owner.notify(None)
            if not repair.mends:
                tell(self._bench, _NO_MENDS)
            elif confirm_repair(self._bench, repair) and self._editor.recipe is recipe:
                self._editor.apply("repair", Work(repair.recipe))
                # What is on screen may still be the page from before the redesign.
                self._bench.page.reload()
                if repair.is_sure:
                    self._owner.say("The recipe is repaired. Press Run to check it.")
                else:
                    self._leave_unmended(repair)
            elif not repair.has_changes:
                self._leave_unmended(repair)

        if (recipe := self._editor.recipe) is not None:
            self._owner.say("Comparing the saved pages…")
            self._runs.ask(lambda db, _: stored.read_repair(db, recipe), offer)

    def _leave_unmended(self, repair: Repair) -> None:
        warning = f"{repair.shortfall} Pick each again, or remove it."
        self._runs.ask(lambda db, _: repair.remember(db), lambda _: None, writes=True)
        self._owner.warn(warning)

    def _look_at(self, problem: Problem) -> None:
        """Show the saved page where it is in doubt, and otherwise the page on the site."""
        page, url = problem.page, problem.url
        if not url:
            return
        open_it = partial(self._bench.page.go_to, url)
        if page is None or problem.doubt is None:
            open_it()
            return
        answers: dict[str, Callable[[], object]] = {"Open it on the site": open_it}
        if problem.doubt in _IS_RIGHT:
            answers[_IS_RIGHT[problem.doubt]] = partial(self._approve, page)
        else:
            answers["Read every page"] = self.read_on

        def ask(saved: SavedPage) -> None:
            if answer := ask_about_page(self._bench, saved, problem.message, *answers):
                answers[answer]()

        self._runs.ask(partial(saved_page_in_doubt, page=page), ask)

    def _approve(self, page: int) -> None:
        self._runs.change(lambda db, run: approve_pages(db, run_numbered(db, run.id), [page]))
