"""A name for a column: from its header, its label, its markup or the look of its value."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice, takewhile

from rowpick.document.nodes import Attribute, Element, TreeNode, element_of
from rowpick.infer.labels import SURE, leading_label, nearest_label
from rowpick.infer.likeness import is_struck
from rowpick.infer.tree import HEADINGS, lineage, text_of
from rowpick.infer.vocabulary import Sort, sort_of, stem_of, words_of

_LONGEST = 40
# fmt: off
_FIELD_WORDS = frozenset({
    "address", "author", "availability", "badge", "brand", "category", "city", "code", "comments",
    "company", "country", "date", "description", "discount", "duration", "email", "employer",
    "genre", "label", "language", "location", "name", "phone", "price", "publisher", "rank",
    "rating", "reviews", "salary", "score", "size", "sku", "source", "status", "stock",
    "subtitle", "summary", "tag", "tags", "time", "title", "type", "venue", "views", "votes",
    "year",
})
_SYNONYMS = {
    "byline": "author", "desc": "description", "excerpt": "summary", "heading": "title",
    "headline": "title", "snippet": "summary", "teaser": "summary", "tel": "phone",
    "vendor": "brand",
}
_SAY_NOTHING = frozenset({
    "body", "box", "btn", "button", "card", "cell", "content", "data", "details", "entry", "field",
    "info", "inner", "item", "js", "link", "list", "main", "meta", "product", "result", "row",
    "text", "value", "wrap", "wrapper",
})
# fmt: on
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_MONEY = r"([$€£¥₹₽₩]|USD|EUR|GBP|CHF|kr|zł|Kč)"
_LOOKS = {
    "price": rf"\D{{0,8}}{_MONEY}\s?\d[\d.,\s]*\D{{0,8}}|\d[\d.,\s]*{_MONEY}\.?",
    "date": rf".{{0,12}}(\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{2,4}}|\b{_MONTH} \d\d?\b"
    rf"|\d\w{{0,3}} {_MONTH}( |$)|\d \w+ ago).{{0,20}}",
    "email": r"\S+@\S+\.\w+",
    "phone": r"[+(0][\d\s()./-]{8,}",
    "time": r"\d\d?:\d\d( ?[ap]m)?",
    "percent": r"[-+]?[\d.,]+ ?%",
}


def name_for(node: TreeNode, scope: Element, taken: Iterable[str]) -> str:
    """`scope` is the node's row, or the whole page."""
    return free_name(next(filter(None, map(tidied, _suggestions(node, scope)))), taken)


def free_name(name: str, taken: Iterable[str]) -> str:
    used = {each.casefold() for each in taken}
    spellings = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in spellings if each.casefold() not in used)


def tidied(words: str) -> str:
    """Such as `unit_price`, from "Unit price:" or `unitPrice`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", words)
    return "_".join(re.findall(r"[^\s!-/:-@\[-`{-~\x00-\x1f：–—·•]+", spaced.lower()))[
        :_LONGEST
    ].strip("_")


def _suggestions(node: TreeNode, scope: Element) -> Iterator[str]:
    element = element_of(node)
    if isinstance(node, Attribute):
        yield _for_attribute(node)
    if element.tag == "img":
        yield "image"
    near = [element, *islice(takewhile(lambda e: e is not scope, element.iterancestors()), 2)]
    near = near[:1] if element is scope else near
    yield _header_over(node, scope)
    label = nearest_label(node, scope)
    yield label.text if label and label.doubt < SURE else ""
    yield from (each.get("itemprop", "") for each in near[:2] if each.get("itemscope") is None)
    look = _look(text_of(node))
    if look == "price":
        yield "old_price" if any(map(is_struck, near)) else look
    if any(each.tag in HEADINGS for each in near[:2]):
        yield "title"
    yield from (_field_word(each) for each in near)
    yield "date" if element.tag == "time" else look
    yield "" if element.tag == "a" else leading_label(node) or ""
    yield from _own_words(element)
    if any(each.tag in ("a", *HEADINGS) for each in near):
        yield "title"
    text = text_of(node)
    yield "number" if re.fullmatch(r"[\d.,\s]+", text) else ""
    yield "description" if len(text) > 80 else "text"


def _for_attribute(node: Attribute) -> str:
    if node.name == "href":
        return {"mailto": "email", "tel": "phone"}.get(node.text.partition(":")[0], "url")
    if node.name == "content":
        return node.parent.get("itemprop") or node.parent.get("property", "").rpartition(":")[2]
    if "src" in node.name:
        return "image"
    return {"datetime": "date", "alt": "title"}.get(node.name, node.name.removeprefix("data-"))


def _header_over(node: TreeNode, scope: Element) -> str:
    cell = next((each for each in lineage(node) if each.getparent() is scope), None)
    table = next(scope.iterancestors("table"), None)
    if cell is None or table is None or scope.tag != "tr":
        return ""
    headers = next(table.iter("tr")).findall("th")
    cells = list(scope.iterchildren("td", "th"))
    is_under = len(headers) == len(cells) and cell in cells
    return text_of(headers[cells.index(cell)]) if is_under else ""


def _look(text: str) -> str:
    looks = _LOOKS.items() if len(text) < 60 else ()
    return next((name for name, form in looks if re.fullmatch(form, text, re.IGNORECASE)), "")


def _telling_names(element: Element) -> list[str]:
    names = [*element.get("class", "").split(), element.get("id"), element.get("data-testid")]
    lasting = (stem_of(name) or name for name in names if name)
    return [name for name in lasting if sort_of(name) is Sort.MEANINGFUL]


def _field_word(element: Element) -> str:
    for name in _telling_names(element):
        words = [_SYNONYMS.get(word, word) for word in words_of(name)]
        known = [word for word in words if word in _FIELD_WORDS]
        if known:
            # In `company-name` it is the company that tells this name from others.
            return known[0] if known[-1] in ("name", "label") else known[-1]
    return ""


def _own_words(element: Element) -> Iterator[str]:
    for name in _telling_names(element):
        words = words_of(name.rpartition("__")[2] or name)
        telling = [word for word in words if word not in _SAY_NOTHING and len(word) > 2]
        yield " ".join(telling[-2:])
