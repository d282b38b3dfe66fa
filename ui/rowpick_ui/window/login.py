"""Logging in by hand, and keeping that login for runs."""

from dataclasses import dataclass, replace
from functools import partial

from rowpick.building import SourceKind
from rowpick.credentials.saved_logins import forget_login, save_login, saved_login, saved_storage
from rowpick.credentials.tokens import has_access_token
from rowpick.errors import RowpickError
from rowpick_ui.building.edits import Edit, Notice, Offer
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.recording import with_login_by_hand
from rowpick_ui.building.source_edits import choose_source
from rowpick_ui.commands import Command
from rowpick_ui.editing.editor import Editor
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import Activity
from rowpick_ui.window.page_area import PageArea

_KEPT = Notice("Runs of this recipe now use your login.")
_ONLY_IN_THE_BROWSER = Notice(
    "The login is kept. The site has it in the browser’s storage, so a page that is not read in "
    "the browser may be read as a guest.",
    (Offer("Use the browser", Edit(partial(choose_source, SourceKind.BROWSER), infers=True)),),
    is_warning=True,
)
_NOTHING_TO_KEEP = Notice(
    "The site has put no login in its cookies or its storage. Log in first. If you have, it keeps "
    "its login where runs cannot have it.",
    (Offer(Command.KEEP_LOGIN.caption, Command.KEEP_LOGIN), Offer("Cancel", Command.PICK)),
    is_warning=True,
)


@dataclass
class ManualLogin:
    """Lets the user log in on the page, and saves what this leaves in the browser for runs."""

    owner: StateOwner
    editor: Editor
    page: PageArea

    def start(self) -> None:
        self.owner.set(self.owner.state.with_activity(Activity.LOGGING_IN))

    def keep(self) -> None:
        self.page.storage.read(self._save)

    def _save(self) -> None:
        if (screen := self.owner.state.screen) is None:
            return
        recipe = with_login_by_hand(self.owner.state.recipe_at(screen.url), screen)
        try:
            save_login(recipe, self.page.browser.cookies.all, self.owner.state.storage)
        except RowpickError as error:
            self.owner.warn(str(error))
            return
        if not saved_login(recipe) and not saved_storage(recipe):
            forget_login(recipe)
            self.owner.notify(_NOTHING_TO_KEEP)
            return
        self.page.storage.note_saved(recipe)
        self.owner.set(self.owner.state.with_activity(None))
        self.editor.apply("log in", replace(self.owner.state.work, recipe=recipe))
        self.page.follow_login()
        is_plain = any(has_picks(page) and not page.uses_browser for page in recipe.pages.values())
        is_in_doubt = is_plain and has_access_token(saved_storage(recipe))
        self.owner.notify(_ONLY_IN_THE_BROWSER if is_in_doubt else _KEPT)

    def forget(self) -> None:
        had_one = self.editor.recipe is not None and forget_login(self.editor.recipe)
        self.page.browser.cookies.clear()
        self.page.storage.clear()
        self.owner.set(replace(self.owner.state, hosts_with_password=frozenset()))
        self.page.follow_login()
        had_none = "No login was kept; this window has logged out."
        self.owner.say("The login is forgotten." if had_one else had_none)
