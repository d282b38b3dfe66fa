"""Asking for a list: typed, pasted, or taken from a file's column."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from rowpick.errors import RowpickError, WrongInput
from rowpick.language.wording import shortened
from rowpick.recipe.address_files import FileColumn, addresses_in, read_columns
from rowpick_ui.dialogs.form import FormDialog, form, hint
from rowpick_ui.widgets.controls import button
from rowpick_ui.widgets.inputs import choice, lines, lines_in
from rowpick_ui.widgets.layouts import STRETCH, across, down
from rowpick_ui.widgets.message_boxes import tell


def ask_file_column(parent: QWidget, *, has_addresses: bool) -> list[str] | None:
    kinds = "Lists and spreadsheets (*.txt *.csv *.tsv *.xlsx);;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, "Choose a List", "", kinds)
    if not name:
        return None

    def texts(column: FileColumn) -> list[str]:
        return addresses_in(column, path.name) if has_addresses else [t for _, t in column.cells]

    path = Path(name)
    try:
        found = read_columns(path, has_addresses=has_addresses)
        columns = [c for c in found if (c.holds_addresses if has_addresses else c.cells)]
        if not columns:
            wanted = "web addresses" if has_addresses else "values"
            raise WrongInput(f"{path.name} has no column of {wanted}.")
        if len(columns) == 1:
            return texts(columns[0])
    except RowpickError as error:
        tell(parent, str(error))
        return None
    captions = [f"{each.name}: {shortened(each.cells[0][1])}, …" for each in columns]
    box = choice(dict(enumerate(captions)), 0)
    dialog = FormDialog(parent, "Which Column?", form(("Column", box)))
    return dialog.ask(lambda: texts(columns[box.currentIndex()]))


def ask_values(parent: QWidget, name: str, values: Sequence[str]) -> tuple[str, ...] | None:
    box = lines(values, "Values", "One on each line", height=240)

    def load() -> None:
        if found := ask_file_column(box, has_addresses=False):
            box.setPlainText("\n".join(found))

    def read() -> tuple[str, ...]:
        if not lines_in(box):
            raise WrongInput("Give at least one value.")
        return tuple(dict.fromkeys(lines_in(box)))

    advice = hint(
        "One on each line. The run does the search once for each, and every row says which "
        "it is for."
    )
    body = down(advice, box, across(button("From a file…", load), STRETCH), spacing=8)
    return FormDialog(parent, f"Values of “{name}”", body, width=420).ask(read)
