"""The rows that a run would give for the pages at hand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple, TypeAlias

from rowpick.browse.choices.samples import Samples
from rowpick.building import ClickSample, ClickTrial
from rowpick.document.choices import is_shown
from rowpick.document.nodes import Document, Element, Json, Node
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import Cell
from rowpick.extract.context import SETTLED_AT_THE_END
from rowpick.extract.extractor import Row
from rowpick.extract.following.addresses import link_target
from rowpick.extract.sieve import Ruling, Sieve
from rowpick.recipe.model import PageType, Recipe
from rowpick.store.table.joining import JoinedRow, PageRecord, TableLayout
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.locating import leading_to
from rowpick_ui.building.row_trials import samples_of

FLAW_SIGN = "⚠"
# With no more than these, several choices are in view at once.
_ROWS_OF_A_CHOICE = 2

Line: TypeAlias = list[str | None]
"""None stands for a cell on a page that only the run will open."""


@dataclass(frozen=True)
class Preview:
    """A table as texts, ready to be shown."""

    columns: list[str]
    lines: list[Line]
    left_out: int = 0
    """How many more rows there are, which fail a condition."""


class JoinedPages(NamedTuple):
    """The pages at hand, as one table."""

    layout: TableLayout
    rows: list[JoinedRow]
    documents: dict[str, list[Document]]
    """By page type, the pages that gave the rows."""


def preview_of(context: EditContext) -> Preview:
    layout, rows, _ = joined(context, cell_text)
    columns = layout.columns
    wanted, root = rows, context.recipe.roots_of(context.page_name)[0]
    if context.recipe.conditions_on(root):
        rulings = judged(context.recipe, root, *values_of(context))
        wanted = [row for row, ruling in zip(rows, rulings, strict=True) if not ruling.failed]
    return Preview(columns, [_line(row, columns) for row in wanted], len(rows) - len(wanted))


def values_of(context: EditContext) -> tuple[list[str], list[JoinedRow]]:
    """Gives the columns, and every row at hand with the values that a run would have."""
    layout, rows, _ = joined(context, lambda cell: cell.value)
    return layout.columns, rows


def judged(recipe: Recipe, root: str, columns: list[str], rows: list[JoinedRow]) -> list[Ruling]:
    """The pages that lead to the one at hand may not be, and then their cells are not known."""
    sieve = Sieve(recipe, root, columns, datetime.now(UTC))
    absent = [name for name in recipe.joined_fields(root) if name not in columns]
    return [sieve.judge(row.values, [*row.unknown, *absent]) for row in rows]


def joined(context: EditContext, read: Callable[[Cell], Json]) -> JoinedPages:
    recipe, place, root = context.recipe, context.place, context.page_name
    pages = dict(context.other_pages)
    if place.document is not None and place.is_on_screen:
        pages |= dict.fromkeys(place.screen.addresses, place.document)
    headers: list[tuple[str, Sequence[str]]] = []
    documents: dict[str, dict[Document, None]] = {name: {} for name in recipe.pages}
    clicks = _TriedClicks(context, read)

    def records_in(page_name: str, document: Document) -> list[PageRecord]:
        found = _rows_of(recipe.pages[page_name], document, place.screen.samples)
        return [record_of(page_name, *each) for each in found]

    def record_of(
        page_name: str, row: Row, document: Document, labels: Sequence[str] = ()
    ) -> PageRecord:
        page = recipe.pages[page_name]
        texts: dict[str, Json] = {name: read(cell) for name, cell in row.cells.items()}
        inputs = {name: values[0] for name, values in recipe.inputs.items()}
        inputs |= dict(zip(page.choice_names, labels, strict=False))
        texts |= {name: inputs.get(f.input) for name, f in page.fields.items() if f.input}
        record = PageRecord(page_name, [*texts.values()], [*texts][len(page.fields) :])
        record.unknown = [name for name, f in page.fields.items() if f.info in SETTLED_AT_THE_END]
        record.unknown += [n for n, f in page.fields.items() if f.input and f.input not in inputs]
        headers.append((page_name, record.headers))
        documents[page_name][document] = None
        for column, followed in page.follows.items():
            if url := link_target(row.cells[column].value, document, with_route=True):
                found = _page_at(url, followed, pages, context)
                record.followed[followed] = None if found is None else records_in(followed, found)
        clicks.fill_in(record, row, document, records_in)
        return record

    shown = [] if place.document is None else [place.document, *context.siblings]
    parent, column = leading_to(recipe, root) or ("", "")
    leading: dict[Document | None, Row] = {}
    if (above := place.examples.get(parent)) is not None:
        for row in extracted(recipe.pages[parent], above).rows:
            url = link_target(row.cells[column].value, above, with_route=True)
            found = clicks.by_row(parent, column, above).get(row.node)
            leading.setdefault(found[1].after if found else pages.get(url or ""), row)
    if above is not None and shown and shown[0] in leading:
        # Followed pages stand beside the rows that lead to them, as they will in the results.
        root = parent
        records = [record_of(root, leading[each], above) for each in shown if each in leading]
    else:
        records = [record for each in shown for record in records_in(root, each)]
    layout = TableLayout(recipe, [root], headers)
    rows = [row for record in records for row in layout.rows(record)]
    return JoinedPages(layout, rows, {name: list(own) for name, own in documents.items()})


class _TriedClicks:
    """What the columns with a click have in the few rows in which the window has tried it."""

    def __init__(self, context: EditContext, read: Callable[[Cell], Json]) -> None:
        self._context, self._read = context, read
        self.by_row = cache(self._by_row)

    def _by_row(
        self, page_name: str, column: str, document: Document
    ) -> dict[Node | None, tuple[ClickTrial, ClickSample]]:
        page = self._context.recipe.pages[page_name]
        samples = samples_of(self._context.trials, page, column, document)
        return {row: (tried, sample) for row, tried, sample in samples}

    def fill_in(
        self,
        record: PageRecord,
        row: Row,
        document: Document,
        records_in: Callable[[str, Document], list[PageRecord]],
    ) -> None:
        page = self._context.recipe.pages[record.page_type]
        for place, (column, field) in enumerate(page.fields.items()):
            found = self.by_row(record.page_type, column, document).get(row.node)
            if field.click is None or (found is None and row.cells[column].node is None):
                continue
            if field.follow:
                record.followed[field.follow] = found and records_in(field.follow, found[1].after)
            if found is None:
                record.unknown.append(column)
            elif field.follow:
                record.values[place] = found[1].after.url
            else:
                record.values[place] = self._read(found[0].cell(field, found[1], in_row=True))


def _rows_of(
    page: PageType, document: Document, samples: Samples
) -> Iterator[tuple[Row, Document, Sequence[str]]]:
    """Each row with its page and its labels. Choices that have been tried give a few rows each."""
    taken = samples.of(page, document)
    for sample in taken:
        rows = [] if sample.problem else _rows_in(page, sample.document)[:_ROWS_OF_A_CHOICE]
        yield from ((row, sample.document, sample.labels) for row in rows)
    if not taken:
        yield from ((row, document, ()) for row in _rows_in(page, document))


def _rows_in(page: PageType, document: Document) -> list[Row]:
    """The rows of a closed tab are no rows of the choice that is on screen."""
    rows = extracted(page, document).rows
    if not page.choice_names:
        return rows
    return [row for row in rows if not isinstance(row.node, Element) or is_shown(row.node)]


def _page_at(
    url: str, page_name: str, pages: Mapping[str, Document], context: EditContext
) -> Document | None:
    """The served HTML of a page that is read in the browser lacks its values."""
    is_shown = page_name == context.page_name and url in context.place.screen.addresses
    if is_shown or not context.recipe.pages[page_name].uses_browser:
        return pages.get(url)
    seen = context.place.examples.get(page_name)
    return seen if seen is not None and seen.url == url else None


def _line(row: JoinedRow, columns: list[str]) -> Line:
    cells = zip(columns, row.values, strict=True)
    return [None if name in row.unknown else as_text(value) for name, value in cells]


def cell_text(cell: Cell) -> str:
    """A converted value stands beside its text."""
    value, text = as_text(cell.value), as_text(cell.unconverted)
    if cell.flaws:
        return f"{FLAW_SIGN} “{cell.flaws[0].text}” {cell.flaws[0].problem}"
    return value if text in ("", value) else f"{text}  →  {value}"
