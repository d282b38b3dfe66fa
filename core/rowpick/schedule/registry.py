"""Adding, listing and removing schedules, whichever scheduler this computer has."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rowpick.crawl.access import secret_hosts
from rowpick.credentials.secrets import is_stored
from rowpick.errors import RowpickError, WrongInput
from rowpick.export.output import Output
from rowpick.notify.addresses import keep_addresses
from rowpick.recipe.file import load_recipe
from rowpick.recipe.placeholders import SECRET
from rowpick.schedule.cron import Cron
from rowpick.schedule.job import ScheduledJob
from rowpick.schedule.launchd import Launchd
from rowpick.schedule.records import Record, all_records, forget_record, record_of
from rowpick.schedule.system import Scheduler
from rowpick.schedule.systemd import Systemd
from rowpick.schedule.task_scheduler import TaskScheduler

_CRON, _SYSTEMD = Cron(), Systemd()
_SCHEDULERS: dict[str, Scheduler] = {
    each.name: each for each in (TaskScheduler(), Launchd(), _SYSTEMD, _CRON)
}


@dataclass(frozen=True)
class Schedule:
    job: ScheduledJob
    scheduler: str
    is_registered: bool
    """False where the system has lost the job, or somebody has taken it out there."""

    @property
    def state(self) -> str:
        if self.is_registered:
            return f"Registered with {self.scheduler}."
        return f"No longer registered with {self.scheduler}: schedule it again."


def own_scheduler() -> Scheduler:
    """Chooses the scheduler that new jobs go to."""
    # The user's systemd ends when they log out, which on a server is most of the time.
    has_desktop = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    is_server = not has_desktop or "SSH_CONNECTION" in os.environ
    for each in _SCHEDULERS.values():
        leaves_it_to_cron = each is _SYSTEMD and is_server and _CRON.is_available()
        if not leaves_it_to_cron and each.is_available():
            return each
    raise WrongInput(
        "This computer has no Task Scheduler, launchd, systemd or cron that Rowpick can use."
    )


def schedules() -> list[Schedule]:
    found = {}
    for record in all_records():
        is_registered = _SCHEDULERS[record.scheduler].has(record.job.recipe)
        found[record.job.recipe] = Schedule(record.job, record.scheduler, is_registered)
    # A crontab may have been edited by hand, so it speaks for itself.
    for job in _jobs_in_crontab():
        found[job.recipe] = Schedule(job, _CRON.name, is_registered=True)
    return list(found.values())


def add_job(
    job: ScheduledJob, recipe_command: Sequence[str], notify: Sequence[str] = ()
) -> list[str]:
    """Registers the job in the place of the recipe's earlier one, which stays if that fails.

    The addresses to `notify` are kept in a private file, where its runs look for them.
    Returns a sentence for each secret that its runs will not find.
    """
    secrets = [*secret_hosts(load_recipe(job.recipe)), *SECRET.findall(" ".join(notify))]
    if job.output is not None:
        Output(job.output).check_for_later()
    if re.search(r"[\x00-\x1f\ud800-\udfff]", "".join([*recipe_command, *job.arguments()])):
        raise WrongInput("A schedule cannot name a path with a line break or a broken character.")
    scheduler, earlier = own_scheduler(), record_of(job.recipe)
    others = [each for each in _holders(job.recipe) if each is not scheduler]
    # The record comes first, since launchd starts the job at once to ask if a run is owed.
    Record(job, scheduler.name, tuple(recipe_command), job.latest_time(datetime.now())).save()
    try:
        scheduler.add(job, recipe_command)
    except RowpickError:
        _go_back(scheduler, job.recipe, earlier)
        raise
    for each in others:
        each.remove(job.recipe)
    keep_addresses(job.recipe, notify)
    return [
        _advice_on(name, scheduler)
        for name in dict.fromkeys(secrets)
        if not is_stored(name, has_keyring=scheduler.is_in_session)
    ]


def remove_job(recipe: Path) -> bool:
    """Returns whether the recipe had a job."""
    holders = _holders(recipe)
    for each in holders:
        each.remove(recipe)
    forget_record(recipe)
    return bool(holders)


def _holders(recipe: Path) -> list[Scheduler]:
    record = record_of(recipe)
    names = {record.scheduler} if record else set()
    if any(job.recipe == recipe for job in _jobs_in_crontab()):
        names.add(_CRON.name)
    return [
        each
        for name, each in _SCHEDULERS.items()
        if name in names or (each is not _CRON and each.has(recipe))
    ]


def _jobs_in_crontab() -> list[ScheduledJob]:
    """A user who is barred from cron can still have the other schedulers' jobs."""
    with suppress(RowpickError):
        return _CRON.jobs()
    return []


def _go_back(scheduler: Scheduler, recipe: Path, earlier: Record | None) -> None:
    if earlier is None:
        forget_record(recipe)
    else:
        earlier.save()
    # A crontab is written whole or not at all.
    if scheduler is not _CRON:
        with suppress(RowpickError):
            if earlier is not None and earlier.scheduler == scheduler.name:
                scheduler.add(earlier.job, earlier.command)
            else:
                scheduler.remove(recipe)


def _advice_on(secret: str, scheduler: Scheduler) -> str:
    option = "" if scheduler.is_in_session else " --in-file"
    return (
        f'Scheduled runs will not find the secret "{secret}" until you store it: '
        f"recipe secret set {secret}{option}"
    )
