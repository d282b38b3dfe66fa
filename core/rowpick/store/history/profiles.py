"""The shape of a run's table: how many rows it has, and what its columns hold."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.store.runs import Run
from rowpick.store.table.results import columns_of

_ROWS_SAMPLED = 2000
_KINDS = {
    "addresses": re.compile(r"https?://\S+"),
    "email addresses": re.compile(r"\S+@\S+\.\w+"),
    "dates": re.compile(
        r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d{2,4}.{0,12}|.{0,12}\d\d?\W+\w+\W+\d{4}.{0,12}"
        r"|.{0,12}[^\W\d]{3,}\W+\d\d?\w{0,2}\W+\d{4}.{0,12}"
    ),
    "prices": re.compile(r"\D{0,12}[$€£¥₹] ?\d.{0,20}|\D{0,12}[\d., ]+ ?[$€£¥₹].{0,12}"),
    "numbers": re.compile(r"[-+−]?[\d., ]+%?"),
}


@dataclass(frozen=True)
class ColumnProfile:
    filled: float
    """The share of the rows whose page was read. Above 0 if any row has a value."""
    kinds: dict[str, float]
    """The share of each kind among its values."""
    sampled: int
    read: int = 0
    """In how many of the sampled rows its page was read."""


@dataclass(frozen=True)
class Profile:
    """Sums up a run's rows, wanted or not, so that a later run can be compared with it."""

    rows: int
    read: int
    failed: int
    """Like `read`, it counts only the pages that begin rows."""
    columns: dict[str, ColumnProfile]
    """The columns whose pages were read at all."""

    @property
    def has_a_shape(self) -> bool:
        """Whether enough was read for later runs to be compared with it."""
        return self.rows > 0 and self.failed <= max(3, self.read / 4)

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def profile_of(db: Database, run: Run, places: Collection[int] | None = None) -> Profile:
    """Sums up the run's table, or only the part that the starts numbered in `places` led to."""
    columns, within = columns_of(db, run), "true"
    rows = f"rows where run = {run.id}"
    if places is not None:
        within = f"place in (select value from json_each('{json.dumps(list(places))}'))"
        rows += f" and page in (select id from pages where run = {run.id} and {within})"
    count = db.execute(f"select count(*) from {rows}").fetchone()[0]
    # By an odd stride, since rows often alternate.
    stride = count // _ROWS_SAMPLED | 1
    query = f"select cells, unknown from {rows} and position % {stride} = 0"
    sample = [(json.loads(cells), json.loads(gaps or "[]")) for cells, gaps in db.execute(query)]
    profiles = {}
    for place, name in enumerate(columns):
        known = [cells[place] for cells, unknown in sample if name not in unknown]
        values = [value for value in known if value not in (None, "", [])]
        if known:
            filled = len(values) / len(known) or _has_any_value(db, rows, place) / count
            kinds = Counter(map(kind_of_value, values[:: len(values) // 200 + 1]))
            shares = {kind: number / kinds.total() for kind, number in kinds.items()}
            profiles[name] = ColumnProfile(filled, shares, kinds.total(), len(known))
    read, refused, failed = db.execute(
        "select count(*) filter (where state = 'done'), count(*) filter (where cause = 'misfit'), "
        "count(*) filter (where state = 'failed' "
        "and (reached_by != 'link' or cause in ('transient', 'misfit', 'refused'))) "
        f"from pages where run = ? and rank is not null and {within}",
        [run.id],
    ).fetchone()
    # Where every page was refused, the site did answer, and may have been redesigned.
    return Profile(count, read or refused, failed if read else failed - refused, profiles)


def stored_profile(db: Database, run: Run) -> Profile:
    data = json.loads(db.table("runs").get(run.id)["profile"])
    columns = {name: ColumnProfile(**each) for name, each in data.pop("columns").items()}
    return Profile(**data, columns=columns)


def kind_of_value(value: Json) -> str:
    if isinstance(value, list | dict):
        return "lists"
    text = as_text(value)
    forms = _KINDS.items() if len(text) < 60 or " " not in text else ()
    return next((kind for kind, form in forms if form.fullmatch(text[:200])), "text")


def _has_any_value(db: Database, rows: str, place: int) -> bool:
    query = f"select 1 from {rows} and json_extract(cells, '$[{place}]') not in ('', '[]')"
    return db.execute(query).fetchone() is not None
