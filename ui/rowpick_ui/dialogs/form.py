"""A dialog that stays open, with the mistake shown, until what it holds is right."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from rowpick.errors import RowpickError
from rowpick.recipe.checks import problem_of
from rowpick.recipe.data import recipe_from_data, recipe_to_data
from rowpick.recipe.model import Recipe
from rowpick_ui.widgets.controls import PlainLabel, as_caption, button
from rowpick_ui.widgets.layouts import STRETCH, across, down

_T = TypeVar("_T")


class FormDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, body: QLayout, confirm: str = "OK", width: int = 520
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.mistake = PlainLabel(role="error", wraps=True)
        self.mistake.hide()
        self.confirm = button(confirm, self._finish, "primary")
        self.confirm.setDefault(True)
        self.buttons = across(STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(down(body, self.mistake, self.buttons, spacing=12, margin=16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(each is self.confirm)
        self._read: Callable[[], object] = lambda: None
        self._answer: Any = None

    def ask(self, read: Callable[[], _T]) -> _T | None:
        """`read` raises `RowpickError` to keep the dialog open."""
        self._read = read
        self.exec()
        self.deleteLater()
        answer: _T | None = self._answer
        return answer

    def _finish(self) -> None:
        try:
            self._answer = self._read()
        except RowpickError as error:
            self.mistake.say(problem_of(error))
        else:
            self.accept()


def form(*rows: tuple[str, QWidget] | QWidget) -> QFormLayout:
    """Each label also names its control for screen readers."""
    layout = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    for row in rows:
        if isinstance(row, tuple):
            row[1].setAccessibleName(row[0])
            layout.addRow(PlainLabel(row[0]), row[1])
        else:
            layout.addRow(row)
    return layout


def hint(text: str) -> PlainLabel:
    return PlainLabel(text, "muted", wraps=True)


def line(text: str | None = "", example: str = "") -> QLineEdit:
    return QLineEdit(text or "", placeholderText=example)


def lines(texts: Iterable[str], name: str, example: str = "", height: int = 110) -> QPlainTextEdit:
    box = QPlainTextEdit("\n".join(texts), placeholderText=example, tabChangesFocus=True)
    box.setAccessibleName(name)
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    box.setFixedHeight(height)
    return box


def lines_in(box: QPlainTextEdit) -> list[str]:
    return [text for each in box.toPlainText().splitlines() if (text := each.strip())]


def choice(captions: Mapping[Any, str], chosen: object) -> QComboBox:
    box = QComboBox()
    for value, caption in captions.items():
        box.addItem(caption, value)
    box.setCurrentIndex([*captions, chosen].index(chosen) % len(captions))
    return box


def tick(caption: str, is_on: object) -> QCheckBox:
    box = QCheckBox(as_caption(caption))
    box.setChecked(bool(is_on))
    return box


def whole_number(value: int | None, least: int, none: str = "") -> QSpinBox:
    """With `none`, the step below `least` stands for no number."""
    box = QSpinBox(minimum=least - bool(none), maximum=2**31 - 1)
    box.setSpecialValueText(none)
    box.setValue(least - 1 if value is None else min(value, box.maximum()))
    return box


def number_in(box: QSpinBox) -> int | None:
    return None if box.specialValueText() and box.value() == box.minimum() else box.value()


def checked(recipe: Recipe) -> Recipe:
    return recipe_from_data(recipe_to_data(recipe))
