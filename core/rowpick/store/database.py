"""Opening a recipe's database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from rowpick.errors import RowpickError, WrongInput, reason
from rowpick.files import check_writable
from rowpick.store.schema import MIGRATIONS

APPLICATION_ID = int.from_bytes(b"Rwpk")

FORMAT_VERSION = len(MIGRATIONS)


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """The database, made or brought up to date, and closed to any other run."""
    check_writable(path)
    with _explaining(path), _locked(path), closing(sqlite3.connect(path)) as connection:
        db = Database(connection, execute_plugins=False)
        version = _version(db, path)
        if version == 0:
            # So that the space of dropped pages goes back to the disk.
            db.execute("pragma auto_vacuum = incremental")
        db.enable_wal()
        # In WAL mode this can lose the last commits to a power cut, never to a killed process.
        db.execute("pragma synchronous = normal")
        for applied, statements in enumerate(MIGRATIONS[version:], version + 1):
            with db.atomic():
                for statement in statements:
                    db.execute(statement)
                db.execute(f"pragma application_id = {APPLICATION_ID}")
                db.execute(f"pragma user_version = {applied}")
        yield db


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    """The database as it stands at this moment, even while a run writes to it."""
    not_run = WrongInput(f"There are no results in {path} yet: run the recipe first.")
    if not path.is_file():
        raise not_run
    with _explaining(path), closing(sqlite3.connect(path)) as connection:
        db = Database(connection, execute_plugins=False)
        connection.execute("begin")
        if _version(db, path) == 0:
            raise not_run
        yield db


def _version(db: Database, path: Path) -> int:
    if db.execute("pragma application_id").fetchone()[0] != APPLICATION_ID:
        if db.schema:
            raise WrongInput(f"{path} is another program's database, so it was left alone.")
        return 0
    version: int = db.execute("pragma user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise WrongInput(f"{path} was written by a newer Rowpick: update Rowpick to open it.")
    return version


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # The system frees this lock when its process dies, so a killed run leaves none behind.
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise WrongInput(f"Another run is using {path}; wait for it, or stop it.") from None
    except OSError as error:
        raise WrongInput(f"Cannot write {path}: {reason(error)}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise WrongInput(f"{path} is not a database, so it was left alone.") from error
        advice = "Once that is mended, an interrupted run goes on with nothing lost."
        raise RowpickError(f"Cannot use {path}: {error}. {advice}") from error
