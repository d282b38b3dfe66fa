"""A page's make: how it is built and which selectors matched, by which its type can be checked."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, filterfalse, islice
from typing import cast

from rowpick.document.nodes import Data, Document, Element, Json, Node, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.visible_text import visible_text
from rowpick.extract.context import Context
from rowpick.extract.evidence import surroundings
from rowpick.extract.evidence.features import (
    Features,
    body_of,
    feature,
    features_of,
    paths_in,
    words_in,
)
from rowpick.extract.evidence.surroundings import place_of, surroundings_of
from rowpick.extract.extractor import Extraction, Row
from rowpick.extract.following.unsafe_links import LOGS_OUT
from rowpick.recipe.model import PageType

_ELEMENTS_OF_A_ROW = 40
_CHILDREN_LOOKED_AT = 30
_LOGS_IN = re.compile(r"(log|sign)[-_]?[io]n(?![a-z])", re.IGNORECASE)
_NOTHING: Features = frozenset()
# No table has a column of this name, so the feature of `pairs` is no field's.
_PAIRS = ""


@dataclass(frozen=True)
class Make:
    """Describes how a page is built, so that a notice can be told from a real page of its type.

    It holds none of the page's text, and is equal for many pages of one template.
    """

    format: str
    parts: Features = _NOTHING
    """All that it is built of. Of a list with rows, only what leads to them and lies in them."""
    content: Features = _NOTHING
    """What stands around its cells."""
    near: Features = _NOTHING
    """What stands right beside its heading, or else its first cell, and nowhere else on it."""
    matched: Features = _NOTHING
    """The selectors that found something."""
    settings: Features = _NOTHING
    """Each of those selectors, together with the kind of place where it found something."""
    in_tiles: Features = _NOTHING
    """The selectors that found something in a list of links."""
    holder: Features = _NOTHING
    """What holds its rows. Where it has none, all that could."""
    frame: Features = _NOTHING
    """The site's own parts around a list."""
    heading: Features = _NOTHING
    """The words of its main heading, or else of its title."""
    heading_place: Features = _NOTHING
    title: Features = _NOTHING
    failed_requests: Features = _NOTHING
    """The requests for data that its scripts waited for in vain."""
    placeholders: Features = _NOTHING
    """Its cells that may only stand in for what those requests would have brought."""
    repeats_its_link: bool = False
    """Whether it calls itself by the words of the link that led to it."""
    says_error: bool = False
    is_article: bool = False
    is_cut_off: bool = False
    """Whether its markup begins as a document does, and lacks the end."""
    is_signed_in: bool | None = None
    """Whether it is a member's page. None if the run has no login, or the page shows no sign."""

    def holds_list_like(self, other: "Make") -> bool:
        """Whether this page without rows has the other's list, only empty."""
        return bool(other.holder) and other.holder <= self.holder


def make_of(page: PageType, document: Document, extraction: Extraction, context: Context) -> Make:
    cells = _first_matches(page, extraction)
    make = Make(document.format, matched=frozenset(cells))
    has_rows = page.is_list and bool(extraction.rows)
    if document.data is not None:
        return _of_data(make, document.data.value, extraction.rows if has_rows else [])
    elements = {key: element_of(node) for key, node in cells.items() if not isinstance(node, Data)}
    settings = frozenset(feature(repr((each, place_of(elements[each])))) for each in elements)
    make = replace(make, settings=settings, is_signed_in=_is_signed_in(document, context))
    make = _with_names(make, document, context)
    if has_rows:
        return _of_list(make, extraction.rows)
    if page.is_list:
        parts = features_of(body_of(document.root))
        return replace(make, parts=parts, holder=_possible_holders(document.root))
    onward = None if extraction.next is None else extraction.next.node
    return _of_item(make, document.root, elements, onward)


def selectors_of(page: PageType) -> Features:
    """The page type's selectors, in the form that `Make.matched` has them."""
    fields = (each for each in page.fields.values() if not each.info)
    of_pairs = [] if page.pairs is None else [_selector_feature((page.pairs,), _PAIRS)]
    return frozenset([*(_selector_feature(f.selectors, f.column) for f in fields), *of_pairs])


@lru_cache(maxsize=4096)
def _selector_feature(selectors: tuple[Selector, ...], column: str | None) -> int:
    return feature(repr((selectors, column)))


def _first_matches(page: PageType, extraction: Extraction) -> dict[int, Node]:
    matches = {}
    for name, field in page.fields.items():
        nodes = (row.cells[name].node for row in extraction.rows)
        if (node := next((each for each in nodes if each is not None), None)) is not None:
            matches[_selector_feature(field.selectors, field.column)] = node
    if page.pairs is not None and extraction.blocks:
        matches[_selector_feature((page.pairs,), _PAIRS)] = extraction.blocks[0]
    return matches


