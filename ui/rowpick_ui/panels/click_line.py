"""The part of a column's card that shows what is clicked in each row first."""

from PySide6.QtWidgets import QWidget

from rowpick.document.selecting.selectors import Selector
from rowpick.recipe.fields import Field
from rowpick_ui.building import row_clicks
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.selector_edit import SelectorEdit
from rowpick_ui.widgets.controls import PlainLabel, button
from rowpick_ui.widgets.layouts import STRETCH, across, down


class ClickLine(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self._page_name, self._column = intents, "", ""
        self.selector = SelectorEdit("What is clicked", intents, self._set_selector)
        self.again = button("Try it", self._try, "small", tip="Click in a few rows, to pick more")
        self.remove = button("Remove the click", self._remove, "small")
        label = PlainLabel(role="muted")
        label.setText("Clicks in each row")
        heading = across(label, STRETCH, self.again, self.remove, spacing=4)
        self.setLayout(down(heading, self.selector, spacing=3))

    def show_click(self, page_name: str, column: str, field: Field) -> None:
        self._page_name, self._column = page_name, column
        self.setVisible(field.click is not None)
        self.selector.show_selector(field.click, in_row=True)

    def _set_selector(self, selector: Selector, context: EditContext) -> Change:
        return row_clicks.set_click(self._column, selector, context)

    def _try(self) -> None:
        self._intents.edit(row_clicks.try_again, self._page_name, self._column, infers=True)

    def _remove(self) -> None:
        self._intents.edit(row_clicks.remove_click, self._column)
