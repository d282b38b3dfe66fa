"""The pages that a page type's `links` rules take from a page, a feed or a sitemap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rowpick.document.nodes import Document, Node
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.sitemaps import SitemapEntry, entries_in, is_sitemap
from rowpick.errors import RowpickError
from rowpick.extract.following.addresses import link_target, link_text, references_in
from rowpick.extract.following.unsafe_links import is_unsafe_link
from rowpick.recipe.model import LinkRule, PageType
from rowpick.recipe.regexes import has_pattern
from rowpick.web.addresses import page_key

MAX_SITEMAP_ENTRIES = 2_000_000

_EVERY_LINK = {
    "html": "//a[@href] | //area[@href] | //frame[@src]",
    "xml": "(//item | //entry)/link[not(@rel) or @rel = 'alternate']"
    "[not(prefix()) or not(../link[not(prefix())])]"
    " | //item[not(link[not(@rel) or @rel = 'alternate'])]"
    "/guid[not(@isPermaLink = 'false')][starts-with(., 'http')]",
}


@dataclass(slots=True)
class Link:
    """A page that a `links` rule has found, and the page type that is to read it."""

    key: str
    url: str
    page_type: str | None
    """It is None for a further sitemap, which is read as the page type that found it."""
    text: str | None = None
    count: int = 1
    """How often the page links there."""
    is_unsafe: bool = False
    """Whether opening it would change something. Only a run that is logged in looks."""

    def __reduce__(self) -> tuple[type["Link"], tuple[object, ...]]:
        """A worker sends a hundred with each page, and pickle's own way takes thrice as long."""
        return Link, (self.key, self.url, self.page_type, self.text, self.count, self.is_unsafe)


def read_links(page: PageType, document: Document, *, is_logged_in: bool = False) -> list[Link]:
    """Each page once, in the order of the document, as the first rule that matches it says."""
    if not page.links:
        return []
    links: dict[str, Link] = {}
    every = list(_addresses(_EVERY_LINK.get(document.format, "*"), document))
    if is_sitemap(document):
        links = sitemap_links(page, entries_in(document.root), document)
    for rule in page.links:
        taken: dict[str, Link] = {}
        found = every if rule.select is None else _addresses(rule.select, document)
        for key, url, node in found:
            if key in taken:
                taken[key].count += 1
                taken[key].text = taken[key].text or link_text(node)
            elif key not in links and _admits(rule, url):
                taken[key] = Link(key, url, rule.page, link_text(node))
            if is_logged_in and key in taken and not taken[key].is_unsafe:
                taken[key].is_unsafe = is_unsafe_link(url, node, document.url)
        links |= taken
    in_order = dict.fromkeys([key for key, _, _ in every if key in links] + list(links))
    return [links[key] for key in in_order]


def sitemap_links(
    page: PageType, entries: Iterable[SitemapEntry], document: Document
) -> dict[str, Link]:
    """The links that a sitemap's entries give, by key. The document only resolves addresses."""
    rules = [rule for rule in page.links if rule.select is None]
    links: dict[str, Link] = {}
    for number, entry in enumerate(entries):
        if number == MAX_SITEMAP_ENTRIES:
            raise RowpickError(f"The sitemap has over {MAX_SITEMAP_ENTRIES:,} entries.")
        for place, address in enumerate((entry.address, *entry.alternates)):
            if (url := link_target(address, document, entry.element)) is None:
                continue
            key = page_key(url)
            if entry.is_sitemap:
                links.setdefault(key, Link(key, url, None))
                continue
            for rule in rules:
                is_old = rule.changed_since and entry.changed and entry.changed < rule.changed_since
                if not is_old and (rule.alternates or place == 0) and _admits(rule, url):
                    links.setdefault(key, Link(key, url, rule.page))
                    break
    return links


def _addresses(selector: Selector, document: Document) -> Iterator[tuple[str, str, Node]]:
    for match in select(selector, document):
        for reference, node in references_in(match):
            if url := link_target(reference, document, node, with_route=True):
                yield page_key(url), url, node


def _admits(rule: LinkRule, url: str) -> bool:
    if rule.allow is not None and not has_pattern(rule.allow, url):
        return False
    return rule.deny is None or not has_pattern(rule.deny, url)
