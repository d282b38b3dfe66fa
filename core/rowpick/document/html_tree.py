"""An HTML tree in lxml: adding to it, and the frames and styles that it carries."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from lxml import etree

from rowpick.document.nodes import Element
from rowpick.document.styles.hiding import ComputedStyles, SheetStyles, Styles
from rowpick.errors import RowpickError

MAX_ATTRIBUTES = 2000

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_NAMES = re.compile(r"[^\w:@.-]")
_NO_SHEETS, _NO_HIDING = SheetStyles(), ComputedStyles({}, {})


class _TreeOwner(etree.HTMLParser):
    """Elements that it makes may have names, such as `o:p`, that XML forbids.

    A tree keeps the parser that made it, so any element can find its tree's frames and styles here.
    """

    def __init__(self) -> None:
        super().__init__()
        self.frames: dict[Element, Element] = {}
        self.styles: Styles = _NO_SHEETS


def new_root() -> Element:
    return _TreeOwner().makeelement("html")


def frames_in(element: Element) -> dict[Element, Element]:
    """Maps each frame of the element's tree to the root of the page that a browser shows in it."""
    return getattr(element.getroottree().parser, "frames", {})


def styles_of(element: Element) -> Styles:
    return getattr(element.getroottree().parser, "styles", _NO_HIDING)


def noted_as(
    kind: Literal["track", "closed", "partial", "across"], element: Element
) -> Collection[Element]:
    """The elements of this one's tree of which a browser has seen what no markup says.

    They are a line of slides, the host of a closed shadow root, a grid's row that lacks columns,
    or a grid that has been seen from one side to the other.
    """
    styles = styles_of(element)
    return styles.notes.get(kind, ()) if isinstance(styles, ComputedStyles) else ()


def set_styles(root: Element, styles: Styles) -> None:
    """Gives the tree other styles, which is safe only while no other thread has it."""
    if isinstance(owner := root.getroottree().parser, _TreeOwner):
        owner.styles = styles


def link_sheets(root: Element, sheets: Sequence[str]) -> None:
    """Lets these texts stand for the style sheets that the page links to."""
    if isinstance(styles := styles_of(root), SheetStyles):
        set_styles(root, styles.with_linked(sheets))


def add_element(parent: Element, tag: str, attributes: Mapping[str, str | None]) -> Element:
    try:
        element = etree.SubElement(parent, tag.lower())
    except ValueError:
        element = etree.SubElement(parent, _NOT_IN_NAMES.sub("_", tag.lower()))
    set_attributes(element, attributes)
    return element


def rename(element: Element, tag: str) -> None:
    try:
        element.tag = tag.lower()
    except ValueError:
        element.tag = _NOT_IN_NAMES.sub("_", tag.lower())


def add_text(parent: Element, previous: Element | None, text: str) -> None:
    """Put text after `previous`, or at the start of `parent` where nothing comes before it."""
    try:
        if previous is None:
            parent.text = (parent.text or "") + text
        else:
            previous.tail = (previous.tail or "") + text
    except ValueError:
        add_text(parent, previous, storable(text))


def set_attributes(element: Element, attributes: Mapping[str, str | None]) -> None:
    check_attribute_count(len(attributes))
    for name, value in attributes.items():
        # lxml would read a template's leftovers, such as `{{x}}`, as a namespace.
        if name[0] == "{" or not name.isprintable():
            name = _NOT_IN_NAMES.sub("_", name)
        try:
            element.set(name.lower(), value or "")
        except ValueError:
            element.set(name.lower(), storable(value or ""))


def check_attribute_count(count: int) -> None:
    """The time that lxml takes for an element's attributes grows with the square of their count."""
    if count > MAX_ATTRIBUTES:
        raise RowpickError(f"An element of the page has over {MAX_ATTRIBUTES:,} attributes.")


def storable(text: str) -> str:
    """lxml refuses control characters, which readers do not see either."""
    return _NOT_IN_XML.sub(lambda found: " " if found[0] in "\v\f" else "", text)
