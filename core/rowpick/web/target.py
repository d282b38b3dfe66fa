"""What is asked for: an address and, for a POST, its body."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import quote, unquote_plus, urlencode

from rowpick.web.addresses import page_key


@dataclass(frozen=True)
class Target:
    url: str
    body: dict[str, Any] | None = None
    """A form's fields, or JSON data. None for a GET."""
    is_json: bool = False

    @property
    def key(self) -> str:
        """Equal for two targets that ask for the same page."""
        if self.body is None:
            return page_key(self.url)
        body = json.dumps([self.body, self.is_json], sort_keys=True)
        return f"{page_key(self.url)} {hashlib.sha256(body.encode()).hexdigest()[:32]}"

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"

    @property
    def content_type(self) -> str:
        return "application/json" if self.is_json else "application/x-www-form-urlencoded"

    @property
    def content(self) -> bytes | None:
        if self.body is None:
            return None
        text = json.dumps(self.body) if self.is_json else urlencode(self.body, doseq=True)
        return text.encode()

    def parameter(self, name: str) -> Any:
        """The value of a parameter of the body or the query, or None."""
        if not self._is_in_body(name):
            return next((value for each, value, _ in self._query() if each == name), None)
        value: Any = self.body
        for key in self._path_to(name):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def with_parameter(self, name: str, value: object) -> Self:
        if self._is_in_body(name):
            value = value if self.is_json else str(value)
            return replace(self, body=_with_value(self.body, self._path_to(name), value))
        # The other parameters keep their spelling, which a signed address depends on.
        new = f"{quote(name, safe='[]$')}={quote(str(value), safe='')}"
        pairs = [new if each == name else pair for each, _, pair in self._query()]
        query = "&".join(pairs if new in pairs else [*pairs, new])
        return replace(self, url=f"{self.url.partition('?')[0]}?{query}")

    def _query(self) -> list[tuple[str, str, str]]:
        """Each parameter's name and value, and the two as they are written."""
        pairs = (pair.partition("=") for pair in self.url.partition("?")[2].split("&") if pair)
        return [(unquote_plus(pair[0]), unquote_plus(pair[2]), "".join(pair)) for pair in pairs]

    def _is_in_body(self, name: str) -> bool:
        if self.body is None:
            return False
        return name in self.body or all(each != name for each, _, _ in self._query())

    def _path_to(self, name: str) -> list[str]:
        """In JSON, dots lead inwards, as in `variables.after`."""
        return name.split(".") if self.is_json and name not in (self.body or {}) else [name]


def _with_value(data: object, path: list[str], value: object) -> Any:
    if not path:
        return value
    table = data if isinstance(data, dict) else {}
    return table | {path[0]: _with_value(table.get(path[0]), path[1:], value)}


def map_texts(data: Any, change: Callable[[str], object]) -> Any:
    """A copy of a body with each of its texts changed, in the order they are written."""
    if isinstance(data, dict):
        return {key: map_texts(value, change) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [map_texts(value, change) for value in data]
    return change(data) if isinstance(data, str) else data


def texts_in(data: Any) -> list[str]:
    texts: list[str] = []
    map_texts(data, texts.append)
    return texts
