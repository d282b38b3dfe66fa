"""The dialog that most others are made from, and its rows of labelled controls."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QWidget

from rowpick.errors import RowpickError
from rowpick.recipe.checks import problem_of
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data
from rowpick_ui.widgets.controls import PlainLabel, button, mistake_label, named
from rowpick_ui.widgets.layouts import STRETCH, across, down

_T = TypeVar("_T")


class FormDialog(QDialog):
    """A dialog that stays open, with the mistake shown, until what it holds is right."""

    def __init__(
        self, parent: QWidget, title: str, body: QLayout, confirm: str = "OK", width: int = 520
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.mistake = mistake_label()
        self.confirm = button(confirm, role="primary")
        self.confirm.setDefault(True)
        buttons = across(STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(down(body, self.mistake, buttons, spacing=12, margin=16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(each is self.confirm)

    def ask(self, read: Callable[[], _T]) -> _T | None:
        """`read` raises `RowpickError` to keep the dialog open."""
        answer: _T | None = None

        def finish() -> None:
            nonlocal answer
            try:
                answer = read()
                self.accept()
            except RowpickError as error:
                self.mistake.say(problem_of(error))

        self.confirm.clicked.connect(finish)
        self.exec()
        self.deleteLater()
        return answer


def form(*rows: tuple[str, QWidget] | QWidget) -> QFormLayout:
    """Each label also names its control for screen readers."""
    layout = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    for row in rows:
        if isinstance(row, tuple):
            layout.addRow(PlainLabel(row[0]), named(*row))
        else:
            layout.addRow(row)
    return layout


def hint(text: str) -> PlainLabel:
    return PlainLabel(text, "muted", wraps=True)


def checked(recipe: Recipe) -> Recipe:
    return recipe_from_data(recipe_to_data(recipe))
