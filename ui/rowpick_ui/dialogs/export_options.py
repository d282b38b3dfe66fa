"""Asking what to export."""

from PySide6.QtWidgets import QWidget

from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.results.export import ExportOptions
from rowpick_ui.widgets.inputs import choice, tick

_EXPORTS = {"run": "The run that is shown", "all runs": "All runs, stacked, for values over time"}


def ask_export_options(parent: QWidget, *, has_earlier: bool) -> ExportOptions | None:
    changes = {"changes": "The changes since the run before"} if has_earlier else {}
    what = choice(_EXPORTS | changes, "run")
    source = tick("Add each row’s address, and when it was read", False)
    what.activated.connect(lambda: source.setEnabled(what.currentData() != "changes"))
    dialog = FormDialog(parent, "Export", form(("What", what), source), "Choose a file…", 440)
    return dialog.ask(lambda: ExportOptions(what.currentData(), source.isChecked()))
