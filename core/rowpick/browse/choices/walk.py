"""The way through a page whose steps make choices: every combination, each with all its rows."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from urllib.parse import unquote_plus

from rowpick.browse.choices.choosing import presses
from rowpick.browse.choices.coming_to_rest import Wait
from rowpick.browse.choices.controls import Control
from rowpick.browse.choices.labels import Chosen
from rowpick.browse.choices.open_panes import without_closed_panes
from rowpick.browse.page_views import PageView, Role, ViewReader
from rowpick.browse.scrolling_and_paging import PageWalk, StatusError
from rowpick.browse.steps import StepRunner
from rowpick.document.choices import Choice
from rowpick.document.nodes import Element
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.extract.following.next_page import NextPage
from rowpick.recipe.model import PageType, Paging
from rowpick.recipe.steps import Step
from rowpick.web.failures import Failure, PageFailedError, failure_of
from rowpick.web.target import Target

Stop = tuple[PageView, Role, bool]
Stops = Generator[Stop, None, None]

_TRIES = 2
_IN_A_MULTIPLE_CHOICE = (
    "self::*[@role='menuitemcheckbox'] | ancestor::*[@aria-multiselectable='true']"
)
# These say that the whole site is closed to the run, and not that one choice is.
_ENDS_THE_PAGE = ("login", "blocked", "refused", "private")


@dataclass(eq=False)
class _Pick:
    """One step's choice, with the others that the step has found."""

    choice: Choice
    among: list[Choice]
    has_navigated: bool = False


