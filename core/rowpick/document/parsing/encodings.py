"""Bytes to text, as a browser does it."""

from typing import NamedTuple

from w3lib import encoding as charsets

from rowpick.errors import WrongInput


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool
    """Nothing named the encoding, and the bytes are not UTF-8."""


def decode(body: bytes, content_type: str | None = None, url: str | None = None) -> Decoded:
    # w3lib 2.6 panics on a body that is cut off at just this point.
    body += b" " if body[-5:].lower() == b"<meta" else b""
    encoding, text = charsets.html_to_unicode(content_type, body, url=url)
    is_guess = encoding != "utf-8" and not (
        charsets.http_content_type_encoding(content_type)
        or charsets.read_bom(body)[0]
        or charsets.html_body_declared_encoding(body)
    )
    return Decoded(text, encoding, is_guess)


def codec_of(label: str) -> str:
    """The name that all labels of an encoding share, such as "latin1" and "Windows-1252"."""
    if (codec := charsets.resolve_encoding(label.strip())) in (None, "replacement"):
        raise WrongInput(
            f'"{label}" is no encoding that browsers read, as "utf-8" and "windows-1252" are.'
        )
    return codec
