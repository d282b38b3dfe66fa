"""The columns that the site itself names, by a table's headers or by labels."""

from collections.abc import Sequence

from rowpick.document.selecting.selectors import Selector
from rowpick.extract.cache import extracted
from rowpick.extract.cells.values import Cell
from rowpick.infer import Item, blocks_labelled
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.repair.column_check import ColumnCheck, Trial
from rowpick.repair.sample import Sample, values_in

_PAGES_LEARNT_FROM = 3


def open_columns(page: PageType, sample: Sample) -> list[str]:
    """Those that the old pages had."""
    named = (column for old in sample.olds for column in extracted(sample.was, old).columns)
    own = [each for each in dict.fromkeys(named) if each not in page.fields]
    return own if page.has_open_columns else []


def best_pairs(page: PageType, sample: Sample, items: Sequence[Item]) -> Selector | None:
    """The selector of the blocks that give the old labels best. The present one wins a tie."""
    labels = open_columns(page, sample)
    if page.pairs is None or not labels:
        return page.pairs
    known = {label.casefold() for label in labels}
    bare = page.changed(fields=dict.fromkeys(page.fields, Field(info="url")), next=None)

    def merit(selector: Selector | None) -> tuple[int, int, int]:
        tried = bare.changed(pairs=selector)
        found = [each for new in sample.news for each in extracted(tried, new).columns]
        names = [each.casefold() for each in found if each not in page.fields]
        familiar = sum(name in known for name in names)
        trials = _trials(tried, labels, sample, items).values()
        return sum(each.merit[0] for each in trials), familiar, familiar - len(names)

    selectors: list[Selector] = []
    by_labels = sorted(
        sample.comparisons(), key=lambda pair: -len(extracted(sample.was, pair[0]).columns)
    )
    for _, new in by_labels[:_PAGES_LEARNT_FROM]:
        selectors += blocks_labelled(labels, page, new)
    best = max(dict.fromkeys(selectors), key=merit, default=page.pairs)
    return best if merit(best)[:2] > merit(page.pairs)[:2] else page.pairs


def lost_open_columns(page: PageType, sample: Sample, items: Sequence[Item]) -> list[str]:
    """Those that no longer have their values. A label may go with the only items that had it."""
    lost = []
    old_rows = sum(len(extracted(sample.was, each).rows) for each in sample.olds)
    for column, trial in _trials(page, open_columns(page, sample), sample, items).items():
        filled = len(values_in(sample.was, column, sample.olds))
        is_expected = filled == old_rows or (filled and page.pairs is None)
        is_gone = is_expected and not trial.compared and not values_in(page, column, sample.news)
        if is_gone or not trial.is_plausible:
            lost.append(column)
    return lost


def _trials(
    page: PageType, columns: Sequence[str], sample: Sample, items: Sequence[Item]
) -> dict[str, Trial]:
    rows = {}
    for new in sample.news:
        for row in extracted(page, new).rows:
            rows[row.node, new] = {name.casefold(): cell for name, cell in row.cells.items()}
    trials = {}
    for column in columns:
        cells = [rows.get((i.row, i.document), {}).get(column.casefold(), Cell()) for i in items]
        trials[column] = ColumnCheck(page, column, items).compared(Field(select="."), cells)
    return trials
