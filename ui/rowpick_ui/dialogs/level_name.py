"""Asking for a page type's name."""

from PySide6.QtWidgets import QWidget

from rowpick.recipe.model import Recipe
from rowpick.recipe.page_names import rename_page_type
from rowpick_ui.dialogs.form import FormDialog, form
from rowpick_ui.widgets.inputs import line


def ask_page_name(parent: QWidget, recipe: Recipe, old: str) -> Recipe | None:
    """Gives the recipe with the page type renamed."""
    box = line(old)
    box.selectAll()
    dialog = FormDialog(parent, "Rename the Page Type", form(("Name", box)), "Rename", 360)
    return dialog.ask(lambda: rename_page_type(recipe, old, box.text().strip()))
