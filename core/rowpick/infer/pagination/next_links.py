"""The evidence that a link leads to the next page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element
from rowpick.document.tree import Content, lineage, text_of
from rowpick.extract.following.addresses import link_target
from rowpick.infer.pagination.page_numbers import (
    CONTROLS,
    current_before,
    is_ellipsis,
    label_of,
    leads_further,
    next_number_near,
    number_of,
)
from rowpick.infer.pagination.widgets import turns_a_calendar, turns_a_carousel
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.infer.words import pagination as words
from rowpick.infer.words import words_of
from rowpick.web.addresses import host_of, without_fragment

_NEXT_LINK = WEIGHTS["points.next_link"]
_PAGER_LEVELS = 4
_LABELS = (words.PAGE_NUMBER, words.PAGE_RANGE, words.ELLIPSIS)


class NextLink(NamedTuple):
    """A link or a button that may lead to the next page."""

    element: Element
    url: str | None
    """There is no address where only a script can follow it."""
    current: Content | None
    """In a numbered pager, this is the present page's label, just before the link."""

    @classmethod
    def at(cls, document: Document, control: Element) -> "NextLink":
        current = current_before(control) if _is_a_label(text_of(control)) else None
        return cls(control, target_of(document, control), current)

    def __str__(self) -> str:
        return f"{text_of(self.element)[:40]!r} to {self.url}"


@per_document
def next_links(document: Document) -> dict[NextLink, float]:
    """Score every link with some sign of leading to the next page, likeliest first."""
    by_url: dict[str, dict[NextLink, Features]] = defaultdict(dict)
    for element in document.root.iter("a", "link"):
        if element.get("href") and _may_page(element):
            link = NextLink.at(document, element)
            if link.url and _NEXT_LINK.score(own := _features(document, link)) > 0:
                by_url[link.url][link] = own
    features = {}
    for same in by_url.values():
        witnesses = [(text_of(each.element), same[each]) for each in islice(same, 8)]
        for link, own in same.items():
            text = text_of(link.element)
            others = (_NEXT_LINK.score(theirs) for said, theirs in witnesses if said != text)
            features[link] = {**own, "same_target": max(others, default=0)}
    return _NEXT_LINK.rank(features, features.__getitem__, "Next link")


def convincing_links(document: Document) -> list[NextLink]:
    return [link for link, score in next_links(document).items() if score >= THRESHOLDS.next_link]


def next_score(document: Document, control: Element) -> float:
    """Score one link or button by itself. From `THRESHOLDS.next_link` on, it turns the page."""
    return _NEXT_LINK.score(_features(document, NextLink.at(document, control)))


def target_of(document: Document, link: Element) -> str | None:
    url = link_target(link.get("href"), document)
    return None if url == without_fragment(document.url) else url


def _may_page(link: Element) -> bool:
    """A quick test that spares most links the full one."""
    if link.tag == "link":
        return says_rel_next(link)
    text = text_of(link)
    return (
        len(text) <= 2
        or _is_a_label(text)
        or "next" in f"{link.get('rel')} {_names(list(islice(lineage(link), 2)))}".lower()
        or (len(text) < 40 and any(map(_wording, captions(link))))
    )


def _is_a_label(text: str) -> bool:
    return len(text) < 40 and any(each.fullmatch(text) for each in _LABELS)


def _features(document: Document, next_link: NextLink) -> Features:
    link, url, current = next_link
    said = list(captions(link))
    own_names = _names([*islice(lineage(link), 2), *islice(link.iterdescendants("*"), 3)])
    is_named = not words.NEXT_NAMES.isdisjoint(words_of(own_names))
    wordings = filter(None, map(_wording, said))
    wording = max(wordings, key=_NEXT_LINK.__getitem__, default=None)
    signs = {
        "rel_next": says_rel_next(link),
        **({wording: True} if wording else {}),
        "named_next": is_named,
        "points_right": not said[0] and words.POINTS_RIGHT.search(own_names) is not None,
        "follows_current": current is not None,
    }
    if not any(signs.values()):
        return {}
    names_around = _names(list(islice(lineage(link), _PAGER_LEVELS + 1)))
    step, is_plain = advance(document.url, url), wording == "says_next"
    is_among_numbers = _is_among_numbers(link) or (current is not None and _is_offset(link, url))
    features = {
        **signs,
        "in_pager": is_among_numbers or bool(words.PAGER_NAME.search(names_around)),
        "counts_one_on": step == 1,
        "counts_further_on": step > 1,
        "counts_back": step < 0,
        "says_otherwise": any(map(words.SAYS_ELSEWHERE.search, said[: 1 if is_plain else 2])),
        "named_otherwise": not is_named and not words.OTHER_NAMES.isdisjoint(words_of(own_names)),
        "disabled": is_disabled(link),
        "turns_something_else": step <= 0 and words.NOT_A_PAGER.search(names_around) is not None,
        "names_an_article": step <= 0 and not is_plain and max(map(len, said)) > 30,
        "another_site": url is not None and host_of(url) != host_of(document.url),
    }
    # These two take longer to tell, and can only count against the link.
    if _NEXT_LINK.score(features) > 0:
        features["skips_pages"] = features["in_pager"] and skipped_number(link) is not None
        features["turns_a_widget"] = turns_a_widget(document, link)
    return features


