"""The ways to name one element, each with the risk that it fails on another page.

Risk has one scale everywhere: about 1 for a name that says what the element is, 2 for a bare
tag, and over 4 for a position or a generated name. A selector's risk grows with its steps'.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from rowpick.document.nodes import Element
from rowpick.infer.quoting import css_string, xpath_string
from rowpick.infer.vocabulary import Sort, is_plain, sort_of, stem_of, words_of

CLASS_RISK = {
    Sort.MEANINGFUL: 1.0,
    Sort.LAYOUT: 2.8,
    Sort.GENERATED: 4.2,
    Sort.NUMBERED: 5.0,
    Sort.STATE: 5.0,
}
POSITION_RISK = 2.4
_PLAIN_TAG_RISK = 2.0
_TELLING_TAGS = {
    "h1": 0.7,
    **dict.fromkeys(("h2", "h3", "h4", "h5", "h6", "time", "address", "caption", "main"), 1.2),
    **dict.fromkeys(("article", "img", "cite", "figcaption", "del", "ins", "blockquote"), 1.4),
    **dict.fromkeys(("a", "table", "dl", "ol", "dt", "dd", "li", "tr", "p"), 1.8),
}
# Attributes whose values name a role in the template, not a fact about the item.
_NAMING_ATTRIBUTE = re.compile(
    r"itemprop|property|data-(test|qa|cy|e2e|automation|auto|hook|ui|component|selenium)[\w-]*"
    r"|data-(label|th|field|stat|col|column|role|element|cel-widget)|slot|headers"
)
_DESCRIBING_ATTRIBUTES = ("role", "rel", "name", "itemtype", "aria-label", "data-title", "title")
_STYLING_ATTRIBUTES = ("align", "valign", "colspan", "width", "size", "color", "bgcolor")
_MOST_CLASSES = 4


class Test(NamedTuple):
    """A CSS attribute test. The operator is `=`, `^=`, `*=`, or empty for mere presence."""

    name: str
    operator: str = ""
    value: str = ""

    def holds(self, element: Element) -> bool:
        found = element.get(self.name)
        if found is None or not self.operator:
            return found is not None
        if self.operator == "=":
            return found == self.value
        return found.startswith(self.value) if self.operator == "^=" else self.value in found

    @property
    def css(self) -> str:
        if self[:2] == ("id", "=") and is_plain(self.value):
            return f"#{self.value}"
        return f"[{self.name}{self.operator}{css_string(self.value) if self.operator else ''}]"

    @property
    def xpath(self) -> str:
        form = {"": "@{}", "=": "@{}={}", "^=": "starts-with(@{}, {})", "*=": "contains(@{}, {})"}
        return form[self.operator].format(self.name, xpath_string(self.value))


@dataclass(frozen=True)
class Step:
    tag: str
    """Empty for any tag."""
    risk: float
    classes: tuple[str, ...] = ()
    test: Test | None = None
    place: int = 0
    """Among siblings of the same tag, from 1; -1 for the last, 0 for any."""

    @property
    def is_named(self) -> bool:
        return bool(self.classes or self.test)

    @property
    def css(self) -> str:
        names = "".join(f".{name}" for name in self.classes) + (self.test.css if self.test else "")
        among = "of-type" if self.tag else "child"
        places = {0: "", 1: f":first-{among}", -1: f":last-{among}"}
        return self.tag + names + places.get(self.place, f":nth-{among}({self.place})") or "*"

    @property
    def xpath(self) -> str:
        """Classes are tested as substrings, which reads better and is checked like any guess."""
        tests = [Test("class", "*=", name) for name in self.classes]
        conditions = [test.xpath for test in (*tests, self.test) if test]
        place = {0: "", -1: "[last()]"}.get(self.place, f"[{self.place}]")
        return (self.tag or "*") + place + "".join(f"[{each}]" for each in conditions)

    def matches(self, element: Element) -> bool:
        if self.tag and element.tag != self.tag:
            return False
        if self.classes and not set(element.get("class", "").split()).issuperset(self.classes):
            return False
        if self.test and not self.test.holds(element):
            return False
        return not self.place or _stands_at(element, self.tag or "*", self.place)


def _stands_at(element: Element, tag: str, place: int) -> bool:
    passed = 0
    for passed, _ in enumerate(element.itersiblings(tag, preceding=place > 0), 1):
        if passed >= abs(place):
            return False
    return passed == abs(place) - 1


def tag_of(element: Element) -> str:
    """Empty for a tag, such as `o:p`, that selectors cannot spell."""
    tag = str(element.tag)
    return tag if tag.isascii() and is_plain(tag) else ""


def bare_step(element: Element) -> Step:
    tag = tag_of(element)
    return Step(tag, 1.1 if "-" in tag else _TELLING_TAGS.get(tag, _PLAIN_TAG_RISK))


def placed_step(element: Element) -> Step:
    tag = tag_of(element)
    place = 1 + sum(1 for _ in element.itersiblings(tag or "*", preceding=True))
    return Step(tag, _PLAIN_TAG_RISK + POSITION_RISK + min(place, 10) / 10, place=place)


def last_step(element: Element) -> Step | None:
    step = Step(tag_of(element), _PLAIN_TAG_RISK + POSITION_RISK + 0.6, place=-1)
    return step if step.matches(element) else None


def steps_for(element: Element, item_words: frozenset[str] = frozenset()) -> list[Step]:
    """Steps without a position, safest first. Names made of `item_words` are this item's alone."""
    steps = [bare_step(element)]
    for step in (*_class_steps(element), *_attribute_steps(element)):
        spelling = " ".join((*step.classes, step.test.value if step.test else ""))
        is_items_own = not item_words.isdisjoint(words_of(spelling))
        steps.append(replace(step, risk=step.risk + 2.5) if is_items_own else step)
    return sorted(steps, key=lambda step: step.risk)


