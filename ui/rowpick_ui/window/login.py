"""Logging in by hand, and keeping that login for runs."""

from dataclasses import dataclass, replace

from rowpick.credentials.saved_logins import forget_login, save_login
from rowpick.errors import RowpickError
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.recording import with_login_by_hand
from rowpick_ui.editing.editor import Editor
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import Activity
from rowpick_ui.window.page_area import PageArea


@dataclass
class ManualLogin:
    """Lets the user log in on the page, and saves the cookies that this leaves for runs."""

    owner: StateOwner
    editor: Editor
    page: PageArea

    def start(self) -> None:
        self.owner.set(self.owner.state.with_activity(Activity.LOGGING_IN))

    def keep(self) -> None:
        if (screen := self.owner.state.screen) is None:
            return
        recipe = with_login_by_hand(self.owner.state.recipe_at(screen.url), screen)
        try:
            save_login(recipe, self.page.browser.cookies.all)
        except RowpickError as error:
            self.owner.warn(str(error))
            return
        self.owner.set(self.owner.state.with_activity(None))
        self.editor.apply("log in", replace(self.owner.state.work, recipe=recipe))
        self.page.follow_login()
        self.owner.notify(Notice("Runs of this recipe now use your login."))

    def forget(self) -> None:
        had_one = self.editor.recipe is not None and forget_login(self.editor.recipe)
        self.page.browser.cookies.clear()
        self.page.follow_login()
        had_none = "No login was kept; this window has logged out."
        self.owner.say("The login is forgotten." if had_one else had_none)
