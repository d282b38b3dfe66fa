"""The open recipe, with its undo history and what was last saved."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from rowpick.errors import WrongInput
from rowpick.recipe.checks import RecipeError
from rowpick.recipe.file import parse_recipe, read_recipe_text, save_recipe
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data
from rowpick_ui.building.edits import Work
from rowpick_ui.building.locating import is_blank
from rowpick_ui.state.owner import StateOwner


def _is_same(one: Recipe | None, other: Recipe | None) -> bool:
    # As text, because the order of columns matters and == ignores it.
    return repr(one) == repr(other)


class Editor(QObject):
    """Puts each version of the open recipe into the state, and compares it with its file."""

    changed = Signal()
    replaced = Signal()
    """Another recipe is open."""
    saved = Signal()

    def __init__(self, owner: StateOwner, parent: QObject) -> None:
        super().__init__(parent)
        self._owner = owner
        self.history: QUndoStack = QUndoStack(self)
        self.history.indexChanged.connect(self._note_labels)
        self.path: Path | None = None
        self._saved: Recipe | None = None
        self._saved_text = ""

    @property
    def recipe(self) -> Recipe | None:
        return self._owner.state.work.recipe

    @property
    def is_modified(self) -> bool:
        if self.path is None:
            return self.recipe is not None and not is_blank(self.recipe)
        return not _is_same(self.recipe, self._saved)

    @property
    def has_changed_on_disk(self) -> bool:
        if self.path is None or not self.path.exists():
            return False
        try:
            return read_recipe_text(self.path) != self._saved_text
        except WrongInput:
            return True

    def apply(self, label: str, work: Work) -> None:
        """Raises `RecipeError` rather than hold a recipe that could not be opened again."""
        assert work.recipe is not None
        recipe_from_data(recipe_to_data(work.recipe))
        if not _is_same(work.recipe, self.recipe):
            self.history.push(_UndoStep(label, self, self._owner.state.work, work))

    def restore(self, work: Work) -> None:
        self._owner.set(self._owner.state.with_work(work))
        self.changed.emit()

    def start_new(self) -> None:
        self._replace(None, None, "")

    def open(self, path: Path) -> None:
        text = read_recipe_text(path)
        try:
            self._replace(path, parse_recipe(text), text)
        except RecipeError as error:
            raise WrongInput(f"{path}: {error}") from None

    def take_over(self, recipe: Recipe, path: Path | None, text: str = "") -> None:
        """Open an unsaved recipe: an import, or what a crash left of the one at `path`."""
        self._replace(None, None, text)
        if path is not None:
            with suppress(WrongInput):
                self.open(path)
        self.restore(Work(recipe))

    def save(self, path: Path) -> None:
        assert self.recipe is not None
        self._saved_text = save_recipe(self.recipe, path, self._saved_text)
        self.path, self._saved = path, self.recipe
        self.saved.emit()

    def _replace(self, path: Path | None, recipe: Recipe | None, text: str) -> None:
        self.history.clear()
        self.path, self._saved, self._saved_text = path, recipe, text
        self._owner.set(self._owner.state.with_other_recipe(recipe))
        self.replaced.emit()

    def _note_labels(self) -> None:
        undo = self.history.undoText() if self.history.canUndo() else None
        redo = self.history.redoText() if self.history.canRedo() else None
        self._owner.set(replace(self._owner.state, undo_label=undo, redo_label=redo))


class _UndoStep(QUndoCommand):
    def __init__(self, label: str, editor: Editor, before: Work, after: Work) -> None:
        super().__init__(label)
        self._editor, self._before, self._after = editor, before, after

    def redo(self) -> None:
        self._editor.restore(self._after)

    def undo(self) -> None:
        self._editor.restore(self._before)
