"""Giving a page type the paging that its page shows: a next link, a button or scrolling."""

from rowpick.building.frames import frame_of_rows
from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import Selector
from rowpick.extract.following.next_page import read_next
from rowpick.infer import find_more_button, find_next, find_next_button, turns_another_list
from rowpick.recipe.model import BY_LINK_HEADER, PageType, Paging
from rowpick.recipe.steps import Step
from rowpick.sources.data_files import next_in_data
from rowpick.sources.totals import with_total


@per_document
def paging_of(document: Document) -> Selector | Paging | None:
    """Returns the page's next link, or the next address that its data or header gives."""
    if document.format != "html":
        return next_in_data(document)
    return find_next(document) or (BY_LINK_HEADER if document.next_link else None)


def paging_for(page: PageType, document: Document) -> Selector | Paging | None:
    """Returns the page's paging, unless that is another list's than this page type's."""
    paging = paging_of(document)
    found = read_next(paging, document) if paging and document.format == "html" else None
    if found and isinstance(found.node, Element) and turns_another_list(found.node, page, document):
        return None
    return paging


def with_next_link(page: PageType, document: Document) -> PageType:
    """Rows that lie in a frame go on by that frame's link."""
    if not _lacks_paging(page):
        return page
    frame = frame_of_rows(page, document)
    link = paging_for(frame.page_within(page), frame.document)
    return page.changed(next=frame.outward(link) if isinstance(link, str) else link)


def in_browser(page: PageType, live: Document) -> PageType:
    """Returns the page type for the browser, with a way to more rows if it has none yet."""
    page = with_next_link(page, live).changed(browser=True)
    if not _lacks_paging(page):
        return page
    frame = frame_of_rows(page, live)
    if more := find_more_button(frame.document):
        return page.changed(steps=(*page.steps, Step(click=frame.outward(more), repeat=True)))
    if turn := find_next_button(frame.document):
        return page.changed(next=frame.outward(turn))
    return page.changed(steps=(*page.steps, Step(scroll=True)))


def with_paging(page: PageType, document: Document) -> PageType:
    """Adds the paging that this page of the type shows, and the total that it states."""
    if link := paging_of(document):
        page = page.changed(next=link)
    elif has_paging_button(document):
        page = in_browser(page, document)
    return page if page.total else with_total(page, document)


def is_paged_by_button(page: PageType, live: Document) -> bool:
    """Whether the list goes on behind a button, which only a browser can press."""
    if any(step.brings_more and not step.scroll for step in page.steps):
        return True
    if page.next is None:
        return page.is_list and not paging_of(live) and has_paging_button(live)
    found = read_next(page.next, live) if page.next else None
    return found is not None and found.url is None


def has_paging_button(document: Document) -> bool:
    return bool(find_next_button(document) or find_more_button(document))


def next_url(page: PageType, document: Document) -> str | None:
    found = read_next(page.next, document) if page.next else None
    return None if found is None else found.url


def _lacks_paging(page: PageType) -> bool:
    return page.is_list and page.next is None and not page.is_paged
