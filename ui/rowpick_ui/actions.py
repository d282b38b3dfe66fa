"""Everything that the menus and the toolbar offer, with its name and its keys."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QUndoStack
from PySide6.QtWidgets import QMainWindow

from rowpick_ui.look.icons import icon

_Key = QKeySequence.StandardKey


class Actions:
    def __init__(self, window: QMainWindow, history: QUndoStack) -> None:
        def action(text: str, *keys: str | _Key, icon_name: str = "") -> QAction:
            made = QAction(text, window)
            bindings = (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
                for key in keys
            )
            made.setShortcuts(list(dict.fromkeys(key for each in bindings for key in each)))
            if icon_name:
                made.setIcon(icon(icon_name))
            return made

        self.new = action("&New", _Key.New)
        self.open = action("&Open…", _Key.Open)
        self.save = action("&Save", _Key.Save)
        self.save_as = action("Save &As…", "Ctrl+Shift+S")
        self.export = action("&Export Results…", "Ctrl+E")
        self.export_with_options = action("Export with O&ptions…", "Ctrl+Shift+E")
        self.import_scraper = action("&Import…", "Ctrl+I")
        self.quit = action("&Quit", "Ctrl+Q")
        self.undo = history.createUndoAction(window, "&Undo")
        self.undo.setShortcuts(_Key.Undo)
        self.undo.setIcon(icon("undo"))
        self.redo = history.createRedoAction(window, "&Redo")
        self.redo.setShortcuts(_Key.Redo)
        self.redo.setIcon(icon("redo"))
        self.back = action("&Back", "Alt+Left", icon_name="back")
        self.forward = action("&Forward", "Alt+Right", icon_name="forward")
        self.reload = action("&Reload", "F5", icon_name="reload")
        self.type_address = action("&Go to Address", "Ctrl+L")
        self.zoom_in = action("Zoom &In", _Key.ZoomIn, "Ctrl+=")
        self.zoom_out = action("Zoom &Out", _Key.ZoomOut)
        self.usual_size = action("&Usual Size", "Ctrl+0")
        self.browse = action("Browse", "Ctrl+B")
        self.browse.setToolTip("Use the page as in any browser")
        self.pick = action("Pick", "Ctrl+P")
        self.pick.setToolTip("Click things on the page to collect them")
        self.record = action("Record", "Ctrl+Shift+R")
        self.record.setToolTip(
            "Do what a run must do first, such as a search, and keep it as steps"
        )
        self.pick_by_words = action("Pick by Its &Words…", "Ctrl+K")
        self.cancel = action("Cancel", "Esc")
        self.run = action("&Run", "Ctrl+R")
        self.run.setToolTip("Save the recipe and collect all its rows")
        self.pause = action("&Pause", "Ctrl+.")
        self.retry = action("&Try Failed Pages Again")
        self.apply_to_saved = action("&Apply to Saved Pages")
        self.which_pages = action("&Which Pages…", "Ctrl+Shift+P")
        self.settings = action("&Settings…", "Ctrl+,", icon_name="settings")
        self.schedule = action("Sc&hedule…")
        self.replay = action("&Do the Steps Here")
        self.log_in = action("&Log In…")
        self.forget_login = action("&Forget the Login")
        self.repair = action("R&epair…")
        self.accept = action("A&ccept the Site’s Change")

        modes = QActionGroup(window)
        for mode in (self.browse, self.pick, self.record):
            mode.setCheckable(True)
            modes.addAction(mode)
        window.addAction(self.cancel)
        self._fill_menus(window)

    @property
    def on_a_page(self) -> list[QAction]:
        """Those that mean nothing on the start screen."""
        return [
            *(self.back, self.forward, self.reload, self.type_address, self.browse, self.pick),
            *(self.zoom_in, self.zoom_out, self.usual_size, self.record, self.pick_by_words),
            *(self.which_pages, self.settings, self.schedule, self.replay),
            *(self.log_in, self.forget_login),
        ]

    def _fill_menus(self, window: QMainWindow) -> None:
        menus = {
            "&File": [
                [self.new, self.open, self.import_scraper],
                [self.save, self.save_as],
                [self.export, self.export_with_options],
                [self.quit],
            ],
            "&Edit": [[self.undo, self.redo]],
            "&Page": [
                [self.browse, self.pick, self.record, self.pick_by_words],
                [self.back, self.forward, self.reload, self.type_address],
                [self.zoom_in, self.zoom_out, self.usual_size],
            ],
            "&Recipe": [
                [self.run, self.pause, self.retry, self.apply_to_saved, self.schedule],
                [self.which_pages, self.settings],
                [self.replay, self.log_in, self.forget_login],
                [self.repair, self.accept],
            ],
        }
        for title, groups in menus.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addActions(group)
                menu.addSeparator()
