"""The main window: the start screen or the workbench, and what opens and closes a recipe."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from rowpick.addresses import typed_address
from rowpick.errors import RowpickError, WrongInput
from rowpick.news import dismiss_news, waiting_news
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.settings import CrawlSettings
from rowpick_ui.actions import Actions
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.guidance import Activity
from rowpick_ui.building.locating import first_address
from rowpick_ui.building.picks import Purpose
from rowpick_ui.commands import Command
from rowpick_ui.dialogs.pages import ask_pages
from rowpick_ui.dialogs.schedule import ask_schedule
from rowpick_ui.dialogs.settings import ask_settings
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.files import RecipeFiles, window_settings
from rowpick_ui.editing.recovery import Recovery
from rowpick_ui.look.widgets import choose, tell
from rowpick_ui.panels.start import StartScreen
from rowpick_ui.panels.tables import CHANGES, PREVIEW, PROBLEMS, Tables
from rowpick_ui.panels.toolbar import Toolbar
from rowpick_ui.running.controls import RunControls
from rowpick_ui.running.doubts import Doubts
from rowpick_ui.running.history import History
from rowpick_ui.running.runs import Runs
from rowpick_ui.services import Services
from rowpick_ui.workbench import Workbench

# The demo shop is on this computer, and a first run should be over in a few seconds.
_DEMO_SETTINGS = CrawlSettings(delay=0.1)


class Window(QMainWindow):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._demo_url = services.demo_url
        self.editor = Editor(self)
        self.files = RecipeFiles(self.editor, self)
        self.runs = Runs(services.recipe_command, self)
        self.commands = Actions(self, self.editor.history)
        self.toolbar = Toolbar(self.commands)
        self.start = StartScreen()
        tables = Tables(self.runs.results)
        self.bench = Workbench(self.editor, tables, self._new_recipe)
        self._run_controls = RunControls(self.runs, self.editor, self.files, tables, self.commands)
        self._history = History(self.runs, self.editor, self.files, tables, self.commands)
        self._doubts = Doubts(self.runs, tables)
        self._recovery = Recovery(self.editor)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self._screens.addWidget(self.bench)
        self.setCentralWidget(self._screens)
        self.addToolBar(self.toolbar)
        self._connect_parts()
        self._connect_actions()
        self._show_start()

    def _connect_parts(self) -> None:
        self.start.address_entered.connect(self.open_address)
        self.start.demo_wanted.connect(self._open_demo)
        self.start.recipe_chosen.connect(self.open_recipe)
        self.start.open_wanted.connect(self.commands.open.trigger)
        self.toolbar.address_typed.connect(self._go_to_typed)
        self.bench.stage.moved.connect(self._show_address)
        self.bench.mode_changed.connect(self._show_mode)
        self.bench.commanded.connect(self._obey)
        self.runs.noticed.connect(self.bench.notify)
        self._doubts.requested.connect(self.bench.builder.request)
        self._run_controls.state_changed.connect(self.bench.show_run_state)
        for signal in (self.editor.changed, self.editor.replaced, self.editor.saved):
            signal.connect(self._show_title)

    def _connect_actions(self) -> None:
        commands, bench, browser = self.commands, self.bench, self.bench.browser
        handlers = {
            commands.new: self._start_new,
            commands.open: self._choose_recipe,
            commands.save: self.files.save,
            commands.save_as: self.files.save_as,
            commands.quit: self.close,
            commands.back: browser.back,
            commands.forward: browser.view.forward,
            commands.reload: bench.stage.reload,
            commands.import_scraper: self._import,
            commands.record: bench.toggle_recording,
            commands.pick_by_words: bench.pick_by_words,
            commands.replay: bench.hands.replay,
            commands.log_in: bench.hands.start_login,
            commands.forget_login: bench.hands.forget_login,
            commands.which_pages: partial(bench.edit_recipe, "change the pages", ask_pages),
            commands.settings: partial(bench.edit_recipe, "change the settings", ask_settings),
            commands.schedule: self._schedule,
            commands.zoom_in: lambda: browser.zoom(1),
            commands.zoom_out: lambda: browser.zoom(-1),
            commands.usual_size: lambda: browser.zoom(None),
            commands.browse: lambda: bench.set_purpose(None),
            commands.pick: lambda: bench.set_purpose(Purpose.COLUMN),
            commands.cancel: bench.cancel,
        }
        for action, handler in handlers.items():
            action.triggered.connect(lambda *_, handler=handler: handler())

    def open_address(self, address: str) -> None:
        if address.startswith(self._services.demo_url):
            self._services.serve_demo()
        self._show_screen(is_on_a_page=True)
        self.bench.tables.tabs.setCurrentIndex(PREVIEW)
        self.bench.stage.go_to(address)
        self.bench.set_purpose(Purpose.COLUMN)
        self.bench.browser.view.setFocus()

    def open_recipe(self, path: Path) -> None:
        news = next((each for each in waiting_news() if each.recipe == path.resolve()), None)
        dismiss_news(path)
        if self._may_leave() and self.files.open(path):
            self._show_recipe()
            if news is not None:
                self.bench.tables.tabs.setCurrentIndex(PROBLEMS if news.is_alarm else CHANGES)

    def restore_unsaved(self) -> bool:
        if is_restored := self._recovery.restore():
            self._show_recipe()
            self.bench.notify(
                Notice(
                    "Rowpick ended unexpectedly. This is your unsaved recipe, as you left it.",
                    is_final=True,
                )
            )
        return is_restored

    def restore_layout(self) -> bool:
        """Returns whether one was remembered."""
        settings = window_settings()
        for number, splitter in enumerate(self.bench.splitters):
            splitter.restoreState(
                cast(QByteArray, settings.value(f"splitter_{number}", QByteArray()))
            )
        return self.restoreGeometry(cast(QByteArray, settings.value("geometry", QByteArray())))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_leave())
        if event.isAccepted():
            settings = window_settings()
            settings.setValue("geometry", self.saveGeometry())
            for number, splitter in enumerate(self.bench.splitters):
                settings.setValue(f"splitter_{number}", splitter.saveState())

    def dispose(self) -> None:
        """Call once the window has closed."""
        self._recovery.close()
        self.runs.close()
        self.bench.dispose()

    def _may_leave(self) -> bool:
        question = "A run is going. It will be paused, and can be resumed later with nothing lost."
        if self.runs.status.is_running and choose(self, question, "Pause the Run") is None:
            return False
        return self.files.may_close()

    def _start_new(self) -> None:
        if self._may_leave():
            self.bench.leave()
            self.editor.start_new()
            self._show_start()

    def _start_new_here(self) -> None:
        if self._may_leave():
            self.editor.start_new()

    def _choose_recipe(self) -> None:
        if path := self.files.choose_recipe():
            self.open_recipe(path)

    def _import(self) -> None:
        if self._may_leave() and self.files.import_scraper():
            self._show_recipe()

    def _show_recipe(self) -> None:
        if self.editor.recipe is not None:
            self.open_address(first_address(self.editor.recipe))

    def _schedule(self) -> None:
        try:
            if self.editor.recipe is None or not self.editor.recipe.has_columns:
                raise WrongInput(
                    "Pick something first: a recipe without columns has nothing to run."
                )
            if self.files.save_for_run() and self.editor.path is not None:
                said = ask_schedule(self, self.editor.path.resolve(), self._services.recipe_command)
                self.bench.notify(Notice(said, is_final=True) if said else None)
        except RowpickError as error:
            tell(self, str(error))

    def _open_demo(self) -> None:
        self._demo_url = self._services.serve_demo()
        self.open_address(self._demo_url)

    def _new_recipe(self, url: str) -> Recipe:
        crawl = _DEMO_SETTINGS if url.startswith(self._demo_url) else CrawlSettings()
        return Recipe.model_construct(start=(url,), crawl=crawl, pages={"list": PageType()})

    def _go_to_typed(self, text: str) -> None:
        try:
            self.bench.stage.go_to(typed_address(text))
        except WrongInput as error:
            self.bench.notify(Notice(str(error), is_warning=True))
        else:
            self.bench.browser.view.setFocus()

    def _obey(self, command: Command) -> None:
        handlers: dict[Command, Callable[[], object]] = {
            Command.SHOW_OWN_PAGE: self.bench.show_page_type,
            Command.NEW_RECIPE_HERE: self._start_new_here,
            Command.KEEP_LOGIN: self.bench.hands.keep_login,
            Command.SHOW_CHANGES: partial(self.bench.tables.tabs.setCurrentIndex, CHANGES),
            Command.LOOK_AT_DOUBT: self._doubts.look_at_first,
            Command.READ_ON: self._doubts.read_on,
            Command.FIRST_PAGES_ONLY: self._doubts.keep_to_first_pages,
        }
        # The rest are named after their actions.
        (handlers.get(command) or getattr(self.commands, command.name.lower()).trigger)()

    def _show_start(self) -> None:
        self._show_screen(is_on_a_page=False)
        self.start.show_recents(self.files.recents)
        self.start.show_news(waiting_news())
        self.start.setFocus()

    def _show_screen(self, *, is_on_a_page: bool) -> None:
        self._screens.setCurrentWidget(self.bench if is_on_a_page else self.start)
        self.toolbar.setVisible(is_on_a_page)
        for action in self.commands.on_a_page:
            action.setEnabled(is_on_a_page)
        self._show_title()

    def _show_address(self, address: str) -> None:
        history = self.bench.browser.view.history()
        self.toolbar.show_address(address)
        self.commands.back.setEnabled(self.bench.browser.can_go_back)
        self.commands.forward.setEnabled(history.canGoForward())

    def _show_mode(self) -> None:
        mode = self.commands.browse if self.bench.purpose is None else self.commands.pick
        is_recording = self.bench.hands.activity is Activity.RECORDING
        (self.commands.record if is_recording else mode).setChecked(True)

    def _show_title(self) -> None:
        path, has_recipe = self.editor.path, self.editor.recipe is not None
        name = path.name.replace("[*]", "[*][*]") if path else "New recipe"
        self.setWindowTitle(f"{name}[*] – Rowpick" if has_recipe else "Rowpick[*]")
        self.setWindowModified(self.editor.is_modified)
        self.commands.save.setEnabled(has_recipe)
        self.commands.save_as.setEnabled(has_recipe)
