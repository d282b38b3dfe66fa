"""Sharing the window's height between the page and the results."""

from PySide6.QtWidgets import QSplitter

from rowpick_ui.panels.tables import PREVIEW, Tables
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.window.recipe_files import window_settings

_USUAL_SHARE = 0.7
_SETTING = "results_share"


class ResultsRoom:
    """Gives the tables the room when a run starts, and the page when the user turns to it again.

    Each of the two keeps the size that the user last dragged it to.
    """

    def __init__(self, owner: StateOwner, splitter: QSplitter, tables: Tables) -> None:
        self._owner, self._splitter = owner, splitter
        self._while_picking: int | None = None
        """The tables' height before the run, for as long as they have the room."""
        splitter.splitterMoved.connect(self._remember)
        tables.tabs.currentChanged.connect(lambda tab: self.give_back() if tab == PREVIEW else None)
        owner.listen(self._follow)

    def give_back(self) -> None:
        if self._while_picking is not None:
            self._set_height(self._while_picking)
            self._while_picking = None

    def _follow(self, before: WindowState) -> None:
        state = self._owner.state
        if state.run.is_running and not before.run.is_running:
            self._take()
        elif (state.purpose, state.url) != (before.purpose, before.url):
            self.give_back()

    def _take(self) -> None:
        if self._while_picking is None:
            page, self._while_picking = self._splitter.sizes()
            whole = page + self._while_picking
            usual = max(_USUAL_SHARE, self._while_picking / max(whole, 1))
            self._set_height(round(whole * float(str(window_settings().value(_SETTING, usual)))))

    def _remember(self) -> None:
        if self._while_picking is not None:
            page, tables = self._splitter.sizes()
            window_settings().setValue(_SETTING, tables / (page + tables))

    def _set_height(self, height: int) -> None:
        self._splitter.setSizes([sum(self._splitter.sizes()) - height, height])
