"""A field for one column of the redesigned pages, proved by old values wherever there are any."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from rowpick.document.nodes import Document
from rowpick.extract.cache import extracted
from rowpick.infer import (
    Examples,
    Item,
    fields_finding,
    fields_like,
    places_of,
    relearn_field,
    same_items,
    similar_items,
    stands_as_before,
)
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.repair.column_check import ColumnCheck, Trial
from rowpick.repair.sample import Sample, values_in
from rowpick.store.history.profiles import kind_of_value
from rowpick.store.history.value_likeness import Likeness

_PAGES_LEARNT_FROM = 3
_ITEMS_LEARNT_FROM = 4
_SHORTEST_TELLING_VALUE = 3
_GUESS = "A guess, with no old value to compare"


@dataclass(frozen=True)
class Verdict:
    """The field that a column should have, or None where there is no trusty one, and why."""

    field: Field | None
    reason: str = ""


class ColumnMender:
    """Mends the columns of one page type, whose rows are right already."""

    def __init__(self, sample: Sample, page: PageType, items: Sequence[Item]) -> None:
        self._sample, self._page, self._items = sample, page, items
        self._same = cache(lambda old, new: same_items(sample.was, old, new))
        self._similar = cache(lambda old, new: similar_items(sample.was, old, new))

    def verdict(self, column: str) -> Verdict:
        field, sample = self._page.fields[column], self._sample
        is_new = column in sample.untried and values_in(self._page, column, sample.news)
        if field.info or is_new or not values_in(sample.was, column, sample.olds):
            return Verdict(field)
        check = ColumnCheck(self._page, column, self._items)
        if any(cell.is_filled for cell in check.old):
            return self._by_old_values(column, check)
        return self._by_looks(column, check)

    def _by_old_values(self, column: str, check: ColumnCheck) -> Verdict:
        present = check.trial(self._page.fields[column])
        if present.is_perfect:
            return Verdict(present.field)
        best = self._best(column, check, present)
        holds = self._is_right(column, check, present) or self._is_in_place(column, present)
        if self._is_right(column, check, best) and (not holds or _beats(best, present, check)):
            return Verdict(best.field, best.summary)
        if holds:
            return Verdict(present.field)
        # Values that have all changed, as prices may, are nowhere to be found.
        alike = (
            each
            for item in check.items[:_ITEMS_LEARNT_FROM]
            for each in fields_like(self._page, column, item)
        )
        for field in chain(self._learnt(column, self._similar), alike):
            if self._is_right(column, check, guess := check.trial(field)):
                return Verdict(field, guess.summary)
        return Verdict(
            None, f"Only {present.summary}" if present.same else "No item has its old value"
        )

    def _best(self, column: str, check: ColumnCheck, present: Trial) -> Trial:
        """The field that gives most old values. A second layout may need a second selector."""
        best, trials, seen = present, [], {repr(present.field)}
        for field in self._candidates(column, check, present):
            if repr(field) in seen:
                continue
            seen.add(repr(field))
            trials.append(trial := check.trial(field))
            # One value may stand somewhere else by chance.
            is_proved = trial.same >= min(2, sum(cell.is_filled for cell in check.old))
            if is_proved and trial.merit > best.merit:
                best = trial
            if best.is_perfect and not best.risk:
                return best
        first = best
        for second in trials:
            fills = zip(first.cells, second.likenesses, strict=True)
            is_alike = _reading(first.field) == _reading(second.field)
            if is_alike and any(not c.is_filled and each is Likeness.SAME for c, each in fills):
                selectors = (*first.field.selectors, *second.field.selectors)
                both = check.trial(first.field.changed(select=None, first_of=selectors))
                best = both if both.merit > best.merit and both.other < first.other else best
        return best

    def _candidates(self, column: str, check: ColumnCheck, present: Trial) -> Iterator[Field]:
        if present.field.from_ != "heading":
            yield from self._learnt(column, self._same)
        if present.field.rows is not None:
            return
        # An item with several values shows most, and each page may have a layout of its own.
        missed = []
        for item, old, likeness in zip(check.items, check.old, present.likenesses, strict=True):
            if old.is_filled:
                amount = len(old.value) if isinstance(old.value, list) else 1
                missed.append(((likeness is Likeness.SAME, amount < 2), item))
        pending = [item for _, item in sorted(missed, key=lambda each: each[0])]
        for _ in range(_ITEMS_LEARNT_FROM):
            shown = (n for n, item in enumerate(pending) if self._is_shown(column, item))
            if (place := next(shown, None)) is None:
                return
            item, rest = pending[place], pending[place + 1 :]
            fields = list(fields_finding(self._page, column, item))
            yield from fields
            first = check.trial(fields[0]) if fields else present
            found = dict(zip(check.items, first.likenesses, strict=True))
            pending = sorted(rest, key=lambda each: found[each] is Likeness.SAME)

    def _learnt(
        self, column: str, examples_in: Callable[[Document, Document], Examples]
    ) -> Iterator[Field]:
        for old, new in self._sample.comparisons(column)[:_PAGES_LEARNT_FROM]:
            known = examples_in(old, new).cells.get(column, {})
            if field := relearn_field(self._page, self._page.fields[column], known, new):
                yield field

    def _is_shown(self, column: str, item: Item) -> bool:
        field = self._page.fields[column]
        return bool(places_of(item, column, field) or places_of(item, column, field, in_row=False))

    def _is_right(self, column: str, check: ColumnCheck, trial: Trial) -> bool:
        """A few values may really have changed, but none is lost that the item still shows."""
        is_new = trial.field != self._page.fields[column]
        for place, item in enumerate(check.items):
            old, new = check.old[place], trial.cells[place]
            is_telling = old.is_filled and len(str(old.value)) >= _SHORTEST_TELLING_VALUE
            # A new selector that passes over the old value in its row has taken a lookalike.
            is_revised = trial.likenesses[place] is Likeness.REVISED
            is_missed = not new.is_filled or (is_new and is_revised and item.row is not None)
            if is_telling and is_missed and places_of(item, column, trial.field):
                return False
        return trial.is_plausible

    def _is_in_place(self, column: str, present: Trial) -> bool:
        """Whether the site has only put other values where the old ones stood."""
        kept = [
            stands_as_before(item, column, cell.node)
            for item, cell in zip(self._items, present.cells, strict=True)
            if item.old.cells[column].is_filled
        ]
        return not present.field.is_list and all(kept)

    def _by_looks(self, column: str, check: ColumnCheck) -> Verdict:
        sample, present = self._sample, self._page.fields[column]
        old_values = values_in(sample.was, column, sample.olds)
        old_rows = sum(len(extracted(sample.was, each).rows) for each in sample.olds)
        new_rows = sum(len(extracted(self._page, each).rows) for each in sample.news)

        def merit(field: Field) -> int:
            values = values_in(self._page.with_field(column, field), column, sample.news)
            kinds = set(map(kind_of_value, old_values))
            alike = sum(kind_of_value(each) in kinds for each in values)
            is_constant = len(set(values)) == 1 and min(len(values), len(set(old_values))) > 2
            was_everywhere = len(old_values) == old_rows
            is_scarce = was_everywhere and 2 * alike < new_rows
            # The items that are still there had no value, so they should have none now.
            is_stray = 2 * check.trial(field).other > len(check.items)
            return 0 if is_constant or is_scarce or is_stray else alike

        if merit(present):
            return Verdict(present)
        # Pages of one type share their fixed texts, though they are of other items.
        for examples_in in (self._same, self._similar):
            fields = list(self._learnt(column, examples_in))
            if fields and merit(best := max(fields, key=merit)):
                return Verdict(best, _GUESS)
        return Verdict(None, "Nothing is clearly like its old values")


def _beats(rival: Trial, present: Trial, check: ColumnCheck) -> bool:
    """Whether a rival should replace a field that seems right. It may only hold stale copies."""
    if rival.other < present.other:
        return True
    is_telling = any(len(str(cell.value)) >= _SHORTEST_TELLING_VALUE for cell in check.old)
    lead = rival.merit[1] - present.merit[1]
    return 2 * lead > present.compared and (lead > 1 or is_telling)


def _reading(field: Field) -> Field:
    return field.changed(select=".", first_of=())
