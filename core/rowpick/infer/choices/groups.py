"""The tabs, swatches, radio buttons and drop-downs of a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from rowpick.document.caching import per_document
from rowpick.document.choices import Choice, choices_among, is_shown
from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import common_ancestor, lineage
from rowpick.document.visible_text import visible_text
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.infer.words.choices import OF_A_PAGER_OR_SLIDES, TABS

_LONGEST_LABEL = 60
_MOST_TABS = 60
_LEVELS_AROUND = 4
_MARKED = (
    "//*[@aria-selected='true' or @aria-pressed='true' or @aria-current or contains(@class,"
    " 'ctive') or contains(@class, 'elected') or contains(@class, 'current')]"
)
_OPENERS = (
    "//*[not(self::select)][@role='combobox' or @aria-haspopup='listbox' or @aria-haspopup='menu'"
    " or @aria-haspopup='true' or @data-toggle='dropdown' or @data-bs-toggle='dropdown']"
)
_DRAWN = re.compile(r"select|drop|chosen|combo", re.I)
_OPTIONS = ".//*[@role='option' or starts-with(@role, 'menuitem')]"


class Kind(StrEnum):
    """Each value is what the user is told that a group's choices are."""

    TABS = "tabs"
    BUTTONS = "choices"
    OPTIONS = "options"


@dataclass(frozen=True, eq=False)
class ChoiceGroup:
    """A group is one control with several choices, of which the page shows one at a time."""

    kind: Kind
    elements: Sequence[Element]
    """What the step's selector has to match. A drop-down may have none until it is opened."""
    box: Element
    """The part of the page in which a click means this group."""
    opener: Element | None = None
    select: Element | None = None
    """The hidden `select` that a drawn drop-down stands for, which knows its choices."""

    @cached_property
    def choices(self) -> list[Choice]:
        if self.select is not None:
            return choices_among([self.select])
        return choices_among(self.elements, is_menu=self.opener is not None)

    @property
    def is_menu(self) -> bool:
        """Whether it is declared as a menu of commands, and not as a list to choose from."""
        if self.opener is None or self.opener.get("role") == "combobox":
            return False
        return self.opener.get("aria-haspopup") in ("true", "menu")

    def holds(self, node: TreeNode) -> bool:
        around = set(lineage(element_of(node)))
        if self.kind is Kind.OPTIONS:
            return self.box in around or not around.isdisjoint(self.elements)
        return any(part in around for choice in self.choices for part in choice.parts)


@per_document
def choice_groups(document: Document) -> list[ChoiceGroup]:
    """Finds the groups that the markup declares, or of which one choice is marked as open."""
    if document.format != "html":
        return []
    root, groups, taken = document.root, [], set[Element]()
    for group in (*_drawn_lists(root), *_lists(root), *_declared(root), *_marked(document)):
        is_new = group.box not in taken and taken.isdisjoint(group.elements)
        has_several = len(group.choices) > 1 or (group.opener is not None and not group.elements)
        if is_new and has_several and is_shown(group.box):
            groups.append(group)
            taken.update((group.box, *group.elements))
            taken.update(() if group.select is None else [group.select])
    return groups


def group_at(document: Document, node: TreeNode) -> ChoiceGroup | None:
    """The group that a click means. Buttons side by side are one, even if none is marked."""
    found = next((each for each in choice_groups(document) if each.holds(node)), None)
    button = next((each for each in islice(lineage(node), 3) if each.tag == "button"), None)
    if found is None and button is not None and len(alike := alike_beside(button)) > 2:
        return _row_of(alike, document)
    return found


def alike_beside(element: Element) -> list[Element]:
    """The element and those that stand as it does in its siblings, or in its wrapper's."""
    for depth, own in enumerate(islice(lineage(element), _LEVELS_AROUND)):
        parent = own.getparent()
        siblings = [] if parent is None else [each for each in parent if each.tag == own.tag]
        if len(siblings) > 1:
            path = "/".join(["."] + ["*"] * depth)
            inner = ([e for e in each.xpath(path) if e.tag == element.tag] for each in siblings)
            return [each[0] for each in inner if len(each) == 1]
        if parent is not None and visible_text(parent) != visible_text(own):
            break
    return [element]


def names_around(element: Element, levels: int = 2) -> str:
    """What the markup calls an element and those around it, with `camelCase` split."""
    keys = ("id", "class", "name", "aria-label", "title", "data-testid")
    names = (each.get(key, "") for each in islice(lineage(element), levels + 1) for key in keys)
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(names))


def _lists(root: Element) -> Iterator[ChoiceGroup]:
    for each in root.iter("select"):
        # A script that draws a list of its own hides this one, and puts its own behind it.
        after = each.getnext()
        is_replaced = (
            after is not None and not is_shown(each) and _DRAWN.search(names_around(after, 0))
        )
        yield ChoiceGroup(
            Kind.OPTIONS, [each], after if is_replaced and after is not None else each
        )


