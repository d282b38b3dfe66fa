"""The rules that a robots.txt has for one crawler, by RFC 9309.

Protego compares addresses with rules. It departs from the standard on which rules are ours, so it
is handed only those, spelled so that it reads nothing more into them.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from protego import Protego

from rowpick.web.addresses import is_robots_txt, without_fragment

# Common misspellings and a missing colon are forgiven, as the standard lets a crawler do.
_RECORD = re.compile(
    r"\s*(?:(?P<agent>user[ -]?agent)|(?P<delay>crawl[ -]?delay)|(?P<allow>allow)"
    r"|(?P<disallow>dis+al+[oa]w|diasllow))(?:\s*:|\s|$)",
    re.IGNORECASE,
)
_AFTER_THE_NAME = re.compile(r"[^\w-]")
_ESCAPES_BEYOND_ASCII = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
_PRINTABLE = "".join(map(chr, range(33, 127)))
_END = "%00"


@dataclass
class _Group:
    """All that the file says to one name, in however many places."""

    rules: set[tuple[str, str]] = field(default_factory=set)
    delay: float = 0


class RobotsRules:
    """Bytes of `text` that were not UTF-8 are expected as `backslashreplace` writes them."""

    def __init__(self, text: str, name: str) -> None:
        group = _group_for(text, name.lower())
        self.crawl_delay = group.delay
        # Protego takes several times as long over an address with an escape in it.
        self._end = _END if any(pattern.endswith("$") for _, pattern in group.rules) else ""
        lines = ["User-agent: *"]
        for kind, pattern in group.rules:
            lines += (f"{kind}: {_closed(each, self._end)}" for each in _spellings(pattern))
        self._matcher = Protego.parse("\n".join(lines))

    def allows(self, url: str) -> bool:
        url = without_fragment(url)
        return is_robots_txt(url) or self._matcher.can_fetch(_comparable(url) + self._end, "*")


def _group_for(text: str, name: str) -> _Group:
    """Only a rule ends a group's names. A delay, though, is meant for the names just above it."""
    groups: dict[str, _Group] = {}
    ruled: set[str] = set()
    delayed: set[str] = set()
    has_rules, previous = False, ""
    for kind, value in _records(text):
        if kind == "agent":
            if has_rules:
                ruled, has_rules = set(), False
            if previous != "agent":
                delayed = set()
            if (agent := _agent(value)) in (name, "*"):
                groups.setdefault(agent, _Group())
                ruled.add(agent)
                delayed.add(agent)
        elif kind == "delay":
            for agent in delayed:
                groups[agent].delay = max(groups[agent].delay, _seconds(value))
        else:
            has_rules = True
            for agent in ruled if value else ():
                groups[agent].rules.add((kind, value))
        previous = kind
    return groups.get(name) or groups.get("*") or _Group()


def _records(text: str) -> Iterator[tuple[str, str]]:
    """Other lines, such as `Sitemap`, have no bearing on groups."""
    for line in re.split(r"[\r\n]+", text):
        line = line.partition("#")[0]
        if (found := _RECORD.match(line)) and found.lastgroup:
            yield found.lastgroup, line[found.end() :].strip()


def _agent(value: str) -> str:
    """The name without a version or a remark after it."""
    if value.split()[:1] == ["*"]:
        return "*"
    return _AFTER_THE_NAME.split(value.lstrip("*"), maxsplit=1)[0].lower()


def _seconds(value: str) -> float:
    try:
        return seconds if math.isfinite(seconds := float(value)) else 0
    except ValueError:
        return 0


def _spellings(pattern: str) -> set[str]:
    """In a query, a slash and its escape are the same."""
    path, mark, query = _comparable(pattern).partition("?")
    plain = re.sub("%2[fF]", "/", query)
    return {path + mark + each for each in (query, plain, plain.replace("/", "%2F"))}


def _closed(pattern: str, end: str) -> str:
    """Protego would take `/index.html` at the end for the folder too, and `$` for a dollar sign.

    Every rule has to reach the address's end mark, so none can match a part of that. Either
    ending adds as many characters, so the longest rule stays the longest.
    """
    return f"{pattern[:-1]}{end}**" if pattern.endswith("$") else f"{pattern}*{end}"


def _comparable(text: str) -> str:
    """Protego would take all bytes that are not UTF-8 for the same one."""
    text = _ESCAPES_BEYOND_ASCII.sub(lambda run: unquote(run[0], errors="backslashreplace"), text)
    return quote(text, _PRINTABLE, errors="replace")
