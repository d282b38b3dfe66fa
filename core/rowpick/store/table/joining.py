"""Joining each row with those of the pages that it leads to, for runs and for the preview."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rowpick.document.nodes import Json
from rowpick.recipe.checks import MAX_COLUMNS
from rowpick.recipe.edits import free_name
from rowpick.recipe.model import Recipe


@dataclass(slots=True)
class PageRecord:
    """One row of one page. Its values are for the fields, and then for `headers`."""

    page_type: str
    values: list[Json]
    headers: Sequence[str]
    page: int = 0
    position: int = 0
    followed: dict[str, "list[PageRecord] | None"] = field(default_factory=dict)
    """By page type, the records that it leads to, or None if their page has not been read."""
    unknown: list[str] = field(default_factory=list)
    """Its own columns whose value is not known."""


@dataclass(slots=True)
class JoinedRow:
    values: list[Json]
    page: int
    record: int
    followed: list[tuple[int, int]] = field(default_factory=list)
    """The page and the record of each part that was followed."""
    unknown: list[str] = field(default_factory=list)
    """The columns whose page or file failed or was not reached."""
    root: str = ""
    """The page type in which it begins."""
    is_wanted: bool = True
    """Whether it meets the conditions, as far as they have been tested."""


class TableLayout:
    """The columns of the table whose rows begin in the page types `roots`, and how rows fill them.

    `headers` has, for each page, its type and the headers or labels that it adds to the fields.
    """

    def __init__(
        self, recipe: Recipe, roots: Iterable[str], headers: Iterable[tuple[str, Sequence[str]]]
    ) -> None:
        self._recipe = recipe
        self._extras: dict[str, dict[str, str]] = {name: {} for name in recipe.pages}
        """By page type, the column for each header, in any letter case."""
        self._spellings: dict[str, dict[str, str]] = {name: {} for name in recipe.pages}
        self.left_out: list[str] = []
        """The rarest headers, for which a table of the greatest width has no room."""
        self._name_extras(headers)
        self.columns = recipe.ordered(c for root in roots for c in self._columns_under(root))
        self._places = {name: place for place, name in enumerate(self.columns)}

    def extras_of(self, page_type: str) -> dict[str, str]:
        """Maps each column that this page type's headers or labels add to its header."""
        spellings = self._spellings[page_type]
        return {name: spellings[folded] for folded, name in self._extras[page_type].items()}

    def rows(self, record: PageRecord) -> Iterator[JoinedRow]:
        """Yields a row for each record that this one leads to, or one row if there is none."""
        for parts in _combinations(record):
            row = JoinedRow([None] * len(self.columns), record.page, record.position)
            row.root = record.page_type
            row.followed = [(part.page, part.position) for part in parts[1:]]
            for part in parts:
                self._fill(row, part)
            yield row

    def _name_extras(self, headers: Iterable[tuple[str, Sequence[str]]]) -> None:
        uses: Counter[tuple[str, str]] = Counter()
        for page_type, of_page in headers:
            for header in of_page:
                self._spellings[page_type].setdefault(header.casefold(), header)
                uses[page_type, header.casefold()] += 1
        kept = dict(uses.most_common(max(MAX_COLUMNS - len(self._recipe.columns), 0)))
        spelled: dict[str, str] = {}
        # Page types choose in the recipe's order, so no name depends on which page came first.
        for page_type, own in self._spellings.items():
            taken = self._names_beside(page_type)
            for folded, header in own.items():
                if (page_type, folded) not in kept:
                    self.left_out.append(header)
                    continue
                taken.append(name := free_name(header, taken))
                self._extras[page_type][folded] = spelled.setdefault(name.casefold(), name)

    def _names_beside(self, page_type: str) -> list[str]:
        """Page types that are never in one row share the headers that they have alike."""
        names = self._recipe.columns
        for root in self._recipe.root_pages:
            if page_type in self._recipe.joined_pages(root):
                names += self._columns_under(root)
        return names

    def _fill(self, row: JoinedRow, part: PageRecord) -> None:
        extras = [self._extras[part.page_type].get(header.casefold()) for header in part.headers]
        names = (*self._recipe.pages[part.page_type].fields, *extras)
        for name, value in zip(names, part.values, strict=False):
            if name is not None:
                row.values[self._places[name]] = value
        row.unknown += part.unknown
        for page_type, records in part.followed.items():
            if records is None:
                row.unknown += self._columns_under(page_type)

    def _columns_under(self, page_type: str) -> list[str]:
        joined = self._recipe.joined_pages(page_type)
        pages = self._recipe.pages
        return [c for name in joined for c in (*pages[name].fields, *self._extras[name].values())]


def _combinations(record: PageRecord) -> list[list[PageRecord]]:
    found = [[record]]
    for records in filter(None, record.followed.values()):
        endings = [parts for each in records for parts in _combinations(each)]
        found = [beginning + ending for beginning in found for ending in endings]
    return found
