"""Saving the files that columns point at, under safe names, without replacing any."""

import filecmp
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from uuid import uuid4

from rowpick.crawl.http.bodies import peek, streamed
from rowpick.crawl.http.file_names import is_attachment, offered_name, unescaped_name
from rowpick.crawl.http.messages import Head, Request, Response
from rowpick.crawl.http.referrers import policy_of_page
from rowpick.crawl.tasks.refreshes import file_forwarding_in, forwarding_in, leaving
from rowpick.document.parsing.formats import media_type
from rowpick.errors import RowpickError, reason, trying_to
from rowpick.store.pages import digest
from rowpick.system.files import discard, patiently
from rowpick.web.failures import Failure, PageFailedError

_LONGEST_STEM_BYTES = 150
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*\u200e\u200f\u202a-\u202e\u2066-\u2069]+')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_ENDING = re.compile(
    r"(\.tar)?\.(?!(php\d?|as[phm]x?|jsp|cgi|do|cfm)$)\d?[a-z][a-z0-9]{0,7}$", re.I
)
_PAGE_ENDING = re.compile(r"\.[sx]?html?$", re.IGNORECASE)
_LARGEST_FORWARDING_PAGE = 2**20
_PART = ".part"


@dataclass(frozen=True)
class Download:
    part: Path
    stem: str
    ending: str


@dataclass(frozen=True)
class KeptFile:
    """A file that an earlier run saved."""

    path: str


def download(folder: Path, response: Response, request: Request) -> Download:
    head = response.head
    disposition = head.headers.get("content-disposition", "")
    paths = offered_name(disposition).replace("\\", "/"), unescaped_name(urlsplit(head.url).path)
    names = [PurePosixPath(each).name.strip() for each in paths]
    kind = media_type(head.headers.get("content-type"))
    endings = (found[0] for name in names if (found := _ENDING.search(name)))
    ending = next(endings, mimetypes.guess_extension(kind) or "")
    beginning, chunks = peek(response.chunks)
    if kind == "text/html" and not is_attachment(disposition):
        wants_a_page = any(_PAGE_ENDING.search(name) for name in names)
        chunks = _unless_forwarded(chunks, head, request, wants_a_page=wants_a_page)
    is_a_page = kind == "text/html" and re.search(rb"<html|<!doctype html", beginning.lower())
    if is_a_page and "htm" not in ending.lower():
        raise RowpickError(f"The server sent a web page in the place of the {ending} file.")
    part = folder / f".{uuid4().hex}{_PART}"
    try:
        folder.mkdir(exist_ok=True)
        with patiently(lambda: part.open("xb")) as file:
            file.writelines(streamed(chunks, response))
    except BaseException as error:
        discard(part)
        if isinstance(error, OSError):
            failure = Failure(f"Cannot write into {folder}: {reason(error)}.", cause="disk")
            raise PageFailedError(failure) from None
        raise
    return Download(part, (names[0] or names[1]).removesuffix(ending), ending)


def _unless_forwarded(
    chunks: Iterator[bytes], head: Head, request: Request, *, wants_a_page: bool
) -> Iterator[bytes]:
    beginning, chunks = peek(chunks, _LARGEST_FORWARDING_PAGE)
    found = (forwarding_in if wants_a_page else file_forwarding_in)(beginning, head, request)
    if found and found.is_certain:
        raise leaving(found, policy_of_page(beginning, head.headers.get("referrer-policy")))
    return chunks


def keep_download(file: Download, wanted: str | None, url: str) -> Path:
    """A file with the same name and content, as an earlier run left it, is taken as this one."""
    stem = _safe((wanted or "").removesuffix(file.ending)) or _safe(file.stem) or "file"
    # Numbered at first, then by its address, so that 10,000 of one name cost no more than two.
    marks = chain(("", "-2", "-3", "-4", "-5"), (f"-{digest(url)[:8]}-{n}" for n in count(1)))
    with trying_to(f"write into {file.part.parent}"):
        for mark in marks:
            path = file.part.with_name(f"{stem}{mark}{file.ending}")
            if not path.exists():
                return patiently(file.part.rename, path)
            if patiently(filecmp.cmp, path, file.part, shallow=False):
                discard(file.part)
                break
    return path


def remove_parts(folder: Path) -> None:
    """Removes the unfinished downloads that a killed run left behind."""
    for part in folder.glob(f".{'?' * 32}{_PART}"):
        discard(part)


def _safe(stem: str) -> str:
    cut = _UNSAFE.sub(" ", stem).encode(errors="replace")[:_LONGEST_STEM_BYTES]
    stem = " ".join(cut.decode(errors="ignore").split()).strip(". -")
    return f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