class ChoiceWalk:
    """Makes each combination of a page's choices in turn, and has a `PageWalk` read it.

    It stops wherever the next request has to wait for its turn. After a choice that was paged or
    has failed, the page is loaded again, since the next choice would inherit its state.
    """

    def __init__(
        self, runner: StepRunner, page: PageType, context: Context, endless: set[str]
    ) -> None:
        self._runner, self._driver, self._endless = runner, runner.driver, endless
        self._page, self._context = page, context
        self._driver.narrow = partial(without_closed_panes, page, self._driver)
        self._controls: list[Control] = []
        self._steps: list[list[Step]] = [[]]
        """The other steps: those before the first choice, and those after each."""
        for step in page.steps:
            if step.each is None:
                self._steps[-1].append(step)
            else:
                is_dependent = bool(self._controls)
                self._controls.append(Control(self._driver, step, is_dependent=is_dependent))
                self._steps.append([])
        self._made: list[_Pick] | None = []
        """The choices that the page shows, or None where it has to be loaded again."""
        self._count = self._requests = 0
        self._has_stopped = self._is_reading = False
        self._is_first_look = True
        """Whether nothing has been pressed since the page was loaded."""
        self._rows_before = ""
        self._chosen = partial(Chosen, len(self._controls))
        self.chosen = self._chosen()
        self.views = self._plain = ViewReader(page, context)

    def __iter__(self) -> Iterator[Stop]:
        yield from self._begin()
        yield from self._each_choice([], (yield from self._choices_after([])))

    def _each_choice(self, path: list[_Pick], among: list[Choice]) -> Stops:
        if not among:
            yield from self._read(path)
        for choice in among:
            own = [*path, _Pick(choice, among)]
            inner = yield from self._attempt(own)
            if inner is not None:
                yield from self._each_choice(own, inner)

    def _attempt(self, path: list[_Pick]) -> Generator[Stop, None, list[Choice] | None]:
        """Reads a combination that is whole. For any other, it returns what there is to choose."""
        for attempt in range(1, _TRIES + 1):
            self._is_reading = False
            try:
                yield from self._reach(path)
                if inner := (yield from self._choices_after(path)):
                    return inner
                yield from self._read(path)
                break
            except (RowpickError, StatusError) as error:
                failure, self._made = self._failure_of(error), None
                is_final = failure.cause == "barred" or failure.status in range(400, 500)
                if attempt == _TRIES or is_final or self._is_reading:
                    self._count += not self._is_reading
                    self.chosen = self._chosen(self._count, _labels(path), failure)
                    yield self._stop(self._view, "interim", _has_more(path))
                    break
        return None

    def _begin(self) -> Stops:
        self._is_first_look = True
        for step in self._steps[0]:
            yield from self._do(step)
        if not self._controls[0].wait() and self._driver.status >= 400:
            raise StatusError
        # The rows that the page opens with must be in before they can be told from a choice's.
        self._driver.wait_for_data(self._endless)
        self._driver.settle()

    def _choices_after(self, path: list[_Pick]) -> Generator[Stop, None, list[Choice]]:
        if len(path) == len(self._controls):
            return []
        control = self._controls[len(path)]
        if not (control.wait() if path else control.is_there()):
            return []
        if control.step.open:
            yield from self._turn()
        found = control.choices()
        if not found and control.step.open and not path:
            raise RowpickError(f'The step "each" found no choice at {control.step.each!r}.')
        return found

    def _reach(self, path: list[_Pick]) -> Stops:
        """Brings the page to these choices, with as few presses as its state allows."""
        made, depth = self._made, len(path) - 1
        if made is None or made[:depth] != path[:depth] or not self._controls[depth].is_there():
            yield from self._turn(is_due=True)
            self._driver.load_again()
            yield from self._begin()
            depth = 0
        self._made = None
        for level in range(depth, len(path)):
            yield from self._choose(path, level)
        self._made = path

    def _choose(self, path: list[_Pick], level: int, *, with_steps: bool = True) -> Stops:
        control, pick = self._controls[level], path[level]
        control.wait()
        whole = self._wait()
        self._rows_before = whole.before.values
        # The page as it was loaded is a stop of its own, so that every choice is a step from it.
        if not self._has_stopped:
            yield from self._turn(is_due=True)
        for wait in presses(control, pick.choice, pick.among, self._wait):
            if wait is None:
                yield from self._turn()
            else:
                self._rest(wait)
        pick.has_navigated = pick.has_navigated or whole.has_left
        _add_uncovered(control, pick)
        self._runner.inputs = (
            self._chosen(0, _labels(path)).context(self._page, self._context).inputs
        )
        for step in self._steps_after(level) if with_steps else ():
            yield from self._do(step)

    def _steps_after(self, level: int) -> list[Step]:
        """The steps that belong to making a choice. Those that bring rows belong to reading."""
        steps = self._steps[level + 1]
        is_last = level + 1 == len(self._controls)
        return list(takewhile(lambda step: not step.brings_more, steps)) if is_last else steps

    def _do(self, step: Step) -> Stops:
        if step.brings_more:
            # Before a choice, it brings more to choose from.
            only = self._page.changed(steps=(step,), next=None, max_pages=None)
            walk = PageWalk(self._runner, only, self._context, self._endless)
            for view, role, _ in walk:
                walk.views.take(view, role)
                yield from self._turn()
        elif self._has_stopped and step.wait is None:
            yield from self._turn()
            wait = self._wait()
            self._runner.do(step)
            self._rest(wait)
        else:
            self._runner.do(step)

    def _read(self, path: list[_Pick]) -> Stops:
        self._count += 1
        is_same_page = bool(path) and self._controls[0].is_there()
        chosen = self._chosen(self._count, _labels(path), is_empty_by_right=is_same_page)
        context = chosen.context(self._page, self._context)
        is_whole = len(path) in (0, len(self._controls))
        if not is_whole and self._page.is_list and self._view.values == self._rows_before:
            # There was nothing further to choose, and the rows are still those of another choice.
            self.chosen = self._chosen()
            yield self._stop(self._view, "interim", _has_more(path))
            return
        later = self._steps[-1][len(self._steps_after(len(self._controls) - 1)) :]
        page = self._page.changed(steps=tuple(later))
        views, seen = ViewReader(page, replace(context, target=self._asked())), set[str]()
        while link := (yield from self._read_page(path, chosen, page, views, seen)):
            views.context = replace(views.context, target=link.target, is_continued=True)
            if not (yield from self._follow(link, path)):
                return

    def _read_page(
        self, path: list[_Pick], chosen: Chosen, page: PageType, views: ViewReader, seen: set[str]
    ) -> Generator[Stop, None, NextPage | None]:
        """Reads one page of a choice, with all that it grows by, and returns its link onward."""
        stops: Iterable[Stop] = PageWalk(self._runner, page, views.context, self._endless, views)
        if self._view.is_empty and not self._is_first_look:
            # A choice that has come to rest without rows is not waited for a second time.
            stops = [(views.look(self._driver.snapshot), "page", False)]
        link, first = None, self._view.values
        only_scrolls = not page.next and not any(step.repeat for step in page.steps)
        for view, role, goes_on in stops:
            is_repeat = role == "page" and view.values in seen
            seen.update([view.values] if role == "page" else [])
            link = None if goes_on or is_repeat or view.is_empty else view.extraction.next
            link = link if link and link.url and not views.is_last_wanted(view, role) else None
            is_paged = (goes_on and not is_repeat) or link is not None
            # A scroll that brings no rows leaves nothing behind.
            has_moved = view.values != first if only_scrolls else is_paged
            self._made = None if has_moved or _adds_up(path) else self._made
            self.chosen, self.views, self._is_reading = chosen, views, True
            yield self._stop(view, role, is_paged or _has_more(path))
            if is_repeat:
                break
        return link

    def _asked(self) -> Target | None:
        """The request that paging counts on from, which a choice may have replaced."""
        first, paging, url = self._context.target, self._page.next, self._driver.snapshot.url
        if first is None or not isinstance(paging, Paging) or url == first.url:
            return first
        own, number = Target(url), first.parameter(paging.param)
        is_numbered = number is None or own.parameter(paging.param) is not None
        return own if is_numbered else own.with_parameter(paging.param, number)

    def _follow(self, link: NextPage, path: list[_Pick]) -> Generator[Stop, None, bool]:
        """Goes to a choice's next page in the same tab, and chooses again if that has forgotten."""
        assert link.target is not None
        wait = self._wait()
        node = wait.before.extraction.next and wait.before.extraction.next.node
        if isinstance(node, Element) and next(node.iter("a"), None) is not None:
            self._driver.act("click", node)
        else:
            self._driver.load_again(link.target)
        try:
            self._rest(wait)
        except (PageFailedError, StatusError) as error:
            if self._page.step is None or self._failure_of(error).status not in (404, 410):
                raise
            self.chosen = self._chosen()
            yield self._stop(self._view, "interim", _has_more(path))
            return False
        for level, pick in enumerate(path):
            if _is_forgotten(self._controls[level], pick, self._driver.snapshot.url):
                yield from self._choose(path, level, with_steps=False)
        return True

    @property
    def _view(self) -> PageView:
        return self._plain.look(self._driver.snapshot)

    def _wait(self) -> Wait:
        return Wait(self._driver, self._plain.look, self._endless)

    def _rest(self, wait: Wait) -> None:
        view, self._is_first_look = wait.until_rest(), False
        if self._driver.status >= 400:
            raise StatusError
        wait.check(view, is_list=self._page.is_list)

    def _turn(self, *, is_due: bool = False) -> Stops:
        """Stops if a request has been made since the last stop, so the next keeps the delay."""
        if is_due or self._driver.traffic.requests != self._requests:
            self.chosen = self._chosen()
            yield self._stop(self._view, "interim", True)

    def _stop(self, view: PageView, role: Role, goes_on: bool) -> Stop:
        self._requests, self._has_stopped = self._driver.traffic.requests, True
        return view, role, goes_on

    def _failure_of(self, error: Exception) -> Failure:
        status = self._driver.status
        failure = failure_of(error) if isinstance(error, RowpickError) else Failure("", status)
        if failure.cause in _ENDS_THE_PAGE or failure.status == 429:
            raise error
        if failure.message:
            return failure
        return replace(failure, message=f"The choice leads to a page with status {failure.status}.")


