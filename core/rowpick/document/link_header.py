"""The `Link` header of RFC 8288."""

import re

from rowpick.web.addresses import resolve

# The parser in requests splits at a semicolon or an equals sign inside an address or quotes.
_PARAMETER = r"""\s*;\s*([^\s=;,]+)(?:\s*=\s*("(?:[^"\\]|\\.)*+"|[^;,]*+))?"""
_LINK = re.compile(rf"<([^<>]*)>((?:{_PARAMETER})*+)")


def next_in_link_header(header: str, url: str) -> str | None:
    """The address that the header of the answer from `url` names as its next page."""
    for link in _LINK.finditer(header):
        parameters: dict[str, str] = {}
        for name, value in re.findall(_PARAMETER, link[2]):
            parameters.setdefault(name.lower(), value.strip("\"' "))
        # With an anchor, the link is from another page.
        if "next" in parameters.get("rel", "").lower().split() and not parameters.get("anchor"):
            return resolve(url, link[1])
    return None
