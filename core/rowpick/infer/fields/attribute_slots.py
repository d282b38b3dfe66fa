"""The slots of a list's rows that are in attributes: links, pictures, and values for machines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rowpick.document.nodes import Attribute, Element, TextNode, element_of
from rowpick.document.tree import siblings_before, text_of
from rowpick.extract.non_text.icons import label_of_icon
from rowpick.extract.non_text.pictures import own_picture, picture_attribute, picture_by_sheet
from rowpick.extract.non_text.script_links import leads_somewhere
from rowpick.infer.fields.readings import differ_by_sheet, is_called_an_icon, is_small
from rowpick.infer.fields.template_words import is_pager
from rowpick.infer.fields.value_options import (
    is_scripted,
    link_in_row,
    link_near,
    scripted_link_near,
)
from rowpick.infer.lists.icon_slots import is_flag
from rowpick.infer.lists.row_template import Place
from rowpick.infer.lists.slots import Slot
from rowpick.infer.scoring import is_most
from rowpick.infer.words.boilerplate import ACTION_LINK

_MOST_PICTURES = 2
_MOST_LINKS = 2


def own_links(rows: Sequence[Element], title: Slot | None) -> Iterator[Slot]:
    """Give the link to each row's own page, which is that of its title if that has one."""
    titles = {} if title is None else title.nodes
    near = {row: link_near(element_of(node)) for row, node in titles.items() if node is not row}
    if not is_most(sum(each is not None for each in near.values()), len(titles)):
        near = {row: link_in_row(row) for row in rows}
    found = ((row, link) for row, link in near.items() if link is not None)
    links = {row: Attribute(link, "href") for row, link in found if not is_scripted(link)}
    if links:
        yield Slot(links, name="url")
    row, node = (rows[0], rows[0]) if title is None else title.example
    is_lacking = row not in links or links[row].text.startswith("#")
    if is_lacking and (scripted := scripted_link_near(element_of(node), row)) is not None:
        yield Slot({row: scripted}, take="link", name="url")


def other_links(places: Sequence[Place], rows: Sequence[Element]) -> list[Slot]:
    """Give the links that lead elsewhere than the row's own, such as to a file or to a seller."""
    own = {row: link for row in rows if (link := link_in_row(row)) is not None}
    seen = {(row, _page_of(link.get("href", ""))) for row, link in own.items()}
    bare, worded = [], []
    # A link with words is named after them, so it comes before a picture that leads the same way.
    for place in sorted(places, key=lambda each: not each.texts):
        slot = _attribute(place, "href") if place.tag == "a" else None
        if slot is None or sum(map(_is_a_way_on, place.elements.values())) < len(slot.nodes) / 2:
            continue
        if any(map(is_pager, place.line)):
            continue
        pages = {(row, _page_of(text_of(node))) for row, node in slot.nodes.items()}
        variety = len({page for _, page in pages})
        if variety == 1 or sum(_is_new(*each, seen) for each in pages) <= len(pages) / 2:
            continue
        seen |= pages
        # Where the words are the same in all rows, the address is all that the link says.
        if place.variety <= max(len(pages) / 4, 1) and variety > len(pages) / 2:
            bare.append(slot)
        elif is_most(len(pages), len(rows)) and not slot.is_series:
            worded.append(replace(slot, is_aside=True))
    return bare[:_MOST_LINKS] + worded[:_MOST_LINKS]


def _is_new(row: Element, page: str, seen: set[tuple[Element, str]]) -> bool:
    """A query on a page that needs none only asks for another view of it."""
    return seen.isdisjoint({(row, page), (row, page.partition("?")[0])})


def _page_of(address: str) -> str:
    return address.strip().partition("#")[0]


def _is_a_way_on(link: Element) -> bool:
    """Whether it leads to a page or a file, and does not share, buy or log in."""
    address = link.get("href", "").strip()
    is_action = ACTION_LINK.search(f"{address} {link.get('class', '')}") is not None
    return (
        leads_somewhere(link)
        and not address.startswith("#")
        and not (is_action or _is_in_a_sentence(link))
    )


