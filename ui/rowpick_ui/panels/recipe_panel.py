"""The recipe, on the right of the window."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from rowpick.language.wording import counted, shortened
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import count_starts, first_start
from rowpick.recipe.whole_site import Reach, reach_of
from rowpick_ui.building import column_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.locating import has_picks, leading_to
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.source_edits import kind_of_source
from rowpick_ui.commands import Command
from rowpick_ui.panels.column_card import ColumnCard
from rowpick_ui.panels.facts_section import FactsSection
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.outline import Outline
from rowpick_ui.panels.recipe_menus import EditMenu, fill_keys, fill_more, fill_sources
from rowpick_ui.panels.rows_and_paging import ListSections
from rowpick_ui.panels.steps_section import InputsSection, StepsSection
from rowpick_ui.panels.suggestion_card import SuggestionCard
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, as_caption, button, heading, named
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_REACHES = {Reach.SITE: "The whole site, from", Reach.SITEMAP: "The sitemap of"}
_KEY_TIP = "The columns that tell a row from the others, from run to run"
_NEXT_TIP = "Read every page of the list: then click its link to the next"
_FOLLOW_TIP = "Collect from each row’s own page: then click a link in a row"


class RecipePanel(QWidget):
    """Shows the page type being edited, as the latest analysis found it."""

    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.outline = Outline(intents)
        self.origin = ElidedLabel(role="muted")
        self.which_pages = intents.button_for(Command.WHICH_PAGES, "Which pages…")
        self.source = named("What the rows are read from", button("", role="small"))
        self._source_section = holding(across(heading("Reads"), self.source, STRETCH))
        self.steps, self.inputs = StepsSection(intents), InputsSection(intents)
        self.suggestion = SuggestionCard(intents)
        self.list, self.facts = ListSections(intents), FactsSection(intents)
        advice = "Each thing that you click on the page becomes a column."
        self._no_columns = PlainLabel(advice, "muted", wraps=True)
        self.cards: list[ColumnCard] = []
        self._card_list = down(spacing=0)
        self.key = named("Key", button("", role="small", tip=_KEY_TIP))
        self._suggested_key = ""
        self.use_key = button("", self._use_suggested_key, "small")
        self._key_section = holding(across(PlainLabel("Key", "muted"), self.key, self.use_key))
        self.pick_next = self._purpose_button("Next page", Purpose.NEXT, "next", _NEXT_TIP)
        self.follow = self._purpose_button("Open each link", Purpose.FOLLOW, "link", _FOLLOW_TIP)
        self.more = button("More…")
        fills = {self.more: fill_more, self.source: fill_sources, self.key: fill_keys}
        self._menus = [EditMenu(opener, intents, fill) for opener, fill in fills.items()]

        way_there = (across(self.origin, self.which_pages), self._source_section, self.inputs)
        rows = (self.steps, self.suggestion, *self.list.sections)
        cards = (self._no_columns, self._card_list, self.facts)
        above_cards = across(heading("Columns"), STRETCH, self._key_section)
        above_cards.setContentsMargins(0, 5, 0, 0)
        columns = (above_cards, *cards)
        self._body = holding(down(*way_there, *rows, *columns, STRETCH, spacing=4, margin=8))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._body)
        buttons = across(self.pick_next, self.follow, STRETCH, self.more, margin=8)
        self.setLayout(down(self.outline, self._scroller, buttons, spacing=0))
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 56)
        self.clear()

    def clear(self) -> None:
        self._body.hide()

    def show_analysis(self, analysis: Analysis, selected: str | None) -> None:
        context, page = analysis.context, analysis.context.page
        self._body.show()
        self.outline.show_context(context)
        for menu in self._menus:
            menu.analysis = analysis
        self.origin.setText(_origin(context.recipe, context.page_name))
        self.which_pages.setVisible(not context.is_followed)
        self._source_section.setVisible(has_picks(page) and not context.place.screen.is_data)
        self.source.setText(f"{kind_of_source(context).value} ▾")
        self.inputs.show_inputs({} if context.is_followed else context.recipe.inputs)
        self.steps.show_steps(page.steps)
        self.suggestion.show_analysis(analysis)
        self.list.show_analysis(analysis)
        self.facts.show_analysis(analysis)
        self._no_columns.setVisible(not page.fields and page.pairs is None)
        self._show_cards(analysis, selected)
        self._key_section.setVisible(has_picks(page) and not context.is_followed)
        self.key.setText(as_caption(f"{shortened(', '.join(context.recipe.key), 24) or 'None'} ▾"))
        self._suggested_key = analysis.suggested_key or ""
        self.use_key.setVisible(analysis.suggested_key is not None)
        self.use_key.setText(as_caption(f"Use “{shortened(self._suggested_key, 14)}”"))

    def show_purpose(self, purpose: Purpose | None) -> None:
        self.pick_next.setChecked(purpose is Purpose.NEXT)
        self.follow.setChecked(purpose is Purpose.FOLLOW)

    def select(self, column: str | None) -> None:
        for card in self.cards:
            card.set_selected(card.column == column)
        self._reveal_selected()

    def _reveal_selected(self) -> None:
        def reveal() -> None:
            for card in self.cards:
                if card.is_selected:
                    self._scroller.ensureWidgetVisible(card, 0, 10)

        # The layout needs a moment to make room for a new card.
        QTimer.singleShot(30, self, reveal)

    def _show_cards(self, analysis: Analysis, selected: str | None) -> None:
        columns = list(analysis.context.page.fields)
        while len(self.cards) > len(columns):
            self.cards.pop().discard()
        while len(self.cards) < len(columns):
            self.cards.append(card := ColumnCard(self._intents))
            self._card_list.addWidget(card)
            self._reveal_selected()
        for card, column in zip(self.cards, columns, strict=True):
            card.show_column(column, analysis)
            card.set_selected(column == selected)

    def _purpose_button(self, text: str, purpose: Purpose, icon_name: str, tip: str) -> QPushButton:
        def toggle() -> None:
            self._intents.purpose_chosen.emit(purpose if made.isChecked() else Purpose.COLUMN)

        made = button(text, toggle, icon_name=icon_name, tip=tip)
        made.setCheckable(True)
        return made

    def _use_suggested_key(self) -> None:
        self._intents.edit(column_edits.set_key, (self._suggested_key,))


def _origin(recipe: Recipe, page_name: str) -> str:
    if leading := leading_to(recipe, page_name):
        return f"Opened from the column “{leading[1]}” of “{leading[0]}”"
    if page_name not in recipe.start_pages:
        is_linked = page_name in recipe.root_pages
        return "Reached by links" if is_linked else "Nothing leads to this page type"
    reach, count = _REACHES.get(reach_of(recipe)), count_starts(recipe)
    others = f" and {counted(count - 1, 'other')}" if count > 1 and not reach else ""
    return f"{reach or 'Starts at'} {first_start(recipe).target.url}{others}"
