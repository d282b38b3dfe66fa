"""Matching the columns on screen to the values in a list of JSON records."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import islice, product

from rowpick.document.nodes import Json
from rowpick.document.parsing.html import parse_html
from rowpick.document.visible_text import collapse, visible_text
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.dates.moments import read_date
from rowpick.extract.numbers.amounts import read_number
from rowpick.recipe.fields import Cleanup, Field
from rowpick.sources.json_records import Records, jsonpath, name_of

_ROWS_COMPARED = 50
_COMBINATIONS_TRIED = 200


@dataclass(frozen=True)
class _Match:
    field: Field
    shown: Sequence[Hashable]
    held: Sequence[Hashable]
    """The screen's values and the records', in a form in which they can be compared."""


def match_columns(
    shown: Mapping[str, Sequence[Json]], records: Records, language: str | None
) -> dict[str, Field] | None:
    """Returns a field for each column, or None unless each row shown is one whole record."""
    compared = min(len(records.records), _ROWS_COMPARED)
    options = []
    for name, values in shown.items():
        texts = [as_text(value) for value in values[:compared]]
        matches = list(islice(_matches(name, texts, records, language), 4)) if any(texts) else []
        if not matches:
            return None
        options.append(matches)
    for chosen in islice(product(*options), _COMBINATIONS_TRIED):
        rows = Counter(zip(*(each.shown for each in chosen), strict=True))
        if rows <= Counter(zip(*(each.held for each in chosen), strict=True)):
            return {name: each.field for name, each in zip(shown, chosen, strict=True)}
    return None


def _matches(
    name: str, shown: list[str], records: Records, language: str | None
) -> Iterator[_Match]:
    """Yields the plainest readings first, starting with the value named most like the column."""
    likeness = {keys: SequenceMatcher(a=name, b=name_of(keys)).ratio() for keys in records.values}
    ways = sorted(likeness, key=lambda keys: -likeness[keys])
    columns = [(jsonpath(keys), records.column(keys)) for keys in ways]
    for read in (_as_written, _as_markup, _as_numbers, _as_dates, _in_a_template):
        for path, held in columns:
            for match in read(path, shown, held, language):
                if Counter(match.shown) <= Counter(match.held):
                    yield match


def _as_written(path: str, shown: list[str], held: list[Json], _: str | None) -> Iterator[_Match]:
    texts = [collapse(as_text(value)).casefold() for value in held]
    yield _Match(Field(select=path), [text.casefold() for text in shown], texts)


def _as_markup(path: str, shown: list[str], held: list[Json], _: str | None) -> Iterator[_Match]:
    texts = (value for value in held[:_ROWS_COMPARED] if isinstance(value, str))
    if any(re.search(r"<\w|&#?\w+;", text) for text in texts):
        roots = [parse_html(as_text(value)) for value in held]
        yield _Match(Field(select=(path, "body")), shown, [*map(visible_text, roots)])


def _as_numbers(
    path: str, shown: list[str], held: list[Json], language: str | None
) -> Iterator[_Match]:
    def number(text: str, locale: str | None) -> Hashable:
        return read_number(text, locale) if text else None

    is_numeric = all(re.fullmatch(r"-?[\d.]*", as_text(value)) for value in held)
    if is_numeric and max(map(len, shown)) < 30:
        with suppress(UnconvertedError):
            in_data = [number(as_text(value), "en") for value in held]
            on_screen = [number(text, language or "en") for text in shown]
            yield _Match(Field(select=path), on_screen, in_data)


def _as_dates(
    path: str, shown: list[str], held: list[Json], language: str | None
) -> Iterator[_Match]:
    if all(value is None or re.match(r"\d{4}-\d\d-\d\d", as_text(value)) for value in held):
        with suppress(UnconvertedError):
            days = [text and read_date(text, language, datetime.now(UTC))[:10] for text in shown]
            yield _Match(Field(select=path), days, [as_text(value)[:10] for value in held])


def _in_a_template(
    path: str, shown: list[str], held: list[Json], _: str | None
) -> Iterator[_Match]:
    """Matches texts built around a value, as an address is around an id. One row proves nothing."""
    texts, example = [as_text(value) for value in held], next(filter(None, shown))
    parts = sorted({text for text in texts if text and text in example}, key=len, reverse=True)
    for part in parts[:3] if len(set(shown)) > 1 else ():
        before, _, after = example.rpartition(part)
        template = Cleanup(template=f"{before}{{}}{after}")
        made = [text and f"{before}{text}{after}" for text in texts]
        yield _Match(Field(select=path, clean=(template,)), shown, made)
