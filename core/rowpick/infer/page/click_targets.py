"""What a click is aimed at: a star means its rating, and cents mean their price."""

from itertools import islice

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.visible_text import visible_text
from rowpick.extract.non_text.controls import CONTROL_TAGS, controls_in, kind_of_control
from rowpick.extract.non_text.icons import has_words, name_of
from rowpick.extract.non_text.pictures import background_of, picture_in
from rowpick.extract.non_text.ratings import is_labelled_rating, is_rating, whole_rating
from rowpick.extract.non_text.stars import is_drawn, stars_in
from rowpick.infer.page.split_prices import whole_price

_LEVELS_SEARCHED = 3


def is_wordless(element: Element) -> bool:
    """The options of a drop-down and the text in a box are values, and no words of the page."""
    if element.tag in CONTROL_TAGS:
        return True
    text = visible_text(element)
    if has_words(text) and not is_drawn(text):
        controls = set(element.iterdescendants("select", "textarea"))
        return bool(controls) and not has_words(visible_text(element, without=controls))
    return True


def is_dash(element: Element) -> bool:
    """It stands for a lack and is no icon, whatever it says to screen readers."""
    return visible_text(element) in ("-", "–", "—")


def subject_of(node: TreeNode) -> TreeNode:
    """Give the node that a click on this one means, which is mostly the node itself."""
    if (price := whole_price(node)) is not None:
        return price
    if not isinstance(node, Element):
        return node
    element = next(node.iterancestors("svg"), node)
    if not is_wordless(element):
        return node
    if (control := _control_behind(element)) is not None:
        return control
    if is_rating(element) and (whole := whole_rating(element)) is not element:
        # With words beside the stars, such as a count of votes, the whole would be those words.
        is_clear = is_wordless(whole) or is_labelled_rating(whole)
        return whole if is_clear else next(iter(stars_in(whole)), element)
    if name_of(element) is None and picture_in(element) is None:
        # It may be a shade that lies over a picture.
        around = islice(element.iterancestors(), _LEVELS_SEARCHED - 1)
        behind = (each for each in around if each.tag != "body" and background_of(each))
        return element if element.tag == "td" else next(behind, element)
    return _cell_of_icon(element)


def shows_by_markup(element: Element) -> bool:
    """Whether it is an icon or a rating, whose classes and labels are its value."""
    is_operated = element.tag in ("a", "button") or kind_of_control(element) is not None
    return not is_operated and (is_wordless(element) or is_labelled_rating(element))


def _control_behind(element: Element) -> Element | None:
    """The real box of one that a style sheet draws."""
    if kind_of_control(element):
        return element
    label = next((e for e in (element, *element.iterancestors("label")) if e.tag == "label"), None)
    if label is None or is_rating(label):
        return None
    outer = label.getparent()
    near = controls_in(label) or ([] if outer is None else controls_in(outer))
    boxes = [each for each in near if kind_of_control(each) in ("checkbox", "radio")]
    named = (each for each in boxes if each.get("id") == label.get("for") or len(boxes) == 1)
    return next(named, None)


def _cell_of_icon(element: Element) -> Element:
    """The other cells of its column may be drawn another way, or have words."""
    inner = element
    for outer in () if element.tag == "img" else islice(element.iterancestors(), _LEVELS_SEARCHED):
        if not is_wordless(outer) or len(outer.findall(str(inner.tag))) > 1 or outer.tag == "a":
            break
        if outer.tag == "td":
            return outer if len(outer) == 1 else element
        inner = outer
    return element
