"""What a column can take from an element: its text, its link, its picture, an attribute."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.extract.values import attribute_value
from rowpick.infer.tree import HEADINGS, content_of, lineage, text_of

_PICTURE_ATTRIBUTE = re.compile(r"data-(.*-)?(src|original|lazy|image|img|echo|hires|full|large)")
_PLACEHOLDER = re.compile(
    r"^(data:|about:|#|$)|(blank|spacer|placeholder|pixel|transparent|loading|loader|1x1)[^/]*$",
    re.IGNORECASE,
)
_USEFUL_ATTRIBUTE = re.compile(r"alt|title|datetime|content|value|aria-label|id|data-(?!v-).+")


@dataclass(frozen=True)
class Take:
    label: str
    attr: str | None
    """What `Draft.set_take` takes; None for the text."""
    sample: str


def takes_for(node: TreeNode, document: Document) -> list[Take]:
    element = element_of(node)
    takes = [Take("Text", None, text_of(text_near(node)))]
    if (link := link_near(element)) is not None:
        takes.append(Take("Link", "href", attribute_value(link, "href", document) or ""))
    if (image := image_near(element)) is not None and (name := picture_attribute(image)):
        takes.append(Take("Image", name, attribute_value(image, name, document) or ""))
    for each in (element, link, image):
        for name, value in () if each is None else each.items():
            is_new = name not in (take.attr for take in takes) and name.isascii()
            if is_new and value.strip() and _USEFUL_ATTRIBUTE.fullmatch(name):
                takes.append(Take(name, name, value.strip()))
    return takes


def source_of(node: TreeNode, attr: str | None) -> TreeNode | None:
    """The node at or near this one that has the attribute, or text for None."""
    if attr is None:
        return text_near(node)
    element = element_of(node)
    nearby = (element, link_near(element), image_near(element))
    return next((each for each in nearby if each is not None and attr in each.attrib), None)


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
    weights: Counter[str | None] = Counter()
    for link in links:
        is_heading = any(each.tag in HEADINGS for each in chain(lineage(link), link.iter()))
        weights[link.get("href")] += 15 + min(len(text_of(link)), 60) + 100 * is_heading
    best = max(links, key=lambda e: (weights[e.get("href")], bool(text_of(e))), default=None)
    return link_near(row) if best is None else best


def leads_somewhere(link: Element) -> bool:
    address = link.get("href", "").strip().lower()
    return bool(address) and address != "#" and not address.startswith("javascript:")


def image_near(element: Element) -> Element | None:
    """The picture at or inside the element, or inside the link around it."""
    link = next(element.iterancestors("a"), element)
    return next(chain(element.iter("img"), link.iter("img")), None)


def picture_attribute(image: Element) -> str | None:
    """The attribute with the real picture. Until a script swaps it in, `src` is a stand-in."""
    lazy = [name for name in image.attrib if _PICTURE_ATTRIBUTE.fullmatch(name)]
    for name in (*sorted(lazy, key=len), "src", "data-srcset", "data-lazy-srcset", "srcset"):
        value = image.get(name, "").strip()
        if re.search(r"[./]", value) and not _PLACEHOLDER.search(value) and "{" not in value:
            return name
    return "src" if image.get("src") else None
