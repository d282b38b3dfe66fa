"""What a column can take from an element: its text, its link, its picture, an attribute."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import HEADINGS, content_of, lineage, route, text_of
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import attribute_value
from rowpick.extract.non_text.by_take_key import taken
from rowpick.extract.non_text.controls import controls_in, is_ticked
from rowpick.extract.non_text.icons import name_of
from rowpick.extract.non_text.pictures import background_of, picture_attribute, picture_in
from rowpick.extract.non_text.ratings import is_rating, rating_of
from rowpick.extract.non_text.script_links import (
    address_near,
    leads_somewhere,
    own_address,
    scripted_address,
)
from rowpick.extract.non_text.tooltips import is_in_tooltip
from rowpick.infer.page.click_targets import is_wordless
from rowpick.infer.scoring import WEIGHTS
from rowpick.recipe.fields import Taken

TAKE_LABELS: dict[Taken, str] = {
    "whole": "Whole text",
    "link": "Link",
    "picture": "Picture",
    "rating": "Rating",
    "name": "Icon’s name",
    "ticked": "Ticked",
    "value": "Field’s value",
}
_LEVELS_SEARCHED = 5
_ELEMENTS_SEARCHED = 60
_USEFUL_ATTRIBUTE = re.compile(r"alt|title|datetime|content|value|aria-label|id|data-(?!v-).+")


@dataclass(frozen=True)
class ValueOption:
    """One thing that a column could take from a node, with its label in a menu and a sample."""

    label: str
    sample: str
    attr: str | None = None
    take: Taken | None = None
    """This and `attr` are the keys to give the field. The text needs neither."""


def value_options(node: TreeNode, document: Document) -> list[ValueOption]:
    """List what a column could take from this node, beginning with its text."""
    element = element_of(node)
    options = [ValueOption("Text", text_of(text_near(node)))]
    if (link := link_near(element)) is not None:
        options.append(ValueOption("Link", attribute_value(link, "href", document) or "", "href"))
    if (image := image_near(element)) is not None and (name := picture_attribute(image)):
        options.append(ValueOption("Image", attribute_value(image, name, document) or "", name))
    for take, label in TAKE_LABELS.items():
        if (source := _source_to_take(element, take)) is None:
            continue
        sample = as_text(taken(take, source, document))
        if take not in ("link", "picture") or sample not in (each.sample for each in options):
            options.append(ValueOption(label, sample, take=take))
    for each in (element, link, image):
        for name, value in () if each is None else each.items():
            is_new = name not in (take.attr for take in options) and name.isascii()
            if is_new and value.strip() and _USEFUL_ATTRIBUTE.fullmatch(name):
                options.append(ValueOption(name, value.strip(), name))
    return options


def source_of(node: TreeNode, attr: str | None, take: Taken | None = None) -> TreeNode | None:
    """The node at or near this one that has the attribute, the thing to take, or else text."""
    element = element_of(node)
    if take is not None:
        return content_of(node) if take == "whole" else _source_to_take(element, take)
    if attr is None:
        return text_near(node)
    nearby = (element, link_near(element), image_near(element))
    return next((each for each in nearby if each is not None and attr in each.attrib), None)


def _source_to_take(element: Element, take: Taken) -> Element | None:
    """Find the element at or near this one that has the thing to take, if any is worth offering."""
    if take == "link":
        return element if address_near(element) else scripted_link_near(element, None)
    if take == "picture":
        behind = (e for e in islice(element.iterancestors(), _LEVELS_SEARCHED) if background_of(e))
        return element if picture_in(element) else next(behind, None)
    if take == "name":
        icons = (e for e in islice(element.iter("*"), _ELEMENTS_SEARCHED) if is_wordless(e))
        return next((e for e in icons if name_of(e) and not controls_in(e)), None)
    if take == "rating":
        return element if is_rating(element) and rating_of(element) is not None else None
    if take == "whole":
        # A title may get its tooltip only on a page where it is too long.
        is_title = element.tag in HEADINGS or link_near(element) is not None
        text = text_of(element)
        return element if text and (is_title or is_in_tooltip(text, element)) else None
    has_it = is_ticked(element) is not None if take == "ticked" else bool(controls_in(element))
    return element if has_it else None


def text_near(node: TreeNode) -> TreeNode:
    """The node if it has text; for a picture, the link or figure around it that has."""
    around = (each for each in islice(lineage(node), 4) if each.tag in ("a", "figure"))
    own = content_of(node)
    return next((each for each in chain((own,), around) if text_of(each)), own)


def link_near(element: Element) -> Element | None:
    """The link at, around or inside the element."""
    links = chain(lineage(element), element.iterdescendants("a"))
    return next((each for each in links if each.tag == "a" and leads_somewhere(each)), None)


def link_in_row(row: Element) -> Element | None:
    """The link to the row's own page: that of its heading, or else where most of it leads."""
    links = [link for link in row.iter("a") if leads_somewhere(link)]
    points: dict[str | None, float] = defaultdict(float)
    for link in links:
        is_heading = any(each.tag in HEADINGS for each in chain(lineage(link), link.iter()))
        features = {"link": 1, "letters": min(len(text_of(link)), 60), "heading": is_heading}
        points[link.get("href")] += WEIGHTS["points.row_link"].score(features)
    best = max(links, key=lambda e: (points[e.get("href")], bool(text_of(e))), default=None)
    return link_near(row) if best is None else best


def link_to_follow(element: Element, row: Element | None) -> Element | None:
    """The nearest thing that leads somewhere, by its `href` or by a script."""
    link = link_near(element)
    if link is not None and not link.get("href", "").strip().startswith("#"):
        return link
    in_row = None if row is None or link is not None else link_in_row(row)
    scripted = scripted_link_near(element, row)
    # A button elsewhere in the row is less likely to be its way on than its own link is.
    if scripted is not None and (in_row is None or scripted in lineage(element)):
        return scripted
    return in_row if link is None else link


def is_scripted(link: Element) -> bool:
    return own_address(link) != link.get("href", "").strip()


def scripted_link_near(element: Element, row: Element | None) -> Element | None:
    """The element that a script makes a link of: at or around this one, or else in its row."""
    around = list(islice(lineage(element), _LEVELS_SEARCHED))
    around = around if row is None else [*route(row, element)[::-1], row]
    inside = islice((element if row is None else row).iterdescendants("*"), _ELEMENTS_SEARCHED)
    return next((each for each in chain(around, inside) if scripted_address(each)), None)


def image_near(element: Element) -> Element | None:
    """The picture at or inside the element, or inside the link around it."""
    link = next(element.iterancestors("a"), element)
    return next(chain(element.iter("img"), link.iter("img")), None)
