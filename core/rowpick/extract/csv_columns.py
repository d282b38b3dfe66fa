"""What a page type expects of a CSV file."""

import re

from rowpick.document.nodes import Document
from rowpick.document.parsing.csv_files import Dialect
from rowpick.document.selecting.selectors import steps_of
from rowpick.language.wording import shortened
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_MEMBER = re.compile(r"""\s*\$(?:\.(\w+)|\['([^'\\]+)'\]|\["([^"\\]+)"\])\s*""")


def dialect_of(page: PageType) -> Dialect:
    expected = [name for field in page.fields.values() for name in _names_in(field)]
    return Dialect(page.csv.separator, page.csv.quote, page.csv.header, expected)


def missing_column(page: PageType, document: Document) -> str | None:
    """A sentence about a column that the page type reads and the file lacks."""
    records = document.data.value if document.format == "csv" and document.data else None
    if not isinstance(records, list) or not records or not isinstance(header := records[0], dict):
        return None
    for names in map(_names_in, page.fields.values()):
        if names and header.keys().isdisjoint(names):
            has = shortened(", ".join(header), 100)
            return f'The file has no column "{names[0]}"; its header reads: {has}.'
    return None


def _names_in(field: Field) -> list[str]:
    """The columns of the file that the field's selectors name."""
    members = (_MEMBER.fullmatch(steps_of(selector)[0]) for selector in field.selectors)
    return [found[1] or found[2] or found[3] for found in members if found]
