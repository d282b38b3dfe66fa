"""The ways to name one element in a selector, each with the risk that it fails elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from rowpick.document.nodes import Element
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import HEADINGS, count_siblings
from rowpick.extract.non_text.icons import naming_class
from rowpick.extract.non_text.ratings import is_rating, rating_classes
from rowpick.extract.non_text.stars import stars_in
from rowpick.infer.page.class_names import NameRole, is_plain, role_of, stem_of
from rowpick.infer.page.index import PageIndex
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.words import words_of
from rowpick.infer.words.fields import VAGUE_WORDS, is_label_word

_TAG, _CLASS = WEIGHTS["risk.tags"], WEIGHTS["risk.classes"]
_ATTRIBUTE, _POSITION = WEIGHTS["risk.attributes"], WEIGHTS["risk.positions"]
_VAGUENESS = WEIGHTS["risk.vagueness"]
_KINDS_OF_TAG = {
    "h1": "main_heading",
    **dict.fromkeys((*HEADINGS[1:], "time", "address", "caption", "main"), "telling"),
    **dict.fromkeys(
        ("article", "img", "cite", "figcaption", "del", "ins", "blockquote"), "content"
    ),
    **dict.fromkeys(("a", "table", "dl", "ol", "dt", "dd", "li", "tr", "p"), "structural"),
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
_LABELLING_ATTRIBUTES = ("title", "aria-label", "data-title")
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
    """One step of a selector, such as `li.price`, which can be written as CSS or as XPath."""

    tag: str
    """An empty tag matches any."""
    risk: float
    classes: tuple[str, ...] = ()
    test: AttributeTest | None = None
    place: int = 0
    """The place among like siblings counts from 1, with -1 for the last and 0 for any."""
    vagueness: float = 0
    """It is up to 1 for a step that fits many things, and so needs a narrow scope."""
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
        if not (place := abs(self.place)):
            return True
        passed = count_siblings(element, self.tag or "*", preceding=self.place > 0, most=place)
        return passed == place - 1

    def all_in(self, index: PageIndex) -> list[Element]:
        """Find every element of the page that the step names, in document order."""
        if (key := self.css) not in index.matches:
            if self.classes:
                pool = index.by_class.get(self.classes[0], [])
            elif self.test and self.test.name == "id":
                pool = index.with_id
            else:
                pool = list(index.root.iter(self.tag or "*"))
            is_bare = not self.is_named and not self.place
            index.matches[key] = pool if is_bare else list(filter(self.matches, pool))
        return index.matches[key]


def tag_of(element: Element) -> str:
    """Give the tag, or nothing for one such as `o:p` that selectors cannot spell."""
    tag = str(element.tag)
    return tag if tag.isascii() and is_plain(tag) else ""


def bare_step(element: Element) -> SelectorStep:
    tag = tag_of(element)
    risk = _TAG.custom if "-" in tag else _TAG[_KINDS_OF_TAG.get(tag, "plain")]
    vagueness = 0 if tag in ("h1", "main") else min(risk - THRESHOLDS.precise_tag, 1)
    return SelectorStep(tag, risk, vagueness=vagueness)


def placed_step(element: Element) -> SelectorStep:
    tag = tag_of(element)
    if tag == "body":
        return bare_step(element)
    place = 1 + count_siblings(element, tag or "*", preceding=True)
    risk = _TAG.plain + _POSITION.position + _POSITION.each_place * min(place, 10)
    return SelectorStep(tag, risk, place=place)


def steps_for(element: Element, item_words: frozenset[str] | None = None) -> list[SelectorStep]:
    """Give the steps without a position, safest first. A detail page gives its `item_words`."""
    by_class = _class_steps(tag_of(element), element.get("class", ""))
    steps = [bare_step(element), *by_class, *_attribute_steps(element)]
    if item_words is not None:
        steps = [_on_detail_page(step, item_words) for step in steps]
    return sorted(steps, key=lambda step: step.risk)


def _on_detail_page(step: SelectorStep, item_words: frozenset[str]) -> SelectorStep:
    spelling = " ".join((*step.classes, step.test.value if step.test else ""))
    if not item_words.isdisjoint(words_of(spelling)):
        return replace(step, risk=step.risk + _CLASS.about_the_item)
    # With no other rows to check a position against, it may give a wrong value in silence,
    # whereas a generated name can only stop matching.
    is_generated = any(role_of(name) is NameRole.GENERATED for name in step.classes)
    return replace(step, risk=step.risk + _CLASS.generated_on_detail_page) if is_generated else step


def own_link_step(row: Element) -> SelectorStep | None:
    """Name the link that tells one item from all others, wherever it stands in its list."""
    addresses = (link.get("href", "") for link in row.iterdescendants("a"))
    address = max((each for each in addresses if len(each) < 200), key=len, default="")
    step = SelectorStep("a", _ATTRIBUTE.own_link, test=AttributeTest("href", "=", address))
    return step if address and address.isprintable() else None


def lasting_steps(element: Element, steps: list[SelectorStep]) -> list[SelectorStep]:
    """Leave out the steps that spell out an icon's value, since `.fa-check` finds no cross."""
    values = set(rating_classes(element))
    family = naming_class(element)
    if family is not None and not is_rating(element):
        values.add("".join(family))
    stars = stars_in(next(element.iterancestors(), element))
    if len(stars) > 1 and element in stars:
        # Each class of a star but the plainest may be the one that lights it.
        steps = [step for step in steps if set(step.classes) <= {"star"}]
    steps = [step for step in steps if values.isdisjoint(step.classes)]
    steps = [step for step in steps if not step.test or step.test.name not in _LABELLING_ATTRIBUTES]
    stems = (family[0] if family else "", *(re.sub(r"\d.*", "", each) for each in sorted(values)))
    for stem in dict.fromkeys(stems):
        if len(stem) > 2 and any(each.startswith(stem) and each != stem for each in values):
            test = AttributeTest("class", "*=", stem)
            steps.append(SelectorStep(tag_of(element), _CLASS.stem_of_value, test=test))
    return sorted(steps, key=lambda step: step.risk)


