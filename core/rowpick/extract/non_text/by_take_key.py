"""What a field's `take` gives: the values of an element that are not its text."""

from collections.abc import Callable

from rowpick.document.nodes import Document, Element, Json
from rowpick.document.visible_text import visible_text
from rowpick.extract.non_text.controls import field_value, is_ticked
from rowpick.extract.non_text.icons import name_of
from rowpick.extract.non_text.pictures import picture_by_sheet, picture_in
from rowpick.extract.non_text.ratings import read_rating
from rowpick.extract.non_text.script_links import address_near
from rowpick.extract.non_text.tooltips import unshortened
from rowpick.recipe.fields import Taken

_READERS: dict[Taken, Callable[[Element], Json]] = {
    "whole": lambda element: unshortened(visible_text(element), element),
    "link": address_near,
    "picture": lambda element: picture_in(element) or picture_by_sheet(element),
    "name": name_of,
    "rating": read_rating,
    "value": field_value,
    "ticked": is_ticked,
}


def taken(take: Taken, element: Element, document: Document) -> Json:
    """Takes a value of that kind, or null if the element has none. Addresses come out absolute.

    Raises `UnconvertedError` where it could be read in two ways.
    """
    value = _READERS[take](element)
    if take in ("link", "picture") and isinstance(value, str):
        return document.absolute(value, element) or value
    return value
