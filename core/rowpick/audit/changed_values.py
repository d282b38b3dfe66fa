"""Columns that hold other values than the last healthy run had for the same items."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TypeAlias

from sqlite_utils import Database

from rowpick.audit.wrong_pages.templates import overlap
from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.evidence.features import Features
from rowpick.extract.evidence.page_make import Make
from rowpick.language.wording import shortened
from rowpick.recipe.model import Recipe
from rowpick.store.history.profiles import kind_of_value
from rowpick.store.history.related_runs import current_names
from rowpick.store.history.value_likeness import (
    MOST_THAT_REALLY_CHANGE,
    Likeness,
    likenesses,
    words_of,
)
from rowpick.store.page_makes import MakeStore
from rowpick.store.problems import Problem, add_findings
from rowpick.store.runs import Run, runs_where
from rowpick.store.table.results import columns_of, read_evidence
from rowpick.web.item_addresses import lasting_address

_Cells: TypeAlias = dict[str, Json]
_Pair: TypeAlias = tuple[Json, Json]

_ROWS_COMPARED = 1000
_FEWEST_TO_COMPARE = 3
_MAKES_COMPARED = 200
_SAME_DESIGN = 0.6
_MOST_THAT_REALLY_GO = 0.1
_PAGE = ""
"""Stands for a column with the request of each row's page. No real column has this name."""


class _Design(Enum):
    """How a type's pages are built, beside those of the last healthy run."""

    SAME = auto()
    ADDED_TO = auto()
    NEW = auto()


def note_unmended(db: Database, run: Run, recipe: Recipe, columns: Iterable[str]) -> None:
    """Adds to the run's problems the columns of `recipe` that a repair has left wrong."""
    names = current_names(list(columns), recipe, run.recipe)
    with db.atomic():
        for problem in map(_unmended, names):
            query = "delete from findings where run = ? and message = ?"
            db.execute(query, [run.id, problem.message])
            add_findings(db, run, [problem])


def changed_values(
    db: Database, run: Run, healthy: Run | None, said: list[Problem]
) -> Iterator[Problem]:
    """Finds selectors that still match, but take other things. `said` has the other changes.

    A site may change any value, so values count only on pages that are built otherwise too.
    """
    if healthy is None:
        return
    left = _left_unmended(db, run, healthy)
    designs: dict[str, _Design] = {}
    for name, page in run.recipe.pages.items():
        if (design := _design_of(db, name, healthy, run)) is not _Design.SAME:
            designs |= {column: design for column, field in page.fields.items() if not field.info}
    items = _same_items(db, healthy, run) if left or designs else []
    for column in (each for each in columns_of(db, run) if each in left or each in designs):
        if any(each.message.startswith(f'The column "{column}" has') for each in said):
            continue
        known = [(old, new) for old, new in items if column in old and column in new]
        pairs = [(old[column], new[column]) for old, new in known]
        is_proved = any(words_of(old) for old, _ in pairs)
        is_as_before = is_proved and all(words_of(old) == words_of(new) for old, new in pairs)
        is_mended = _selectors(run.recipe, column) != _selectors(healthy.recipe, column)
        if column in left and not is_as_before:
            yield _unmended(column)
        elif wrong := _wrong(pairs, designs.get(column), is_mended=is_mended):
            was, now = (shortened(as_text(each), 40) for each in wrong[0])
            message = (
                f'The pages have a new design, and the column "{column}" has other values for '
                f'{len(wrong):,} of the same items, such as "{now}" for "{was}".'
            )
            yield Problem(True, message, is_change=True)


def _wrong(pairs: list[_Pair], design: _Design | None, *, is_mended: bool) -> list[_Pair]:
    """The old and new values that put a column in doubt, if they are too many to be edits."""
    found = likenesses([old for old, _ in pairs], [new for _, new in pairs])
    compared = len(found) - found.count(Likeness.EMPTY)
    other = [pair for pair, each in zip(pairs, found, strict=True) if each is Likeness.OTHER]
    if design is _Design.ADDED_TO:
        grown = [(old, new) for old, new in other if set(words_of(old)) < set(words_of(new))]
        had_some = any(words_of(old) for old, _ in grown)
        is_everywhere = _FEWEST_TO_COMPARE <= len(grown) == compared
        return grown if is_everywhere and had_some and not is_mended else []
    if _FEWEST_TO_COMPARE <= len(other) > MOST_THAT_REALLY_CHANGE * compared:
        return other
    # A selector that was made from a few pages may find nothing on some others.
    lost = [(old, new) for old, new in other if not words_of(new)]
    return lost if is_mended and 1 < len(lost) > _MOST_THAT_REALLY_GO * compared else []


