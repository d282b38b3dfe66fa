"""A run's page while one of its rows is clicked."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest, QWebEngineProfile

from rowpick.browse.engine import Traffic
from rowpick.language.wording import shortened
from rowpick_ui.offscreen.page import UnwatchedPage


class GuardedPage(UnwatchedPage):
    """Under the guard it confirms nothing, and one pop-up may open. At other times none does."""

    def __init__(self, profile: QWebEngineProfile, new_page: Callable[[], "GuardedPage"]) -> None:
        super().__init__(profile)
        self._new_page = new_page
        self.is_guarded = self.is_pop_up = False
        self.pop_up: GuardedPage | None = None
        self.question: str | None = None
        self.newWindowRequested.connect(self._open_pop_up)

    def javaScriptConfirm(self, *asked: Any) -> bool:
        if self.is_guarded or self.is_pop_up:
            self.question = shortened(str(asked[-1]))
            return False
        return super().javaScriptConfirm(*asked)

    def _open_pop_up(self, request: QWebEngineNewWindowRequest) -> None:
        if not self.is_guarded or self.pop_up is not None:
            return
        page = self._new_page()
        page.rules, page.certificates.proxy = self.rules, self.certificates.proxy
        page.loads, page.is_pop_up, page._is_first_navigation = 1, True, True
        page.traffic = Traffic(is_loading=request.requestedUrl().scheme().startswith("http"))
        request.openIn(page)
        self.pop_up = page
