"""Keeps unsaved work on disk, so that it comes back after a crash."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout
from PySide6.QtCore import QObject

from rowpick.errors import RowpickError
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data
from rowpick.system.files import discard, private_path, read_private, remove, write_private
from rowpick_ui.editing.editor import Editor


class Recovery(QObject):
    """Keeps a copy of the unsaved recipe, with a lock that the system frees if the window dies."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._path = private_path("unsaved", f"{uuid4().hex}.json")
        self._lock = _lock_of(self._path)
        for signal in (editor.changed, editor.replaced, editor.saved):
            signal.connect(self._keep)

    def restore(self) -> bool:
        """Opens what a window that died has left, if there is any."""
        for path in self._path.parent.glob("*.json"):
            with suppress(Timeout, RowpickError, OSError), _lock_of(path).acquire(blocking=False):
                place, data = read_private(path)
                self._editor.take_over(recipe_from_data(data), place and Path(place))
                discard(path)
                return True
        return False

    def close(self) -> None:
        discard(self._path)
        self._lock.release()
        discard(Path(self._lock.lock_file))

    def _keep(self) -> None:
        editor = self._editor
        # Editing goes on even where this safety net cannot be written.
        with suppress(RowpickError, OSError):
            if editor.recipe is None or not editor.is_modified:
                remove(self._path)
                return
            place = editor.path and str(editor.path)
            write_private(self._path, [place, recipe_to_data(editor.recipe)])
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"))
