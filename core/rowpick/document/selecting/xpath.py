"""XPath 1.0 on lxml, with text nodes as results and as starting points."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from rowpick.document.feed_extensions import prefix_of
from rowpick.document.html_tree import new_root
from rowpick.document.nodes import Attribute, Data, Element, Node, TextNode, text_nodes
from rowpick.errors import WrongInput

# Functions, and the node tests and operators that may also stand before a bracket.
# fmt: off
_CALLABLE = frozenset({
    "and", "boolean", "ceiling", "comment", "concat", "contains", "count", "div", "false", "floor",
    "id", "lang", "last", "local-name", "mod", "name", "namespace-uri", "node", "normalize-space",
    "not", "number", "or", "position", "prefix", "processing-instruction", "round", "starts-with",
    "string", "string-length", "substring", "substring-after", "substring-before", "sum", "text",
    "translate", "true",
})
# fmt: on
_STRING_OR_CALL = re.compile(r""""[^"]*"|'[^']*'|([A-Za-z][\w-]*)\s*\(""")
_STRING_OR_PREFIXED = re.compile(
    r""""[^"]*"|'[^']*'|(?:@|attribute::)\s*[\w.:-]+|(?<![\w.-])([^\W\d][\w.-]*):([^\W\d][\w.-]*)"""
)


def _by_id(context: Any, wanted: Any) -> list[Element]:
    """XPath's `id()`. lxml's own finds only elements that were made in the tree they are in."""
    found = wanted if isinstance(wanted, list) else [wanted]
    texts = ("".join(each.itertext()) if isinstance(each, Element) else str(each) for each in found)
    names, elements = set(" ".join(texts).split()), []
    for element in context.context_node.getroottree().iter("*"):
        if element.get("id") in names:
            names.remove(element.get("id"))
            elements.append(element)
    return elements


_FUNCTIONS: dict[tuple[str | None, str], Any] = {
    (None, "prefix"): lambda context: prefix_of(context.context_node),
    (None, "by-id"): _by_id,
}


def _for_lxml(expression: str) -> str:
    """No tree has namespaces. In HTML a prefix is part of the name, and XML has it on record."""

    def respell(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        return f"*[name()='{found[0]}' or self::{found[2]}[prefix()='{found[1]}']]"

    own_id = _STRING_OR_CALL.sub(lambda call: "by-id(" if call[1] == "id" else call[0], expression)
    return _STRING_OR_PREFIXED.sub(respell, own_id)


@lru_cache(maxsize=4096)
def compile_xpath(expression: str) -> etree.XPath:
    # lxml reports an unknown function only once some page makes it call that function.
    for name in _STRING_OR_CALL.findall(expression):
        if name and name not in _CALLABLE:
            raise WrongInput(f'"{expression}" uses {name}(), which XPath 1.0 does not have.')
    try:
        path = _for_lxml(expression)
        # lxml registers the functions anew for each evaluation.
        used = {key: each for key, each in _FUNCTIONS.items() if key[1] in path}
        compiled = etree.XPath(path, regexp=False, extensions=used or None)
        compiled(new_root())
    except (etree.XPathError, ValueError) as error:
        raise _invalid(expression, error) from None
    return compiled


def evaluate(expression: str, start: Element | TextNode) -> list[Node]:
    try:
        if isinstance(start, TextNode):
            return [start] if expression == "." else _evaluate_at_text(expression, start)
        return _as_nodes(compile_xpath(expression)(start))
    except etree.XPathError as error:
        raise _invalid(expression, error) from None


def _evaluate_at_text(expression: str, start: TextNode) -> list[Node]:
    """lxml starts only at elements, but a predicate on `text()` is evaluated at the text."""
    found: list[Node] = []

    def keep(_context: object, result: object) -> bool:
        found.extend(_as_nodes(result))
        return False

    position = text_nodes(start.parent).index(start) + 1
    path = f"text()[{position}][keep({_for_lxml(expression)})]"
    start.parent.xpath(path, extensions={(None, "keep"): keep, **_FUNCTIONS})
    return found


def _as_nodes(result: Any) -> list[Node]:
    if isinstance(result, list):
        return [item if type(item) is Element else _as_node(item) for item in result]
    if isinstance(result, float):
        is_nan = result != result
        return [] if is_nan else [Data(int(result) if result.is_integer() else result)]
    if isinstance(result, bool):
        return [Data(result)]
    # `string(x)` gives "" where there is no x, and that is no match.
    return [Data(str(result))] if result else []


def _as_node(item: Any) -> Node:
    if isinstance(item, Element):
        return item
    owner = item.getparent() if isinstance(item, etree._ElementUnicodeResult) else None
    if owner is None:
        return Data(str(item))
    return Attribute(owner, item.attrname) if item.is_attribute else TextNode(owner, item.is_tail)


def _invalid(expression: str, error: Exception) -> WrongInput:
    return WrongInput(f'"{expression}" is not valid XPath: {str(error).lower()}.')


def xpath_string(text: str) -> str:
    """XPath 1.0 has no escapes, so a text with both kinds of quote is built from pieces."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ", ".join(map(xpath_string, filter(None, re.split("(')", text)))) + ")"
