"""Telling the user what a run has found: one message, which waits until it could be sent."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from rowpick.errors import RowpickError
from rowpick.language.wording import counted, shortened
from rowpick.notify.outbox import Outbox, Report, mark_of
from rowpick.notify.plain_text import on_one_line
from rowpick.store.problems import Problem
from rowpick.store.runs import Run

# The strictest of the chats takes 2,000 characters, the title included.
_LONGEST_BODY = 1700
_EARLIER_SHOWN = 3
_TEST = "This is a test. A message like it comes when a run raises an alarm or finds changes."


class Notifier:
    """Collects what a run has to tell, and sends it to each address as one message.

    Making one checks the addresses, and raises `WrongInput` for a bad one. With none, it does
    nothing, and Apprise is not loaded.
    """

    def __init__(self, addresses: Sequence[str], name: str, db_path: Path) -> None:
        self._name, self._db_path = shortened(on_one_line(name), 60), db_path
        self._run: Run | None = None
        self._unsaved: Outbox | None = None
        self._recipients = []
        if addresses:
            from rowpick.notify.sending import recipients_of

            self._recipients = recipients_of(addresses)

    def note_run(self, db: Database, run: Run) -> None:
        self._run = run
        if self._recipients:
            from rowpick.notify.reports import report_of

            # Comparing writes to temporary tables, and would leave a transaction open.
            with db.atomic():
                report = report_of(db, run)
            if report:
                self._keep(report)

    def note_failure(self, text: str) -> None:
        """Notes a failure that no finished run tells of."""
        if self._recipients:
            line = f"Alarm: {shortened(on_one_line(text), 500)}"
            self._keep(Report(f"{datetime.now():%Y-%m-%d %H:%M}", "a run failed", [line], True))

    @contextmanager
    def telling_of_failure(self) -> Iterator[None]:
        """Sends word of an error that ends the run, and lets it pass on."""
        try:
            yield
        except Exception as error:
            is_worded = isinstance(error, RowpickError)
            with suppress(RowpickError):
                self.note_failure(str(error) if is_worded else "Rowpick had a fault of its own.")
                self.send()
            raise

    def send(self) -> list[Problem]:
        """Sends what waits, also from earlier runs. Returns an alarm for each failed address."""
        if not self._recipients:
            return []
        from rowpick.notify.sending import Message, send_all

        outbox, messages = self._unsaved or Outbox.of(self._db_path), {}
        for recipient in self._recipients:
            if due := [each for each in outbox.reports if recipient.mark not in each.sent_to]:
                title = f"Rowpick, {self._name}: {due[-1].headline}"
                messages[recipient] = Message(title, _body(due), any(r.is_alarm for r in due))
        failures = send_all(messages)
        for report in outbox.reports:
            marks = (each.mark for each in messages if each not in failures)
            report.sent_to = sorted({*report.sent_to, *marks})
        waiting = [r for r in outbox.reports if any(f.mark not in r.sent_to for f in failures)]
        alarms = [f"{each} The next run tries again." for each in failures.values()]
        self._save(Outbox(waiting, alarms, mark_of(self._run) if self._run else ""))
        if self._unsaved:
            alarms = list(failures.values())
        return [Problem(True, each) for each in alarms]

    def _keep(self, report: Report) -> None:
        """It is on disk before anything else can fail, so that a killed run loses no news."""
        outbox = self._unsaved or Outbox.of(self._db_path)
        # A run that is retried or exported later replaces what it had to tell.
        others = (each for each in outbox.reports if not report.run or each.run != report.run)
        outbox.reports = [*others, report]
        self._save(outbox)

    def _save(self, outbox: Outbox) -> None:
        """A home folder that cannot be written to costs neither the message nor the export."""
        self._unsaved = outbox
        with suppress(RowpickError):
            outbox.save(self._db_path)
            self._unsaved = None


def check_addresses(addresses: Sequence[str]) -> None:
    """Raises `WrongInput` for an address that cannot work, or whose secret is missing."""
    Notifier(addresses, "", Path())


def send_test(addresses: Sequence[str], name: str) -> list[str]:
    """Returns a sentence for each address that did not get it."""
    from rowpick.notify.sending import Message, recipients_of, send_all

    message = Message(f"Rowpick, {shortened(on_one_line(name), 60)}: a test", [_TEST])
    return list(send_all(dict.fromkeys(recipients_of(addresses), message)).values())


def _body(reports: Sequence[Report]) -> list[str]:
    """The latest report comes first. All that are shown share the room."""
    shown = reports[::-1][: 1 + _EARLIER_SHOWN]
    lines: list[str] = []
    for place, report in enumerate(shown):
        room = (_LONGEST_BODY - sum(map(len, lines))) // (len(shown) - place)
        if len(reports) > 1:
            lines.append(f"{'Also, from' if place else 'From'} the run of {report.when}:")
        for line in report.lines:
            lines.append(shortened(line, max(room, 1)))
            if (room := room - len(line)) < 0:
                break
    if others := len(reports) - len(shown):
        runs = counted(others, "earlier run")
        lines.append(f"{runs} had news too, from {reports[0].when} on. The window shows them.")
    return lines
