"""The recipe, on the right of the window."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QTabBar, QWidget

from rowpick.recipe.reach import Reach, reach_of
from rowpick.recipe.starts import count_starts, first_start
from rowpick.wording import counted, shortened
from rowpick_ui.building import column_edits, page_edits, totals
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit
from rowpick_ui.building.locating import has_picks, leading_to
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.sources import kind_of_source
from rowpick_ui.commands import Command
from rowpick_ui.panels.column_card import ColumnCard
from rowpick_ui.panels.recipe_menus import EditMenu, fill_keys, fill_more, fill_sources
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.panels.steps_section import InputsSection, StepsSection
from rowpick_ui.panels.suggestion_card import SuggestionCard
from rowpick_ui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    PlainLabel,
    across,
    as_caption,
    button,
    down,
    holding,
    icon_button,
)


class RecipePanel(QWidget):
    requested = Signal(Edit)
    page_type_chosen = Signal(str)
    purpose_chosen = Signal(Purpose)
    column_selected = Signal(str)
    options_wanted = Signal(str)
    commanded = Signal(Command)
    alternatives_wanted = Signal(object, SelectorEdit)
    """For a column, or with None for the rows."""

    def __init__(self) -> None:
        super().__init__()
        self._suggested_key: str | None = None
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Page types")
        self.origin = ElidedLabel(role="muted")
        self.suggestion = SuggestionCard()
        self.rows = SelectorEdit("Selector of the rows", page_edits.set_rows)
        self.row_count = PlainLabel(role="muted")
        self.next = SelectorEdit("Selector of the next link", page_edits.set_next)
        self.next_target = ElidedLabel(role="muted")
        self.total = SelectorEdit("Selector of the stated total", totals.set_total)
        self.total_stated = ElidedLabel(role="muted")
        self.pick_total = button(
            "Pick it", partial(self.purpose_chosen.emit, Purpose.TOTAL), "small"
        )
        self.pick_total.setToolTip("Each run then checks its rows against the site’s own count")
        self.cards: list[ColumnCard] = []
        self.pick_next = button("Next page", partial(self._toggle, Purpose.NEXT), icon_name="next")
        self.pick_next.setToolTip("Read every page of the list: then click its link to the next")
        self.follow = button(
            "Open each link", partial(self._toggle, Purpose.FOLLOW), icon_name="link"
        )
        self.follow.setToolTip("Collect from each row’s own page: then click a link in a row")
        self.more = button("More…")
        self.which_pages = button(
            "Which pages…", partial(self.commanded.emit, Command.WHICH_PAGES), "small"
        )
        self.source = button("", role="small")
        self.source.setAccessibleName("What the rows are read from")
        self.key = button("", role="small")
        self.key.setAccessibleName("Key")
        self.key.setToolTip("The columns that tell a row from the others, from run to run")
        self.suggested_key = button("", self._use_suggested_key, "small")
        self.steps, self.inputs = StepsSection(), InputsSection()
        self._menus = []
        for opener, fill in (
            (self.more, fill_more),
            (self.source, fill_sources),
            (self.key, fill_keys),
        ):
            self._menus.append(menu := EditMenu(fill, opener))
            opener.setMenu(menu)
        self._lay_out()

        self.pick_next.setCheckable(True)
        self.follow.setCheckable(True)
        self.tabs.currentChanged.connect(lambda n: self.page_type_chosen.emit(self.tabs.tabData(n)))
        self.steps.commanded.connect(self.commanded)
        for menu in self._menus:
            menu.requested.connect(self.requested)
        for part in (self.suggestion, self.rows, self.next, self.total, self.steps):
            part.requested.connect(self.requested)
        self.clear()

    def _lay_out(self) -> None:
        other_rows = icon_button(
            "down",
            "Other selectors for the rows",
            lambda: self.alternatives_wanted.emit(None, self.rows),
        )
        self._rows_section = holding(
            down(
                across(PlainLabel("Rows", "heading"), self.row_count, STRETCH, other_rows),
                self.rows,
                spacing=2,
            )
        )
        self.remove_next = icon_button("remove", "Read only the first page", self._request_no_next)
        next_heading = across(PlainLabel("Next page", "heading"))
        next_heading.addWidget(self.next_target, 1)
        next_heading.addWidget(self.remove_next)
        self._next_section = holding(down(next_heading, self.next, spacing=2))
        self.remove_total = icon_button(
            "remove",
            "Do not check the total",
            lambda: self.requested.emit(Edit(partial(totals.set_total, None))),
        )
        total_heading = across(PlainLabel("Total", "heading"))
        total_heading.addWidget(self.total_stated, 1)
        total_heading.addLayout(across(self.pick_total, self.remove_total))
        self._total_section = holding(down(total_heading, self.total, spacing=2))
        self._columns_heading = PlainLabel("Columns", "heading")
        self._no_columns = PlainLabel(
            "Each thing that you click on the page becomes a column.", "muted", wraps=True
        )
        self._card_list = down()
        origin = across()
        origin.addWidget(self.origin, 1)
        origin.addWidget(self.which_pages)
        self._source_section = holding(across(PlainLabel("Reads", "heading"), self.source, STRETCH))
        self._key_section = holding(
            across(PlainLabel("Key", "heading"), self.key, self.suggested_key, STRETCH)
        )
        self._body = holding(
            down(
                origin,
                self._source_section,
                self.inputs,
                self.steps,
                self.suggestion,
                self._rows_section,
                self._next_section,
                self._total_section,
                self._columns_heading,
                self._no_columns,
                self._card_list,
                self._key_section,
                STRETCH,
                spacing=8,
                margin=10,
            )
        )
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._body)
        buttons = across(self.pick_next, self.follow, STRETCH, self.more, margin=10)
        self.setLayout(down(self.tabs, self._scroller, buttons, spacing=0))
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 56)

    def clear(self) -> None:
        self._body.hide()

    def show_analysis(self, analysis: Analysis, selected: str | None) -> None:
        page = analysis.context.page
        self._body.show()
        self._show_tabs(analysis)
        self.origin.setText(_origin(analysis))
        self.suggestion.show_analysis(analysis)
        self._show_extras(analysis)
        rows = page.rows or page.table
        self._rows_section.setVisible(rows is not None)
        if rows is not None:
            self.rows.show_selector(rows, in_row=False)
            self.row_count.setText(f"{analysis.rows:,} on this page" if analysis.extraction else "")
        self._show_paging(analysis)
        self._no_columns.setVisible(not page.fields)
        self._show_cards(analysis, selected)

    def _show_paging(self, analysis: Analysis) -> None:
        page = analysis.context.page
        self._next_section.setVisible(page.next is not None)
        self.remove_next.setVisible(bool(page.next))
        self.next.setVisible(page.next_selector is not None)
        if page.next_selector is not None:
            self.next.show_selector(page.next_selector, in_row=False)
        if page.next is not None:
            self.next_target.setText(_next_target(analysis))
        self._total_section.setVisible(page.is_list and (page.is_paged or page.total is not None))
        self.total_stated.setText(_stated(analysis))
        self.pick_total.setVisible(page.total is None)
        for part in (self.total, self.remove_total):
            part.setVisible(page.total is not None)
        if page.total is not None:
            self.total.show_selector(page.total, in_row=False)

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

    def _show_extras(self, analysis: Analysis) -> None:
        context = analysis.context
        for menu in self._menus:
            menu.analysis = analysis
        self.which_pages.setVisible(not context.is_followed)
        self.steps.show_steps(context.page.steps)
        self.inputs.show_inputs({} if context.is_followed else context.recipe.inputs)
        self._source_section.setVisible(
            has_picks(context.page) and not context.place.screen.is_data
        )
        self.source.setText(f"{kind_of_source(context).value} ▾")
        self._key_section.setVisible(has_picks(context.page) and not context.is_followed)
        self.key.setText(as_caption(f"{shortened(', '.join(context.recipe.key), 30) or 'None'} ▾"))
        self._suggested_key = analysis.suggested_key
        self.suggested_key.setVisible(analysis.suggested_key is not None)
        self.suggested_key.setText(
            as_caption(f"Use “{shortened(analysis.suggested_key or '', 20)}”")
        )

    def _use_suggested_key(self) -> None:
        if self._suggested_key is not None:
            self.requested.emit(Edit(partial(column_edits.set_key, (self._suggested_key,))))

    def _show_tabs(self, analysis: Analysis) -> None:
        names = list(analysis.context.recipe.pages)
        with QSignalBlocker(self.tabs):
            if names != [self.tabs.tabData(n) for n in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for name in names:
                    self.tabs.setTabData(self.tabs.addTab(as_caption(f"{name} page")), name)
            self.tabs.setCurrentIndex(names.index(analysis.context.page_name))

    def _show_cards(self, analysis: Analysis, selected: str | None) -> None:
        columns = list(analysis.context.page.fields)
        while len(self.cards) > len(columns):
            self.cards[-1].blockSignals(True)
            self.cards[-1].hide()
            self.cards.pop().deleteLater()
        while len(self.cards) < len(columns):
            card = ColumnCard()
            card.requested.connect(self.requested)
            card.selected.connect(self.column_selected)
            card.options_wanted.connect(self.options_wanted)
            card.alternatives_wanted.connect(self.alternatives_wanted)
            self.cards.append(card)
            self._card_list.addWidget(card)
            self._reveal_selected()
        for card, column in zip(self.cards, columns, strict=True):
            card.show_column(column, analysis)
            card.set_selected(column == selected)

    def _toggle(self, purpose: Purpose) -> None:
        is_on = (self.pick_next if purpose is Purpose.NEXT else self.follow).isChecked()
        self.purpose_chosen.emit(purpose if is_on else Purpose.COLUMN)

    def _request_no_next(self) -> None:
        self.requested.emit(Edit(partial(page_edits.first_page_only, None)))


def _origin(analysis: Analysis) -> str:
    recipe, page_name = analysis.context.recipe, analysis.context.page_name
    if leading := leading_to(recipe, page_name):
        return f"Opened from the column “{leading[1]}” of the {leading[0]} page"
    if page_name not in recipe.start_pages:
        is_linked = page_name in recipe.root_pages
        return "Reached by links" if is_linked else "Nothing leads to this page type"
    reach = {Reach.SITE: "The whole site, from", Reach.SITEMAP: "The sitemap of"}.get(
        reach_of(recipe)
    )
    count = count_starts(recipe)
    others = f" and {counted(count - 1, 'other')}" if count > 1 and not reach else ""
    return f"{reach or 'Starts at'} {first_start(recipe).target.url}{others}"


def _stated(analysis: Analysis) -> str:
    if analysis.context.page.total is None:
        return "none to check the rows against"
    return "not on this page" if analysis.total is None else f"the site says {analysis.total:,}"


def _next_target(analysis: Analysis) -> str:
    if analysis.context.page.next is False:
        return "not wanted: only the first is read"
    if analysis.extraction is None:
        return ""
    if analysis.next_page is None:
        return "none after this one"
    return analysis.next_page.url or (
        "by clicking" if analysis.context.page.uses_browser else "leads nowhere"
    )
