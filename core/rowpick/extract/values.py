"""From a field's match to the value of its cell."""

import json
import re
from dataclasses import dataclass

from rowpick.document.nodes import (
    Attribute,
    Data,
    Document,
    Element,
    Json,
    Node,
    TextNode,
    XmlElement,
)
from rowpick.document.selectors import select
from rowpick.document.text import collapse, visible_text
from rowpick.recipe.model import Field
from rowpick.recipe.patterns import find_pattern

_ADDRESS_ATTRIBUTE = re.compile(
    r"action|cite|formaction|poster|(xlink:)?href|src|data-(.*-)?(href|src|url)"
)
# Elsewhere these hold anything: `data-original` is as often a price as a picture.
_PICTURE_ATTRIBUTE = re.compile(r"data-(.*-)?(original|lazy|image|img|echo|hires|full|large)")
# JSON can spell half of a character, which no file or database can hold.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?=\s|$)|(?=\s|$)([^,]*))")


@dataclass(frozen=True, slots=True)
class Cell:
    value: Json = None
    node: Node | None = None
    """Where the value came from."""

    @property
    def is_filled(self) -> bool:
        return self.value is not None and self.value != ""


def read_cell(field: Field, start: Document | Node, document: Document) -> Cell:
    cell = Cell()
    for selector in field.selectors:
        if matches := select(selector, start):
            cell = Cell(value_of(matches[0], field, document), matches[0])
            if cell.is_filled:
                break
    return cell


def value_of(node: Node, field: Field, document: Document) -> Json:
    """The value that `field` takes from a node that it has matched."""
    return refined(_content(node, field, document), field)


def refined(value: Json, field: Field) -> Json:
    """The value after the keys that work on a value, wherever it came from."""
    if field.regex is None or value is None:
        return value
    return find_pattern(field.regex, as_text(value))


def as_text(value: Json) -> str:
    """A cell as it is written in a table."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _content(node: Node, field: Field, document: Document) -> Json:
    if isinstance(node, Attribute):
        return attribute_value(node.parent, node.name, document)
    if field.attr is not None:
        name = field.attr if isinstance(node, XmlElement) else field.attr.lower()
        return attribute_value(node, name, document) if isinstance(node, Element) else None
    if isinstance(node, TextNode):
        return collapse(node.text)
    if isinstance(node, Data):
        if isinstance(node.value, str):
            return _HALF_CHARACTER.sub("\ufffd", collapse(node.value))
        return _whole_characters(node.value) if isinstance(node.value, list | dict) else node.value
    left_out = () if field.without is None else set(select(field.without, node))
    return visible_text(node, without=left_out, hidden=field.hidden)


def attribute_value(element: Element, name: str, document: Document) -> str | None:
    """An attribute's text, with any address in it made absolute."""
    value = element.get(name)
    if value is None or not (value := value.strip()):
        return value
    if name.endswith("srcset"):
        return ", ".join(
            (document.absolute(address) or address) + descriptor.rstrip()
            for address, descriptor in _SRCSET_CANDIDATE.findall(value)
        )
    is_picture = element.tag in ("img", "source") and _PICTURE_ATTRIBUTE.fullmatch(name)
    if is_picture or _ADDRESS_ATTRIBUTE.fullmatch(name):
        return document.absolute(value) or value
    return value


def _whole_characters(value: Json) -> Json:
    text = json.dumps(value, ensure_ascii=False)
    mended: Json = json.loads(_HALF_CHARACTER.sub("\ufffd", text))
    return mended
