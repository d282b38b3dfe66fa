"""What Rowpick would take from a page, before the user has clicked anything."""

from PySide6.QtWidgets import QFrame

from rowpick.infer import count_tables
from rowpick.language.wording import counted, shortened
from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import PlainLabel, button
from rowpick_ui.widgets.layouts import STRETCH, across, down


class SuggestionCard(QFrame):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.setProperty("role", "suggestion")
        self._analysis: Analysis | None = None
        self.heading = PlainLabel(role="heading", wraps=True)
        self.details = PlainLabel(role="muted", wraps=True)
        self.use = button("", self._use, "primary")
        self.other = button("", self._ask_for_other)
        choices = across(self.use, self.other, STRETCH)
        self.only_first = button("Only the first table", self._use_first_table, "small")
        self.setLayout(
            down(
                self.heading,
                self.details,
                choices,
                across(self.only_first, STRETCH),
                spacing=8,
                margin=12,
            )
        )

    def show_analysis(self, analysis: Analysis) -> None:
        self._analysis, page = analysis, analysis.suggestion
        self.setVisible(page is not None)
        if page is None or analysis.extraction is None:
            return
        kind = "list" if page.table is None else "table"
        tables = count_tables(row.node for row in analysis.extraction.rows)
        self.only_first.setVisible(tables > 1 and page.table is not None)
        if page.is_list:
            rows = counted(len(analysis.extraction.rows), "row")
            paging = ", with a next page" if page.next else ""
            found = f"{tables:,} like tables" if tables > 1 and page.table else f"a {kind}"
            self.heading.setText(f"Found {found} of {rows}{paging}")
        else:
            values = counted(len(analysis.extraction.columns), "value")
            self.heading.setText(f"The page describes itself in {values}")
        self.details.setText(f"Columns: {shortened(', '.join(analysis.extraction.columns), 200)}")
        self.use.setText(f"Use this {kind}" if page.is_list else "Use these values")
        if not self.only_first.isHidden():
            self.use.setText("Use these tables")
        count = len(analysis.suggestions)
        self.other.setText(f"Show another ({analysis.suggestion_number + 1} of {count})")
        self.other.setVisible(count > 1)

    def _use(self) -> None:
        if self._analysis is not None and self._analysis.suggestion is not None:
            url = self._analysis.context.place.screen.url
            self._intents.edit(page_edits.accept, self._analysis.suggestion, url, infers=True)

    def _use_first_table(self) -> None:
        if self._analysis is not None and self._analysis.suggestion is not None:
            url, suggestion = self._analysis.context.place.screen.url, self._analysis.suggestion
            self._intents.edit(page_edits.accept_first_table, suggestion, url, infers=True)

    def _ask_for_other(self) -> None:
        if self._analysis is not None:
            self._intents.suggestion_chosen.emit(self._analysis.suggestion_number + 1)