def own_link_step(row: Element) -> Step | None:
    """A step to the link that tells one item from all others, wherever it stands in its list."""
    addresses = (link.get("href", "") for link in row.iterdescendants("a"))
    address = max((each for each in addresses if len(each) < 200), key=len, default="")
    return (
        Step("a", 3.5, test=Test("href", "=", address))
        if address.isprintable() and address
        else None
    )


def class_risk(name: str) -> float:
    is_variant = "--" in name or name[-1].isdigit()
    return CLASS_RISK[sort_of(name)] + 0.5 * is_variant + len(name) / 200


def _class_steps(element: Element) -> Iterator[Step]:
    tag = tag_of(element)
    names = [name for name in dict.fromkeys(element.get("class", "").split()) if is_plain(name)]
    best = sorted(names, key=class_risk)[:_MOST_CLASSES]
    for name in best:
        yield Step(tag, class_risk(name), (name,))
        if stem := stem_of(name):
            yield Step(tag, 1.7, test=Test("class", "*=", stem))
    for pair in combinations(best[:3], 2):
        yield Step(tag, max(map(class_risk, pair)) + 0.6, pair)


def _attribute_steps(element: Element) -> Iterator[Step]:
    tag = tag_of(element)
    for name, value in element.items():
        if name != "class" and name.isascii() and is_plain(name):
            for risk, test in _tests(name, value):
                yield Step("" if test.css[0] == "#" else tag, risk, test=test)


def _tests(name: str, value: str) -> Iterator[tuple[float, Test]]:
    is_short = 0 < len(value) <= 60 and value.isprintable()
    if is_short and (name == "id" or _NAMING_ATTRIBUTE.fullmatch(name)):
        sort = sort_of(re.sub(r"[ :./]", "-", value) if name != "id" else value)
        is_lasting = sort is Sort.MEANINGFUL or (name != "id" and sort is Sort.LAYOUT)
        lasting_risk = 0.8 if name == "id" else 0.6
        yield lasting_risk if is_lasting else CLASS_RISK[sort] + 0.5, Test(name, "=", value)
        if stem := stem_of(value):
            yield 1.7, Test(name, "^=", stem)
    elif name in _DESCRIBING_ATTRIBUTES and is_short and not re.search(r"\d", value):
        yield 3.2 if "title" in name or "label" in name else 1.6, Test(name, "=", value)
    elif name in _STYLING_ATTRIBUTES and is_short:
        yield 3.4, Test(name, "=", value)
    elif name == "href" and (start := re.match(r"mailto:|tel:|/[a-z_-]{3,20}/(?=.)", value)):
        yield 1.2 if start[0][-1] == ":" else 2.4, Test(name, "^=", start[0])
    elif name.startswith("data-") and not re.search(r"\d|^data-v-", name):
        yield 2.3, Test(name)
