"""A selector that can be read, typed, switched between CSS and XPath, and copied."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from rowpick.document.selecting.selectors import Notation, Selector, notation_of
from rowpick.infer import as_css, as_xpath
from rowpick.language.wording import shortened
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import as_caption, as_tooltip, button, icon_button, mistake_label
from rowpick_ui.widgets.layouts import across, down


class TextEdit(QLineEdit):
    """Shows a text of the recipe, without ever wiping out what the user is typing into it."""

    entered = Signal(str)
    reverted = Signal()

    def __init__(self, name: str, role: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._revert()

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._revert()
        else:
            super().keyPressEvent(event)

    def _revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self.reverted.emit()

    def _finish(self) -> None:
        if self.text().strip() == self._shown:
            self._revert()
        else:
            self.entered.emit(self.text().strip())


class SelectorEdit(QWidget):
    """A box for a selector. `edit` makes the change for one that the user has entered."""

    def __init__(
        self, name: str, intents: Intents, edit: Callable[[Selector, EditContext], Change]
    ) -> None:
        super().__init__()
        self._intents, self._edit = intents, edit
        self._other_notation: str | None = None
        self.text = TextEdit(name, "selector")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.text.setFont(font)
        self.mistake = mistake_label()
        self.notation = button("CSS", self._switch, "small")
        self.notation.setFixedWidth(self.fontMetrics().horizontalAdvance("XPath") + 20)
        self.copy = icon_button("copy", "Copy the selector", self._copy)
        self.setLayout(down(across(self.text, self.notation, self.copy, spacing=3), self.mistake))
        self.text.entered.connect(lambda text: self._request(_from_text(text)))
        self.text.reverted.connect(self.mistake.hide)

    def show_selector(self, selector: Selector | None, *, in_row: bool = False) -> None:
        self.setVisible(selector is not None)
        if selector is None:
            return
        text = selector if isinstance(selector, str) else json.dumps(selector, ensure_ascii=False)
        self.text.show_text(text)
        self.text.setToolTip(as_tooltip(text))
        notation = notation_of(text) if isinstance(selector, str) else Notation.JSONPATH
        is_chain = not isinstance(selector, str)
        self.notation.setText("Chain" if is_chain else notation.value.replace("JSONPath", "JSON"))
        other, convert = ("XPath", as_xpath) if notation is Notation.CSS else ("CSS", as_css)
        converted = None if notation is Notation.JSONPATH else convert(text, in_row=in_row)
        self._other_notation = converted
        self.notation.setEnabled(converted is not None)
        tip = f"Switch to {other}" if converted else f"{other} cannot say the same"
        self.notation.setToolTip(tip)

    def offer(self, selectors: Sequence[str]) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for selector in selectors:
            menu.addAction(as_caption(shortened(selector, 90)), partial(self._request, selector))
        if not selectors:
            menu.addAction("No other selector fits as well").setEnabled(False)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _switch(self) -> None:
        if self._other_notation is not None:
            self._request(self._other_notation)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.text())

    def _request(self, selector: Selector) -> None:
        self._intents.edit(self._edit, selector, on_mistake=self.mistake.say)


def _from_text(text: str) -> Selector:
    """A chain is typed as in a recipe. `[data-id]` begins the same way, and is CSS."""
    with suppress(ValueError):
        steps = json.loads(text)
        if isinstance(steps, list) and all(isinstance(step, str) for step in steps):
            return tuple(steps)
    return text
