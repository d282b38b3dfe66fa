"""A page type's steps, and the inputs that they and the start addresses name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from rowpick.recipe.steps import Step
from rowpick.wording import shortened
from rowpick_ui.building import step_edits
from rowpick_ui.building.edits import Change, Edit
from rowpick_ui.commands import Command
from rowpick_ui.panels.selector_edit import SelectorEdit, TextEdit
from rowpick_ui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    PlainLabel,
    across,
    button,
    down,
    holding,
    icon_button,
)


class StepRow(QFrame):
    requested = Signal(Edit)

    def __init__(self, position: int) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.verb = PlainLabel()
        self.text = TextEdit("Text of the step", "selector")
        self.selector = SelectorEdit(
            "Selector of the step", partial(step_edits.set_selector, position)
        )
        up = icon_button("up", "Do earlier", partial(self._request, step_edits.move_up, position))
        up.setEnabled(position > 0)
        self.remove = icon_button(
            "remove", "Remove the step", partial(self._request, step_edits.remove, position)
        )
        self.setLayout(
            down(
                across(self.verb, self.text, STRETCH, up, self.remove, spacing=4),
                self.selector,
                spacing=2,
                margin=6,
            )
        )
        self.text.entered.connect(partial(self._request, step_edits.set_text, position))
        self.selector.requested.connect(self.requested)

    def show_step(self, step: Step) -> None:
        self.verb.setText(_verb(step))
        self.text.setVisible(step.text is not None)
        self.text.show_text(step.text or "")
        self.selector.setVisible(step.selector is not None)
        if step.selector is not None:
            self.selector.show_selector(step.selector, in_row=False)

    def _request(self, edit: Callable[..., Change], *arguments: object) -> None:
        self.requested.emit(Edit(partial(edit, *arguments)))


class StepsSection(QWidget):
    requested = Signal(Edit)
    commanded = Signal(Command)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[StepRow] = []
        self._list = down(spacing=4)
        self.replay = button("Do them here", partial(self.commanded.emit, Command.REPLAY), "small")
        self.setLayout(
            down(
                across(PlainLabel("Steps", "heading"), STRETCH, self.replay), self._list, spacing=4
            )
        )

    def show_steps(self, steps: Sequence[Step]) -> None:
        self.setVisible(bool(steps))
        self.replay.setVisible(any(not step.brings_more for step in steps))
        while len(self.rows) < len(steps):
            self.rows.append(StepRow(len(self.rows)))
            self.rows[-1].requested.connect(self.requested)
            self._list.addWidget(self.rows[-1])
        for position, row in enumerate(self.rows):
            row.setVisible(position < len(steps))
            if position < len(steps):
                row.show_step(steps[position])


class InputsSection(QWidget):
    values_wanted = Signal(str, object)
    """With the name of an input, and the values that it has."""

    def __init__(self) -> None:
        super().__init__()
        self._inputs: Mapping[str, tuple[str, ...]] = {}
        self._lines: list[QWidget] = []
        self._list = down(spacing=2)
        self.setLayout(self._list)
        self.hide()

    def show_inputs(self, inputs: Mapping[str, tuple[str, ...]]) -> None:
        if inputs == self._inputs:
            return
        self._inputs = inputs
        self.setVisible(bool(inputs))
        while self._lines:
            self._lines[-1].hide()
            self._lines.pop().deleteLater()
        for name, values in inputs.items():
            said = values[0] if len(values) == 1 else f"{len(values):,} values"
            line = across(PlainLabel(shortened(name, 20), "heading"))
            line.addWidget(ElidedLabel(said, "muted"), 1)
            caption = "Give a list…" if len(values) == 1 else "Edit the list…"
            line.addWidget(button(caption, partial(self.values_wanted.emit, name, values), "small"))
            self._lines.append(holding(line))
            self._list.addWidget(self._lines[-1])


def _verb(step: Step) -> str:
    if step.repeat:
        return "Click while rows come"
    verbs = {
        "click": "Click, if it is there" if step.optional else "Click",
        "type": "Type and enter" if step.enter else "Type",
        "choose": "Choose",
        "scroll": "Scroll while rows come",
        "wait": "Wait for",
    }
    return verbs[step.kind]
