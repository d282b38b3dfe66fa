"""The menus and the keys, made from the table of commands and kept in step with the state."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from rowpick_ui.commands import Command
from rowpick_ui.look.icons import icon
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.widgets.controls import as_caption


def make_actions(window: QMainWindow, perform: Callable[[Command], None]) -> dict[Command, QAction]:
    """Give each command an action, in its place in the window's menus."""
    actions, modes = {}, QActionGroup(window)
    for command in Command:
        spec = command.value
        action = actions[command] = QAction(spec.name, window, toolTip=spec.help)
        action.setShortcuts(_shortcuts(spec.keys))
        action.triggered.connect(lambda *_, command=command: perform(command))
        if spec.icon:
            action.setIcon(icon(spec.icon))
        if spec.is_on is not None:
            modes.addAction(action).setCheckable(True)
    menus: dict[str, QMenu] = {}
    for place, group in groupby(Command, lambda command: command.value.menu):
        if place is not None and place[0] not in menus:
            menus[place[0]] = window.menuBar().addMenu(place[0])
        holder = window if place is None else menus[place[0]]
        holder.addActions([actions[command] for command in group])
        if isinstance(holder, QMenu):
            holder.addSeparator()
    return actions


def update_actions(actions: dict[Command, QAction], state: WindowState) -> None:
    for command, action in actions.items():
        spec = command.value
        action.setText(f"{spec.name} {as_caption(spec.detail(state) or '')}".rstrip())
        action.setEnabled(spec.when(state))
        if spec.is_on is not None and spec.when(state) and spec.is_on(state):
            action.setChecked(True)


def _shortcuts(keys: str) -> list[QKeySequence]:
    found: list[QKeySequence] = []
    for key in keys.split():
        if key.startswith("<"):
            found += QKeySequence.keyBindings(QKeySequence.StandardKey[key.strip("<>")])
        else:
            found.append(QKeySequence(key))
    return list(dict.fromkeys(found))
