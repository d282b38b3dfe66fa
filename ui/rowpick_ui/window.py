"""The main window: the start screen or the workbench, and what opens and closes a recipe."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from rowpick.addresses import typed_address
from rowpick.errors import WrongInput
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.settings import CrawlSettings
from rowpick_ui.actions import Actions
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.places import first_address
from rowpick_ui.building.scene import Command, Notice
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.files import RecipeFiles
from rowpick_ui.look.widgets import choose
from rowpick_ui.panels.start import StartScreen
from rowpick_ui.panels.tables import PREVIEW, Tables
from rowpick_ui.panels.toolbar import Toolbar
from rowpick_ui.running.controls import RunControls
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
        self.bench.moved.connect(self._show_address)
        self.bench.purpose_changed.connect(self._show_mode)
        self.bench.commanded.connect(self._obey)
        self.runs.noticed.connect(self.bench.notify)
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
            commands.back: browser.view.back,
            commands.forward: browser.view.forward,
            commands.reload: bench.reload,
            commands.zoom_in: lambda: browser.zoom(1),
            commands.zoom_out: lambda: browser.zoom(-1),
            commands.actual_size: lambda: browser.zoom(None),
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
        self.bench.go_to(address)
        self.bench.set_purpose(Purpose.COLUMN)
        self.bench.browser.view.setFocus()

    def open_recipe(self, path: Path) -> None:
        if self._may_leave() and self.files.open(path) and self.editor.recipe is not None:
            self.open_address(first_address(self.editor.recipe))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_leave())

    def dispose(self) -> None:
        """Call once the window has closed."""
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

    def _open_demo(self) -> None:
        self._demo_url = self._services.serve_demo()
        self.open_address(self._demo_url)

    def _new_recipe(self, url: str) -> Recipe:
        crawl = _DEMO_SETTINGS if url.startswith(self._demo_url) else CrawlSettings()
        return Recipe.model_construct(start=(url,), crawl=crawl, pages={"list": PageType()})

    def _go_to_typed(self, text: str) -> None:
        try:
            self.bench.go_to(typed_address(text))
        except WrongInput as error:
            self.bench.notify(Notice(str(error), is_warning=True))
        else:
            self.bench.browser.view.setFocus()

    def _obey(self, command: Command) -> None:
        handlers = {
            Command.UNDO: self.commands.undo.trigger,
            Command.PICK: self.commands.pick.trigger,
            Command.RELOAD: self.commands.reload.trigger,
            Command.SHOW_OWN_PAGE: self.bench.show_page_type,
            Command.NEW_RECIPE_HERE: self._start_new_here,
            Command.RUN: self.commands.run.trigger,
            Command.EXPORT: self.commands.export.trigger,
        }
        handlers[command]()

    def _show_start(self) -> None:
        self._show_screen(is_on_a_page=False)
        self.start.show_recents(self.files.recents)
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
        self.commands.back.setEnabled(history.backItem().url().scheme().startswith("http"))
        self.commands.forward.setEnabled(history.canGoForward())

    def _show_mode(self, purpose: Purpose | None) -> None:
        (self.commands.browse if purpose is None else self.commands.pick).setChecked(True)

    def _show_title(self) -> None:
        path, has_recipe = self.editor.path, self.editor.recipe is not None
        name = path.name.replace("[*]", "[*][*]") if path else "New recipe"
        self.setWindowTitle(f"{name}[*] – Rowpick" if has_recipe else "Rowpick[*]")
        self.setWindowModified(self.editor.is_modified)
        self.commands.save.setEnabled(has_recipe)
        self.commands.save_as.setEnabled(has_recipe)
