"""Does a page type's steps in the page that the user is looking at."""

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
from rowpick.web.target import Target
from rowpick_ui.web.browser import Browser
from rowpick_ui.web.injection import call_script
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
            driver = Driver(self, timeout, in_frames=True)
            if page.choice_names:
                driver.load(target)
                return take_samples(StepRunner(driver, inputs), page, target.url)
            arrive(driver, target, page.steps, inputs)
            return None

        if not self._is_on:
            self._is_on = True
            self._main.when_done(Threads().submit(work), self._end)

    def load(self, target: Target) -> None:
        self._main.run(lambda: self._browser.go_to(target))

    def before_acting(self) -> None:
        """The user's page always goes where it is led."""

    def call(self, function: str, *arguments: object, seconds: float, in_frames: bool) -> list[str]:
        start = partial(call_script, self._browser.page, function, arguments, in_frames=in_frames)
        return self._main.wait(start, seconds)

    def close(self, *, is_broken: bool = False) -> None:
        """The page stays for the user."""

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
