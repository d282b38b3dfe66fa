"""A page type's steps, and the inputs that they and the start addresses name."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QFrame, QWidget

from rowpick.language.wording import shortened
from rowpick.recipe.steps import Step
from rowpick_ui.building import step_edits
from rowpick_ui.commands import Command
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.selector_edit import SelectorEdit, TextEdit
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, button, heading, icon_button
from rowpick_ui.widgets.layouts import STRETCH, across, down, empty, holding


class StepRow(QFrame):
    def __init__(self, intents: Intents, position: int) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.verb, self.text = PlainLabel(), TextEdit("Text of the step", "selector")
        set_selector = partial(step_edits.set_selector, position)
        self.selector = SelectorEdit("Selector of the step", intents, set_selector)
        up = icon_button("up", "Do earlier", lambda: intents.edit(step_edits.move_up, position))
        up.setEnabled(position > 0)
        remove = partial(intents.edit, step_edits.remove, position)
        self.remove = icon_button("remove", "Remove the step", remove)
        top = across(self.verb, self.text, STRETCH, up, self.remove, spacing=4)
        set_opener = partial(step_edits.set_opener, position)
        self.opener = SelectorEdit("Selector of what opens the drop-down", intents, set_opener)
        self.setLayout(down(top, self.opener, self.selector, spacing=2, margin=6))
        self.text.entered.connect(lambda text: intents.edit(step_edits.set_text, position, text))

    def show_step(self, step: Step | None) -> None:
        self.setVisible(step is not None)
        if step is not None:
            self.verb.setText(_verb(step))
            self.text.setVisible(step.text is not None)
            self.text.show_text(step.text or "")
            self.selector.show_selector(step.selector)
            self.opener.show_selector(step.open)


class StepsSection(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self._list = intents, down(spacing=4)
        self.rows: list[StepRow] = []
        self.replay = intents.button_for(Command.REPLAY, "Do them here")
        self.setLayout(down(across(heading("Steps"), STRETCH, self.replay), self._list, spacing=4))

    def show_steps(self, steps: Sequence[Step]) -> None:
        self.setVisible(bool(steps))
        self.replay.setVisible(any(not step.brings_more for step in steps))
        for position in range(len(self.rows), len(steps)):
            self.rows.append(row := StepRow(self._intents, position))
            self._list.addWidget(row)
        for row, step in zip_longest(self.rows, steps):
            row.show_step(step)


class InputsSection(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self._list = intents, down(spacing=2)
        self._inputs: Mapping[str, tuple[str, ...]] = {}
        self.setLayout(self._list)
        self.hide()

    def show_inputs(self, inputs: Mapping[str, tuple[str, ...]]) -> None:
        if inputs == self._inputs:
            return
        self._inputs = inputs
        self.setVisible(bool(inputs))
        empty(self._list)
        for name, values in inputs.items():
            said = values[0] if len(values) == 1 else f"{len(values):,} values"
            caption = "Give a list…" if len(values) == 1 else "Edit the list…"
            edit = partial(self._intents.input_values_wanted.emit, name, values)
            labels = (heading(shortened(name, 20)), ElidedLabel(said, "muted"))
            self._list.addWidget(holding(across(*labels, button(caption, edit, "small"))))


def _verb(step: Step) -> str:
    if step.repeat:
        return "Click while rows come"
    verbs = {
        "click": "Click, if it is there" if step.optional else "Click",
        "type": "Type and enter" if step.enter else "Type",
        "choose": "Choose",
        "scroll": "Scroll while rows come",
        "wait": "Wait for",
        "each": "Open, and read each option" if step.open else "Read each choice",
    }
    return verbs[step.kind]