def _labels(path: list[_Pick]) -> tuple[str, ...]:
    return tuple(pick.choice.label for pick in path)


def _has_more(path: list[_Pick]) -> bool:
    return any(pick.choice is not pick.among[-1] for pick in path)


def _adds_up(path: list[_Pick]) -> bool:
    """In a drop-down that takes several options at once, each would stay chosen."""
    options = (pick.choice.element for pick in path if not pick.choice.is_option)
    return any(each.xpath(_IN_A_MULTIPLE_CHOICE) for each in options)


def _add_uncovered(control: Control, pick: _Pick) -> None:
    """The open tab is often no link, so that the selector finds it only once another is open."""
    if control.step.open or pick.choice is not pick.among[0] or pick.choice.is_option:
        return
    known = {each.label for each in pick.among}
    new = [each for each in control.shown() if each.label not in known]
    if len(new) == 1 and control.find(pick.choice, pick.among) is None:
        pick.among.append(new[0])


def _is_forgotten(control: Control, pick: _Pick, url: str) -> bool:
    """Whether a next page has opened with another choice than the one that led to it."""
    choice = pick.choice
    if pick.has_navigated or not control.is_there():
        return False
    is_in_address = f"={choice.value or choice.label}&".lower() in f"{unquote_plus(url)}&".lower()
    if is_in_address and (choice.is_option or control.step.open):
        return False
    if control.step.open:
        return not control.displays(choice)
    now = control.find(choice, pick.among)
    return now is not None and not now.is_on
