"""Asking for the passwords and keys that a recipe names."""

import os
from collections.abc import Collection

from PySide6.QtWidgets import QLineEdit, QWidget

from rowpick.crawl.access import secret_hosts
from rowpick.credentials.secrets import (
    ForeignHostError,
    NoKeyringError,
    allow_secret,
    secret_for,
    store_secret,
    variable_of,
)
from rowpick.errors import WrongInput
from rowpick.language.wording import shortened
from rowpick.recipe.model import Recipe
from rowpick_ui.dialogs.form import FormDialog, form, hint
from rowpick_ui.widgets.message_boxes import choose


def keep_secret(name: str, value: str, hosts: Collection[str]) -> bool:
    """Returns whether it will outlast the window: without a keyring, only its runs inherit it."""
    allow_secret(name, hosts)
    try:
        store_secret(name, value)
    except NoKeyringError:
        os.environ[variable_of(name)] = value
        return False
    os.environ.pop(variable_of(name), None)
    return True


def has_its_secrets(recipe: Recipe, parent: QWidget) -> bool:
    """Asks for those that are missing, or that would go to a new host."""
    needed = secret_hosts(recipe).items()
    return all(_provide(name, sorted(hosts), parent) for name, hosts in needed)


def _provide(name: str, hosts: list[str], parent: QWidget) -> bool:
    try:
        secret_for(name, hosts)
    except ForeignHostError as error:
        question = (
            f"The secret “{name}” belongs to {', '.join(error.tied[:5])}. "
            f"This recipe would send it to {', '.join(error.hosts[:5])}."
        )
        if choose(parent, question, "Keep It Safe", "Allow That") != "Allow That":
            return False
        allow_secret(name, error.hosts)
        return _provide(name, hosts, parent)
    except WrongInput:
        box = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        advice = f"It goes only to {shortened(', '.join(hosts), 100)}, and never into the recipe."
        dialog = FormDialog(parent, "A Secret Is Needed", form((name, box), hint(advice)))
        if not (value := dialog.ask(box.text)):
            return False
        keep_secret(name, value, hosts)
    return True
