"""The name that a server gives a file, read as browsers read RFC 6266."""

import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from itertools import count, takewhile
from urllib.parse import unquote_to_bytes

_PARAMETER = re.compile(r'([^\s;=]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"])*)"?|([^;]*))', re.ASCII)
_ENCODED_WORDS = re.compile(r"=\?[\w-]+\?[bq]\?.*\?=", re.IGNORECASE)


def is_attachment(disposition: str) -> bool:
    return disposition.partition(";")[0].strip().lower() == "attachment"


def offered_name(disposition: str) -> str:
    """Reads a `Content-Disposition` header. The name may be empty, and is not yet safe to use."""
    parameters: dict[str, str] = {}
    for name, quoted, bare in _PARAMETER.findall(disposition):
        parameters.setdefault(name.lower(), re.sub(r"\\(.)", r"\1", quoted) or bare.strip(" \t"))
    return (
        _extended(parameters.get("filename*", ""))
        or _continued(parameters)
        or _plain(parameters.get("filename", ""))
    )


def unescaped_name(name: str) -> str:
    """Where nothing says what its bytes mean, they are UTF-8 if they can be."""
    return _text(unquote_to_bytes(name))


def _extended(value: str) -> str:
    """RFC 8187's `charset'language'name`. A damaged one leaves the choice to the plain name."""
    try:
        charset, _language, name = value.split("'", 2)
        return unquote_to_bytes(name.encode("latin-1")).decode(charset or "utf-8")
    except (ValueError, LookupError):
        return ""


def _continued(parameters: dict[str, str]) -> str:
    """RFC 2231's numbered pieces, which mail libraries write for a long name."""
    numbered = (parameters.get(f"filename*{n}*", parameters.get(f"filename*{n}")) for n in count())
    joined = "".join(filter(None, takewhile(lambda piece: piece is not None, numbered)))
    return _extended(joined) if "filename*0*" in parameters else _plain(joined)


def _plain(value: str) -> str:
    """No standard allows more than Latin-1 here, but browsers take each of these spellings."""
    if not value.isascii():
        return _text(value.encode("latin-1"))
    if _ENCODED_WORDS.search(value):
        with suppress(HeaderParseError, ValueError, LookupError):
            words = decode_header(value)
            return "".join(word.decode(charset or "ascii") for word, charset in words)
    with suppress(UnicodeError):
        return unquote_to_bytes(value).decode()
    return value


def _text(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeError:
        return name.decode("cp1252", "replace")
