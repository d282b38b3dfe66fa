"""The signs on a page that its list goes on, for checking that a run has not stopped too early."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import has_own_text, is_shown, lineage, text_of
from rowpick.infer.pagination.buttons import buttons, is_control, is_more_button, is_next_link
from rowpick.infer.pagination.next_links import (
    advance,
    captions,
    convincing_links,
    is_disabled,
    target_of,
)
from rowpick.infer.pagination.page_numbers import is_ellipsis, label_of
from rowpick.infer.pagination.side_lists import turns_another_list
from rowpick.infer.pagination.widgets import turns_a_calendar
from rowpick.infer.words.more import MENTIONS_MORE
from rowpick.recipe.model import PageType
from rowpick.web.addresses import host_of, page_key

_NUMBER = re.compile(r"(\d{1,9})")
# Between a list's last row and its button there may be a count, or a pager's numbers.
_TEXTS_BEFORE_A_BUTTON = 14
_ELEMENTS_BEFORE_A_BUTTON = 150


class UnreadPages:
    """Looks in the last page that a run has read for signs of more. Each method names one."""

    def __init__(self, document: Document, page: PageType, is_read: Callable[[str], bool]) -> None:
        """`is_read` says whether the run has an address already."""
        self._document, self._page, self._is_read = document, page, is_read

    def next_link(self, *, is_continued: bool) -> str | None:
        """Give the address of a link that leads on in this list, and not to the next category."""
        here = self._document.url
        for link in convincing_links(self._document):
            url = link.url or ""
            if host_of(url) != host_of(here):
                continue
            if not self._page.next and turns_another_list(link.element, self._page, self._document):
                return None
            step = advance(here, url)
            is_same_list = _shape(url) == _shape(here) or (step > 0 and not is_continued)
            is_same_list = is_same_list or url.startswith(re.split(r"\?|\.\w+$", here)[0])
            is_usable = link.element.tag == "link" or _is_usable(link.element)
            if is_same_list and step >= 0 and is_usable and not self._is_read(url):
                return url
        return None

    def higher_number(self, before: str | None, after: str | None) -> str | None:
        """Give the address of a later page in the pager. A neighbour shows how it counts."""
        here = page_key(self._document.url)
        return self.unread_number(lambda url: _is_later(page_key(url), here, before, after))

    def unread_number(self, is_wanted: Callable[[str], bool]) -> str | None:
        """Give a wanted address that the pager has behind a number, a range or an ellipsis."""
        for link, url in self._numbered():
            is_unread = is_wanted(url) and _is_usable(link) and not self._is_read(url)
            if is_unread and not turns_a_calendar(link, ()):
                return url
        return None

    def has_page_numbers(self) -> bool:
        """Whether a numbered link leads to a page that the run has read."""
        return any(self._is_read(url) for _, url in self._numbered())

    def button(self, *, is_continued: bool) -> str | None:
        """Give the caption of a button that only a script can work, just below the rows."""
        if any(step.repeat for step in self._page.steps):
            return None
        for control in self._buttons_below_rows():
            if not _is_usable(control) or target_of(self._document, control) is not None:
                continue
            # On a last page, a next link often stays and merely leads nowhere.
            is_scripted = control.get("href", "script:").strip() not in ("", "#")
            turns_page = is_scripted and not is_continued and self._page.next is None
            is_next = turns_page and is_next_link(self._document, control)
            if is_next or is_more_button(self._document, control):
                return next(filter(None, captions(control)), "Next")
        return None

    def more_button_since(self, earlier: Document) -> str | None:
        """Give the caption of a button below the rows that speaks of more, and was not there."""
        before = UnreadPages(earlier, self._page, self._is_read)._more_buttons()
        return None if before else min(self._more_buttons(), default=None)

    def _more_buttons(self) -> set[str]:
        controls = filter(_is_usable, self._buttons_below_rows())
        scripted = (each for each in controls if target_of(self._document, each) is None)
        return {said for each in scripted for said in captions(each) if MENTIONS_MORE.search(said)}

    def _numbered(self) -> Iterator[tuple[Element, str]]:
        for link in self._document.root.iter("a"):
            if (label_of(link) or is_ellipsis(link)) and (url := target_of(self._document, link)):
                yield link, url

    def _buttons_below_rows(self) -> list[Element]:
        below = set(filter(is_control, self._just_below_rows()))
        return [each for each in buttons(self._document) if each in below] if below else []

    def _just_below_rows(self) -> Iterator[Element]:
        selector = self._page.rows or self._page.table
        rows = select(selector, self._document) if selector else []
        if not rows or not isinstance(last := rows[-1], Element):
            return
        outers = (each for outer in islice(lineage(last), 5) for each in outer.itersiblings("*"))
        beside = (each for each in outers if each.tag not in ("aside", "footer", "script"))
        below, texts = chain.from_iterable(each.iter("*") for each in beside), 0
        for element in islice(below, _ELEMENTS_BEFORE_A_BUTTON):
            if element.tag in ("h1", "h2", "h3") or texts > _TEXTS_BEFORE_A_BUTTON:
                return
            yield element
            texts += has_own_text(element)


def _is_usable(control: Element) -> bool:
    is_off = is_disabled(control) or control.get("disabled") is not None
    return not is_off and all(map(is_shown, lineage(control))) and len(text_of(control)) < 80


def _shape(url: str) -> list[str]:
    return _NUMBER.split(url)[::2]


def _is_later(url: str, here: str, before: str | None, after: str | None) -> bool:
    """Whether the address differs from this page's only by counting on."""
    parts, own = _NUMBER.split(url), _NUMBER.split(here)
    other = _NUMBER.split(page_key(before or after or ""))
    if parts[::2] != own[::2]:
        # A first page has no number, so the one after it shows how later ones are written.
        is_on = [*map(int, parts[1::2])] >= [*map(int, other[1::2])]
        return before is None and parts[::2] == other[::2] and is_on
    changed = [place for place in range(1, len(own), 2) if parts[place] != own[place]]
    if len(changed) != 1:
        return False
    place = changed[0]
    if other[::2] != own[::2]:
        # This is the second page, so its number is the 2 that the link counts on from.
        return advance(here, url) > 0 or int(parts[place]) > int(own[place]) == 2
    step = (int(other[place]) - int(own[place])) * (-1 if before else 1)
    return step * (int(parts[place]) - int(own[place])) > 0
