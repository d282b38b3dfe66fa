"""Putting secrets into a request at the last moment, and keeping them out of all that is stored."""

import json
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from html.entities import html5
from urllib.parse import quote

from rowpick.errors import RowpickError
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.flaws import Flaw
from rowpick.extract.harvest import Harvest
from rowpick.recipe.placeholders import SECRET_MARK, secret_mark
from rowpick.web.target import Target, map_texts

# A shorter one, such as "12", is the secret only as the whole value of an address's parameter.
_SHORTEST_IN_TEXT = 4
_SHORTEST_UNMISTAKABLE = 12
# An escape such as %3D, \n or \u003d ends in a letter or a digit, and still ends a word.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-Fa-f]{2})|(?<=\\[nrt])|(?<=\\u[0-9A-Fa-f]{4}))"
_JSON_VALUE = re.compile(rb'"(?:[^"\\]|\\.)*"|(\xe2\x80\xb9secret:[\w-]+\xe2\x80\xba)')


@dataclass(frozen=True)
class Secrets:
    """A recipe's secrets. Everywhere but on the wire, a mark stands in the place of each."""

    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    may_be_sent: frozenset[str] = frozenset()
    """The secrets that this request's address or body may hold."""
    public: frozenset[str] = frozenset()
    """The secrets that the recipe spells out, as "admin" in an address, so hiding is futile."""

    def and_also(self, values: Mapping[str, str]) -> "Secrets":
        return replace(self, values={**self.values, **values}) if values else self

    def revealed_in(self, target: Target) -> Target:
        def value(mark: re.Match[str]) -> str:
            if mark[1] not in self.may_be_sent:
                raise RowpickError(f'This would send the secret "{mark[1]}" where it may not go.')
            return self.values[mark[1]]

        if target.body is None and target.url.isascii():
            return target
        url = SECRET_MARK.sub(lambda mark: quote(value(mark), safe=""), target.url)
        body = map_texts(target.body, lambda text: SECRET_MARK.sub(value, text))
        return replace(target, url=url, body=body)

    def hide(self, text: str) -> str:
        """Hides the secrets in what a site says back, such as a next link that repeats the key."""
        for name, value in self._hidden.items():
            text = _pattern(value).sub(secret_mark(name), text)
        return text

    def hide_in(self, body: bytes, *, is_json: bool = False) -> bytes:
        if not self._hidden:
            return body
        hidden = self.hide(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        return _JSON_VALUE.sub(_as_json_text, hidden) if is_json and hidden != body else hidden

    def hide_in_harvest(self, harvest: Harvest, fields: Iterable[str]) -> Harvest:
        """A cell that holds a mark, from here or from a saved page, is reported as a flaw."""

        def hide_in_json(text: str) -> str:
            return self.hide_in(text.encode(), is_json=True).decode()

        if self._hidden:
            harvest = harvest.hiding(self.hide, hide_in_json)
        columns = [*fields, *harvest.extra_columns]
        flaws = [
            (position, name, flaw)
            for position, record in enumerate(harvest.records)
            if SECRET_MARK.search(record.cells)
            for name, value in zip(columns, json.loads(record.cells), strict=True)
            if (flaw := self._flaw_in(as_text(value)))
        ]
        return replace(harvest, flaws=[*harvest.flaws, *flaws]) if flaws else harvest

    def _flaw_in(self, text: str) -> Flaw | None:
        if (mark := SECRET_MARK.search(text)) is None:
            return None
        is_parameter = text[: mark.start()].endswith("=")
        if is_parameter or mark[1] not in self.values or not _is_commonplace(self.values[mark[1]]):
            return Flaw(mark[0], "stands where the site repeats that secret", is_alarm=False)
        problem = "stands for a secret so plain that it may be a real value here: choose another"
        return Flaw(mark[0], problem, is_alarm=True)

    @property
    def _hidden(self) -> dict[str, str]:
        """The secrets to hide, with the longest first, since one may be part of another."""
        by_length = sorted(self.values.items(), key=lambda each: -len(each[1]))
        return {name: value for name, value in by_length if value and name not in self.public}


def _as_json_text(found: re.Match[bytes]) -> bytes:
    """A mark that took the place of a number needs quotes."""
    return found[0] if found[1] is None else b'"' + found[1] + b'"'


def _is_commonplace(value: str) -> bool:
    return len(value) < _SHORTEST_UNMISTAKABLE and (value.isalpha() or value.isdecimal())


@lru_cache(maxsize=64)
def _pattern(value: str) -> re.Pattern[str]:
    """Matches it in any mix of the escapes of addresses, JSON and HTML, or in Base64."""
    spelt = "".join(map(_spellings, value))
    if len(value) < _SHORTEST_IN_TEXT:
        return re.compile(rf"(?<=\w=){spelt}(?=[&#\s\"'<]|$)")
    if value.isdecimal() and _is_commonplace(value):
        spelt = rf"{_WORD_START}(?<!\d[.,])(?<![:,\[]-){spelt}(?![A-Za-z0-9]|[.]\d)"
    elif _is_commonplace(value):
        spelt = rf"{_WORD_START}{spelt}(?![A-Za-z0-9])"
    encoded = b64encode(value.encode()).decode().rstrip("=")
    return re.compile(f"{spelt}|{''.join(map(_spellings, encoded))}" if encoded[7:] else spelt)


def _spellings(character: str) -> str:
    utf16 = character.encode("utf-16-be").hex(" ", 2).split()
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        "".join(rf"\\u{unit}" for unit in utf16),
        f"&#0*{ord(character)};",
        f"&#x0*{ord(character):x};",
    ]
    if ord(character) < 256:
        escapes += (f"%{ord(character):02x}", rf"\\x{ord(character):02x}")
    plain = list(_entities()[character])
    if not character.isalnum():
        plain.append(f"\\{character}")
    plain += ["+", " "] if character == " " else [character]
    return f"(?:(?i:{'|'.join(escapes)})|{'|'.join(map(re.escape, plain))})"


@cache
def _entities() -> dict[str, list[str]]:
    names = defaultdict(list)
    for name, character in html5.items():
        if name.endswith(";"):
            names[character].append(f"&{name}")
    return names
