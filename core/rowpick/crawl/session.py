"""A run's cookies and storage, kept in private files so that it resumes logged in as it was."""

from pathlib import Path

from rowpick.crawl.http.cookie_jar import CookieJar
from rowpick.credentials.login_storage import LoginStorage
from rowpick.credentials.saved_logins import renew_login, renew_storage, saved_login
from rowpick.credentials.tokens import has_access_token
from rowpick.store.pages import ROW_CLICKS, Page, digest
from rowpick.store.runs import Run
from rowpick.system.files import discard, private_path, remove
from rowpick.web.cookies import read_cookies, write_cookies
from rowpick.web.storage import changes_between, read_storage, storage_beside, write_storage

_MOST_LOGIN_PAGES_IN_A_ROW = 10


class Session:
    """A run's cookies, and what its pages have shown of whether it is logged in."""

    def __init__(self, db_path: Path, run: Run, storage: LoginStorage, *, is_resumed: bool) -> None:
        self._recipe = run.recipe
        self._path = private_path("sessions", f"{digest(str(db_path.resolve()))}.json")
        self._is_offline = run.is_offline
        kept = read_cookies(self._path) if is_resumed else None
        if kept is None and not run.is_offline:
            remove(self._path)
            remove(storage_beside(self._path))
        by_hand = saved_login(run.recipe)
        login = run.recipe.login
        # A login made by hand since the run stopped is the newer one.
        self.jar = CookieJar([*(kept or ()), *(by_hand or ())])
        self._can_log_in = bool(login and login.steps) and not run.is_offline
        self.needs_login = self._can_log_in and kept is None
        if self._can_log_in and kept is not None:
            storage.start_over(read_storage(storage_beside(self._path)))
        self._storage, self._saved_items = storage, storage.items
        self.logins = 0
        self.has_fresh_login: set[int] = set()
        """The pages that are being asked for again, just after logging in."""
        self.signed_in: set[tuple[str, str]] = set()
        """The page types, each with a host, whose pages have shown that the run is logged in."""
        self._login_pages_in_a_row = 0

    def can_log_in_for(self, page: Page) -> bool:
        """A page gets one new login, and a step none, since its tab is gone by then."""
        is_tried = page.id in self.has_fresh_login or page.reached_by in ("step", *ROW_CLICKS)
        return self._can_log_in and not is_tried

    def is_guest_view(self, page: Page, is_signed_in: bool | None) -> bool:
        """Notes what the page shows, and says whether others of its type have shown more."""
        if is_signed_in and not self._is_offline:
            self.signed_in.add((page.page_type, page.host))
        return is_signed_in is False and (page.page_type, page.host) in self.signed_in

    @property
    def has_stored_token(self) -> bool:
        return has_access_token(self._storage.items)

    @property
    def is_locked_out(self) -> bool:
        """Whether so many pages in a row were the login page that the rest would be too."""
        return self._login_pages_in_a_row >= _MOST_LOGIN_PAGES_IN_A_ROW

    def note_page(self, *, is_login_page: bool) -> None:
        is_counted = is_login_page and self._recipe.login is not None
        self._login_pages_in_a_row = self._login_pages_in_a_row + 1 if is_counted else 0
        self.save()

    def save(self) -> None:
        self._save_storage()
        if self.jar.has_changed and not self._is_offline:
            self.jar.has_changed = False
            write_cookies(self._path, self.jar.cookies)
            # Sites renew their logins as they are used.
            if not self._login_pages_in_a_row:
                renew_login(self._recipe, self.jar.cookies)

    def end(self) -> None:
        if not self._is_offline:
            discard(self._path)
            discard(storage_beside(self._path))

    def _save_storage(self) -> None:
        items = self._storage.items
        if items is self._saved_items or self._login_pages_in_a_row:
            return
        if self._can_log_in:
            write_storage(storage_beside(self._path), items)
            # A run that finds the cookies' file counts as logged in.
            self.jar.has_changed = True
        else:
            renew_storage(self._recipe, changes_between(self._saved_items, items))
        self._saved_items = items
