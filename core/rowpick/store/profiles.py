"""The shape of a run's table, and how it differs from that of the last healthy run."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.extract.refining import as_text
from rowpick.recipe.model import Recipe
from rowpick.store.problems import Problem
from rowpick.store.results import columns_of, count_rows
from rowpick.store.runs import Run, run_before

_ROWS_SAMPLED = 2000
_FEWEST_TO_COMPARE = 8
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


@dataclass(frozen=True)
class Profile:
    rows: int
    read: int
    failed: int
    """Of the pages that begin rows."""
    columns: dict[str, ColumnProfile]
    """Those whose pages were read at all."""

    @property
    def has_a_shape(self) -> bool:
        """Whether enough was read for later runs to be compared with it."""
        return self.rows > 0 and self.failed <= max(3, self.read / 4)

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def profile_of(db: Database, run: Run) -> Profile:
    count, columns = count_rows(db, run), columns_of(db, run)
    # By an odd stride, since rows often alternate.
    stride = count // _ROWS_SAMPLED | 1
    query = "select cells, unknown from rows where run = ? and position % ? = 0"
    sample = [
        (json.loads(c), json.loads(u or "[]")) for c, u in db.execute(query, [run.id, stride])
    ]
    profiles = {}
    for place, name in enumerate(columns):
        known = [cells[place] for cells, unknown in sample if name not in unknown]
        values = [value for value in known if value not in (None, "", [])]
        if known:
            filled = len(values) / len(known) or _has_any_value(db, run, place) / count
            kinds = Counter(map(kind_of_value, values[:: len(values) // 200 + 1]))
            shares = {kind: number / kinds.total() for kind, number in kinds.items()}
            profiles[name] = ColumnProfile(filled, shares, kinds.total())
    read, failed = db.execute(
        "select count(*) filter (where state = 'done'), count(*) filter (where state = 'failed' "
        "and not (reached_by = 'link' and cause is not 'passing')) "
        "from pages where run = ? and rank is not null",
        [run.id],
    ).fetchone()
    return Profile(count, read, failed, profiles)


def stored_profile(db: Database, run: Run) -> Profile:
    data = json.loads(db.table("runs").get(run.id)["profile"])
    columns = {name: ColumnProfile(**each) for name, each in data.pop("columns").items()}
    return Profile(**data, columns=columns)


def changes_in_shape(db: Database, run: Run, profile: Profile) -> list[Problem]:
    healthy = run_before(db, run, healthy=True)
    if healthy is None or not profile.read:
        return []
    earlier = stored_profile(db, healthy)
    found = _column_changes(healthy.recipe, earlier, run.recipe, profile)
    changes = [*_row_changes(healthy.recipe, earlier, run.recipe, profile), *found]
    since = f"since the run of {healthy.started_text}"
    return [Problem(True, f"{each} {since}.", is_change=True) for each in changes]


def _row_changes(old: Recipe, earlier: Profile, new: Recipe, profile: Profile) -> Iterator[str]:
    limits = ("max_pages", "max_depth", "max_per_depth")
    is_limited_alike = all(getattr(old.crawl, each) == getattr(new.crawl, each) for each in limits)
    expected = earlier.rows * profile.read / (profile.read + profile.failed)
    is_far_fewer = expected >= _FEWEST_TO_COMPARE and profile.rows < expected / 2
    if not profile.rows or (is_far_fewer and is_limited_alike):
        yield f"The rows have gone from {earlier.rows:,} to {profile.rows:,}"


def _column_changes(old: Recipe, earlier: Profile, new: Recipe, profile: Profile) -> Iterator[str]:
    for name, before in earlier.columns.items():
        now = profile.columns.get(name)
        # One of a table's own columns goes without leaving an empty one behind.
        has_vanished = now is None and name not in (*old.columns, *new.columns) and profile.rows
        if has_vanished and any(page.takes_every_column for page in new.pages.values()):
            yield f'The column "{name}" has gone from the table'
        if now is None or not before.filled:
            continue
        is_large = min(earlier.rows, profile.rows) >= _FEWEST_TO_COMPARE
        if not now.filled:
            yield f'The column "{name}" has gone empty'
        elif is_large and before.filled >= 0.8 and now.filled < 0.5 * before.filled:
            yield (
                f'The column "{name}" has gone from {before.filled:.0%} to {now.filled:.0%} filled'
            )
        elif min(before.sampled, now.sampled) >= 3 and _treatment(old, name) == _treatment(
            new, name
        ):
            was, has = (max(each.kinds, key=each.kinds.__getitem__) for each in (before, now))
            if before.kinds[was] >= 0.8 and now.kinds.get(was, 0) <= 0.2:
                yield f'The column "{name}" has gone from {was} to {has}'


def _treatment(recipe: Recipe, column: str) -> object:
    """The keys by which the user changes a column's kind on purpose."""
    fields = (page.fields[column] for page in recipe.pages.values() if column in page.fields)
    return [(f.type, f.regex, f.clean, f.attr, f.many, f.keep, f.download, f.info) for f in fields]


def kind_of_value(value: Json) -> str:
    if isinstance(value, list | dict):
        return "lists"
    text = as_text(value)
    forms = _KINDS.items() if len(text) < 60 or " " not in text else ()
    return next((kind for kind, form in forms if form.fullmatch(text[:200])), "text")


def _has_any_value(db: Database, run: Run, place: int) -> bool:
    query = (
        f"select 1 from rows where run = ? and json_extract(cells, '$[{place}]') not in ('', '[]')"
    )
    return db.execute(query, [run.id]).fetchone() is not None
