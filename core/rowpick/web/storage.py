"""A browser's local and session storage as plain data, which passes to and from private files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from rowpick.system.files import read_private, remove, write_private


class StorageKey(NamedTuple):
    """The tabs of an origin share its local storage, and each has a session storage of its own."""

    origin: str
    area: Literal["local", "session"]
    name: str


Storage: TypeAlias = Mapping[StorageKey, str]
StorageChanges: TypeAlias = Mapping[StorageKey, str | None]
"""None stands for an item that is to be removed."""


def reported_storage(report: str) -> Storage:
    """Reads what the page's script says of its origin's storage."""
    return {StorageKey(*key): value for *key, value in json.loads(report or "[]")}


def as_rows(items: StorageChanges) -> list[list[str | None]]:
    return [[*key, value] for key, value in items.items()]


def changes_between(before: StorageChanges, after: Storage) -> Storage:
    return {key: value for key, value in after.items() if before.get(key) != value}


def read_storage(path: Path) -> Storage:
    return {StorageKey(*key): value for *key, value in read_private(path) or ()}


def write_storage(path: Path, items: Storage) -> None:
    if items:
        write_private(path, as_rows(items))
    else:
        remove(path)


def storage_beside(cookies: Path) -> Path:
    """The file for the storage that belongs with a file of cookies."""
    return cookies.with_suffix(".storage.json")
