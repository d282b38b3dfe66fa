"""New, Open and Save, with the questions that keep work from being lost."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from rowpick.errors import RowpickError
from rowpick.importing.files import Imported, NeedsAddressError, import_file
from rowpick.recipe.file import database_beside
from rowpick.system.files import recipes_folder
from rowpick.web.addresses import typed_address
from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.editing.editor import Editor
from rowpick_ui.state.file_names import file_stem
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.widgets.inputs import line
from rowpick_ui.widgets.message_boxes import choose, tell

_RECIPES = {"Recipes (*.toml)": ".toml"}
_IMPORTS = (
    "Web Scraper sitemaps and Scrapepath templates (*.json *.txt *.html *.htm);;All files (*)"
)
_MOST_RECENTS = 8


def window_settings() -> QSettings:
    path = platformdirs.user_config_path("rowpick") / "window.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)


class RecipeFiles:
    """Opens and saves recipes. A method returns whether it did, and otherwise has said why."""

    def __init__(self, owner: StateOwner, editor: Editor, window: QWidget) -> None:
        self._owner, self._editor, self._window = owner, editor, window
        self._settings = window_settings()

    @property
    def recents(self) -> list[Path]:
        stored = self._settings.value("recent_recipes", [], list)
        assert isinstance(stored, list)
        return [Path(path) for path in stored if Path(path).is_file()]

    @property
    def likely_path(self) -> Path:
        """Where the recipe is saved, or else would be."""
        return self._editor.path or self._free_path(self._folder())

    def may_close(self) -> bool:
        _finish_typing()
        if not self._editor.is_modified:
            return True
        name = self._editor.path.name if self._editor.path else "the new recipe"
        answer = choose(self._window, f"Save the changes to {name}?", "Save", "Don’t Save")
        return self.save() if answer == "Save" else answer is not None

    def choose_recipe(self) -> Path | None:
        filters = "Recipes (*.toml);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), filters)
        return Path(path) if path else None

    def open(self, path: Path) -> bool:
        return self._attempt(self._editor.open, path.absolute())

    def save(self) -> bool:
        _finish_typing()
        path = self._editor.path
        if path is None:
            return self.save_as()
        if self._editor.has_changed_on_disk:
            question = f"Another program has changed {path.name} since it was opened here."
            answer = choose(self._window, question, "Save Under Another Name…", "Replace It")
            if answer != "Replace It":
                return answer is not None and self.save_as()
        elif not self._editor.is_modified and path.exists():
            return True
        return self._attempt(self._editor.save, path)

    def save_as(self) -> bool:
        _finish_typing()
        path, _ = self.ask_where("Save the Recipe", self.likely_path, _RECIPES)
        return path is not None and self._attempt(self._editor.save, path)

    def save_for_run(self) -> bool:
        """A run needs a file, but a first run should not need a decision about where."""
        _finish_typing()
        if self._editor.path is not None:
            return self.save()
        try:
            return self._attempt(self._editor.save, self._free_path(recipes_folder()))
        except RowpickError:
            return self.save_as()

    def import_scraper(self) -> bool:
        name, _ = QFileDialog.getOpenFileName(self._window, "Import", str(self._folder()), _IMPORTS)
        try:
            imported = self._converted(Path(name)) if name else None
        except RowpickError as error:
            tell(self._window, str(error))
            return False
        if imported is not None:
            self._editor.take_over(imported.recipe, None, imported.comments)
            if imported.remarks:
                ending = "All are kept as comments in the recipe."
                lines = ("Imported, with these remarks:", *imported.remarks[:12], ending)
                tell(self._window, "\n\n".join(lines))
        return imported is not None

    def _converted(self, path: Path) -> Imported | None:
        try:
            return import_file(path)
        except NeedsAddressError:
            box = line(example="https://")
            body = form(("Address", box))
            dialog = FormDialog(self._window, "Which Page Is the Template For?", body)
            return dialog.ask(lambda: import_file(path, typed_address(box.text())))

    def _attempt(self, open_or_save: Callable[[Path], None], path: Path) -> bool:
        try:
            open_or_save(path)
        except RowpickError as error:
            tell(self._window, str(error))
            return False
        paths = list(dict.fromkeys([path, *self.recents]))[:_MOST_RECENTS]
        self._settings.setValue("recent_recipes", [str(each) for each in paths])
        self._settings.sync()
        return True

    def ask_where(
        self, title: str, suggested: Path, kinds: dict[str, str]
    ) -> tuple[Path | None, str]:
        filters = ";;".join(kinds)
        name, kind = QFileDialog.getSaveFileName(self._window, title, str(suggested), filters)
        if not name:
            return None, kind
        path = Path(name)
        if path.suffix.lower() in kinds.values():
            return path, kind
        # The dialog has asked about replacing only the name as it was typed.
        path = path.with_name(path.name + kinds.get(kind, next(iter(kinds.values()))))
        is_free = not path.exists() or choose(self._window, f"Replace {path.name}?", "Replace")
        return path if is_free else None, kind

    def _folder(self) -> Path:
        recent = self._editor.path or next(iter(self.recents), None)
        documents = platformdirs.user_documents_path()
        return recent.parent if recent else documents if documents.is_dir() else Path.home()

    def _free_path(self, folder: Path) -> Path:
        stem = file_stem(self._owner.state)
        paths = (folder / (f"{stem}.toml" if n == 1 else f"{stem}-{n}.toml") for n in count(1))
        return next(p for p in paths if not p.exists() and not database_beside(p).exists())


def _finish_typing() -> None:
    """A name or selector takes effect when its box loses the focus, which a shortcut leaves."""
    if (typing_in := QApplication.focusWidget()) is not None:
        typing_in.clearFocus()
        typing_in.setFocus()
