"""Choosing a source, which is done only once its rows have been compared with the screen's."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from itertools import chain, islice
from urllib.parse import quote, quote_plus

from rowpick.browse.driver import Capture
from rowpick.document.json_text import json_in
from rowpick.document.nodes import Document, Json
from rowpick.document.selectors import Selector, steps_of
from rowpick.errors import RowpickError
from rowpick.extract.page import extract
from rowpick.extract.paging import read_next
from rowpick.infer import find_more_button, find_next, find_next_button
from rowpick.recipe.fields import Field
from rowpick.recipe.model import BY_LINK_HEADER, PageType, Paging, Start
from rowpick.recipe.steps import Step
from rowpick.sources.data_pages import next_in_data
from rowpick.sources.embedded import embedded_json
from rowpick.sources.matching import match_columns
from rowpick.sources.records import Records, jsonpath, lists_in
from rowpick.sources.replaying import (
    is_first_page,
    paging_guesses,
    says_there_is_more,
    without_tokens,
)
from rowpick.sources.totals import with_total
from rowpick.target import Target, map_texts
from rowpick.wording import counted

_MOST_PAGINGS_TRIED = 4


class SourceKind(Enum):
    HTML = "The page as the site sends it"
    EMBEDDED = "Data inside the page"
    REQUEST = "The data that the page asks for"
    BROWSER = "The browser"


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    page: PageType
    reason: str
    start: str | Start | None = None
    """Where it needs another than the page's own address."""


@dataclass(frozen=True)
class Seen:
    """A page as a browser shows it, and what else is known of it."""

    live: Document
    served: Document | None
    captures: Sequence[Capture]
    fetch: Callable[[Target], Document]
    """As a run would, with none of the browser's cookies."""
    cookies: Sequence[str] = ()
    """Their values, which must not reach the recipe."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """What steps have typed, by the name of its input."""
    has_moved: bool = False
    """Whether steps have led from the start address to another."""


def cheapest_source(
    page: PageType, seen: Seen, *, as_served: PageType | None = None, is_start: bool = True
) -> Source:
    """`page` is right for the live page, and `as_served` is its like for the served one.

    Only a start address can give way to a request.
    """
    shown = _table(page, seen.live)
    does_steps = any(not step.brings_more and not step.optional for step in page.steps)
    found: Source | None = None
    # A search that lands on an address with its words in it needs no steps.
    landing = Target(seen.live.url)
    is_addressed = does_steps and is_start and seen.has_moved and without_tokens(landing) == landing
    start = _as_start(landing, seen.inputs) if is_addressed else None
    if seen.served is not None and (start or not does_steps):
        found = _from_html(page, as_served or page, seen, seen.served) or _from_scripts(
            page, shown, seen, seen.served
        )
        found = found and replace(found, start=start)
    if found is None and is_start:
        found = _from_requests(page, shown, seen)
    return found or in_browser(page, seen.live, "no simpler source has all these rows")


def in_browser(page: PageType, live: Document, why: str) -> Source:
    """With a way to more rows, where the page type has none yet."""
    page = page.changed(browser=True)
    if page.is_list and page.next is None and not any(step.brings_more for step in page.steps):
        if more := find_more_button(live):
            page = page.changed(steps=(*page.steps, Step(click=more, repeat=True)))
        elif turn := find_next(live) or find_next_button(live):
            page = page.changed(next=turn)
        else:
            page = page.changed(steps=(*page.steps, Step(scroll=True)))
    return Source(SourceKind.BROWSER, page, f"Reads the page in a browser, since {why}.")


def paging_of(document: Document) -> Selector | Paging | None:
    """By the page's next link, or else by its header."""
    return find_next(document) or (BY_LINK_HEADER if document.next_link else None)


def with_way_on(page: PageType, document: Document) -> PageType:
    """With the paging that this page of the type shows, and the total that it states."""
    if document.format != "html":
        page = page.changed(next=next_in_data(document))
    elif link := paging_of(document):
        page = page.changed(next=link)
    elif find_more_button(document) or find_next_button(document):
        page = in_browser(page, document, "its list goes on behind a button").page
    return page if page.total else with_total(page, document)


