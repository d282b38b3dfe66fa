"""Recording what the user does in the page as steps, and doing a recipe's steps there."""

from dataclasses import replace

from rowpick.browse.choices.samples import Samples
from rowpick.recipe.model import PageType
from rowpick.recipe.placeholders import password_name
from rowpick.recipe.starts import first_start
from rowpick.web.addresses import host_of
from rowpick.web.target import Target
from rowpick_ui.building.choice_edits import said_of_samples
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice
from rowpick_ui.building.recording import RecordedAction, recorded
from rowpick_ui.dialogs.secrets import has_its_secrets, keep_secret
from rowpick_ui.panels.intents import Intents
from rowpick_ui.state.jobs import edit_context
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import Activity, WindowState
from rowpick_ui.web.browser import Browser
from rowpick_ui.web.recorder import ActionRecorder
from rowpick_ui.web.replay import Replayer

_NO_KEYRING = Notice(
    "Recorded. This computer has no keyring, so the password is kept only until Rowpick closes."
)


class RecordAndReplay:
    """The recorder is on while the state says so, and what it has is kept however that ends."""

    def __init__(self, owner: StateOwner, browser: Browser, intents: Intents) -> None:
        self._owner, self._browser, self._intents = owner, browser, intents
        self.recorder = ActionRecorder(browser.page, browser.picker)
        self._replayer = Replayer(browser)
        self._replayer.ended.connect(self._end_replay)
        self._replayed = PageType()
        owner.listen(self._follow)

    def toggle(self) -> None:
        state = self._owner.state
        self._owner.set(state.with_activity(None if state.is_recording else Activity.RECORDING))

    def replay(self, page_name: str | None = None) -> None:
        """Does the steps of this page type, or of the one being edited."""
        if self._owner.state.analysis is None or self._owner.state.activity:
            return
        context = edit_context(self._owner.state)
        start = first_start(context.recipe)
        page_name = page_name or context.page_name
        is_start, self._replayed = start.page_type == page_name, context.recipe.pages[page_name]
        target = start.target if is_start else Target(context.place.screen.url)
        if has_its_secrets(context.recipe, self._browser):
            timeout = context.recipe.crawl.timeout
            self._replayer.start(target, self._replayed, start.inputs, timeout)
            state = replace(self._owner.state, typed=dict(start.inputs))
            self._owner.set(state.with_activity(Activity.REPLAYING))

    def _follow(self, _before: WindowState) -> None:
        if (due := self._owner.state.due_samples) is not None:
            self._owner.set(replace(self._owner.state, due_samples=None))
            self.replay(due)
        if self._owner.state.is_recording == self.recorder.is_on:
            return
        if not self.recorder.is_on:
            self.recorder.start()
        elif actions := self.recorder.stop():
            self._keep(actions)

    def _keep(self, actions: list[RecordedAction]) -> None:
        are_lasting = [_keep_password(each) for each in actions if each.is_password]

        def edit(context: EditContext) -> Change:
            change = recorded(actions, context)
            return change if all(are_lasting) else replace(change, notice=_NO_KEYRING)

        self._intents.edited.emit(Edit(edit, infers=True, outlasts_page=True))

    def _end_replay(self, problem: str, samples: Samples | None) -> None:
        state = self._owner.state.with_activity(None)
        if samples is not None:
            state = replace(state, samples=samples, notice=said_of_samples(samples, self._replayed))
        self._owner.set(state)
        if problem:
            self._owner.warn(problem)


def _keep_password(action: RecordedAction) -> bool:
    hosts = [host_of(action.url), host_of(action.snapshot.url)]
    return keep_secret(password_name(action.snapshot.url), action.text, hosts)
