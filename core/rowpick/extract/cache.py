"""The crawler's extraction, remembered: the window asks for the same one many times an edit."""

from dataclasses import dataclass, field

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document
from rowpick.extract.extractor import Extraction, extract
from rowpick.extract.following.addresses import link_target
from rowpick.recipe.model import PageType


@dataclass(frozen=True)
class _Hashable:
    text: str
    page: PageType = field(compare=False)


def extracted(page: PageType, document: Document) -> Extraction:
    return _extracted(document, _Hashable(repr(page), page))


def followed_links(page: PageType, column: str, document: Document) -> list[str]:
    """Returns the pages that a column leads to, each once."""
    values = (row.cells[column].value for row in extracted(page, document).rows)
    urls = (link_target(value, document, with_route=True) for value in values)
    return list(dict.fromkeys(filter(None, urls)))


@per_document
def _extracted(document: Document, key: _Hashable) -> Extraction:
    return extract(key.page, document)