def _table(page: PageType, document: Document) -> dict[str, list[Json]]:
    fields = {
        n: f.changed(type="text", regex=None, clean=())
        for n, f in page.fields.items()
        if not f.info
    }
    found = extract(page.changed(fields=fields, next=None), document)
    return {name: [row.cells[name].value for row in found.rows] for name in found.columns}


def _has_buttons_for_more(page: PageType, live: Document) -> bool:
    if any(step.brings_more and not step.scroll for step in page.steps):
        return True
    if page.next is False:
        return False
    if page.next is not None:
        return (found := read_next(page.next, live)) is not None and found.url is None
    return (
        page.is_list
        and not find_next(live)
        and bool(find_next_button(live) or find_more_button(live))
    )


def _from_html(page: PageType, as_served: PageType, seen: Seen, served: Document) -> Source | None:
    shown, held = _table(page, seen.live), _table(as_served, served)
    if not page.is_list and not any(map(any, shown.values())):
        return None
    # Proposals for the two may differ by a column that a script adds, such as "in your basket".
    names = [name for name in shown if name in held]
    rows, own = (
        Counter(map(repr, zip(*(t[n] for n in names), strict=True))) for t in (shown, held)
    )
    is_most = next(iter(shown), None) in (*names, None) and len(names) >= 0.7 * len(shown)
    is_paged_alike = _next_url(page, seen.live) in (None, _next_url(as_served, served))
    if (
        not is_most
        or not rows <= own
        or _has_buttons_for_more(page, seen.live)
        or not is_paged_alike
    ):
        return None
    reason = "Reads the HTML as the site sends it, which has all these rows."
    return Source(SourceKind.HTML, as_served.changed(browser=False, steps=()), reason)


def _next_url(page: PageType, document: Document) -> str | None:
    found = read_next(page.next, document) if page.next else None
    return None if found is None else found.url


def _from_scripts(
    page: PageType, shown: dict[str, list[Json]], seen: Seen, served: Document
) -> Source | None:
    for script, data in embedded_json(served):
        for records, found in _matched(page, shown, data, seen.live, script):
            is_paged = _next_url(page, served) == _next_url(page, seen.live) is not None
            is_found_again = len(extract(found, served).rows) == len(records.records)
            if is_found_again and (is_paged or _is_whole(page, shown, data, records, seen)):
                rows = counted(len(records.records), "row")
                reason = f"Reads the data inside the page, which has {rows} and needs no browser."
                return Source(
                    SourceKind.EMBEDDED, found.changed(next=page.next if is_paged else None), reason
                )
    return None


def _from_requests(page: PageType, shown: dict[str, list[Json]], seen: Seen) -> Source | None:
    for capture in seen.captures:
        data, target = json_in(capture.text), without_tokens(capture.target, seen.cookies)
        if data is None or target is None or not is_first_page(target):
            continue
        if next(_matched(page, shown, data.value, seen.live), None) is not None:
            with suppress(RowpickError):
                if source := _from_request(page, shown, seen, target):
                    return source
    return None


def _from_request(
    page: PageType, shown: dict[str, list[Json]], seen: Seen, target: Target
) -> Source | None:
    document = seen.fetch(target)
    data = document.data.value if document.data else None
    records, found = next(_matched(page, shown, data, seen.live), (None, None))
    if records is None or found is None:
        return None
    rows = counted(len(records.records), "row")
    is_whole = _is_whole(page, shown, data, records, seen) and not document.next_link
    paged = (
        _with_paging(found, target, document, records, seen, is_whole=is_whole)
        if page.is_list
        else None
    )
    if paged is None and not is_whole:
        return None
    target, found = paged or (target, found)
    how = f"{rows} at a time" if paged else f"{rows} in one request"
    reason = f"Reads the data that the page asks for, {how}, and needs no browser."
    start = _as_start(target, seen.inputs)
    found = with_total(found, document).changed(seen_at=seen.live.url)
    return None if start is None else Source(SourceKind.REQUEST, found, reason, start)


