"""What was added, changed and removed between two runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.errors import WrongInput
from rowpick.extract.following.next_page import PagingEnd
from rowpick.store.history.key_pairing import KeyPairing
from rowpick.store.history.related_runs import current_names, run_before, shared_places
from rowpick.store.pages import digest
from rowpick.store.runs import Run, all_runs
from rowpick.store.table.joining import JoinedRow
from rowpick.store.table.results import columns_of, read_joined_rows, read_rows
from rowpick.web.item_addresses import lasting_address


@dataclass(frozen=True)
class RowChange:
    """A row that one run has and the other lacks, or that has other values."""

    kind: Literal["added", "changed", "removed"]
    values: list[Json]
    """Its values as they are now, or as they last were."""
    before: dict[str, Json]
    """The earlier value of each column that changed."""


def runs_to_compare(db: Database, run: Run | None = None) -> tuple[Run, Run]:
    run = run or next((each for each in all_runs(db) if each.is_finished), None)
    earlier = run_before(db, run) if run and run.is_finished else None
    if run is None or earlier is None:
        raise WrongInput("Changes need two finished runs that share a start address.")
    return earlier, run


class Comparison:
    """Iterates over the changes between two runs. It pairs rows on disk, so memory stays flat.

    Only the columns that both runs have are compared, and only cells whose page was read. A label
    that no page of one run had is a column of that run too, and null throughout.
    """

    def __init__(self, db: Database, old: Run, new: Run) -> None:
        self._db, self._sql, self._old, self._new = db, db.conn.execute, old, new
        self._new_columns = columns_of(db, new)
        self._old_columns = current_names(columns_of(db, old), old.recipe, new.recipe)
        self._lone_labels = self._labels_of_one_run()
        self.columns = list(dict.fromkeys((*self._new_columns, *self._lone_labels)))
        comparable = {*self._old_columns, *self._lone_labels}
        comparable -= new.recipe.columns_with_info("fetched")
        self._shared = [name for name in self.columns if name in comparable]
        self._key = new.recipe.key if set(new.recipe.key) <= set(self._shared) else ()
        roots = (new.recipe.pages[root] for root in new.recipe.root_pages)
        own = {name for page in roots for name, field in page.fields.items() if not field.download}
        self._own = [name for name in self._shared if name in own]
        self._gaps = _MissedPages(db, old, new)
        self._partly_read: set[str] = set()
        read = lru_cache(256)(lambda is_new, at: self._row(new if is_new else old, at)[1])
        is_guessed = new.recipe.key_may_repeat
        self._by_key = KeyPairing(db, self._key, self._shared, read, is_guessed=is_guessed)

    def __iter__(self) -> Iterator[RowChange]:
        self._index_old_rows()
        self._sql("create temp table unpaired (position integer primary key)")
        for position, row in enumerate(read_joined_rows(self._db, self._new)):
            cells = dict(zip(self._new_columns, row.values, strict=True))
            if row.unknown or self._claim("whole", _digest(cells, self._shared)) is None:
                self._sql("insert into unpaired values (?)", [position])
        if self._key and self._sql("select count(*) from unpaired").fetchall() != [(0,)]:
            self._by_key.index(self._cells_of(self._old), self._cells_of(self._new))
        for (position,) in self._sql("select position from unpaired"):
            if change := self._change_at(position):
                yield change
        for (position,) in self._sql("select position from old where not is_paired"):
            row, cells = self._row(self._old, position)
            is_partly_read = _digest(cells, self._own) in self._partly_read
            if not is_partly_read and not self._gaps.may_hide_rows_of(row):
                yield RowChange("removed", [cells.get(name) for name in self.columns], {})

    def _labels_of_one_run(self) -> list[str]:
        old, new = self._old.recipe, self._new.recipe
        if not old.has_pairs or old.pair_sources != new.pair_sources or old.takes_every_column:
            return []
        # A label's column is spelled as on the first page that has it, which may be another now.
        spellings = {n.casefold(): n for n in self._new_columns if n not in new.columns}
        fields = current_names(old.columns, old, new)
        self._old_columns = [
            name if name in fields else spellings.get(name.casefold(), name)
            for name in self._old_columns
        ]
        lone = set(self._old_columns).symmetric_difference(self._new_columns)
        lone.difference_update(fields, new.columns)
        return [name for name in (*self._new_columns, *self._old_columns) if name in lone]

    def _index_old_rows(self) -> None:
        for table in ("old", "unpaired"):
            self._sql(f"drop table if exists temp.{table}")
        columns = "position integer primary key, whole, own, is_paired"
        self._sql(f"create temp table old ({columns})")
        has_others = self._own != self._shared

        def entries() -> Iterator[tuple[object, ...]]:
            for position, cells in enumerate(self._cells_of(self._old)):
                whole = _digest(cells, self._shared)
                yield position, whole, _digest(cells, self._own) if has_others else whole

        self._db.conn.executemany("insert into old values (?, ?, ?, 0)", entries())
        for column in ("whole", "own"):
            self._sql(f"create index temp.old_{column} on old ({column}) where not is_paired")
        # Such a row may never have met the conditions. So it is news if it does, and else no loss.
        rows = read_joined_rows(self._db, self._old) if self._old.recipe.conditions else ()
        for position in [place for place, row in enumerate(rows) if _is_untested(row, self._old)]:
            self._claim("position", position)

    def _claim(self, column: str, value: str | int) -> int | None:
        query = f"select position from old where {column} = ? and not is_paired limit 1"
        found = self._sql(query, [value]).fetchone()
        if found:
            self._sql("update old set is_paired = 1 where position = ?", found)
        return found and int(found[0])

    def _change_at(self, position: int) -> RowChange | None:
        row, cells = self._row(self._new, position)
        if row.unknown:
            self._partly_read.add(_digest(cells, self._own))
        earlier, values = self._partner(row, cells), [cells.get(name) for name in self.columns]
        if earlier is None:
            return None if _is_untested(row, self._new) else RowChange("added", values, {})
        old_row, old_cells = self._row(self._old, earlier)
        known = (name for name in self._shared if name not in (*row.unknown, *old_row.unknown))
        changed = [name for name in known if repr(old_cells.get(name)) != repr(cells.get(name))]
        before = {name: old_cells.get(name) for name in changed}
        # An address that differs only by its session or its place in the list has not changed.
        for name in set(self._key).intersection(changed):
            if lasting_address(str(before[name])) == lasting_address(str(cells.get(name))):
                del before[name]
        return RowChange("changed", values, before) if before else None

    def _partner(self, row: JoinedRow, cells: dict[str, Json]) -> int | None:
        if self._key and set(self._key).isdisjoint(row.unknown):
            for position in self._by_key.partners(cells):
                if self._claim("position", position) is not None:
                    return position
        # Where either run lacks a followed page, the row's own cells are all there is to go by.
        query = "select position from old where own = ? and not is_paired limit 1"
        for (position,) in self._sql(query, [_digest(cells, self._own)]).fetchall():
            if row.unknown or self._row(self._old, position)[0].unknown:
                return self._claim("position", position)
        return None

    def _cells_of(self, run: Run) -> Iterator[dict[str, Json]]:
        names = self._new_columns if run is self._new else self._old_columns
        return (dict(zip(names, values, strict=True)) for values in read_rows(self._db, run))

    def _row(self, run: Run, position: int) -> tuple[JoinedRow, dict[str, Json]]:
        row = next(read_joined_rows(self._db, run, position, 1))
        if run is self._old and row.unknown:
            row.unknown = current_names(row.unknown, self._old.recipe, self._new.recipe)
        names = self._new_columns if run is self._new else self._old_columns
        if row.unknown:
            row.unknown += (name for name in self._lone_labels if name not in names)
        return row, dict(zip(names, row.values, strict=True))


class _MissedPages:
    """The pages that a run failed at or did not reach, where a missing row may still be."""

    def __init__(self, db: Database, old: Run, run: Run) -> None:
        self._sql, self._run = db.conn.execute, run
        self._new_places = shared_places(db, old, run)
        query = (
            "select place, rank is not null, chain from pages where run = ?1 and state in "
            "('waiting', 'beyond', 'failed') and reached_by != 'download' "
            "and not (reached_by = 'link' and coalesce(status, 0) in (404, 410)) "
            "union select place, rank is not null, coalesce(chain, id) from pages where id in "
            "(select page from findings where run = ?1 and is_alarm and kind is not null) "
            "or (run = ?1 and paging_end = ?2)"
        )
        # Under one and the same limit, a row that has moved beyond it has left the table.
        limit = None if old.recipe.page_limits == run.recipe.page_limits else PagingEnd.LIMIT
        gaps = self._sql(query, [run.id, limit]).fetchall()
        self._places = {place for place, begins_rows, _ in gaps if begins_rows}
        self._chains = {chain for _, _, chain in gaps if chain}
        self._may_hide = lru_cache(maxsize=1024)(self._may_hide_page)

    def may_hide_rows_of(self, row: JoinedRow) -> bool:
        followed = (page for page, _ in row.followed)
        return self._may_hide(row.page) or any(map(self._is_cut_short, followed))

    def _may_hide_page(self, old_page: int) -> bool:
        if (same := self._in_new_run(old_page)) is None:
            query = "select place, reached_by from pages where id = ?"
            place, reached_by = self._sql(query, [old_page]).fetchone()
            has_links = any(page.links for page in self._run.recipe.pages.values())
            is_not_asked = reached_by == "start" or place not in self._new_places
            is_behind_a_gap = self._new_places.get(place) in self._places
            return is_not_asked or is_behind_a_gap or (has_links and bool(self._places))
        chain, is_read = same
        return not is_read or chain in self._chains

    def _is_cut_short(self, old_page: int) -> bool:
        query = "select coalesce(chain, id) from pages where id = ?"
        same = self._chains and self._in_new_run(self._sql(query, [old_page]).fetchone()[0])
        return bool(same and same[0] in self._chains)

    def _in_new_run(self, old_page: int) -> tuple[int, bool] | None:
        """The chain of the same request in this run, and whether that got its answer."""
        found: tuple[int, bool] | None = self._sql(
            "select coalesce(new.chain, new.id), new.state in ('done', 'same') or "
            "(new.reached_by = 'link' and new.status in (404, 410)) from pages old join pages new "
            "on new.run = ? and new.key = old.key and (new.rank is null) = (old.rank is null) "
            "where old.id = ?",
            [self._run.id, old_page],
        ).fetchone()
        return found


def _is_untested(row: JoinedRow, run: Run) -> bool:
    """Whether it was kept only because the page that a condition asks about was not read."""
    return any(each.is_about(name) for name in row.unknown for each in run.recipe.conditions)


def _digest(cells: dict[str, Json], names: Sequence[str]) -> str:
    return digest(repr([cells.get(name) for name in names]))
