"""Secrets: where their values come from, and which hosts each may be sent to."""

import os
import re
from collections.abc import Collection
from contextlib import suppress

from rowpick.errors import WrongInput
from rowpick.system.error_log import never_log
from rowpick.system.files import private_path, read_private, write_private

_KEYRING_SERVICE = "rowpick"
_SECRETS_FILE = "secrets.json"
# This stands among a secret's hosts. No host has a space in its name.
_MESSAGES = "your messages"


class NoKeyringError(WrongInput):
    """The machine has none, as is usual without a desktop."""


class ForeignHostError(WrongInput):
    def __init__(self, name: str, tied: list[str], hosts: list[str]) -> None:
        super().__init__(
            f'The secret "{name}" belongs to {", ".join(tied[:5])}, and this recipe would send it '
            f"to {', '.join(hosts[:5])}. If that is right: recipe secret allow {name} "
            f"{' '.join(hosts[:5])}"
        )
        self.name, self.tied, self.hosts = name, tied, hosts


def variable_of(name: str) -> str:
    return f"ROWPICK_SECRET_{name.upper().replace('-', '_')}"


def find_secret(name: str) -> str | None:
    if (value := os.environ.get(variable_of(name))) is not None:
        return value
    never_log(value := _in_file().get(_standard(name)) or _in_keyring(name))
    return value


def is_stored(name: str, *, has_keyring: bool) -> bool:
    """Whether a run that lacks this process's variables would find it."""
    return _standard(name) in _in_file() or (has_keyring and _in_keyring(name) is not None)


def store_secret(name: str, value: str, *, in_file: bool = False) -> None:
    """In the keyring, unless the user has chosen a private file for it, now or before."""
    never_log(value)
    if in_file or _standard(name) in _in_file():
        write_private(private_path(_SECRETS_FILE), _in_file() | {_standard(name): value})
        return
    import keyring.errors

    try:
        keyring.set_password(_KEYRING_SERVICE, _standard(name), value)
    except keyring.errors.KeyringError:
        raise NoKeyringError(
            f"This computer has no keyring that Rowpick can use: give the secret in the "
            f"environment variable {variable_of(name)} instead, or store it with --in-file."
        ) from None


def forget_secret(name: str) -> None:
    import keyring.errors

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(_KEYRING_SERVICE, _standard(name))
    if (filed := _in_file()).pop(_standard(name), None) is not None:
        write_private(private_path(_SECRETS_FILE), filed)
    ties = hosts_of_secrets()
    ties.pop(_standard(name), None)
    write_private(private_path("secret-hosts.json"), ties)


def hosts_of_secrets() -> dict[str, list[str]]:
    return read_private(private_path("secret-hosts.json")) or {}


def allow_secret(name: str, hosts: Collection[str]) -> None:
    ties = hosts_of_secrets()
    ties[_standard(name)] = sorted({*ties.get(_standard(name), ()), *hosts})
    write_private(private_path("secret-hosts.json"), ties)


def secret_for(name: str, hosts: Collection[str]) -> str:
    """Its first use ties a secret to these hosts, so someone else's recipe cannot borrow it."""
    tied = hosts_of_secrets().get(_standard(name))
    if tied and (foreign := sorted(set(hosts).difference(tied))):
        raise ForeignHostError(name, tied, foreign)
    value = _value_of(name)
    if not tied and hosts:
        # A whole address is most likely one for messages, which no recipe may claim first.
        if re.match(r"\w+://", value):
            raise ForeignHostError(name, [_MESSAGES], sorted(hosts))
        allow_secret(name, hosts)
    return value


def secret_for_messages(name: str) -> str:
    """The user names it in an address for messages. From then on, no recipe can claim it."""
    value = _value_of(name)
    if not hosts_of_secrets().get(_standard(name)):
        allow_secret(name, [_MESSAGES])
    return value


def _value_of(name: str) -> str:
    if (value := find_secret(name)) is None:
        raise WrongInput(
            f'The secret "{name}" is not set: give it with "recipe secret set {name}", or in the '
            f"environment variable {variable_of(name)}."
        )
    return value


def _in_file() -> dict[str, str]:
    return read_private(private_path(_SECRETS_FILE)) or {}


def _in_keyring(name: str) -> str | None:
    import keyring.errors  # Slow to import.

    try:
        return keyring.get_password(_KEYRING_SERVICE, _standard(name))
    except keyring.errors.KeyringError:
        return None


def _standard(name: str) -> str:
    """Names that give the same variable are one secret."""
    return name.lower().replace("-", "_")
