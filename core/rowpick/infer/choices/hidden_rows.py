"""Telling the choices that show other rows from those that sort, translate or lead elsewhere."""

import re
from collections.abc import Sequence
from itertools import islice

from rowpick.document.choices import Choice, is_shown
from rowpick.document.nodes import Document, Element
from rowpick.document.tree import lineage
from rowpick.infer.choices.groups import ChoiceGroup, Kind, choice_groups, names_around
from rowpick.infer.choices.steps import caption_of
from rowpick.infer.words.choices import (
    CURRENCY,
    EVERYTHING,
    LANGUAGE,
    OF_A_LAYOUT,
    OF_AN_ORDER,
    SETTING,
)

_FRAME_TAGS = ("header", "footer", "aside", "dialog")
_FRAME_ROLES = ("banner", "contentinfo", "search", "dialog", "menubar")
_LARGEST_PAGE_SIZE = 1000
_BOXES = (
    "ancestor::form[1]//*[self::textarea or self::input[not(@type) or @type='text'"
    " or @type='search' or @type='email' or @type='password' or @type='tel']][not(@role)]"
)


def groups_with_more(document: Document, rows: Sequence[Element]) -> list[ChoiceGroup]:
    """The groups whose other choices seem to hold rows that these are not, the nearest first."""
    if not rows:
        return []
    around, taken = list(lineage(rows[0])), set(rows)
    found = []
    for group in choice_groups(document):
        own = list(lineage(group.box if group.kind is Kind.OPTIONS else group.elements[0]))
        if not taken.isdisjoint(own) or own[0] in around:
            continue
        shared = next((each for each in own if each in around), None)
        if shared is None or _is_in_the_frame(own[: own.index(shared)], group, shared):
            continue
        is_before = shared.index(own[own.index(shared) - 1]) < shared.index(
            around[around.index(shared) - 1]
        )
        if is_before and _selects_content(group) and _hides_rows(group, rows):
            found.append((around.index(shared), group))
    return [group for _, group in sorted(found, key=lambda each: each[0])]


def variant_groups(document: Document) -> list[ChoiceGroup]:
    """The sizes, colours and the like of the one item that a page is about."""
    found = []
    for group in choice_groups(document):
        own = list(lineage(group.box))
        is_content = not _is_in_the_frame(own, group, document.root) and group.kind is not Kind.TABS
        if is_content and not _is_a_setting(group) and not _has_other_boxes(group, is_item=True):
            found.append(group)
    return found


def _is_in_the_frame(own: Sequence[Element], group: ChoiceGroup, shared: Element) -> bool:
    """Whether it belongs to the site's header, footer or menus, and not to this page's content."""
    is_in_content = any(each.tag in ("main", "section", "article") for each in lineage(shared))
    for each in own:
        is_bar = "navbar" in each.get("class", "").split()
        is_menu = each.tag == "nav" or each.get("role") == "navigation" or is_bar
        if is_menu and group.kind is not Kind.TABS and _links_in(group):
            return True
        is_frame = each.tag in _FRAME_TAGS or each.get("role") in _FRAME_ROLES
        is_frame = is_frame or each.get("id") in ("header", "footer") or is_bar
        if is_frame and not is_in_content and (each.tag != "aside" or group.kind is Kind.TABS):
            return True
    return False


def _links_in(group: ChoiceGroup) -> list[str]:
    return [link.get("href", "") for each in group.elements for link in each.iter("a")]


def _selects_content(group: ChoiceGroup) -> bool:
    if _is_a_setting(group) or _has_other_boxes(group, is_item=False):
        return False
    if group.opener is not None and group.is_menu:
        # A menu of commands, such as "Share", looks the same, but does not show one of its entries.
        shown = " ".join(group.opener.itertext())
        if not any(each.is_on or each.label in shown for each in group.choices):
            return False
    values = [each.value or "" for each in group.choices]
    is_way_out = group.kind is Kind.OPTIONS and all(
        re.match(r"(https?:|/)[^?]*$", value) for value in values
    )
    return not (values and is_way_out)


