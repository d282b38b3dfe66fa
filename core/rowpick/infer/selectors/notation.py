"""One selector in the other notation, where that says exactly the same."""

import re
from collections.abc import Iterator
from typing import Any

import cssselect
from cssselect import parser

from rowpick.document.selecting.css import css_string, css_to_xpath
from rowpick.document.selecting.selectors import Notation, notation_of
from rowpick.document.selecting.xpath import xpath_string
from rowpick.errors import WrongInput
from rowpick.infer.page.class_names import is_plain
from rowpick.infer.selectors.steps import AttributeTest

_NAME = r"[A-Za-z][\w-]*"
_STRING = r"""(?:'[^']*'|"[^"]*"|concat\((?:'[^']*'|"[^"]*"|[, ])+\))"""
# XPath 1.0 has no shorter way to test for one whole class.
_HAS_CLASS = "contains(concat(' ', normalize-space(@class), ' '), {})"
_JOINTS = {" ": "//", ">": "/", "~": "/following-sibling::", "+": "/following-sibling::*[1]/self::"}


class _NoEquivalentError(Exception):
    pass


def as_xpath(selector: str, *, in_row: bool) -> str | None:
    """Give XPath that matches just what the selector does, or None if there is none."""
    notation = notation_of(selector)
    if notation is not Notation.CSS:
        return selector if notation is Notation.XPATH else None
    try:
        return " | ".join(_whole_xpath(each, in_row) for each in cssselect.parse(selector))
    except (_NoEquivalentError, cssselect.SelectorError):
        pass
    try:
        return css_to_xpath(selector, "descendant" if in_row else "descendant-or-self")
    except WrongInput:
        return None


def _whole_xpath(selector: parser.Selector, in_row: bool) -> str:
    if selector.pseudo_element:
        raise _NoEquivalentError
    tree, xpath = _first_and_rest(selector.parsed_tree)
    if in_row and tree.canonical() == ":scope":
        return f".{xpath}"
    return ("." if in_row else "") + _joined(" ", tree) + xpath


def _first_and_rest(tree: Any) -> tuple[Any, str]:
    """The first compound of a selector, and XPath for all that follows it."""
    xpath = ""
    while isinstance(tree, parser.CombinedSelector):
        xpath = _joined(tree.combinator, tree.subselector) + xpath
        tree = tree.selector
    return tree, xpath


def _joined(combinator: str, compound: Any) -> str:
    """A step with what leads to it. A number in brackets is a position only among children."""
    tag, conditions = _compound(compound)
    if combinator in "~+" and any(map(_is_position, conditions)):
        raise _NoEquivalentError
    return _JOINTS[combinator] + tag + "".join(f"[{condition}]" for condition in conditions)


def _is_position(condition: str) -> bool:
    return re.fullmatch(r"\d+|last\(\)|position\(\)!=.*", condition) is not None


def _compound(tree: Any) -> tuple[str, list[str]]:
    parts = []
    while not isinstance(tree, parser.Element):
        parts.append(tree)
        tree = tree.selector
    tag = (tree.element or "*").lower()
    if tree.namespace or not re.fullmatch(rf"{_NAME}|\*", tag):
        raise _NoEquivalentError
    conditions = [_condition(part, tag) for part in reversed(parts)]
    places = [each for each in conditions if _is_position(each)]
    others = [each for each in conditions if not _is_position(each)]
    if len(places) > 1:
        if not all(each.startswith("position()") for each in places):
            raise _NoEquivalentError
        places = [" and ".join(places)]
    return tag, places + others


def _condition(part: Any, tag: str) -> str:
    match part:
        case parser.Class():
            return _HAS_CLASS.format(xpath_string(f" {part.class_name} "))
        case parser.Hash():
            return AttributeTest("id", "=", part.id).xpath
        case parser.Attrib():
            return _attribute(part)
        case parser.Pseudo() | parser.Function():
            return _place(part, tag)
        case parser.Negation():
            return _negation(part.subselector, tag)
        case parser.Relation() if len(part.arguments) == 1:
            return _relation(*part.arguments[0])
    raise _NoEquivalentError


def _relation(combinator: Any, selector: Any) -> str:
    tree, xpath = _first_and_rest(selector.parsed_tree)
    below = _joined(combinator.value, tree) + xpath
    return f".{below}" if below.startswith("//") else below[1:]


def _attribute(part: Any) -> str:
    operator = "" if part.operator == "exists" else part.operator
    value = part.value.value if operator else ""
    is_simple = operator in ("", "=") or (operator in ("^=", "*=") and value)
    if not is_simple or part.namespace or getattr(part, "flag", None) or not is_plain(part.attrib):
        raise _NoEquivalentError
    return AttributeTest(part.attrib.lower(), operator, value).xpath


def _place(part: Any, tag: str) -> str:
    among = "child" if tag == "*" else "of-type"
    if isinstance(part, parser.Pseudo):
        places = {f"first-{among}": "1", f"last-{among}": "last()"}
        if part.ident in places:
            return places[part.ident]
    elif found := re.search(rf":nth-{among}\((\d+)\)$", part.canonical()):
        return found[1]
    raise _NoEquivalentError


