"""The crawler's extraction, remembered: the window asks for the same one many times an edit."""

from dataclasses import dataclass, field
from functools import lru_cache

from rowpick.document.nodes import Document
from rowpick.extract.page import Extraction, extract, link_target
from rowpick.recipe.model import PageType


@dataclass(frozen=True)
class _Hashable:
    text: str
    page: PageType = field(compare=False)


def extracted(page: PageType, document: Document) -> Extraction:
    return _extracted(_Hashable(repr(page), page), document)


def followed_links(page: PageType, column: str, document: Document) -> list[str]:
    """The pages that a column leads to, each once."""
    values = (row.cells[column].value for row in extracted(page, document).rows)
    return list(
        dict.fromkeys(
            filter(None, (link_target(value, document, with_route=True) for value in values))
        )
    )


@lru_cache(maxsize=12)
def _extracted(key: _Hashable, document: Document) -> Extraction:
    return extract(key.page, document)
