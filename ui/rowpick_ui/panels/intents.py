"""The way from the panels to the window."""

from collections.abc import Callable
from typing import TypeVarTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QPushButton

from rowpick_ui.building.edits import Change, Edit, EditContext
from rowpick_ui.commands import Command
from rowpick_ui.widgets.controls import button

_Ts = TypeVarTuple("_Ts")


class Intents(QObject):
    """Carries what the user asks for. All panels share one, and the window listens to it."""

    edited = Signal(Edit)
    commanded = Signal(Command)
    purpose_chosen = Signal(object)
    page_type_chosen = Signal(str)
    suggestion_chosen = Signal(int)
    column_selected = Signal(str)
    column_options_wanted = Signal(str)
    conditions_wanted = Signal(str)
    """This names the column to start with, or is empty."""
    input_values_wanted = Signal(str, object)
    alternatives_wanted = Signal(object, object)
    """This names a column, or None for the rows, and the `SelectorEdit` that will offer them."""

    def edit(
        self,
        make: Callable[[*_Ts, EditContext], Change],
        *arguments: *_Ts,
        infers: bool = False,
        on_mistake: Callable[[str], None] | None = None,
    ) -> None:
        self.edited.emit(Edit(lambda context: make(*arguments, context), infers, on_mistake))

    def button_for(self, command: Command, caption: str = "", icon_name: str = "") -> QPushButton:
        caption = caption or command.caption
        return button(caption, lambda: self.commanded.emit(command), "small", icon_name)
