"""The toolbar."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QToolBar

from rowpick_ui.commands import Command
from rowpick_ui.widgets.controls import button, named
from rowpick_ui.widgets.layouts import across


class Toolbar(QToolBar):
    address_typed = Signal(str)

    def __init__(self, actions: Mapping[Command, QAction]) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.address = named("Address", QLineEdit())
        self.address.returnPressed.connect(self._enter)
        modes = [_button_for(actions[each], "switch") for each in Command if each.value.is_on]
        self.run = _button_for(actions[Command.RUN], "primary", "run")
        switch = QFrame()
        switch.setProperty("role", "switch")
        switch.setLayout(across(*modes, spacing=0, margin=1))

        self.addActions([actions[Command.BACK], actions[Command.FORWARD], actions[Command.RELOAD]])
        self.addWidget(self.address)
        self.addWidget(switch)
        self.addActions([actions[Command.UNDO], actions[Command.REDO]])
        self.addWidget(self.run)

    def show_address(self, address: str) -> None:
        if not (self.address.hasFocus() and self.address.isModified()):
            self.address.setText(address)
            self.address.setCursorPosition(0)

    def start_typing(self) -> None:
        self.address.setFocus()
        self.address.selectAll()

    def _enter(self) -> None:
        self.address.setModified(False)
        self.address_typed.emit(self.address.text())


def _button_for(action: QAction, role: str, icon_name: str = "") -> QPushButton:
    made = button(action.iconText(), action.trigger, role, icon_name)
    made.setCheckable(action.isCheckable())
    made.setAutoExclusive(action.isCheckable())
    made.setMinimumWidth(78)
    made.setToolTip(f"{action.toolTip()} ({action.shortcut().toString()})")
    action.enabledChanged.connect(made.setEnabled)
    action.toggled.connect(made.setChecked)
    return made
