"""Asking which rows of the results to show."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtWidgets import QWidget

from rowpick.store.table.sort_and_filter import Filter, Test
from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.widgets.inputs import choice, line


def ask_filter(parent: QWidget, columns: Sequence[str], column: int, text: str) -> Filter | None:
    if not columns:
        return None
    which, value = choice(dict(enumerate(columns)), column), line(text)
    test = choice({each: each for each in get_args(Test)}, "contains")
    body = form(("Column", which), ("Test", test), ("Value", value))
    dialog = FormDialog(parent, "Show Only Rows Where", body, width=400)
    value.setFocus()
    return dialog.ask(lambda: Filter(which.currentData(), test.currentData(), value.text()))
