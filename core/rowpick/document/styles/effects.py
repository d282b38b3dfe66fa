"""What a block of CSS declarations does to an element's being seen."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple
from urllib.parse import quote

from rowpick.document.styles.media import significant

MAY_MATTER = re.compile(r"display|visibility|clip|position|font-size|url\(", re.IGNORECASE)
"""A pattern for the words without which a block has no effect."""

_FAR_AWAY = -999
_EM = 16
_KEPT_IN_ADDRESSES = "%/:?#[]@!$&()*+,;="
_NO_AREA = re.compile(r"rect\((?:[ ,]*[01](?:px)?){4} *\)|inset\( *(?:50|100)%")


class Way(Enum):
    """A way to hide. Each has the declaration that does, and the one that undoes it."""

    DISPLAY = "display: none", "display: revert"
    VISIBILITY = "visibility: hidden", "visibility: visible"
    CLIPPING = "clip: rect(0 0 0 0)", "clip: auto"
    """Out of sight, but there for a screen reader."""
    SHRINKING = "font-size: 0", "font-size: 1em"
    BACKGROUND = "", ""
    """It hides nothing, and may be all that there is to see."""


class Effect(NamedTuple):
    """What one declaration, or a few together, do: hide, show again, or give a background."""

    way: Way
    hides: bool
    is_important: bool
    picture: str | None = None

    def __str__(self) -> str:
        said = str(self.way.value[not self.hides])
        if self.picture is not None:
            said = f'background-image: url("{quote(self.picture, safe=_KEPT_IN_ADDRESSES)}")'
        return said + " !important" * self.is_important


def effects_of(declarations: Iterable[Any]) -> Iterator[Effect]:
    block: dict[str, Any] = {}
    for each in declarations:
        if each.important or not getattr(block.get(each.lower_name), "important", False):
            block[each.lower_name] = each
    said = {name: _text_of(each.value) for name, each in block.items()}

    def effect(way: Way, hides: bool, *names: str) -> Effect:
        return Effect(way, hides, any(block[name].important for name in names if name in block))

    if "display" in said:
        yield effect(Way.DISPLAY, said["display"] == "none", "display")
    if "visibility" in said:
        yield effect(Way.VISIBILITY, said["visibility"] in ("hidden", "collapse"), "visibility")
    if "font-size" in said:
        yield effect(Way.SHRINKING, _length(block["font-size"]) == 0, "font-size")
    yield from _backgrounds(block)
    if _is_out_of_sight(block, said):
        yield effect(Way.CLIPPING, True, "clip", "clip-path", "position")
    elif said.get("clip") == "auto" or said.get("position") == "static":
        yield effect(Way.CLIPPING, False, "clip", "position")


def _backgrounds(block: dict[str, Any]) -> Iterator[Effect]:
    for declaration in filter(None, map(block.get, ("background", "background-image"))):
        for address in filter(None, map(_address_in, declaration.value)):
            yield Effect(Way.BACKGROUND, False, declaration.important, address)


def _address_in(token: Any) -> str | None:
    """The address in a `url()`, unless that holds its own data."""
    if token.type == "function" and token.lower_name == "url":
        token = next(iter(significant(token.arguments)), token)
    elif token.type != "url":
        return None
    address = str(getattr(token, "value", ""))
    return None if address.startswith("data:") else address


def _is_out_of_sight(block: dict[str, Any], said: dict[str, str]) -> bool:
    if _NO_AREA.match(said.get("clip", "")) or _NO_AREA.match(said.get("clip-path", "")):
        return True
    if said.get("position") not in ("absolute", "fixed"):
        return False
    is_a_dot = all(_length(block.get(name)) <= 1 for name in ("width", "height"))
    is_far = any(_length(block.get(name)) <= _FAR_AWAY for name in ("left", "top"))
    is_clear = _length(block.get("opacity")) == 0
    return is_far or is_clear or (is_a_dot and said.get("overflow") == "hidden")


def _text_of(tokens: list[Any]) -> str:
    return "".join(each.serialize() for each in significant(tokens)).lower()


def _length(declaration: Any) -> float:
    """The declared length in pixels, roughly. Any other value is NaN, so no comparison holds."""
    token = next(iter(significant(declaration.value)), None) if declaration else None
    if token is None or token.type not in ("dimension", "number"):
        return float("nan")
    return float(token.value) * (_EM if getattr(token, "lower_unit", "").endswith("em") else 1)
