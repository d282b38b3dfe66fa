"""Asking what to export."""

from PySide6.QtWidgets import QWidget

from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.results.export import ExportOptions, ShownRows
from rowpick_ui.widgets.inputs import choice, tick

_EXPORTS = {"run": "The run that is shown", "all runs": "All runs, stacked, for values over time"}


def ask_export_options(
    parent: QWidget, shown: ShownRows | None, *, has_earlier: bool
) -> ExportOptions | None:
    exports = _EXPORTS | ({"changes": "The changes since the run before"} if has_earlier else {})
    if shown is not None and shown.is_narrowed:
        exports = {"shown": f"Only {shown}"} | exports | {"run": f"All {shown.whole:,} rows"}
    what = choice(exports, next(iter(exports)))
    source = tick("Add each row’s address, and when it was read", False)
    what.activated.connect(lambda: source.setEnabled(what.currentData() != "changes"))

    def read() -> ExportOptions:
        if what.currentIndex() == 0:
            return ExportOptions("run", source.isChecked(), shown)
        return ExportOptions(what.currentData(), source.isChecked())

    return FormDialog(parent, "Export", form(("What", what), source), "Choose a file…", 440).ask(
        read
    )