def _has_other_boxes(group: ChoiceGroup, *, is_item: bool) -> bool:
    """A choice beside a box to type in is a search's scope, or part of some other form."""
    forms = list(islice(group.box.iterancestors("form"), 1))
    # Some frameworks put a form around the whole page.
    if not forms or forms[0].find(".//h1") is not None:
        return False
    boxes = group.box.xpath(_BOXES)
    return any(not (is_item and SETTING.search(names_around(each, 0))) for each in boxes)


def _is_a_setting(group: ChoiceGroup) -> bool:
    control = group.elements[0] if group.opener is None else group.opener
    parent = group.box.getparent()
    names = [names_around(control, 0), names_around(group.box, 0), caption_of(group)]
    if parent is not None and len(parent) <= 3 and parent.tag not in ("body", "main"):
        names.append(names_around(parent, 0))
    names += [] if group.select is None else [names_around(group.select, 0)]
    choices = group.choices
    if SETTING.search(re.sub(r"\border-(\w\w-)?\d+", "", " ".join(names))):
        return True
    if not choices:
        shown = " ".join((*control.itertext(), *control.xpath("descendant-or-self::*/@value")))
        return bool(
            OF_AN_ORDER.search(shown) or _is_a_locale(shown) or re.match(r"\s*\d+\b", shown)
        )
    orders = sum(bool(OF_AN_ORDER.search(f"{each.label} {each.value}")) for each in choices)
    locales = sum(_is_a_locale(each.label) for each in choices)
    is_layout = all(OF_A_LAYOUT.fullmatch(each.label) for each in choices)
    is_mostly = orders >= min(2, len(choices) / 2) or locales > len(choices) / 2
    return is_mostly or is_layout or _are_amounts(choices)


def _are_amounts(choices: Sequence[Choice]) -> bool:
    """Page sizes are round and rise fast, and quantities count from 1. Years and sizes do not."""
    found = [re.fullmatch(r"\D*(\d{1,4})\D*", each.label) for each in choices]
    numbers = [int(each[1]) for each in found if each]
    if len(numbers) < max(2, len(choices) - 1) or numbers[-1] > _LARGEST_PAGE_SIZE:
        return False
    is_bare = all(each.label.isdecimal() for each in choices)
    is_round = all(number % 5 == 0 or number % 3 == 0 or number % 4 == 0 for number in numbers)
    return (is_bare and numbers[0] == 1) or (is_round and numbers[-1] >= 2 * numbers[0] >= 10)


def _is_a_locale(label: str) -> bool:
    """Whether it names a language or a currency, and is no price."""
    return bool(LANGUAGE.match(label) or (CURRENCY.search(label) and not re.search(r"\d", label)))


def _hides_rows(group: ChoiceGroup, rows: Sequence[Element]) -> bool:
    choices = group.choices
    on = [each for each in choices if each.is_on]
    # With "All" or nothing chosen, the other choices only narrow the list down.
    if any(EVERYTHING.match(each.label) for each in on):
        return False
    if not choices:
        return group.opener is not None and not EVERYTHING.match("".join(group.opener.itertext()))
    if (
        not on
        and (group.opener is None or group.select is not None)
        and group.kind is not Kind.TABS
    ):
        return False
    if group.opener is not None and EVERYTHING.match("".join(group.opener.itertext())):
        return False
    panes = [pane for each in choices if (pane := _pane_of(each)) is not None]
    around = {outer for row in rows for outer in lineage(row)}
    if len(set(panes)) < 2:
        # Rows that are read although they are not shown are those of the other choices.
        return all(map(is_shown, rows))
    others = [pane for pane in panes if pane not in around]
    if len(others) == len(panes):
        return not any("".join(pane.itertext()).strip() for pane in panes)
    # A pane that has other content, such as a description, holds no further rows.
    like = f".//{rows[0].tag!s}[string(@class) = $names]"
    return any(
        len("".join(pane.itertext()).strip()) < 30
        or pane.xpath(like, names=rows[0].get("class", ""))
        for pane in others
    )


def _pane_of(choice: Choice) -> Element | None:
    for part in choice.parts:
        for name, value in part.items():
            if name == "aria-controls" or re.fullmatch(r"#[\w-]+", value):
                for pane in part.xpath("//*[@id = $name]", name=value.removeprefix("#")):
                    return pane if isinstance(pane, Element) else None
    return None
