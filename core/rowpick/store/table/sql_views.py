"""`results` and `history`, the views that other programs read."""

import json
from collections.abc import Iterable
from itertools import chain

from sqlite_utils import Database
from sqlite_utils.db import quote_identifier

from rowpick.store.runs import HAS_RESULTS

# SQLite joins at most 500 selects, and gives at most 2,000 columns.
_MOST_LAYOUTS = 100
_MOST_COLUMNS = 1990


def publish_views(db: Database) -> None:
    """Makes both views anew. A run that could not read a single page is in neither."""
    layouts: dict[str, list[int]] = {}
    for number, columns in db.execute(
        "select id, columns from runs where finished is not null and columns != '[]' "
        f"and {HAS_RESULTS} order by id desc"
    ):
        layouts.setdefault(columns, []).append(number)
    for view in ("results", "history"):
        db.execute(f"drop view if exists {view}")
    if not layouts:
        return
    latest = json.loads(next(iter(layouts)))
    db.execute(
        f"create view results as select {_selected(latest, latest)} from rows "
        f"where run = {next(iter(layouts.values()))[0]} and position >= 0 order by position"
    )
    recent = [(json.loads(text), runs) for text, runs in layouts.items()][:_MOST_LAYOUTS]
    names = all_names(columns for columns, _ in recent)[:_MOST_COLUMNS]
    selects = (
        "select rows.run as _run, rows.position + 1 as _row, pages.fetched as _fetched, "
        f"pages.final_url as _url, {_selected(names, columns)} "
        "from rows join pages on pages.id = page "
        f"where rows.run in ({', '.join(map(str, runs))}) and position >= 0"
        for columns, runs in reversed(recent)
    )
    db.execute(f"create view history as {' union all '.join(selects)}")


def all_names(layouts: Iterable[list[str]]) -> list[str]:
    """Each column once, in the spelling that comes first."""
    names: dict[str, str] = {}
    for name in chain.from_iterable(layouts):
        names.setdefault(name.casefold(), name)
    return list(names.values())


def _selected(names: list[str], stored: list[str]) -> str:
    places = {name.casefold(): place for place, name in enumerate(stored)}
    selected = []
    for name in names:
        place = places.get(name.casefold())
        value = "null" if place is None else f"json_extract(cells, '$[{place}]')"
        selected.append(f"{value} as {quote_identifier(name)}")
    return ", ".join(selected)
