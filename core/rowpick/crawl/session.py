"""A run's cookies, kept in a private file so that it resumes logged in as it was."""

from pathlib import Path

from rowpick.cookies import read_cookies, write_cookies
from rowpick.crawl.jar import Jar
from rowpick.files import discard, private_path, remove
from rowpick.logins import renew_login, saved_login
from rowpick.store.pages import digest
from rowpick.store.runs import Run

_MOST_LOGIN_PAGES_IN_A_ROW = 10


class Session:
    def __init__(self, db_path: Path, run: Run, *, is_resumed: bool) -> None:
        self._recipe = run.recipe
        self._path = private_path("sessions", f"{digest(str(db_path.resolve()))}.json")
        self._is_offline = run.is_offline
        kept = read_cookies(self._path) if is_resumed else None
        if kept is None and not run.is_offline:
            remove(self._path)
        by_hand = saved_login(run.recipe)
        login = run.recipe.login
        # A login made by hand since the run stopped is the newer one.
        self.jar = Jar([*(kept or ()), *(by_hand or ())])
        self.can_log_in = bool(login and login.steps) and not run.is_offline
        self.needs_login = self.can_log_in and kept is None
        self.logins = 0
        self._login_pages_in_a_row = 0

    @property
    def is_locked_out(self) -> bool:
        """Then the rest of the pages would only be the login page too."""
        return self._login_pages_in_a_row >= _MOST_LOGIN_PAGES_IN_A_ROW

    def note_page(self, *, is_login_page: bool) -> None:
        is_counted = is_login_page and self._recipe.login is not None
        self._login_pages_in_a_row = self._login_pages_in_a_row + 1 if is_counted else 0

    def save(self) -> None:
        if self.jar.has_changed and not self._is_offline:
            self.jar.has_changed = False
            write_cookies(self._path, self.jar.cookies)
            # Sites renew their logins as they are used.
            if not self._login_pages_in_a_row:
                renew_login(self._recipe, self.jar.cookies)

    def end(self) -> None:
        if not self._is_offline:
            discard(self._path)