def turns_a_widget(document: Document, control: Element) -> bool:
    """Whether the control is a calendar's or a carousel's, however much it looks like a pager's."""
    said, url = list(captions(control)), target_of(document, control)
    step = advance(document.url, url)
    if step != 1 and (any(map(words.SAYS_SLIDE.search, said)) or turns_a_calendar(control, said)):
        return True
    if step <= 0 and _counts_months(document.url, url):
        return True
    is_in_carousel = turns_a_carousel(control, has_address=url is not None)
    return is_in_carousel and not (step > 0 and _is_among_numbers(control))


def skipped_number(control: Element) -> Element | None:
    """Give the link to the next number, if the control jumps past that, as to the next block."""
    is_plain_number = number_of(control) is not None
    number = None if is_plain_number or control.tag == "link" else next_number_near(control)
    if number is None or number is control:
        return None
    names_a_block = label_of(control) is not None or is_ellipsis(control)
    return number if names_a_block or leads_further(control, number) else None


def goes_on(control: Element) -> bool:
    """Whether a control after a pager's numbers looks like the way to further ones."""
    said, names = list(captions(control)), _names(list(islice(control.iter("*"), 4)))
    is_named_otherwise = not words.OTHER_NAMES.isdisjoint(words_of(names))
    if is_named_otherwise or any(map(words.SAYS_ELSEWHERE.search, said)):
        return False
    is_a_label = is_ellipsis(control) or (label_of(control) and number_of(control) is None)
    return bool(is_a_label or any(map(_wording, said)) or words.FORWARD_NAME.search(names))


def _is_offset(link: Element, url: str | None) -> bool:
    """Whether a range such as "26-50" counts rows. A filter's address would name its end too."""
    if url is None or number_of(link) is not None or (label := label_of(link)) is None:
        return False
    numbers = {int(each) for each in re.findall(r"\d{1,9}", link.get("href", ""))}
    counts = words.PAGE_IN_ADDRESS.search(url) or label.first - 1 in numbers
    return bool(counts) and (label.last not in numbers or label.first not in numbers)


def _counts_months(here: str, there: str | None) -> bool:
    months = words.MONTH_IN_ADDRESS.findall(there or "")
    return bool(months) and months != words.MONTH_IN_ADDRESS.findall(here)


def _wording(caption: str) -> str | None:
    """Name the feature for what a caption says, if it may say "next"."""
    bare = " ".join(re.sub(r"[!-/:-@\[-`{-~«»‹›←-⇿─-➿…]", " ", caption).split())
    if words.SAYS_NEXT.fullmatch(bare):
        return "says_next"
    if words.ONE_ARROW.fullmatch(caption.strip("[]() ")):
        return "one_arrow"
    if words.TWO_ARROWS.fullmatch(caption.strip("[]() ").replace(" ", "")):
        return "two_arrows"
    if words.SAYS_MORE.fullmatch(bare):
        return "says_more"
    return "mentions_next" if any(map(_mentions_next, bare.split())) else None


@lru_cache(maxsize=8192)
def _mentions_next(word: str) -> bool:
    """Every link of a page is asked, and their words repeat."""
    return words.MENTIONS_NEXT.search(word) is not None


def says_rel_next(link: Element) -> bool:
    return "next" in link.get("rel", "").lower().split()


def is_disabled(link: Element) -> bool:
    return any(
        each.get("aria-disabled") == "true"
        or "disabled" in each.get("class", "").lower().replace("disabled:", "")
        for each in islice(lineage(link), 2)
    )


def captions(link: Element) -> Iterator[str]:
    """What the link says, to the eye or to a screen reader."""
    yield text_of(link)
    for element in islice(link.iter("*"), 4):
        yield from filter(None, map(element.get, ("aria-label", "title", "alt")))


def _names(elements: list[Element]) -> str:
    attributes = ("class", "id", "aria-label", "data-testid", "src")
    return " ".join(each.get(name, "") for each in elements for name in attributes)


def advance(here: str, there: str | None) -> int:
    """Give 1 if `there` counts one page on, more for another step on, and below 0 if back."""
    now, then = (words.PAGE_IN_ADDRESS.findall(each or "") for each in (here, there))
    if there is None or now == then:
        return 0
    if not then:
        return -1
    step = int(then[-1][:9]) - (int(now[-1][:9]) if len(now) == len(then) else 1)
    # The numbers differ, so where the step is nought they count something else, such as rows.
    return step or 2


def _is_among_numbers(link: Element) -> bool:
    for around in islice(link.iterancestors(), 3):
        nearby = list(islice(around.iter(*CONTROLS), 40))
        if sum(number_of(each) is not None for each in nearby) >= max(2, len(nearby) / 3):
            return True
    return False
