"""A type and a locale for a column, worked out from all its values, and a key for a table."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from rowpick.document.nodes import Document, Json
from rowpick.extract.currencies import currency_sign
from rowpick.extract.flaws import Flaw
from rowpick.extract.page import extract
from rowpick.extract.refining import converted
from rowpick.locales import locale_of, separators
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_SAMPLE = 300
_AMOUNT = re.compile(r"[^\d]{0,14}\d[\d\s.,'’]*[^\d]{0,14}")
# Such as "Flat 12". Ruling these out spares a click the loading of the date library.
_NUMBERED_NAME = re.compile(r"\D+ \d{1,3}")
_IDENTIFIER = re.compile(
    r"(^|_)(id|sku|code|ref|isbn|ean|gtin|zip|postcode|postal|phone|telephone|fax|docket|no)($|_)",
    re.I,
)
# One for each way of writing numbers and of ordering a date.
_TYPICAL = {"number": ("en", "de"), "date": ("en-GB", "en-US")}


def suggest_type(
    name: str, field: Field, texts: Sequence[Json], document: Document
) -> Field | None:
    """None where the column is text, or where nothing settles how to read it."""
    sample = [text for text in texts[:_SAMPLE] if isinstance(text, str) and text]
    with_digits = [text for text in sample if re.search(r"\d", text)]
    is_plain = field.type == "text" and not (
        field.leads_on or field.info or field.attr in ("href", "src")
    )
    if (
        not is_plain
        or not sample
        or len(with_digits) < 0.7 * len(sample)
        or _IDENTIFIER.search(name)
    ):
        return None
    if all(map(_is_an_amount, with_digits)):
        return typed(field, "number", with_digits, document, is_strict=True)
    is_short = all(len(text) < 45 and len(text.split()) < 9 for text in with_digits)
    could_be_dates = is_short and not any(map(_NUMBERED_NAME.fullmatch, with_digits))
    return typed(field, "date", with_digits, document, is_strict=True) if could_be_dates else None


def typed(
    field: Field,
    kind: Literal["number", "date"],
    texts: Sequence[Json],
    document: Document,
    *,
    is_strict: bool = False,
) -> Field | None:
    """With the locale that reads the most values: the page's, or else the only one that does.

    The values can rule a locale out: "12.50" shows that a full stop is the decimal mark.
    """
    sample = [text for text in texts[:_SAMPLE] if isinstance(text, str) and text]
    own = document.language if locale_of(document.language) else None
    shown = _locale_shown(sample) if kind == "number" else None
    if shown is not None and (separators(own) or ("",))[0] != (separators(shown) or ("",))[0]:
        own = shown

    def reading(locale: str | None) -> list[Json] | None:
        """None at the first value that does not fit: finding no date in a text is slow."""
        flaws: list[Flaw] = []
        column, values = field.changed(type=kind, locale=locale), []
        for text in sample:
            values.append(converted(text, column, None, document.fetched, flaws))
            if any(is_strict or flaw.is_alarm for flaw in flaws):
                return None
        return values

    if reading(own) is not None:
        return field.changed(type=kind, locale=own)
    clean = {each: found for each in _TYPICAL[kind] if (found := reading(each)) is not None}
    if len(set(map(repr, clean.values()))) == 1:
        return field.changed(type=kind, locale=next(iter(clean)))
    return None if is_strict else field.changed(type=kind, locale=own)


def with_suggested_types(page: PageType, document: Document) -> PageType:
    rows = extract(page.changed(next=None), document).rows
    fields = {
        name: suggest_type(name, field, [row.cells[name].value for row in rows], document) or field
        for name, field in page.fields.items()
    }
    return page.changed(fields=fields)


def suggest_key(page: PageType, columns: Mapping[str, Sequence[Json]]) -> str | None:
    """A column that tells every row from the others, and is unlikely to change."""

    def promise(name: str) -> int:
        column = page.fields.get(name)
        is_link = column is not None and (column.attr == "href" or column.info == "url")
        return 3 * bool(_IDENTIFIER.search(name)) + 2 * is_link + (name in ("title", "name"))

    def is_unique(values: Sequence[Json]) -> bool:
        is_text = all(isinstance(value, str | int) and value != "" for value in values)
        return len(values) > 1 and is_text and len(set(values)) == len(values)

    first = next(iter(columns), None)
    likely = [
        n for n, values in columns.items() if (promise(n) or n == first) and is_unique(values)
    ]
    return max(likely, key=promise, default=None)


def _is_an_amount(text: str) -> bool:
    """A price or a bare number, and no code with a leading zero or a dozen digits."""
    if not _AMOUNT.fullmatch(text) or re.match(r"\+|0\d|\d{12}", text):
        return False
    rest = re.sub(r"[\d\s.,'’%−-]", " ", text).strip()
    is_dotted_date = re.fullmatch(r"\d\d?\.\d\d?\.\d{2,4}", text) is not None
    return not is_dotted_date and (not rest or currency_sign(rest) is not None)


def _locale_shown(texts: Sequence[str]) -> str | None:
    marks = {
        found[1] for text in texts if (found := re.search(r"\d([.,])\d\d?(?!\d|[.,]\d)", text))
    }
    return {".": "en", ",": "de"}[marks.pop()] if len(marks) == 1 else None
