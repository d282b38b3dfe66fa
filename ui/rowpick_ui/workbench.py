"""Where a recipe is built: joins the page, the recipe panel and the guidance to the builder."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from rowpick.crawl.http.language import in_language, language_in, system_language
from rowpick.document.snapshot import Snapshot, Spot
from rowpick.document.text import collapse
from rowpick.document.tree import has_own_text, shown_elements, text_of
from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe
from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.clicking import click
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice
from rowpick_ui.building.guidance import Activity, RunState, Situation, guidance
from rowpick_ui.building.locating import addresses_of
from rowpick_ui.building.picks import Purpose
from rowpick_ui.commands import Command
from rowpick_ui.dialogs.form import FormDialog, form, hint, line
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.reader import Reader
from rowpick_ui.look.widgets import down
from rowpick_ui.panels.guidance_bar import GuidanceBar
from rowpick_ui.panels.recipe_panel import RecipePanel
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.panels.tables import PREVIEW, Tables
from rowpick_ui.stage import Stage


class Workbench(QWidget):
    commanded = Signal(Command)
    mode_changed = Signal()

    def __init__(self, editor: Editor, tables: Tables, new_recipe: Callable[[str], Recipe]) -> None:
        super().__init__()
        self._editor = editor
        self.reader = Reader(self)
        self.builder = Builder(editor, self.reader, partial(_in_own_language, new_recipe), self)
        self.stage = Stage(editor, self.reader, self.builder)
        self.browser, self.hands = self.stage.browser, self.stage.hands
        self.panel = RecipePanel()
        self.tables = tables
        self.guidance = GuidanceBar()
        self.purpose: Purpose | None = None
        """None while the user browses."""
        self._selected: str | None = None
        self._notice: Notice | None = None
        self._address = ""
        self._run_state = RunState.NONE
        left = _split(Qt.Orientation.Vertical, self.stage, self.tables, 215)
        self.splitters = (left, _split(Qt.Orientation.Horizontal, left, self.panel, 380))
        self.setLayout(down(self.guidance, self.splitters[1], spacing=0))
        self._connect()

    def _connect(self) -> None:
        builder, panel = self.builder, self.panel
        self.stage.moved.connect(self._note_move)
        self.stage.changed.connect(self._guide)
        self.browser.probe.picked.connect(self._pick)
        self.hands.changed.connect(self._follow_activity)
        self.hands.noticed.connect(self.notify)
        builder.analysed.connect(self._show_analysis)
        builder.applied.connect(self._follow_up)
        builder.refused.connect(self.notify)
        panel.requested.connect(builder.request)
        panel.commanded.connect(self.commanded)
        panel.page_type_chosen.connect(self.show_page_type)
        panel.purpose_chosen.connect(self.set_purpose)
        panel.column_selected.connect(self._select)
        panel.alternatives_wanted.connect(self._offer_alternatives)
        panel.suggestion.other_wanted.connect(builder.show_suggestion)
        self.guidance.chosen.connect(self._take_offer)
        self.tables.page_chosen.connect(self.stage.go_to)
        self._editor.changed.connect(partial(self.notify, None))

    def leave(self) -> None:
        self.stage.leave()
        self.panel.clear()

    def set_purpose(self, purpose: Purpose | None) -> None:
        """None lets the user browse."""
        if purpose is not None or self.hands.activity is Activity.RECORDING:
            self.hands.finish()
        self._set_purpose(purpose)

    def toggle_recording(self) -> None:
        if self.hands.activity is Activity.RECORDING:
            self.set_purpose(Purpose.COLUMN)
        else:
            self.hands.start_recording()

    def cancel(self) -> None:
        if self.purpose is not None:
            self.set_purpose(Purpose.COLUMN)

    def pick_by_words(self) -> None:
        """A pick without a mouse."""
        self.browser.probe.look(self._ask_for_words)

    def _ask_for_words(self, snapshot: Snapshot) -> None:
        box = line()

        def find() -> Spot:
            words = collapse(box.text()).casefold()
            shown = shown_elements(snapshot.document.root) if words else ()
            found = (e for e in shown if has_own_text(e) and words in text_of(e).casefold())
            if (spot := snapshot.spot_of(next(found, None))) is None:
                raise WrongInput("The page does not show those words.")
            return spot

        body = form(
            ("Words on the page", box),
            hint("The first thing that shows them is picked, as by a click."),
        )
        if spot := FormDialog(self, "Pick by Its Words", body, "Pick", 420).ask(find):
            self.set_purpose(self.purpose or Purpose.COLUMN)
            self._pick(snapshot, spot)

    def edit_recipe(self, label: str, ask: Callable[[QWidget, Recipe, str], Recipe | None]) -> None:
        """`ask` shows a dialog, for the recipe and the page type being edited."""
        if (analysis := self.builder.analysis) is not None:
            recipe = self.builder.recipe_at(analysis.context.place.screen.url)
            if (changed := ask(self, recipe, analysis.context.page_name)) is not None:
                self.builder.request(Edit(partial(page_edits.set_recipe, label, changed)))

    def show_page_type(self, page_name: str | None = None) -> None:
        """Go to a page of this type, or of the type being edited."""
        if self.builder.analysis is None:
            return
        context = self.builder.analysis.context
        page_name = page_name or context.page_name
        example = (
            None
            if context.recipe.pages[page_name].seen_at
            else context.place.examples.get(page_name)
        )
        known = addresses_of(context.recipe, page_name, context.place.examples)
        if address := example.url if example else next(iter(known), None):
            self.stage.go_to(address)
        self.builder.choose_page_type(page_name)

    def show_run_state(self, state: RunState) -> None:
        if state is not self._run_state:
            is_about_a_run = RunState.RUNNING in (state, self._run_state)
            self._run_state = state
            self.notify(None if is_about_a_run else self._notice)

    def notify(self, notice: Notice | None) -> None:
        self._notice = notice
        self._guide()

    def dispose(self) -> None:
        self.reader.stop()
        self.builder.close()
        self.browser.dispose()

    def _set_purpose(self, purpose: Purpose | None) -> None:
        self.purpose, self._notice, self.stage.is_picking = purpose, None, purpose is not None
        self.browser.glass.set_purpose(purpose)
        self.panel.show_purpose(purpose)
        self.mode_changed.emit()
        self.stage.want_pages()
        self._guide()

    def _follow_activity(self) -> None:
        self._set_purpose(Purpose.COLUMN if self.hands.activity is None else None)

    def _note_move(self, address: str) -> None:
        if address != self._address:
            self._address, self._notice = address, None

    def _show_analysis(self, analysis: Analysis) -> None:
        self.panel.show_analysis(analysis)
        self.tables.show_analysis(analysis, self._selected)
        self._guide()

    def _guide(self) -> None:
        situation = Situation(
            self.builder.analysis,
            self.purpose,
            self.stage.trouble,
            self._notice,
            self._run_state,
            self.hands.activity,
        )
        self.guidance.show_notice(guidance(situation))

    def _pick(self, snapshot: Snapshot, spot: Spot) -> None:
        if self.purpose is None or self.stage.trouble is not None:
            return
        edit = partial(click, self.purpose, snapshot, spot, self._selected)
        self.set_purpose(Purpose.COLUMN)
        self.stage.note_facts()
        self.builder.request(Edit(edit, infers=True))

    def _follow_up(self, change: Change) -> None:
        self.tables.tabs.setCurrentIndex(PREVIEW)
        if change.go_to is not None:
            self.stage.go_to(change.go_to)
        if change.column is not None:
            self._select(change.column)
        self.notify(change.notice)

    def _select(self, column: str) -> None:
        self._selected = column
        self.panel.select(column)
        self.browser.glass.select(column)
        self.tables.preview.reveal(column)

    def _offer_alternatives(self, column: str | None, edit: SelectorEdit) -> None:
        def alternatives(context: EditContext) -> list[str]:
            return [] if context.inside.chain else context.draft.alternatives(column)

        self.builder.ask(alternatives, edit.offer)

    def _take_offer(self, action: Edit | Command) -> None:
        if isinstance(action, Edit):
            self.builder.request(action)
        else:
            self.commanded.emit(action)


def _in_own_language(new_recipe: Callable[[str], Recipe], url: str) -> Recipe:
    # A program that a Mac's desktop starts has no variables for it, so Qt is asked too.
    return in_language(new_recipe(url), system_language() or language_in(QLocale.system().name()))


def _split(orientation: Qt.Orientation, main: QWidget, side: QWidget, side_size: int) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(main)
    splitter.addWidget(side)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes([1, side_size])
    return splitter
