"""One row's number over all runs, as a chart and as a list."""

from PySide6.QtWidgets import QDialog, QWidget

from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.wording import counted, shortened
from rowpick.store.history.row_series import RowSeries
from rowpick_ui.building.preview import Line, Preview
from rowpick_ui.dialogs.form import hint
from rowpick_ui.widgets.chart import LineChart
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, button, named
from rowpick_ui.widgets.inputs import choice
from rowpick_ui.widgets.layouts import across, down
from rowpick_ui.widgets.table import PreviewTable


def show_chart(parent: QWidget, column: str, series: RowSeries) -> None:
    """It opens on this column if that has numbers, and else on the first that has."""
    dialog = QDialog(parent.window())
    dialog.setWindowTitle("The Row in Every Run")
    chart, table = named("Chart", LineChart()), PreviewTable("Values")
    table.verticalHeader().hide()
    table.setFixedHeight(6 * table.verticalHeader().defaultSectionSize())
    columns = named("Column", choice({name: shortened(name) for name in series.columns}, column))
    note = hint("")

    def show_column() -> None:
        name = columns.currentData()
        points = [(each.when, each.numbers.get(name)) for each in series.readings]
        chart.show_points(points)
        lines: list[Line] = [
            [each.when, as_text(each.numbers[name]) if name in each.numbers else f"({each.gap})"]
            for each in reversed(series.readings)
        ]
        table.show_preview(Preview(["Run", name], lines))
        gaps = sum(value is None for _, value in points)
        shaded = f", of which {gaps:,} without a value, shaded" if gaps else ""
        known_by = shortened(", ".join(series.known_by), 60)
        note.setText(f"{counted(len(points), 'run')}{shaded}. The row is known by: {known_by}.")

    columns.currentIndexChanged.connect(show_column)
    show_column()
    title = ElidedLabel(shortened(" ".join(series.name.split()), 200), "heading")
    ending = across(note, button("Close", dialog.accept))
    ending.setStretch(0, 1)
    heading = across(title, PlainLabel("Column", "muted"), columns)
    dialog.setLayout(down(heading, chart, table, ending, spacing=10, margin=16))
    dialog.resize(640, 500)
    dialog.exec()
    dialog.deleteLater()
