"""The makes of pages in the database. Equal ones are stored once."""

import hashlib
from array import array
from dataclasses import fields
from functools import lru_cache
from typing import Any, get_args

from sqlite_utils import Database

from rowpick.document.nodes import Format
from rowpick.extract.evidence.page_make import Make

# The order of these is part of the database's format, so add to their ends.
_FORMATS: tuple[str, ...] = get_args(Format)
_FLAGS = ("repeats_its_link", "says_error", "is_article", "is_cut_off", "is_signed_in")
_FLAG_VALUES = (False, True, None)
_SETS = [each.name for each in fields(Make) if each.name not in ("format", *_FLAGS)]


class MakeStore:
    """Stores the makes of pages, and loads one by its number."""

    def __init__(self, db: Database) -> None:
        self._sql = db.conn.execute
        self.get = lru_cache(maxsize=512)(self._load)

    def save(self, make: Make) -> int:
        packed = _packed(make)
        digest = hashlib.blake2b(packed, digest_size=12).digest()
        if found := self._sql("select id from makes where digest = ?", [digest]).fetchone():
            return int(found[0])
        query = "insert into makes (digest, features) values (?, ?)"
        return self._sql(query, [digest, packed]).lastrowid or 0

    def _load(self, number: int) -> Make:
        (packed,) = self._sql("select features from makes where id = ?", [number]).fetchone()
        numbers, start = array("I", packed), 1 + len(_FLAGS)
        values: dict[str, Any] = {"format": _FORMATS[numbers[0]]}
        values |= {name: _FLAG_VALUES[numbers[place]] for place, name in enumerate(_FLAGS, 1)}
        for name in _SETS:
            end = start + 1 + numbers[start]
            values[name], start = frozenset(numbers[start + 1 : end]), end
        return Make(**values)


def _packed(make: Make) -> bytes:
    """Writes the make's format and flags, and then each of its sets after its length."""
    numbers = array("I", [_FORMATS.index(make.format)])
    numbers.extend(_FLAG_VALUES.index(getattr(make, name)) for name in _FLAGS)
    for name in _SETS:
        numbers.append(len(features := getattr(make, name)))
        numbers.extend(sorted(features))
    return numbers.tobytes()
