"""Opening a recipe's database."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from rowpick.errors import RowpickError, WrongInput, reason
from rowpick.store.schema import MIGRATIONS
from rowpick.system.files import SECONDS_FOR_HELD_FILES, check_writable, patiently, scratch_folder

APPLICATION_ID = int.from_bytes(b"Rwpk")

FORMAT_VERSION = len(MIGRATIONS)

_SECONDS_FOR_OTHER_WRITERS = 60
_SECONDS_FOR_A_GLANCE = 0.5


class OlderFormatError(RowpickError):
    """The database would have to be brought up to date first."""


class _PatientDatabase(Database):
    """A transaction takes the write lock as it begins, which is the only time SQLite waits for it.

    One that had read first would fail at once if another program wrote in the meantime.
    """

    @contextmanager
    def atomic(self) -> Generator[Database, None, None]:
        if self.conn.in_transaction:
            with super().atomic():
                yield self
            return
        self.conn.execute("begin immediate")
        with self.conn:
            yield self


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """The database, made or brought up to date, and closed to any other run."""
    check_writable(path)
    with _explaining(path), _locked(path), closing(_connect(path)) as connection:
        db = _PatientDatabase(connection, execute_plugins=False)
        version = _version(db, path)
        if version == 0:
            # So that the space of dropped pages goes back to the disk.
            db.execute("pragma auto_vacuum = incremental")
        db.enable_wal()
        # In WAL mode this can lose the last commits to a power cut, never to a killed process.
        db.execute("pragma synchronous = normal")
        _migrate(db, version)
        yield db


@contextmanager
def reading(path: Path, *, at_a_glance: bool = False) -> Iterator[Database]:
    """The database as it stands at this moment, even while a run writes to it.

    A reader `at_a_glance` does not wait for a lock, nor bring an older database up to date.
    """
    seconds = _SECONDS_FOR_A_GLANCE if at_a_glance else _SECONDS_FOR_OTHER_WRITERS
    not_run = WrongInput(f"There are no results in {path} yet: run the recipe first.")
    if not path.is_file():
        raise not_run
    with _explaining(path), ExitStack() as opened:
        connection = opened.enter_context(closing(_for_reading(path, seconds)))
        db = Database(connection, execute_plugins=False)
        if (version := _version(db, path)) == 0:
            raise not_run
        if version < FORMAT_VERSION and at_a_glance:
            raise OlderFormatError("Open it to see the runs of an earlier Rowpick.")
        if version < FORMAT_VERSION:
            with suppress(RowpickError), writing(path):
                version = FORMAT_VERSION
        if version < FORMAT_VERSION:
            # It cannot be written to, so a private copy is brought up to date instead.
            copy = opened.enter_context(closing(_private_copy(db.conn)))
            db = Database(copy, execute_plugins=False)
            _migrate(db, _version(db, path))
        db.conn.execute("begin")
        # The first read settles which commits it sees.
        _version(db, path)
        yield db


def _connect(path: Path, seconds: float = _SECONDS_FOR_OTHER_WRITERS) -> sqlite3.Connection:
    # SQLite would take a file that a scanner holds for a read-only one. On other systems, closing
    # the file here would drop the locks of this process's other connections.
    if sys.platform == "win32":
        for each in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
            with suppress(OSError):
                patiently(each.open, "r+b" if os.access(each, os.W_OK) else "rb").close()
    return sqlite3.connect(path, seconds)


def _for_reading(path: Path, seconds: float) -> sqlite3.Connection:
    connection = _connect(path, seconds)
    try:
        connection.execute("pragma user_version")
    except sqlite3.DatabaseError as error:
        connection.close()
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise
        return _in_read_only_folder(path)
    return connection


def _in_read_only_folder(path: Path) -> sqlite3.Connection:
    """SQLite cannot make its index of the write-ahead log there, and no run can be writing."""
    log = path.with_name(f"{path.name}-wal")
    if not log.exists():
        return sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
    with scratch_folder() as folder:
        for each in (path, log):
            patiently(shutil.copyfile, each, folder / each.name)
        with closing(_connect(folder / path.name)) as whole:
            return _private_copy(whole)


def _private_copy(source: sqlite3.Connection) -> sqlite3.Connection:
    """SQLite keeps a database with no name in a file that it deletes by itself."""
    copy = sqlite3.connect("")
    source.backup(copy)
    return copy


def _migrate(db: Database, version: int) -> None:
    for applied, statements in enumerate(MIGRATIONS[version:], version + 1):
        with db.atomic():
            for statement in statements:
                db.execute(statement)
            db.execute(f"pragma application_id = {APPLICATION_ID}")
            db.execute(f"pragma user_version = {applied}")


def _version(db: Database, path: Path) -> int:
    if db.execute("pragma application_id").fetchone()[0] != APPLICATION_ID:
        if db.schema:
            raise WrongInput(f"{path} is another program's database, so it was left alone.")
        return 0
    version: int = db.execute("pragma user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise WrongInput(f"{path} was written by a newer Rowpick: update Rowpick to open it.")
    return version


def _locked(path: Path) -> AbstractContextManager[object]:
    # The system frees this lock when its process dies, so a killed run leaves none behind.
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        # On Windows, a lock file that a scanner holds looks like another run's.
        return lock.acquire(timeout=SECONDS_FOR_HELD_FILES if sys.platform == "win32" else 0)
    except Timeout:
        raise WrongInput(f"Another run is using {path}; wait for it, or stop it.") from None
    except OSError as error:
        raise WrongInput(f"Cannot write {path}: {reason(error)}.") from None


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise WrongInput(f"{path} is not a database, so it was left alone.") from error
        advice = "Once that is mended, an interrupted run goes on with nothing lost."
        raise RowpickError(f"Cannot use {path}: {error}. {advice}") from error
