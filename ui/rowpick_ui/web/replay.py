"""Does a page type's steps in the page that the user is looking at."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, Signal

from rowpick.browse.choices.controls import make_first_choice
from rowpick.browse.choices.samples import Samples, take_samples
from rowpick.browse.driver import Driver
from rowpick.browse.engine import Traffic
from rowpick.browse.scrolling_and_paging import StatusError
from rowpick.browse.steps import StepRunner
from rowpick.crawl.executors.threads import Threads
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Step
from rowpick.web.addresses import without_fragment
from rowpick.web.target import Target
from rowpick_ui.web.browser import Browser
from rowpick_ui.web.injection import OWN_WORLD, call_script
from rowpick_ui.web.page import address_of
from rowpick_ui.worker import MainThread


def arrive(
    driver: Driver, target: Target, steps: Sequence[Step], inputs: Mapping[str, str]
) -> None:
    """Loads a page, and does the steps that lead to its first rows."""
    runner = StepRunner(driver, inputs)
    driver.load(target)
    for step in steps:
        if step.each is not None:
            make_first_choice(driver, step)
        elif not step.brings_more:
            runner.do(step)


class Replayer(QObject):
    """Stands in for a run's tab, so that the steps are done by the same code as in a run."""

    ended = Signal(str, object)
    """This says what went wrong, if anything did, and gives the `Samples` of any choices."""

    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self._browser, self._main = browser, MainThread(self)
        self.traffic = Traffic()
        self._is_on = False
        browser.page.loadingChanged.connect(self._follow_loading)

    def start(
        self, target: Target, page: PageType, inputs: Mapping[str, str], timeout: float
    ) -> None:
        def work() -> Samples | None:
            samples = None
            if page.choice_names:
                runner = StepRunner(Driver(self, timeout, in_frames=True), inputs)
                runner.driver.load(target)
                samples = take_samples(runner, page, target.url)
            # The last choice that was tried may have no rows to pick from, so the first is shown.
            if samples is None or any(each.labels for each in samples.taken):
                arrive(Driver(self, timeout, in_frames=True), target, page.steps, inputs)
            return samples

        if not self._is_on:
            self._is_on = True
            self._main.when_done(Threads().submit(work), self._end)

    def load(self, target: Target) -> None:
        self._main.run(partial(self._load, target))

    def before_acting(self) -> None:
        """The user's page always goes where it is led."""

    def call(self, function: str, *arguments: object, seconds: float, in_frames: bool) -> list[str]:
        if function == "leaveRoute":
            # The window would take that for a page to read. Its own `load` needs no such help.
            return [""]
        start = partial(call_script, self._browser.page, function, arguments, in_frames=in_frames)
        return self._main.wait(start, seconds)

    def close(self, *, is_broken: bool = False) -> None:
        """The page stays for the user."""

    def _load(self, target: Target) -> None:
        page = self._browser.page
        here = without_fragment(address_of(page.url()))
        if "#" in target.url and without_fragment(target.url) == here:
            # Going to a route of the page on screen would keep all that has been done in it.
            source = f"history.replaceState(null, '', {json.dumps(target.url)}); location.reload()"
            page.runJavaScript(source, OWN_WORLD)
        else:
            self._browser.go_to(target)

    def _follow_loading(self) -> None:
        self.traffic.is_loading = self._browser.page.isLoading()

    def _end(self, outcome: Future[Samples | None]) -> None:
        self._is_on, problem, samples = False, "", None
        try:
            samples = outcome.result()
        except (RowpickError, StatusError, TimeoutError) as error:
            problem = str(error) or "The page does not answer."
        finally:
            self.ended.emit(problem, samples)
