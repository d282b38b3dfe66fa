"""Which page a browser would have come from, for each page of a run."""

from collections.abc import Iterator
from functools import lru_cache

from sqlite_utils import Database

from rowpick.crawl.http.referrers import Referrer, policy_in, stated_policy
from rowpick.document.nodes import Document, Element
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType, Recipe
from rowpick.store.pages import Page
from rowpick.store.saved_pages import copy_of, document_of
from rowpick.web.addresses import origin_of, without_fragment

_PARENT = (
    "select id, coalesce(final_url, url), content_type, page_type, is_counted from pages "
    "where id = (select parent from pages where id = ?)"
)


class ReferringPages:
    """Finds a page's referrer in the database, and so knows the same after a resume."""

    def __init__(self, db: Database, recipe: Recipe) -> None:
        self._db, self._recipe = db, recipe
        self._own_policies = lru_cache(maxsize=64)(self._read_own_policies)

    def referrer_of(self, page: Page) -> Referrer | None:
        pages = self._recipe.pages
        if page.reached_by != "download" and (shown := pages[page.page_type].seen_at):
            return Referrer(shown)
        if page.reached_by == "start":
            return None
        found = self._db.conn.execute(_PARENT, [page.id]).fetchone()
        if found is None:
            return None
        parent, url, content_type, page_type, is_a_page = found
        # Nobody clicks in a sitemap, and a reader of data is at the page that shows it.
        if not is_a_page:
            return None
        if shown := pages[page_type].seen_at:
            return Referrer(shown)
        target, policy = without_fragment(page.target.url), policy_in(content_type)
        if not url.startswith(f"{origin_of(target)}/"):
            policy = self._own_policies(parent).get(target, policy)
        return Referrer(url, policy)

    def _read_own_policies(self, page: int) -> dict[str, str]:
        """Single links and pictures state a policy to reach hosts that refuse other sites."""
        copy = copy_of(self._db, page)
        body = copy.body if copy else b""
        lowered = body.lower()
        if copy is None or not (b"noreferrer" in lowered or b"referrerpolicy" in lowered):
            return {}
        try:
            document = document_of(body, copy, PageType(), "base, a, img")
        except RowpickError:
            return {}
        policies: dict[str, str] = {}
        for element in document.root.iter("a", "img"):
            is_silent = "noreferrer" in element.get("rel", "").lower().split()
            policy = "no-referrer" if is_silent else stated_policy(element.get("referrerpolicy"))
            if policy is not None:
                policies |= dict.fromkeys(_addresses_in(element, document), policy)
        return policies


def _addresses_in(element: Element, document: Document) -> Iterator[str]:
    for name, value in element.items():
        if name in ("href", "src", "srcset") or name.startswith("data-"):
            for reference in (value, *value.replace(", ", " ").split()):
                yield without_fragment(document.absolute(reference) or "")
