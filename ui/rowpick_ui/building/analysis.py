"""All that the window shows about a recipe on the page at hand, worked out in one go."""

import re
from dataclasses import dataclass, field, replace

from rowpick.building import paging_for, suggest_pages, unread_choices, with_list_first
from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, TreeNode
from rowpick.document.selecting.selectors import Selector, select
from rowpick.errors import RowpickError
from rowpick.extract.block_detection import is_mainly_a_login_form
from rowpick.extract.cache import extracted, found_rows
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import read_cell
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.extract.extractor import Extraction, Row
from rowpick.extract.following.addresses import link_target
from rowpick.extract.following.next_page import NextPage
from rowpick.infer import (
    ChoiceGroup,
    Relatives,
    ValueOption,
    choice_groups,
    find_more_button,
    find_next_button,
    leaves_some_out,
    propose_details,
    suggest_key,
    suggest_type,
    value_options,
)
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Paging
from rowpick.sources.data_files import offered_fields
from rowpick.sources.style_rules import lacks_style
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.locating import has_picks, leading_to, sibling_addresses
from rowpick_ui.building.preview import Line, Preview, preview_of
from rowpick_ui.building.row_trials import samples_of

_RECORDS_SHOWN = 200
# A script often adds an advert or two that look like rows.
_STRAY_ROWS = 2

_page_values_of = per_document(propose_details)


@dataclass(frozen=True)
class ColumnFacts:
    filled: int
    options: list[ValueOption]
    flawed: int = 0
    suggested: Field | None = None
    """The column as it would be with the type that its values look like."""
    leaves_some_out: bool = False
    """Whether it takes only the first of several values that a row has."""


@dataclass(frozen=True)
class DataTable:
    """All the values of the records, whether they have been picked or not."""

    page: PageType
    preview: Preview


@dataclass(frozen=True)
class Analysis:
    """What the recipe makes of the page at hand. The panels and the guidance show only this."""

    context: EditContext
    preview: Preview
    extraction: Extraction | None = None
    """What the suggestion that is showing, or else the recipe, takes from the page at hand."""
    rows: int = 0
    """This counts the page at hand and its siblings."""
    columns: dict[str, ColumnFacts] = field(default_factory=dict)
    wanted_pages: tuple[str, ...] = ()
    suggestions: tuple[PageType, ...] = ()
    suggestion_number: int = 0
    unused_next: Selector | Paging | None = None
    """The selector of a next link that the page has and the recipe does not use."""
    unused_button: tuple[bool, str] | None = None
    """A paging button that the recipe does not use: whether it says "more", and its selector."""
    page_values: dict[str, tuple[Field, str]] = field(default_factory=dict)
    """What the page says of itself in JSON-LD and Open Graph: by name, each with its value."""
    problem: str | None = None
    data: DataTable | None = None
    suggested_key: str | None = None
    asks_for_login: bool = False
    rows_beyond_served: int = 0
    """How many more the screen shows than a run would get, as when scrolling has brought more."""
    total: int | None = None
    """How many rows the page says that its list has."""
    lacks_style: bool = False
    """Whether a run would store text that the page's style sheets hide."""
    unread_choices: ChoiceGroup | None = None
    """Tabs or a drop-down that seem to hide more of what the recipe reads."""

    @property
    def suggestion(self) -> PageType | None:
        return self.suggestions[self.suggestion_number] if self.suggestions else None

    @property
    def suggested_lists(self) -> list[PageType]:
        """The one that is showing or, where that is the page's own values, all the others."""
        if self.suggestion is not None and self.suggestion.is_list:
            return [self.suggestion]
        return [each for each in self.suggestions if each.is_list]

    @property
    def next_page(self) -> NextPage | None:
        return self.extraction.next if self.extraction else None


def analyse(context: EditContext, suggestion_number: int = 0) -> Analysis:
    try:
        return _analyse(context, suggestion_number)
    except RowpickError as error:
        return Analysis(context, Preview(context.recipe.columns, []), problem=str(error))


def _analyse(context: EditContext, suggestion_number: int) -> Analysis:
    document, page = context.place.document, context.page
    if document is None:
        return Analysis(context, preview_of(context))
    # A trial of a click brings its own examples.
    wanted = () if context.siblings else tuple(sibling_addresses(context.recipe, context.place))
    siblings = (context.other_pages[url] for url in wanted if url in context.other_pages)
    context = replace(context, siblings=context.siblings or tuple(siblings))
    suggestions = _suggestions(context)
    context = replace(context, suggests_list=bool(suggestions) and suggestions[0].is_list)
    number = suggestion_number % max(len(suggestions), 1)
    shown = context.showing(suggestions[number]) if suggestions else context
    extractions = [extracted(page, each) for each in (document, *context.siblings)]
    is_markup = not context.reads_data
    is_unpaged = page.is_list and page.next is None and not any(step.repeat for step in page.steps)
    values = {name: [row.cells[name].value for row in extractions[0].rows] for name in page.fields}
    needs_key = not context.recipe.key and not context.is_followed
    stated = stated_total(page.total, document) if page.total else None
    return Analysis(
        context,
        preview_of(shown),
        extracted(shown.page, shown.document),
        rows=sum(len(extraction.rows) for extraction in extractions),
        columns={name: _facts(name, extractions, context) for name in page.fields},
        wanted_pages=wanted,
        suggestions=suggestions,
        suggestion_number=number,
        unused_next=paging_for(page, document) if is_markup and is_unpaged else None,
        unused_button=_button_of(document) if is_markup and is_unpaged else None,
        page_values=_page_values(context) if document.format == "html" else {},
        data=None if is_markup else _data_table(shown.page, document, context.names_elsewhere),
        suggested_key=suggest_key(page, values) if needs_key else None,
        asks_for_login=not has_picks(page) and _asks_for_login(context),
        rows_beyond_served=_rows_beyond_served(context) if is_markup and is_unpaged else 0,
        total=stated.rows if stated else None,
        unread_choices=_unread_choices(context),
        lacks_style=lacks_style(page, document, *context.siblings),
    )


