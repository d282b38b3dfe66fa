"""Getting what a click in each row brings without the click.

The value may be in the row's own record, in one list of records that the page has loaded, or at an
address that can be worked out from the row. Each is taken only if it gives what the clicks showed.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from itertools import islice, product

from rowpick.building.click_trials import BroughtColumn, ClickSample, ClickTrial, control_at
from rowpick.building.json_sources import JsonSearch
from rowpick.building.source import ObservedPage, Source
from rowpick.building.value_search import nodes_showing
from rowpick.crawl.fetcher import Fetcher
from rowpick.crawl.http.private_addresses import is_public_host
from rowpick.document.nodes import Data, Document, Element, Json, Node
from rowpick.document.parsing.html import parse_html
from rowpick.document.selecting.selectors import steps_of
from rowpick.document.tree import lineage
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import read_cell
from rowpick.extract.extractor import to_click
from rowpick.extract.following.addresses import link_target
from rowpick.infer import Clicks, Draft, Layout
from rowpick.recipe.fields import Cleanup, Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import count_starts
from rowpick.sources.captured_requests import without_tokens
from rowpick.sources.column_matching import match_columns
from rowpick.sources.json_records import Records, jsonpath, leaves
from rowpick.web.addresses import host_of
from rowpick.web.target import Target

_MOST_ADDRESSES_TRIED = 3
_MOST_ELEMENTS = 200
# A value that is an address itself may hold any sign. Another is put into one as it is.
_FITS_AN_ADDRESS = re.compile(r"[\w.~:@,/-]+|(https?:/)?/\S+", re.ASCII)
_NUMBER = r"\d+"


@dataclass(frozen=True)
class DirectRequest:
    """The list's column that holds each row's address, and the one that reads the answer."""

    address: Field
    value: Field


def in_own_record(
    trial: ClickTrial, column: BroughtColumn, page: PageType, document: Document
) -> Field | None:
    """The field that takes the column from the data which the list is read from."""
    nodes = [row.node if row else None for row in trial.own_rows(page, document)]
    records = [each.value for each in nodes if isinstance(each, Data)]
    if len(records) < len(nodes) or not _is_telling(trial, column):
        return None
    return _in_records(column.values, records, trial.untouched.language)


def in_one_list(
    recipe: Recipe, trial: ClickTrial, column: BroughtColumn, observed: ObservedPage
) -> Source | None:
    """The data that has a record for each row, where the rows say nothing, as a map's pins do."""
    has_steps = any(not step.brings_more and not step.optional for step in trial.page.steps)
    if has_steps or count_starts(recipe) > 1 or not _is_telling(trial, column):
        return None
    # Laid out as a list, the values can be looked for as those of any other list are.
    items = "".join(f"<li>{escape(value)}</li>" for value in column.values)
    markup = f'<html lang="{escape(trial.untouched.language or "")}"><ul>{items}</ul>'
    observed = replace(observed, live=Document(trial.untouched.url, parse_html(markup)))
    page = PageType(rows="li", fields={column.name: Field(select=".")})
    is_guarded = is_public_host(host_of(trial.untouched.url))
    fetch = partial(Fetcher(recipe).read, is_guarded=is_guarded, seen_at=trial.untouched.url)
    search = JsonSearch(page, observed, fetch)
    source = (observed.served and search.in_scripts(observed.served)) or search.in_requests({})
    if source is None:
        return None
    held = len(extracted(source.page, source.document).rows)
    is_whole = source.page.next or held >= len(trial.rows_in(trial.untouched))
    return source if is_whole and not (trial.page.next and not source.page.next) else None


def direct_request(
    recipe: Recipe,
    trial: ClickTrial,
    column: BroughtColumn,
    page: PageType,
    document: Document,
    cookies: Sequence[str],
) -> DirectRequest | None:
    """Finds an address for each row that `page` reads in `document`. This makes a few requests.

    `cookies` are the values of the browser's cookies, which must not reach the recipe.
    """
    nodes = [row.node if row else None for row in trial.own_rows(page, document)]
    rows = [each for each in nodes if each is not None]
    if len(rows) < len(nodes) or not _is_telling(trial, column):
        return None
    fetcher, tried = Fetcher(recipe), set[tuple[str, ...]]()
    for address in _address_fields(trial, rows, page, document, cookies):
        values = (read_cell(address, row, document).value for row in rows)
        urls = tuple(link_target(each, document) or "" for each in values)
        if len(set(urls)) < len(urls) or urls in tried or len(tried) == _MOST_ADDRESSES_TRIED:
            continue
        tried.add(urls)
        replies = _replies(trial, urls, fetcher)
        if replies and (value := _in_replies(column, replies, trial.untouched.language)):
            return DirectRequest(address, value)
    return None


def _is_telling(trial: ClickTrial, column: BroughtColumn) -> bool:
    """One value may be anywhere by chance. What changes something is never asked for unseen."""
    return len(set(filter(None, column.values))) > 1 and not trial.is_confirmed


