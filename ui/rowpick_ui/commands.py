"""Every command of the window: its name, keys and help, when it is enabled, and what it does.

The menus are made from this table, in its order. The toolbar, the panels' buttons and the
guidance's offers name their commands from it. It needs no Qt: the window is only a type here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rowpick_ui.state.window_state import WindowState
    from rowpick_ui.window.main_window import Window

# A menu, and the number of a group in it.
_OPENING, _SAVING, _EXPORTING, _QUITTING = (("&File", number) for number in range(4))
_UNDOING, _CHANGING = (("&Edit", number) for number in range(2))
_MODES, _GOING, _ZOOMING = (("&Page", number) for number in range(3))
_RUNNING, _SETTING, _ENTERING, _MENDING = (("&Recipe", number) for number in range(4))
_HELPING = ("&Help", 0)


@dataclass(frozen=True)
class _Spec:
    name: str
    does: "Callable[[Window], object]"
    menu: tuple[str, int] | None = None
    keys: str = ""
    """Spaces part several. "<Save>" stands for the platform's keys for Qt's standard key."""
    when: "Callable[[WindowState], bool]" = lambda _: True
    help: str = ""
    icon: str = ""
    is_on: "Callable[[WindowState], bool] | None" = None
    """The commands that have this are the modes, of which one is ticked."""
    detail: "Callable[[WindowState], str | None]" = lambda _: None
    """Gives words to show after the name."""


def _on_page(state: "WindowState") -> bool:
    return state.is_on_a_page


def _has_recipe(state: "WindowState") -> bool:
    return state.work.recipe is not None


def _is_below_the_first_level(state: "WindowState") -> bool:
    context = state.analysis.context if state.analysis and state.is_on_a_page else None
    return context is not None and context.page_name != context.recipe.first_page


def _has_rows(state: "WindowState") -> bool:
    return state.run.stored.rows > 0


class Command(Enum):
    """What the user can tell the window to do. `w` is the window, and `s` is its state."""

    # The formatter would give each argument a line, and the table would be hard to scan.
    # fmt: off
    NEW = _Spec("&New", lambda w: w.start_new(), _OPENING, "<New>")
    OPEN = _Spec("&Open…", lambda w: w.choose_recipe(), _OPENING, "<Open>")
    IMPORT = _Spec("&Import…", lambda w: w.import_scraper(), _OPENING, "Ctrl+I")
    SAVE = _Spec("&Save", lambda w: w.files.save(), _SAVING, "<Save>", when=_has_recipe)
    SAVE_AS = _Spec("Save &As…", lambda w: w.files.save_as(), _SAVING, "Ctrl+Shift+S",
        when=_has_recipe)
    EXPORT = _Spec("&Export Results…", lambda w: w.export.start(), _EXPORTING, "Ctrl+E",
        when=lambda s: s.can_export, help="Save the rows as a spreadsheet, after a run if need be")
    EXPORT_WITH_OPTIONS = _Spec("Export with O&ptions…", lambda w: w.export.ask(), _EXPORTING,
        "Ctrl+Shift+E", when=_has_rows)
    QUIT = _Spec("&Quit", lambda w: w.close(), _QUITTING, "Ctrl+Q")

    UNDO = _Spec("&Undo", lambda w: w.editor.history.undo(), _UNDOING, "<Undo>",
        when=lambda s: s.undo_label is not None, icon="undo", detail=lambda s: s.undo_label)
    REDO = _Spec("&Redo", lambda w: w.editor.history.redo(), _UNDOING, "<Redo>",
        when=lambda s: s.redo_label is not None, icon="redo", detail=lambda s: s.redo_label)
    CHANGE_COLUMN = _Spec("Change a &Column…", lambda w: w.bench.open_column_menu(), _CHANGING,
        "Ctrl+J", when=lambda s: s.analysis is not None and bool(s.analysis.preview.columns))

    BROWSE = _Spec("Browse", lambda w: w.bench.set_purpose(None), _MODES, "Ctrl+B",
        when=_on_page, is_on=lambda s: s.purpose is None and not s.is_recording,
        help="Use the page as in any browser")
    PICK = _Spec("Pick", lambda w: w.bench.set_purpose(), _MODES, "Ctrl+P",
        when=_on_page, is_on=lambda s: s.purpose is not None,
        help="Click things on the page to collect them")
    RECORD = _Spec("Record", lambda w: w.recording.toggle(), _MODES, "Ctrl+Shift+R",
        when=_on_page, is_on=lambda s: s.is_recording,
        help="Do what a run must do first, such as a search, and keep it as steps")
    PICK_BY_WORDS = _Spec("Pick by Its &Words…", lambda w: w.bench.pick_by_words(), _MODES,
        "Ctrl+K", when=_on_page)
    BACK = _Spec("&Back", lambda w: w.browser.back(), _GOING, "Alt+Left",
        when=lambda s: s.location is not None and s.location.can_go_back, icon="back")
    FORWARD = _Spec("&Forward", lambda w: w.browser.view.forward(), _GOING, "Alt+Right",
        when=lambda s: s.location is not None and s.location.can_go_forward, icon="forward")
    RELOAD = _Spec("&Reload", lambda w: w.page.reload(), _GOING, "F5", when=_on_page, icon="reload")
    GO_TO = _Spec("&Go to Address", lambda w: w.toolbar.start_typing(), _GOING, "Ctrl+L",
        when=_on_page)
    ZOOM_IN = _Spec("Zoom &In", lambda w: w.browser.zoom(1), _ZOOMING, "<ZoomIn> Ctrl+=",
        when=_on_page)
    ZOOM_OUT = _Spec("Zoom &Out", lambda w: w.browser.zoom(-1), _ZOOMING, "<ZoomOut>",
        when=_on_page)
    USUAL_SIZE = _Spec("&Usual Size", lambda w: w.browser.zoom(None), _ZOOMING, "Ctrl+0",
        when=_on_page)

    RUN = _Spec("&Run", lambda w: w.running.run(), _RUNNING, "Ctrl+R",
        when=lambda s: s.can_run, help="Save the recipe and collect all its rows")
    TRIAL = _Spec("Tr&ial Run", lambda w: w.running.try_out(), _RUNNING, "Ctrl+T",
        when=lambda s: s.can_run, help="Read only a few pages of each level, to check the recipe")
    PAUSE = _Spec("&Pause", lambda w: w.runs.pause(), _RUNNING, "Ctrl+.",
        when=lambda s: s.run.is_running)
    RETRY = _Spec("&Try Failed Pages Again", lambda w: w.running.start("--retry-failed"), _RUNNING,
        when=lambda s: s.run.can_retry)
    APPLY_TO_SAVED = _Spec("&Apply to Saved Pages", lambda w: w.running.start("--offline"),
        _RUNNING, when=lambda s: s.run.can_apply_to_saved)
    SCHEDULE = _Spec("Sc&hedule…", lambda w: w.schedule(), _RUNNING, when=_on_page)
    NOTIFICATIONS = _Spec("&Notifications…", lambda w: w.edit_notifications(), _RUNNING,
        when=_on_page, help="Be told of alarms and changes by mail or in a chat")
    CHART = _Spec("Chart the Row’s Nu&mber…", lambda w: w.history.show_chart(), _RUNNING,
        when=lambda s: s.run.stored.shown is not None and not s.run.is_running)
    WHICH_PAGES = _Spec("&Which Pages…", lambda w: w.bench.edit_pages(), _SETTING, "Ctrl+Shift+P",
        when=_on_page)
    ONLY_ROWS = _Spec("&Only Rows Where…", lambda w: w.bench.edit_conditions(), _SETTING,
        when=lambda s: s.work.recipe is not None and s.work.recipe.has_columns)
    SETTINGS = _Spec("&Settings…", lambda w: w.bench.edit_settings(), _SETTING, "Ctrl+,",
        when=_on_page, icon="settings")
    RENAME_LEVEL = _Spec("Re&name the Page Type…", lambda w: w.bench.rename_page_type(), _SETTING,
        when=_on_page)
    REMOVE_LEVEL = _Spec("Re&move the Page Type", lambda w: w.bench.remove_page_type(), _SETTING,
        when=_is_below_the_first_level)
    REPLAY = _Spec("&Do the Steps Here", lambda w: w.recording.replay(), _ENTERING, when=_on_page)
    LOG_IN = _Spec("&Log In…", lambda w: w.login.start(), _ENTERING, when=_on_page)
    FORGET_LOGIN = _Spec("&Forget the Login", lambda w: w.login.forget(), _ENTERING, when=_on_page)
    REPAIR = _Spec("R&epair…", lambda w: w.problems.repair(), _MENDING,
        when=lambda s: s.run.can_repair)
    ACCEPT = _Spec("A&ccept the Site’s Change", lambda w: w.problems.accept_change(), _MENDING,
        when=lambda s: s.run.can_accept)

    MANUAL = _Spec("&Manual", lambda w: w.help.show_manual(), _HELPING, "F1")
    LOG = _Spec("&Log", lambda w: w.help.show_log(), _HELPING)
    ABOUT = _Spec("&About Rowpick", lambda w: w.help.show_version(), _HELPING)
    # fmt: on

    # These are in no menu.
    CANCEL = _Spec("Cancel", lambda w: w.bench.cancel(), keys="Esc")
    STOP = _Spec("Stop", lambda w: w.runs.pause(for_good=True))
    DO_NOT_RUN = _Spec("Cancel", lambda w: w.preparation.cancel())
    RESUME = _Spec("Resume", lambda w: w.running.resume())
    CLOSE_TRIAL = _Spec("Close the trial", lambda w: w.runs.show_runs_of(w.editor.path))
    START_OVER = _Spec("Start over", lambda w: w.running.start("--fresh"))
    SHOW_OWN_PAGE = _Spec("Go back to it", lambda w: w.bench.show_page_type())
    DO_FOR_EVERY_ROW = _Spec("Do this for every row", lambda w: w.row_clicking.repeat_own_click())
    BACK_TO_LIST = _Spec("Back to the list", lambda w: w.row_clicking.go_back())
    NEW_RECIPE_HERE = _Spec("Start a new recipe here", lambda w: w.start_new_here())
    KEEP_LOGIN = _Spec("I am logged in", lambda w: w.login.keep())
    SHOW_CHANGES = _Spec("Show changes", lambda w: w.history.show_changes())
    LOOK_AT_DOUBT = _Spec("Look at it…", lambda w: w.problems.look_at_first())
    READ_ON = _Spec("Read every page", lambda w: w.problems.read_on())
    FIRST_PAGES_ONLY = _Spec("Only the first", lambda w: w.problems.keep_to_first_pages())

    @property
    def caption(self) -> str:
        return self.value.name.replace("&", "")
