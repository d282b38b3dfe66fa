"""The toolbar."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QToolBar

from rowpick_ui.actions import Actions
from rowpick_ui.look.widgets import across, button


class Toolbar(QToolBar):
    address_typed = Signal(str)

    def __init__(self, actions: Actions) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.address = QLineEdit()
        self.address.setAccessibleName("Address")
        self.address.returnPressed.connect(self._enter)
        self.browse = _button_for(actions.browse, "switch")
        self.pick = _button_for(actions.pick, "switch")
        self.record = _button_for(actions.record, "switch")
        self.run = _button_for(actions.run, "primary", "run")
        switch = QFrame()
        switch.setProperty("role", "switch")
        switch.setLayout(across(self.browse, self.pick, self.record, spacing=0, margin=1))

        self.addActions([actions.back, actions.forward, actions.reload])
        self.addWidget(self.address)
        self.addWidget(switch)
        self.addActions([actions.undo, actions.redo])
        self.addWidget(self.run)
        actions.type_address.triggered.connect(self._start_typing)

    def show_address(self, address: str) -> None:
        if not (self.address.hasFocus() and self.address.isModified()):
            self.address.setText(address)
            self.address.setCursorPosition(0)

    def _start_typing(self) -> None:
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
