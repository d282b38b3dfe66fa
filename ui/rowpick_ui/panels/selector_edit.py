"""A selector that can be read, typed, switched between CSS and XPath, and copied."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontDatabase, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QTextEdit, QWidget

from rowpick.document.selecting.selectors import Notation, Selector, notation_of
from rowpick.infer import as_css, as_xpath
from rowpick.language.wording import shortened
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import as_caption, button, icon_button, mistake_label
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
        return _claims_escape(event) or super().event(event)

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


class SelectorText(QTextEdit):
    """Works as a `TextEdit` does, but wraps and grows, so that a selector can be read whole."""

    entered = Signal(str)
    reverted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setProperty("role", "selector")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(12)
        self.setFont(font)
        self._shown = ""
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def text(self) -> str:
        """`toPlainText` would turn a no-break space, which an XPath may look for, into a space."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._revert()

    def event(self, event: QEvent) -> bool:
        return _claims_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._revert()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason and self.document().isModified():
            self._finish()

    def _fit(self) -> None:
        line = self.fontMetrics().height() + 2 * self.document().documentMargin()
        self.setFixedHeight(round(max(self.document().size().height(), line)) + 2)

    def _revert(self) -> None:
        self.setPlainText(self._shown)
        self.reverted.emit()

    def _finish(self) -> None:
        self.document().setModified(False)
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
        self.text = SelectorText(name)
        self.mistake = mistake_label()
        self.notation = button("CSS", self._switch, "small")
        self.notation.setFixedWidth(self.fontMetrics().horizontalAdvance("XPath") + 20)
        self.copy = icon_button("copy", "Copy the selector", self._copy)
        line = across(self.text, self.notation, self.copy, spacing=3)
        for control in (self.notation, self.copy):
            line.setAlignment(control, Qt.AlignmentFlag.AlignTop)
        self.setLayout(down(line, self.mistake))
        self.text.entered.connect(lambda text: self._request(_from_text(text)))
        self.text.reverted.connect(self.mistake.hide)

    def show_selector(self, selector: Selector | None, *, in_row: bool = False) -> None:
        self.setVisible(selector is not None)
        if selector is None:
            return
        text = selector if isinstance(selector, str) else json.dumps(selector, ensure_ascii=False)
        self.text.show_text(text)
        notation = notation_of(text) if isinstance(selector, str) else Notation.JSONPATH
        is_chain = not isinstance(selector, str)
        self.notation.setText("Chain" if is_chain else notation.value.replace("JSONPath", "JSON"))
        other, convert = ("XPath", as_xpath) if notation is Notation.CSS else ("CSS", as_css)
        can_convert = text and notation is not Notation.JSONPATH
        converted = convert(text, in_row=in_row) if can_convert else None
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


def _claims_escape(event: QEvent) -> bool:
    """The window has a command on that key, which would come first."""
    is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
    if is_claimed := is_escape and event.type() == QEvent.Type.ShortcutOverride:
        event.accept()
    return is_claimed


def _from_text(text: str) -> Selector:
    """A chain is typed as in a recipe. `[data-id]` begins the same way, and is CSS."""
    with suppress(ValueError):
        steps = json.loads(text)
        if isinstance(steps, list) and all(isinstance(step, str) for step in steps):
            return tuple(steps)
    return text
