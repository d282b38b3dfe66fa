"""A name for a column: from its header, its label, its markup or the look of its value."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, takewhile

from rowpick.document.nodes import Attribute, Element, TreeNode, element_of
from rowpick.document.tree import HEADINGS, holder, lineage, siblings_near, text_of
from rowpick.extract.non_text.controls import controls_in, kind_of_control, label_of_control
from rowpick.infer.lists.split_lists import headers_of
from rowpick.infer.page.class_names import NameRole, role_of, stem_of
from rowpick.infer.page.labels import icons_at, leading_label, nearest_label
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.words import words_of
from rowpick.infer.words.fields import (
    FIELD_WORDS,
    FORMER_PRICE,
    LINK_SECTION,
    LINK_TO_PERSON,
    SALE_PRICE,
    SYNONYMS,
    VAGUE_WORDS,
    VALUE_LOOKS,
)
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Taken


def name_for(
    node: TreeNode, scope: Element, taken: Iterable[str], take: Taken | None = None
) -> str:
    """Name a column after one of its nodes. `scope` is the node's row, or the whole page."""
    used = {each.casefold() for each in taken}
    is_text = take in (None, "whole")
    suggestions = _suggestions(node, scope) if is_text else _for_take(element_of(node), scope, take)
    names = [name for name in map(tidied, suggestions) if name]
    names = [name for name in names if name != "title" or name not in used]
    # A second kind of evidence makes a better name than a number does.
    fresh = (name for name in names[:2] if name not in used)
    return next(fresh, free_name(names[0] if names else _last_resort(node), used))


def heading_name(node: TreeNode, taken: Collection[str]) -> str:
    """Name a column of the headings above rows. They are no item's title."""
    words = (look_of(text_of(node)), *map(field_word, islice(lineage(node), 2)))
    return free_name(
        next((each for each in words if each not in ("", "title", "name")), "heading"), taken
    )


def _suggestions(node: TreeNode, scope: Element) -> Iterator[str]:
    element = element_of(node)
    if isinstance(node, Attribute):
        yield _for_attribute(node)
        return
    if element.tag == "img":
        yield "image"
        return
    near = [element, *islice(takewhile(lambda e: e is not scope, element.iterancestors()), 2)]
    near = near[:1] if element is scope else near
    yield _header_over(node, scope)
    label = nearest_label(node, scope)
    if label and label.is_sure:
        is_short = label.text.count(" ") < 2
        is_word = is_short and not _is_link(label.node) and _recurs(label.text, scope)
        # In a list, a title that ends in a colon is no label.
        is_marked = label.is_marked and (scope.tag == "html" or not _is_link(label.node))
        yield label.text if is_marked or is_word else ""
    yield from (_property(each) for each in near[:2])
    text = text_of(node)
    look = look_of(text)
    if look == "price":
        yield "old_price" if any(map(is_struck, near)) or FORMER_PRICE.match(text) else look
        yield "sale_price" if any(SALE_PRICE.search(each.get("class", "")) for each in near) else ""
    if any(each.tag in HEADINGS for each in near[:2]):
        yield "title" if scope.tag != "html" or "h1" in (each.tag for each in near) else "heading"
    snug = [each for each in near if each is element or text_of(each) == text_of(element)]
    has_digits = re.search(r"\d", text)
    yield from (word for word in map(field_word, snug) if word != "price" or has_digits)
    yield "date" if element.tag == "time" else look
    yield "" if element.tag == "a" else leading_label(node) or ""
    yield _counted_thing(text)
    yield _icon_word(near)
    yield from _own_words(element)
    if link := next((each.get("href") for each in near if each.tag == "a"), None):
        section = LINK_SECTION.search(link)
        yield section[1] if section else "user" if LINK_TO_PERSON.search(link) else "title"
        yield "link_text"
    if element.tag in HEADINGS:
        yield "heading"


