"""A script's numbered pager, read by how it changes, whatever its elements and their names."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import lineage, normalized, shown_elements, text_of
from rowpick.infer.pagination.likely_controls import caption_of, is_off, usable_controls
from rowpick.infer.selectors.steps import AttributeTest, bare_step
from rowpick.infer.words import pagination as words

_LEVELS = 4
_LONGEST_TEXT = 200
_IS_NUMBER = "(. > 0 or @value > 0)"


class Pager:
    """The numbers around a control. It is empty where there are none."""

    def __init__(self, control: Element | None) -> None:
        self.numbers: dict[int, Element] = {}
        self._box = control
        for box in islice(control.iterancestors(), _LEVELS) if control is not None else ():
            if len(text_of(box)) > _LONGEST_TEXT:
                break
            numbers = dict(_numbers_in(box))
            if any(number + 1 in numbers for number in numbers):
                self.numbers, self._box = numbers, box
                break

    def later_in(self, document: Document, control: Element | None) -> "Pager":
        """The same pager after a click, by a control that it has there or else by its place."""
        if control is None and self._box is not None:
            path = f"{self._box.getroottree().getpath(self._box)}/*"
            control = next(iter(document.root.xpath(path)), None) if ":" not in path else None
        return Pager(control)

    def has_skipped_to(self, later: "Pager") -> bool:
        """After one step, two neighbours look otherwise: the old present page and the new."""
        if len(self.numbers) < 3 or not later.numbers:
            return False
        both = self.numbers.keys() & later.numbers.keys()
        changed = {n for n in both if _looks(self.numbers[n]) != _looks(later.numbers[n])}
        is_unmarked = not changed and both == self.numbers.keys()
        return not is_unmarked and not any(number + 1 in changed for number in changed)

    def end_of_run(self, number: int) -> int:
        while number + 1 in self.numbers:
            number += 1
        return number

    def control_after(self, number: int, document: Document) -> Element | None:
        """Give what the pager offers next after the number, unless that leads back or far off."""
        if self._box is None or number not in self.numbers:
            return None
        label = self.numbers[number]
        inside = list(dropwhile(lambda each: each is not label, self._box.iter("*")))
        like = [each for each in inside if each.tag == label.tag]
        for control in filter(set(inside).__contains__, usable_controls(document, like)):
            if label not in lineage(control):
                return None if words.SAYS_ELSEWHERE.search(caption_of(control)) else control
        return None

    def after_the_mark(self, control: Element, number: int) -> Iterator[str]:
        """Give selectors for the next number, on a pager whose present page is `number`.

        Whatever a site calls the mark of its present page, the number before lacks it.
        """
        if number not in self.numbers or number - 1 not in self.numbers:
            return
        own = "@value" if control.tag == "input" else "."
        pairs = (islice(lineage(self.numbers[each]), 2) for each in (number, number - 1))
        for present, other in zip(*pairs, strict=False):
            value = "@value" if present.tag == "input" else "."
            for step in _steps_that_tell(present, other):
                mark = f"//{step}[{value} > 0]"
                is_next = f"{own} - 1 = preceding::{step}[{value} > 0][1]/{value}".removesuffix(
                    "/."
                )
                yield f"{mark}/following::{bare_step(control).xpath}[1][{is_next}]"


def next_block_selector(control: Element) -> str:
    """Give XPath for a link to the next block. Its twin that leads back follows no number."""
    caption = control.get("value", "") if control.tag == "input" else normalized(control)
    if lasting := max(re.split(r"\d+", caption), key=len).strip():
        test = f"contains({'@value' if control.tag == 'input' else '.'}, {xpath_string(lasting)})"
    else:
        test = "not(normalize-space())"
    neighbour = f"ancestor-or-self::*[position() < 3]/preceding-sibling::*[1][{_IS_NUMBER}]"
    return f"//{bare_step(control).xpath}[{test}][{neighbour}]"


def _numbers_in(box: Element) -> Iterator[tuple[int, Element]]:
    for element in shown_elements(box):
        is_button = element.tag == "input" and element.get("type") in ("submit", "button")
        text = element.get("value", "") if is_button else "" if len(element) else text_of(element)
        if re.fullmatch(r"[0-9]{1,5}", text) and element.tag != "option":
            same = (each for each in islice(lineage(element), 3) if text_of(each) == text)
            yield int(text), next((each for each in same if each.tag in ("a", "button")), element)


def _looks(label: Element) -> object:
    own = (each for each in islice(lineage(label), 3) if len(each) <= 1)
    return [(each.tag, sorted(each.items()), is_off(each)) for each in own]


def _steps_that_tell(own: Element, other: Element) -> Iterator[str]:
    tag = bare_step(own).xpath
    for name in own.get("class", "").split():
        if name not in other.get("class", ""):
            yield f"{tag}[{AttributeTest('class', '*=', name).xpath}]"
    for name, value in own.items():
        is_plain = re.fullmatch(r"[a-z-]+", name) and name != "class"
        is_lasting = name == "style" or not re.search(r"\d", value)
        if is_plain and is_lasting and value != other.get(name):
            yield f"{tag}[{AttributeTest(name, '=', value).xpath}]"
    if own.tag != other.tag:
        yield f"{tag}[../{bare_step(other).xpath}]"
