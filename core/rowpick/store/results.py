"""A run's table, joined from the records of its pages in the order a reader would meet them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from sqlite_utils import Database
from sqlite_utils.db import quote_identifier

from rowpick.document.nodes import Json
from rowpick.store.runs import Run


@dataclass(frozen=True)
class _Join:
    """The records of each page type, under that type's alias, beside the row that led to them."""

    aliases: dict[str, str]
    tables: str
    order: str


def publish_results(db: Database, run: Run) -> None:
    """Point the `results` view, which other programs read, at this run."""
    join = _join(run)
    columns = ", ".join(
        f"json_extract({alias}.cells, '$[{position}]') as {quote_identifier(name)}"
        for page_type, alias in join.aliases.items()
        for position, name in enumerate(run.recipe.pages[page_type].fields)
    )
    db.execute("drop view if exists results")
    if columns:
        db.execute(f"create view results as select {columns} {join.tables} order by {join.order}")


def count_rows(db: Database, run: Run) -> int:
    count: int = db.execute(f"select count(*) {_join(run).tables}").fetchone()[0]
    return count


def read_rows(db: Database, run: Run, offset: int = 0, limit: int = -1) -> Iterator[list[Json]]:
    """Each row's values, in the order of the recipe's columns."""
    join = _join(run)
    widths = [len(run.recipe.pages[page_type].fields) for page_type in join.aliases]
    cells = ", ".join(f"{alias}.cells" for alias in join.aliases.values())
    query = f"select {cells} {join.tables} order by {join.order} limit ? offset ?"
    for records in db.execute(query, [limit, offset]):
        row: list[Json] = []
        for record, width in zip(records, widths, strict=True):
            row += [None] * width if record is None else json.loads(record)
        yield row


def _join(run: Run) -> _Join:
    recipe = run.recipe
    aliases = {page_type: f"r{n}" for n, page_type in enumerate(recipe.joined_pages())}
    followed = "".join(
        f" left join records {aliases[target]}"
        f" on {aliases[target]}.chain = json_extract({alias}.follows, '$[{position}]')"
        for page_type, alias in aliases.items()
        for position, target in enumerate(recipe.pages[page_type].follows.values())
    )
    # "cross join" keeps SQLite to this order of loops, in which the indexes do the sorting.
    tables = (
        f"from pages start cross join records r0 on r0.chain = start.id{followed}"
        f" where start.run = {run.id} and start.reached_by = 'start'"
    )
    order = ", ".join(["start.id", *(f"{a}.hop, {a}.position" for a in aliases.values())])
    return _Join(aliases, tables, order)
