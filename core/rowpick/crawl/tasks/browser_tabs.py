"""A tab that keeps the same manners as any other request, and whose work ends in an answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Engine, Tab
from rowpick.browse.scrolling_and_paging import StatusError
from rowpick.browse.tab_storage import TabStorage
from rowpick.crawl.http.messages import Answer, Head, Request
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.statuses import status_failure
from rowpick.crawl.tasks.browser_refreshes import RefreshWatch
from rowpick.errors import RowpickError
from rowpick.web.failures import Failure, failure_of

_T = TypeVar("_T")


@dataclass
class OpenTab:
    """A tab with its page, whose work ends in an answer whatever the page does."""

    engine: Engine
    tab: Tab
    driver: Driver
    refreshes: RefreshWatch
    request: Request
    is_public: bool
    storage: TabStorage
    is_lent: bool = False
    """Whether it is lent to a row's click, and so stays open for the list whatever happens."""
    _has_loaded: bool = False

    def answer(self, work: Callable[[], _T | Failure]) -> Answer[_T]:
        asked = self.tab.traffic.requests if self._has_loaded else -1
        outcome: _T | Failure
        try:
            if not self._has_loaded:
                self._has_loaded = True
                self.driver.load(self.request.secrets.revealed_in(self.request.target))
            else:
                self.storage.give(self.tab)
            try:
                outcome = work()
            finally:
                self.storage.take(self.tab)
        except StatusError:
            outcome = status_failure(self._head(), self.driver.snapshot.body[:100_000])
        except RowpickError as error:
            outcome = self._explained(failure_of(error))
        except BaseException:
            self.close(is_broken=True)
            raise
        cookies, has_asked = self.engine.changed_cookies(), self.tab.traffic.requests != asked
        return Answer(outcome, self._head(), cookies=cookies, has_asked=has_asked)

    def secrets_in(self, text: str) -> Secrets:
        """The secrets to hide in a text from the page, which may repeat a token of the login."""
        return self.request.secrets.and_also(self.storage.login.tokens_seen_in(text))

    def finished(self, answer: Answer[_T]) -> Answer[_T]:
        self.close(is_broken=isinstance(answer.outcome, Failure))
        return answer

    def close(self, *, is_broken: bool = False) -> None:
        if not self.is_lent:
            self.tab.close(is_broken=is_broken)

    def lent(self, driver: Driver) -> "OpenTab":
        """This tab, or one that its page has opened, for the work of one click."""
        if driver is self.driver:
            return replace(self, is_lent=True)
        watch = RefreshWatch(driver.tab, driver, self.request, hands_back=False)
        return replace(self, tab=driver.tab, driver=driver, refreshes=watch, is_lent=True)

    def _head(self) -> Head:
        retry = {k: v for k, v in self.tab.traffic.headers.items() if k in ("retry-after", "date")}
        return Head(self.request.target.url, self.driver.status, retry, is_public=self.is_public)

    def _explained(self, failure: Failure) -> Failure:
        if failure.status is not None and failure.status >= 400:
            return status_failure(replace(self._head(), status=failure.status))
        if self.driver.status >= 400:
            return status_failure(self._head())
        return replace(failure, message=self.secrets_in(failure.message).hide(failure.message))
