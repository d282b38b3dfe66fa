"""Which node of a row on the second page plays the part that a column's cells play on the first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from rowpick.document.nodes import Element, TextNode, element_of, text_nodes
from rowpick.document.tree import Content, lineage, route, shown_elements, spread, text_of
from rowpick.infer.fields.cell_selectors import CellPick
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.similarity import (
    Fingerprint,
    cell_similarity,
    fingerprint,
    is_struck,
    overlap,
)
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.words import words_of

_MODELS = 12
_PARTS_OF_A_ROW = 80
_LEVELS_FROM_A_FORMER_PRICE = 3


class ColumnModel:
    """What a column's cells look like on the first page, and what else its rows hold there."""

    def __init__(self, cells: Sequence[CellPick], *, is_full: bool) -> None:
        """`is_full` says that every row of the first page has a cell."""
        self._cells, self._is_full = spread(cells, _MODELS), is_full
        self._models = _with_lasting_labels([_described(*each) for each in self._cells])

    def right_node(self, row: Element, found: Content | None) -> Content | None:
        """Give what the column should take from the row: `found`, unless that is clearly wrong."""
        if (cut := self._cut_price(row, found)) is not None:
            return cut
        if found is None:
            best = self._likeliest(row) if self._is_full else None
            return best if best is not None and self._is_namesake(row, best) else None
        cell = _described(row, found)
        if any(_stands_like(model, cell) for model in self._models):
            return found
        own, best = self._likeness(cell), self._likeliest(row)
        enough = own + THRESHOLDS.lead_on_second_page
        if best is not None and self._likeness(_described(row, best)) > enough:
            return best
        has_other_label = cell.is_label_sure and all(
            model.is_label_sure and model.label != cell.label for model in self._models
        )
        is_another = has_other_label and own < THRESHOLDS.alike_cells
        has_slipped = self._rivalry(cell) > own + THRESHOLDS.lead_of_other_part
        return None if is_another or has_slipped else found

    def _likeliest(self, row: Element) -> Content | None:
        """Find the part that is most like the cells, and more like them than like other parts."""
        tags = {model.tags[-1:] for model in self._models}
        classes = frozenset().union(*(stable_classes(element_of(e.node)) for e in self._cells))
        scores = {}
        for part in _parts(row):
            element = element_of(part)
            if (str(element.tag),) in tags or element is row or classes & stable_classes(element):
                cell = _described(row, part)
                likeness = self._likeness(cell)
                if likeness >= max(THRESHOLDS.alike_cells, self._rivalry(cell)):
                    scores[part] = likeness
        is_text = isinstance(self._cells[0].node, TextNode)
        kept = (part for part in scores if isinstance(part, TextNode) == is_text)
        return max(kept, key=scores.__getitem__, default=None)

    def _is_namesake(self, row: Element, node: Content) -> bool:
        """An empty cell may be the truth, so it is filled only from a like name and like text."""
        cell, own = _described(row, node), _name_words(node)
        for model, (_, known) in zip(self._models, self._cells, strict=True):
            theirs = _name_words(known)
            is_unnamed = not own and not theirs and self._likeness(cell) >= THRESHOLDS.same_column
            is_like = (
                is_most(overlap(model.form, cell.form), 1) and model.is_struck == cell.is_struck
            )
            if (own & theirs or is_unnamed) and is_like:
                return True
        return False

    def _cut_price(self, row: Element, found: Content | None) -> Content | None:
        """Find the amount beside a crossed-out one, if the column takes that or finds nothing."""
        if not self._holds_plain_amounts or (found is None and not self._is_full):
            return None
        counts = Counter(model.form for model in self._models)
        forms = {form for form, n in counts.items() if n >= THRESHOLDS.large_part * counts.total()}
        for former in filter(_is_former_price, islice(shown_elements(row), 1, _PARTS_OF_A_ROW)):
            if found is not None and not _are_nested(former, found):
                continue
            for around in islice(
                reversed([row, *route(row, former)[:-1]]), _LEVELS_FROM_A_FORMER_PRICE
            ):
                scores = {}
                for part in _parts(around):
                    cell = _described(row, part)
                    is_clear = not _has_former_price(part) and former not in lineage(part)
                    is_own = self._rivalry(cell) <= max(
                        self._likeness(cell), THRESHOLDS.same_column
                    )
                    if cell.form in forms and not cell.is_struck and is_clear and is_own:
                        scores[part] = self._likeness(cell)
                if scores:
                    return max(scores, key=scores.__getitem__)
        return None

    @cached_property
    def _holds_plain_amounts(self) -> bool:
        is_plain = not any(model.is_struck for model in self._models)
        has_digits = sum(("digits", True) in model.form for model in self._models)
        return is_plain and is_most(has_digits, len(self._models))

    @cached_property
    def _rivals(self) -> list[Fingerprint]:
        """The other parts of the first page's rows, which a careless selector may take."""
        found = []
        for row, node in spread(self._cells, 4):
            for part in _parts(row):
                if not _are_nested(part, node):
                    found.append(_described(row, part))
        return list(dict.fromkeys(_with_lasting_labels(found)))

    def _likeness(self, cell: Fingerprint) -> float:
        return max(cell_similarity(model, cell) for model in self._models)

    def _rivalry(self, cell: Fingerprint) -> float:
        return max((cell_similarity(rival, cell) for rival in self._rivals), default=0)


def _described(row: Element, node: Content) -> Fingerprint:
    """Leave out the text and its length, which say nothing of its part on another page."""
    whole = fingerprint(node, row)
    form = frozenset(each for each in whole.form if not isinstance(each, int))
    return replace(whole, text="", form=form)


def _with_lasting_labels(cells: list[Fingerprint]) -> list[Fingerprint]:
    """Words before a cell that no other row has are a value, and no label."""
    counts = Counter(each.label for each in cells)
    return [each if counts[each.label] > 1 else replace(each, label=None) for each in cells]


def _stands_like(model: Fingerprint, cell: Fingerprint) -> bool:
    """With the same names and as many siblings on each side, nothing can have slipped."""
    has_its_label = model.label in (None, cell.label) or not model.is_label_sure
    marks = [(e.tags, e.names, e.places, e.icon, e.is_struck) for e in (model, cell)]
    return has_its_label and marks[0] == marks[1]


def _parts(row: Element) -> Iterator[Content]:
    for element in islice(shown_elements(row), _PARTS_OF_A_ROW):
        if element is not row:
            yield element
        if len(element):
            yield from (each for each in text_nodes(element) if each.text.strip())


def _are_nested(one: Content, other: Content) -> bool:
    return one in (other, *lineage(other)) or other in (one, *lineage(one))


def _name_words(node: Content) -> set[str]:
    return set(words_of(" ".join(stable_classes(element_of(node)))))


def _is_former_price(element: Element) -> bool:
    return is_struck(element) and re.search(r"\d", text_of(element)) is not None


def _has_former_price(node: Content) -> bool:
    return isinstance(node, Element) and any(map(_is_former_price, node.iterdescendants("*")))
