"""Work as bytes, for another process or machine."""

import copyreg
import io
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

from rowpick.errors import contained
from rowpick.recipe.model import PageType


class Parcels:
    """Pickles a run's work. Its page types are most of that, so each is pickled only once."""

    def __init__(self) -> None:
        self._pickled: dict[int, tuple[PageType, bytes]] = {}
        """By identity. Holding the page type keeps that from being given to another."""

    def wrap(self, work: Callable[[], object]) -> bytes:
        pickler = pickle.Pickler(parcel := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = {**copyreg.dispatch_table, PageType: self._reduce}
        pickler.dump(work)
        return parcel.getvalue()

    def _reduce(self, page: PageType) -> tuple[Any, ...]:
        if id(page) not in self._pickled:
            self._pickled[id(page)] = page, pickle.dumps(page)
        return _page_type, (self._pickled[id(page)][1],)


def outcome_of(parcel: bytes) -> bytes:
    """Does the work, and pickles its result, or else the error that it raised."""
    try:
        return contained(lambda: pickle.dumps(pickle.loads(parcel)(), pickle.HIGHEST_PROTOCOL))
    except Exception as error:
        # Dask makes pickle take an error's causes along, which may be anything.
        error.__context__ = error.__cause__ = None
        return pickle.dumps(error)


def unwrapped(outcome: bytes) -> Any:
    try:
        return pickle.loads(outcome)
    except Exception as error:  # An error with several arguments cannot be unpickled.
        return error


def settle(future: Future[Any], result: object) -> None:
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)


@lru_cache(maxsize=256)
def _page_type(pickled: bytes) -> object:
    return pickle.loads(pickled)