def _for_take(element: Element, scope: Element, take: Taken | None) -> Iterator[str]:
    if take in ("link", "picture", "rating"):
        yield {"link": "url", "picture": "image"}.get(take, take)
        return
    yield _header_over(element, scope)
    for control in controls_in(element)[:1]:
        if take == "value" and kind_of_control(control) in ("radio", "checkbox"):
            yield from (text_of(e) for e in control.xpath("ancestor::fieldset[1]/legend"))
        elif _recurs(words := label_of_control(control), scope):
            yield words
        yield re.sub(r"[-_\[]*\d+\]?", "", control.get("name", ""))
    label = nearest_label(element, scope)
    yield label.text if label and label.is_marked and label.is_sure else ""
    near = list(islice(takewhile(lambda each: each is not scope, lineage(element)), 2))
    yield from map(field_word, near)
    is_flag = "flag" in f"{element.get('class', '')} {element.get('src', '')}".lower()
    yield "flag" if is_flag else "icon" if take == "name" else take or ""


def _is_link(node: TreeNode) -> bool:
    return isinstance(node, Element) and next(node.iter("a"), None) is not None


def _recurs(words: str, scope: Element) -> bool:
    """In a list, words that only one row has are that row's own, and no label."""
    others = list(siblings_near(scope))
    return not others or any(words in text_of(each) for each in others)


def _last_resort(node: TreeNode) -> str:
    text = text_of(node)
    if re.fullmatch(r"[\d.,\s]+", text):
        return "number"
    return "description" if len(text) > 80 else "text"


def _property(element: Element) -> str:
    name = element.get("itemprop", "").partition(" ")[0]
    return "" if name == "url" or element.get("itemscope") is not None else name


def _for_attribute(node: Attribute) -> str:
    if node.name == "href":
        return {"mailto": "email", "tel": "phone"}.get(node.text.partition(":")[0], "url")
    if node.name == "content":
        return node.parent.get("itemprop") or node.parent.get("property", "").rpartition(":")[2]
    if "src" in node.name:
        return "image"
    return {"datetime": "date", "alt": "title"}.get(node.name, node.name.removeprefix("data-"))


def _header_over(node: TreeNode, scope: Element) -> str:
    cells = list(scope.iterchildren("td", "th")) if scope.tag == "tr" else []
    if (cell := holder(node, cells)) is None or len(headers := headers_of(scope)) != len(cells):
        return ""
    return headers[cells.index(cell)]


def is_price(text: str) -> bool:
    return look_of(text) == "price"


def is_vague(name: str) -> bool:
    """Whether it is a name for what nothing names."""
    return name in ("text", "link_text", "number", "icon")


def _counted_thing(text: str) -> str:
    """The "comments" of "12 comments"."""
    found = re.fullmatch(r"[\d.,]+[kKmM+]? ([^\W\d]{3,}s)(?: \w+)?\W*", text)
    return found[1] if found else ""


def _icon_word(near: list[Element]) -> str:
    """The "phone" of a value that stands behind `<i class="icon icon-phone">`."""
    names = " ".join(icon.get("class", "") for each in near[:2] for icon in icons_at(each))
    found = re.search(r"(?:icon|fa|bi)-(?!solid|regular|fw)([a-z-]{3,})", names)
    return found[1] if found else ""


def look_of(text: str) -> str:
    looks = VALUE_LOOKS.items() if len(text) < 60 else ()
    return next((name for name, form in looks if re.fullmatch(form, text, re.IGNORECASE)), "")


def _telling_names(element: Element) -> list[str]:
    names = [*element.get("class", "").split(), element.get("id"), element.get("data-testid")]
    lasting = (stem_of(name) or name for name in names if name)
    return [name for name in lasting if role_of(name) is NameRole.MEANINGFUL]


def field_word(element: Element) -> str:
    for name in _telling_names(element):
        words = [SYNONYMS.get(word, word) for word in words_of(name)]
        known = [word for word in words if word in FIELD_WORDS]
        if known:
            # In `company-name` it is the company that tells this name from others.
            return known[0] if known[-1] == "name" else known[-1]
    return ""


def _own_words(element: Element) -> Iterator[str]:
    for name in _telling_names(element):
        words = words_of(name.rpartition("__")[2] or name)
        telling = [word for word in words if word not in VAGUE_WORDS and len(word) > 2]
        is_about_looks = any(role_of(w) is not NameRole.MEANINGFUL or "link" in w for w in telling)
        yield "" if is_about_looks else " ".join(telling[-2:])
