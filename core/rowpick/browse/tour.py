"""One page type's way through a browser page: its steps, its scrolling and its next button."""

from collections.abc import Callable, Generator, Iterator
from functools import partial

from rowpick.browse.actions import Actor
from rowpick.browse.sights import Role, Sight, Sights
from rowpick.document.nodes import Node
from rowpick.document.selectors import Selector
from rowpick.document.snapshot import Snapshot
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.recipe.model import PageType, Paging
from rowpick.recipe.steps import Step

_MOST_SCROLLS_WITHOUT_NEWS = 200


class Tour:
    """Takes one browser page through its steps and its next button, and stops at each new batch."""

    def __init__(self, actor: Actor, page: PageType, context: Context, endless: set[str]) -> None:
        """`endless` are the kinds of request that the run has found never to be answered."""
        self._endless = endless
        self._actor, self._driver = actor, actor.driver
        self._page, self._context = page, context
        self.sights = Sights(page, context)

    def __iter__(self) -> Iterator[tuple[Sight, Role, bool]]:
        """Yields each stop, and whether another follows. The way to that waits for its turn."""
        is_continued = self._context.is_continued
        while True:
            sight, role = yield from self._through_steps(is_continued=is_continued)
            button = self._next_button(sight)
            yield sight, role, button is not None
            if button is None:
                return
            if not self._click(self._page.next_selector, sight.is_followed_by):
                yield sight, "more", False
                return
            is_continued = True

    def _through_steps(
        self, *, is_continued: bool
    ) -> Generator[tuple[Sight, Role, bool], None, tuple[Sight, Role]]:
        role: Role = "page"
        steps = _after_the_search(self._page.steps) if is_continued else self._page.steps
        for step in steps:
            if not step.brings_more:
                self._actor.do(step, is_optional=is_continued)
                continue
            sight: Sight | None = self._arrived()
            while sight is not None and not sight.is_empty:
                yield sight, role if self._page.is_list else "interim", True
                role = "more" if self._page.is_list else role
                is_news = partial(self.sights.has_news, earlier=sight)
                sight = self._scroll(is_news) if step.scroll else self._click(step.click, is_news)
        return self._arrived(), role

    def _arrived(self) -> Sight:
        self._wait_for(lambda sight: not sight.is_empty)
        if self._driver.wait_for_data(self._endless):
            self._wait_for(lambda sight: not sight.is_empty)
        return self.sights.look(self._driver.snapshot)

    def _wait_for(self, is_wanted: Callable[[Sight], bool], is_change: bool = False) -> bool:
        def wanted(snapshot: Snapshot) -> Sight | None:
            if self._driver.status >= 400:
                raise StatusError
            return sight if is_wanted(sight := self.sights.look(snapshot)) else None

        return self._driver.steady(wanted, is_change=is_change) is not None

    def _after(self, is_news: Callable[[Sight], bool]) -> Sight | None:
        """What an action brought. Its failed request is not to be taken for the list's end."""
        faults = self._driver.faults_before_acting
        if self._wait_for(is_news, is_change=True):
            return self.sights.look(self._driver.snapshot)
        if failed := self._driver.faults[faults:]:
            raise RowpickError(f"The page's request for more rows failed: {failed[0]}")
        return None

    def _click(self, selector: Selector | None, is_news: Callable[[Sight], bool]) -> Sight | None:
        assert selector is not None
        button = self._actor.find(selector, is_optional=True)
        if button is None or not self._driver.act("click", button):
            return None
        return self._after(is_news)

    def _scroll(self, is_news: Callable[[Sight], bool]) -> Sight | None:
        for attempt in range(_MOST_SCROLLS_WITHOUT_NEWS):
            rows = self.sights.look(self._driver.snapshot).extraction.rows
            # To a row before the last, so that a list which drops its rows skips none.
            row = rows[max(len(rows) - 3, 0)].node if rows else None
            has_moved = self._driver.act("scroll", row, attempt == 0)
            if sight := self._after(is_news):
                return sight
            if has_moved is False and attempt:
                break
        return None

    def _next_button(self, sight: Sight) -> Node | None:
        found = sight.extraction.next
        if found is None or found.url or isinstance(self._page.next, Paging) or sight.is_empty:
            return None
        return found.node


class StatusError(Exception):
    """The page that the tab is at came with an error status."""


def _after_the_search(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """On a later page of results, typing the search again would go back to the first."""
    typing = [place for place, step in enumerate(steps) if step.type is not None]
    if not typing:
        return steps
    later = enumerate(steps[typing[-1] :], typing[-1])
    end = next((place for place, step in later if step.enter or step.kind == "click"), typing[-1])
    return steps[end + (not steps[end].brings_more) :]
