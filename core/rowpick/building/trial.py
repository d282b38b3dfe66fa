"""Trying a list in a tab of its own, to learn what it does when it is scrolled and paged."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import ne

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Engine
from rowpick.browse.viewport import Viewport
from rowpick.building.frames import frame_of_rows
from rowpick.building.paging import next_url, with_next_link
from rowpick.building.row_marks import Effect, RowMarks, effect_of
from rowpick.building.visit import Posting, Visit
from rowpick.crawl.fetcher import Fetcher
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.tree import holder, text_of
from rowpick.errors import RowpickError
from rowpick.infer import (
    Control,
    Pager,
    Sign,
    is_off,
    lasting_selector,
    likely_controls,
    next_block_selector,
    number_on,
)
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.steps import Step
from rowpick.web.addresses import host_of

_log = logging.getLogger(__name__)
_MOST_CONTROLS = _MOST_SCROLLS = 4
_SCREENS_SHOWN = 3
# A script may look only a few times a second whether something has come into view.
_PATIENCE_AT_ROWS, _PATIENCE_AT_THE_END = 0.25, 0.6
_SCROLL = Step(scroll=True)


@dataclass
class Trial:
    """What a list did when it was tried. It holds for whichever columns are picked later."""

    steps: tuple[Step, ...] = ()
    """Those that brought more rows."""
    next: Selector | None = None
    """The control that turned the page."""
    caption: str = ""
    brought: list[Document] = field(default_factory=list)
    """The page after each action that brought rows."""
    shown: Document | None = None
    """The first page, once its rows have been in view."""
    second: Document | None = None
    """Likewise the page behind the next link."""
    fills_rows_in_view: bool = False
    tile: str | None = None
    """The tag of a button that lies in what looks like the last row."""
    is_link_idle: bool = False
    """Whether the next link's address gave no other rows."""
    replies: list[str] = field(default_factory=list)
    """What the page's scripts were sent."""
    doubt: str | None = None
    """Why the list may go on in a way that was not found."""


def try_list(
    recipe: Recipe,
    page: PageType,
    live: Document,
    fetcher: Fetcher,
    engine: Engine,
    before_each: Callable[[], None] = lambda: None,
) -> Trial:
    """Opens the page of `live` again, scrolls it, and presses what may bring more of its rows.

    `page` reads `live`. `before_each` is called before every request, and may wait or raise.
    """
    trial = Trial()
    with Visit(recipe, fetcher, engine, before_each) as visit:
        try:
            _Trying(visit, page, live, trial, is_logged_in=recipe.login is not None).run()
        except RowpickError as error:
            trial.doubt = f"the page could not be tried ({str(error).rstrip('.')})"
    _log.info("Tried %s: steps %s, next %r, %s", live.url, trial.steps, trial.next, trial.doubt)
    return trial


