"""Offering to make every choice, once the user has made one while browsing."""

from functools import partial

from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick_ui.building.choice_edits import Click, offer_after_use
from rowpick_ui.building.edits import Notice, Offer
from rowpick_ui.commands import Command
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.web.click_watcher import ClickWatcher
from rowpick_ui.window.workbench import Workbench

_PICK = Offer(Command.PICK.caption, Command.PICK)


class ChoiceOffers:
    """Keeps the last two presses in the page, since a drop-down takes one to open it."""

    def __init__(self, owner: StateOwner, bench: Workbench, watcher: ClickWatcher) -> None:
        self._owner, self._builder = owner, bench.builder
        self._presses: list[Click] = []
        watcher.pressed.connect(self._note)

    def _note(self, snapshot: Snapshot, spot: Spot) -> None:
        earlier = [each for each in self._presses if each[1][0] == spot[0]]
        self._presses = [*earlier[-1:], (snapshot, spot)]
        self._builder.ask(partial(offer_after_use, self._presses), self._say)

    def _say(self, offer: Offer | None) -> None:
        state = self._owner.state
        if offer is not None and state.activity is None and state.own_click is None:
            text = "You made one choice of several. A run can make each in turn."
            self._owner.notify(Notice(text, (offer, _PICK), is_final=True, outlasts_page=True))