def _negation(inner: Any, tag: str) -> str:
    if isinstance(inner, parser.CombinedSelector):
        raise _NoEquivalentError
    if isinstance(inner, parser.Pseudo | parser.Function) and inner.selector.canonical() == tag:
        return f"position()!={_place(inner, tag)}"
    inner_tag, conditions = _compound(inner)
    if inner_tag != "*" or not conditions or any(map(_is_position, conditions)):
        raise _NoEquivalentError
    return f"not({' and '.join(conditions)})"


def as_css(selector: str, *, in_row: bool) -> str | None:
    """Give CSS that matches just what the selector does, or None if there is none."""
    notation = notation_of(selector)
    if notation is not Notation.XPATH:
        return selector if notation is Notation.CSS else None
    try:
        return ", ".join(_whole_css(each.strip(), in_row) for each in _split(selector, "|"))
    except _NoEquivalentError:
        return None


def _whole_css(xpath: str, in_row: bool) -> str:
    if in_row and xpath.startswith("following-sibling::"):
        xpath = f"./{xpath}"
    if not in_row and re.match(r"/html(/|$)", xpath):
        xpath = f"/{xpath}"
    if not re.match(r"\.(/|$)" if in_row else "//", xpath):
        raise _NoEquivalentError
    css = _path_css(xpath.removeprefix("."))
    return css.strip() if re.match(" [^>+~]", css) else f":scope{css}"


def _path_css(xpath: str) -> str:
    css, joint = "", " > "
    steps = iter(list(_split(xpath, "/"))[1:])
    for step in steps:
        if not step:
            joint = " "
            continue
        if joint == " > " and step == "following-sibling::*[1]":
            joint, step = " + ", next(steps, "self::*")
            if not step.startswith("self::"):
                raise _NoEquivalentError
            step = step.removeprefix("self::")
        elif joint == " > " and step.startswith("following-sibling::"):
            joint, step = " ~ ", step.removeprefix("following-sibling::")
        css += joint + _step_css(step, may_count=joint in (" ", " > "))
        joint = " > "
    return css


def _step_css(step: str, *, may_count: bool) -> str:
    found = re.fullmatch(rf"({_NAME}|\*)(?:\[(.*)\])?", step, re.DOTALL)
    if found is None or not (found[1].islower() or found[1] == "*"):
        raise _NoEquivalentError
    tag = found[1]
    conditions = [each[1:] for each in _split(step[len(tag) :], "]") if each]
    places = ""
    if may_count and conditions and _is_position(conditions[0]):
        places = "".join(_place_css(each, tag) for each in conditions.pop(0).split(" and "))
    tests = "".join(_condition_css(each) for each in conditions)
    return (tag.removeprefix("*") + tests + places) or "*"


def _place_css(condition: str, tag: str) -> str:
    among = "child" if tag == "*" else "of-type"
    if condition.startswith("position()!="):
        return f":not({tag.removeprefix('*')}{_place_css(condition.partition('=')[2], tag)})"
    if not re.fullmatch(r"\d+|last\(\)", condition):
        raise _NoEquivalentError
    named = {"1": f":first-{among}", "last()": f":last-{among}"}
    return named.get(condition, f":nth-{among}({condition})")


def _condition_css(condition: str) -> str:
    parts = list(_split(condition.strip(), " and "))
    if len(parts) > 1:
        return "".join(map(_condition_css, parts))
    condition = parts[0]
    class_test = re.escape(_HAS_CLASS).replace(r"\{\}", f"({_STRING})").replace(r",\ ", r",\s*")
    if found := re.fullmatch(class_test, condition):
        name = _unquoted(found[1])
        if name == f" {name.strip()} " and len(name.split()) == 1:
            name = name.strip()
            return f".{name}" if is_plain(name) else f"[class~={css_string(name)}]"
    if found := re.fullmatch(rf"@({_NAME})(?:\s*=\s*({_STRING}))?", condition):
        return AttributeTest(found[1], "=" if found[2] else "", _unquoted(found[2] or "")).css
    found = re.fullmatch(rf"(starts-with|contains)\(@({_NAME}),\s*({_STRING})\)", condition)
    if found and (value := _unquoted(found[3])):
        return AttributeTest(found[2], "*=" if found[1] == "contains" else "^=", value).css
    if found := re.fullmatch(r"not\((.*)\)", condition, re.DOTALL):
        return f":not({_condition_css(found[1])})"
    below = condition[1:] if condition.startswith("./") else f"/{condition}"
    return f":has({_path_css(below).strip()})"


def _unquoted(string: str) -> str:
    return "".join(piece[1:-1] for piece in re.findall(r"""'[^']*'|"[^"]*\"""", string))


def _split(text: str, separator: str) -> Iterator[str]:
    """Split where the separator stands outside all quotes and brackets."""
    depth = start = 0
    for token in re.finditer(rf"""'[^']*'|"[^"]*"|[][()]|{re.escape(separator)}""", text):
        depth += (token[0] in ("[", "(")) - (token[0] in ("]", ")"))
        if token[0] == separator and depth == 0:
            yield text[start : token.start()]
            start = token.end()
    yield text[start:]
