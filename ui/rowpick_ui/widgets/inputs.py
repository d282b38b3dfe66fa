"""Boxes for typing and choosing, each made with the value that it starts with."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSpinBox

from rowpick_ui.widgets.controls import as_caption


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
    """If `none` is given, it is shown one step below `least`, and stands for no number."""
    box = QSpinBox(minimum=least - bool(none), maximum=2**31 - 1)
    box.setSpecialValueText(none)
    box.setValue(least - 1 if value is None else min(value, box.maximum()))
    return box


def number_in(box: QSpinBox) -> int | None:
    return None if box.specialValueText() and box.value() == box.minimum() else box.value()
