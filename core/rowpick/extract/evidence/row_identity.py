"""What tells one page of a chain, or one of its rows, from another that gives the same cells."""

import hashlib
import re
from collections.abc import Iterable
from itertools import islice
from struct import Struct
from typing import NamedTuple

from lxml import etree

from rowpick.document.nodes import Data, Document, Element
from rowpick.document.visible_text import visible_text
from rowpick.extract.evidence.features import feature
from rowpick.extract.extractor import Extraction, Row
from rowpick.recipe.model import PageType

_PACKED = Struct("?8s8s")
_IDENTIFYING_KEY = re.compile(r"(^|_)(id|uuid|url|slug|href|link)$|[a-z](Id|ID|Url)$")


class RowMark(NamedTuple):
    """Digests of one row, by which it is known if a later page gives it again."""

    is_identified: bool
    """Whether it has a link or an id, so that an equal row is the same item."""
    item: bytes
    """The digest of its own cells and its links."""
    whole: bytes
    """The digest of all its cells, and of all that it says."""


def label_of(page: PageType, document: Document, extraction: Extraction) -> int:
    """A number that differs for pages that call themselves differently, as an archive's days do."""
    if document.format != "html":
        return 0
    if page.is_list and extraction.rows:
        names = islice(document.root.iter("title", "h1"), 4)
        return feature(" ".join(map(visible_text, names)))
    return feature(visible_text(document.root))


def packed_marks(page: PageType, rows: Iterable[Row]) -> bytes:
    beside = page.columns_about_the_page
    telling = [name for name in beside if page.fields[name].info != "fetched"]
    marks = []
    for row in rows:
        identity, text = identity_of(row)
        values: object = row.values_without(beside)
        if page.pairs is not None:
            # Which labels are columns, and in which order, depends on the page's other rows.
            own = ((n, cell) for n, cell in row.cells.items() if n not in beside and cell.is_filled)
            values = sorted(f"{name.casefold()} {cell.value!r}" for name, cell in own)
        item = f"{identity} {values}"
        whole = f"{item} {text} {[row.cells[name].value for name in telling]}"
        marks.append(_PACKED.pack(bool(identity), _digest(item), _digest(whole)))
    return b"".join(marks)


def unpacked_marks(packed: bytes | None) -> list[RowMark]:
    return list(map(RowMark._make, _PACKED.iter_unpack(packed or b"")))


def identity_of(row: Row) -> tuple[str, str]:
    """Returns the links or ids that the row holds, and its text."""
    node = row.node
    if isinstance(node, Element):
        links = (link.get("href", "#") for link in node.iter("a"))
        text = etree.tostring(node, method="text", encoding="unicode", with_tail=False)
        return " ".join(link for link in links if not link.startswith(("#", "javascript:"))), text
    if isinstance(node, Data) and isinstance(node.value, dict):
        ids = (repr(value) for key, value in node.value.items() if _IDENTIFYING_KEY.search(key))
        return " ".join(ids), repr(node.value)
    return "", ""


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
