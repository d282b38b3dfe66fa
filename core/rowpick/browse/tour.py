"""One page type's way through a browser page: its steps, its scrolling and its next button."""

from collections.abc import Callable, Generator, Iterator

from rowpick.browse.actions import Actor
from rowpick.browse.sights import Role, Sight, Sights
from rowpick.document.nodes import Node
from rowpick.document.snapshot import Snapshot
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.recipe.model import PageType, Paging
from rowpick.recipe.steps import Step

_MOST_SCROLLS_WITHOUT_NEWS = 200


class Tour:
    def __init__(self, actor: Actor, page: PageType, context: Context, endless: set[str]) -> None:
        """`endless` are the kinds of request that the run has found never to be answered."""
        self._endless = endless
        self._actor, self._driver = actor, actor.driver
        self._page, self._context = page, context
        self.sights = Sights(page, context)

    def __iter__(self) -> Iterator[tuple[Sight, Role, bool]]:
        """Each stop, and whether another follows. What lies between them waits for its turn."""
        is_continued = self._context.is_continued
        while True:
            sight, role = yield from self._through_steps(is_continued=is_continued)
            button = self._next_button(sight)
            yield sight, role, button is not None
            if button is None:
                return
            if not self._turn_page(sight):
                yield sight, "more", False
                return
            is_continued = True

    def _through_steps(
        self, *, is_continued: bool
    ) -> Generator[tuple[Sight, Role, bool], None, tuple[Sight, Role]]:
        role: Role = "page"
        for step in _after_the_search(self._page.steps) if is_continued else self._page.steps:
            if not step.brings_more:
                self._actor.do(step, is_optional=is_continued)
                continue
            sight: Sight | None = self._arrived()
            while sight is not None and not sight.is_empty:
                yield sight, role if self._page.is_list else "interim", True
                role = "more" if self._page.is_list else role
                sight = self._scrolled(sight) if step.scroll else self._clicked(step, sight)
        return self._arrived(), role

    def _arrived(self) -> Sight:
        def rows(snapshot: Snapshot) -> Sight | None:
            if self._driver.status >= 400:
                raise StatusError
            sight = self.sights.look(snapshot)
            return None if sight.is_empty else sight

        self._driver.steady(rows)
        if self._driver.wait_for_data(self._endless):
            self._driver.steady(rows)
        return self.sights.look(self._driver.snapshot)

    def _after(self, is_news: Callable[[Sight], bool]) -> Sight | None:
        """What an action brought. Its failed request is not to be taken for the list's end."""
        faults = self._driver.faults_before_acting

        def news(snapshot: Snapshot) -> Sight | None:
            if self._driver.status >= 400:
                raise StatusError
            return sight if is_news(sight := self.sights.look(snapshot)) else None

        found = self._driver.steady(news, is_change=True)
        if found is None and (failed := self._driver.faults[faults:]):
            raise RowpickError(f"The page's request for more rows failed: {failed[0]}")
        return found and self.sights.look(self._driver.snapshot)

    def _clicked(self, step: Step, earlier: Sight) -> Sight | None:
        assert step.click is not None
        button = self._actor.find(step.click, is_optional=True)
        if button is None or not self._driver.act("click", button):
            return None
        return self._after(lambda sight: self.sights.has_news(sight, earlier))

    def _scrolled(self, earlier: Sight) -> Sight | None:
        for attempt in range(_MOST_SCROLLS_WITHOUT_NEWS):
            rows = self.sights.look(self._driver.snapshot).extraction.rows
            # To a row before the last, so that a list which drops its rows skips none.
            row = rows[max(len(rows) - 3, 0)].node if rows else None
            has_moved = self._driver.act("scroll", row, attempt == 0)
            if sight := self._after(lambda sight: self.sights.has_news(sight, earlier)):
                return sight
            if has_moved is False and attempt:
                break
        return None

    def _next_button(self, sight: Sight) -> Node | None:
        found = sight.extraction.next
        is_button = (
            found is not None and found.target is None and not isinstance(self._page.next, Paging)
        )
        return found.node if found and is_button and not sight.is_empty else None

    def _turn_page(self, earlier: Sight) -> bool:
        assert self._page.next_selector is not None
        button = self._actor.find(self._page.next_selector, is_optional=True)
        if button is None or not self._driver.act("click", button):
            return False
        return (
            self._after(lambda new: not new.is_empty and new.values != earlier.values) is not None
        )


class StatusError(Exception):
    """The page that the tab is at came with an error status."""


def _after_the_search(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """On a later page of results, typing the search again would go back to the first."""
    last = max((n for n, step in enumerate(steps) if step.type is not None), default=None)
    if last is None:
        return steps
    sent = (n for n in range(last, len(steps)) if steps[n].enter or steps[n].kind == "click")
    end = next(sent, last)
    return steps[end + (not steps[end].brings_more) :]
