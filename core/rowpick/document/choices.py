"""What tabs, swatches, radio buttons and drop-downs offer, and which of it is chosen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from rowpick.document.nodes import Data, Element, Node, element_of
from rowpick.document.visible_text import collapse, is_hidden, visible_text

_STATED_ON = {
    *((f"aria-{name}", "true") for name in ("selected", "checked", "pressed")),
    *(("data-state", value) for value in ("active", "checked", "on")),
}
_CLASS_FOR_ON = re.compile(r"(?<![a-z])(?<!not-)(active|selected|current|checked|chosen|on)$", re.I)
_CLASS_FOR_DISABLED = re.compile(r"(?<![a-z:])disabled$", re.I)
_PROMPT = re.compile(
    r"^[-–—\s]*$|^[-–—]+ ?\D.*[-–—]$|(…|\.\.\.|:)$|^(please |bitte |veuillez |por favor,? )?"
    r"(choose|select|pick an?|choisi\w+|s[eé]lec+ion+\w+|selezion\w+|scegli|elige|escolha|kies"
    r"|selecteer|välj|vælg|velg|wybierz|vyberte|выберите)\b|wählen\b|seçin|選択|选择|선택",
    re.I,
)
_VALUES = ("value", "data-value", "href")
_NAMES = ("aria-label", "title", "alt", "data-label", "data-value", "value")


@dataclass(frozen=True)
class Choice:
    """A choice is one tab, swatch, radio button or option. It is known by its label and value."""

    label: str
    value: str | None
    element: Element = field(compare=False)
    parts: tuple[Element, ...] = field(compare=False)
    """The elements that may show its state: its own, its wrappers, and a label's box."""

    @property
    def is_option(self) -> bool:
        return self.element.tag == "option"

    @property
    def is_stated_on(self) -> bool:
        """Whether it is chosen by the markup's own word, which a class is not."""
        if self.is_option:
            return self.element.get("selected") is not None
        return any(
            each.get("checked") is not None or not _STATED_ON.isdisjoint(each.items())
            for each in self.parts
        )

    @property
    def is_on(self) -> bool:
        is_current = any(each.get("aria-current", "false") != "false" for each in self.parts)
        return self.is_stated_on or is_current or any(map(_CLASS_FOR_ON.search, self.classes))

    @property
    def is_disabled(self) -> bool:
        around = self.element.iterancestors("optgroup", "fieldset")
        return any(map(_CLASS_FOR_DISABLED.search, self.classes)) or any(
            each.get("disabled") is not None or each.get("aria-disabled") == "true"
            for each in chain(self.parts, around)
        )

    @property
    def classes(self) -> frozenset[str]:
        return frozenset(name for each in self.parts for name in each.get("class", "").split())

    @property
    def is_shown(self) -> bool:
        """A radio button is often hidden behind its label."""
        labels = (each for each in self.parts if each.tag == "label")
        return any(map(is_shown, (self.element, *labels)))


def is_shown(element: Element) -> bool:
    return not any(map(is_hidden, chain((element,), element.iterancestors())))


def elements_among(matches: Sequence[Node]) -> list[Element]:
    return list(dict.fromkeys(element_of(each) for each in matches if not isinstance(each, Data)))


def choices_among(matches: Sequence[Node], *, is_menu: bool = False) -> list[Choice]:
    """The choices that a selector's matches stand for, less placeholders and disabled ones.

    `is_menu` says that they are the options of a drop-down that a script draws.
    """
    elements = elements_among(matches)
    lists = [each for each in elements if each.tag == "select"]
    if lists:
        elements = list(next(filter(is_shown, lists), lists[0]).iter("option"))
    choices = []
    for place, element in enumerate(elements):
        parts = tuple(_parts_of(element, elements))
        values = (each.get(name) for name in _VALUES for each in parts)
        value = next((each for each in values if each is not None), None)
        choice = Choice(_label_of(parts) or str(place + 1), value, element, parts)
        if (is_menu or choice.is_option) and _is_placeholder(choice, place):
            continue
        # A tab is often disabled because it is the one that is open.
        if not choice.is_disabled or (choice.is_on and not choice.is_option and not is_menu):
            choices.append(choice)
    return choices


def _is_placeholder(choice: Choice, place: int) -> bool:
    element = choice.element
    if choice.value == "" or (choice.is_option and is_hidden(element)):
        return True
    text = _label_of(choice.parts[:1])
    return not text or (place == 0 and (choice.value == "-1" or bool(_PROMPT.search(text))))


def _parts_of(element: Element, all_matches: Sequence[Element]) -> Iterator[Element]:
    yield from element.iter("*")
    if element.tag == "option":
        return
    if element.tag == "label" and element.get("for"):
        yield from element.xpath("//input[@id = $name]", name=element.attrib["for"])
    if element.tag == "input" and element.get("id"):
        yield from element.xpath("//label[@for = $name]", name=element.attrib["id"])
    inner = element
    for outer in element.iterancestors():
        is_wrapper = outer.tag in ("label", "li") or len(outer) == 1
        if not is_wrapper or len(all_matches) == 1:
            return
        siblings = (each for child in outer if child is not inner for each in child.iter("*"))
        if any(each in all_matches for each in siblings):
            return
        yield (inner := outer)


def _label_of(parts: Sequence[Element]) -> str:
    """Its text, or else its accessible name."""
    element, labels = parts[0], [each for each in parts if each.tag == "label"]
    if element.tag == "option":
        return collapse(element.get("label") or "".join(element.itertext()))
    naming = [
        found
        for name in element.get("aria-labelledby", "").split()
        for found in element.xpath("//*[@id = $name]", name=name)
    ]
    texts = chain(
        (visible_text(each) for each in (element, *labels)),
        (visible_text(each, hidden=True) for each in (*naming, element, *labels)),
        (collapse(each.get(name, "")) for name in _NAMES for each in parts),
        [collapse(element.tail or "")] if element.tag == "input" else (),
    )
    return next(filter(None, texts), "")
