"""The evidence that a link leads to the next page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rowpick.addresses import host_of, without_fragment
from rowpick.document.nodes import Document, Element, TextNode
from rowpick.document.tree import Content, lineage, siblings_before, text_of
from rowpick.extract.page import link_target
from rowpick.infer.page.class_names import words_of
from rowpick.infer.words import pagination as words

_NUMBER = re.compile(r"\W*(?:(?:page|seite|página|pagina)\s*)?(\d{1,5})\W*", re.IGNORECASE)
_PAGE_IN_ADDRESS = re.compile(
    r"(?:pa?ge?[a-z_]{0,6}|seite|pagina|[?&/_-]p|start|offset|from|skip)[=/_-]?(\d+)", re.IGNORECASE
)
_CURRENT = re.compile(r"current|active|selected|(?<![a-z])(cur|on|sel|now|this)(?![a-z])", re.I)
_NEXT_NAMES = frozenset({"next", "nextpostslink", "nextpage", "nextlink", "pagenext", "nxt"})
_OTHER_NAMES = frozenset({"prev", "last", "first"})
_PAGER_LEVELS = 4
CONVINCING = 3.0
"""The weight of evidence at which a link is taken for the next one."""


@dataclass(frozen=True)
class ScoredLink:
    element: Element
    url: str | None
    weight: float
    current: Content | None
    """For a link in a numbered pager, the present page's number just before it."""


def next_links(document: Document) -> list[ScoredLink]:
    """Every link with some sign of leading to the next page, likeliest first."""
    links = (each for each in document.root.iter("a", "link") if each.get("href"))
    found = [score_link(document, link) for link in links if _may_page(link)]
    by_url: dict[str | None, list[ScoredLink]] = {}
    for each in found:
        if each.url is not None and each.weight > 0:
            by_url.setdefault(each.url, []).append(each)
    # A "2" and an arrow that lead to the same page bear each other out.
    weighed = [
        ScoredLink(each.element, url, each.weight + _support(each, same), each.current)
        for url, same in by_url.items()
        for each in same
    ]
    return sorted(weighed, key=lambda each: each.weight, reverse=True)


def _support(link: ScoredLink, same: list[ScoredLink]) -> float:
    others = (e.weight for e in same[:8] if text_of(e.element) != text_of(link.element))
    return 0.6 * max(others, default=0)


def target_of(document: Document, link: Element) -> str | None:
    url = link_target(link.get("href"), document)
    return None if url == without_fragment(document.url) else url


def _may_page(link: Element) -> bool:
    """A quick test that spares most links the full one."""
    if link.tag == "link":
        return "next" in link.get("rel", "").lower().split()
    text = text_of(link)
    return (
        len(text) <= 2
        or _NUMBER.fullmatch(text) is not None
        or "next" in f"{link.get('rel')} {_names(list(islice(lineage(link), 2)))}".lower()
        or (len(text) < 40 and any(_wording(each) for each in captions(link)))
    )


def score_link(document: Document, link: Element) -> ScoredLink:
    url = target_of(document, link)
    current = _current_before(link)
    said = list(captions(link))
    own_names = _names([*islice(lineage(link), 2), *islice(link.iterdescendants("*"), 3)])
    names_around = _names(list(islice(lineage(link), _PAGER_LEVELS + 1)))
    in_pager = bool(words.PAGER_NAME.search(names_around)) or _is_among_numbers(link)
    step = advance(document.url, url)

    is_named = not _NEXT_NAMES.isdisjoint(words_of(own_names))
    wording = max(map(_wording, said), default=0)
    text = text_of(link)
    signs = {
        "declared": 3.5 * ("next" in link.get("rel", "").lower().split()),
        "worded": wording,
        "named": 2.0 * is_named,
        "pictured": 1.0 * bool(not text and re.search("right|forward", own_names, re.IGNORECASE)),
        "numbered": 2.2 * (current is not None),
    }
    if not any(signs.values()):
        return ScoredLink(link, url, 0, current)
    doubts = {
        "says otherwise": 4
        * any(words.SAYS_ELSEWHERE.search(each) for each in said[: 1 + (wording < 3)]),
        "named otherwise": 2 * (not is_named and not _OTHER_NAMES.isdisjoint(words_of(own_names))),
        "disabled": 4 * is_disabled(link),
        "turns something else": 3 * bool(words.NOT_A_PAGER.search(names_around) and step <= 0),
        "names an article": 3 * (max(map(len, said)) > 30 and wording < 3 and step <= 0),
        "another site": 1.5 * (url is not None and host_of(url) != host_of(document.url)),
    }
    weight = sum(signs.values()) + in_pager + step - sum(doubts.values())
    return ScoredLink(link, url, weight, current)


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


def _wording(caption: str) -> float:
    bare = " ".join(re.sub(r"[!-/:-@\[-`{-~«»‹›←-⇿─-➿…]", " ", caption).split())
    if words.SAYS_NEXT.fullmatch(bare):
        return 3.0
    if words.ONE_ARROW.fullmatch(caption.strip("[]() ")):
        return 1.8
    if words.TWO_ARROWS.fullmatch(caption.strip("[]() ").replace(" ", "")):
        return 1.2
    return 1.5 * bool(words.SAYS_MORE.fullmatch(bare)) or 1.0 * bool(
        words.MENTIONS_NEXT.search(bare)
    )


def _names(elements: list[Element]) -> str:
    attributes = ("class", "id", "aria-label", "data-testid", "src")
    return " ".join(each.get(name, "") for each in elements for name in attributes)


def advance(here: str, there: str | None) -> float:
    """More where the address counts one page on, and less where it counts otherwise."""
    if there is None:
        return 0
    now, then = (_PAGE_IN_ADDRESS.findall(each) for each in (here, there))
    if now == then:
        return 0
    if not then:
        return -1.2
    step = int(then[-1][:9]) - (int(now[-1][:9]) if len(now) == len(then) else 1)
    return 1.2 if step == 1 else 0.4 if step >= 0 else -1.2


def number_of(node: Content) -> int | None:
    found = _NUMBER.fullmatch(text_of(node))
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
                ends_with_it = isinstance(before, TextNode) and re.search(
                    rf"(?<!\d){number - 1}\W*$", text
                )
                is_previous = number_of(before) == number - 1 or ends_with_it
                return before if is_previous and _is_current(before, item) else None
    return None


def _is_current(item: Content, following: Element) -> bool:
    if isinstance(item, TextNode):
        return True
    links = [link for link in item.iter("a") if link.get("href", "#") not in ("", "#")]
    return not links or (is_marked(item) and not is_marked(following))


def is_marked(item: Element) -> bool:
    return any(
        each.get("aria-current", "false") != "false"
        or _CURRENT.search(each.get("class", "").replace("inactive", ""))
        or each.tag in ("b", "strong")
        for each in islice(item.iter("*"), 4)
    )
