"""Media queries, as a desktop browser answers them."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

DESKTOP_WIDTH, DESKTOP_HEIGHT = 1280, 900

_SIZES = {"width": DESKTOP_WIDTH, "height": DESKTOP_HEIGHT, "resolution": 1}
_KEYWORDS = {
    "orientation": "landscape",
    "hover": "hover",
    "pointer": "fine",
    "scripting": "enabled",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
}
_PIXELS = {"px": 1, "em": 16, "rem": 16, "pt": 4 / 3, "dppx": 1, "x": 1, "dpi": 1 / 96}
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_FEATURE = re.compile(r"(?:(min|max)-)?(?:device-|any-)?(.*)")


def significant(tokens: Sequence[Any]) -> list[Any]:
    return [each for each in tokens if each.type not in ("whitespace", "comment")]


def between_commas(tokens: Sequence[Any]) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def applies(queries: Sequence[Any]) -> bool:
    """Whether one of a list of media queries holds. An empty list holds everywhere."""
    return any(_holds(each) for each in between_commas(significant(queries)))


def _holds(tokens: list[Any]) -> bool:
    words = [each.lower_value for each in tokens if each.type == "ident"]
    if tokens and tokens[0].type == "ident" and words[0] == "not":
        return not _holds(tokens[1:])
    answers = [word in ("all", "screen") for word in words if word not in ("and", "or", "only")]
    answers += [_bracket_holds(each) for each in tokens if each.type != "ident"]
    return any(answers) if "or" in words else all(answers)


def _bracket_holds(bracket: Any) -> bool:
    inside = significant(bracket.content) if bracket.type == "() block" else []
    if any(each.type == "() block" for each in inside):
        return _holds(inside)
    name = next((each.lower_value for each in inside if each.type == "ident"), "")
    limit, feature = _FEATURE.fullmatch(name).groups()  # type: ignore[union-attr]
    if len(inside) == 1:
        return feature in (*_SIZES, "hover", "pointer", "color")
    if feature in _KEYWORDS:
        return getattr(inside[-1], "lower_value", None) == _KEYWORDS[feature]
    if feature not in _SIZES:
        return False
    operands = [each for each in inside if each.type != "literal"]
    values = [_SIZES[feature] if each.type == "ident" else _pixels(each) for each in operands]
    signs = "".join(each.value if each.type == "literal" else " " for each in inside).split()
    if signs == [":"]:
        signs = [{"min": ">=", "max": "<="}.get(limit, "=")]
    return len(values) == len(signs) + 1 and all(
        sign in _COMPARISONS and _COMPARISONS[sign](left, right)
        for sign, left, right in zip(signs, values, values[1:], strict=False)
    )


def _pixels(token: Any) -> float:
    """No comparison holds for what is not a plain length."""
    if token.type == "dimension" and token.lower_unit in _PIXELS:
        return float(token.value * _PIXELS[token.lower_unit])
    return float(token.value if token.type == "number" else "nan")
