"""Choosing a column's selector again, where the second page's rows show it wrong."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rowpick.document.nodes import Document, Element, Json, TextNode
from rowpick.document.selecting.selectors import Notation, notation_of
from rowpick.document.tree import Content, lineage, route, spread
from rowpick.extract.cells.values import read_cell, value_of
from rowpick.infer.fields.cell_selectors import CellPick
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.scoring import WEIGHTS, Features
from rowpick.infer.second_page.cells import ColumnModel
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import rank_on_page
from rowpick.infer.selectors.steps import SelectorStep, steps_for
from rowpick.recipe.fields import Field

_RANKING = WEIGHTS["points.second_page"]
_ROWS_JUDGED = 100
_CANDIDATES_OF_A_CELL = 25
_FAULTS_STUDIED = 3
_GUARDS = 3


class _Fault(NamedTuple):
    """A row of the second page in which the column takes the wrong node, or none."""

    row: Element
    taken: Content | None
    right: Content | None


def column_for_both(field: Field, first: Layout, second: Layout) -> Field:
    """Give the column with a selector that is right on both pages, or else as it is."""
    if field.many or field.rows or not all(isinstance(each, str) for each in field.selectors):
        return field
    plain = field.changed(type="text", locale=None)
    if field.from_ == "page":
        mended = _on_both_pages(plain, first.document, second.document)
    else:
        mended = _ColumnCheck(plain, first, second).mended() if field.from_ == "row" else plain
    return mended.changed(type=field.type, locale=field.locale)


def _on_both_pages(field: Field, first: Document, second: Document) -> Field:
    cell = read_cell(field, first, first)
    if read_cell(field, second, second).is_filled or not isinstance(cell.node, Element | TextNode):
        return field
    for selector in rank_on_page(first, cell.node, [second]):
        new = field.changed(select=selector, first_of=())
        # Only the same value shows that it is the same thing, such as the list's heading.
        if read_cell(new, second, second).value == cell.value:
            return new
    return field


class _ColumnCheck:
    """Finds the rows of the second page that a column gets wrong, and a field that mends them."""

    def __init__(self, field: Field, first: Layout, second: Layout) -> None:
        self._field, self._first, self._second = field, first.document, second.document
        cells = {
            row: read_cell(field, row, self._first) for row in first.starts(field.column).values()
        }
        self._seen = {row: cell.value for row, cell in cells.items()}
        self._cells = []
        for row, cell in cells.items():
            if isinstance(cell.node, Element | TextNode) and cell.is_filled:
                self._cells.append(CellPick(row, cell.node))
        self._rows = spread(list(second.starts(field.column).values()), _ROWS_JUDGED)
        self._wanted: dict[Element, Json] = {}
        self._faults: list[_Fault] = []

    def mended(self) -> Field:
        if not self._cells or not all(row in lineage(node) for row, node in self._cells):
            return self._field
        self._judge_rows()
        if not self._faults:
            return self._field
        options: dict[str, tuple[Field, float]] = {}
        for field, risk in self._options():
            options.setdefault(repr(field), (field, risk))
        features = {key: self._features(*option) for key, option in options.items()}
        helpful = [key for key, each in features.items() if each["right_cells"] or each["nulls"]]
        ranked = (options[key][0] for key in _RANKING.rank(helpful, features.__getitem__))
        return next(filter(self._spoils_nothing, ranked), self._field)

    def _judge_rows(self) -> None:
        model = ColumnModel(self._cells, is_full=len(self._cells) == len(self._seen))
        for row in self._rows:
            cell = read_cell(self._field, row, self._second)
            taken = cell.node if isinstance(cell.node, Element | TextNode) else None
            self._wanted[row] = cell.value
            if taken is not None and row not in lineage(taken):
                continue
            is_blank = isinstance(taken, TextNode) and not taken.text.strip()
            right = model.right_node(row, None if is_blank else taken)
            value = None if right is None else value_of(right, self._field, self._second)
            if right != taken and value != cell.value and (value or (right is None and cell.value)):
                self._wanted[row] = value
                self._faults.append(_Fault(row, taken, right))

    def _features(self, field: Field, risk: float) -> Features:
        right = nulls = 0
        for row, taken, _ in self._faults:
            value = read_cell(field, row, self._second).value
            right += value == self._wanted[row]
            nulls += value is None and taken is not None and value != self._wanted[row]
        return {"right_cells": right, "nulls": nulls, "risk": risk}

    def _spoils_nothing(self, field: Field) -> bool:
        if any(
            read_cell(field, row, self._first).value != seen for row, seen in self._seen.items()
        ):
            return False
        faulty = {fault.row for fault in self._faults}
        for row, wanted in self._wanted.items():
            value = read_cell(field, row, self._second).value
            before = read_cell(self._field, row, self._second).value
            if value != wanted and not (row in faulty and value in (None, before)):
                return False
        return True

    def _options(self) -> Iterator[tuple[Field, float]]:
        """Give each field worth trying, with its risk."""
        old, faults = self._field, spread(self._faults, _FAULTS_STUDIED)
        of_first = _candidates(self._first, self._cells[0])
        of_second: list[Candidate] = []
        for row, _, right in faults:
            of_second += [] if right is None else _candidates(self._second, CellPick(row, right))
        least = min((each.risk for each in of_first), default=0)
        present = [Candidate(str(each), least) for each in old.selectors]
        guards = self._guards()
        guarded = [each for plain in (*present, *of_first[:5]) for each in _guarded(plain, guards)]
        for selector, risk, _ in (*of_first, *of_second, *guarded):
            yield old.changed(select=selector, first_of=()), risk
        for selector, risk, _ in of_second:
            for choices in ((selector, *old.selectors), (*old.selectors, selector)):
                yield old.changed(select=None, first_of=choices), risk + least
        for _, taken, _ in faults if old.without is None else ():
            inside = taken.iterdescendants("*") if isinstance(taken, Element) else ()
            for former in islice(filter(is_struck, inside), 1):
                for step in steps_for(former)[:2]:
                    yield old.changed(without=step.css), least + step.risk

    def _guards(self) -> list[list[SelectorStep]]:
        """Give sets of names that mark the wrong cells, and nothing around the right ones."""
        rightful = [each for row, node in self._cells for each in (row, *route(row, node))]
        by_fault = []
        for row, taken, _ in self._faults:
            way = [] if taken is None else reversed([row, *route(row, taken)])
            steps = sorted((s for each in way for s in steps_for(each)), key=lambda s: s.risk)
            # A name that belongs to one item would mend only that item.
            lasting = (step for step in steps if not re.search(r"\d{3}", step.css))
            if marks := [step for step in lasting if not any(map(step.matches, rightful))]:
                by_fault.append(marks[:_GUARDS])
        singles = dict.fromkeys(step for marks in by_fault for step in marks)
        together = list(dict.fromkeys(marks[0] for marks in by_fault))[:_GUARDS]
        return [[step] for step in islice(singles, 2 * _GUARDS)] + [together] * (len(together) > 1)


def _candidates(document: Document, cell: CellPick) -> list[Candidate]:
    finder = CandidateFinder(index_of(document), in_row=True)
    return finder.candidates(*cell)[:_CANDIDATES_OF_A_CELL]


def _guarded(plain: Candidate, guards: Sequence[Sequence[SelectorStep]]) -> Iterator[Candidate]:
    """Give the selector with tests that pass over what has these names, or lies in such."""
    xpath = as_xpath(plain.selector, in_row=True)
    for steps in guards:
        risk = plain.risk + WEIGHTS["risk.filters"].inside * len(steps)
        if notation_of(plain.selector) is Notation.CSS and all(step.is_named for step in steps):
            names = "".join(f":not({step.css.removeprefix(step.tag)})" for step in steps)
            yield Candidate(plain.selector + names, risk)
        if xpath is not None:
            tests = "".join(f"[not(ancestor-or-self::{step.xpath})]" for step in steps)
            yield Candidate(f"({xpath}){tests}", risk)
