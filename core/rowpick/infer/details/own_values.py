"""The texts that may be a page's own values: its title, its price, and what stands near them."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element, text_nodes
from rowpick.document.tree import HEADINGS, has_own_text, holder, lineage, shown_elements, text_of
from rowpick.document.visible_text import BLOCKS, collapse
from rowpick.infer.fields.names import is_price
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.page.split_prices import whole_price
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, ln
from rowpick.infer.words import words_of
from rowpick.infer.words.boilerplate import CALL_TO_ACTION
from rowpick.infer.words.fields import FIELD_WORDS, SYNONYMS, VALUE_LOOKS

_OWN_VALUE, _PAGE_TITLE = WEIGHTS["points.own_value"], WEIGHTS["points.page_title"]
_TEXTS_BEFORE, _TEXTS_AFTER = 6, 60
_LONGEST_TITLE = 250
_LONG_TEXT = 60
_NO_VALUES = ("button", "label", "select", "nav", "svg", "textarea", "dialog", "pre")


def title_of(document: Document, siblings: Sequence[Document]) -> Element | None:
    """Find the element that names the page's item. A site's own name may be an `h1` too."""
    index = index_of(document)
    declared = document.root.xpath("string(//meta[@property='og:title']/@content)")
    named = set(words_of(f"{document.root.findtext('head/title') or ''} {declared}"))

    def features(element: Element) -> Features:
        words = set(words_of(text_of(element)))
        shared = len(words & named)
        return {
            "main_heading": element.tag == "h1",
            "heading": element.tag in HEADINGS,
            "in_title": shared / len(words),
            "of_title": shared / max(len(named), 1),
            "on_every_page": _is_on_all(element, siblings),
            "leads_home": any(link.get("href") == "/" for link in element.iter("a")),
            "prominence": min(prominence(index, element), 0),
        }

    candidates = []
    for element in _texts(document):
        element = next((e for e in islice(lineage(element), 3) if e.tag in HEADINGS), element)
        words = words_of(text := text_of(element))
        if words and len(text) < _LONGEST_TITLE and (element.tag == "h1" or named & set(words)):
            candidates.append(element)
    ranked = _PAGE_TITLE.rank(dict.fromkeys(candidates), features, "Page's title")
    return next((each for each, score in ranked.items() if score > THRESHOLDS.page_title), None)


def values_near(
    title: Element, document: Document, siblings: Sequence[Document], used: Container[Element]
) -> list[Element]:
    """Rank the texts around the title that are likely values, outside the elements `used`.

    Without siblings, nothing shows which texts are the template's, so each needs a sign of its own.
    """
    texts, index = _texts(document), index_of(document)
    start = next((place for place, each in enumerate(texts) if title in lineage(each)), 0)
    first = max(start - _TEXTS_BEFORE, 0)
    features: dict[Element, Features] = {}
    for place, own in enumerate(texts[first : start + _TEXTS_AFTER], first):
        element = own if (whole := whole_price(own)) is None else whole
        text = text_of(element)
        if holder(element, used) is not None or title in element.iter() or not _is_value(text):
            continue
        features.setdefault(
            element,
            {
                **_signs(element, text),
                "differs": bool(siblings) and not _is_on_all(element, siblings),
                "on_every_page": _is_on_all(element, siblings),
                "distance": ln(1 + abs(place - start)),
                "before_title": place < start,
                "prominence": min(prominence(index, element) - prominence(index, title), 0),
                "leads_on": place - start > _TEXTS_BEFORE and element.tag == "a",
                "in_a_list": _is_in_a_list(element, title),
            },
        )
    ranked = _OWN_VALUE.rank(features, features.__getitem__, "Page's own value")
    return [each for each, score in ranked.items() if score > THRESHOLDS.own_value]


def _signs(element: Element, text: str) -> Features:
    near = list(islice(lineage(element), 2))
    names = words_of(" ".join(f"{each.get('class', '')} {each.get('id', '')}" for each in near))
    is_date = len(text) < _LONG_TEXT and re.fullmatch(VALUE_LOOKS["date"], text, re.IGNORECASE)
    return {
        "price": is_price(text),
        "struck": any(map(is_struck, near)),
        "date": element.tag == "time" or bool(is_date),
        "named": any(SYNONYMS.get(each, each) in FIELD_WORDS for each in names),
        "declared": any(each.get("itemprop") or each.get("rel") == "author" for each in near),
        "long_text": len(text) > _LONG_TEXT,
        "subheading": element.tag in HEADINGS and len(text) <= _LONG_TEXT,
    }


def _is_value(text: str) -> bool:
    has_words = re.search(r"\w", text) is not None
    return has_words and not text.endswith((":", "：")) and not CALL_TO_ACTION.match(text)


def _is_in_a_list(element: Element, title: Element) -> bool:
    """Whether it lies in one of several items that are built alike, as related products are."""
    shared = set(lineage(title))
    for outer in islice(lineage(element), 5):
        if outer in shared or (parent := outer.getparent()) is None:
            break
        make = _make(outer)
        is_item = outer.tag in ("li", "tr", "a", "article") or bool(make[1] and len(outer))
        if is_item and sum(_make(each) == make for each in islice(parent, 30)) > 2:
            return True
    return False


def _make(element: Element) -> tuple[object, frozenset[str], tuple[object, ...]]:
    if not isinstance(element.tag, str):
        return None, frozenset(), ()
    inner = tuple((each.tag, stable_classes(each)) for each in islice(element.iter("*"), 1, 3))
    return element.tag, stable_classes(element), inner


@per_document
def _texts(document: Document) -> list[Element]:
    """The outermost elements that have words of their own and no block in them, in order."""
    found: dict[Element, None] = {}
    for body in document.root.iterfind("body"):
        for element in filter(has_own_text, shown_elements(body)):
            has_blocks = any(each.tag in BLOCKS and each.tag != "br" for each in element)
            has_words = any(re.search(r"\w", piece.text) for piece in text_nodes(element))
            if has_words and not has_blocks:
                around = (each in found or each.tag in _NO_VALUES for each in lineage(element))
                found.update({} if any(around) else {element: None})
    return list(found)


def _is_on_all(element: Element, siblings: Sequence[Document]) -> bool:
    pieces = set(_pieces(element))
    return bool(siblings) and all(pieces <= _pieces_of(each) for each in siblings)


def _pieces(element: Element) -> Iterator[tuple[object, str]]:
    """Each piece of text, with its tag: another page may only link to this one by its name."""
    for inner in element.iter("*"):
        for piece in text_nodes(inner):
            if text := collapse(piece.text):
                yield (inner.tag, inner.get("class")), text


@per_document
def _pieces_of(document: Document) -> frozenset[tuple[object, str]]:
    return frozenset(_pieces(document.root))
