"""Asking what to export."""

from PySide6.QtWidgets import QWidget

from rowpick_ui.dialogs.form import FormDialog, choice, form, tick
from rowpick_ui.results.export import ExportOptions

_EXPORTS = {"run": "The run that is shown", "all runs": "All runs, stacked, for values over time"}


def ask_export_options(parent: QWidget, *, has_earlier: bool) -> ExportOptions | None:
    what = choice(
        _EXPORTS | ({"changes": "The changes since the run before"} if has_earlier else {}), "run"
    )
    source = tick("Add each row’s address, and when it was read", False)
    what.activated.connect(lambda: source.setEnabled(what.currentData() != "changes"))
    dialog = FormDialog(parent, "Export", form(("What", what), source), "Choose a file…", 440)
    return dialog.ask(lambda: ExportOptions(what.currentData(), source.isChecked()))
