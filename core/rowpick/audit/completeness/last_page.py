"""Whether the last page that a chain read still shows a way on."""

from collections.abc import Container, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage
from rowpick.errors import RowpickError
from rowpick.extract.following.next_page import PagingEnd
from rowpick.recipe.model import PageType
from rowpick.store.runs import Run
from rowpick.store.saved_pages import saved_document
from rowpick.web.addresses import page_key

if TYPE_CHECKING:
    from rowpick.infer import UnreadPages


class LastPage(NamedTuple):
    """Where a chain ended, with what is needed to ask whether its list goes on."""

    end: AuditedPage
    """The chain's very last page."""
    shown: AuditedPage
    """The last that brought rows."""
    before: str | None
    """The address of the page before that one."""
    fruitless: frozenset[int]
    """The pages after it that repeated another, or did not exist."""

    @classmethod
    def of(cls, chain: Sequence[AuditedPage], fresh: Sequence[AuditedPage]) -> "LastPage":
        end = chain[-1]
        shown = end if end.reached_by == "step" else fresh[-1]
        before = next((page.url for page in chain if page.id == shown.parent), None)
        after = (page for page in chain if page.hop > shown.hop)
        fruitless = frozenset(page.id for page in after if page.row_count != 0)
        return cls(end._replace(row_marks=None), shown._replace(row_marks=None), before, fruitless)

    @property
    def rows(self) -> int:
        return self.shown.row_count or 0

    @property
    def reason(self) -> str:
        is_unmatched = self.end.paging_end in (None, PagingEnd.NO_NEXT)
        return '"next" matches nothing' if is_unmatched else str(self.end.paging_end)


def has_address(db: Database, run: Run, url: str, besides: Container[int] = ()) -> bool:
    """Whether the run has a page at this address, other than those with these numbers."""
    key = page_key(url)
    found = db.execute(
        "select id from pages where run = ? and key >= ? and key < ? and state != 'missed'",
        [run.id, key, f"{key}!"],
    )
    return any(number not in besides for (number,) in found)


def way_on(db: Database, run: Run, last: LastPage) -> str | None:
    """Names what shows that the list goes on, such as "a link to …", from the saved copy."""
    # It is slow to import, and a run of single pages does not need it.
    from rowpick.infer import UnreadPages

    def is_read(url: str) -> bool:
        return has_address(db, run, url, last.fruitless)

    page = run.recipe.pages[last.shown.page_type]
    with suppress(RowpickError):
        if (document := saved_document(db, last.shown.id, page)) is None:
            return None
        has_stalled = last.end.paging_end in (PagingEnd.NO_MORE_CAME, PagingEnd.REPEATS)
        has_tried = last.shown != last.end or has_stalled
        if document.format != "html" or (document.next_link and not is_read(document.next_link)):
            from rowpick.sources.data_files import says_it_goes_on  # Slow to import.

            return None if has_tried else says_it_goes_on(document, is_read)
        onward = UnreadPages(document, page, is_read)
        after = last.end.url if last.fruitless else None
        if (last.before or after) and (url := onward.higher_number(last.before, after)):
            return f"a later page, {url}"
        if has_tried and last.end.reached_by != "step":
            return None
        if url := onward.next_link(is_continued=last.shown.hop > 0):
            return f"a next link to {url}"
        caption = None if has_tried else onward.button(is_continued=last.shown.hop > 0)
        if caption := caption or _button_after_scrolling(db, last, page, onward):
            return f'a button, "{caption}"'
        if not has_tried and last.before and not onward.has_page_numbers():
            # A page that has lost its pager says nothing, but the one before it may.
            earlier = saved_document(db, last.shown.parent or 0, page) or document
            if url := UnreadPages(earlier, page, is_read).higher_number(None, last.shown.url):
                return f"a later page, {url}"
    return None


def _button_after_scrolling(
    db: Database, last: LastPage, page: PageType, onward: "UnreadPages"
) -> str | None:
    """Some lists grow by scrolling for a while, and only then show a button."""
    ways = {step.kind for step in page.steps if step.brings_more}
    if ways != {"scroll"} or page.next:
        return None
    first = saved_document(db, last.end.first_of_chain, page)
    return None if first is None else onward.more_button_since(first)
