"""Running a recipe every hour, day or week."""

from collections.abc import Sequence
from datetime import time
from pathlib import Path

from PySide6.QtCore import QTime
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QTimeEdit, QWidget

from rowpick.schedule import (
    DAYS,
    Job,
    add_job,
    has_cron,
    remove_job,
    scheduled_jobs,
    task_scheduler_command,
)
from rowpick_ui.dialogs.form import FormDialog, choice, form, hint, lines

_EVERY = {None: "Never by itself", "hour": "Every hour", "day": "Every day", "week": "Every week"}
_EXPORTS = {
    None: "No export",
    ".xlsx": "A dated Excel file",
    ".csv": "A dated CSV file",
    ".json": "A dated JSON file",
}


def ask_schedule(parent: QWidget, recipe: Path, recipe_command: Sequence[str]) -> str | None:
    """Hands the job to cron. Returns a sentence about what is now scheduled."""
    jobs = scheduled_jobs()
    own = next(
        (job for job in jobs if job.recipe == recipe),
        Job(recipe, "day", output=recipe.with_name(f"{recipe.stem}-{{date}}.xlsx")),
    )
    every, day = choice(_EVERY, own.every), choice({each: each.title() for each in DAYS}, own.day)
    at = QTimeEdit(QTime(own.at.hour, own.at.minute))
    at.setDisplayFormat("HH:mm")
    export = choice(_EXPORTS, own.output and own.output.suffix)
    command = lines((), "The command for Task Scheduler", height=90)
    command.setReadOnly(True)
    command.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)

    def job() -> Job | None:
        ending, output = export.currentData(), own.output
        if ending != (output and output.suffix):
            output = ending and recipe.with_name(f"{recipe.stem}-{{date}}{ending}")
        when = time(at.time().hour(), at.time().minute())
        return (
            Job(recipe, every.currentData(), when, day.currentData(), output)
            if every.currentData()
            else None
        )

    def show() -> None:
        day.setEnabled(every.currentData() == "week")
        wanted = job()
        command.setPlainText(task_scheduler_command(wanted, recipe_command) if wanted else "")

    def save() -> str:
        if not has_cron():
            QGuiApplication.clipboard().setText(command.toPlainText())
            return "The command is copied. Paste it into a Command Prompt."
        if (wanted := job()) is None:
            remove_job(recipe)
            return "The recipe is not scheduled."
        add_job(wanted, recipe_command)
        return f"Scheduled. {wanted}"

    for signal in (every.activated, day.activated, at.timeChanged, export.activated):
        signal.connect(show)
    show()
    others = "".join(f"\n{each}" for each in jobs if each.recipe != recipe)
    advice = "The computer must be on. The start screen tells you of alarms and changes."
    body = form(
        ("Run", every), ("On", day), ("At", at), ("Beside the recipe, write", export), hint(advice)
    )
    if others:
        body.addRow(hint(f"Also scheduled:{others}"))
    if not has_cron():
        body.addRow(
            hint(
                "This computer has no cron. On Windows, this command hands the job to Task "
                "Scheduler:"
            )
        )
        body.addRow(command)
    return FormDialog(parent, "Schedule", body, "Save" if has_cron() else "Copy the command").ask(
        save
    )
