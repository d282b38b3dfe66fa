"""Which row of an earlier run a row's key stands for, where it clearly stands for one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import TypeAlias

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.store.pages import digest
from rowpick.web.addresses import is_web
from rowpick.web.item_addresses import lasting_address, without_query

Cells: TypeAlias = Mapping[str, Json]

_SPELLINGS: tuple[Callable[[str], str], ...] = (str, lasting_address, without_query)
"""From the strictest to the loosest. An address may differ from run to run for one item."""
_MOST_SHARING = 50
_KEYS_REMEMBERED = 16_384


class KeyPairing:
    """Pairs two runs' rows by their key, on disk. It would rather pair none than a wrong one.

    `read` gives the cells at a position of the old run or, if told that it is new, of the new.
    A key that `is_guessed` was not chosen by the user.
    """

    def __init__(
        self,
        db: Database,
        key: Sequence[str],
        columns: Sequence[str],
        read: Callable[[bool, int], Cells],
        *,
        is_guessed: bool,
    ) -> None:
        self._sql, self._key, self._read = db.conn, key, read
        self._others = [name for name in columns if name not in key]
        self._is_guessed = is_guessed
        self._forms_of = lru_cache(_KEYS_REMEMBERED)(_forms_of)

    def index(self, old: Iterable[Cells], new: Iterable[Cells]) -> None:
        self._sql.execute("drop table if exists temp.keys")
        self._sql.execute("create temp table keys (is_new, position, form0, form1, form2)")
        # Side by side, most keys come twice in a short while, and are spelled out only once.
        entries = (
            (is_new, place, *self._forms(cells))
            for place, pair in enumerate(zip_longest(old, new))
            for is_new, cells in enumerate(pair)
            if cells is not None
        )
        self._sql.executemany("insert into keys values (?, ?, ?, ?, ?)", entries)
        for number in range(len(_SPELLINGS)):
            self._sql.execute(f"create index temp.keys_{number} on keys (form{number}, is_new)")

    def partners(self, cells: Cells) -> list[int]:
        """The positions of the old rows that may be this new one, the likeliest first."""
        if all(cells.get(name) in (None, "", []) for name in self._key):
            return []
        for number, form in enumerate(self._forms(cells)):
            old, new = (self._sharing(number, form, is_new) for is_new in (False, True))
            is_loose = _SPELLINGS[number] is without_query
            if len(old) == len(new) == 1:
                is_address = is_web(as_text(cells.get(self._key[0])))
                is_proof = not is_loose and (is_address or not self._is_guessed)
                agreed = 1 + self._lead(cells, self._read(False, old[0]), self._others)
                return old if is_proof or agreed >= 0 else []
            if old and not is_loose:
                return self._closest(cells, old, new)
        return []

    def _closest(self, cells: Cells, old: list[int], new: list[int]) -> list[int]:
        """Among rows that share a key, only the columns that tell them apart are evidence."""
        if max(len(old), len(new)) > _MOST_SHARING:
            return []
        olds, news = [self._read(False, each) for each in old], [self._read(True, n) for n in new]
        telling = []
        for name in self._others:
            if any(len({repr(row.get(name)) for row in rows}) > 1 for rows in (olds, news)):
                telling.append(name)
        leads = {}
        for position, row in zip(old, olds, strict=True):
            own = self._lead(cells, row, telling)
            if own >= max(0, *(self._lead(rival, row, telling) for rival in news)):
                leads[position] = own
        return sorted(leads, key=lambda position: -leads[position])

    @staticmethod
    def _lead(one: Cells, other: Cells, names: Sequence[str]) -> int:
        """How many more of these cells agree than differ. Two empty ones say nothing."""
        filled = (name for name in names if (one.get(name), other.get(name)) != (None, None))
        return sum(1 if one.get(name) == other.get(name) else -1 for name in filled)

    def _sharing(self, number: int, form: str, is_new: bool) -> list[int]:
        query = f"select position from keys where form{number} = ? and is_new = ? limit ?"
        return [each for (each,) in self._sql.execute(query, [form, is_new, _MOST_SHARING + 1])]

    def _forms(self, cells: Cells) -> list[str]:
        return self._forms_of(*[as_text(cells.get(name)) for name in self._key])


def _forms_of(*texts: str) -> list[str]:
    return [digest(repr(list(map(spelling, texts)))) for spelling in _SPELLINGS]
