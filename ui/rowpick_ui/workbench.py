"""Where a recipe is built: joins the page, the recipe panel and the guidance to the builder."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from rowpick.addresses import host_of
from rowpick.failures import Failure
from rowpick.recipe.model import Recipe
from rowpick_ui.building.guidance import RunState, Situation, guidance
from rowpick_ui.building.mirror import Snapshot, mirror_of
from rowpick_ui.building.picks import Purpose, pick
from rowpick_ui.building.places import Screen, addresses_of, first_address, is_blank
from rowpick_ui.building.scene import Change, Command, Notice, Offer, Request, Scene
from rowpick_ui.building.survey import Survey
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.reader import Reader
from rowpick_ui.look.widgets import Label, down
from rowpick_ui.panels.guidance_bar import GuidanceBar
from rowpick_ui.panels.recipe_panel import RecipePanel
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.panels.tables import PREVIEW, Tables
from rowpick_ui.web.browser import Browser

_TRY_AGAIN = (Offer("Try again", Command.RELOAD),)


class Workbench(QWidget):
    commanded = Signal(Command)
    moved = Signal(str)
    purpose_changed = Signal(object)

    def __init__(self, editor: Editor, tables: Tables, new_recipe: Callable[[str], Recipe]) -> None:
        super().__init__()
        self._editor = editor
        self.reader = Reader(self)
        self.builder = Builder(editor, self.reader, new_recipe, self)
        self.browser = Browser()
        self.panel = RecipePanel()
        self.tables = tables
        self.guidance = GuidanceBar()
        self.no_page = Label(role="muted", wraps=True)
        self.screen_shown: Screen | None = None
        self._purpose: Purpose | None = None
        self._selected: str | None = None
        self._notice: Notice | None = None
        self._run_state = RunState.NONE
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.no_page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._middle = QStackedWidget()
        self._middle.addWidget(self.browser)
        self._middle.addWidget(self.no_page)
        left = _split(Qt.Orientation.Vertical, self._middle, self.tables, 205)
        whole = _split(Qt.Orientation.Horizontal, left, self.panel, 380)
        self.setLayout(down(self.guidance, whole, spacing=0))

    def _connect(self) -> None:
        browser, builder, panel = self.browser, self.builder, self.panel
        browser.moved.connect(self._look_at)
        browser.failed.connect(self._show_no_page)
        browser.probe.snapped.connect(builder.see)
        browser.probe.picked.connect(self._pick)
        self.reader.arrived.connect(self._update_screen)
        builder.surveyed.connect(self._show_survey)
        builder.marked.connect(browser.probe.mark)
        builder.applied.connect(self._follow_up)
        builder.refused.connect(self.notify)
        panel.requested.connect(builder.request)
        panel.page_type_chosen.connect(self.show_page_type)
        panel.purpose_chosen.connect(self.set_purpose)
        panel.column_selected.connect(self._select)
        panel.alternatives_wanted.connect(self._offer_alternatives)
        panel.suggestion.other_wanted.connect(builder.show_suggestion)
        self.guidance.chosen.connect(self._take_offer)
        self.tables.page_chosen.connect(self.go_to)
        self._editor.changed.connect(partial(self.notify, None))

    def go_to(self, address: str) -> None:
        self._middle.setCurrentWidget(self.browser)
        self.browser.go_to(address)

    def reload(self) -> None:
        if self.screen_shown is not None:
            self.reader.forget(self.screen_shown.url)
            self.go_to(self.screen_shown.url)

    def leave(self) -> None:
        self.screen_shown = None
        self.browser.leave()
        self.reader.want([])
        self.panel.clear()

    def set_purpose(self, purpose: Purpose | None) -> None:
        """None lets the user browse."""
        self._purpose, self._notice = purpose, None
        self.browser.glass.set_purpose(purpose)
        self.panel.show_purpose(purpose)
        self.purpose_changed.emit(purpose)
        self._want_pages()
        self._guide()

    def cancel(self) -> None:
        if self._purpose is not None:
            self.set_purpose(Purpose.COLUMN)

    def show_page_type(self, page_name: str | None = None) -> None:
        """Go to a page of this type, or of the type being edited."""
        if self.builder.survey is None:
            return
        scene = self.builder.survey.scene
        page_name = page_name or scene.page_name
        example = scene.place.examples.get(page_name)
        known = addresses_of(scene.recipe, page_name, scene.place.examples)
        if address := example.url if example else next(iter(known), None):
            self.go_to(address)
        self.builder.choose_page_type(page_name)

    def show_run_state(self, state: RunState) -> None:
        if state is not self._run_state:
            self._run_state = state
            self.notify(None)

    def notify(self, notice: Notice | None) -> None:
        self._notice = notice
        self._guide()

    def dispose(self) -> None:
        self.reader.stop()
        self.builder.close()
        self.browser.dispose()

    def _look_at(self, screen: Screen) -> None:
        if self.screen_shown is None or screen.url != self.screen_shown.url:
            self._middle.setCurrentWidget(self.browser)
            self._notice = None
        self.screen_shown = screen
        self.moved.emit(screen.url)
        self._want_pages()
        self._update_screen()

    def _update_screen(self) -> None:
        if (screen := self.screen_shown) is not None:
            document = self.reader.documents.get(screen.url)
            self.builder.look_at(Screen(screen.url, screen.redirected_from, document))
            self._guide()

    def _want_pages(self) -> None:
        if self.screen_shown is None:
            return
        url, survey = self.screen_shown.url, self.builder.survey
        recipe = self.builder.recipe_at(url)
        # A page that the user only passes through is not fetched a second time.
        is_on_its_site = not is_blank(recipe) and host_of(url) == host_of(first_address(recipe))
        is_wanted = self._purpose is not None or is_on_its_site
        self.browser.probe.is_mirroring = is_wanted
        self.reader.read_as(recipe)
        self.reader.want([url, *(survey.wanted_pages if survey else ())] if is_wanted else [])

    def _show_no_page(self, reason: str) -> None:
        self.no_page.setText(reason)
        self._middle.setCurrentWidget(self.no_page)
        self._guide()

    def _show_survey(self, survey: Survey) -> None:
        self.panel.show_survey(survey)
        self.tables.show_survey(survey, self._selected)
        self._want_pages()
        self._guide()

    def _guide(self) -> None:
        situation = Situation(
            self.builder.survey, self._purpose, self._page_trouble(), self._notice, self._run_state
        )
        self.guidance.show_notice(guidance(situation))

    def _page_trouble(self) -> Notice | None:
        outcome = self.reader.outcome(self.screen_shown.url) if self.screen_shown else None
        if isinstance(outcome, Failure):
            return Notice(outcome.message, _TRY_AGAIN, is_warning=True)
        if self._middle.currentWidget() is self.no_page:
            return Notice(self.no_page.text(), _TRY_AGAIN, is_warning=True)
        return None

    def _pick(self, snapshot: Snapshot, position: int) -> None:
        purpose, selected = self._purpose, self._selected
        if purpose is None or self._page_trouble() is not None:
            return

        def edit(scene: Scene) -> Change:
            assert scene.place.screen.document is not None
            node = mirror_of(snapshot, scene.place.screen.document).served_node(position)
            return pick(purpose, node, selected, scene)

        self.set_purpose(Purpose.COLUMN)
        self.builder.request(Request(edit, infers=True))

    def _follow_up(self, change: Change) -> None:
        self.tables.tabs.setCurrentIndex(PREVIEW)
        if change.go_to is not None:
            self.go_to(change.go_to)
        if change.column is not None:
            self._select(change.column)
        self.notify(change.notice)

    def _select(self, column: str) -> None:
        self._selected = column
        self.panel.select(column)
        self.browser.glass.select(column)
        self.tables.preview.reveal(column)

    def _offer_alternatives(self, column: str | None, edit: SelectorEdit) -> None:
        self.builder.ask(lambda scene: scene.draft.alternatives(column), edit.offer)

    def _take_offer(self, action: Request | Command) -> None:
        if isinstance(action, Request):
            self.builder.request(action)
        else:
            self.commanded.emit(action)


def _split(orientation: Qt.Orientation, main: QWidget, side: QWidget, side_size: int) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(main)
    splitter.addWidget(side)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes([1, side_size])
    return splitter
