"""Selectors as recipes write them: CSS, XPath or JSONPath, alone or in a chain."""

import re
from enum import Enum
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

from rowpick.document import nodes
from rowpick.document.feed_extensions import own_first
from rowpick.document.html_tree import frames_in
from rowpick.document.nodes import Data, Document, Element, Json, Node, TextNode, TreeNode
from rowpick.document.parsing.html import parse_html
from rowpick.document.parsing.json_text import json_in
from rowpick.document.selecting import xpath
from rowpick.document.selecting.css import css_to_test, css_to_xpath
from rowpick.errors import RowpickError, WrongInput

if TYPE_CHECKING:
    from jsonpath import CompoundJSONPath, JSONPath

Selector: TypeAlias = str | tuple[str, ...]

HUGE_PAGE_ELEMENTS = 12_000

_XPATH_START = re.compile(
    r"\.$|/|\./|\.\.|\(|@|[a-z][a-z-]*\("
    r"|(ancestor|descendant)(-or-self)?::|(following|preceding)(-sibling)?::"
    r"|(attribute|child|namespace|parent|self)::"
)
_JOINS = re.compile(r"[\s,+]")
_FRAMES = ("iframe", "frame")
_HOLD_MARKUP_AS_TEXT = frozenset({"noscript", "script", "textarea"})
_LEAVES_THE_TEXT = re.compile(r"\s*(\./)?(@|\.\.|text\(|(?!descendant|child)[a-z-]+::)")


class Notation(Enum):
    CSS = "CSS"
    XPATH = "XPath"
    JSONPATH = "JSONPath"


@lru_cache(maxsize=4096)
def notation_of(step: str) -> Notation:
    step = step.strip()
    if step.startswith("$"):
        return Notation.JSONPATH
    return Notation.XPATH if _XPATH_START.match(step) else Notation.CSS


def steps_of(selector: Selector) -> tuple[str, ...]:
    return (selector,) if isinstance(selector, str) else selector


def check_selector(selector: Selector) -> None:
    """Raise `WrongInput` unless the selector can be evaluated."""
    steps = steps_of(selector)
    if not steps or not all(step.strip() for step in steps):
        raise WrongInput("The selector is empty.")
    for step in steps:
        if notation_of(step) is Notation.JSONPATH:
            _compile_jsonpath(step)
        else:
            xpath.compile_xpath(_as_xpath(step, at_document=False))


def select(selector: Selector, start: Document | Node) -> list[Node]:
    """Every match, in document order, except that a feed's own precede an extension's namesakes."""
    if type(start) is Element and isinstance(selector, str) and (plain := _in_html(selector)):
        return xpath.evaluate(plain, start)
    first, *rest = steps_of(selector)
    if isinstance(start, Data) and first.strip() not in (".", "$"):
        matches: list[Node] = [start]
        rest.insert(0, first)
    else:
        matches = _apply(first, start)
    for step in rest:
        found: list[Node] = []
        for match in matches:
            if (opened := _opened_for(step, match)) is not None:
                found += _apply(step, opened)
        matches = list(dict.fromkeys(found))
    return matches


@lru_cache(maxsize=4096)
def _in_html(step: str) -> str | None:
    """The XPath for the commonest case, one step from a row, which runs once for every cell."""
    return None if notation_of(step) is Notation.JSONPATH else _as_xpath(step, at_document=False)


def _apply(step: str, start: Document | Node) -> list[Node]:
    at_document = isinstance(start, Document)
    is_huge = isinstance(start, Document) and _joins_steps_on_a_huge_page(step, start)
    if isinstance(start, Document):
        start = start.root if start.data is None else start.data
    if notation_of(step) is Notation.JSONPATH:
        data = start if isinstance(start, Data) else json_in(_raw_text(start))
        return [] if data is None else _query_json(step, data.value)
    if isinstance(start, TextNode) or (isinstance(start, Element) and isinstance(start.tag, str)):
        element = nodes.element_of(start)
        is_xml = isinstance(element, nodes.XmlElement)
        path = _as_xpath(step, at_document=at_document, is_xml=is_xml)
        if is_huge:
            path = css_to_test(step, is_xml=is_xml) or path
        matches = xpath.evaluate(path, start)
        is_shared = is_xml and len(matches) > 1 and nodes.namespaces_of(element).shared_names
        return own_first(matches) if is_shared else matches
    return [start] if step.strip() == "." else []