def _matched(
    page: PageType,
    shown: dict[str, list[Json]],
    data: Json,
    live: Document,
    script: str | None = None,
) -> Iterator[tuple[Records, PageType]]:
    def chained(selector: Selector | None) -> Selector | None:
        return selector if script is None or selector is None else (script, *steps_of(selector))

    for records in lists_in(data) if page.is_list else [Records((), [data])]:
        matched = match_columns(shown, records, live.language) if shown else None
        if matched is None:
            continue
        fields = {}
        for name in (*page.fields, *matched):
            old, new = page.fields.get(name, Field(select=".")), matched.get(name)
            fields[name] = (
                old
                if new is None
                else _moved(old, new, new.select if page.is_list else chained(new.select))
            )
        rows = chained(jsonpath(records.keys)) if page.is_list else None
        yield records, PageType(rows=rows, fields=fields, links=page.links)


def _moved(old: Field, new: Field, selector: Selector | None) -> Field:
    """What the column did with its value still holds, but data writes numbers the plain way."""
    kept = {name: getattr(old, name) for name in ("regex", "type", "follow", "download")}
    locale = old.locale and ("en" if old.type == "number" else old.locale)
    return new.changed(**kept, select=selector, clean=(*new.clean, *old.clean), locale=locale)


def _is_whole(
    page: PageType, shown: dict[str, list[Json]], data: Json, records: Records, seen: Seen
) -> bool:
    if not page.is_list:
        return True
    held, on_screen = len(records.records), len(next(iter(shown.values())))
    if held < on_screen or says_there_is_more(data, records):
        return False
    has_more = bool(page.next) or _has_buttons_for_more(page, seen.live)
    return held > on_screen or not has_more


def _with_paging(
    page: PageType, target: Target, first: Document, records: Records, seen: Seen, *, is_whole: bool
) -> tuple[Target, PageType] | None:
    """A guess counts only if the next request gives other rows, or plainly none."""
    place = target.url.partition("?")[0]
    others = [each.target for each in seen.captures if each.target.url.partition("?")[0] == place]
    assert first.data is not None
    before = set(map(repr, zip(*_table(page, first).values(), strict=True)))
    stated = [(target, BY_LINK_HEADER)] if first.next_link else []
    guesses = paging_guesses(target, first.data.value, records, others)
    for start, paging in islice(chain(stated, guesses), _MOST_PAGINGS_TRIED):
        is_own = (
            not isinstance(paging, Paging)
            or paging is BY_LINK_HEADER
            or target.parameter(paging.param) is not None
        )
        with suppress(RowpickError):
            onward = read_next(paging, first, start)
            if onward is None or onward.target is None:
                continue
            after = list(
                map(repr, zip(*_table(page, seen.fetch(onward.target)).values(), strict=True))
            )
            is_new = sum(row not in before for row in after) > len(after) / 2
            if is_new or (not after and is_own and is_whole):
                return start, page.changed(next=paging)
    return None


def _as_start(target: Target, inputs: Mapping[str, str]) -> str | Start | None:
    """None where something that was typed is not in the request, which then cannot vary with it."""
    url, body = target.url, target.body
    for name, typed in inputs.items():
        braces = f"{{{name}}}"
        spellings = "|".join(
            map(re.escape, (quote(typed, safe=""), quote_plus(typed), quote(typed)))
        )
        new_url = braces.join(re.split(rf"(?<=[=/])(?:{spellings})(?=[&/?]|$)", url))
        new_body = map_texts(body, partial(_swapped, typed, braces))
        if (new_url, new_body) == (url, body):
            return None
        url, body = new_url, new_body
    if body is None:
        return url
    return Start(url=url, json_=body) if target.is_json else Start(url=url, form=body)


def _swapped(old: str, new: str, text: str) -> str:
    return new if text == old else text
