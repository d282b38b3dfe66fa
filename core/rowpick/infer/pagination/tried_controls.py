"""Selectors for a control that has brought rows, chosen on the page before and after the click."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import normalized
from rowpick.errors import RowpickError
from rowpick.infer.pagination.likely_controls import caption_of, number_on, usable_controls
from rowpick.infer.pagination.next_links import NextLink
from rowpick.infer.pagination.next_page import selector_for_control, selectors_for
from rowpick.infer.pagination.numbered_pagers import Pager
from rowpick.infer.pagination.page_numbers import label_of
from rowpick.infer.selectors.single_values import first_match, rank_on_page
from rowpick.infer.selectors.steps import AttributeTest, bare_step

_SELECTORS_OF_A_KIND = 12


def lasting_selector(
    control: Element, before: Document, after: Document, own: str | None, *, turns_page: bool
) -> str | None:
    """Give a selector that finds the control, and after the click the one that leads on again.

    Where the page has no such control any more, it is one that finds nothing there. The
    recipe's `own` is tried first.
    """
    vanishing = None
    options = _options(control, before, after, turns_page=turns_page)
    for selector in chain([own] if own else (), options):
        if first_match(selector, before) is not control:
            continue
        later = first_match(selector, after)
        if isinstance(later, Element) and _is_successor(later, control):
            return selector
        if later is None:
            vanishing = vanishing or selector
    same_kind = list(after.root.iter(str(control.tag)))
    left = (each for each in usable_controls(after, same_kind) if each.tag == control.tag)
    is_number = number_on(control) is not None
    like = (each for each in left if not is_number or number_on(each) is not None)
    return None if any(_is_successor(each, control) for each in like) else vanishing


def _options(
    control: Element, before: Document, after: Document, *, turns_page: bool
) -> Iterator[str]:
    as_pager = selectors_for(before, [NextLink.at(before, control)])
    if turns_page:
        yield from islice(as_pager, _SELECTORS_OF_A_KIND)
    if (number := number_on(control)) is not None:
        yield from Pager(control).later_in(after, None).after_the_mark(control, number)
    if number or label_of(control):
        return
    with suppress(RowpickError):
        if not _counts(selector := selector_for_control(before, control)):
            yield selector
    tag = bare_step(control).xpath
    if words := max(re.split(r"\d+", normalized(control)), key=len).strip():
        test = "normalize-space()={}" if words == normalized(control) else "contains(., {})"
        yield f"//{tag}[{test.format(xpath_string(words))}][not(.//{tag})]"
    elif control.get("value"):
        yield bare_step(control).css + AttributeTest("value", "=", control.get("value", "")).css
    yield from islice(as_pager, _SELECTORS_OF_A_KIND)
    yield from rank_on_page(before, control, most=_SELECTORS_OF_A_KIND)


def _counts(selector: str) -> bool:
    """A number in it is likely to be the page's, or a place among the rows."""
    return re.search(r"\d", selector) is not None


def _is_successor(later: Element, control: Element) -> bool:
    # After a block's last number comes an ellipsis or an arrow.
    if (number := number_on(control)) is not None:
        return number_on(later) in (None, number + 1)
    if (label := label_of(control)) is not None:
        return (other := label_of(later)) is None or other.first == label.last + 1

    def looks(each: Element) -> object:
        drawn = [inner.get("d") or inner.get("src") for inner in islice(each.iter("*"), 4)]
        return each.tag, re.sub(r"\d+", "", caption_of(each)), drawn

    return looks(later) == looks(control)
