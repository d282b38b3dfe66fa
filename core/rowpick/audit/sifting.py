"""Applying `where` to the joined table, and saying what that left in doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sqlite_utils import Database

from rowpick.extract.cells.flaws import Flaw
from rowpick.extract.sieve import Ruling, Sieve
from rowpick.language.wording import counted, nearest, shortened
from rowpick.store.problems import Problem
from rowpick.store.runs import Run
from rowpick.store.table.joining import JoinedRow


class Sifting:
    """Marks each row as wanted or not. A row that is not wanted raises no alarm about its cells."""

    def __init__(self, db: Database, run: Run, columns: list[str]) -> None:
        recipe = self._recipe = run.recipe
        self._columns, self._rows = columns, 0
        self._sieves = {
            each: Sieve(recipe, each, columns, run.started) for each in recipe.root_pages
        }
        self._untested = self._unfollowed = 0
        self._unread: Counter[tuple[str, bool]] = Counter()
        self._examples: dict[tuple[str, bool], Flaw] = {}
        self._flaws: dict[tuple[int, int], list[tuple[int, str]]] = defaultdict(list)
        self._of_unwanted, self._telling = set[int](), set[int]()
        query = (
            "select unconverted.rowid, page, record, name from pages "
            "cross join unconverted on page = pages.id where run = ?"
        )
        for number, page, record, name in db.execute(query, [run.id]) if recipe.conditions else ():
            self._flaws[page, record].append((number, name))

    @property
    def idle_flaws(self) -> set[int]:
        """The rows of `unconverted` that made no difference, since their row fails in any case."""
        return self._of_unwanted - self._telling

    def marked(self, rows: Iterable[JoinedRow]) -> Iterator[JoinedRow]:
        for row in rows:
            if sieve := self._sieves[row.root]:
                ruling = sieve.judge(row.values, row.unknown)
                self._count(row, ruling)
                row.is_wanted = not ruling.failed
            yield row

    def _count(self, row: JoinedRow, ruling: Ruling) -> None:
        self._rows += 1
        parts = ((row.page, row.record), *row.followed)
        flaws = [flaw for part in parts for flaw in self._flaws.get(part, ())]
        if not ruling.failed:
            self._untested += ruling.is_untested
            self._unfollowed += not row.is_wanted and bool(row.unknown)
            self._telling.update(number for number, _ in flaws)
            return
        self._of_unwanted.update(number for number, _ in flaws)
        if ruling.hangs_on(name for _, name in flaws):
            self._telling.update(number for number, name in flaws if name in ruling.failed)
            for column, flaw in ruling.unread.items():
                self._unread[column, flaw.is_alarm] += 1
                self._examples.setdefault((column, flaw.is_alarm), flaw)

    def findings(self) -> Iterator[Problem]:
        named = dict.fromkeys(each.column for each in self._recipe.conditions)
        known = {name.casefold() for name in self._columns}
        for column in named if self._rows > self._untested else ():
            if column.casefold() not in known:
                meant = f'; the nearest is "{nearest(column, self._columns)}"' if known else ""
                yield Problem(True, f'No page has the column "{column}" of "where"{meant}.')
        typed = {name for name, field in self._recipe.all_fields if field.type != "text"}
        for (column, is_unclear), count in self._unread.items():
            flaw = self._examples[column, is_unclear]
            message = (
                f'"where" left out {counted(count, "row")} whose "{column}" it could not compare: '
                f'"{shortened(flaw.text)}" {flaw.problem}.'
            )
            is_of_no_use = count == self._rows and column not in typed
            yield Problem(is_unclear or is_of_no_use, message)
        if self._untested:
            rows = counted(self._untested, "row")
            message = f'"where" kept {rows} untested, since a page that it asks about was not read.'
            yield Problem(False, message)
        if self._unfollowed:
            message = (
                f'{counted(self._unfollowed, "row")} came to meet "where" only as the page '
                "changed, too late for their links to be followed."
            )
            yield Problem(True, message)
