"""One page type's way through a browser page: its steps, its scrolling and its next button."""

from collections.abc import Callable, Generator, Iterator
from functools import partial

from rowpick.browse.late_values import LateValues
from rowpick.browse.omitted_rows import RowOmitter
from rowpick.browse.page_views import PageView, Role, ViewReader
from rowpick.browse.steps import StepRunner
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Node
from rowpick.document.selecting.selectors import Selector
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.recipe.model import PageType, Paging
from rowpick.recipe.steps import Step

_MOST_SCROLLS_WITHOUT_NEWS = 200


class PageWalk:
    """Takes one browser page through its steps and its next button, and stops at each new batch."""

    def __init__(
        self,
        runner: StepRunner,
        page: PageType,
        context: Context,
        endless: set[str],
        views: ViewReader | None = None,
    ) -> None:
        """`endless` are the kinds of request that the run has found never to be answered.

        `views` is given where it has read the list's earlier pages in the same tab.
        """
        self._endless = endless
        self._runner, self._driver = runner, runner.driver
        self._page, self._context = page, context
        self.views = views or ViewReader(page, context)
        self._omitter = RowOmitter(self._driver, self.views, page)
        self._late = LateValues(self._driver, self.views, page)

    def __iter__(self) -> Iterator[tuple[PageView, Role, bool]]:
        """Yields each stop, and whether another follows. The way to that waits for its turn."""
        is_continued = self._context.is_continued
        while True:
            view, role = yield from self._through_steps(is_continued=is_continued)
            button = None if self.views.is_last_wanted(view, role) else self._next_button(view)
            yield view, role, button is not None
            if button is None:
                break
            if self._page.clicked_fields:
                # The clicks in its rows have changed the page, which is not to pass for the next.
                view = self.views.look(self._driver.snapshot)
            # Steps are done again on each page, and may need any part of it.
            view = view if self._page.steps else self._omitter.shorten(view)
            if not self._click(self._page.next_selector, view.is_followed_by):
                yield view, "more", False
                break
            is_continued = True
        self._omitter.restore()

    def _through_steps(
        self, *, is_continued: bool
    ) -> Generator[tuple[PageView, Role, bool], None, tuple[PageView, Role]]:
        role: Role = "page"
        steps = _after_the_search(self._page.steps) if is_continued else self._page.steps
        for step in steps:
            if not step.brings_more:
                self._runner.do(step, is_optional=is_continued)
                continue
            view: PageView | None = self._arrived()
            while view is not None and not view.is_empty and not self._is_long_enough(view, role):
                yield view, role if self._page.is_list else "interim", True
                role = "more" if self._page.is_list else role
                is_news = partial(self.views.has_news, earlier=self._omitter.shorten(view))
                view = self._more(step, is_news)
            self._omitter.restore()
        return self._arrived(), role

    def _is_long_enough(self, view: PageView, role: Role) -> bool:
        """Where there are next pages, those are what is counted, and each is read whole."""
        return self._page.is_list and not self._page.next and self.views.is_last_wanted(view, role)

    def _more(self, step: Step, is_news: Callable[[PageView], bool]) -> PageView | None:
        view = self._late.released()
        if view is None:
            view = self._scroll(is_news) if step.scroll else self._click(step.click, is_news)
        return view and self._late.completed(view)

    def _arrived(self) -> PageView:
        self._wait_for(lambda view: not view.is_empty)
        if self._driver.wait_for_data(self._endless):
            self._wait_for(lambda view: not view.is_empty)
        return self._late.completed(self._late.released() or self.views.look(self._driver.snapshot))

    def _wait_for(self, is_wanted: Callable[[PageView], bool], is_change: bool = False) -> bool:
        def wanted(snapshot: Snapshot) -> PageView | None:
            if self._driver.status >= 400:
                raise StatusError
            return view if is_wanted(view := self.views.look(snapshot)) else None

        return self._driver.steady(wanted, is_change=is_change) is not None

    def _after(self, is_news: Callable[[PageView], bool]) -> PageView | None:
        """What an action brought. Its failed request is not to be taken for the list's end."""
        faults = self._driver.faults_before_acting
        if self._wait_for(is_news, is_change=True):
            return self.views.look(self._driver.snapshot)
        if failed := self._driver.faults[faults:]:
            raise RowpickError(f"The page's request for more rows failed: {failed[0]}")
        return None

    def _click(
        self, selector: Selector | None, is_news: Callable[[PageView], bool]
    ) -> PageView | None:
        assert selector is not None
        button = self._runner.find(selector, is_optional=True)
        if button is None or not self._driver.act("click", button):
            return None
        return self._after(is_news)

    def _scroll(self, is_news: Callable[[PageView], bool]) -> PageView | None:
        # The clicks in its rows may have brought others into view, which a scroll could pass.
        if self._page.clicked_fields and is_news(self.views.look(self._driver.snapshot)):
            return self._after(is_news)
        for attempt in range(_MOST_SCROLLS_WITHOUT_NEWS):
            rows = self.views.look(self._driver.snapshot).extraction.rows
            # To a row before the last, so that a list which drops its rows skips none.
            row = rows[max(len(rows) - 3, 0)].node if rows else None
            has_moved = self._driver.act("scroll", row, attempt == 0)
            if view := self._after(is_news):
                return view
            if has_moved is False and attempt:
                break
        return None

    def _next_button(self, view: PageView) -> Node | None:
        found = view.extraction.next
        if found is None or found.url or isinstance(self._page.next, Paging) or view.is_empty:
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
