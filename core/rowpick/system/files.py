"""Where files go, and writing one so that a failure never damages the one already there."""

import hashlib
import json
import os
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile, gettempdir
from typing import Any, BinaryIO, ParamSpec, TypeVar, cast

import platformdirs

from rowpick.errors import RowpickError, WrongInput, reason, trying_to

_P = ParamSpec("_P")
_T = TypeVar("_T")

_SCRATCH = "rowpick-scratch-"
_IN_USE = "it is open in another program, such as Excel. Close it there, and try again"

# Elsewhere only a shared drive holds files, and a refusal is nearly always meant.
SECONDS_FOR_HELD_FILES = 5.0 if sys.platform == "win32" else 0.5


def patiently(action: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
    """Calls `action`, and calls it again for a while if a file is refused to it.

    On Windows, a virus scanner, an indexer or a sync client holds each new file for a moment.
    Nobody else can then replace, rename, delete or perhaps even open it.
    """
    pause, waited = 0.01, 0.0
    while waited < SECONDS_FOR_HELD_FILES:
        with suppress(PermissionError):
            return action(*args, **kwargs)
        time.sleep(pause)
        pause, waited = min(2 * pause, 1), waited + pause
    return action(*args, **kwargs)


def remove(path: Path) -> None:
    """Deletes a file that must not stay. It need not exist."""
    with trying_to(f"delete {path}"):
        patiently(path.unlink, missing_ok=True)


def discard(path: Path) -> None:
    """Tries to delete a file that does no harm if it stays."""
    with suppress(RowpickError):
        remove(path)


def recipes_folder(chosen: Path | None = None) -> Path:
    """The chosen folder, or the one for recipes that the user has given no place. Made if new."""
    folder = chosen or platformdirs.user_documents_path() / "Rowpick"
    with trying_to(f"make the folder {folder}", WrongInput):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def read_at_most(path: Path, limit: int, kind: str) -> bytes:
    """`kind` is what the file should be, such as "a recipe"."""
    with trying_to(f"read {path}", WrongInput), patiently(lambda: path.open("rb")) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise WrongInput(f"{path} is over {limit // 10**6} MB, too large for {kind}.")
    return content


def check_writable(path: Path) -> None:
    """Refuse now what could only fail after the work is done."""
    try:
        if path.is_dir():
            cause = "it is a folder"
        elif not path.parent.is_dir():
            cause = f"there is no folder {path.parent}"
        elif not os.access(path.parent, os.W_OK):
            cause = "its folder is read-only"
        elif path.exists() and not os.access(path, os.W_OK):
            cause = "it is read-only"
        else:
            return
    except OSError as error:
        cause = reason(error)
    raise WrongInput(f"Cannot write {path}: {cause}.")


def check_not_in_use(path: Path) -> None:
    """Refuses a file that another program keeps open, which Windows lets nobody replace."""
    try:
        if path.is_file():
            patiently(lambda: path.open("r+b")).close()
            # A program may let others write, and still not let them take the name.
            if sys.platform == "win32":
                patiently(path.rename, path)
    except PermissionError:
        raise WrongInput(f"Cannot write {path}: {_IN_USE}.") from None
    except OSError as error:
        raise WrongInput(f"Cannot write {path}: {reason(error)}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete.

    Until then it has no name, so the system removes it if the program is killed. The draft that
    it is then copied to always has the same name, so the next try removes one that was left.
    """
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".rowpick-{zlib.crc32(os.fsencode(target.name)):08x}.tmp")
    try:
        with TemporaryFile(dir=target.parent) as nameless:
            yield cast(BinaryIO, nameless)
            nameless.seek(0)
            remove(draft)
            with patiently(lambda: draft.open("xb")) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                shutil.copyfileobj(nameless, file, 2**20)
                file.flush()
                os.fsync(file.fileno())
        patiently(draft.replace, target)
    except OSError as error:
        # Only the replacing itself names two files.
        if isinstance(error, PermissionError) and error.filename2 and sys.platform == "win32":
            raise RowpickError(f"Cannot write {path}: {_IN_USE}.") from error
        raise RowpickError(f"Cannot write {path}: {reason(error)}.") from error
    finally:
        discard(draft)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Those that killed programs left behind are removed first."""
    from filelock import FileLock, Timeout  # Slow to import.

    home = Path(gettempdir())
    for left in home.glob(f"{_SCRATCH}{'?' * 16}"):
        with suppress(Timeout, OSError):
            with FileLock(left.with_suffix(".lock"), blocking=False):
                shutil.rmtree(left)
            left.with_suffix(".lock").unlink(missing_ok=True)
    folder = home / f"{_SCRATCH}{secrets.token_hex(8)}"
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(0o700)
            yield folder
    finally:
        with suppress(OSError):
            patiently(shutil.rmtree, folder)
        discard(folder.with_suffix(".lock"))


def private_path(*parts: str) -> Path:
    """A place for what only this user may read: logins, and the hosts of secrets."""
    folder = platformdirs.user_data_path("rowpick") / "private"
    return folder.joinpath(*parts)


def private_path_for(folder: str, owner: Path) -> Path:
    """The private file that belongs to a recipe or a database."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(owner.resolve()))).hexdigest()
    return private_path(folder, f"{digest[:24]}.json")


def read_private(path: Path) -> Any:
    """Returns None where nothing is stored."""
    try:
        return json.loads(patiently(path.read_bytes))
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise RowpickError(f"Cannot read {path}; delete it if it is damaged.") from error


def read_note(path: Path, make: Callable[[Any], _T]) -> _T | None:
    """Reads a private file that can be done without, so that a damaged one counts as none."""
    with suppress(RowpickError, LookupError, TypeError, ValueError):
        return make(read_private(path))
    return None


def read_notes(folder: str, make: Callable[[Any], _T]) -> list[_T]:
    paths = sorted(private_path(folder).glob("*.json"))
    return [note for path in paths if (note := read_note(path, make))]


def write_private(path: Path, data: object) -> None:
    """Writes the data as JSON, with each path and time as its text."""
    with trying_to(f"write {path}"):
        private_path().mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        # A temporary file is readable by its owner alone from the start.
        with NamedTemporaryFile("w", dir=path.parent, suffix=".tmp", delete=False) as file:
            json.dump(data, file, default=str)
        try:
            patiently(Path(file.name).replace, path)
        finally:
            discard(Path(file.name))
