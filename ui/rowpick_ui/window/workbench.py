"""Where a recipe is built: the page, with the guidance, the recipe and the tables around it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.recipe.model import Recipe
from rowpick_ui.building import column_edits, condition_edits, page_edits, row_clicks
from rowpick_ui.building.click_routing import click
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.building.level_edits import accept_if_clicked_in
from rowpick_ui.building.locating import address_to_show, leading_to
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.preview import Preview
from rowpick_ui.dialogs.column_options import ask_column_options
from rowpick_ui.dialogs.level_name import ask_page_name
from rowpick_ui.dialogs.pick_by_words import ask_for_spot
from rowpick_ui.dialogs.row_conditions import ask_conditions
from rowpick_ui.dialogs.settings import ask_settings
from rowpick_ui.dialogs.value_lists import ask_values
from rowpick_ui.dialogs.which_pages import ask_pages
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.panels.guidance_bar import GuidanceBar
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.recipe_panel import RecipePanel
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.panels.tables import PREVIEW, Tables
from rowpick_ui.state.guidance import guidance
from rowpick_ui.state.job_queue import JobKind
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.widgets.layouts import down
from rowpick_ui.window.click_answers import MISSES, WAITING, refusal
from rowpick_ui.window.page_area import PageArea


class Workbench(QWidget):
    """Hands the user's clicks and edits to the builder, and shows the state in the panels."""

    def __init__(self, owner: StateOwner, intents: Intents, editor: Editor, tables: Tables) -> None:
        super().__init__()
        self._owner, self.intents, self.tables = owner, intents, tables
        self.builder = builder = Builder(owner, editor, self)
        self.page = PageArea(owner, intents)
        self.panel, self.guidance = RecipePanel(intents), GuidanceBar(intents)
        self._due_conditions: str | None = None
        self._picker, self._overlay = self.page.browser.picker, self.page.browser.overlay
        left = _split(Qt.Orientation.Vertical, self.page, tables, 215)
        self.splitters = (left, _split(Qt.Orientation.Horizontal, left, self.panel, 380))
        self.setLayout(down(self.guidance, self.splitters[1], spacing=0))

        self._picker.picked.connect(self._pick)
        self._picker.missed.connect(lambda miss: owner.notify(MISSES[miss]))
        builder.highlighted.connect(self._picker.highlight)
        builder.applied.connect(self._follow_up)
        intents.edited.connect(builder.request)
        intents.page_type_chosen.connect(self.show_page_type)
        intents.purpose_chosen.connect(self.set_purpose)
        intents.column_selected.connect(self._select)
        intents.column_options_wanted.connect(self._edit_column)
        intents.conditions_wanted.connect(self._edit_conditions_in_turn)
        builder.idle.connect(self._ask_for_due_conditions)
        intents.alternatives_wanted.connect(self._offer_alternatives)
        intents.input_values_wanted.connect(self._edit_input)
        intents.suggestion_chosen.connect(self._show_suggestion)
        editor.changed.connect(self.page.follow_language)
        owner.listen(self._show_state)

    def set_purpose(self, purpose: Purpose | None = Purpose.COLUMN) -> None:
        """Say what the next click is for. None lets the user browse."""
        self._picker.point_at(None)
        self._owner.set(self._owner.state.with_purpose(purpose))

    def cancel(self) -> None:
        if self._owner.state.purpose is not None:
            self.set_purpose(Purpose.COLUMN)

    def pick_by_words(self) -> None:
        """Make a pick without a mouse."""

        def ask(snapshot: Snapshot) -> None:
            if spot := ask_for_spot(self, snapshot):
                self.set_purpose(self._owner.state.purpose or Purpose.COLUMN)
                self._pick(snapshot, spot)

        self._picker.look(ask)

    def edit_pages(self) -> None:
        self._edit_recipe("change the pages", ask_pages)

    def edit_settings(self) -> None:
        self._edit_recipe("change the settings", ask_settings)

    def edit_conditions(self, column: str = "") -> None:
        if (analysis := self._owner.state.analysis) is not None:
            conditions = ask_conditions(self, analysis.context, column or None)
            if conditions is not None:
                self.intents.edit(condition_edits.set_conditions, conditions)

    def open_column_menu(self) -> None:
        is_in_table = self.tables.preview.hasFocus()
        self.tables.open_column_menu(None if is_in_table else self._owner.state.selected)

    def rename_page_type(self) -> None:
        self._edit_recipe("rename the page type", ask_page_name)

    def remove_page_type(self) -> None:
        self.intents.edit(page_edits.remove_page_type)

    def show_page_type(self, page_name: str | None = None) -> None:
        """Go to a page of this type, or of the type being edited."""
        if (analysis := self._owner.state.analysis) is not None:
            context = analysis.context
            page_name = page_name or context.page_name
            parent, column = leading_to(context.recipe, page_name) or ("", "")
            if parent and context.recipe.pages[parent].fields[column].click:
                self.intents.edit(row_clicks.try_again, parent, column, infers=True)
                return
            if address := address_to_show(context.recipe, page_name, context.place.examples):
                self.page.go_to(address)
            self._owner.set(replace(self._owner.state, chosen_page=page_name))

    def _show_state(self, before: WindowState) -> None:
        state = self._owner.state
        if state.selected != before.selected:
            self.panel.select(state.selected)
        if state.analysis is not None and state.analysis is not before.analysis:
            self.panel.show_analysis(state.analysis, state.selected)
            self.tables.show_analysis(state.analysis, state.selected)
        elif state.analysis is None and before.analysis is not None:
            self.tables.preview.show_preview(Preview([], []))
        self.panel.show_purpose(state.purpose)
        self.tables.export.setEnabled(state.can_export)
        self._overlay.show_choice(state.purpose, state.selected)
        self.guidance.show_notice(guidance(state))

    def _pick(self, snapshot: Snapshot, spot: Spot) -> None:
        state = self._owner.state
        if (refused := refusal(state, snapshot)) is not None:
            self._owner.notify(refused)
        elif state.purpose is not None:
            self.set_purpose(Purpose.COLUMN)
            lists = state.analysis.suggested_lists if state.analysis else []
            if state.purpose is Purpose.FOLLOW and lists:
                self.intents.edit(accept_if_clicked_in, lists, snapshot, spot, infers=True)
            self.intents.edit(click, state.purpose, snapshot, spot, state.selected, infers=True)
            if state.screen is not None and not state.screen.is_read:
                self._owner.notify(WAITING)

    def _follow_up(self, change: Change) -> None:
        self.tables.tabs.setCurrentIndex(PREVIEW)
        if change.go_to is not None:
            self.page.go_to(change.go_to)
        self._owner.set(self._owner.state.with_outcome_of(change))
        self.tables.preview.reveal(change.column)

    def _select(self, column: str) -> None:
        self._owner.set(replace(self._owner.state, selected=column or None))
        self.tables.preview.reveal(column)

    def _show_suggestion(self, number: int) -> None:
        self._owner.set(replace(self._owner.state, suggestion_number=number))

    def _edit_recipe(
        self, label: str, ask: Callable[[QWidget, Recipe, str], Recipe | None]
    ) -> None:
        """`ask` shows a dialog, for the recipe and the page type being edited."""
        if (analysis := self._owner.state.analysis) is not None:
            recipe = self._owner.state.recipe_at(analysis.context.place.screen.url)
            if (changed := ask(self, recipe, analysis.context.page_name)) is not None:
                self.intents.edit(page_edits.set_recipe, label, changed)

    def _edit_conditions_in_turn(self, column: str) -> None:
        """A filter on a suggested column waits until the suggestion has been taken."""
        self._due_conditions = column
        if not self.builder.queue.edits and self.builder.queue.running is not JobKind.EDIT:
            self._ask_for_due_conditions()

    def _ask_for_due_conditions(self) -> None:
        column, self._due_conditions = self._due_conditions, None
        if column is not None:
            QTimer.singleShot(0, self, lambda: self.edit_conditions(column))

    def _edit_column(self, column: str) -> None:
        analysis = self._owner.state.analysis
        if analysis and (field := ask_column_options(self, column, analysis.context)):
            self.intents.edit(column_edits.set_field, column, field)

    def _edit_input(self, name: str, values: tuple[str, ...]) -> None:
        if changed := ask_values(self, name, values):
            self.intents.edit(page_edits.set_input, name, changed)

    def _offer_alternatives(self, column: str | None, edit: SelectorEdit) -> None:
        def alternatives(context: EditContext) -> list[str]:
            return [] if context.frame.chain else context.draft.alternatives(column)

        self.builder.ask(alternatives, edit.offer)


def _split(orientation: Qt.Orientation, main: QWidget, side: QWidget, side_size: int) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(main)
    splitter.addWidget(side)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes([1, side_size])
    return splitter
