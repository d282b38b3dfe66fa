"""The evidence that a link leads to the next page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rowpick.document.nodes import Document, Element, TextNode
from rowpick.document.tree import Content, lineage, siblings_before, text_of
from rowpick.extract.following.addresses import link_target
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.infer.words import pagination as words
from rowpick.infer.words import words_of
from rowpick.web.addresses import host_of, without_fragment

_NEXT_LINK = WEIGHTS["points.next_link"]
_PAGER_LEVELS = 4


class NextLink(NamedTuple):
    """A link or a button that may lead to the next page."""

    element: Element
    url: str | None
    """There is no address where only a script can follow it."""
    current: Content | None
    """In a numbered pager, this is the present page's number, just before the link."""

    @classmethod
    def at(cls, document: Document, control: Element) -> "NextLink":
        return cls(control, target_of(document, control), _current_before(control))

    def __str__(self) -> str:
        return f"{text_of(self.element)[:40]!r} to {self.url}"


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
        or words.PAGE_NUMBER.fullmatch(text) is not None
        or "next" in f"{link.get('rel')} {_names(list(islice(lineage(link), 2)))}".lower()
        or (len(text) < 40 and any(map(_wording, captions(link))))
    )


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
    return {
        **signs,
        "in_pager": bool(words.PAGER_NAME.search(names_around)) or _is_among_numbers(link),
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
    return "mentions_next" if words.MENTIONS_NEXT.search(bare) else None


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


def number_of(node: Content) -> int | None:
    found = words.PAGE_NUMBER.fullmatch(text_of(node))
    return int(found[1]) if found else None


def _is_among_numbers(link: Element) -> bool:
    for around in islice(link.iterancestors(), 3):
        nearby = list(islice(around.iter("a"), 40))
        if sum(number_of(each) is not None for each in nearby) >= max(2, len(nearby) / 3):
            return True
    return False


def _current_before(link: Element) -> Content | None:
    """The number before this link's, if it is marked as the present page or is no link."""
    number = number_of(link)
    if number is None:
        return None
    for item in islice(lineage(link), 3):
        if number_of(item) != number:
            break
        for before in islice(siblings_before(item), 6):
            if isinstance(before, Element) and not isinstance(before.tag, str):
                continue
            if re.search(r"\w", text := text_of(before)):
                ends = isinstance(before, TextNode) and re.search(rf"(?<!\d){number - 1}\W*$", text)
                is_previous = number_of(before) == number - 1 or ends
                return before if is_previous and _is_current(before, item) else None
    return None


def _is_current(item: Content, following: Element) -> bool:
    if isinstance(item, TextNode):
        return True
    links = [link for link in item.iter("a") if link.get("href", "#") not in ("", "#")]
    return not links or (_is_marked(item) and not _is_marked(following))


def _is_marked(item: Element) -> bool:
    return any(
        each.get("aria-current", "false") != "false"
        or words.MARKS_CURRENT.search(each.get("class", "").replace("inactive", ""))
        or each.tag in ("b", "strong")
        for each in islice(item.iter("*"), 4)
    )
