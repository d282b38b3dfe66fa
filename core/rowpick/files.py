"""Where files go, and writing one so that a failure never damages the one already there."""

import json
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile, gettempdir
from typing import Any, BinaryIO, cast

import platformdirs

from rowpick.errors import RowpickError, WrongInput, reason

_SCRATCH = "rowpick-scratch-"


def recipes_folder(chosen: Path | None = None) -> Path:
    """The chosen folder, or the one for recipes that the user has given no place. Made if new."""
    folder = chosen or platformdirs.user_documents_path() / "Rowpick"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WrongInput(f"Cannot make the folder {folder}: {reason(error)}.") from None
    return folder


def read_at_most(path: Path, limit: int, kind: str) -> bytes:
    """`kind` is what the file should be, such as "a recipe"."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise WrongInput(f"Cannot read {path}: {reason(error)}.") from None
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
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                shutil.copyfileobj(nameless, file, 2**20)
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise RowpickError(f"Cannot write {path}: {reason(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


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
        shutil.rmtree(folder, ignore_errors=True)
        folder.with_suffix(".lock").unlink(missing_ok=True)


def private_path(*parts: str) -> Path:
    """A place for what only this user may read: logins, and the hosts of secrets."""
    folder = platformdirs.user_data_path("rowpick") / "private"
    return folder.joinpath(*parts)


def read_private(path: Path) -> Any:
    """None where nothing is stored."""
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise RowpickError(f"Cannot read {path}; delete it if it is damaged.") from error


def write_private(path: Path, data: object) -> None:
    try:
        private_path().mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        # A temporary file is readable by its owner alone from the start.
        with NamedTemporaryFile("w", dir=path.parent, suffix=".tmp", delete=False) as file:
            json.dump(data, file)
        Path(file.name).replace(path)
    except OSError as error:
        raise RowpickError(f"Cannot write {path}: {reason(error)}.") from error
