"""A login in the browser's storage shows that it has expired only in the page's own requests."""

from rowpick.browse.driver import Driver
from rowpick.extract.block_detection import LOGIN_EXPIRED
from rowpick.web.failures import Failure, PageFailedError


class RefusedData:
    """Watches one page of a run that is logged in, from each of its stops to the next."""

    def __init__(self, driver: Driver, *, is_linked: bool) -> None:
        self._driver = driver
        # Links lead a member to pages that are only for others, too.
        self._statuses = (401,) if is_linked else (401, 403)
        self._harmless: set[str] | None = None
        """The kinds of request that were refused while the page got its rows all the same."""

    def check(self, *, has_rows: bool) -> None:
        """Raises where the rows, or more of them, have not come because the site refused them."""
        refused = [each for each in self._driver.unanswered() if each.status in self._statuses]
        is_first, harmless = self._harmless is None, self._harmless or set()
        for each in refused:
            # After a click, the rows on screen may be those from before it.
            is_telling = not has_rows or (each.status == 401 and not is_first)
            if is_telling and each.pattern not in harmless:
                problem = f"The site refused the page's request for {each.url.partition('?')[0]}."
                raise PageFailedError(Failure(f"{problem} {LOGIN_EXPIRED}", cause="login"))
        self._harmless = harmless | {each.pattern for each in refused}
