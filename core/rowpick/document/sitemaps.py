"""What a sitemap lists. A robots.txt and a plain list of addresses are read as sitemaps too."""

import datetime
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import escape

from rowpick.document.feed_extensions import child_text
from rowpick.document.nodes import Document, Element

SITEMAP_ROOTS = ("urlset", "sitemapindex")

_SITEMAP_LINE = re.compile(r"^[ \t]*site-?map[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SitemapEntry:
    """One page or further sitemap that a sitemap lists."""

    address: str
    is_sitemap: bool
    changed: datetime.date | None
    alternates: tuple[str, ...]
    """The same page in other languages."""
    element: Element


def is_sitemap(document: Document) -> bool:
    return document.format == "xml" and document.root.tag in SITEMAP_ROOTS


def entries_in(elements: Iterable[Element]) -> Iterator[SitemapEntry]:
    """Reads the entries among the children of a sitemap's root."""
    for element in elements:
        if element.tag in ("url", "sitemap") and (address := child_text(element, "loc").strip()):
            changed = None
            with suppress(ValueError):
                changed = _last_day_of(child_text(element, "lastmod").strip())
            links = element.iterfind("link[@rel='alternate'][@href]")
            alternates = tuple(link.get("href", "") for link in links)
            yield SitemapEntry(address, element.tag == "sitemap", changed, alternates, element)


def robots_as_sitemap(text: str) -> str:
    """An index of the sitemaps that a robots.txt names, or else of the one at the usual place."""
    addresses = _SITEMAP_LINE.findall(text.replace("\r", "\n")) or ["/sitemap.xml"]
    return _as_xml("sitemapindex", "sitemap", addresses)


def list_as_sitemap(text: str) -> str:
    return _as_xml("urlset", "url", text.split())


def _as_xml(root: str, entry: str, addresses: list[str]) -> str:
    entries = "".join(f"<{entry}><loc>{escape(address)}</loc></{entry}>" for address in addresses)
    return f"<{root}>{entries}</{root}>"


def _last_day_of(text: str) -> datetime.date:
    """A sitemap may give only a year, or a year and a month."""
    if found := re.fullmatch(r"([0-9]{4})(?:-([0-9]{2}))?", text):
        years, month = divmod(int(found[2] or 12), 12)
        return datetime.date(int(found[1]) + years, month + 1, 1) - datetime.timedelta(days=1)
    return datetime.date.fromisoformat(text[:10])
