"""The lists of records in a piece of JSON, and the values in each record."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from rowpick.document.nodes import Json
from rowpick.recipe.edits import tidied

Keys: TypeAlias = tuple[str | int | None, ...]
"""A way into JSON. None stands for every member."""

_DEEPEST = 12
_RECORDS_SAMPLED = 60
_MEMBERS_LISTED = 3
_MOST_VALUES = 400


def jsonpath(keys: Keys) -> str:
    def step(key: str | int | None) -> str:
        if isinstance(key, str) and re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII):
            return f".{key}"
        if isinstance(key, str) and key.isprintable() and not re.search(r"['\\]", key):
            return f"['{key}']"
        return "[*]" if key is None else f"[{json.dumps(key)}]"

    return "$" + "".join(map(step, keys))


def value_at(data: Json, keys: Keys) -> Json:
    for key in keys:
        if isinstance(data, dict) and isinstance(key, str):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            return None
    return data


def leaves(data: Json, keys: Keys = (), members: int = _MEMBERS_LISTED) -> Iterator[Keys]:
    if not isinstance(data, list | dict):
        yield keys
    elif len(keys) < _DEEPEST:
        # A record may be a list itself, like a table's row.
        most = members if keys else _MOST_VALUES
        listed = enumerate(data[:most]) if isinstance(data, list) else data.items()
        for key, value in listed:
            yield from leaves(value, (*keys, key), members)


def name_of(keys: Keys) -> str:
    names = [key for key in keys if isinstance(key, str)]
    if not names:
        return f"column_{keys[-1] + 1}" if keys and isinstance(keys[-1], int) else "value"
    is_vague = names[-1].lower() in ("name", "value", "text", "label", "url", "id", "rendered")
    return tidied(" ".join(names[-2:] if is_vague else names[-1:])) or "value"


@dataclass(frozen=True, eq=False)
class Records:
    """A list of records in a piece of JSON, and the keys that lead to them."""

    keys: Keys
    records: Sequence[Json]

    @cached_property
    def values(self) -> list[Keys]:
        """The ways to the values in a record."""
        members = _MEMBERS_LISTED if self.keys else 20
        sample = self.records[:_RECORDS_SAMPLED]
        found = (keys for record in sample for keys in leaves(record, (), members))
        return list(islice(dict.fromkeys(found), _MOST_VALUES if self.keys else 20 * _MOST_VALUES))

    def column(self, keys: Keys) -> list[Json]:
        return [value_at(record, keys) for record in self.records]


def lists_in(data: Json) -> list[Records]:
    """Returns the lists, richest first. Lists at one place in each record count as one."""
    found: dict[Keys, list[Json]] = defaultdict(list)
    pending: deque[tuple[Keys, Json]] = deque([((), data)])
    while pending:
        keys, value = pending.popleft()
        if keys[-1:] == (None,):
            found[keys].append(value)
        if len(keys) < _DEEPEST and isinstance(value, list):
            pending += (((*keys, None), each) for each in value)
        elif len(keys) < _DEEPEST and isinstance(value, dict):
            is_by_id = _is_a_list_by_id(value)
            nested = (each for each in value.items() if isinstance(each[1], list | dict))
            pending += (((*keys, None if is_by_id else key), each) for key, each in nested)
    # The cells of rows that are lists are no list of their own.
    lists = [Records(keys, each) for keys, each in found.items() if not _are_cells(keys, each)]
    return sorted(lists, key=_richness, reverse=True)[:50]


def _are_cells(keys: Keys, members: list[Json]) -> bool:
    return keys[-2:] == (None, None) and not isinstance(members[0], list | dict)


def _is_a_list_by_id(data: dict[str, Json]) -> bool:
    shapes = {frozenset(each) if isinstance(each, dict) else None for each in data.values()}
    has_ids = all(re.search(r"\d", key) for key in data)
    return len(data) > 2 and None not in shapes and (has_ids or len(shapes) == 1)


def _richness(found: Records) -> float:
    """A list inside each record is longer than the list of records, but says less."""
    depth = found.keys.count(None)
    return float(len(found.records) ** 0.5 * min(len(found.values), 12) / depth**3)
