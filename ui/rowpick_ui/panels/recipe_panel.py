"""The recipe, on the right of the window."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QScrollArea, QTabBar, QWidget

from rowpick.wording import counted, shortened
from rowpick_ui.building import column_edits, page_edits
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.places import leading_to
from rowpick_ui.building.scene import Request
from rowpick_ui.building.survey import Survey
from rowpick_ui.look.widgets import (
    STRETCH,
    ElidedLabel,
    Label,
    across,
    as_caption,
    button,
    down,
    holding,
    icon_button,
)
from rowpick_ui.panels.column_card import ColumnCard
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.panels.suggestion_card import SuggestionCard


class RecipePanel(QWidget):
    requested = Signal(Request)
    page_type_chosen = Signal(str)
    purpose_chosen = Signal(Purpose)
    column_selected = Signal(str)
    alternatives_wanted = Signal(object, SelectorEdit)
    """For a column, or with None for the rows."""

    def __init__(self) -> None:
        super().__init__()
        self._survey: Survey | None = None
        self._selected: str | None = None
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Page types")
        self.origin = ElidedLabel(role="muted")
        self.suggestion = SuggestionCard()
        self.rows = SelectorEdit("Selector of the rows", page_edits.set_rows)
        self.row_count = Label(role="muted")
        self.next = SelectorEdit("Selector of the next link", page_edits.set_next)
        self.next_target = ElidedLabel(role="muted")
        self.cards: list[ColumnCard] = []
        self.pick_next = button("Next page", partial(self._toggle, Purpose.NEXT), icon_name="next")
        self.pick_next.setToolTip("Read every page of the list: then click its link to the next")
        self.follow = button(
            "Open each link", partial(self._toggle, Purpose.FOLLOW), icon_name="link"
        )
        self.follow.setToolTip("Collect from each row’s own page: then click a link in a row")
        self.more = button("More…")
        self.more.setMenu(QMenu(self.more))
        self._lay_out()

        self.pick_next.setCheckable(True)
        self.follow.setCheckable(True)
        self.tabs.currentChanged.connect(lambda n: self.page_type_chosen.emit(self.tabs.tabData(n)))
        self.more.menu().aboutToShow.connect(self._fill_menu)
        for part in (self.suggestion, self.rows, self.next):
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
                across(Label("Rows", "heading"), self.row_count, STRETCH, other_rows),
                self.rows,
                spacing=2,
            )
        )
        self.remove_next = icon_button(
            "remove", "Read only the first page", lambda: self._request_no_next()
        )
        next_heading = across(Label("Next page", "heading"))
        next_heading.addWidget(self.next_target, 1)
        next_heading.addWidget(self.remove_next)
        self._next_section = holding(down(next_heading, self.next, spacing=2))
        self._columns_heading = Label("Columns", "heading")
        self._no_columns = Label(
            "Each thing that you click on the page becomes a column.", "muted", wraps=True
        )
        self._card_list = down()
        self._body = holding(
            down(
                self.origin,
                self.suggestion,
                self._rows_section,
                self._next_section,
                self._columns_heading,
                self._no_columns,
                self._card_list,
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
        self._survey = None
        self._body.hide()

    def show_survey(self, survey: Survey) -> None:
        self._survey = survey
        page = survey.scene.page
        self._body.show()
        self._show_tabs(survey)
        self.origin.setText(_origin(survey))
        self.suggestion.show_survey(survey)
        rows = page.rows or page.table
        self._rows_section.setVisible(rows is not None)
        if rows is not None:
            self.rows.show_selector(rows, in_row=False)
            self.row_count.setText(f"{survey.rows:,} on this page" if survey.extraction else "")
        self._next_section.setVisible(page.next is not None)
        self.next.setVisible(page.next_selector is not None)
        if page.next_selector is not None:
            self.next.show_selector(page.next_selector, in_row=False)
        if page.next is not None:
            self.next_target.setText(_next_target(survey))
        self._no_columns.setVisible(not page.fields)
        self._show_cards(survey)

    def show_purpose(self, purpose: Purpose | None) -> None:
        self.pick_next.setChecked(purpose is Purpose.NEXT)
        self.follow.setChecked(purpose is Purpose.FOLLOW)

    def select(self, column: str | None) -> None:
        is_new, self._selected = column != self._selected, column
        for card in self.cards:
            card.set_selected(card.column == column)
        if is_new:
            self._reveal_selected()

    def _reveal_selected(self) -> None:
        def reveal() -> None:
            for card in self.cards:
                if card.column == self._selected:
                    self._scroller.ensureWidgetVisible(card, 0, 10)

        # The layout needs a moment to make room for a new card.
        QTimer.singleShot(30, self, reveal)

    def _show_tabs(self, survey: Survey) -> None:
        names = list(survey.scene.recipe.pages)
        with QSignalBlocker(self.tabs):
            if names != [self.tabs.tabData(n) for n in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for name in names:
                    self.tabs.setTabData(self.tabs.addTab(as_caption(f"{name} page")), name)
            self.tabs.setCurrentIndex(names.index(survey.scene.page_name))

    def _show_cards(self, survey: Survey) -> None:
        columns = list(survey.scene.page.fields)
        while len(self.cards) > len(columns):
            self.cards[-1].blockSignals(True)
            self.cards[-1].hide()
            self.cards.pop().deleteLater()
        while len(self.cards) < len(columns):
            card = ColumnCard()
            card.requested.connect(self.requested)
            card.selected.connect(self.column_selected)
            card.alternatives_wanted.connect(self.alternatives_wanted)
            self.cards.append(card)
            self._card_list.addWidget(card)
            self._reveal_selected()
        for card, column in zip(self.cards, columns, strict=True):
            card.show_column(column, survey)
        self.select(self._selected)

    def _toggle(self, purpose: Purpose) -> None:
        is_on = (self.pick_next if purpose is Purpose.NEXT else self.follow).isChecked()
        self.purpose_chosen.emit(purpose if is_on else Purpose.COLUMN)

    def _request_no_next(self) -> None:
        self.requested.emit(Request(partial(page_edits.set_next, None)))

    def _fill_menu(self) -> None:
        menu, survey = self.more.menu(), self._survey
        menu.clear()
        if survey is None:
            return

        def offer(in_menu: QMenu, caption: str, request: Request) -> None:
            in_menu.addAction(as_caption(caption), partial(self.requested.emit, request))

        values = menu.addMenu("Add a value that the page states about itself")
        values.setEnabled(bool(survey.page_values))
        for name, (field, value) in survey.page_values.items():
            offer(
                values,
                f"{name}: {shortened(value, 50)}",
                Request(partial(column_edits.add, name, field)),
            )
        offer(menu, "Add a column and type its selector", Request(column_edits.add_typed))
        if survey.scene.page_name != survey.scene.recipe.first_page:
            menu.addSeparator()
            offer(
                menu,
                f"Remove the {survey.scene.page_name} page",
                Request(page_edits.remove_page_type),
            )


def _origin(survey: Survey) -> str:
    recipe, page_name = survey.scene.recipe, survey.scene.page_name
    if leading := leading_to(recipe, page_name):
        return f"Opened from the column “{leading[1]}” of the {leading[0]} page"
    if page_name != recipe.first_page:
        return "Nothing leads to this page type"
    others = f" and {counted(len(recipe.start) - 1, 'other')}" if recipe.start[1:] else ""
    return f"Starts at {recipe.start[0]}{others}"


def _next_target(survey: Survey) -> str:
    if survey.extraction is None:
        return ""
    if survey.next_page is None:
        return "none after this one"
    return survey.next_page.url or "leads nowhere"
