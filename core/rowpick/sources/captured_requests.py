"""A request that a page made, as one that a recipe can make: without tokens, and with paging."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from rowpick.document.nodes import Json
from rowpick.document.selecting.selectors import Selector
from rowpick.recipe.model import Paging, Start
from rowpick.sources.json_records import Keys, Records, jsonpath, leaves, value_at
from rowpick.web.target import Target, map_texts

_TOKEN_NAME = re.compile(
    r"token|key$|auth|sig(n|nature)?$|nonce|csrf|xsrf|sess|secret|passw|jwt|^s?sid$|^_$", re.I
)
_TOKEN_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.-]{20,}")
_COUNTS_PAGES = re.compile(r"(current)?_?page(_?(n(o|r|um|umber)|index))?|p|pg|seite", re.I)
_COUNTS_ROWS = re.compile(r"offset|start(_?(index|at|row))?|skip|from|iDisplayStart", re.I)
_CURSOR = re.compile(r"next|cursor|after|continu", re.I)
_TOTAL = re.compile(r"total|count$|hits$|found$", re.I)
SAYS_MORE = re.compile(r"has_?(more|next)|^more$", re.I)


def without_tokens(target: Target, cookies: Sequence[str] = ()) -> Target | None:
    """Returns None where a token is part of the path, and cannot be left out."""

    def is_token(name: str, value: object) -> bool:
        if not isinstance(value, str):
            return False
        is_cookie = len(value) >= 6 and value in cookies
        return is_cookie or bool(_TOKEN_NAME.search(name) or _TOKEN_VALUE.fullmatch(value))

    def cleaned(data: Any) -> Any:
        if isinstance(data, dict):
            return {k: cleaned(v) for k, v in data.items() if v is not None and not is_token(k, v)}
        return [cleaned(e) for e in data if not is_token("", e)] if isinstance(data, list) else data

    address, _, query = target.url.partition("?")
    parts = urlsplit(address)
    pieces = re.split("[/;=]", parts.path)
    # A page's name may be long and have digits too, but it has hyphens or an ending.
    if parts.password or any(is_token("", each) for each in pieces if not re.search("[.-]", each)):
        return None
    pairs = (pair for pair in query.split("&") if pair)
    kept = [p for p in pairs if not is_token(p.partition("=")[0], unquote(p.partition("=")[2]))]
    url = f"{address}?{'&'.join(kept)}" if kept else address
    return replace(target, url=url, body=cleaned(target.body))


def paging_guesses(
    target: Target, data: Json, rows: Records, others: Sequence[Target]
) -> Iterator[tuple[Target, Selector | Paging]]:
    """Yields a first request and its paging. `others` are the page's requests to that address."""
    names = dict.fromkeys(name for each in (target, *others) for name in _parameters(each))
    for keys, value in beside_records(data, rows):
        if _CURSOR.search(" ".join(map(str, keys[-2:]))) and value and not isinstance(value, bool):
            if isinstance(value, str) and re.match(r"https?://|/|\?", value):
                yield target, jsonpath(keys)
                continue
            own = [name for name in names if _CURSOR.search(name) or _COUNTS_PAGES.fullmatch(name)]
            said = re.sub(r"^next_?(.)", lambda found: found[1].lower(), str(keys[-1]))
            for name in dict.fromkeys((*own, said, "cursor", "after")):
                yield target, Paging(select=jsonpath(keys), param=name)
    for name in (*names, *(each for each in ("page", "offset") if each not in names)):
        last = name.rpartition(".")[2]
        if _COUNTS_PAGES.fullmatch(last):
            is_given = target.parameter(name) is not None
            yield target if is_given else target.with_parameter(name, 1), Paging(param=name, step=1)
        elif _COUNTS_ROWS.fullmatch(last):
            yield target, Paging(param=name, step=len(rows.records))


def is_first_page(target: Target) -> bool:
    for name in _parameters(target):
        last, value = name.rpartition(".")[2], str(target.parameter(name))
        counts = _COUNTS_PAGES.fullmatch(last) or _COUNTS_ROWS.fullmatch(last)
        if counts and value.isdecimal() and int(value) > 1:
            return False
    return True


def says_there_is_more(data: Json, rows: Records) -> bool:
    for keys, value in beside_records(data, rows):
        name = str(keys[-1])
        if isinstance(value, int) and _TOTAL.search(name):
            if value > (1 if "page" in name.lower() else len(rows.records)):
                return True
        elif value and (SAYS_MORE.search(name) or re.search("^next|cursor", name, re.IGNORECASE)):
            return True
    return False


def beside_records(data: Json, rows: Records) -> Iterator[tuple[Keys, Json]]:
    """Yields the values around the records, which describe the list."""
    near = rows.keys[: max(rows.keys.index(None) - 2, 0)] if None in rows.keys else ()
    for keys in leaves(value_at(data, near), near, members=0):
        is_in_no_list = all(isinstance(key, str) for key in keys[len(near) :])
        if keys and is_in_no_list and len(keys) < len(near) + 4:
            yield keys, value_at(data, keys)


def _parameters(target: Target) -> Iterator[str]:
    yield from (name for name, _ in parse_qsl(urlsplit(target.url).query, keep_blank_values=True))
    yield from (".".join(map(str, keys)) for keys in leaves(target.body or {}, members=0) if keys)


def as_start(target: Target, inputs: Mapping[str, str]) -> str | Start | None:
    """Puts each input's name in place of what was typed. Returns None if the request lacks one."""
    url, body = target.url, target.body
    for name, typed in inputs.items():
        braces = f"{{{name}}}"
        spellings = (quote(typed, safe=""), quote_plus(typed), quote(typed))
        any_spelling = "|".join(map(re.escape, spellings))
        new_url = braces.join(re.split(rf"(?<=[=/])(?:{any_spelling})(?=[&/?]|$)", url))
        new_body = map_texts(body, partial(_swapped, typed, braces))
        if (new_url, new_body) == (url, body):
            return None
        url, body = new_url, new_body
    if body is None:
        return url
    return Start(url=url, json_=body) if target.is_json else Start(url=url, form=body)


def _swapped(old: str, new: str, text: str) -> str:
    return new if text == old else text
