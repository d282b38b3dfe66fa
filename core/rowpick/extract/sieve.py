"""Whether a row meets the conditions of `where`. Runs, the preview and the API all ask here."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text, converted
from rowpick.extract.cells.flaws import Flaw
from rowpick.extract.cells.values import values_in_cell
from rowpick.extract.context import comes_later
from rowpick.recipe.conditions import ISO_DATE, Condition, Operand, Relation
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Recipe

# A label gets such a name only in the joined table, where another column has its own.
_RENAMED_LABEL = re.compile(r".*_\d+")
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')


@dataclass(slots=True)
class Ruling:
    """What the conditions make of one row. A row is left out only for what is known of it."""

    failed: set[str] = field(default_factory=set)
    """The columns that fail a condition."""
    is_untested: bool = False
    """Whether a condition names a cell whose page has not been read."""
    unread: dict[str, Flaw] = field(default_factory=dict)
    """Those of `failed` that hold a text in which no number or date could be read."""

    def hangs_on(self, flawed: Iterable[str]) -> bool:
        """Whether the row might have been kept, had all its cells been read."""
        return self.failed <= {*self.unread, *flawed}


class _Test(NamedTuple):
    column: str
    place: int | None
    relation: Relation
    operand: Operand
    reading: Field
    """How a cell that has no type is read, to compare it with a number or a date."""
    join: str | None
    """Values that have been joined are compared one by one, as those of a list are."""


class Sieve:
    """Tests rows that have these columns. `now` is the moment that "yesterday" is counted from."""

    def __init__(
        self,
        recipe: Recipe,
        root: str,
        columns: Sequence[str],
        now: datetime,
        conditions: Iterable[Condition] | None = None,
    ) -> None:
        """Without `conditions`, it has all those on the rows that begin in the page type `root`."""
        self._now, self._tests = now, list[_Test]()
        fields = {name.casefold(): each for name, each in recipe.joined_fields(root).items()}
        places = {name.casefold(): place for place, name in enumerate(columns)}
        for condition in recipe.conditions_on(root) if conditions is None else conditions:
            name = condition.column.casefold()
            own, place = fields.get(name), places.get(name)
            column = condition.column if place is None else columns[place]
            for relation in condition.tests:
                operand = condition.operand_for(relation, own)
                kind: Literal["date", "number"] = "date" if isinstance(operand, str) else "number"
                reading = Field(
                    select=".", type=kind, locale=_locale_of_cells(own) if own else None
                )
                self._tests.append(
                    _Test(column, place, relation, operand, reading, own.join if own else None)
                )

    @classmethod
    def of_page(cls, recipe: Recipe, name: str, columns: Sequence[str], now: datetime) -> "Sieve":
        """Has the conditions that one page's own cells decide, before its links are followed."""
        root, *others = recipe.roots_of(name)
        decided = []
        for each in recipe.conditions_on(root):
            is_on_all = all(each in recipe.conditions_on(other) for other in others)
            if is_on_all and all(_is_read_with(recipe, r, name, each) for r in (root, *others)):
                decided.append(each)
        return cls(recipe, root, columns, now, decided)

    def __bool__(self) -> bool:
        return bool(self._tests)

    def judge(self, values: Sequence[Json], unknown: Collection[str] = ()) -> Ruling:
        """`unknown` names the columns whose page or file has not been read."""
        ruling = Ruling()
        for test in self._tests:
            # A label that the table lacks may stand on the very page that was not read.
            if test.column in unknown or (test.place is None and unknown):
                ruling.is_untested = True
                continue
            flaws: list[Flaw] = []
            if not self._holds(test, None if test.place is None else values[test.place], flaws):
                ruling.failed.add(test.column)
                ruling.unread |= {test.column: flaws[0]} if flaws else {}
        return ruling

    def _holds(self, test: _Test, cell: Json, flaws: list[Flaw]) -> bool:
        """A list meets a condition where one of its values does, and lacks what all lack."""
        values = list(values_in_cell(cell))
        if test.relation == "empty":
            return test.operand != bool(values)
        if test.relation in ("contains", "lacks"):
            words = _folded(test.operand)
            return any(words in _folded(each) for each in values) == (test.relation == "contains")
        if test.join and isinstance(cell, str):
            if test.relation == "equals" and _folded(cell) == _folded(test.operand):
                return True
            values = [*cell.split(test.join)]
        if test.relation == "equals":
            return any(self._equals(test, each, flaws) for each in values)
        wanted = 1 if test.relation == "above" else -1
        return any(self._order(test, each, flaws) == wanted for each in values)

    def _equals(self, test: _Test, value: Json, flaws: list[Flaw]) -> bool:
        operand = test.operand
        if _folded(value) == _folded(operand):
            return True
        if isinstance(operand, bool) or isinstance(value, bool):
            return False
        if isinstance(operand, str) and not ISO_DATE.fullmatch(operand):
            return False
        # "£5.00" is 5, but "Room 5" is not.
        if not isinstance(operand, str) and any(map(str.isalpha, as_text(value))):
            return False
        return self._order(test, value, flaws) == 0

    def _order(self, test: _Test, value: Json, flaws: list[Flaw]) -> int | None:
        """Is -1, 0 or 1 as the value is below, at or above the operand, or else None."""
        bound = test.operand
        if not (isinstance(bound, str) and isinstance(value, str) and _is_iso(value)):
            value = converted(value, test.reading, None, self._now, flaws)
        if isinstance(bound, str):
            return _order_of_dates(value, bound) if isinstance(value, str) else None
        return (value > bound) - (value < bound) if isinstance(value, int | float) else None


def _locale_of_cells(column: Field) -> str | None:
    """Numbers that were converted and then joined have a decimal point, whatever the page had."""
    return "en" if column.join and column.type == "number" else column.locale


def _is_read_with(recipe: Recipe, root: str, page_name: str, condition: Condition) -> bool:
    """Whether a page of this type gives the condition's cell as the table will have it."""
    for name, each in recipe.joined_fields(root).items():
        if condition.is_about(name):
            return name in recipe.pages[page_name].fields and not comes_later(each)
    naming = [name for name in recipe.joined_pages(root) if recipe.pages[name].has_open_columns]
    return naming == [page_name] and not _RENAMED_LABEL.fullmatch(condition.column)


def _folded(value: Json) -> str:
    """A keyboard has straight quotes and plain spaces, whatever the page has."""
    text = unicodedata.normalize("NFKC", as_text(value)).casefold()
    return " ".join((text if text.isascii() else text.translate(_STRAIGHT_QUOTES)).split())


def _is_iso(text: str) -> bool:
    try:
        return bool(ISO_DATE.fullmatch(text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _order_of_dates(date: str, bound: str) -> int | None:
    """Dates are compared as exactly as both are given, so a day's noon is not after that day."""
    if "T" in date and "T" in bound:
        one, other = datetime.fromisoformat(date), datetime.fromisoformat(bound)
        if one.tzinfo is None or other.tzinfo is None:
            one, other = one.replace(tzinfo=None), other.replace(tzinfo=None)
        return (one > other) - (one < other)
    shared = min(len(date), len(bound))
    if date[:shared] == bound[:shared]:
        return 0 if len(date) >= len(bound) else None
    return 1 if date > bound else -1