def _joins_steps_on_a_huge_page(step: str, document: Document) -> bool:
    """The elements are counted last, since that takes a pass over the tree."""
    has_steps = notation_of(step) is Notation.CSS and _JOINS.search(step.strip()) is not None
    return has_steps and document.element_count > HUGE_PAGE_ELEMENTS


def _opened_for(step: str, match: Node) -> Node | None:
    """What the next step of a chain reads: the match, or the other format that it holds."""
    wants_json = notation_of(step) is Notation.JSONPATH
    if isinstance(match, Data):
        if not isinstance(match.value, str):
            return match
        return json_in(match.value) if wants_json else parse_html(match.value)
    if isinstance(match, Element) and match.tag in _FRAMES and not _LEAVES_THE_TEXT.match(step):
        inside = frames_in(match).get(match)
        return parse_html(match.get("srcdoc", "")) if inside is None else inside
    return parse_html(_raw_text(match)) if not wants_json and _holds_markup(match, step) else match


def _holds_markup(match: TreeNode, step: str) -> bool:
    if isinstance(match, nodes.XmlElement):
        return not len(match) and not _LEAVES_THE_TEXT.match(step)
    if isinstance(match, TextNode):
        return isinstance(match.parent, nodes.XmlElement) and not _LEAVES_THE_TEXT.match(step)
    if isinstance(match, Element):
        return match.tag in _HOLD_MARKUP_AS_TEXT and not _LEAVES_THE_TEXT.match(step)
    return True


def _raw_text(node: TreeNode) -> str:
    if isinstance(node, Element) and len(node):
        return "".join(node.itertext())
    return node.text or ""


@lru_cache(maxsize=4096)
def _as_xpath(step: str, *, at_document: bool, is_xml: bool = False) -> str:
    if notation_of(step) is Notation.XPATH:
        return step.strip()
    return css_to_xpath(step, "descendant-or-self" if at_document else "descendant", is_xml=is_xml)


def _query_json(step: str, value: Json) -> list[Node]:
    if (names := _member_names(step)) is not None:
        for name in names:
            if not isinstance(value, dict) or name not in value:
                return []
            value = value[name]
        return [Data(value)]
    if not isinstance(value, list | dict):
        return []
    from jsonpath import JSONPathError

    try:
        matches: list[Json] = _compile_jsonpath(step).findall(value)  # type: ignore[assignment]
    except JSONPathError as error:
        raise RowpickError(f'"{step}" could not be applied: {error.message}.') from None
    return [Data(match) for match in matches]


@lru_cache(maxsize=1024)
def _member_names(step: str) -> tuple[str, ...] | None:
    """The names of a path like `$.offer.price`, which runs once for every cell of a data file.

    The library would spell out each match's location, which takes far longer than finding it.
    """
    from jsonpath import JSONPath
    from jsonpath.selectors import NameSelector

    path = _compile_jsonpath(step)
    if not isinstance(path, JSONPath) or not path.singular_query():
        return None
    selectors = [segment.selectors[0] for segment in path.segments]
    names = tuple(each.name for each in selectors if isinstance(each, NameSelector))
    return names if len(names) == len(selectors) else None


@lru_cache(maxsize=1024)
def _compile_jsonpath(step: str) -> "JSONPath | CompoundJSONPath":
    import jsonpath  # Slow to import, and most recipes never need it.

    try:
        return jsonpath.compile(step.strip(), strict=True)
    except jsonpath.JSONPathError as error:
        raise WrongInput(f'"{step}" is not valid JSONPath: {error.message}.') from None
