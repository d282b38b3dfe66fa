"""Telling a page that has moved from one that has gone, and now leads home or to its list."""

import re
from urllib.parse import urlsplit

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage, page_numbered
from rowpick.audit.wrong_pages.page_groups import PageGroup
from rowpick.web.addresses import page_key

_HOME = re.compile(r"(/[a-z]{2}([-_][A-Za-z]{2})?)?/?((index|default|home)\.\w+)?")
_FIRST_PAGE = re.compile(r"(?<!\d)[01]\D*$")


def is_redirected_astray(db: Database, page: AuditedPage, peers: PageGroup) -> bool:
    """Whether its address redirects to a page that is not the one that was asked for."""
    landed = page.final_url or page.url
    if page_key(landed) == page_key(page.url) or page.reached_by in ("step", "click"):
        return False
    parent = page_numbered(db, page.parent)
    if parent and page.reached_by == "follow" and _is_at(landed, parent, db):
        return True
    if not _leads_up(page.url, landed):
        return _lands_on_another_type(page, peers)
    if page.chain is not None:
        first = page_numbered(db, page.chain)
        # A site may answer a page past the last with the first, which is judged as a repeat.
        return not (first and (first.fingerprint == page.fingerprint or _is_at(landed, first, db)))
    # A list's "page 1" is another name for the list itself.
    is_first_page = peers.page.is_list and _FIRST_PAGE.search(page.url) and page.parent is None
    if is_first_page or peers.page.steps or page.key.partition(" ")[0] != page_key(page.url):
        return False
    return _is_unusual(db, page, peers)


def _lands_on_another_type(page: AuditedPage, peers: PageGroup) -> bool:
    """Whether it lands on another kind of page, as a sold-out item does on its category."""
    make, template = peers.make_of(page), peers.template
    if make is None or template is None or peers.page.is_list or not template.is_common:
        return False
    return template.variety > 1 and template.differs(make)


def _is_at(url: str, page: AuditedPage, db: Database) -> bool:
    """Whether it is the address of that page, or of the first of its chain."""
    pages = filter(None, (page, page_numbered(db, page.chain)))
    return any(page_key(url) == page_key(each.final_url or each.url) for each in pages)


def _leads_up(asked: str, landed: str) -> bool:
    """Whether it lands on the home page, or on a folder above the page that was asked for."""
    before, after = urlsplit(asked), urlsplit(landed)
    if _HOME.fullmatch(after.path):
        has_lost_its_query = bool(before.query) and not after.query
        return not _HOME.fullmatch(before.path) or (has_lost_its_query and "=" in before.query)
    rest = before.path.removeprefix(after.path.rstrip("/") + "/")
    return rest != before.path and not _HOME.fullmatch(f"/{rest}".rstrip("/"))


def _is_unusual(db: Database, page: AuditedPage, peers: PageGroup) -> bool:
    """Whether this redirect is an exception. A site may redirect all its addresses upwards."""
    if (before := peers.earlier_self(page)) is not None:
        return before.final_url != page.final_url
    query = (
        "select 1 from pages where run = ? and page_type = ? and id != ? and chain is null "
        "and fetched is not null and (final_url = url or (final_url = ? and not ?)) limit 1"
    )
    values = [peers.run.id, page.page_type, page.id, page.final_url, peers.page.is_list]
    return db.execute(query, values).fetchone() is not None
