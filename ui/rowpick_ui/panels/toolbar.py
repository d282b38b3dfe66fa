"""The toolbar."""

import re
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QToolBar, QToolButton

from rowpick.crawl.run.estimate import Estimate
from rowpick.crawl.run.progress import Progress
from rowpick_ui.commands import Command
from rowpick_ui.widgets.controls import PlainLabel, button, named
from rowpick_ui.widgets.layouts import across

_ESTIMATE_TIPS = {
    True: "What a run will take, going by these pages or the last run, at the delay in Settings",
    False: "A run takes at least this. The site does not say how many more pages there are",
}


class Toolbar(QToolBar):
    address_typed = Signal(str)

    def __init__(self, actions: Mapping[Command, QAction]) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.address = named("Address", QLineEdit())
        self.address.returnPressed.connect(self._enter)
        modes = [_button_for(actions[each], "switch") for each in Command if each.value.is_on]
        self.run = _button_for(actions[Command.RUN], "primary", "run")
        self.trial = _button_for(actions[Command.TRIAL], "")
        self.trial.setText("Trial run")
        self.estimate = named("What a run will take", PlainLabel(role="muted"))
        self.estimate.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.estimate.setIndent(6)
        # The modes must not shift under the pointer when it changes.
        self.estimate.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("at least 100,000 pages")
        )
        undo = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        actions[Command.UNDO].setIconText(Command.UNDO.caption)
        undo.setDefaultAction(actions[Command.UNDO])
        switch = QFrame()
        switch.setProperty("role", "switch")
        switch.setLayout(across(*modes, spacing=0, margin=1))

        self.addActions([actions[Command.BACK], actions[Command.FORWARD], actions[Command.RELOAD]])
        self.addWidget(self.address)
        self.addWidget(switch)
        self.addWidget(undo)
        self.addAction(actions[Command.REDO])
        for each in (self.estimate, self.trial, self.run):
            self.addWidget(each)

    def show_estimate(self, estimate: Estimate | None, progress: Progress | None) -> None:
        """During a run, the time that is left stands in its place."""
        if progress is not None:
            self.estimate.setText(re.sub(r" (?=\d)", "\n", progress.time_left))
            self.estimate.setToolTip("")
            return
        self.estimate.setText(str(estimate or "").replace(", ", "\n"))
        self.estimate.setToolTip(_ESTIMATE_TIPS[estimate.is_known] if estimate else "")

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