def _is_in_a_sentence(link: Element) -> bool:
    before = next(siblings_before(link), None)
    has_words_before = (
        isinstance(before, TextNode) and re.search(r"\w\s*$", before.text) is not None
    )
    is_named = link.get("class") is not None or link.get("rel") is not None
    return (
        has_words_before and not is_named and re.match(r"\s*[a-z]{3}", link.tail or "") is not None
    )


def pictures(places: Sequence[Place], rows: Sequence[Element]) -> list[Slot]:
    """Give the images and backgrounds that are no icons, those that differ most first."""
    found: dict[Slot, tuple[bool, bool, int]] = {}
    for place in places:
        shown = {row: each for row, each in place.elements.items() if _is_photo(each)}
        if not shown:
            continue
        first = next(iter(shown.values()))
        slot = replace(place.slot(shown), take=None if first.tag == "img" else "picture")
        variety = len(set(map(own_picture, shown.values())))
        if variety > 1:
            is_rare = variety <= len(rows) / 2
            found[slot] = is_called_an_icon(first), is_rare, _distance_from_item(slot)
    if not found and differ_by_sheet(rows):
        leaves = ((row, e) for row in rows for e in row.iter("*") if not len(e))
        row, leaf = next(pair for pair in leaves if picture_by_sheet(pair[1]))
        return [Slot({row: leaf}, take="picture")]
    ranked = sorted(found, key=found.__getitem__)
    return ranked[:1] + [slot for slot in ranked[1:_MOST_PICTURES] if not found[slot][0]]


def _distance_from_item(picture: Slot) -> int:
    """An item's own picture mostly leads to its page, and a seller's or an author's elsewhere."""
    row, node = picture.example
    link, own = link_near(element_of(node)), link_in_row(row)
    if link is None or own is None:
        return 1
    return 0 if link.get("href") == own.get("href") else 2


def _is_photo(element: Element) -> bool:
    if not (picture_attribute(element) if element.tag == "img" else own_picture(element)):
        return False
    is_named_flag = is_flag(element) and label_of_icon(element) is not None
    return not (is_small(element) or is_named_flag or "icon" in element.get("class", ""))


def descriptions(places: Sequence[Place], rows: Sequence[Element]) -> Iterator[Slot]:
    """Give the alternative texts of pictures, where they have words that the rows do not show."""
    for place in places:
        slot = _attribute(place, "alt") if place.tag == "img" else None
        if slot is None or is_small(element_of(place.first)):
            continue
        words = {row: _words(text_of(node)) for row, node in slot.nodes.items()}
        # "Photo of" is the template's, and a single word is mostly a file's name.
        counts = Counter(word for own in words.values() for word in own)
        usual = {word for word, count in counts.items() if count > len(words) / 2}
        news = (own - usual - _words(text_of(row)) for row, own in words.items() if len(own) > 1)
        if sum(map(bool, news)) > len(rows) / 2:
            yield replace(slot, name="image_alt", is_aside=True)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def exact_values(places: Sequence[Place]) -> Iterator[Slot]:
    """Give what the markup states for machines, and the figures that only a tooltip has whole."""
    for place in places:
        first = place.first
        if not isinstance(first, Element):
            continue
        if first.tag == "time" and (slot := _attribute(place, "datetime")):
            yield replace(slot, name="datetime")
        elif (first.get("itemprop") and (slot := _attribute(place, "content"))) or (
            first.tag != "a" and (slot := _attribute(place, "title")) and _are_more_exact(slot)
        ):
            yield replace(slot, is_aside=True)


def _are_more_exact(tooltips: Slot) -> bool:
    """Whether they are like "2 March 2024, 10:15" over "3 days ago", or "48,213" over "48k"."""
    exact = 0
    for node in tooltips.nodes.values():
        shown, told = text_of(element_of(node)), text_of(node)
        is_figure = bool(shown) and max(len(shown), len(told)) < 40 and _count_digits(told) > 3
        exact += is_figure and _count_digits(told) > _count_digits(shown)
    return is_most(exact, len(tooltips.nodes))


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _attribute(place: Place, name: str) -> Slot | None:
    found = {row: Attribute(each, name) for row, each in place.elements.items() if each.get(name)}
    return place.slot(found) if len(found) > 1 else None
