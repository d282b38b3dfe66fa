"""What the header `Referer` says of the page that led to a request.

It is never more than a browser says by default: a page's own policy can only make it less.
"""

import re
from dataclasses import dataclass
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.parsing.html import parse_html
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import start_requests
from rowpick.web.addresses import host_of, is_web, origin_of, without_fragment

_USUAL = "strict-origin-when-cross-origin"
_POLICIES = {
    "no-referrer": "no-referrer",
    "same-origin": "same-origin",
    "origin": "origin",
    "strict-origin": "origin",
    **dict.fromkeys(("origin-when-cross-origin", "no-referrer-when-downgrade"), _USUAL),
    **dict.fromkeys(("unsafe-url", _USUAL), _USUAL),
}
_OLD_NAMES = {"never": "no-referrer", "always": _USUAL, "default": _USUAL}
_LONGEST = 4096
_STARTS_KNOWN = 200
_SECRET_MARK = re.compile("(‹|%E2%80%B9)secret(:|%3A)", re.IGNORECASE)
_META = re.compile(rb"<(?i:meta)\s[^<>]*+>")
_PARAMETER = "; referrer-policy="


@dataclass(frozen=True, slots=True)
class Referrer:
    url: str
    """It has a mark in the place of each secret."""
    policy: str | None = None

    def header_for(self, url: str) -> str | None:
        if not is_web(self.url) or self.policy == "no-referrer":
            return None
        if self.url.startswith("https:") and not url.startswith("https:"):
            return None
        try:
            origin = origin_of(self.url)
        except ValueError:  # A secret is part of the host's name.
            return None
        if origin != origin_of(url):
            return None if self.policy == "same-origin" else f"{origin}/"
        rest = "/" + without_fragment(self.url).partition("//")[2].partition("/")[2]
        if _SECRET_MARK.search(rest):
            rest = rest.partition("?")[0]
        is_unfit = _SECRET_MARK.search(rest) or len(origin + rest) > _LONGEST
        return f"{origin}/" if is_unfit or self.policy == "origin" else origin + rest

    def past(self, url: str, policy: str | None = None) -> "Referrer | None":
        """The referrer after a redirect from `url`. What was kept from that is not said again."""
        said = self.header_for(url)
        return None if said is None else Referrer(said, policy or self.policy)


class ReferrerOnItsWay:
    """Gives a browser the referrer for each address in turn, as it follows redirects itself."""

    def __init__(self, referrer: Referrer | None) -> None:
        self._referrer = referrer

    def __call__(self, url: str) -> str | None:
        self._referrer = self._referrer and self._referrer.past(url)
        return self._referrer.url if self._referrer else None


def referrer_while_building(recipe: Recipe, url: str) -> Referrer | None:
    """A run would come to a page that is opened alone from the recipe's first page."""
    starts = list(islice(start_requests(recipe), _STARTS_KNOWN))
    if own := next((each for each in starts if each.target.url == url), None):
        seen_at = recipe.pages[own.page_type].seen_at
        return Referrer(seen_at) if seen_at else None
    first = recipe.pages[starts[0].page_type].seen_at or starts[0].target.url
    # The user may have typed another site's address, which is to learn nothing of this one.
    is_its_site = is_web(first) and is_web(url) and host_of(first) == host_of(url)
    return Referrer(first) if is_its_site and url != first else None


def stated_policy(header: str | None) -> str | None:
    """Reads a `Referrer-Policy` header, in which the last known policy counts."""
    names = reversed(header.lower().split(",")) if header else ()
    return next(filter(None, (_POLICIES.get(name.strip()) for name in names)), None)


def policy_of_tree(root: Element, header: str | None) -> str | None:
    """Returns the referrer policy of a parsed page, or None where it is the usual one."""
    policy = stated_policy(header)
    for meta in root.iter("meta"):
        if meta.get("name", "").lower() == "referrer":
            name = meta.get("content", "").strip().lower()
            policy = _OLD_NAMES.get(name) or stated_policy(name) or policy
    return None if policy == _USUAL else policy


def policy_of_page(body: bytes, header: str | None) -> str | None:
    """Finds what `policy_of_tree` does, without parsing the whole page."""
    tags = [tag for tag in _META.findall(body) if b"referrer" in tag.lower()]
    if not tags and not header:
        return None
    return policy_of_tree(parse_html(b"".join(tags[:20]).decode("latin-1")), header)


def with_policy(content_type: str | None, policy: str | None) -> str | None:
    """A copy's type keeps it, for a run that resumes or is told that the page has not changed."""
    return f"{content_type or ''}{_PARAMETER}{policy}" if policy else content_type


def policy_in(content_type: str | None) -> str | None:
    _, is_there, policy = (content_type or "").rpartition(_PARAMETER)
    return _POLICIES.get(policy) if is_there else None
