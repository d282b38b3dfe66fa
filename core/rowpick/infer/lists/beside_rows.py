"""Cells that lie outside their row's element.

A row may be a run of siblings (`dt` and `dd`, or two `tr`), of which the recipe names one; and
rows may share a heading, either between them or at the top of their group.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, takewhile

from rowpick.document.nodes import Element, TextNode
from rowpick.document.tree import (
    HEADINGS,
    Content,
    common_ancestor,
    holder,
    is_shown,
    lineage,
    route,
    siblings_before,
    spread,
    text_of,
)
from rowpick.infer.lists.slots import makes
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.similarity import row_similarity, with_like_classes
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, is_most
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder
from rowpick.infer.selectors.steps import SelectorStep, bare_step, steps_for

_RISK = WEIGHTS["risk.beside_rows"]
_LONGEST_RUN = 12


def runs_of(rows: Sequence[Element], wanted: Sequence[Element]) -> dict[Element, list[Element]]:
    """Give the elements of each wanted row: its own, and siblings if most rows have such."""
    members = set(rows)

    def beside(row: Element, *, preceding: bool) -> list[Element]:
        siblings = islice(row.itersiblings("*", preceding=preceding), _LONGEST_RUN // 2)
        own = takewhile(lambda each: each not in members, siblings)
        return [each for each in own if is_shown(each) and text_of(each)]

    after = {row: beside(row, preceding=False) for row in wanted}
    if not is_most(sum(map(bool, after.values())), len(wanted) - 1):
        return {row: [row] for row in wanted}
    before = {row: beside(row, preceding=True) for row in wanted}
    between, first = makes(after[wanted[0]]), makes(before[wanted[0]][:1])
    # What stands between two rows belongs to the later one if the first row has its like too.
    leads = rows[0].tag not in (*HEADINGS, "dt") and any(each in between for each in first)
    return {row: [*before[row][::-1], row] if leads else [row, *after[row]] for row in wanted}


def row_of(index: PageIndex, rows: Sequence[Element], node: Content) -> Element | None:
    """Find the row that a node belongs to, or None where it belongs to the page as a whole."""
    members = set(rows)
    if (row := holder(node, members)) is not None:
        return row
    parents = {row.getparent() for row in rows}
    if isinstance(node, TextNode) and node.parent in parents:
        before = (each for each in siblings_before(node) if isinstance(each, Element))
        return next((each for each in before if each in members), None)
    part = next((each for each in lineage(node) if each.getparent() in parents), None)
    if part is not None and not any(each in members for each in part.iter()):
        return _row_beside(index, rows, part)
    return _first_of_group(rows, node)


def _row_beside(index: PageIndex, rows: Sequence[Element], part: Element) -> Element | None:
    members = set(rows)
    parents = dict.fromkeys(row.getparent() for row in rows)
    others = chain(*(each.iterchildren(str(part.tag)) for each in parents if each is not None))
    alike = [each for each in others if each not in members and _is_like(index, part, each)]
    earlier = next(filter(members.__contains__, part.itersiblings(preceding=True)), None)
    later = next(filter(members.__contains__, part.itersiblings()), None)
    is_left_out_row = len(alike) < len(rows) / 2 and _is_like(index, rows[0], part)
    if len(alike) < 2 or (is_left_out_row and part.tag == rows[0].tag):
        return None
    # Such parts come before their rows if the first of them does.
    leads = not any(each in members for each in alike[0].itersiblings(preceding=True))
    return later if leads and later is not None else earlier


def _is_like(index: PageIndex, first: Element, second: Element) -> bool:
    if (own := stable_classes(first)) and own == stable_classes(second):
        return True
    is_akin = bool(with_like_classes(first, [second]))
    return is_akin and row_similarity(index, first, second) >= THRESHOLDS.alike_rows


def _first_of_group(rows: Sequence[Element], node: Content) -> Element | None:
    """The first row of the group that the node heads, if the rows come in several groups."""
    firsts: dict[Element, Element] = {}
    for row in rows:
        for ancestor in row.iterancestors():
            if ancestor in firsts:
                break
            firsts[ancestor] = row
    group = holder(node, firsts)
    if group is None or group in lineage(common_ancestor(spread(rows, 50))):
        return None
    return firsts[group]


def beside_candidates(
    index: PageIndex, rows: Sequence[Element], row: Element, node: Content
) -> list[Candidate]:
    top = common_ancestor((row, node))
    *climb, _ = route(top, row)
    if isinstance(node, TextNode) and node.parent is top:
        return [] if climb else list(_to_text(row, node))
    part = next(iter(route(top, node)), top)
    if part is top:
        hops = [Candidate("/".join([".."] * (len(climb) + 1)), _RISK.parent)]
    elif climb:
        hops = list(_to_group(climb, part))
    else:
        hops = list(_to_sibling(rows, row, part))
    tails = CandidateFinder(index, in_row=True).paths(part, node)[:8]
    pairs = product(hops, tails)
    return [Candidate(hop.selector + tail.xpath, hop.risk + tail.risk) for hop, tail in pairs]


def _axis(start: Element, sibling: Element) -> tuple[str, list[Element]]:
    """The axis that leads to a sibling, and the elements on the way."""
    parent = start.getparent()
    assert parent is not None
    is_before = parent.index(sibling) < parent.index(start)
    siblings = start.itersiblings("*", preceding=is_before)
    passed = list(takewhile(lambda each: each is not sibling, siblings))
    return "preceding-sibling" if is_before else "following-sibling", passed


def _to_sibling(rows: Sequence[Element], row: Element, part: Element) -> Iterator[Candidate]:
    axis, passed = _axis(row, part)
    members = set(rows)
    row_step = _common_step(rows, part)
    for step in steps_for(part)[:3]:
        # lxml stops at the first sibling only where `[1]` is a step's sole test.
        risk = step.risk + _RISK.each_sibling * len(passed)
        yield Candidate(f"{axis}::*[{len(passed) + 1}]/self::{step.xpath}", risk)
        if any(map(step.matches, passed)):
            continue
        if row_step is not None:
            # Stopping at the next row keeps a row that lacks the part from taking its neighbour's.
            either = f"{axis}::*[self::{row_step.xpath} or self::{step.xpath}][1]"
            yield Candidate(f"{either}/self::{step.xpath}", step.risk + _RISK.up_to_next_row)
        if axis == "preceding-sibling" and _is_shared(step, row, members):
            yield Candidate(f"{axis}::{step.xpath}[1]", step.risk + _RISK.shared_heading)


def _common_step(rows: Sequence[Element], part: Element) -> SelectorStep | None:
    steps = (step for step in steps_for(rows[0]) if not step.matches(part))
    return next((step for step in steps if all(map(step.matches, spread(rows, 50)))), None)


def _is_shared(step: SelectorStep, row: Element, members: set[Element]) -> bool:
    """Whether such parts are headings over several rows, and not each a part of one row."""
    siblings = [*row.itersiblings("*", preceding=True), row, *row.itersiblings("*")]
    headings = sum(step.matches(each) and each not in members for each in siblings)
    return not is_most(headings, sum(each in members for each in siblings))


def _to_group(climb: list[Element], part: Element) -> Iterator[Candidate]:
    axis, passed = _axis(climb[0], part)
    up = "../" * len(climb)
    for step in steps_for(part)[:3]:
        place = 1 + sum(map(step.matches, passed))
        risk = step.risk + _RISK.each_sibling * place
        yield Candidate(f"{up}{axis}::{step.xpath}[{place}]", risk)


def _to_text(row: Element, text: TextNode) -> Iterator[Candidate]:
    before = list(islice(siblings_before(text), 4 * _LONGEST_RUN))
    passed = list(takewhile(lambda node: node is not row, before))
    if row in before:
        yield Candidate(f"following-sibling::node()[{len(passed) + 1}]/self::text()", _RISK.text)
    elements = [each for each in passed if isinstance(each, Element) and isinstance(each.tag, str)]
    if text.is_tail and text.owner in elements:
        hop = f"following-sibling::*[{len(elements)}]/self::{bare_step(text.owner).xpath}"
        yield Candidate(f"{hop}/following-sibling::node()[1]/self::text()", _RISK.tail)
