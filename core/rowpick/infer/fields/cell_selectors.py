"""The best selectors for a column, judged by the cells that they would give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from math import sqrt

from rowpick.document.nodes import Document, Element, TextNode, TreeNode, text_nodes
from rowpick.document.selectors import select
from rowpick.document.tree import (
    Content,
    common_ancestor,
    lineage,
    normalized,
    route,
    spread,
    tree_nodes,
)
from rowpick.document.xpath import xpath_string
from rowpick.infer.lists.beside_rows import beside_candidates
from rowpick.infer.lists.row_groups import counterparts
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.similarity import ALIKE, Fingerprint, fingerprint, likeness
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.steps import own_link_step, steps_for

_CANDIDATES_TRIED = 45
_ROWS_TRIED = 40
_RISK_WEIGHT = 0.04
"""How much risk one more right cell is worth."""


@dataclass(frozen=True)
class CellPick:
    row: Element
    node: Content


def first_match(selector: str, start: Document | Element) -> TreeNode | None:
    return next(iter(tree_nodes(select(selector, start)[:1])), None)


def rank_in_rows(
    index: PageIndex,
    rows: Sequence[Element],
    included: Sequence[CellPick],
    excluded: Sequence[CellPick] = (),
) -> list[str]:
    """Selectors that give every included cell and no excluded one, best first."""
    candidates = [each for pick in included[:4] for each in _candidates(index, rows, pick)]
    if excluded:
        candidates += [each for plain in candidates[:4] for each in _guarded(plain, excluded)]
    obedient = [each for each in dict.fromkeys(candidates) if _obeys(each, included, excluded)]
    sample = _varied(index, rows)
    judge = _Judge(included, sample)

    def merit(candidate: Candidate) -> float:
        fit = sum(judge.worth(first_match(candidate.selector, row), row) for row in sample)
        return fit - _RISK_WEIGHT * candidate.risk * sqrt(max(len(sample), 10))

    ranked = sorted(obedient, key=merit, reverse=True)
    return list(dict.fromkeys(candidate.selector for candidate in ranked))


def _candidates(index: PageIndex, rows: Sequence[Element], pick: CellPick) -> list[Candidate]:
    if pick.row not in lineage(pick.node):
        return beside_candidates(index, rows, pick.row, pick.node)
    candidates = CandidateFinder(index, in_row=True).candidates(pick.row, pick.node)
    return candidates[: _CANDIDATES_TRIED - 5] + candidates[_CANDIDATES_TRIED - 5 :][-5:]


def _guarded(candidate: Candidate, excluded: Sequence[CellPick]) -> Iterator[Candidate]:
    """The candidate with tests that turn the excluded cells away."""
    xpath = as_xpath(candidate.selector, in_row=True)
    wrong = [pick for pick in excluded if first_match(candidate.selector, pick.row) == pick.node]
    if not wrong:
        return
    signs = [list(_signs(pick)) for pick in wrong]
    for choice in islice(product(*signs), 16):
        tests = "".join(f"[not({test})]" for test in dict.fromkeys(test for test, _ in choice))
        yield Candidate(f"({xpath})[1]{tests}", candidate.risk + sum(risk for _, risk in choice))


def _signs(pick: CellPick) -> Iterator[tuple[str, float]]:
    """XPath tests that are true of this cell, each with its risk."""
    for element in (pick.row, *route(pick.row, pick.node)[-3:]):
        axis = "self" if element is pick.node else "ancestor"
        for step in steps_for(element)[:3]:
            if step.is_named:
                yield f"{axis}::{step.xpath}", step.risk
    if link := own_link_step(pick.row):
        yield f"ancestor::*[{max(len(route(pick.row, pick.node)), 1)}]//{link.xpath}", link.risk
    yield f"normalize-space()={xpath_string(normalized(pick.node))}", 3


def _obeys(
    candidate: Candidate, included: Sequence[CellPick], excluded: Sequence[CellPick]
) -> bool:
    return all(first_match(candidate.selector, p.row) == p.node for p in included) and all(
        first_match(candidate.selector, pick.row) != pick.node for pick in excluded
    )


def _varied(index: PageIndex, rows: Sequence[Element]) -> list[Element]:
    """A sample that has the unusual rows in it, since those are where selectors differ."""
    if len(rows) <= _ROWS_TRIED:
        return list(rows)
    by_shape = {(index.shape(row), sum(1 for _ in row.iter())): row for row in spread(rows, 600)}
    unusual = spread(list(by_shape.values()), _ROWS_TRIED - 10)
    return list(dict.fromkeys((*unusual, *spread(rows, _ROWS_TRIED - len(unusual)))))


class _Judge:
    """Says what a cell is worth: up to 1 if it is like a picked one, below 0 if it is not."""

    def __init__(self, picks: Sequence[CellPick], rows: Sequence[Element]) -> None:
        self._rows = rows
        self._texts = ["".join(row.itertext()) for row in rows]
        picked = {pick.node for pick in picks}
        self._models = [self._model(pick.node, pick.row) for pick in picks]
        self._rivals = [
            self._model(node, pick.row)
            for pick in picks[:2]
            for node in islice(_rivals(pick), 20)
            if node not in picked
        ]
        self._worths: dict[tuple[TreeNode, Element], float] = {}

    def _model(self, node: TreeNode, row: Element) -> Fingerprint:
        """With its label only if other rows have it too, and most do where it is a doubtful one."""
        model = _fingerprint(node, row)
        recurrence = sum((model.label or "\0") in text for text in self._texts)
        needed = 2 if model.is_label_sure else max(len(self._texts) / 2, 2)
        if recurrence < needed or not self._has_lookalikes(node, row):
            return replace(model, label=None)
        return replace(model, is_label_sure=True)

    def _has_lookalikes(self, node: TreeNode, row: Element) -> bool:
        """Only then does a label tell fields apart; else "Now" and "From" introduce one field."""
        if isinstance(node, TextNode) or row not in lineage(node):
            return True
        way = route(row, node)
        return any(len(counterparts(each, way)) > 1 for each in (row, *self._rows[:15]))

    def worth(self, node: TreeNode | None, row: Element) -> float:
        if node is None:
            return 0
        if (node, row) not in self._worths:
            self._worths[node, row] = self._weigh(_fingerprint(node, row))
        return self._worths[node, row]

    def _weigh(self, cell: Fingerprint) -> float:
        own = max(likeness(model, cell) for model in self._models)
        if not cell.text and all(model.text for model in self._models):
            return 0
        if any(cell.places == each.places and cell.tags == each.tags for each in self._models):
            # With as many siblings on each side as the picked cell, nothing can have slipped.
            return 2 * (own - ALIKE)
        # A cell that is more like another part of the picked row is that part, slipped in.
        rival = max((likeness(each, cell) for each in self._rivals), default=0)
        if rival > own + 0.02:
            return -0.3 - (rival - own)
        return 2 * (own - ALIKE)


def _fingerprint(node: TreeNode, row: Element) -> Fingerprint:
    if row in lineage(node):
        return fingerprint(node, row)
    return fingerprint(node, common_ancestor((node, row)), beside=True)


def _rivals(pick: CellPick) -> list[TreeNode]:
    """The nodes of the picked row that a careless selector could take for the picked one."""
    node = pick.node
    if isinstance(node, TextNode):
        return [text for text in text_nodes(node.parent) if text.text.strip()]
    return list(pick.row.iterdescendants(str(node.tag)))
