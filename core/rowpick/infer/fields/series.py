"""Several values of one kind in a row or a page, such as tags, authors or pictures."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from posixpath import splitext
from urllib.parse import parse_qs, urlsplit

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage, route, spread, text_of
from rowpick.extract.extractor import Row
from rowpick.extract.non_text.pictures import own_picture
from rowpick.infer.fields.readings import is_small
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.labels import nearest_label
from rowpick.infer.page.similarity import counterparts, is_struck, with_like_classes
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import first_match
from rowpick.infer.selectors.steps import bare_step, steps_for
from rowpick.infer.words import words_of
from rowpick.infer.words.fields import PLURAL_LABEL
from rowpick.recipe.model import PageType

_WRAPPERS = 3
_LONGEST_SERIES = 500
_SELECTORS_TRIED = 20
_ROWS_SEARCHED = 100
_SENTENCE = 80
# Punctuation or a short word such as "and", but no label.
_BETWEEN_VALUES = re.compile(r"[^\w:]*\w{0,3}[^\w:]*")
_COMMA = re.compile(r"[,;、，،]")


@dataclass(frozen=True)
class Series:
    """The clicked element and its likes beside it, and the same in some other rows."""

    clicked: Element
    start: Element
    """The clicked row, or the top of the page."""
    members: dict[Element, list[Element]]
    """Each row's values, for the rows that have any."""

    @property
    def is_one_kind(self) -> bool:
        """Whether the members are values of one column, and not columns that only look alike."""
        longest = max(self.members.values(), key=len)
        own = self.members[self.start]
        names = set.intersection(*(_names_of_kind(each, self.start) for each in (own[0], own[-1])))
        is_link = _link_of(self.clicked) is not None
        if len(set(map(_value_of, longest))) < 2:
            # This page may happen to have one in each row.
            links = (self.start.find(".//a"), _link_of(self.clicked))
            addresses = {each.get("href") for each in links if each is not None}
            is_title = len(addresses) == 1 and "tags" not in names
            return is_link and not is_title and any(name.endswith("s") for name in names)
        if self.clicked.tag == "img":
            return not is_small(self.clicked)
        if names or (is_link and _has_commas(longest)):
            return True
        # With less to go by, a click on a later one may mean just that one.
        if own[0] is not self.clicked or len(set(map(stable_classes, longest))) > 1:
            return False
        varies = len(set(map(len, self.members.values()))) > 1
        if is_link:
            return varies or len(longest) > 2
        texts = [text_of(each) for each in longest]
        is_listed = any(each.tag == "li" for each in route(self.start, self.clicked)[-2:])
        if self.start.tag == "html":
            return is_listed and len(longest) > 2 and not any(":" in text for text in texts)
        if min(map(len, texts)) > _SENTENCE:
            return varies
        has_figures = any(re.search(r"[\d:]", text) for text in texts)
        return varies and not has_figures and (is_listed or _has_commas(longest))

    @property
    def every(self) -> list[Element]:
        return list(chain(*self.members.values()))

    def joined_by(self, clicked: Sequence[Element]) -> "Series":
        """Add what else was clicked in the same row, with its own likes."""
        own = {like for each in clicked for like in likes_beside(each, self.start)}
        if own == set(self.members[self.start]):
            return self
        in_order = [each for each in self.start.iter() if each in own]
        return Series(self.clicked, self.start, {self.start: in_order})

    def selector(self, rank: Callable[[Element], list[str]]) -> str | None:
        """Choose the selector whose matches are the members. `rank` gives those for one element."""
        own = self.members[self.start]
        example = max(self.members.values(), key=len)
        best, fewest = None, len(self.members)
        for selector in self._candidates(own[0], example, rank):
            found = {row: select(selector, row) for row in self.members}
            misses = sum(found[row] != members for row, members in self.members.items())
            if found[self.start] == own and misses < fewest:
                best, fewest = selector, misses
            if not fewest:
                break
        return best

    def _candidates(
        self, first: Element, example: Sequence[Element], rank: Callable[[Element], list[str]]
    ) -> Iterator[str]:
        yield from rank(first)[:_SELECTORS_TRIED]
        line = [self.start, *route(self.start, first)]
        box = line[max(len(line) - 1 - len(route(_around(example), example[0])), 0)]
        way = "".join(f"/{bare_step(each).xpath}" for each in route(box, first)[:-1])
        in_row = self.start.tag != "html"
        for outer in ["."] if box is self.start else rank(box)[:3]:
            top = as_xpath(outer, in_row=in_row)
            yield from (f"({top})[1]{way}/{step.xpath}" for step in steps_for(first))
        own = self.members[self.start]
        if len(self.members) == 1 and len(own) <= _SELECTORS_TRIED:
            # Clicks on unlike things in one page need a selector each.
            each_alone = (rank(each)[0] for each in own)
            yield " | ".join(filter(None, (as_xpath(e, in_row=in_row) for e in each_alone)))


def series_at(clicked: Element, start: Element, others: Sequence[Element], selector: str) -> Series:
    """`selector` finds the clicked element from `start`, and its like from each of the `others`."""
    members = {start: likes_beside(clicked, start)}
    for row in others:
        if row is not start and isinstance(found := first_match(selector, row), Element):
            members[row] = likes_beside(found, row)
    return Series(clicked, start, members)


