"""Running a recipe every hour, day or week."""

from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QTimeEdit, QWidget

from rowpick.notify.addresses import keep_addresses
from rowpick.schedule.attempts import last_attempt
from rowpick.schedule.job import DAYS, ScheduledJob
from rowpick.schedule.lapses import report_lapses
from rowpick.schedule.registry import Schedule, add_job, remove_job, schedules
from rowpick_ui.dialogs.form import FormDialog, form, hint
from rowpick_ui.dialogs.notifications import AddressBox, HeightFitter
from rowpick_ui.widgets.controls import PlainLabel, heading
from rowpick_ui.widgets.inputs import choice
from rowpick_ui.widgets.message_boxes import tell

_EVERY = {None: "Never by itself", "hour": "Every hour", "day": "Every day", "week": "Every week"}
_EXPORTS = {
    ".xlsx": "A dated Excel file",
    ".csv": "A dated CSV file",
    ".json": "A dated JSON file",
}
_ADVICE = (
    "Rowpick need not be open. A run that is missed while the computer is off or asleep is made "
    "up for. The start screen tells you of alarms and changes."
)
_OTHERS_SHOWN = 5


def ask_schedule(parent: QWidget, recipe: Path, recipe_command: Sequence[str]) -> str | None:
    """Hands the job to the system's scheduler. Returns a sentence about what is now scheduled."""
    report_lapses(datetime.now())
    others = {each.job.recipe: each for each in schedules()}
    schedule = others.pop(recipe, None)
    own = schedule.job if schedule else ScheduledJob(recipe, "day", output=_dated(recipe, ".xlsx"))
    every, day = choice(_EVERY, own.every), choice({each: each.title() for each in DAYS}, own.day)
    at = QTimeEdit(QTime(own.at.hour, own.at.minute))
    at.setDisplayFormat("HH:mm")
    exports = {None: "No export"} | {_dated(recipe, end): text for end, text in _EXPORTS.items()}
    if own.output is not None:
        # `recipe schedule` may have named any file.
        exports.setdefault(own.output, own.output.name)
    outputs = list(exports)
    export = choice(dict(enumerate(exports.values())), outputs.index(own.output))
    addresses = AddressBox(recipe)

    def enable() -> None:
        day.setEnabled(every.currentData() == "week")
        for each in (at, export):
            each.setEnabled(every.currentData() is not None)

    def save() -> str:
        notify = addresses.checked()
        if every.currentData() is None:
            remove_job(recipe)
            keep_addresses(recipe, notify)
            return "The recipe is not scheduled."
        when, output = time(at.time().hour(), at.time().minute()), outputs[export.currentIndex()]
        job = ScheduledJob(recipe, every.currentData(), when, day.currentData(), output)
        if advice := add_job(job, recipe_command, notify):
            tell(dialog, "\n\n".join(advice))
        return f"Scheduled. {job}"

    every.currentIndexChanged.connect(enable)
    enable()
    body = form(
        _state_of(schedule),
        ("Run", every),
        ("On", day),
        ("At", at),
        ("Beside the recipe, write", export),
        hint(_ADVICE),
    )
    if others:
        lines = [f"{path.name}: {each.job.when}" for path, each in others.items()]
        more = ["…"] if lines[_OTHERS_SHOWN:] else []
        body.addRow(hint("\n".join(["Also scheduled:", *lines[:_OTHERS_SHOWN], *more])))
    body.addRow(heading("Also send word of alarms and changes to"))
    body.addRow(addresses)
    dialog = FormDialog(parent, "Schedule", body, "Save")
    HeightFitter(dialog)
    return dialog.ask(save)


def _state_of(schedule: Schedule | None) -> PlainLabel:
    if schedule is None:
        return PlainLabel("This recipe is not scheduled.", wraps=True)
    attempt = last_attempt(schedule.job.recipe) or "No run yet."
    text = f"{schedule.job.when}. {schedule.state}\n{attempt}"
    return PlainLabel(text, "" if schedule.is_registered else "error", wraps=True)


def _dated(recipe: Path, ending: str) -> Path:
    return recipe.with_name(f"{recipe.stem}-{{date}}{ending}")
