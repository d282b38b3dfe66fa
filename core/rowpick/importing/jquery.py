"""jQuery's selectors, with Web Scraper's additions, as a recipe's."""

import re

from rowpick.document.selecting.css import css_string, css_to_xpath
from rowpick.document.selecting.selectors import Selector, check_selector

_PIECE = re.compile(
    r""""[^"]*"|'[^']*'|\\.|[\[\](),]|:(eq|lt|gt|nth)\(\s*(-?\d+)\s*\)|:(first|last|even|odd)(?![\w-])"""
)
_ENTERS = re.compile(r":(?:iframe|shadow-root)\b")
_BARE_WORDS = re.compile(r"""(:contains\()\s*([^"'()\s][^()]*?)\s*\)""")
_NAMED = {
    "first": "1",
    "last": "last()",
    "even": "position() mod 2 = 1",
    "odd": "position() mod 2 = 0",
}


def enters_frames(selector: str) -> bool:
    return _ENTERS.search(selector) is not None


def from_jquery(selector: str) -> Selector:
    """Raises `WrongInput` for what no recipe can say."""
    steps = tuple(_step(part.strip()) for part in _ENTERS.split(_quoted(selector)) if part.strip())
    check_selector(steps)
    return steps[0] if len(steps) == 1 else steps


def counts_matches(selector: str) -> bool:
    return any(len(parts) > 1 for parts in _groups(_quoted(selector)))


def without_positions(selector: str) -> str:
    """CSS for its matches and for what `:eq()` and the like leave out, in their own frame."""
    selector = _ENTERS.split(selector)[-1].strip() or "*"
    loosened = []
    for css, *parts in _groups(_quoted(selector)):
        for rest in parts[1::2]:
            css = _whole(css) + rest
        loosened.append(_scoped(css))
    return ", ".join(loosened)


def _quoted(selector: str) -> str:
    return _BARE_WORDS.sub(lambda found: f"{found[1]}{css_string(found[2])})", selector)


def _step(selector: str) -> str:
    if selector == "_parent_":
        return "."
    groups = _groups(selector)
    if all(len(parts) == 1 for parts in groups):
        return ", ".join(_scoped(parts[0]) for parts in groups)
    return "(" + " | ".join(map(_counted, groups)) + ")" if groups[1:] else _counted(groups[0])


def _groups(selector: str) -> list[list[str]]:
    """Splits at the commas. In each group, pieces of CSS alternate with tests of position."""
    groups: list[list[str]] = [[]]
    depth = start = 0
    for found in _PIECE.finditer(selector):
        depth += (found[0] in "[(") - (found[0] in "])")
        if depth == 0 and (found[0] == "," or found[1] or found[3]):
            groups[-1].append(selector[start : found.start()])
            start = found.end()
            if found[0] == ",":
                groups.append([])
            else:
                groups[-1].append(_NAMED.get(found[3]) or _position(found[1], int(found[2])))
    groups[-1].append(selector[start:])
    return groups


def _position(test: str, index: int) -> str:
    place = str(index + 1) if index >= 0 else f"last() - {-index - 1}"
    return {"lt": f"position() < {place}", "gt": f"position() > {place}"}.get(test, place)


def _counted(parts: list[str]) -> str:
    """jQuery counts among all the matches so far, and not among siblings."""
    path = css_to_xpath(_scoped(_whole(parts[0]) if parts[1:] else parts[0]), "descendant")
    for test, more in zip(parts[1::2], parts[2::2], strict=True):
        path = f"({path})[{test}]"
        if more.strip():
            rest = more.rstrip() if more is parts[-1] else _whole(more)
            path += "/" + css_to_xpath(f":scope{rest}", "descendant")
    return path


def _whole(css: str) -> str:
    return f"{css}*" if not css or css[-1] in " >+~" else css


def _scoped(css: str) -> str:
    css = re.sub(r"^\s*_parent_", ":scope", css).strip()
    return f":scope {css}" if css[:1] in ">+~" else css
