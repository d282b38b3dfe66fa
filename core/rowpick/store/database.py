"""Opening a recipe's database, and its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from rowpick.errors import RowpickError, WrongInput, reason
from rowpick.files import check_writable

APPLICATION_ID = int.from_bytes(b"Rwpk")

_FIRST_SCHEMA = (
    """create table runs (
        id integer primary key,
        recipe text not null,       -- as JSON
        started text not null,
        finished text               -- null while it runs, and after it was interrupted
    )""",
    """create table pages (
        id integer primary key,
        run integer not null references runs,
        page_type text not null,
        url text not null,
        host text not null,
        scope integer not null,     -- an address is read once in each scope
        reached_by text not null,   -- start, next or follow
        parent integer references pages,
        chain integer references pages,  -- where its chain of next pages began; null if here
        hop integer not null,       -- next links since then
        state text not null default 'waiting',  -- then done or failed
        fetched text,
        status integer,             -- of a page that failed
        final_url text,
        row_count integer,
        fingerprint text,
        paging_end text,            -- why its chain goes no further
        problem text                -- why it failed, or a note on a page that did not
    )""",
    "create unique index pages_by_url on pages (run, page_type, scope, url)",
    "create index pages_waiting on pages (run, host) where state = 'waiting'",
    "create index pages_at_start on pages (run) where reached_by = 'start'",
    "create index pages_by_fingerprint on pages (run, fingerprint, chain)",
    """create table records (
        page integer not null references pages,
        chain integer not null references pages,
        hop integer not null,
        position integer not null,
        cells text not null,        -- JSON: a value for each field of the page type
        follows text not null       -- JSON: a page, or null, for each field that is followed
    )""",
    "create unique index records_in_order on records (chain, hop, position)",
)
# The format version is the number of these that have been applied. Add to the end; change none.
_MIGRATIONS = (_FIRST_SCHEMA,)
FORMAT_VERSION = len(_MIGRATIONS)


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """The database, made or brought up to date, and closed to any other run."""
    check_writable(path)
    with _explaining(path), _locked(path), closing(sqlite3.connect(path)) as connection:
        db = Database(connection, execute_plugins=False)
        version = _version(db, path)
        db.enable_wal()
        # In WAL mode this can lose the last commits to a power cut, never to a killed process.
        db.execute("pragma synchronous = normal")
        for applied, statements in enumerate(_MIGRATIONS[version:], version + 1):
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
        raise RowpickError(f"Cannot use {path}: {error}.") from error
