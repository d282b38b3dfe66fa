"""A JSON, XML or CSV address, shown as a table to pick columns from."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableView, QWidget

from rowpick.recipe.model import PageType
from rowpick.wording import counted
from rowpick_ui.building import column_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit
from rowpick_ui.building.highlights import column_number
from rowpick_ui.widgets.controls import PlainLabel, down
from rowpick_ui.widgets.table import PreviewModel, TextTable


class DataView(QWidget):
    requested = Signal(Edit)

    def __init__(self) -> None:
        super().__init__()
        self._model, self._page = PreviewModel(), PageType()
        self.caption = PlainLabel(role="muted", wraps=True)
        self.caption.setContentsMargins(12, 8, 8, 8)
        self.table = TextTable("The data's values", self._model)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.say_when_empty(
            "This data holds no values. Settings, under Data, says how to read it."
        )
        self.setLayout(down(self.caption, self.table, spacing=0))
        self.table.horizontalHeader().sectionClicked.connect(self._pick)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda cell: self._pick(cell.column()))

    def show_analysis(self, analysis: Analysis) -> None:
        if analysis.data is None:
            return
        self._page = analysis.data.page
        picked = {
            f.select: column_number(analysis, n) for n, f in analysis.context.page.fields.items()
        }
        scrolled = self.table.horizontalScrollBar().value()
        self._model.show_preview(
            analysis.data.preview, [picked.get(f.select) for f in self._page.fields.values()]
        )
        self.table.horizontalScrollBar().setValue(scrolled)
        rows = len(analysis.extraction.rows) if analysis.extraction else 0
        where = (
            f"{counted(rows, 'record')} at {self._page.rows}" if self._page.rows else "one record"
        )
        self.caption.setText(f"{analysis.context.document.format.upper()} data: {where}")

    def _pick(self, column: int) -> None:
        name, field = list(self._page.fields.items())[column]
        self.requested.emit(Edit(partial(column_edits.add_from_data, self._page.rows, name, field)))
