"""What a form's fields hold: typed text, a tick, the chosen option."""

from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.visible_text import collapse, is_hidden, visible_text

CONTROL_TAGS = ("input", "select", "textarea", "progress", "meter")
_TICK_ROLES = ("checkbox", "switch", "radio", "menuitemcheckbox")
_BUTTONS = ("submit", "button", "reset", "image")
_ELEMENTS_SEARCHED = 200
_LEVELS_SEARCHED = 4


def kind_of_control(element: Element) -> str | None:
    """An input's type, or the like for other fields. None for what is no field."""
    if element.tag == "input":
        return element.get("type", "text").strip().lower()
    if element.tag in CONTROL_TAGS:
        return str(element.tag)
    is_drawn_box = element.get("role") in _TICK_ROLES and element.get("aria-checked") is not None
    return "checkbox" if is_drawn_box else None


def is_button(element: Element) -> bool:
    return element.tag == "button" or kind_of_control(element) in _BUTTONS


def controls_in(element: Element) -> list[Element]:
    """The element if it is a field, and else the fields in it that a person fills in."""
    if kind_of_control(element):
        return [element]
    inside = islice(element.iterdescendants("*"), _ELEMENTS_SEARCHED)
    found = [each for each in inside if kind_of_control(each) not in (None, "hidden", *_BUTTONS)]
    # A box that a style sheet draws anew has its real one hidden behind it.
    return [each for each in found if not is_hidden(each)] or found


def is_ticked(element: Element) -> bool | None:
    boxes = (
        each for each in controls_in(element) if kind_of_control(each) in ("checkbox", "radio")
    )
    box = next(boxes, None)
    if box is None:
        # A table's cell may be ticked by a drawing that has no name, and be empty otherwise.
        is_for_a_mark = element.tag == "td" and not visible_text(element)
        return element.find(".//svg") is not None if is_for_a_mark else None
    if box.tag == "input":
        return box.get("checked") is not None
    return {"true": True, "false": False}.get(box.get("aria-checked", ""))


def field_value(element: Element) -> str | None:
    """What a form's field holds. For boxes and radio buttons, that is the chosen ones' labels."""
    controls = controls_in(element)
    if not controls:
        return None
    first, kind = controls[0], kind_of_control(controls[0])
    if kind == "radio":
        return _labels([each for each in radio_group(first) if is_ticked(each)][-1:])
    if kind == "checkbox":
        return _labels([each for each in controls if is_ticked(each)])
    if kind == "select":
        return ", ".join(filter(None, map(_option_text, _chosen_options(first)))) or None
    if kind == "textarea":
        # A browser's snapshot has what was typed or set since as `value`.
        return collapse(first.get("value", first.text or ""))
    return None if kind == "password" else collapse(first.get("value", ""))


def radio_group(radio: Element) -> list[Element]:
    if not (name := radio.get("name")):
        return [radio]
    form = next(radio.iterancestors("form"), radio.getroottree().getroot())
    named: list[Element] = form.xpath(".//input[@name = $name]", name=name)
    return [each for each in named if kind_of_control(each) == "radio"]


def label_of_control(control: Element) -> str:
    """The words of its `label`, which stands near it if it is not around it."""
    label = next(control.iterancestors("label"), None)
    if label is None and (own := control.get("id")):
        around = islice(control.iterancestors(), _LEVELS_SEARCHED)
        near = (each for outer in around for each in outer.iter("label"))
        label = next((each for each in near if each.get("for") == own), None)
    words = "" if label is None else visible_text(label, without=set(label.iter(*CONTROL_TAGS)))
    return words or collapse(control.get("aria-label", ""))


def _labels(boxes: list[Element]) -> str | None:
    return ", ".join(filter(None, map(_words_of_box, boxes))) or None


def _words_of_box(box: Element) -> str:
    words, after = label_of_control(box) or collapse(box.tail or ""), box.getnext()
    if not words and after is not None and after.tag in ("label", "span") and not after.get("for"):
        words = visible_text(after)
    return words or collapse(box.get("value", ""))


def _chosen_options(select: Element) -> list[Element]:
    options = list(select.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is not None:
        return chosen
    if chosen or select.get("size", "1").strip() not in ("", "0", "1"):
        return chosen[-1:]
    return [option for option in options if option.get("disabled") is None][:1]


def _option_text(option: Element) -> str:
    """An option's text, unless it is a prompt or a row of dashes that asks for a choice."""
    text = collapse(option.get("label") or "".join(option.itertext()))
    is_barred = option.get("disabled") is not None or option.get("hidden") is not None
    is_prompt = is_barred or not text[:1].isalnum() or text.endswith(("…", "..."))
    return "" if option.get("value") == "" and is_prompt else text
