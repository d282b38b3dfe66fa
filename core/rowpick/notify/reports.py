"""The words of a message: a run's alarms, its counts, and its first few changed rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlite_utils import Database

from rowpick.audit.receipt import receipt_of
from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.differences import first_difference
from rowpick.language.wording import counted, shortened
from rowpick.notify.outbox import Report, mark_of
from rowpick.notify.plain_text import on_one_line
from rowpick.store.history.changes import Comparison, RowChange
from rowpick.store.history.related_runs import run_before
from rowpick.store.problems import has_alarm, problems_of
from rowpick.store.runs import Run
from rowpick.store.table.results import columns_of, read_rows
from rowpick.web.addresses import is_web

_KINDS = ("changed", "added", "removed")
_ALARMS_SHOWN, _ROWS_SHOWN, _CELLS_SHOWN = 3, 6, 4
_LONGEST_VALUE, _LONGEST_LINE = 80, 400
_RUNS_LOOKED_BACK = 50


def report_of(db: Database, run: Run) -> Report | None:
    """What a finished run has to tell, if it raised an alarm or found changes."""
    alarms = list(dict.fromkeys(each.message for each in problems_of(db, run) if each.is_alarm))
    lines = [shortened(on_one_line(f"Alarm: {each}"), _LONGEST_LINE) for each in alarms]
    earlier = _sound_run_before(db, run)
    conditions = run.recipe.conditions
    if conditions and (earlier is None or earlier.recipe.conditions != conditions):
        # A price that is under the limit from the start is news as well.
        columns, lead = columns_of(db, run), "With no earlier run under these conditions"
        changes: Iterable[RowChange] = (RowChange("added", row, {}) for row in read_rows(db, run))
    elif earlier is not None:
        changes = comparison = Comparison(db, earlier, run)
        columns, lead = comparison.columns, f"Since {earlier.started_text}"
    else:
        changes, columns, lead = (), [], ""
    counts, rows = _listed(changes, columns, run.recipe.key)
    if not alarms and not counts:
        return None
    lines[_ALARMS_SHOWN:] = [on_one_line(receipt_of(db, run)[0])]
    if counts:
        is_sure = not alarms and not (earlier and has_alarm(db, earlier))
        lines += [f"{lead}: {counts}{'' if is_sure else ', which an alarm puts in doubt'}.", *rows]
    headline = counted(len(alarms), "alarm") if alarms else counts
    return Report(run.started_text, headline, lines, bool(alarms), mark_of(run))


def _sound_run_before(db: Database, run: Run) -> Run | None:
    """Rows that a run with an alarm has missed are not news when they come back."""
    earlier = latest = run_before(db, run)
    for _ in range(_RUNS_LOOKED_BACK):
        if earlier is None:
            break
        if not has_alarm(db, earlier):
            return earlier
        earlier = run_before(db, earlier)
    return latest


def _listed(
    changes: Iterable[RowChange], columns: list[str], key: Sequence[str]
) -> tuple[str, list[str]]:
    """The counts, and a line for each of the first few rows, among which each kind has its turn."""
    counts, firsts = Counter[str](), defaultdict[str, list[RowChange]](list)
    for change in changes:
        counts[change.kind] += 1
        if counts[change.kind] <= _ROWS_SHOWN:
            firsts[change.kind].append(change)
    in_turns = (row for n in range(_ROWS_SHOWN) for kind in _KINDS for row in firsts[kind][n:][:1])
    shown = sorted(islice(in_turns, _ROWS_SHOWN), key=lambda row: _KINDS.index(row.kind))
    lines = [f"{row.kind.title()}: {'; '.join(_cells(row, columns, key))}" for row in shown]
    lines = [shortened(on_one_line(line), _LONGEST_LINE) for line in lines]
    if others := counts.total() - len(shown):
        lines.append(f"And {counted(others, 'other row')}.")
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in _KINDS if counts[kind]), lines


def _cells(row: RowChange, columns: list[str], key: Sequence[str]) -> Iterator[str]:
    """What names the row, then its news, and last its address."""
    cells = dict(zip(columns, row.values, strict=True))
    others = {name: as_text(cells[name]) for name in (*key, *columns) if name in cells}
    others = {name: text for name, text in others.items() if text and name not in row.before}
    words = [name for name, text in others.items() if not is_web(text)]
    for place, name in enumerate(words[: 1 if row.before else _CELLS_SHOWN]):
        yield f"{shortened(name)}: " * (place > 0) + shortened(others[name], _LONGEST_VALUE)
    for name, old in islice(row.before.items(), _CELLS_SHOWN):
        yield f"{shortened(name)}: {_old_and_new(old, cells[name])}"
    if more := list(row.before)[_CELLS_SHOWN:]:
        yield f"and {counted(len(more), 'other column')}"
    yield from islice(filter(is_web, others.values()), 1)


def _old_and_new(old: Json, new: Json) -> str:
    texts = [as_text(old), as_text(new)]
    if max(map(len, texts)) > _LONGEST_VALUE:
        pieces = first_difference(texts[0], texts[1], before=25, longest=35)
        texts = ["".join(p.text for p in pieces if p.kind != other) for other in ("new", "old")]
    return " → ".join(text or "(empty)" for text in texts)
