"""Where messages go. An address is a secret of the user's, so no error here repeats one."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rowpick.credentials.secrets import secret_for_messages
from rowpick.errors import WrongInput
from rowpick.recipe.placeholders import SECRET
from rowpick.system.files import private_path_for, read_private, remove, write_private

_FOR_MAIL = (
    "Mail needs an account to send it from: write mailtos://USER:PASSWORD@gmail.com?to=ADDRESS, "
    "and add &smtp=SERVER for a less known provider."
)
_FOR_SLACK = "Paste the whole of Slack's webhook: https://hooks.slack.com/services/T…/B…/…"
_FOR_TEAMS = (
    'Teams needs the whole link of a workflow, such as "Send webhook alerts to a channel". '
    "Its older connectors are not supported."
)
_FOR_ANY = (
    "Write it as https://… for Slack, Teams or a webhook, ntfys://TOPIC for ntfy, or "
    "mailtos://USER:PASSWORD@gmail.com for mail."
)
_ADVICE = (
    (r"mailtos?:|[^/]+@[^/]+$", _FOR_MAIL),
    (r"slack:|(https?://)?[^/]*\bslack\.com/", _FOR_SLACK),
    (
        r"msteams:|workflows?:|(https?://)?[^/]*\b(office|logic\.azure|powerplatform|teams\.microsoft)\.com\b",
        _FOR_TEAMS,
    ),
)


def filled_in(typed: str) -> str:
    """The address without the quotes that it was pasted in, and with its secrets' values."""

    def value(found: re.Match[str]) -> str:
        secret = secret_for_messages(found[1])
        is_in_login = re.match(r"[^/?]*@", found.string[found.end() :])
        return quote(secret, safe="") if is_in_login else secret

    address = SECRET.sub(value, typed).strip().strip("\"'<>")
    if re.search(r"[\s,;]\w+://|[\r\n]", address):
        raise WrongInput("It holds several addresses: give each by itself.")
    return address


def as_webhook(address: str) -> str | None:
    """Apprise's spelling of a plain web address, unless that is a known service's, cut short."""
    found = re.fullmatch(r"http(s?)://([^?#\s]+)\??([^#\s]*)(#.*)?", address, re.IGNORECASE)
    if found is None or advice_on(address) != _FOR_ANY:
        return None
    # Apprise passes on the parameters that begin with a dash, and takes the others for its own.
    query = "&".join(f"-{pair}" for pair in found[3].split("&") if pair)
    return f"json{found[1].lower()}://{found[2]}?{query}"


def advice_on(address: str) -> str:
    """Says what to write in the place of an address that Apprise does not take."""
    fitting = (advice for start, advice in _ADVICE if re.match(start, address, re.IGNORECASE))
    return next(fitting, _FOR_ANY)


def kept_addresses(recipe: Path) -> list[str]:
    """The addresses that this user has given for the recipe's schedule and the window's runs."""
    return read_private(private_path_for("addresses", recipe)) or []


def keep_addresses(recipe: Path, addresses: Sequence[str]) -> None:
    path = private_path_for("addresses", recipe)
    if addresses:
        write_private(path, list(addresses))
    else:
        remove(path)
