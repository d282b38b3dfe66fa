"""Sending a message through Apprise, by a deadline and with no address in any log."""

import logging
import re
import smtplib
import ssl
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import apprise
import requests

from rowpick.errors import WrongInput
from rowpick.notify.addresses import advice_on, as_webhook, filled_in
from rowpick.notify.plain_text import without_markup
from rowpick.store.pages import digest

SECONDS_TO_SEND = 30.0

# These show a plain text as it is. Any other may be a chat that reads markup in it.
_VERBATIM = {
    "E-Mail": "mail",
    "ntfy": "ntfy",
    **dict.fromkeys(("JSON", "XML", "Form"), "a webhook"),
}
_CAUSES = (
    (smtplib.SMTPAuthenticationError, "the server refused the login"),
    ((requests.exceptions.SSLError, ssl.SSLError), "no secure connection could be made"),
    ((requests.Timeout, TimeoutError), "it did not answer in time"),
    (smtplib.SMTPException, "the server refused it"),
    (OSError, "it could not be reached"),
)
_log = logging.getLogger(__name__)
_here = threading.local()


@dataclass(frozen=True)
class Message:
    title: str
    lines: Sequence[str]
    is_alarm: bool = False


class Recipient:
    """One address that Apprise has taken. Its `name` and `mark` give nothing of it away."""

    def __init__(self, typed: str, place: str) -> None:
        # Apprise reads plugins and keeps files only where it is given paths for them. A redirect
        # would turn the message into a bare request, whose answer would pass for a success.
        asset = apprise.AppriseAsset(
            app_id="Rowpick",
            app_desc="Rowpick",
            image_url_mask="",
            image_url_logo="",
            image_path_mask=False,
            http_redirects=False,
        )
        try:
            address = filled_in(typed)
        except WrongInput as error:
            raise WrongInput(f"The address{place} for messages is not usable. {error}") from None
        with _hushed():
            service = apprise.Apprise.instantiate(address, asset)
            if service is None and (webhook := as_webhook(address)):
                service = apprise.Apprise.instantiate(webhook, asset)
        if service is None or address.endswith("://"):
            raise WrongInput(f"The address{place} for messages is not usable. {advice_on(address)}")
        self._service, kind = service, str(service.service_name)
        self._is_teams = "Teams" in kind
        kind = "Teams" if self._is_teams else kind
        # A webhook whose fields are renamed is most likely a chat's.
        self._is_verbatim = kind in _VERBATIM and not getattr(service, "payload_extras", None)
        self.name = _VERBATIM.get(kind, kind) + (f" (address{place})" if place else "")
        self.mark = digest(address)

    def send(self, message: Message) -> str | None:
        """Returns the cause where it fails."""
        form, overflow = apprise.NotifyFormat.TEXT, "truncate"
        if self._is_teams:
            # Apprise would put backslashes into its addresses, and cut it far below Teams' limit.
            form, overflow = apprise.NotifyFormat.MARKDOWN, "upstream"
        is_markdown = self._service.resolve_format(form) == apprise.NotifyFormat.MARKDOWN
        title, body = message.title, ("\n\n" if is_markdown else "\n").join(message.lines)
        if not self._is_verbatim:
            title, body = without_markup(title), without_markup(body)
        kind = apprise.NotifyType.WARNING if message.is_alarm else apprise.NotifyType.INFO
        with _hushed() as causes:
            try:
                # The service itself reads no escapes or emoji codes, as `Apprise.notify` can.
                if self._service.notify(body, title, kind, overflow, body_format=form):
                    return None
            except Exception as error:  # Its words may hold the address.
                causes.append(f"Apprise failed with {type(error).__name__}")
        return causes[0] if causes else "it was not accepted"


def recipients_of(addresses: Sequence[str]) -> list[Recipient]:
    """Raises `WrongInput` for an address that cannot work, or whose secret is missing."""
    found = {}
    for number, typed in enumerate(addresses, 1):
        recipient = Recipient(typed, f" no. {number}" if len(addresses) > 1 else "")
        found[recipient.mark] = recipient
    return list(found.values())


def send_all(messages: Mapping[Recipient, Message]) -> dict[Recipient, str]:
    """Sends all at once. Returns a sentence for each recipient that did not get its message."""
    causes: dict[Recipient, str | None] = dict.fromkeys(messages, "it did not answer in time")

    def send(recipient: Recipient) -> None:
        causes[recipient] = recipient.send(messages[recipient])

    # A server that trickles its answer escapes every timeout, so its thread is left behind.
    threads = [threading.Thread(target=send, args=(each,), daemon=True) for each in messages]
    deadline = time.monotonic() + SECONDS_TO_SEND
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    failures = {}
    for recipient, cause in causes.items():
        _log.debug("The message by %s: %s.", recipient.name, cause or "sent")
        if cause:
            failures[recipient] = f"The message by {recipient.name} could not be sent: {cause}."
    return failures


@contextmanager
def _hushed() -> Iterator[list[str]]:
    """Drops what the libraries log on this thread, and gives the causes that it tells of."""
    for name in ["apprise", *logging.root.manager.loggerDict]:
        if name.partition(".")[0] in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
            logging.getLogger(name).addFilter(_may_be_logged)
    _here.causes = []
    try:
        yield _here.causes
    finally:
        del _here.causes


def _may_be_logged(record: logging.LogRecord) -> bool:
    if not hasattr(_here, "causes"):
        return True
    if record.levelno >= logging.WARNING:
        # Apprise gives only a yes or a no, but it logs while it handles the error.
        _here.causes += [words for kind, words in _CAUSES if isinstance(sys.exception(), kind)]
        if status := re.search(r"error=(\d{3})\b", record.getMessage()):
            _here.causes.append(f"the server answered with status {status[1]}")
    return False
