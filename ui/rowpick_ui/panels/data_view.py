"""A JSON, XML or CSV address, shown as a table to pick columns from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from rowpick.language.wording import counted
from rowpick.recipe.model import PageType
from rowpick_ui.building import column_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.highlights import column_number
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import PlainLabel
from rowpick_ui.widgets.layouts import down
from rowpick_ui.widgets.table import PreviewTable

_NO_VALUES = "This data holds no values. Settings, under Data, says how to read it."


class DataView(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self._page = intents, PageType()
        self.caption = PlainLabel(role="muted", wraps=True)
        self.caption.setContentsMargins(12, 8, 8, 8)
        self.table = PreviewTable("The data's values")
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.say_when_empty(_NO_VALUES)
        self.setLayout(down(self.caption, self.table, spacing=0))
        self.table.horizontalHeader().sectionClicked.connect(self._pick)
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda cell: self._pick(cell.column()))

    def show_analysis(self, analysis: Analysis) -> None:
        if analysis.data is None:
            return
        self._page = analysis.data.page
        fields = analysis.context.page.fields
        picked = {field.select: column_number(analysis, name) for name, field in fields.items()}
        numbers = [picked.get(field.select) for field in self._page.fields.values()]
        scrolled = self.table.horizontalScrollBar().value()
        self.table.show_preview(analysis.data.preview, numbers)
        self.table.horizontalScrollBar().setValue(scrolled)
        records = counted(len(analysis.extraction.rows) if analysis.extraction else 0, "record")
        where = f"{records} at {self._page.rows}" if self._page.rows else "one record"
        self.caption.setText(f"{analysis.context.document.format.upper()} data: {where}")

    def _pick(self, column: int) -> None:
        name, field = list(self._page.fields.items())[column]
        self._intents.edit(column_edits.add_from_data, self._page.rows, name, field, infers=True)