@lru_cache(maxsize=4096)
def _class_steps(tag: str, classes: str) -> list[SelectorStep]:
    names = [name for name in dict.fromkeys(classes.split()) if is_plain(name)]
    singles = sorted((_class_step(tag, name) for name in names), key=lambda step: step.risk)
    steps = singles[:_MOST_CLASSES]
    for stem in filter(None, map(stem_of, names)):
        test = AttributeTest("class", "*=", stem)
        steps.append(SelectorStep(tag, _CLASS.stem, test=test, is_specific=_names_a_field(stem)))
    for safer, other in combinations(singles[:3], 2):
        risk, vagueness = other.risk + _CLASS.second_class, safer.vagueness * other.vagueness / 2
        steps.append(SelectorStep(tag, risk, safer.classes + other.classes, vagueness=vagueness))
    return steps


def _class_step(tag: str, name: str) -> SelectorStep:
    role, words = role_of(name), words_of(name)
    is_vague = role is NameRole.MEANINGFUL and VAGUE_WORDS.issuperset(words)
    is_field = role is NameRole.MEANINGFUL and not is_vague and _names_a_field(name)
    spelling = {role.name.lower(): 1, "variant": "--" in name or name[-1].isdigit()}
    meaning = {"vague_words": is_vague, "names_a_field": is_field}
    risk = _CLASS.score({**spelling, "letter": len(name), **meaning})
    if role is not NameRole.MEANINGFUL:
        vagueness = _VAGUENESS.generated if role is NameRole.GENERATED else _VAGUENESS.fleeting
    elif is_vague:
        vagueness = _VAGUENESS.vague_words
    else:
        # A page has one `.product-title`, but may have a `.title` on every box.
        vagueness = (_VAGUENESS.field if is_field else _VAGUENESS.meaningful) / len(words)
    return SelectorStep(tag, risk, (name,), vagueness=vagueness, is_specific=is_field)


def _names_a_field(name: str) -> bool:
    return any(map(is_label_word, words_of(name)))


def _attribute_steps(element: Element) -> Iterator[SelectorStep]:
    for name, value in element.items():
        if name == "class" or not name.isascii() or not is_plain(name):
            continue
        for risk, operator, tested in _tests(name, value):
            test = AttributeTest(name, operator, tested)
            tag = "" if test.css[0] == "#" else tag_of(element)
            vagueness = _VAGUENESS.attribute * (risk > THRESHOLDS.vague_attribute)
            is_field = name == "itemprop" or _names_a_field(value)
            is_specific = is_field and risk < THRESHOLDS.lasting_name
            yield SelectorStep(tag, risk, test=test, vagueness=vagueness, is_specific=is_specific)


def _tests(name: str, value: str) -> Iterator[tuple[float, str, str]]:
    """Give the risk, the operator and the value of each way to test an attribute."""
    is_short = 0 < len(value) <= 60 and value.isprintable()
    if name == "id" and (control := _SERVER_CONTROL.fullmatch(value)):
        yield _ATTRIBUTE.server_control, "*=", control[1]
        is_numbered = re.search(r"ctl(?!00)|_\d", value)
        yield _ATTRIBUTE.numbered_server_id if is_numbered else _ATTRIBUTE.server_id, "=", value
    elif is_short and (name == "id" or _NAMING_ATTRIBUTE.fullmatch(name)):
        role = role_of(re.sub(r"[ :./]", "-", value) if name != "id" else value)
        if role is NameRole.MEANINGFUL or (name != "id" and role is NameRole.LAYOUT):
            yield _ATTRIBUTE.id if name == "id" else _ATTRIBUTE.naming, "=", value
        else:
            yield _CLASS[role.name.lower()] + _ATTRIBUTE.fleeting, "=", value
        if stem := stem_of(value):
            yield _ATTRIBUTE.stem, "^=", stem
    elif name in _DESCRIBING_ATTRIBUTES and is_short and not re.search(r"\d", value):
        # A tooltip is as often about the item as about the field.
        is_prose = name in _LABELLING_ATTRIBUTES and not all(map(is_label_word, words_of(value)))
        yield _ATTRIBUTE.prose if is_prose else _ATTRIBUTE.describing, "=", value
    elif name in _STYLING_ATTRIBUTES and is_short:
        yield _ATTRIBUTE.styling, "=", value
    elif name == "href" and (start := re.match(r"(mailto:|tel:)|/[a-z_-]{3,20}/(?=.)", value)):
        yield _ATTRIBUTE.link_scheme if start[1] else _ATTRIBUTE.link_folder, "^=", start[0]
    elif name.startswith("data-") and not re.search(r"\d|^data-v-", name):
        yield _ATTRIBUTE.presence, "", ""
