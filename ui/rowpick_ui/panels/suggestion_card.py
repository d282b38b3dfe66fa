"""What Rowpick would take from a page, before the user has clicked anything."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from rowpick.wording import counted, shortened
from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit
from rowpick_ui.widgets.controls import STRETCH, PlainLabel, across, button, down


class SuggestionCard(QFrame):
    requested = Signal(Edit)
    other_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "suggestion")
        self._analysis: Analysis | None = None
        self.heading = PlainLabel(role="heading", wraps=True)
        self.details = PlainLabel(role="muted", wraps=True)
        self.use = button("", self._use, "primary")
        self.other = button("", self._ask_for_other)
        choices = across(self.use, self.other, STRETCH)
        self.setLayout(down(self.heading, self.details, choices, spacing=8, margin=12))

    def show_analysis(self, analysis: Analysis) -> None:
        self._analysis, page = analysis, analysis.suggestion
        self.setVisible(page is not None)
        if page is None or analysis.extraction is None:
            return
        kind = "list" if page.table is None else "table"
        if page.is_list:
            rows = counted(len(analysis.extraction.rows), "row")
            paging = ", with a next page" if page.next else ""
            self.heading.setText(f"Found a {kind} of {rows}{paging}")
        else:
            self.heading.setText(
                f"The page describes itself in {counted(len(page.fields), 'value')}"
            )
        self.details.setText(f"Columns: {shortened(', '.join(page.fields), 200)}")
        self.use.setText(f"Use this {kind}" if page.is_list else "Use these values")
        self.other.setText(
            f"Show another ({analysis.suggestion_number + 1} of {len(analysis.suggestions)})"
        )
        self.other.setVisible(len(analysis.suggestions) > 1)

    def _use(self) -> None:
        if self._analysis is not None and self._analysis.suggestion is not None:
            url = self._analysis.context.place.screen.url
            accept = partial(page_edits.accept, self._analysis.suggestion, url)
            self.requested.emit(Edit(accept, infers=True))

    def _ask_for_other(self) -> None:
        if self._analysis is not None:
            self.other_wanted.emit(self._analysis.suggestion_number + 1)
