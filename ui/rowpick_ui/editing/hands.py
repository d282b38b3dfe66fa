"""What the user does in the page for the recipe's sake: recording, replaying and logging in."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from rowpick.addresses import host_of
from rowpick.errors import RowpickError
from rowpick.logins import forget_login, save_login
from rowpick.recipe.placeholders import password_name
from rowpick.recipe.starts import first_start
from rowpick.target import Target
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice
from rowpick_ui.building.guidance import Activity
from rowpick_ui.building.recording import recorded, with_login_by_hand
from rowpick_ui.dialogs.secrets import has_its_secrets, keep_secret
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.web.browser import Browser
from rowpick_ui.web.recorder import Recorder
from rowpick_ui.web.replay import Replayer

_NO_KEYRING = Notice(
    "Recorded. This computer has no keyring, so the password is kept only until Rowpick closes."
)


class Hands(QObject):
    changed = Signal()
    """An activity has begun or ended."""
    noticed = Signal(Notice)
    login_changed = Signal()

    def __init__(self, browser: Browser, builder: Builder, editor: Editor) -> None:
        super().__init__(browser)
        self._browser, self._builder, self._editor = browser, builder, editor
        self.recorder, self._replayer = Recorder(browser.page, browser.probe), Replayer(browser)
        self.activity: Activity | None = None
        self.typed: dict[str, str] = {}
        self._replayer.ended.connect(self._end_replay)

    def start_recording(self) -> None:
        self.recorder.start()
        self._set(Activity.RECORDING)

    def finish(self) -> None:
        """Whatever is going on. A recording is kept."""
        actions = self.recorder.stop()
        if self.activity in (Activity.RECORDING, Activity.LOGGING_IN):
            self._set(None)
        is_lasting = [
            keep_secret(
                password_name(each.snapshot.url),
                each.text,
                [host_of(each.url), host_of(each.snapshot.url)],
            )
            for each in actions
            if each.is_password
        ]

        def edit(context: EditContext) -> Change:
            change = recorded(actions, context)
            assert change.work.recipe is not None
            self.typed = {name: values[0] for name, values in change.work.recipe.inputs.items()}
            return change if all(is_lasting) else replace(change, notice=_NO_KEYRING)

        if actions:
            self._builder.request(Edit(edit, infers=True, outlasts_page=True))

    def replay(self) -> None:
        if (analysis := self._builder.analysis) is None or self.activity is not None:
            return
        context, start = analysis.context, first_start(analysis.context.recipe)
        target = (
            start.target
            if start.page_type == context.page_name
            else Target(context.place.screen.url)
        )
        if has_its_secrets(context.recipe, self._browser):
            self.typed = dict(start.inputs)
            self._replayer.start(
                target, context.page.steps, start.inputs, context.recipe.crawl.timeout
            )
            self._set(Activity.REPLAYING)

    def start_login(self) -> None:
        self._set(Activity.LOGGING_IN)

    def keep_login(self) -> None:
        if (screen := self._builder.screen) is None:
            return
        recipe = with_login_by_hand(self._builder.recipe_at(screen.url), screen)
        try:
            save_login(recipe, self._browser.cookies.all)
        except RowpickError as error:
            self.noticed.emit(Notice(str(error), is_warning=True))
            return
        self._set(None)
        self._editor.apply("log in", replace(self._editor.work, recipe=recipe))
        self.login_changed.emit()
        self.noticed.emit(Notice("Runs of this recipe now use your login."))

    def forget_login(self) -> None:
        had_one = self._editor.recipe is not None and forget_login(self._editor.recipe)
        self._browser.cookies.clear()
        self.login_changed.emit()
        text = (
            "The login is forgotten."
            if had_one
            else "No login was kept; this window has logged out."
        )
        self.noticed.emit(Notice(text, is_final=True))

    def _end_replay(self, problem: str) -> None:
        self._set(None)
        if problem:
            self.noticed.emit(Notice(problem, is_warning=True))

    def _set(self, activity: Activity | None) -> None:
        self.activity = activity
        self.changed.emit()
