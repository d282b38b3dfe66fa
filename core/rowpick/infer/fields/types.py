"""A type and a locale for a column, worked out from all its values, and a key for a table."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from rowpick.document.nodes import Document, Json
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import converted
from rowpick.extract.cells.flaws import KEPT_AS_TEXT, Flaw, UnconvertedError, says_nothing
from rowpick.extract.extractor import Row
from rowpick.extract.numbers.amounts import read_amount
from rowpick.extract.numbers.quantities import unit_of
from rowpick.infer.fields.type_losses import dates_keep_all, numbers_keep_all
from rowpick.infer.scoring import WEIGHTS, Features
from rowpick.infer.words.fields import IDENTIFIER
from rowpick.language.locales import locale_of, separators
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

Kind = Literal["number", "date"]

_SAMPLE = 300
_LONGEST_VALUE = 70
_MOST_WORDS = 13
_AMOUNT = re.compile(r"\D{0,14}\d[\d\s.,'’٫٬€]*\D{0,16}(?:\d{1,3}\])?")
# Such as "Flat 12". Ruling these out spares a click the loading of the date library.
_NO_DATE = re.compile(r"\D+ \d{1,3}|\d+|[\d.,]+ [A-Za-z]+")
_DECIMAL_MARK = re.compile(r"\d([.,])\d\d?(?!\d|[.,]\d)")
# One for each way of writing numbers and of ordering a date.
_TYPICAL = {"number": ("en", "de"), "date": ("en-GB", "en-US")}


def suggest_type(
    name: str, field: Field, texts: Sequence[Json], document: Document
) -> Field | None:
    """Give the field as a number or a date, if its `texts` show how to read all without loss.

    Later pages may hold other texts, so such a field keeps those as they are.
    """
    is_plain = field.type == "text" and not (field.leads_on or field.info or field.is_address)
    said = [text for text in texts if isinstance(text, str) and not says_nothing(text)]
    said = list(dict.fromkeys(said))
    if not is_plain or not said or IDENTIFIER.search(name) or not all(map(_could_be_typed, said)):
        return None
    if all(map(_AMOUNT.fullmatch, said)) and (column := _lossless(field, "number", said, document)):
        return column
    if any(map(_NO_DATE.fullmatch, said)):
        return None
    return _lossless(field, "date", said, document)


def _could_be_typed(text: str) -> bool:
    is_short = len(text) < _LONGEST_VALUE and len(text.split()) < _MOST_WORDS
    return is_short and re.search(r"\d", text) is not None


def _lossless(field: Field, kind: Kind, texts: list[str], document: Document) -> Field | None:
    if (column := typed(field, kind, texts, document, strict=True)) is None:
        return None
    with suppress(UnconvertedError):
        if kind == "date" and dates_keep_all(texts, column.locale, document.fetched):
            return column.changed(or_text=True)
        if kind == "number" and numbers_keep_all(texts, column.locale):
            unit = unit_of(read_amount(texts[0], column.locale))
            return column.changed(or_text=True, unit=unit or None)
    return None


def typed(
    field: Field, kind: Kind, texts: Sequence[Json], document: Document, *, strict: bool = False
) -> Field | None:
    """Give the field a type, with the page's locale or else the only one that reads the values.

    The values can rule a locale out: "12.50" shows that a full stop is the decimal mark.
    """
    sample = [text for text in texts[:_SAMPLE] if isinstance(text, str) and text]
    own = document.language if locale_of(document.language) else None
    shown = _locale_shown(sample) if kind == "number" else None
    if shown is not None and (separators(own) or ("",))[0] != (separators(shown) or ("",))[0]:
        own = shown

    def reading(locale: str | None) -> list[Json] | None:
        """Give up at the first value that does not fit, since finding no date is slow."""
        flaws: list[Flaw] = []
        # Unless the values bear a locale out, it is no surer than the page's declared language.
        column, values = field.changed(type=kind, locale=locale if shown else None), []
        for text in sample:
            values.append(converted(text, column, locale, document.fetched, flaws))
            if any(strict or flaw.is_alarm for flaw in flaws):
                return None
        return values

    if reading(own) is not None:
        return field.changed(type=kind, locale=own)
    if kind == "number" and own is not None and shown is None:
        return None if strict else field.changed(type=kind, locale=None)
    clean = {each: found for each in _TYPICAL[kind] if (found := reading(each)) is not None}
    if len(set(map(repr, clean.values()))) == 1:
        return field.changed(type=kind, locale=next(iter(clean)))
    return None if strict else field.changed(type=kind, locale=own)


def with_suggested_types(page: PageType, document: Document, *others: Document) -> PageType:
    """Type each column whose values in these documents all convert without doubt or loss."""

    def rows_of(reader: PageType) -> list[Row]:
        unpaged = reader.changed(next=None)
        return [row for each in (document, *others) for row in extracted(unpaged, each).rows]

    rows, fields = rows_of(page), {}
    for name, field in page.fields.items():
        values = [row.cells[name].value for row in rows]
        fields[name] = suggest_type(name, field, values, document) or field
    if fields == page.fields:
        return page
    # A text alone does not show that it is two numbers in elements of their own.
    for row in rows_of(page.changed(fields=fields)):
        for name, field in page.fields.items():
            if any(flaw.problem == KEPT_AS_TEXT for flaw in row.cells[name].flaws):
                fields[name] = field
    return page.changed(fields=fields)


def suggest_key(page: PageType, columns: Mapping[str, Sequence[Json]]) -> str | None:
    """Name a column whose values tell every row from the others, and are unlikely to change."""

    def features(name: str) -> Features:
        column = page.fields.get(name)
        return {
            "identifier": IDENTIFIER.search(name) is not None,
            "link": column is not None and (column.is_link or column.info == "url"),
            "title": name in ("title", "name"),
        }

    for name, score in WEIGHTS["points.key"].rank(columns, features).items():
        values = columns[name]
        is_text = all(isinstance(value, str | int) and value != "" for value in values)
        is_unique = is_text and len(set(values)) == len(values) > 1
        if is_unique and (score > 0 or name == next(iter(columns))):
            return name
    return None


def _locale_shown(texts: Sequence[str]) -> str | None:
    marks = {found[1] for found in map(_DECIMAL_MARK.search, texts) if found}
    return {".": "en", ",": "de"}[marks.pop()] if len(marks) == 1 else None
