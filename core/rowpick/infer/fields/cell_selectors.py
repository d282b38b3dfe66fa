"""The best selectors for a column, judged by the cells that they would give."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import sqrt
from typing import NamedTuple

from rowpick.document.nodes import Element, TextNode, TreeNode, text_nodes
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import Content, lineage, normalized, route, spread
from rowpick.infer.lists.beside_rows import beside_candidates
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.similarity import (
    Fingerprint,
    cell_similarity,
    cell_worth,
    counterparts,
    fingerprint,
)
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import first_match
from rowpick.infer.selectors.steps import own_link_step, steps_for

_RANKING = WEIGHTS["points.cell_selector"]
_CANDIDATES_TRIED = 45
_ROWS_TRIED = 40


class CellPick(NamedTuple):
    """A clicked node, with the row or the table's cell that its selector starts from."""

    row: Element
    node: Content


def rank_in_rows(
    index: PageIndex,
    rows: Sequence[Element],
    included: Sequence[CellPick],
    excluded: Sequence[CellPick] = (),
    *,
    only_best: bool = False,
) -> list[str]:
    """Give selectors that find every included cell and no excluded one, best first.

    With `only_best`, none is tried that is riskier than one which is plainly right in every row.
    """
    candidates = [each for pick in included[:4] for each in _candidates(index, rows, pick)]
    if excluded:
        candidates += [each for plain in candidates[:4] for each in _guarded(plain, excluded)]
    judge, tried = _CellJudge(included, _varied(index, rows)), {}
    for candidate in sorted(dict.fromkeys(candidates), key=lambda each: each.risk):
        if _obeys(candidate, included, excluded):
            tried[candidate] = judge.features(candidate)
            if only_best and judge.is_plainly_right(tried[candidate]):
                break
    ranked = _RANKING.rank(tried, tried.__getitem__, "Column's selector")
    return list(dict.fromkeys(candidate.selector for candidate in ranked))


def worth_of_cells(
    index: PageIndex,
    rows: Sequence[Element],
    picks: Sequence[CellPick],
    read: Callable[[Element], TreeNode | None],
) -> float:
    """Give points for how much the cells that are read from the rows are like the picked ones."""
    return _RANKING.score(_CellJudge(picks, _varied(index, rows)).cell_features(read))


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
    tests_by_cell = [list(_tests_of(pick)) for pick in wrong]
    for choice in islice(product(*tests_by_cell), 16):
        tests = "".join(f"[not({test})]" for test in dict.fromkeys(test for test, _ in choice))
        yield Candidate(f"({xpath})[1]{tests}", candidate.risk + sum(risk for _, risk in choice))


def _tests_of(pick: CellPick) -> Iterator[tuple[str, float]]:
    """XPath tests that are true of this cell, each with its risk."""
    for element in (pick.row, *route(pick.row, pick.node)[-3:]):
        axis = "self" if element is pick.node else "ancestor"
        for step in steps_for(element)[:3]:
            if step.is_named:
                yield f"{axis}::{step.xpath}", step.risk
    if link := own_link_step(pick.row):
        yield f"ancestor::*[{max(len(route(pick.row, pick.node)), 1)}]//{link.xpath}", link.risk
    yield f"normalize-space()={xpath_string(normalized(pick.node))}", WEIGHTS["risk.filters"].text


def _obeys(
    candidate: Candidate, included: Sequence[CellPick], excluded: Sequence[CellPick]
) -> bool:
    found = (first_match(candidate.selector, row) == node for row, node in included)
    unwanted = (first_match(candidate.selector, row) == node for row, node in excluded)
    return all(found) and not any(unwanted)


def _varied(index: PageIndex, rows: Sequence[Element]) -> list[Element]:
    """A sample that has the unusual rows in it, since those are where selectors differ."""
    if len(rows) <= _ROWS_TRIED:
        return list(rows)
    by_shape = {(index.shape(row), sum(1 for _ in row.iter())): row for row in spread(rows, 600)}
    unusual = spread(list(by_shape.values()), _ROWS_TRIED - 10)
    return list(dict.fromkeys((*unusual, *spread(rows, _ROWS_TRIED - len(unusual)))))


class _CellJudge:
    """Judges a selector by how much the cells that it gives are like the picked ones."""

    def __init__(self, picks: Sequence[CellPick], rows: Sequence[Element]) -> None:
        self._rows = rows
        self._texts = ["".join(row.itertext()) for row in rows]
        picked = {pick.node for pick in picks}
        self._models = [self._model(pick.node, pick.row) for pick in picks]
        self._rivals: list[Fingerprint] = []
        for pick in picks[:2]:
            others = (node for node in islice(_rivals(pick), 20) if node not in picked)
            self._rivals += (self._model(node, pick.row) for node in others)
        self._cells: dict[tuple[TreeNode, Element], Features] = {}

    def _model(self, node: TreeNode, row: Element) -> Fingerprint:
        """Keep the label only if other rows have it too, and most do where it is doubtful."""
        model = fingerprint(node, row)
        recurrence = sum((model.label or "\0") in text for text in self._texts)
        needed = 2 if model.is_label_sure else max(len(self._texts) / 2, 2)
        if recurrence < needed or not self._has_lookalikes(node, row):
            return replace(model, label=None)
        return replace(model, is_label_sure=True)

    def _has_lookalikes(self, node: TreeNode, row: Element) -> bool:
        """Whether only a label tells fields apart. Else "Now" and "From" introduce one field."""
        if isinstance(node, TextNode) or row not in lineage(node):
            return True
        way = route(row, node)
        return any(len(counterparts(each, way)) > 1 for each in (row, *self._rows[:15]))

    def features(self, candidate: Candidate) -> Features:
        cells = self.cell_features(partial(first_match, candidate.selector))
        return {**cells, "risk": candidate.risk * sqrt(max(len(self._rows), 10))}

    def is_plainly_right(self, features: Features) -> bool:
        return features.get("plain_cells", 0) == len(self._rows)

    def cell_features(self, read: Callable[[Element], TreeNode | None]) -> Features:
        total: dict[str, float] = defaultdict(float)
        for row in self._rows:
            if (node := read(row)) is None:
                continue
            if (node, row) not in self._cells:
                self._cells[node, row] = self._cell_features(fingerprint(node, row))
            for name, value in self._cells[node, row].items():
                total[name] += value
        return total

    def _cell_features(self, cell: Fingerprint) -> Features:
        if not cell.text and all(model.text for model in self._models):
            return {}
        own = max(cell_similarity(model, cell) for model in self._models)
        # With as many siblings on each side as the picked cell, nothing can have slipped.
        if not any(cell.places == each.places and cell.tags == each.tags for each in self._models):
            # A cell that is more like another part of the picked row is that part, slipped in.
            rival = max((cell_similarity(each, cell) for each in self._rivals), default=0)
            if rival > own + THRESHOLDS.lead_of_other_part:
                return {"slipped_cells": 1, "lead_of_other_parts": rival - own}
        return {"cells": cell_worth(own), "plain_cells": own >= THRESHOLDS.plain_cell}


def _rivals(pick: CellPick) -> list[TreeNode]:
    """The nodes of the picked row that a careless selector could take for the picked one."""
    node = pick.node
    if isinstance(node, TextNode):
        return [text for text in text_nodes(node.parent) if text.text.strip()]
    return list(pick.row.iterdescendants(str(node.tag)))
