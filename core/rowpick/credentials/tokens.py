"""Telling the items of a browser's storage that make up a login from the rest, and their tokens."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import TypeAlias

from rowpick.web.storage import Storage

_Path: TypeAlias = tuple[str | int, ...]

_SECRET_NAME = re.compile(
    r"(token|jwt|bearer|auth|authorization|api.?key|secret|password|session.?(id|key)?|\bsid)$",
    re.IGNORECASE,
)
_BESIDE_A_COOKIE = re.compile(r"[cx]srf|session.?id$", re.I)
_RANDOM = re.compile(r"(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16,}", re.I)
_RECORD_ID = re.compile(r"[\da-f]{24}|https?:.*|/.*/.*|.*@.*")
_ACCOUNT_NAME = re.compile(r"user|account|profile|member|login|auth(?!or)", re.I)
_VIEW_NAME = re.compile(r"page|paging|^start$|offset|cursor|scroll|sort|filter|search|query", re.I)
_NO_TOKENS = ("", "null", "undefined", "false", "true")
_SHORTEST_TOKEN = 8
_SHORTEST_WORD_TOKEN = 12
_DEEPEST = 8


def is_part_of_login(name: str, value: str) -> bool:
    """Whether a run may need the item.

    Sites also store rows that they have fetched, and how far the user has gone through a list. A
    run that was given those would read old rows, or begin in the middle.
    """
    if holds_token(name, value) or _ACCOUNT_NAME.search(name):
        return True
    paths = [path for path, _ in _leaves(value, (name,))]
    has_records = any(1 in path[:-1] for path in paths)
    return not has_records and not any(_VIEW_NAME.search(str(path[-1])) for path in paths)


def holds_token(name: str, value: str) -> bool:
    return bool(_tokens(name, value))


def has_access_token(items: Storage) -> bool:
    """Whether a token may grant access by itself, as one that only goes with a cookie does not."""
    paths = (path for key, value in items.items() for path in _tokens(key.name, value))
    return not all(_BESIDE_A_COOKIE.search(str(path[-1])) for path in paths)


def tokens_in(items: Storage) -> dict[str, str]:
    """Each token that no other text would be taken for, under a name that outlasts its renewal."""
    named = {}
    for key, value in items.items():
        for path, token in _tokens(key.name, value).items():
            is_word = token.isalpha() or token.isdecimal()
            if len(token) >= (_SHORTEST_WORD_TOKEN if is_word else _SHORTEST_TOKEN):
                place = ascii((key.origin, path)).encode()
                named[f"login-{sha256(place).hexdigest()[:6]}"] = token
    return named


@lru_cache(maxsize=256)
def _tokens(name: str, value: str) -> dict[_Path, str]:
    found = {}
    for path, text in _leaves(value, (name,)):
        token, own_name = text.removeprefix("Bearer "), str(path[-1])
        if token in _NO_TOKENS or " " in token:
            continue
        is_in_list = any(isinstance(step, int) for step in path)
        is_data = is_in_list or own_name.lower().endswith("id") or _RECORD_ID.fullmatch(token)
        if _SECRET_NAME.search(own_name) or (
            _RANDOM.search(token) and not is_data and not _VIEW_NAME.search(own_name)
        ):
            found[path] = token
    return found


def _leaves(value: object, path: _Path) -> Iterator[tuple[_Path, str]]:
    """Storage holds only text, so sites write JSON into it, and often more JSON into that."""
    if len(path) > _DEEPEST:
        return
    if isinstance(value, str) and value.startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*path, step))
    else:
        yield path, value if isinstance(value, str) else ""