class _Trying:
    """Does the few actions of one trial, and writes what they bring into it."""

    def __init__(
        self, visit: Visit, page: PageType, live: Document, trial: Trial, *, is_logged_in: bool
    ) -> None:
        self._visit, self._page, self._trial = visit, page, trial
        self._first, self._is_logged_in = live, is_logged_in
        self._marks = RowMarks(page, live)
        self._now = live
        """The tab's page after the last action."""
        self._pointed_at: list[Element] = []
        self._asks_in_view = False

    def run(self) -> None:
        has_link = self._try_next_link()
        if has_link and not self._asks_in_view and not self._is_shorter_than_the_first():
            return
        self._load(self._first.url)
        if not self._marks.of(self._now):
            raise RowpickError("it showed no rows this time")
        # Some lists grow a few times by themselves, and then show a button.
        for _ in range(1 if has_link else _MOST_SCROLLS):
            if self._try_scrolling() is not Effect.GROWS:
                break
        self._trial.shown = self._now
        if not has_link:
            self._try_controls()

    def _try_next_link(self) -> bool:
        """The second page shows what the first would, and whether scripts treat it otherwise."""
        url = next_url(with_next_link(self._page, self._first), self._first)
        if url is None or host_of(url) != host_of(self._first.url):
            return url is not None
        try:
            self._load(url)
        except RowpickError:
            # A run would fail there too, and say so.
            self._asks_in_view = True
            return True
        if effect_of(self._marks.of(self._first), self._marks.of(self._now)) is None:
            self._trial.is_link_idle = True
            return False
        self._try_scrolling()
        self._trial.second = self._now
        return True

    def _is_shorter_than_the_first(self) -> bool:
        return len(self._marks.of(self._now)) < len(self._marks.of(self._first))

    def _load(self, url: str) -> None:
        def arrive(driver: Driver) -> None:
            driver.steady(lambda snapshot: self._marks.of(snapshot.document) or None)
            driver.wait_for_data(set())
            driver.settle()
            self._note(driver)

        self._visit.load(url, arrive)

    def _note(self, driver: Driver) -> None:
        self._now = driver.snapshot.document
        rows = self._marks.elements(self._now)
        self._pointed_at = Viewport(driver).pointed_at(rows[0]) if rows else []

    def _try_scrolling(self) -> Effect | None:
        before = self._marks.of(self._now)
        texts = list(map(text_of, self._marks.elements(self._now)))
        self._visit.act(self._scroll)
        after = self._marks.of(self._now)
        later = list(map(text_of, self._marks.elements(self._now)))
        if before[0] in after and sum(map(ne, texts, later)) > 1:
            self._trial.fills_rows_in_view = self._asks_in_view = True
        has_moved_on = before[0] not in after and len(set(after) - set(before)) > 2
        if effect_of(before, after) is Effect.GROWS or has_moved_on:
            self._trial.steps = (*(each for each in self._trial.steps if not each.scroll), _SCROLL)
            self._trial.brought.append(self._now)
        elif self._visit.failed:
            self._doubt(f"scrolling asks for {self._visit.failed[0]}, which a run cannot get")
        return effect_of(before, after)

    def _scroll(self, driver: Driver) -> None:
        """Shows the first few screens, and then the end of the list."""
        viewport, place, replies = Viewport(driver), 0, driver.replies()
        for _ in range(_SCREENS_SHOWN):
            if rows := self._marks.elements(driver.snapshot.document)[place:]:
                place += viewport.show(rows, _PATIENCE_AT_ROWS * bool(place))
        if rows := self._marks.elements(driver.snapshot.document):
            viewport.show_end(rows[-1], _PATIENCE_AT_THE_END)
        driver.settle()
        self._trial.replies += (later := driver.replies())
        self._asks_in_view |= later != replies
        self._note(driver)

    def _try_controls(self) -> None:
        for number in range(_MOST_CONTROLS + 1):
            # Each click may draw the page anew, so a control is known by its rank.
            controls = self._controls()
            if number >= len(controls):
                return
            control = controls[number]
            name = f"“{control.caption}”" if control.caption else "a button without words"
            if number == _MOST_CONTROLS or (self._is_logged_in and control.sign is Sign.NONE):
                if control.sign > Sign.NONE or self._is_logged_in:
                    self._doubt(f"{name} was not tried")
                return
            url, before = self._now.url, self._marks.of(self._now)
            if self._try_control(control, name):
                return
            if (url, before) != (self._now.url, self._marks.of(self._now)):
                self._load(self._first.url)

    def _controls(self) -> list[Control]:
        if not (rows := self._marks.elements(self._now)):
            return []
        controls = likely_controls(self._frame_now, rows, self._pointed_at)
        if self._trial.steps:
            # A click scrolls too, and so any button would seem to work.
            controls = [each for each in controls if each.sign > Sign.NONE]
        own = self._own_selector and select(self._own_selector, self._now)[:1]
        return sorted(controls, key=lambda each: [each.element] != own)

    @property
    def _own_selector(self) -> Selector | None:
        repeated = (step.click for step in self._page.steps if step.repeat)
        return next(repeated, self._page.next_selector)

    def _try_control(self, control: Control, name: str) -> bool:
        """Returns whether the search is over."""
        frame, before = frame_of_rows(self._page, self._now), self._marks.of(self._now)
        is_in_a_row = holder(control.element, self._marks.elements(self._now)) is not None
        effect = self._click(control.element, control)
        _log.info("A click on %s: %s", name, effect)
        if effect is Effect.TURNS and not control.may_turn:
            return False
        if effect is None:
            self._explain_no_effect(control, name)
            return False
        brought, own = self._now, frame.inward(self._own_selector)
        selector = lasting_selector(
            control.element,
            frame.document,
            self._frame_now,
            own if isinstance(own, str) else None,
            turns_page=effect is Effect.TURNS,
        )
        if selector is None:
            self._doubt(f"{name} brings other rows, but cannot be told on later pages")
            return False
        outward = frame.outward(selector)
        later = _first_element(outward, brought)
        if effect is Effect.TURNS and not self._turns_on(control, later, before, name):
            return False
        trial = self._trial
        trial.doubt, trial.caption, trial.brought = None, name, [*trial.brought, brought]
        trial.tile = str(control.element.tag) if is_in_a_row else None
        if effect is Effect.TURNS:
            trial.next = outward
            if (number := number_on(control.element)) is not None:
                trial.caption = "the pager"
                trial.next = frame.outward(self._past_the_block(control, selector, number))
            return True
        trial.steps = (*trial.steps, Step(click=outward, repeat=True))
        if later is None and _SCROLL not in trial.steps:
            # Many lists ask for one click, and from then on grow by scrolling.
            self._try_scrolling()
        return True

    def _turns_on(
        self, control: Control, later: Element | None, first: list[str], name: str
    ) -> bool:
        """A tab or a way of sorting also shows other rows, but no new ones the second time."""
        pager = Pager(control.element)
        if (number := number_on(control.element)) is not None:
            return number - 1 in pager.numbers or control.sign is Sign.PLAIN
        if pager.has_skipped_to(pager.later_in(self._frame_now, later)):
            self._doubt(f"{name} skips pages")
            return False
        if control.sign is Sign.PLAIN or (later is not None and is_off(later)):
            return True
        if later is None:
            if control.sign is Sign.NONE:
                self._doubt(f"{name} shows other rows, which may belong to it")
            return control.sign is Sign.HINT
        seen = [*first, *self._marks.of(self._now)]
        is_turned = self._click(later, control) is Effect.TURNS
        return is_turned and effect_of(seen, self._marks.of(self._now)) is Effect.TURNS

    def _past_the_block(self, control: Control, selector: str, number: int) -> str:
        """Goes to the last number in sight, and makes the selector lead on from there too."""
        pager = Pager(control.element).later_in(self._frame_now, self._find(selector))
        last = pager.end_of_run(number)
        if pager.control_after(last, self._frame_now) is None:
            return selector
        if last > number and self._click(pager.numbers[last], control) is not Effect.TURNS:
            return selector
        found = self._find(selector)
        pager = pager.later_in(self._frame_now, found)
        onward = pager.control_after(last, self._frame_now)
        if onward is None or (found is not None and number_on(found) == last + 1):
            return selector
        longer = selector if found is onward else f"{selector} | {next_block_selector(onward)}"
        is_found = self._find(longer) is onward
        if self._click(onward, control) is None:
            return selector
        if is_found and last + 1 in pager.later_in(self._frame_now, self._find(longer)).numbers:
            return longer
        self._doubt(f"no way was found from page {last} to page {last + 1}")
        return selector

    @property
    def _frame_now(self) -> Document:
        return frame_of_rows(self._page, self._now).document

    def _find(self, selector: str) -> Element | None:
        return _first_element(selector, self._frame_now)

    def _click(self, element: Element, control: Control) -> Effect | None:
        before = self._marks.of(self._now)

        def changed(snapshot: Snapshot) -> list[str] | None:
            marks = self._marks.of(snapshot.document)
            return marks if effect_of(before, marks) else None

        def click(driver: Driver) -> None:
            if driver.act("click", element):
                driver.steady(changed, is_change=True)
            self._note(driver)

        try:
            self._visit.act(click, _posting_for(control))
        except RowpickError:
            # The click has led to a page that is missing, barred or withheld.
            self._load(self._first.url)
            return None
        return effect_of(before, self._marks.of(self._now))

    def _explain_no_effect(self, control: Control, name: str) -> None:
        if self._visit.withheld:
            self._doubt(f"{name} was not let through, as it sends something to the site")
        elif self._visit.failed:
            self._doubt(f"{name} asks for {self._visit.failed[0]}, which a run cannot get")
        elif control.sign is Sign.PLAIN and control.is_below and not self._trial.steps:
            self._doubt(f"a click on {name} brought no rows")

    def _doubt(self, reason: str) -> None:
        self._trial.doubt = self._trial.doubt or reason


def _first_element(selector: Selector, document: Document) -> Element | None:
    return next((each for each in select(selector, document) if isinstance(each, Element)), None)


def _posting_for(control: Control) -> Posting:
    """Words that say nothing of more rows may say anything, in a language that is not known."""
    if control.sign > Sign.NONE:
        return Posting.ANYWHERE
    return Posting.NOWHERE if any(map(str.isalpha, control.caption)) else Posting.AS_BEFORE