def _address_fields(
    trial: ClickTrial, rows: list[Node], page: PageType, document: Document, cookies: Sequence[str]
) -> Iterator[Field]:
    """Yields each column that gives, in every sample's row, an address that its click asked for."""

    def templates(part: Field, sample: ClickSample, row: Node) -> list[str]:
        return _templates(as_text(read_cell(part, row, document).value), sample, cookies)

    every_row = [row.node for row in extracted(page, document).rows if row.node is not None]
    live_rows = trial.rows_in(trial.untouched)
    lacking = sum(to_click(trial.click, row, trial.untouched) is None for row in live_rows)
    for part in _parts(trial, rows[-1], page, document, cookies):
        first, *others = map(partial(templates, part), trial.samples, rows)
        shared = [each for each in first if all(each in other for other in others)]
        if not shared:
            continue
        values = [as_text(read_cell(part, row, document).value) for row in every_row]
        # A row has an address if, and only if, it has something to click.
        if values.count("") == lacking and all(
            map(_FITS_AN_ADDRESS.fullmatch, filter(None, values))
        ):
            for template in shared:
                yield (
                    part if template == "{}" else part.changed(clean=(Cleanup(template=template),))
                )


def _templates(value: str, sample: ClickSample, cookies: Sequence[str]) -> list[str]:
    """The addresses of the click, with braces where they hold the value, and without tokens."""
    found = []
    is_a_page = "#" not in sample.after.url
    for url in (*sample.asked, *([sample.after.url] if is_a_page else ())) if value else ():
        after_host = 0 if value == url else url.find("/", len("https://"))
        for match in re.finditer(re.escape(value), url):
            template = f"{url[: match.start()]}{{}}{url[match.end() :]}"
            if match.start() >= after_host and (bare := without_tokens(Target(template), cookies)):
                found.append(bare.url)
    return [each for each in found if each.count("{}") == 1]


def _parts(
    trial: ClickTrial, row: Node, page: PageType, document: Document, cookies: Sequence[str]
) -> Iterator[Field]:
    """Yields the fields for the values of the last sample's row that an address may be made of."""
    if isinstance(row, Data):
        yield from (Field(select=jsonpath(keys)) for keys in leaves(row.value))
    if not isinstance(row, Element):
        return
    button = to_click(trial.click, row, document)
    around = [] if button is None or control_at(button, row) is None else list(lineage(button))
    places = [
        (element, attr)
        for element in islice(row.iter("*"), _MOST_ELEMENTS)
        for attr in (*map(str, element.attrib), *([] if len(element) else [None]))
    ]
    for regex, (element, attr) in product((None, _NUMBER), places):
        part = Field(select=".", attr=attr, regex=regex)
        value = as_text(read_cell(part, element, document).value)
        if not _templates(value, trial.samples[-1], cookies):
            continue
        if attr and element in around[1:] and re.fullmatch(r"[\w-]+", attr, re.ASCII):
            # By way of the button, a row that has none gets no address, on any page.
            yield part.changed(select=(*steps_of(trial.click), f"./ancestor::*[@{attr}][1]"))
        if element is row:
            yield part
        else:
            for selector in Layout(document, page).cell_selectors(Clicks((element,)), None)[:1]:
                yield part.changed(select=selector)


def _replies(trial: ClickTrial, urls: Sequence[str], fetcher: Fetcher) -> list[Document] | None:
    """What a run would get at each address, or None as soon as one of them gives nothing."""
    replies = []
    for url in urls:
        if url not in trial.replies:
            trial.replies[url] = None
            with suppress(RowpickError):
                is_guarded = is_public_host(host_of(trial.untouched.url))
                trial.replies[url] = fetcher.read(Target(url), is_guarded=is_guarded)
        if (reply := trial.replies[url]) is None:
            return None
        replies.append(reply)
    return replies


def _in_replies(
    column: BroughtColumn, replies: list[Document], language: str | None
) -> Field | None:
    if all(each.data for each in replies):
        records = [each.data.value for each in replies if each.data]
        return _in_records(column.values, records, language)
    if any(each.format != "html" for each in replies):
        return None
    value, reply = next(pair for pair in zip(column.values, replies, strict=True) if pair[0])
    draft = Draft(reply, PageType(), single=True, siblings=tuple(set(replies) - {reply}))
    options = [] if column.in_row else [column.field]
    for node in nodes_showing([value], reply)[:1]:
        with suppress(RowpickError):
            options += draft.add_column(node)[0].page.fields.values()
    for option in options:
        if [as_text(read_cell(option, each, each).value) for each in replies] == [*column.values]:
            return option
    return None


def _in_records(values: Sequence[str], records: list[Json], language: str | None) -> Field | None:
    """The field that gives each value in the record at the same place."""
    # The marks tie each value to its own record, where any record would otherwise do.
    marks = [f"row {chr(ord('a') + place)}" for place in range(len(values))]
    marked: list[Json] = [{"mark": m, "own": each} for m, each in zip(marks, records, strict=True)]
    matched = match_columns({"mark": marks, "value": values}, Records((), marked), language)
    if matched is None:
        return None
    path, *further = steps_of(matched["value"].selectors[0])
    path = path.replace("$.own", "$", 1)
    return matched["value"].changed(select=(path, *further) if further else path)