def leaves_some_out(column: str, page: PageType, rows: Sequence[Row], document: Document) -> bool:
    """Whether a column takes only the first of several like values, and no other has the rest."""
    field = page.fields[column]
    if field.is_list or field.follow or field.from_ == "heading" or document.format != "html":
        return False
    for row in spread(rows, _ROWS_SEARCHED):
        first, start = row.cells[column].node, row.node if field.from_ == "row" else None
        start = start if isinstance(start, Element) else document.root
        if not isinstance(first, Element) or start not in first.iterancestors():
            continue
        if field.column is not None:
            start = route(start, first)[0]
        matches = {each for selector in field.selectors for each in select(selector, start)}
        taken = {cell.node for cell in row.cells.values()}
        if len(matches) > 1 and field.take in (None, "whole", "picture", "link"):
            others = (each for each in likes_beside(first, start) if each in matches - taken)
            if any(_value_of(each) != _value_of(first) for each in others):
                return True
    return False


def likes_beside(element: Element, start: Element) -> list[Element]:
    """Give the element and its neighbours of the same make, which may each have a wrapper."""
    for item in route(start, element)[: -_WRAPPERS - 2 : -1]:
        if item.tag in ("td", "th") or not _shows_only(item, element):
            break
        before, after = (list(_neighbours(item, element, preceding=way)) for way in (True, False))
        if before or after:
            run = [*before[::-1], element, *after]
            return _in_like_lists(element, item, start) or run
    return [element]


def _in_like_lists(element: Element, item: Element, start: Element) -> list[Element]:
    """A page's list may come in parts of one class, as the ingredients of a dish and its sauce."""
    *above, own_list = [start, *route(start, item)[:-1]]
    if start.tag != "html" or item.tag != "li" or not stable_classes(own_list) or not above:
        return []
    return counterparts(top := above[-_WRAPPERS:][0], route(top, element))


def _neighbours(item: Element, model: Element, *, preceding: bool) -> Iterator[Element]:
    """Pictures may stand between paragraphs, but words in a series follow each other closely."""
    way, last = route(item, model), item
    for other in islice(item.itersiblings("*", preceding=preceding), _LONGEST_SERIES):
        between, last = (other if preceding else last).tail or "", other
        is_like = other.tag == item.tag and with_like_classes(item, [other])
        found = counterparts(other, way) if is_like else []
        is_member = len(found) == 1 and _shows_only(other, found[0]) and _is_akin(model, found[0])
        if model.tag != "img":
            interrupts = not is_member and not _BETWEEN_VALUES.fullmatch(text_of(other))
            if interrupts or not _BETWEEN_VALUES.fullmatch(between):
                return
        if is_member and _value_of(found[0]):
            yield found[0]


def _shows_only(item: Element, element: Element) -> bool:
    if element.tag == "img":
        return len(list(islice(item.iter("img"), 2))) == 1
    return item is element or words_of(text_of(item)) == words_of(text_of(element))


def _is_akin(model: Element, other: Element) -> bool:
    if model.tag == "img":
        return is_small(model) == is_small(other)
    return _kind_of_link(model) == _kind_of_link(other) and is_struck(model) == is_struck(other)


def _link_of(element: Element) -> Element | None:
    return next((each for each in islice(lineage(element), 2) if each.tag == "a"), None)


def _kind_of_link(element: Element) -> object:
    """Links to things of one kind, such as tags, share a folder, a file type and parameters."""
    if (link := _link_of(element)) is None:
        return None
    try:
        address = urlsplit(link.get("href", ""))
    except ValueError:
        return None
    *folders, name = address.path.strip("/").split("/")
    file_type = splitext(name)[1].lower() if re.search(r"\.\w{3,4}$", name) else ""
    return folders[:1], file_type, set(parse_qs(address.query)), bool(address.fragment)


def _value_of(element: Element) -> str | None:
    return own_picture(element) if element.tag == "img" else text_of(element)


def _around(members: Sequence[Element]) -> Element:
    outer = set(lineage(members[-1]))
    return next((each for each in members[0].iterancestors() if each in outer), members[0])


def _has_commas(members: Sequence[Element]) -> bool:
    items = [route(_around(members), each)[0] for each in members]
    return any(_COMMA.search(text_of(a)[-1:] + (a.tail or "")) for a, _ in pairwise(items))


def _names_of_kind(element: Element, start: Element) -> set[str]:
    """The words by which its markup or its label calls it one of a kind that comes in numbers."""
    near = route(start, element)[-_WRAPPERS:]
    # Only the last word of a class says what the element is: `tag-date` is a date.
    words = [word for each in near for name in stable_classes(each) for word in words_of(name)[-1:]]
    link, label = _link_of(element), nearest_label(element, start)
    relations = [] if link is None else link.get("rel", "").split()
    words += ["tags" if each == "tag" else each for each in relations]
    words += [label.text] if label and label.is_sure else []
    return {word.lower() for word in words if PLURAL_LABEL.fullmatch(word)}
