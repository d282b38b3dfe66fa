"""Telling a list that is empty, which is healthy, from another page that stands in its place."""

from urllib.parse import parse_qsl, urlsplit

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage, page_numbered
from rowpick.audit.wrong_pages.page_groups import PageGroup
from rowpick.audit.wrong_pages.templates import Template, names_itself_otherwise
from rowpick.extract.evidence.page_make import Make

_NO_LIST = "The page lacks the list that the others of its type have, and may be a notice."
_AN_ERROR = "The page holds something else, such as an error, in the place of the list."
_FRAME_KEPT = 0.3
_FEWEST_IN_A_FRAME = 3
# A search that found so many does not find none the next time.
_MANY_ROWS = 8


def empty_list_problem(db: Database, page: AuditedPage, peers: PageGroup) -> str | None:
    make, template = peers.make_of(page), peers.template or peers.earlier_template
    assert make is not None
    if make.says_error:
        return _AN_ERROR
    if template is None or page.stated_total == 0:
        return None
    usual = template.usual
    if make.format != usual.format:
        return _AN_ERROR
    if make.holds_list_like(usual):
        return None
    if make.format == "json":
        return _AN_ERROR if make.parts - template.known else None
    before = page_numbered(db, page.parent) if page.chain else peers.earlier_self(page)
    is_named_otherwise = _is_named_otherwise(page, make, before, peers, template)
    is_suspect = _was_no_small_search(page, before, peers)
    # Where no page has rows, a redesign keeps the list's heading, and is reported as such.
    if peers.template is not None:
        has_frame = template.is_common and len(usual.frame) >= _FEWEST_IN_A_FRAME
        if has_frame and len(usual.frame & make.parts) < _FRAME_KEPT * len(usual.frame):
            return _NO_LIST
        is_suspect = page.chain is not None or (template.is_common and is_suspect)
    return _NO_LIST if is_named_otherwise and is_suspect else None


def _is_named_otherwise(
    page: AuditedPage, make: Make, before: AuditedPage | None, peers: PageGroup, template: Template
) -> bool:
    """An empty list keeps the heading of the page before it, of its own past, or of its peers."""
    if make.repeats_its_link:
        return False
    has_lost_heading = bool(template.usual.heading_place) and not make.heading_place
    if has_lost_heading and page.chain is None:
        return True
    if (reference := peers.make_of(before)) is not None:
        return all(names_itself_otherwise(make, each) for each in (reference, template.usual))
    samples = peers.samples or peers.earlier_samples
    is_uniform = all(each.make.heading == samples[0].make.heading for each in samples)
    is_known_name = is_uniform and template.variety > 1
    is_telling = is_known_name or template.usual.repeats_its_link
    return is_telling and names_itself_otherwise(make, template.usual)


def _was_no_small_search(page: AuditedPage, before: AuditedPage | None, peers: PageGroup) -> bool:
    """A search that finds nothing often says so on a page of another kind."""
    values = (value for _, value in parse_qsl(urlsplit(page.url).query))
    has_words = any(not value.isdecimal() for value in values) and page.reached_by == "start"
    is_search = bool(page.inputs or peers.page.steps) or has_words or " " in page.key
    return not is_search or (before is not None and (before.row_count or 0) >= _MANY_ROWS)