def _drawn_lists(root: Element) -> Iterator[ChoiceGroup]:
    for control in root.xpath(_OPENERS):
        opener = control
        if control.tag == "input":
            shown = (each for each in islice(lineage(control), _LEVELS_AROUND) if _says_it(each))
            opener = next(shown, control)
        options = _options_of(control)
        is_search_box = opener is control and control.get("readonly") is None
        if control.tag == "input" and is_search_box and not options:
            continue
        # The page may listen only to the drawn list, so that is used in the hidden one's place.
        box = _box_of(opener)
        selects = (each for each in (box.getprevious(), *box.iter("select")) if each is not None)
        select = next((each for each in selects if each.tag == "select" and len(each) > 1), None)
        yield ChoiceGroup(Kind.OPTIONS, options, box, opener, select)


def _says_it(element: Element) -> bool:
    """Whether it shows a drop-down's value, and is not so large as to hold its label too."""
    return element.find(".//label") is None and 0 < len(visible_text(element)) < _LONGEST_LABEL


def _box_of(opener: Element) -> Element:
    for outer in islice(lineage(opener), _LEVELS_AROUND):
        before = outer.getprevious()
        is_behind = before is not None and before.tag == "select"
        if is_behind and before is not None and (not is_shown(before) or before.get("aria-hidden")):
            return outer
    return opener


def _options_of(control: Element) -> list[Element]:
    named = f"{control.get('aria-controls', '')} {control.get('aria-owns', '')}".split()
    menus = [menu for name in named for menu in control.xpath("//*[@id = $name]", name=name)]
    after = control.getnext()
    menus += [after] if after is not None and not is_shown(after) else []
    for menu in (*menus, *([] if named else control.xpath(".//*[@role='listbox']"))):
        if options := menu.xpath(_OPTIONS) or menu.xpath(".//a | .//button"):
            return list(options)
    return []


def _declared(root: Element) -> Iterator[ChoiceGroup]:
    members: dict[tuple[Kind, object], list[Element]] = {}
    for each in root.xpath("//*[@role='tab' or @role='radio' or self::input[@type='radio']]"):
        is_tab = each.get("role") == "tab"
        lists = each.xpath("ancestor::*[@role='tablist' or @role='radiogroup'][1]")
        by_name = each.get("name") and (next(each.iterancestors("form"), None), each.get("name"))
        owner = by_name or (lists or alike_beside(each))[0]
        members.setdefault((Kind.TABS if is_tab else Kind.BUTTONS, owner), []).append(each)
    for (kind, _), elements in members.items():
        if _are_choices(elements):
            yield ChoiceGroup(kind, elements, _around(elements))


def _marked(document: Document) -> Iterator[ChoiceGroup]:
    for each in document.root.xpath(_MARKED):
        if len(each) > _LEVELS_AROUND or len("".join(each.itertext()).strip()) > _LONGEST_LABEL:
            continue
        alike = alike_beside(each)
        if 1 < len(alike) <= _MOST_TABS and (group := _row_of(alike, document)):
            on = [choice for choice in group.choices if choice.is_on]
            if len(on) == 1 and on[0].element is each:
                yield group


def _row_of(alike: list[Element], document: Document) -> ChoiceGroup | None:
    box = _around(alike)
    is_tabs = bool(TABS.search(names_around(alike[0])))
    links = [link.get("href", "") for each in alike for link in each.iter("a")]
    own = urlsplit(document.url).path
    paths = [re.split("[?#]", link)[0] for link in links if not link.startswith("javascript:")]
    leads_away = any(path and not path.endswith(own) for path in paths)
    has_addresses = any(link and not link.startswith(("#", "javascript:")) for link in links)
    # Links to other pages are the site's navigation, unless they are drawn as tabs of this one.
    if (has_addresses and not is_tabs) or (leads_away and box.xpath("ancestor-or-self::nav")):
        return None
    if box.tag in ("select", "optgroup", "tr", "tbody") or not _are_choices(alike):
        return None
    is_swatches = "swatch" in names_around(alike[0]).lower()
    return ChoiceGroup(Kind.TABS if is_tabs and not is_swatches else Kind.BUTTONS, alike, box)


def _are_choices(elements: Sequence[Element]) -> bool:
    if len(elements) < 2 or OF_A_PAGER_OR_SLIDES.search(names_around(elements[0], 3)):
        return False
    labels = [each.label for each in choices_among(elements)]
    # A pager counts from 1, and so do the dots of a slide show.
    counts = "1" in labels[:2] and "2" in labels[:3]
    if counts or any(len(label) > _LONGEST_LABEL for label in labels):
        return False
    return not any(each.get("role") != "tab" and unsafe_click(each) for each in elements)


def _around(elements: Sequence[Element]) -> Element:
    return common_ancestor((elements[0], elements[-1]))