def _unread_choices(context: EditContext) -> ChoiceGroup | None:
    live = context.place.screen.live
    # The groups are found before the first pick too, which then need not wait for them.
    if live is None or not choice_groups(live.document):
        return None
    if not has_picks(context.page) or not context.place.is_on_screen:
        return None
    return next(iter(unread_choices(context.page, context.document, live.document)), None)


def _asks_for_login(context: EditContext) -> bool:
    live = context.place.screen.live
    return is_mainly_a_login_form(context.document if live is None else live.document)


def _rows_beyond_served(context: EditContext) -> int:
    live, page = context.place.screen.live, context.page
    if live is None or page.uses_browser or not context.place.is_on_screen:
        return 0
    served = len(extracted(page, context.document).rows)
    # Where there are no more rows, no cell of the live page need be read.
    if len(found_rows(page, live.document)) <= served + _STRAY_ROWS:
        return 0
    shown = len(extracted(page, live.document).rows)
    return shown - served if shown > served + _STRAY_ROWS else 0


def _facts(name: str, extractions: list[Extraction], context: EditContext) -> ColumnFacts:
    column, document = context.page.fields[name], context.document
    cells = [row.cells[name] for extraction in extractions for row in extraction.rows]
    if column.click:
        return _facts_of_click(name, [r for each in extractions for r in each.rows], context)
    own_nodes = (row.cells[name].node for row in extractions[0].rows)
    node = next((each for each in own_nodes if each is not None), None)
    in_html = document.format == "html"
    texts = tuple(as_text(cell.value) for cell in cells[:100])
    has_own_type = document.format == "json" and all(re.fullmatch(r"-?[\d.]*", t) for t in texts)
    return ColumnFacts(
        len(cells) if column.info else sum(cell.is_filled for cell in cells),
        value_options(node, document) if in_html and isinstance(node, TreeNode) else [],
        sum(bool(cell.flaws) for cell in cells),
        None if has_own_type else suggest_type(name, column, texts, document),
        leaves_some_out(name, context.page, extractions[0].rows, document),
    )


def _facts_of_click(name: str, rows: list[Row], context: EditContext) -> ColumnFacts:
    """A row counts if it has something to click, or had. Only those that were tried have values."""
    column, document = context.page.fields[name], context.document
    samples = samples_of(context.trials, context.page, name, document)
    cells = {row: tried.cell(column, each, in_row=True) for row, tried, each in samples}
    texts = tuple(as_text(cell.value) for cell in cells.values())
    suggested = suggest_type(name, column, texts, document) if texts and not column.follow else None
    filled = sum(row.node in cells or row.cells[name].node is not None for row in rows)
    return ColumnFacts(filled, [], suggested=suggested)


def _data_table(page: PageType, document: Document, taken: frozenset[str]) -> DataTable:
    whole = PageType(rows=page.rows, fields=offered_fields(page, document, taken))
    rows = [document] if page.rows is None else select(page.rows, document)[:_RECORDS_SHOWN]
    lines: list[Line] = [
        [as_text(read_cell(f, row, document).value) for f in whole.fields.values()] for row in rows
    ]
    return DataTable(whole, Preview(list(whole.fields), lines))


def _suggestions(context: EditContext) -> tuple[PageType, ...]:
    if has_picks(context.page) or not context.place.is_on_screen:
        return ()
    snapshot, taken = context.place.screen.live, context.names_elsewhere
    live = snapshot.document if snapshot else None
    served = None if context.document is live else context.document
    relatives = Relatives(context.siblings, _leading_rows(context))
    single = context.is_followed
    found = tuple(
        suggest_pages(
            live, served, single=single, taken=taken, relatives=relatives, noun=context.noun
        )
    )
    return tuple(with_list_first(found, live, served, context.siblings)) if single else found


def _leading_rows(context: EditContext) -> tuple[tuple[str, ...], ...]:
    """The values of the rows that lead to the page at hand and to each of its siblings."""
    parent, column = leading_to(context.recipe, context.page_name) or ("", "")
    if (above := context.place.examples.get(parent)) is None:
        return ()
    rows: dict[Document | None, tuple[str, ...]] = {}
    for row in extracted(context.recipe.pages[parent], above).rows:
        url = link_target(row.cells[column].value, above, with_route=True) or ""
        is_here = url in context.place.screen.addresses
        values = (each for cell in row.cells.values() for each in (cell.value, cell.unconverted))
        page = context.document if is_here else context.other_pages.get(url)
        rows.setdefault(page, tuple(map(as_text, values)))
    return tuple(rows.get(each, ()) for each in (context.document, *context.siblings))


def _page_values(context: EditContext) -> dict[str, tuple[Field, str]]:
    fields = _page_values_of(context.document, frozenset())
    rows = extracted(PageType(fields=fields), context.document).rows
    return {n: (fields[n], as_text(cell.value)) for row in rows for n, cell in row.cells.items()}


@per_document
def _button_of(document: Document) -> tuple[bool, str] | None:
    selector = (more := find_more_button(document)) or find_next_button(document)
    return None if selector is None else (more is not None, selector)
