"""The steps that make each choice of a group, and the name for their labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rowpick.document.choices import choices_among, elements_among, is_shown
from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.selecting.selectors import Notation, notation_of, select
from rowpick.document.tree import lineage
from rowpick.document.visible_text import collapse, visible_text
from rowpick.errors import RowpickError
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.infer.choices.groups import ChoiceGroup, Kind, alike_beside, choice_groups
from rowpick.infer.pagination.next_page import selector_for_control
from rowpick.infer.selectors.single_values import only_selector
from rowpick.infer.selectors.steps import steps_for
from rowpick.recipe.edits import tidied
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Step

_LONGEST_NAME = 24
_LEVELS = 5
_STATE = re.compile(r"active|selected|checked|current|open|focus|hover|expanded|disabled|show")
_BUTTONS = "ancestor::form[1]//*[@type='submit' or self::button[not(@type)]]"


def each_step(group: ChoiceGroup, document: Document, name: str) -> Step:
    opener = None if group.opener is None else _selector_of([group.opener], document)
    if group.elements:
        each = _selector_of(group.elements, document, among_shown=opener is not None)
    else:
        is_menu = group.is_menu
        each = '[role^="menuitem"]' if is_menu else '[role="option"]'
    return Step.model_validate({"each": each, "open": opener, "as": name})


def applying_step(group: ChoiceGroup, document: Document) -> Step | None:
    """The click that a form for filtering needs after a choice. A form that posts may buy."""
    form = next(group.box.iterancestors("form"), None)
    buttons = [
        each for each in group.box.xpath(_BUTTONS) if is_shown(each) and not unsafe_click(each)
    ]
    if form is None or form.get("method", "get").lower() != "get" or len(buttons) != 1:
        return None
    return Step(click=selector_for_control(document, buttons[0]))


def opened_by(
    opener: TreeNode, before: Document, option: TreeNode, document: Document
) -> tuple[ChoiceGroup, Step] | None:
    """The drop-down that one click has opened and the next has chosen from, whatever its markup."""
    rows = (alike_beside(each) for each in islice(lineage(option), _LEVELS))
    options = next((each for each in rows if len(each) > 1), [])
    labels = [each.label for each in choices_among(options, is_menu=True)]
    shown_before = visible_text(before.root)
    if len(labels) < 2 or all(label in shown_before for label in labels):
        return None
    if any(len(each.xpath("./*[normalize-space()]")) > 2 for each in options):
        return None
    known = next((each for each in choice_groups(before) if each.holds(opener)), None)
    if known is not None and known.kind is not Kind.OPTIONS:
        return None
    own = element_of(opener) if known is None or known.opener is None else known.opener
    group = ChoiceGroup(Kind.OPTIONS, options, own if known is None else known.box, own)
    each = _selector_of(options, document, among_shown=True)
    keys = {"each": each, "open": _selector_of([own], before), "as": name_of(known or group)}
    return group, Step.model_validate(keys)


def name_of(group: ChoiceGroup) -> str:
    control = next(
        each for each in (group.select, group.opener, *group.elements) if each is not None
    )
    names = [caption_of(group), control.get("name", "")]
    names += [control.get("id", "")] if control.tag == "select" else []
    fitting = (each for each in map(tidied, names) if 1 < len(each) <= _LONGEST_NAME)
    return next(fitting, "tab" if group.kind is Kind.TABS else "choice")


def caption_of(group: ChoiceGroup) -> str:
    """What the page calls the control as a whole, such as "Size"."""
    controls = [group.box, *group.box.iter("input", "select")] if group.kind is Kind.OPTIONS else []
    controls = controls[:3] or [group.box]
    controls += [] if group.select is None else [group.select]
    labels: list[Element] = []
    for each in controls:
        named = each.get("aria-labelledby", "").split()[:1]
        labels += each.xpath("//*[@id = $name]", name=named[0]) if named else ()
        labels += each.xpath("//label[@for = $name]", name=each.get("id") or " ")
    labels += group.box.xpath("ancestor::label[1] | ancestor-or-self::fieldset[1]/legend")
    labels += group.box.xpath("preceding-sibling::*[1][self::label or self::span or self::b]")
    texts = [visible_text(each, without={group.box, *group.elements}) for each in labels]
    texts += (each.get("aria-label", "") for each in controls)
    before = group.box.getprevious()
    parent = group.box.getparent()
    lead = before.tail if before is not None else None if parent is None else parent.text
    return next(filter(None, (*texts, collapse(lead or ""))), "").partition(":")[0]


def for_every_pane(page: PageType, document: Document) -> PageType:
    """Takes the name of one tab's pane out of the rows' selector, so that it finds the others'."""
    key = "rows" if page.table is None else "table"
    selector = page.table or page.rows
    if not isinstance(selector, str) or not re.search(r"#|:nth|:first|\[|@id|@data", selector):
        return page
    wanted = list(filter(is_shown, elements_among(select(selector, document))))
    for general in _general_selectors(wanted) if wanted else ():
        if list(filter(is_shown, elements_among(select(general, document)))) == wanted:
            return page.changed(**{key: general})
    return page


def _general_selectors(elements: Sequence[Element]) -> Iterator[str]:
    """Those by tags and classes come first, and one by a tag alone last."""
    own = _common_steps(elements)
    outers = [_common_steps([each]) for each in islice(elements[0].iterancestors(), _LEVELS)]
    named = [each for each in own if "." in each or "[role" in each]
    yield from named
    for steps in outers:
        for outer in (each for each in steps if "." in each):
            yield from (f"{outer} {each}" for each in (*named, str(elements[0].tag)))
    yield from (
        f"{each.tag!s} > {elements[0].tag!s}" for each in islice(lineage(elements[0]), 1, 2)
    )


def _common_steps(elements: Sequence[Element]) -> list[str]:
    """The steps that name all of these, whichever of them is chosen at the moment."""
    steps = (step for step in steps_for(elements[0]) if all(map(step.matches, elements)))
    return [step.css for step in steps if not _STATE.search(step.css)]


def _selector_of(
    elements: Sequence[Element], document: Document, *, among_shown: bool = False
) -> str:
    """With `among_shown`, it may match the options of other drop-downs too, which are closed."""
    own = _common_steps(elements)
    named = [each for each in own if each != elements[0].tag]
    candidates = list(named)
    for outer in islice(elements[0].iterancestors(), _LEVELS):
        anchors = [each for each in _common_steps([outer]) if each != outer.tag]
        for anchor in anchors or [str(outer.tag)] * (outer.tag in ("nav", "fieldset", "form")):
            candidates += (f"{anchor} {each}" for each in (*named, *own))
    parent = elements[0].getparent()
    for outer in islice(elements[0].iterancestors(), 2) if len(elements) > 1 else ():
        if anchor := only_selector(document, outer) or "":
            is_css = notation_of(anchor) is Notation.CSS
            step = {True: " > ", False: "/"}[is_css]
            between = "" if outer is parent else f"*{step}"
            candidates.append(f"{anchor}{step}{between}{elements[0].tag!s}")
    for candidate in (*candidates, *own):
        found = elements_among(select(candidate, document))
        if among_shown:
            found = [each for each in found if each in elements or is_shown(each)]
        if found == list(elements):
            return candidate
    if len(elements) == 1:
        return selector_for_control(document, elements[0])
    raise RowpickError("Rowpick cannot describe these choices. Record a click on one instead.")
