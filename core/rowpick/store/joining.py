"""A run's table, joined from the records of its pages."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.errors import RowpickError
from rowpick.extract.context import SETTLED_AT_THE_END
from rowpick.extract.refining import cleaned, converted
from rowpick.recipe.checks import MAX_COLUMNS
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.store.runs import Run


@dataclass(slots=True)
class JoinedRow:
    values: list[Json]
    page: int
    record: int
    followed: list[tuple[int, int]] = field(default_factory=list)
    """The page and the record of each part that was followed."""
    unknown: list[str] = field(default_factory=list)
    """The columns whose page or file failed or was not reached."""


@dataclass(frozen=True)
class _Part:
    """One page type's share of a row."""

    page_type: str
    number: int
    followers: dict[str, "_Part"]


class Join:
    def __init__(self, db: Database, run: Run) -> None:
        self._db, self._run, self._recipe = db, run, run.recipe
        self._joins: list[str] = []
        self._roots = {name: self._plan(name, 0, name) for name in run.recipe.root_pages}
        self._fact = lru_cache(maxsize=1024)(self._read_fact)
        self._extras = self._extra_columns()
        names = (name for root in self._roots for name in self._columns_under(root))
        self.columns = list(dict.fromkeys(names))
        self._places = {name: place for place, name in enumerate(self.columns)}

    def count(self) -> int:
        return int(self._db.execute(f"select count(*) {self._tables}").fetchone()[0])

    def rows(self, offset: int = 0, limit: int = -1) -> Iterator[JoinedRow]:
        numbers = range(len(self._joins) + 1)
        parts = ", ".join(f"r{n}.page, r{n}.position, r{n}.cells, r{n}.leads" for n in numbers)
        order = ", ".join(f"r{n}.hop, r{n}.position" for n in numbers)
        query = f"select p.page_type, {parts} {self._tables} order by p.rank, p.id, {order}"
        for page_type, *found in self._db.execute(f"{query} limit ? offset ?", [limit, offset]):
            row = JoinedRow([None] * len(self.columns), found[0], found[1])
            self._fill(row, self._roots[page_type], found)
            yield row

    @property
    def is_plain(self) -> bool:
        """Whether each record, just as it is stored, is a row of the table."""
        pages = [page for name in self._roots if (page := self._recipe.pages[name]).has_columns]
        fields = [field for page in pages for field in page.fields.values()]
        is_changed = any(each.leads_on or each.info in SETTLED_AT_THE_END for each in fields)
        return len(pages) == 1 and not pages[0].takes_every_column and not is_changed

    @property
    def _tables(self) -> str:
        # "cross join" keeps SQLite to this order of loops, in which the indexes do the sorting.
        return (
            f"from pages p cross join records r0 on r0.chain = p.id {' '.join(self._joins)} "
            f"where p.run = {self._run.id} and p.rank is not null"
        )

    def _plan(self, page_type: str, number: int, root: str) -> _Part:
        followers = {}
        for place, (name, each) in enumerate(self._recipe.pages[page_type].leading_fields.items()):
            if each.follow is not None:
                own = len(self._joins) + 1
                self._joins.append(
                    f"left join records r{own} on p.page_type = {self._db.quote(root)} "
                    f"and r{own}.chain = json_extract(r{number}.leads, '$[{place}][0]')"
                )
                followers[name] = self._plan(each.follow, own, root)
        return _Part(page_type, number, followers)

    def _extra_columns(self) -> dict[str, dict[str, str]]:
        """By page type, the column for each header of its tables, in any letter case."""
        extras: dict[str, dict[str, str]] = {name: {} for name in self._recipe.pages}
        query = (
            "select page_type, extra_columns from pages "
            "where run = ? and extra_columns is not null order by rank, place, id"
        )
        for page_type, headers in dict.fromkeys(self._db.execute(query, [self._run.id])):
            own = extras[page_type]
            for header in json.loads(headers):
                if header.casefold() not in own:
                    taken = [name for each in extras.values() for name in each.values()]
                    own[header.casefold()] = free_name(header, [*self._recipe.columns, *taken])
                    if len(taken) > MAX_COLUMNS:
                        raise RowpickError(f"The tables have over {MAX_COLUMNS:,} columns in all.")
        return extras

    def _columns_under(self, page_type: str) -> list[str]:
        joined = self._recipe.joined_pages(page_type)
        pages = self._recipe.pages
        return [c for name in joined for c in (*pages[name].fields, *self._extras[name].values())]

    def _fill(self, row: JoinedRow, part: _Part, found: list[Any]) -> None:
        page, _, cells, leads = found[4 * part.number : 4 * part.number + 4]
        fields, values = self._recipe.pages[part.page_type].fields, json.loads(cells)
        leading = iter(json.loads(leads) if leads else ())
        for (name, each), value in zip(fields.items(), values, strict=False):
            if each.info in SETTLED_AT_THE_END:
                fact = self._fact("words" if each.info == "link_text" else "inbound", page)
                value = converted(cleaned(fact, each), each, None, self._run.started, [])
            elif each.download:
                value = self._files(row, name, each, next(leading))
            elif each.follow:
                self._follow(row, part.followers[name], next(leading)[0], found)
            row.values[self._places[name]] = value
        if len(values) > len(fields):
            headers = json.loads(self._fact("extra_columns", page))
            for header, value in zip(headers, values[len(fields) :], strict=True):
                row.values[self._places[self._extras[part.page_type][header.casefold()]]] = value

    def _follow(self, row: JoinedRow, part: _Part, lead: int | None, found: list[Any]) -> None:
        page, position = found[4 * part.number : 4 * part.number + 2]
        if page is not None:
            row.followed.append((page, position))
            self._fill(row, part, found)
        elif lead is not None and self._fact("state", lead) != "done":
            row.unknown += self._columns_under(part.page_type)

    def _files(self, row: JoinedRow, name: str, each: Field, leads: list[int | None]) -> Json:
        files: list[Json] = [lead and self._fact("file", lead) for lead in leads]
        if any(lead and not file for lead, file in zip(leads, files, strict=True)):
            row.unknown.append(name)
        return files if each.is_list else files[0]

    def _read_fact(self, column: str, page: int) -> Any:
        return self._db.execute(f"select {column} from pages where id = ?", [page]).fetchone()[0]