def _unmended(column: str) -> Problem:
    message = f'A repair could not mend the column "{column}": pick it again, or remove it.'
    return Problem(True, message, is_change=True)


def _left_unmended(db: Database, run: Run, healthy: Run) -> set[str]:
    """The columns that a repair since the healthy run has left, and that nobody has changed."""
    left = set()
    fields = dict(run.recipe.all_fields)
    for earlier in runs_where(
        db, "id > ? and id < ? and starts = ?", healthy.id, run.id, run.starts
    ):
        query = "select message from findings where run = ? and is_change"
        messages = {message for (message,) in db.execute(query, [earlier.id])}
        for name, field in earlier.recipe.all_fields:
            if _unmended(name).message in messages:
                (now,) = current_names([name], earlier.recipe, run.recipe)
                left.update([now] if fields.get(now) == field else [])
    return left


def _selectors(recipe: Recipe, column: str) -> object:
    return [field.selectors for name, field in recipe.all_fields if name == column]


def _design_of(db: Database, page_type: str, old: Run, new: Run) -> _Design:
    before, now = (_makes(db, each, page_type) for each in (old, new))
    if not before or not now:
        return _Design.SAME

    def has_own(makes: Counter[Make], others: Counter[Make], aspect: str) -> bool:
        return bool(_usual(makes, aspect).difference(*(getattr(each, aspect) for each in others)))

    page = new.recipe.pages[page_type]
    is_unedited = old.recipe.pages[page_type].fields == page.fields
    has_moved = has_own(now, before, "settings") and has_own(before, now, "settings")
    # A list's make is that of a few rows, which change places as items come and go.
    is_rebuilt = not page.is_list or has_own(before, now, "holder")
    if overlap(_usual(before, "parts"), _usual(now, "parts")) < _SAME_DESIGN:
        return _Design.NEW
    if is_unedited and has_moved and is_rebuilt:
        return _Design.NEW
    return _Design.ADDED_TO if has_own(now, before, "parts") else _Design.SAME


def _makes(db: Database, run: Run, page_type: str) -> Counter[Make]:
    query = (
        "select make, count(*) from pages where run = ? and page_type = ? and state = 'done' "
        "and row_count and make is not null group by make order by 2 desc limit ?"
    )
    store, found = MakeStore(db), db.execute(query, [run.id, page_type, _MAKES_COMPARED])
    return Counter({store.get(make): pages for make, pages in found.fetchall()})


def _usual(makes: Counter[Make], aspect: str) -> Features:
    uses: Counter[int] = Counter()
    for make, pages in makes.items():
        uses.update(dict.fromkeys(getattr(make, aspect), pages))
    return frozenset(feature for feature, count in uses.items() if 2 * count > makes.total())


def _same_items(db: Database, old: Run, new: Run) -> list[tuple[_Cells, _Cells]]:
    """Pairs rows by the column of addresses or names that identifies the most of them."""
    tables = [_table(db, each, new.recipe) for each in (old, new)]
    is_one_a_page = not any(new.recipe.pages[name].is_list for name in new.recipe.root_pages)
    best: list[tuple[_Cells, _Cells]] = []
    names = [_PAGE] if is_one_a_page else dict.fromkeys((*new.recipe.key, *columns_of(db, new)))
    for name in names:
        before, now = (_by_value(rows, name, is_key=name in new.recipe.key) for rows in tables)
        pairs = [(before[value], cells) for value, cells in now.items() if value in before]
        best = pairs if len(pairs) > len(best) else best
    return best


def _by_value(rows: list[_Cells], column: str, *, is_key: bool) -> dict[str, _Cells]:
    """A number may be a rank or a price, which another item has next time."""
    values = [lasting_address(as_text(row.get(column))) for row in rows]
    uses = Counter(values)
    if not is_key and 2 * len(uses) <= len(values):
        return {}
    found = {}
    for value, row in zip(values, rows, strict=True):
        if value and uses[value] == 1 and (is_key or kind_of_value(value) in ("addresses", "text")):
            found[value] = row
    return found


def _table(db: Database, run: Run, recipe: Recipe) -> list[_Cells]:
    names, rows = current_names(columns_of(db, run), run.recipe, recipe), []
    for row in read_evidence(db, run, _ROWS_COMPARED):
        cells = dict(zip(names, row.values, strict=True))
        for name in current_names(row.unknown, run.recipe, recipe) if row.unknown else ():
            cells.pop(name, None)
        (cells[_PAGE],) = db.execute("select key from pages where id = ?", [row.page]).fetchone()
        rows.append(cells)
    return rows
