"""The main window: the start screen or the workbench, and what opens and closes a recipe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QLocale
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from rowpick.crawl.http.language import in_language, language_in, system_language
from rowpick.errors import RowpickError, WrongInput
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.settings import CrawlSettings
from rowpick.schedule.news import dismiss_news, waiting_news
from rowpick.web.addresses import typed_address
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.locating import first_address
from rowpick_ui.commands import Command
from rowpick_ui.dialogs.notifications import ask_addresses
from rowpick_ui.dialogs.schedule import ask_schedule
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.recovery import Recovery
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.start_screen import StartScreen
from rowpick_ui.panels.tables import CHANGES, PREVIEW, PROBLEMS, Tables
from rowpick_ui.panels.toolbar import Toolbar
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.web.browser import Browser
from rowpick_ui.widgets.message_boxes import choose, tell
from rowpick_ui.window.choice_offers import ChoiceOffers
from rowpick_ui.window.exporting import Exporter
from rowpick_ui.window.guidance_subjects import GuidanceSubjects
from rowpick_ui.window.help import Help
from rowpick_ui.window.list_trials import ListTrials
from rowpick_ui.window.login import ManualLogin
from rowpick_ui.window.menus import make_actions, update_actions
from rowpick_ui.window.page_area import PageArea
from rowpick_ui.window.problem_review import ProblemReview
from rowpick_ui.window.recipe_files import RecipeFiles, window_settings
from rowpick_ui.window.recipe_overview import RecipeOverview
from rowpick_ui.window.record_and_replay import RecordAndReplay
from rowpick_ui.window.results_room import ResultsRoom
from rowpick_ui.window.row_clicking import RowClicking
from rowpick_ui.window.run_controls import RunControls
from rowpick_ui.window.run_estimates import RunEstimates
from rowpick_ui.window.run_history import RunHistory
from rowpick_ui.window.run_preparation import RunPreparation
from rowpick_ui.window.workbench import Workbench

# The demo shop is on this computer, and a first run should be over in a few seconds.
_DEMO_SETTINGS = CrawlSettings(delay=0.1)
_RECOVERED = "Rowpick ended unexpectedly. This is your unsaved recipe, as you left it."


@dataclass(frozen=True)
class Services:
    """What the window needs from the program that opens it."""

    recipe_command: Sequence[str]
    """The program and first arguments that stand for `recipe`."""
    demo_url: str
    """Where saved recipes expect the demo shop."""
    serve_demo: Callable[[], str]
    """Starts the demo shop, unless it is running, and gives its address."""


class Window(QMainWindow):
    """Makes the window's parts around one state, and performs commands by calling on them."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, self._demo_url = services, services.demo_url
        self.owner = owner = StateOwner(WindowState(self._new_recipe))
        intents = Intents(self)
        # The types are written out for the table of commands, which mypy checks before this.
        self.editor: Editor = Editor(owner, self)
        self.files: RecipeFiles = RecipeFiles(owner, self.editor, self)
        self.runs: Runs = Runs(owner, services.recipe_command, self)
        self.tables = tables = Tables(intents, self.runs.worker)
        self.bench: Workbench = Workbench(owner, intents, self.editor, tables)
        self.page: PageArea = self.bench.page
        self.browser: Browser = self.page.browser
        self.recording: RecordAndReplay = RecordAndReplay(owner, self.browser, intents)
        self.trials = ListTrials(owner, self.editor, self.bench.builder, self.browser.cookies)
        self.row_clicking: RowClicking = RowClicking(owner, self.bench, self.recording.recorder)
        self.choices = ChoiceOffers(owner, self.bench, self.row_clicking.watcher)
        self.login: ManualLogin = ManualLogin(owner, self.editor, self.page)
        self.preparation: RunPreparation = RunPreparation(owner, self.bench, self.trials)
        self.running: RunControls = RunControls(
            owner, self.runs, self.editor, self.files, tables, self.preparation
        )
        self.history: RunHistory = RunHistory(owner, self.runs, tables)
        self.export: Exporter = Exporter(owner, self.runs, self.files, tables, self.running)
        self.problems: ProblemReview = ProblemReview(owner, self.runs, self.editor, self.bench)
        RunEstimates(owner, self.editor, self.runs.worker, self)
        self._room = ResultsRoom(owner, self.bench.splitters[0], tables)
        GuidanceSubjects(owner, self.bench)
        self.help: Help = Help(self)
        self.commands = make_actions(self, self.perform)
        self.toolbar: Toolbar = Toolbar(self.commands)
        self.start = StartScreen(intents)
        self._overview = RecipeOverview(self.start, self.files)
        self._recovery = Recovery(self.editor)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self._screens.addWidget(self.bench)
        self.setCentralWidget(self._screens)
        self.addToolBar(self.toolbar)

        self.start.address_entered.connect(self.open_address)
        self.start.demo_wanted.connect(self._open_demo)
        self.start.recipe_chosen.connect(self.open_recipe)
        self.toolbar.address_typed.connect(self._go_to_typed)
        intents.commanded.connect(self.perform)
        self.editor.replaced.connect(self.row_clicking.abandon)
        for signal in (self.editor.changed, self.editor.replaced, self.editor.saved):
            signal.connect(self._show_title)
        owner.listen(self._show_state)
        self._show_start()

    def perform(self, command: Command) -> None:
        if command.value.when(self.owner.state):
            command.value.does(self)

    def open_address(self, address: str) -> None:
        if address.startswith(self._services.demo_url):
            self._services.serve_demo()
        self.owner.set(replace(self.owner.state, is_on_a_page=True))
        self.tables.tabs.setCurrentIndex(PREVIEW)
        self.page.go_to(address)
        self.bench.set_purpose()
        self.browser.view.setFocus()

    def open_recipe(self, path: Path) -> None:
        if not self._may_leave():
            return
        news = next((each for each in waiting_news() if each.recipe == path.resolve()), None)
        dismiss_news(path)
        if self.files.open(path):
            self._show_recipe()
            if news is not None:
                self.tables.tabs.setCurrentIndex(PROBLEMS if news.is_alarm else CHANGES)
            if news is not None and news.is_alarm:
                self.owner.notify(Notice(news.text, is_warning=True, is_alarm=True))

    def choose_recipe(self) -> None:
        if path := self.files.choose_recipe():
            self.open_recipe(path)

    def import_scraper(self) -> None:
        if self._may_leave() and self.files.import_scraper():
            self._show_recipe()

    def start_new(self) -> None:
        if self._may_leave():
            self.page.leave()
            self.bench.panel.clear()
            self.editor.start_new()
            self._show_start()

    def start_new_here(self) -> None:
        if self._may_leave():
            self.editor.start_new()

    def schedule(self) -> None:
        self._ask_about_runs(partial(ask_schedule, recipe_command=self._services.recipe_command))

    def edit_notifications(self) -> None:
        self._ask_about_runs(ask_addresses)

    def _ask_about_runs(self, ask: Callable[[QWidget, Path], str | None]) -> None:
        """The answers belong to the recipe's file, so it is saved first."""
        if self.editor.recipe is None or not self.editor.recipe.has_columns:
            tell(self, "Pick something first: a recipe without columns has nothing to run.")
            return
        try:
            if self.files.save_for_run() and self.editor.path is not None:
                self.owner.say(ask(self, self.editor.path.resolve()))
        except RowpickError as error:
            tell(self, str(error))

    def restore_unsaved(self) -> bool:
        if is_restored := self._recovery.restore():
            self._show_recipe()
            self.owner.say(_RECOVERED)
        return is_restored

    def restore_layout(self) -> bool:
        """Returns whether one was remembered."""
        settings = window_settings()

        def remembered(name: str) -> QByteArray:
            return cast(QByteArray, settings.value(name, QByteArray()))

        for number, splitter in enumerate(self.bench.splitters):
            splitter.restoreState(remembered(f"splitter_{number}"))
        return self.restoreGeometry(remembered("geometry"))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._may_leave())
        if event.isAccepted():
            self._room.give_back()
            settings = window_settings()
            settings.setValue("geometry", self.saveGeometry())
            for number, splitter in enumerate(self.bench.splitters):
                settings.setValue(f"splitter_{number}", splitter.saveState())

    def dispose(self) -> None:
        """Call once the window has closed."""
        self.owner.close()
        self._recovery.close()
        self._overview.close()
        self.runs.close()
        self.bench.builder.close()
        self.trials.close()
        self.page.dispose()

    def _may_leave(self) -> bool:
        question = "A run is going. It will be paused, and can be resumed later with nothing lost."
        if self.owner.state.run.is_running and choose(self, question, "Pause the Run") is None:
            return False
        return self.files.may_close()

    def _show_recipe(self) -> None:
        if self.editor.recipe is not None:
            self.open_address(first_address(self.editor.recipe))

    def _open_demo(self) -> None:
        self._demo_url = self._services.serve_demo()
        self.open_address(self._demo_url)

    def _new_recipe(self, url: str) -> Recipe:
        crawl = _DEMO_SETTINGS if url.startswith(self._demo_url) else CrawlSettings()
        recipe = Recipe.model_construct(start=(url,), crawl=crawl, pages={"list": PageType()})
        # A program that a Mac's desktop starts has no variables for it, so Qt is asked too.
        return in_language(recipe, system_language() or language_in(QLocale.system().name()))

    def _go_to_typed(self, text: str) -> None:
        try:
            self.page.go_to(typed_address(text))
        except WrongInput as error:
            self.owner.warn(str(error))
        else:
            self.browser.view.setFocus()

    def _show_start(self) -> None:
        self.owner.set(replace(self.owner.state, is_on_a_page=False))
        self._show_title()
        self._overview.show()
        self.start.setFocus()

    def _show_state(self, before: WindowState) -> None:
        state = self.owner.state
        self._screens.setCurrentWidget(self.bench if state.is_on_a_page else self.start)
        self.toolbar.setVisible(state.is_on_a_page)
        if state.location is not None and state.location is not before.location:
            self.toolbar.show_address(state.location.url)
        self.toolbar.show_estimate(state.estimate, state.run.progress)
        update_actions(self.commands, state)

    def _show_title(self) -> None:
        path = self.editor.path
        name = path.name.replace("[*]", "[*][*]") if path else "New recipe"
        self.setWindowTitle(f"{name}[*] – Rowpick" if self.editor.recipe else "Rowpick[*]")
        self.setWindowModified(self.editor.is_modified)
