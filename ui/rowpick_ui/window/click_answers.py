"""What the window says to a click in Pick that cannot be made into an edit, or not yet."""

from dataclasses import replace

from rowpick.document.browser_snapshot import Snapshot
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.empty_picks import NOTHING_THERE
from rowpick_ui.state.guidance import page_trouble
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.web.picker import Miss

_LOADING = Notice("The page is still loading. Click again once it shows.", is_final=True)
MISSES = {
    Miss.BLANK: NOTHING_THERE,
    Miss.LOADING: _LOADING,
    Miss.FRAME: Notice("That frame has not been read yet. Click again in a moment.", is_final=True),
    Miss.BUSY: Notice("The page is busy. Your click counts once it answers.", is_final=True),
}
WAITING = Notice("Your click counts once the page has been read as a run would.", is_final=True)


def refusal(state: WindowState, snapshot: Snapshot) -> Notice | None:
    """Why nothing can be picked on this snapshot, if that is so."""
    if (trouble := page_trouble(state)) is not None:
        return replace(trouble, text=f"Nothing was picked. {trouble.text}")
    return None if snapshot.url == state.url else _LOADING
