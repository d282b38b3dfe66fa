"""The few plain lines that say what a run got, and how it knows that this is all."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.audit.audited_pages import IN_CHAINS
from rowpick.extract.following.next_page import PagingEnd
from rowpick.language.wording import counted
from rowpick.recipe.starts import count_beyond_limit
from rowpick.store.problems import has_alarm, problems_of
from rowpick.store.runs import Run, all_runs
from rowpick.store.table.results import count_rows, count_unwanted

_UNREAD = {
    "misfit": "that did not fit",
    "refused": "that the site refused",
    "barred": "that robots.txt bars",
    "login": "that needed a login",
    "gone": "that the site does not have",
    "failed": "that failed",
    "waiting": "that the run did not reach",
    "beyond": "beyond the limits on depth",
}
_CUT_SHORT = {"failed": "a page failed", "waiting": "the run stopped before the last page"}


def receipt_of(db: Database, run: Run) -> list[str]:
    lines = (_verdict(db, run), _pages(db, run), *_paging(db, run), _left_out(db, run))
    return [line for line in lines if line]


def _verdict(db: Database, run: Run) -> str:
    rows = count_rows(db, run)
    alarms = {each.message for each in problems_of(db, run) if each.is_alarm}
    state = f"Not complete ({counted(len(alarms), 'alarm')})" if alarms else "Complete"
    said = counted(rows, "row")
    if run.is_trial:
        doubt = f" ({counted(len(alarms), 'alarm')})" if alarms else ""
        return f"Only a trial{doubt}: {said} from a few pages."
    if not run.is_finished:
        return f"Not finished: {said} so far."
    if tally := db.table("runs").get(run.id)["tally"]:
        name, read, stated = json.loads(tally)
        if read != rows:
            said += f'; "{name}" gave {read:,}'
        said += ", as the site says" if read == stated else f", and the site says {stated:,}"
    return f"{state}: {said}."


def _pages(db: Database, run: Run) -> str:
    query = (
        "select case reached_by when 'download' then null when 'reveal' then 0 else page_type end, "
        "count(*) from pages "
        "where run = ? and state = 'done' and coalesce(final_url, file) is not null "
        # The way from one of a page's choices to the next is no page.
        "and coalesce(content_type, '') not like '%; choice=0,%' group by 1"
    )
    counts = dict(db.execute(query, [run.id]))
    parts = [_pages_called(name, counts[name]) for name in run.recipe.pages if name in counts]
    parts += [counted(counts[0], "click")] if 0 in counts else []
    parts += [counted(counts[None], "file")] if None in counts else []
    source = " from saved copies" if run.is_offline else ""
    return f"Read{source}: {', '.join(parts) or 'no page'}."


def _pages_called(name: str, count: int) -> str:
    """Such as "20 post pages", or for a list that is named after its rows "4 pages of posts"."""
    is_plural = name.endswith("s") and not name.endswith(("ss", "us"))
    return f"{counted(count, 'page')} of {name}" if is_plural else counted(count, f"{name} page")


def _paging(db: Database, run: Run) -> list[str]:
    """Says why paging ended, going by the last page of each chain."""
    paged = [name for name, page in run.recipe.pages.items() if page.is_paged]
    # SQLite takes the bare columns from the row that has the maximum.
    query = f"select state, paging_end, max(hop) from pages where {IN_CHAINS}"
    lines = []
    for name in paged:
        ends = db.execute(f"{query} group by coalesce(chain, id)", [run.id, name])
        reasons = Counter(_reason(state, end) for state, end, _ in ends)
        if reasons:
            said = [
                reason if reasons.total() == 1 else f"{reason} ({counted(count, 'list')})"
                for reason, count in reasons.most_common()
            ]
            subject = "Paging" if len(paged) == 1 else f'Paging of "{name}"'
            lines.append(f"{subject} ended: {'; '.join(said)}.")
    return lines


def _reason(state: str, end: str | None) -> str:
    reason = _CUT_SHORT.get(state) or end or PagingEnd.NO_MORE_CAME
    return re.sub("^it ", "the last page ", re.sub("^its ", "the last page's ", reason))


def _left_out(db: Database, run: Run) -> str:
    counts: Counter[str] = Counter()
    for state, cause, status, count in db.execute(
        "select state, cause, status, count(*) from pages where run = ? "
        "and state in ('failed', 'waiting', 'beyond', 'unsafe') group by 1, 2, 3",
        [run.id],
    ):
        counts[cause if cause in _UNREAD else "gone" if status in (404, 410) else state] += count
    parts = [f"{counted(counts[key], 'page')} {why}" for key, why in _UNREAD.items() if counts[key]]
    if beyond := sum(count_beyond_limit(run.recipe, name) for name in run.recipe.pages):
        parts.append(f'{counted(beyond, "page")} beyond the "max_pages" limit')
    if counts["unsafe"]:
        parts.append(f"{counted(counts['unsafe'], 'link')} that may change something")
    query = "select count(*) from withheld where run = ? and reason = 'double'"
    if doubles := db.execute(query, [run.id]).fetchone()[0]:
        parts.append(f"{counted(doubles, 'row')} that came twice")
    if unwanted := count_unwanted(db, run):
        conditions = " and ".join(map(str, run.recipe.conditions))
        parts.append(f"{counted(unwanted, 'row')} (only those are kept where {conditions})")
    query = "select count(*) from findings where run = ? and kind is not null"
    if unfinished := db.execute(query, [run.id]).fetchone()[0]:
        parts.append(f"the rest of {counted(unfinished, 'list')}")
    return f"Left out: {', '.join(parts) or 'nothing'}."


@dataclass(frozen=True)
class Summary:
    run: Run
    rows: int
    state: str


def summaries(db: Database) -> Iterator[Summary]:
    """Sums up each run, the latest first."""
    for run in all_runs(db):
        state = "not finished"
        if run.is_finished:
            state = "alarm" if has_alarm(db, run) else "complete"
        state = "trial" if run.is_trial else state
        source = ", from saved pages" if run.is_offline else ""
        yield Summary(run, count_rows(db, run), state + source)
