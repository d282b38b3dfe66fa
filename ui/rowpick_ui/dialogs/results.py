"""The small dialogs about results: a filter, an export's options, a repair."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtWidgets import QWidget

from rowpick.repair.proposal import Repair
from rowpick.store.queries import Filter, Test
from rowpick_ui.building.preview import FLAW_SIGN, Line, Preview
from rowpick_ui.dialogs.form import FormDialog, choice, form, hint, line, tick
from rowpick_ui.look.widgets import down
from rowpick_ui.panels.table import PreviewModel, TextTable
from rowpick_ui.running.stored import ExportWish

_EXPORTS = {"run": "The run that is shown", "all runs": "All runs, stacked, for values over time"}


def ask_filter(parent: QWidget, columns: Sequence[str], column: int, text: str) -> Filter | None:
    if not columns:
        return None
    which, value = choice(dict(enumerate(columns)), column), line(text)
    test = choice({each: each for each in get_args(Test)}, "contains")
    dialog = FormDialog(
        parent,
        "Show Only Rows Where",
        form(("Column", which), ("Test", test), ("Value", value)),
        width=400,
    )
    value.setFocus()
    return dialog.ask(lambda: Filter(which.currentData(), test.currentData(), value.text()))


def ask_export_wish(parent: QWidget, *, has_earlier: bool) -> ExportWish | None:
    what = choice(
        _EXPORTS | ({"changes": "The changes since the run before"} if has_earlier else {}), "run"
    )
    source = tick("Add each row’s address, and when it was read", False)
    what.activated.connect(lambda: source.setEnabled(what.currentData() != "changes"))
    dialog = FormDialog(parent, "Export", form(("What", what), source), "Choose a file…", 440)
    return dialog.ask(lambda: ExportWish(what.currentData(), source.isChecked()))


def confirm_repair(parent: QWidget, repair: Repair) -> bool:
    unsure = f"{FLAW_SIGN} Unsure, so left as it is: pick it again"
    rows: list[Line] = []
    for mend in repair.mends:
        part = f"{mend.part} ({mend.page_type} page)"
        rows.append([part, "was", mend.old, " | ".join(mend.old_values)])
        rows.append(["", "now", mend.new or unsure, " | ".join(mend.new_values)])
    model = PreviewModel()
    table = TextTable("Old and new selectors", model, widest=300)
    table.verticalHeader().hide()
    table.setMinimumHeight(260)
    model.show_preview(Preview(["Part", "", "Selector", "Finds"], rows), [])
    advice = hint(
        "Check that the new values are of the same kind as the old. Undo takes the change back."
    )
    dialog = FormDialog(
        parent, "Repair the Recipe", down(advice, table, spacing=8), "Use the new selectors", 860
    )
    dialog.confirm.setEnabled(repair.has_changes)
    return bool(dialog.ask(lambda: True))
