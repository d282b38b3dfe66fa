"""Web addresses, read the way a browser reads them."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import URL, HostType, join_url

from rowpick.errors import WrongInput

_WEB_SCHEMES = ("http://", "https://")
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(/|$))", re.IGNORECASE)
_UP_TO_THE_PATH = re.compile(r"https?://[^/\\\s]+/")
_QUERY = re.compile(r"^([^?#]*\?)([^#]*)")
_ROUTE = re.compile(r"[!/]+[^!/]|\??[\w-]+[/=].")
_ASCII = "".join(map(chr, range(128)))
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
_TRACKING = re.compile(
    r"(utm_\w+|[dg]clid|[gw]braid|gad_source|srsltid|fbclid|igshid|msclkid|ttclid|twclid|yclid"
    r"|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi)(=|$)",
    re.IGNORECASE,
)


def resolve(base: str, reference: str, encoding: str = "utf-8") -> str | None:
    """The absolute form of a link, or None where it is malformed."""
    if encoding != "utf-8" and not reference.isascii():
        # A browser writes the query, though not the path, in the page's own encoding.
        reference = _QUERY.sub(
            lambda parts: parts[1] + quote(parts[2], _ASCII, encoding, "xmlcharrefreplace"),
            reference,
        )
    try:
        url = join_url(base, reference)
    except ValueError:
        return None
    if not base.isascii():
        # The marks that stand for secrets in the base keep their spelling.
        for mark in re.findall("‹.*?›", base):
            url = url.replace(quote(mark, _ASCII), mark)
    return url


def is_web(url: str) -> bool:
    """Whether an address that `resolve` gave can be crawled."""
    return url.startswith(_WEB_SCHEMES)


@lru_cache(maxsize=1024)
def host_of(url: str) -> str:
    return _host_and_origin(_without_path(url))[0]


@lru_cache(maxsize=1024)
def origin_of(url: str) -> str:
    return _host_and_origin(_without_path(url))[1]


def _without_path(url: str) -> str:
    """What all addresses of a site have in common, so that it is parsed once for them all."""
    return found[0] if (found := _UP_TO_THE_PATH.match(url)) else url


@lru_cache(maxsize=1024)
def _host_and_origin(url: str) -> tuple[str, str]:
    parsed = URL(url)
    return parsed.hostname, parsed.origin


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def without_anchor(url: str) -> str:
    """A fragment such as `#/item/3` is a route, which a script shows as a page, and so it stays."""
    page, _, fragment = url.partition("#")
    return url if fragment and _ROUTE.match(fragment) else page


def web_address(text: str) -> str:
    """A complete address in its standard spelling."""
    try:
        url = URL(text)
    except ValueError:
        url = None
    if url is None or not is_web(url.href):
        raise WrongInput(f'"{text}" is not a web address like https://example.org/books.')
    if url.username or url.password:
        raise WrongInput(f"The address of {url.hostname} holds a login, which a recipe never does.")
    return url.href


def typed_address(text: str) -> str:
    """An address as someone types it into a browser, where the scheme may be left out."""
    text = text.strip()
    if _HAS_SCHEME.match(text):
        return web_address(text)
    try:
        url = URL(f"http://{text}")
    except ValueError:
        return web_address(text)
    if url.hostname == "localhost" or url.host_type != HostType.DEFAULT or url.port:
        return web_address(url.href)
    return web_address(f"https://{text}" if "." in url.hostname and text[0] != "/" else text)


def typed_host(text: str) -> str:
    """A host's name, from the name or from any address on it."""
    text = text.strip()
    try:
        return URL(text if "://" in text else f"http://{text}").hostname
    except ValueError:
        raise WrongInput(f'"{text}" is not a host like books.example.org.') from None


def is_robots_txt(url: str) -> bool:
    return url.endswith("/robots.txt") and URL(url).pathname == "/robots.txt"


def page_key(url: str) -> str:
    """Equal for the spellings of one page's address. It is compared, and never requested."""
    url, sign, route = without_anchor(url if url.isascii() else quote(url, _ASCII)).partition("#")
    path, _, query = _ESCAPE.sub(_plainest_spelling, url).partition("?")
    if not query:
        return path + sign + route
    pairs = [pair for pair in query.split("&") if pair and not _TRACKING.match(pair)]
    pairs.sort(key=lambda pair: pair.partition("=")[0])
    return (f"{path}?{'&'.join(pairs)}" if pairs else path) + sign + route


def _plainest_spelling(escape: re.Match[str]) -> str:
    return quote(bytes.fromhex(escape[1]), safe="")