def _with_names(make: Make, document: Document, context: Context) -> Make:
    title = words_in(document.root.findtext("head/title") or "")
    headings = list(islice(document.root.iter("h1"), 3))
    heading = words_in(" ".join(map(visible_text, headings))) or title
    link = words_in(context.link_text or "")
    repeats_its_link = 2 * len(link & heading) > len(link)
    places = frozenset(feature(repr(place_of(each))) for each in headings)
    make = replace(make, heading_place=places)
    return replace(make, heading=heading, title=title, repeats_its_link=repeats_its_link)


def _of_item(make: Make, root: Element, cells: dict[int, Element], onward: Node | None) -> Make:
    # The first of several headings may be the site's name.
    heading = list(islice(root.iter("h1"), 2))[-1:]
    # An item may lack a value, and a last page its next link, so it need not have those.
    optional = [*cells.values(), *([onward] if isinstance(onward, Element) else [])]
    anchor = next(iter((*heading, *cells.values())), None)
    neighbours = set() if anchor is None else surroundings.neighbours_of(anchor, optional)
    beside = features_of(neighbours)
    elsewhere = features_of(filterfalse(neighbours.__contains__, body_of(root)))
    around = features_of(inner for each in cells.values() for inner in surroundings_of(each))
    return replace(
        make,
        parts=beside | elsewhere,
        content=(around - features_of(cells.values())) & (beside | elsewhere),
        near=beside - elsewhere,
        in_tiles=frozenset(each for each, cell in cells.items() if surroundings.is_in_a_tile(cell)),
        is_article=any(map(surroundings.heads_an_article, heading)),
    )


def _of_list(make: Make, rows: list[Row]) -> Make:
    """Looks only at what a tree that was built for this list alone has too."""
    some = (rows[0].node, rows[len(rows) // 2].node, rows[-1].node)
    elements = [each for each in some if isinstance(each, Element)]
    if not elements:
        return make
    above = [each for each in elements[len(elements) // 2].iterancestors() if each.tag != "html"]
    inside = features_of(chain(*(islice(each.iter("*"), _ELEMENTS_OF_A_ROW) for each in elements)))
    outer = (child for each in above[2:] for child in islice(each, _CHILDREN_LOOKED_AT))
    frame = features_of(child for child in outer if isinstance(child.tag, str))
    has_own_holder = bool(above) and above[0].tag not in ("body", "main")
    holder = features_of(above[:1]) if has_own_holder else _NOTHING
    content = inside | features_of(above[:-1][:3])
    return replace(make, parts=content | frame, content=content, holder=holder, frame=frame)


def _possible_holders(root: Element) -> Features:
    """An element with a heading in it holds a message, and not an empty list."""
    headings = root.iter("h1", "h2")
    with_heading = {outer for each in headings for outer in each.iterancestors()}
    return features_of(each for each in root.iterdescendants("*") if each not in with_heading)


def _of_data(make: Make, data: Json, rows: list[Row]) -> Make:
    paths = list(paths_in(data))
    parts = frozenset(feature(path) for path, value in paths if value is not None)
    lists = [(path, value) for path, value in paths if isinstance(value, list)]
    if rows and isinstance(first := rows[0].node, Data):
        lists = [(path, value) for path, value in lists if first.value in value[:1]]
    holder = frozenset(feature(path) for path, _ in lists[: 1 if rows else None])
    says_error = isinstance(data, dict) and _says_error(data)
    make = replace(make, settings=make.matched, says_error=says_error)
    return replace(make, parts=parts, content=parts, holder=holder)


def _says_error(data: dict[str, Json]) -> bool:
    """Whether it reports an error in a way that JSON:API, GraphQL, JSON-RPC or JSend lays down."""
    has_failed = data.get("ok") is False or data.get("success") is False
    has_error = bool(data.get("error") or data.get("errors"))
    return has_failed or has_error or data.get("status") in ("error", "fail")


def _is_signed_in(document: Document, context: Context) -> bool | None:
    if context.login is None or document.format != "html":
        return None
    controls = cast(list[Element], document.root.xpath("//a | //button | //form"))
    addresses = " ".join(each.get("href") or each.get("action") or "" for each in controls)
    if context.login.done is not None:
        has_sign = bool(select(context.login.done, document))
    else:
        captions = ((each.text or "").strip() for each in controls)
        has_sign = bool(LOGS_OUT.search(addresses)) or any(map(LOGS_OUT.fullmatch, captions))
    # Of all the pages that links lead to, some have no place for the sign, as a print view has not.
    is_plain = context.is_linked and not _LOGS_IN.search(addresses)
    return None if is_plain and not has_sign else has_sign
