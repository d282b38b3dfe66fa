"""What a page type expects of a CSV file."""

import re

from rowpick.document.delimited import Dialect
from rowpick.document.nodes import Document
from rowpick.document.selectors import steps_of
from rowpick.recipe.model import PageType
from rowpick.wording import shortened

_MEMBER = re.compile(r"""\s*\$(?:\.(\w+)|\['([^'\\]+)'\]|\["([^"\\]+)"\])\s*""")


def dialect_of(page: PageType) -> Dialect:
    expected = [name for names in _names_by_field(page) for name in names]
    return Dialect(page.csv.separator, page.csv.quote, page.csv.header, expected)


def missing_column(page: PageType, document: Document) -> str | None:
    """A sentence about a column that the page type reads and the file lacks."""
    records = document.data.value if document.format == "csv" and document.data else None
    if not isinstance(records, list) or not records or not isinstance(header := records[0], dict):
        return None
    for names in _names_by_field(page):
        if names and header.keys().isdisjoint(names):
            has = shortened(", ".join(header), 100)
            return f'The file has no column "{names[0]}"; its header reads: {has}.'
    return None


def _names_by_field(page: PageType) -> list[list[str]]:
    return [
        [
            found[found.lastindex or 0]
            for selector in field.selectors
            if (found := _MEMBER.fullmatch(steps_of(selector)[0]))
        ]
        for field in page.fields.values()
    ]
