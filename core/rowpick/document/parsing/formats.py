"""Which format some bytes are in, and the document that they make."""

import re
from functools import partial
from pathlib import PurePosixPath

from w3lib.encoding import http_content_type_encoding

from rowpick.document.html_tree import new_root
from rowpick.document.nodes import Data, Document, Format
from rowpick.document.parsing.csv_files import Dialect, read_records
from rowpick.document.parsing.encodings import codec_of, decode
from rowpick.document.parsing.html import parse_html
from rowpick.document.parsing.json_text import parse_json
from rowpick.document.parsing.xml import parse_xml
from rowpick.document.sitemaps import list_as_sitemap, robots_as_sitemap
from rowpick.web.addresses import is_robots_txt

_BY_TYPE: dict[Format, re.Pattern[str]] = {
    "html": re.compile(r"text/html|application/xhtml\+xml"),
    "xml": re.compile(r"(text|application)/(.*\+)?xml"),
    "json": re.compile(r"(text|application)/(.*[+-])?json"),
    "csv": re.compile(r"(text|application)/(x-)?(csv|(tab|comma)-separated-values)"),
}
# Types that say nothing of what the bytes are. Servers give Excel's to CSV files.
_VAGUE_TYPE = re.compile(
    r"|text/plain|\w+/(x-)?(octet-stream|gzip|javascript|download|force-download|vnd\.ms-excel)"
)
_BY_ENDING: dict[str, Format] = {
    ".htm": "html",
    ".html": "html",
    ".xml": "xml",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
}
_XML_ROOT = re.compile(r"(?>\s*<\?.*?\?>|\s*<!--.*?-->)*+\s*<(?:\w+:)?([\w.-]+)", re.DOTALL)
_WELL_KNOWN_XML = ("rss", "feed", "RDF", "urlset", "sitemapindex")
_JSON_START = re.compile(r'\s*(\{\s*("|\}\s*$)|\[\s*([{\["]|\]\s*$))')
_ADDRESS_LIST = re.compile(r"\s*https?://\S+\s*([\r\n]|$)")


def media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def may_be_a_page(content_type: str | None) -> bool:
    kind = media_type(content_type)
    return any(pattern.fullmatch(kind) for pattern in (_VAGUE_TYPE, *_BY_TYPE.values()))


def format_of(beginning: bytes, url: str, content_type: str | None) -> Format | None:
    """Tells the format by type, content and name. Plain text and binary files have none."""
    text, kind = _as_text(beginning), media_type(content_type)
    if not may_be_a_page(kind):
        return None
    declared = next((name for name, pattern in _BY_TYPE.items() if pattern.fullmatch(kind)), None)
    if declared not in (None, "html"):
        return declared
    # Scripts on servers send all that they make as HTML, unless they are told otherwise.
    root = xml_root(beginning)
    if root in _WELL_KNOWN_XML:
        return "xml"
    if _JSON_START.match(text):
        return "json"
    if declared is not None or is_binary(beginning):
        return declared
    if text.lstrip().startswith("<"):
        is_xml = text.lstrip().startswith("<?xml") and root not in (None, "html")
        return "xml" if is_xml or _ending(url) == ".xml" else "html"
    return "csv" if kind.endswith("excel") else _BY_ENDING.get(_ending(url))


def xml_root(beginning: bytes) -> str | None:
    found = _XML_ROOT.match(_as_text(beginning))
    return found[1] if found else None


def is_binary(beginning: bytes) -> bool:
    return re.search(r"^%PDF|[\x00-\x08]", _as_text(beginning)) is not None


def parse_document(
    body: bytes,
    url: str,
    content_type: str | None = None,
    format: Format | None = None,
    dialect: Dialect | None = None,
    parts: str | None = None,
    encoding: str | None = None,
) -> Document:
    """Parses a body. `format` and `encoding` overrule its own; `parts` is as for `parse_html`."""
    format = format or format_of(body, url, content_type)
    # In JSON, a `meta` tag in one of the strings would otherwise be believed.
    if encoding or (format == "json" and not http_content_type_encoding(content_type)):
        content_type = f"text/plain; charset={codec_of(encoding or 'utf-8')}"
    text, codec, is_guess = decode(body, content_type, url)
    document = partial(Document, url, encoding=codec, is_encoding_guessed=is_guess)
    if is_robots_txt(url):
        return document(parse_xml(robots_as_sitemap(text)), format="xml")
    if format is None and _ADDRESS_LIST.match(_as_text(body)):
        return document(parse_xml(list_as_sitemap(text)), format="xml")
    if format in (None, "html"):
        return document(parse_html(text, parts))
    if format == "xml":
        return document(parse_xml(text), format=format)
    data = parse_json(text) if format == "json" else read_records(text, dialect or Dialect())
    return document(new_root(), format=format, data=Data(data))


def _as_text(beginning: bytes) -> str:
    return decode(beginning[:2048], "text/plain; charset=utf-8").text


def _ending(url: str) -> str:
    return PurePosixPath(url.partition("?")[0].lower().removesuffix(".gz")).suffix
