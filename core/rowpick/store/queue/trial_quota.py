"""Which of the pages that a trial comes to are read."""

from collections import Counter

from rowpick.store.pages import Page

_PAGES_OF_A_LIST = 2
_FROM_ONE_PAGE = 3
_OF_ONE_KIND = 6


class TrialQuota:
    """Spreads a few pages over each level, so that a trial sees next pages and several rows."""

    def __init__(self) -> None:
        self._admitted: Counter[tuple[object, ...]] = Counter()

    def admits(self, page: Page, parent: Page | None) -> bool:
        """Counts the page if it does."""
        if page.reached_by == "guess":
            # It tells whether a list has really ended, which the trial is judged by.
            return True
        if page.chain and page.hop >= _PAGES_OF_A_LIST + (page.reached_by == "step"):
            return False
        kind = page.page_type, page.reached_by
        source = page.chain or (parent and parent.id)
        limits = {kind: _OF_ONE_KIND, (*kind, source): _FROM_ONE_PAGE}
        if any(self._admitted[key] >= most for key, most in limits.items()):
            return False
        self._admitted.update(limits.keys())
        return True
