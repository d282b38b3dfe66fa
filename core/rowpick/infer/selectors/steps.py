"""The ways to name one element, each with the risk that it fails on another page.

Risk has one scale everywhere: about 1 for a name that says what the element is, 2 for a bare
tag, and over 4 for a position or a generated name. A selector's risk grows with its steps'.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rowpick.document.css import css_string
from rowpick.document.nodes import Element
from rowpick.document.xpath import xpath_string
from rowpick.infer.page.class_names import NameRole, is_plain, role_of, stem_of, words_of
from rowpick.infer.words.fields import VAGUE_WORDS, is_label_word

_CLASS_RISK = {
    NameRole.MEANINGFUL: 1.2,
    NameRole.LAYOUT: 2.8,
    NameRole.GENERATED: 5.0,
    NameRole.NUMBERED: 7.0,
    NameRole.STATE: 6.0,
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
# ASP.NET puts a control's place in the page before the name that its author gave it.
_SERVER_CONTROL = re.compile(r"\w*ctl\d+\w*(_[A-Za-z]{4,}[A-Za-z0-9]*)(_\d+)?")
_MOST_CLASSES = 4


class AttributeTest(NamedTuple):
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
class SelectorStep:
    tag: str
    """Empty for any tag."""
    risk: float
    classes: tuple[str, ...] = ()
    test: AttributeTest | None = None
    place: int = 0
    """Among siblings of the same tag, from 1; -1 for the last, 0 for any."""

    vagueness: float = 0
    """Up to 1, for a step that fits many things and so needs a narrow scope."""
    is_specific: bool = False
    """Whether it names a field, as `.price` does and `.value` does not."""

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
        tests = [AttributeTest("class", "*=", name) for name in self.classes]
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


def bare_step(element: Element) -> SelectorStep:
    tag = tag_of(element)
    risk = 1.1 if "-" in tag else _TELLING_TAGS.get(tag, _PLAIN_TAG_RISK)
    return SelectorStep(tag, risk, vagueness=0 if tag in ("h1", "main") else min(risk - 0.9, 1))


def placed_step(element: Element) -> SelectorStep:
    tag = tag_of(element)
    if tag == "body":
        return bare_step(element)
    place = 1 + sum(1 for _ in element.itersiblings(tag or "*", preceding=True))
    return SelectorStep(tag, _PLAIN_TAG_RISK + POSITION_RISK + min(place, 10) / 10, place=place)


def last_step(element: Element) -> SelectorStep | None:
    step = SelectorStep(tag_of(element), _PLAIN_TAG_RISK + POSITION_RISK + 0.6, place=-1)
    return step if step.matches(element) else None


def steps_for(element: Element, item_words: frozenset[str] | None = None) -> list[SelectorStep]:
    """Steps without a position, safest first. `item_words` is given for a detail page."""
    steps = [bare_step(element), *_class_steps(element), *_attribute_steps(element)]
    if item_words is not None:
        steps = [_on_detail_page(step, item_words) for step in steps]
    return sorted(steps, key=lambda step: step.risk)


def _on_detail_page(step: SelectorStep, item_words: frozenset[str]) -> SelectorStep:
    spelling = " ".join((*step.classes, step.test.value if step.test else ""))
    if not item_words.isdisjoint(words_of(spelling)):
        return replace(step, risk=step.risk + 2.5)
    # With no other rows to check a position against, it may give a wrong value in silence,
    # whereas a generated name can only stop matching.
    is_generated = any(role_of(name) is NameRole.GENERATED for name in step.classes)
    return replace(step, risk=step.risk - 1.6) if is_generated else step


def own_link_step(row: Element) -> SelectorStep | None:
    """A step to the link that tells one item from all others, wherever it stands in its list."""
    addresses = (link.get("href", "") for link in row.iterdescendants("a"))
    address = max((each for each in addresses if len(each) < 200), key=len, default="")
    return (
        SelectorStep("a", 3.5, test=AttributeTest("href", "=", address))
        if address.isprintable() and address
        else None
    )


def _class_steps(element: Element) -> list[SelectorStep]:
    return _steps_by_class(tag_of(element), element.get("class", ""))


@lru_cache(maxsize=4096)
def _steps_by_class(tag: str, classes: str) -> list[SelectorStep]:
    names = [name for name in dict.fromkeys(classes.split()) if is_plain(name)]
    singles = sorted((_class_step(tag, name) for name in names), key=lambda step: step.risk)
    singles = singles[:_MOST_CLASSES]
    stems = [
        SelectorStep(
            tag, 1.7, test=AttributeTest("class", "*=", stem), is_specific=_names_a_field(stem)
        )
        for name in names
        if (stem := stem_of(name))
    ]
    pairs = [
        SelectorStep(
            tag, b.risk + 0.5, a.classes + b.classes, vagueness=a.vagueness * b.vagueness / 2
        )
        for a, b in combinations(singles[:3], 2)
    ]
    return singles + stems + pairs


def _class_step(tag: str, name: str) -> SelectorStep:
    sort = role_of(name)
    risk = _CLASS_RISK[sort] + 0.5 * ("--" in name or name[-1].isdigit()) + len(name) / 200
    if sort is not NameRole.MEANINGFUL:
        return SelectorStep(
            tag, risk, (name,), vagueness=0.1 if sort is NameRole.GENERATED else 0.8
        )
    words = words_of(name)
    if VAGUE_WORDS.issuperset(words):
        return SelectorStep(tag, risk + 0.3, (name,), vagueness=0.7)
    if _names_a_field(name):
        # A page has one `.product-title`, but may have a `.title` on every box.
        return SelectorStep(tag, risk - 0.3, (name,), vagueness=0.2 / len(words), is_specific=True)
    return SelectorStep(tag, risk, (name,), vagueness=0.3 / len(words or name))


def _names_a_field(name: str) -> bool:
    return any(map(is_label_word, words_of(name)))


def _attribute_steps(element: Element) -> Iterator[SelectorStep]:
    for name, value in element.items():
        if name != "class" and name.isascii() and is_plain(name):
            for risk, test in _tests(name, value):
                yield SelectorStep(
                    "" if test.css[0] == "#" else tag_of(element),
                    risk,
                    test=test,
                    vagueness=0.6 * (risk > 2),
                    is_specific=risk < 1.5 and (name == "itemprop" or _names_a_field(value)),
                )


def _tests(name: str, value: str) -> Iterator[tuple[float, AttributeTest]]:
    is_short = 0 < len(value) <= 60 and value.isprintable()
    if name == "id" and (control := _SERVER_CONTROL.fullmatch(value)):
        yield 1.1, AttributeTest(name, "*=", control[1])
        yield 4 if re.search(r"ctl(?!00)|_\d", value) else 1.3, AttributeTest(name, "=", value)
    elif is_short and (name == "id" or _NAMING_ATTRIBUTE.fullmatch(name)):
        sort = role_of(re.sub(r"[ :./]", "-", value) if name != "id" else value)
        is_lasting = sort is NameRole.MEANINGFUL or (name != "id" and sort is NameRole.LAYOUT)
        lasting_risk = 0.8 if name == "id" else 0.6
        yield (
            lasting_risk if is_lasting else _CLASS_RISK[sort] + 0.5,
            AttributeTest(name, "=", value),
        )
        if stem := stem_of(value):
            yield 1.7, AttributeTest(name, "^=", stem)
    elif name in _DESCRIBING_ATTRIBUTES and is_short and not re.search(r"\d", value):
        # A tooltip is as often about the item as about the field.
        is_prose = ("title" in name or "label" in name) and not all(
            map(is_label_word, words_of(value))
        )
        yield 5.5 if is_prose else 1.6, AttributeTest(name, "=", value)
    elif name in _STYLING_ATTRIBUTES and is_short:
        yield 3.4, AttributeTest(name, "=", value)
    elif name == "href" and (start := re.match(r"mailto:|tel:|/[a-z_-]{3,20}/(?=.)", value)):
        yield 1.2 if start[0][-1] == ":" else 2.4, AttributeTest(name, "^=", start[0])
    elif name.startswith("data-") and not re.search(r"\d|^data-v-", name):
        yield 2.3, AttributeTest(name)
