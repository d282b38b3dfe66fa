"""Where a click on an element leads, also when only a script or a `data-` attribute says so."""

import re
from itertools import chain, islice

from rowpick.document.nodes import Element
from rowpick.extract.non_text.pictures import is_picture_file

_LITERAL = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`$\\]*`)"""
_PART = re.compile(rf"{_LITERAL}|\d+")
# An address that is put together from a variable is not known, so the sum must end here.
_SUM = rf"(?P<sum>{_LITERAL}(?:\s*\+\s*(?:{_LITERAL}|\d+))*)\s*(?=[,;)}}\n]|$)"
_NAVIGATION = re.compile(
    rf"(?:\blocation(?:\.href)?\s*=|(?:\blocation\.(?:assign|replace)|\bwindow\.open)\s*\()\s*{_SUM}"
)
_CALL = re.compile(rf"(?P<function>[\w$.]+)\s*\((?:\s*(?:[\w.]+|{_LITERAL})\s*,)*?\s*(?=[\"'`])")
_ARGUMENT = re.compile(rf"(?:^|,)\s*{_SUM}")
_STAYS_ON_PAGE = re.compile(
    r"fetch|ajax|post|send|push$|track|log$|event|^_?ga$|gtag|copy|clipboard|share", re.IGNORECASE
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|(.))")
_ADDRESS = re.compile(
    r"(https?://|\.{0,2}/|\?\w+=)[^\s<>{}]+|[\w./-]+\.(s?html?|php|aspx?|jsp|cfm|pdf)([?#]\S*)?",
    re.IGNORECASE,
)
_LINK_ATTRIBUTE = re.compile(r"data-(.*-)?(href|url|uri|link|permalink)")
_OTHER_PURPOSE = re.compile(
    r"img|image|src|thumb|photo|bg|background|icon|video|audio|share|track|ping|api|ajax|cart"
    r"|wish|action|endpoint|delete|remove"
)
_ELEMENTS_SEARCHED = 60
_LONGEST_SCRIPT = 2000


def leads_somewhere(link: Element) -> bool:
    address = link.get("href", "").strip().lower()
    return bool(address) and address != "#" and not address.startswith("javascript:")


def address_near(element: Element) -> str | None:
    """The address, as written, of the element, of a link inside it, or of the link around it."""
    inside = islice(element.iter("*"), _ELEMENTS_SEARCHED)
    around = element.iterancestors("a", "button")
    return next(filter(None, map(own_address, chain(inside, around))), None)


def own_address(element: Element) -> str | None:
    href = element.get("href", "").strip()
    is_link = element.tag in ("a", "area") and leads_somewhere(element)
    if is_link and not href.startswith("#"):
        return href
    return scripted_address(element) or (href if is_link else None)


def scripted_address(element: Element) -> str | None:
    href = element.get("href", "").strip()
    scripts = [element.get("onclick", ""), element.get("ondblclick", "")]
    if href.lower().startswith("javascript:"):
        scripts.append(href)
    script = ";".join(each for each in scripts if 0 < len(each) <= _LONGEST_SCRIPT)
    return _navigated_to(script) or _in_data(element) or _passed_to_a_function(script)


def _navigated_to(script: str) -> str | None:
    addresses = {_joined(found["sum"]) for found in _NAVIGATION.finditer(script)}
    addresses -= {"", "#", "about:blank"}
    return addresses.pop() if len(addresses) == 1 else None


def _passed_to_a_function(script: str) -> str | None:
    """Finds an address as in `openPopup('/firm/7')`, where the page's function does the going."""
    addresses: set[str] = set()
    for call in _CALL.finditer(script):
        if not _STAYS_ON_PAGE.search(call["function"]):
            arguments = script[call.end() :].partition(";")[0]
            texts = (_joined(found["sum"]) for found in _ARGUMENT.finditer(arguments))
            addresses.update(text for text in texts if _ADDRESS.fullmatch(text))
    return addresses.pop() if len(addresses) == 1 else None


def _in_data(element: Element) -> str | None:
    """The plainest name counts: `data-url` before `data-reviews-url`."""
    found = []
    for name, written in element.items():
        if not name.startswith("data-") or _OTHER_PURPOSE.search(name):
            continue
        value, is_named = written.strip(), _LINK_ATTRIBUTE.fullmatch(name) is not None
        is_path = is_named and re.fullmatch(r"[\w%.-]+[/?][^\s<>{}]*", value) is not None
        if (is_path or _ADDRESS.fullmatch(value)) and not is_picture_file(value):
            found.append((not is_named, len(name), value))
    return min(found)[2] if found else None


def _joined(sum_of_literals: str) -> str:
    parts = (part if part.isdigit() else part[1:-1] for part in _PART.findall(sum_of_literals))
    text = "".join(parts)
    return _ESCAPE.sub(lambda found: found[3] or chr(int(found[1] or found[2], 16)), text).strip()
