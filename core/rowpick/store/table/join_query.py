"""The query that joins a run's stored records into its table."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import cleaned, converted
from rowpick.extract.context import SETTLED_AT_THE_END, comes_later
from rowpick.store.runs import Run
from rowpick.store.table.joining import JoinedRow, PageRecord, TableLayout

UNWANTED = "null"
"""Stands for the leads of a record that failed a condition as it came, and so leads nowhere."""


class Join:
    """A run's table, read from the records of its pages. SQLite does the counting and sorting.

    It lacks the rows that are already known to fail a condition, unless it is `with_unwanted`.
    """

    def __init__(self, db: Database, run: Run, *, with_unwanted: bool = False) -> None:
        self._db, self._run, self._recipe = db, run, run.recipe
        self._is_sifted = bool(run.recipe.conditions) and not with_unwanted
        self._joins: list[str] = []
        self._roots = run.recipe.root_pages
        self._numbers: dict[tuple[str, str], int] = {}
        """By root page type and followed column, the number of the join that has its records."""
        for root in self._roots:
            self._plan(root, root, 0)
        self._fact = lru_cache(maxsize=1024)(self._read_fact)
        query = (
            "select page_type, extra_columns from pages "
            "where run = ? and extra_columns is not null order by rank, place, id"
        )
        stored = dict.fromkeys(db.execute(query, [run.id]))
        headers = [(page_type, json.loads(text)) for page_type, text in stored]
        self._layout = TableLayout(run.recipe, self._roots, headers)
        self.columns = self._layout.columns
        self.left_out = self._layout.left_out

    def count(self) -> int:
        return int(self._db.execute(f"select count(*) {self._tables}").fetchone()[0])

    def rows(self, offset: int = 0, limit: int = -1) -> Iterator[JoinedRow]:
        numbers = range(len(self._joins) + 1)
        parts = ", ".join(f"r{n}.page, r{n}.position, r{n}.cells, r{n}.leads" for n in numbers)
        order = ", ".join(f"r{n}.hop, r{n}.position" for n in numbers)
        query = f"select p.page_type, {parts} {self._tables} order by p.rank, p.id, {order}"
        for page_type, *found in self._db.execute(f"{query} limit ? offset ?", [limit, offset]):
            for row in self._layout.rows(self._record(page_type, page_type, 0, found)):
                row.is_wanted = UNWANTED not in found[3::4]
                yield row

    @property
    def is_plain(self) -> bool:
        """Whether each record, just as it is stored, is a row of the table."""
        pages = [page for name in self._roots if (page := self._recipe.pages[name]).has_columns]
        fields = [field for page in pages for field in page.fields.values()]
        is_changed = bool(self._recipe.order) or any(
            each.info in SETTLED_AT_THE_END for each in fields
        )
        is_changed = is_changed or any(page.leading_fields or page.where for page in pages)
        are_alike = all([*page.fields] == self.columns for page in pages)
        has_own_columns = any(page.has_open_columns for page in pages)
        return bool(pages) and are_alike and not has_own_columns and not is_changed

    @property
    def _tables(self) -> str:
        numbers = range(len(self._joins) + 1) if self._is_sifted else ()
        wanted = "".join(f" and r{n}.leads is not '{UNWANTED}'" for n in numbers)
        # "cross join" keeps SQLite to this order of loops, in which the indexes do the sorting.
        return (
            f"from pages p cross join records r0 on r0.chain = p.id {' '.join(self._joins)} "
            f"where p.run = {self._run.id} and p.rank is not null{wanted}"
        )

    def _plan(self, root: str, page_type: str, number: int) -> None:
        for place, (name, each) in enumerate(self._recipe.pages[page_type].leading_fields.items()):
            if each.follow is not None:
                own = self._numbers[root, name] = len(self._joins) + 1
                self._joins.append(
                    f"left join records r{own} on p.page_type = {self._db.quote(root)} "
                    f"and r{own}.chain = json_extract(r{number}.leads, '$[{place}][0]')"
                )
                self._plan(root, each.follow, own)

    def _record(self, root: str, page_type: str, number: int, found: list[Any]) -> PageRecord:
        page, position, cells, leads = found[4 * number : 4 * number + 4]
        fields, values = self._recipe.pages[page_type].fields, json.loads(cells)
        headers = json.loads(self._fact("extra_columns", page)) if len(values) > len(fields) else ()
        record = PageRecord(page_type, values, headers, page, position)
        if leads == UNWANTED:
            record.unknown = [name for name, each in fields.items() if comes_later(each)]
            record.followed = dict.fromkeys(self._recipe.pages[page_type].follows.values())
        else:
            self._complete(record, root, leads, found)
        return record

    def _complete(self, record: PageRecord, root: str, leads: str | None, found: list[Any]) -> None:
        """Adds what other pages of the run have given for the record."""
        page_type, page, values = record.page_type, record.page, record.values
        fields = self._recipe.pages[page_type].fields
        leading = iter(json.loads(leads) if leads else ())
        for place, (name, each) in enumerate(fields.items()):
            if each.info in SETTLED_AT_THE_END:
                fact = self._fact("words" if each.info == "link_text" else "inbound", page)
                values[place] = converted(cleaned(fact, each), each, None, self._run.started, [])
            elif each.download:
                files = self._files(record, name, next(leading))
                values[place] = files if each.is_list else files[0]
            elif each.follow:
                own, lead = self._numbers[root, name], next(leading)[0]
                if each.click and lead is not None:
                    values[place] = self._fact("final_url", lead)
                    record.unknown += [name] * (values[place] is None)
                if found[4 * own] is not None:
                    record.followed[each.follow] = [self._record(root, each.follow, own, found)]
                elif lead is not None and self._fact("state", lead) != "done":
                    record.followed[each.follow] = None
            elif each.click and (lead := next(leading)[0]) is not None:
                sharing = list(self._recipe.pages[page_type].revealed_by(each.click))
                cells = self._db.execute("select cells from records where chain = ?", [lead])
                if (revealed := cells.fetchone()) is None:
                    record.unknown.append(name)
                else:
                    values[place] = json.loads(revealed[0])[sharing.index(name)]

    def _files(self, record: PageRecord, name: str, leads: list[int | None]) -> list[Json]:
        files: list[Json] = [lead and self._fact("file", lead) for lead in leads]
        if any(lead and not file for lead, file in zip(leads, files, strict=True)):
            record.unknown.append(name)
        return files

    def _read_fact(self, column: str, page: int) -> Any:
        return self._db.execute(f"select {column} from pages where id = ?", [page]).fetchone()[0]
