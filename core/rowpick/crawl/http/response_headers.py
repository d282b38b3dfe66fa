"""The head of an answer, read as tolerantly as a browser reads it.

Header values are Latin-1 text throughout, so that each character stands for one byte.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from http.client import HTTPException, HTTPResponse
from io import BytesIO
from typing import IO

from rowpick.crawl.http.statuses import seconds_asked
from rowpick.web.failures import Failure, PageFailedError

_LARGEST_HEAD = 2**18
_INTERIM = re.compile(rb"HTTP/\S+[ \t]+1(?!01)\d\d\b")
_FIELD = re.compile(r"([!#$%&'*+.^`|~\w-]+)[ \t]*:(.*)", re.ASCII)
_FOLD = re.compile(r"\n[ \t]+")
_MEMBER = re.compile(r'(?:"(?:\\.|[^"])*"|[^,])+')
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_SINGLE_VALUED = frozenset(
    {"age", "content-disposition", "content-location", "content-range", "date", "etag", "expires"}
    | {"last-modified", "location", "refresh"}
)


class TolerantResponse(HTTPResponse):
    """Reads the head by itself, and leaves only the framing of the body to `http.client`.

    That would take a 103 for the answer, refuse over 100 headers, and drop all that follow a
    malformed one.
    """

    def begin(self) -> None:
        stream = self.fp
        status_line, fields = _final_head(stream)
        framing = _framing(fields)
        lines = "".join(f"{name}: {value}\r\n" for name, value in framing.items() if value)
        self.fp = BytesIO(status_line + lines.encode("latin-1"))  # type: ignore[assignment]
        try:
            super().begin()
        finally:
            self.fp = stream
        if 300 <= self.status < 400 and len(set(fields.get("location", ()))) > 1:
            raise PageFailedError(Failure("The server redirects to two addresses at once."))
        # A transfer coding such as gzip lies on top of the content's own, and is undone alike.
        fields["content-encoding"] += [
            each for each in members(fields["transfer-encoding"]) if each.lower() != "chunked"
        ]
        for name, values in fields.items():
            for value in () if name in framing else values:
                self.headers[name] = value


def combined(fields: Iterable[tuple[str, str]]) -> dict[str, str]:
    """One value for each lower-case name. A header that is a list is joined by commas."""
    by_name = defaultdict(list)
    for name, value in fields:
        by_name[name.lower()].append(value)
    headers = {
        name: values[0] if name in _SINGLE_VALUED else ", ".join(values)
        for name, values in by_name.items()
    }
    if "," in headers.get("content-type", ""):
        headers["content-type"] = _content_type(by_name["content-type"])
    if waits := by_name.get("retry-after"):
        headers["retry-after"] = max(waits, key=lambda w: seconds_asked(w, headers.get("date", "")))
    return headers


def as_sent(text: str) -> str:
    """A header's value that is text, and not yet bytes, goes in UTF-8."""
    return text.encode(errors="surrogateescape").decode("latin-1")


def members(values: Iterable[str]) -> list[str]:
    """Splits a header that is a list, whether it came on one line or on several."""
    found = (member.strip(" \t") for value in values for member in _MEMBER.findall(value))
    return list(filter(None, found))


def _final_head(stream: IO[bytes]) -> tuple[bytes, defaultdict[str, list[str]]]:
    """The status line and the headers, after any 1xx answers."""
    while True:
        status_line = stream.readline(_LARGEST_HEAD)
        if status_line.isspace():
            continue
        # Nothing more may come after a line that is not HTTP, and `http.client` refuses it.
        fields = _fields(stream) if status_line.startswith(b"HTTP/") else defaultdict(list)
        if not _INTERIM.match(status_line):
            return status_line, fields


def _fields(stream: IO[bytes]) -> defaultdict[str, list[str]]:
    block = bytearray()
    while (line := stream.readline(_LARGEST_HEAD)) not in (b"\r\n", b"\n", b""):
        block += line
        if len(block) > _LARGEST_HEAD:
            raise HTTPException("The headers are too long.")
    fields = defaultdict(list)
    text = block.decode("latin-1").replace("\r\n", "\n").replace("\r", " ")
    for field in _FOLD.sub(" ", text).split("\n"):
        if parts := _FIELD.match(field):
            fields[parts[1].lower()].append(parts[2].strip(" \t"))
    return fields


def _framing(fields: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The headers that say where the body ends, each once, and empty where there is none."""
    framing = {
        name: ", ".join(fields.get(name, ()))
        for name in ("connection", "keep-alive", "proxy-connection", "transfer-encoding")
    }
    is_chunked = "chunked" in members([framing["transfer-encoding"].lower()])
    lengths = set() if is_chunked else set(members(fields.get("content-length", ())))
    if len(lengths) > 1:
        raise PageFailedError(Failure("The server states two lengths for its answer."))
    transfer = "chunked" if is_chunked else ""
    return framing | {"transfer-encoding": transfer, "content-length": "".join(lengths)}


def _content_type(values: Sequence[str]) -> str:
    """By the Fetch standard, the last valid one counts, and keeps a charset that it had before."""
    chosen, essence = values[0], ""
    for member in members(values):
        if found := _MEDIA_TYPE.match(member.lower()):
            if found[0] != essence or "charset" in member.lower():
                chosen = member
            essence = found[0]
    return chosen
