"""Finding the rows on screen in JSON: inside the page's scripts, or in a request that it made."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice

from rowpick.building.paging import is_paged_by_button, next_url
from rowpick.building.served_check import plain_columns
from rowpick.building.source import ObservedPage, Source, SourceKind
from rowpick.document.nodes import Document, Json
from rowpick.document.parsing.json_text import json_in
from rowpick.document.selecting.selectors import Selector, steps_of
from rowpick.errors import RowpickError
from rowpick.extract.extractor import extract
from rowpick.extract.following.next_page import read_next
from rowpick.language.wording import counted
from rowpick.recipe.fields import Field
from rowpick.recipe.model import BY_LINK_HEADER, PageType, Paging
from rowpick.sources import captured_requests
from rowpick.sources.column_matching import match_columns
from rowpick.sources.embedded_json import embedded_json
from rowpick.sources.json_records import Records, jsonpath, lists_in
from rowpick.sources.totals import with_total
from rowpick.web.target import Target

_MOST_PAGINGS_TRIED = 4


class JsonSearch:
    """Looks for records that hold every row that a page type reads from the live page.

    `fetch` makes a request as a run would.
    """

    def __init__(
        self, page: PageType, observed: ObservedPage, fetch: Callable[[Target], Document]
    ) -> None:
        self._page, self._observed, self._live, self._fetch = page, observed, observed.live, fetch
        columns = plain_columns(page, self._live)
        self._shown = {name: [cell.value for cell in cells] for name, cells in columns.items()}

    def in_scripts(self, served: Document) -> Source | None:
        page = self._page
        is_paged = next_url(page, served) == next_url(page, self._live) is not None
        for script, data in embedded_json(served):
            for records, found in self._matches(data, script):
                is_found_again = len(extract(found, served).rows) == len(records.records)
                if is_found_again and (is_paged or self._is_whole(data, records)):
                    rows = counted(len(records.records), "row")
                    why = f"Reads the data inside the page, which has {rows} and needs no browser."
                    found = found.changed(next=page.next if is_paged else None)
                    return Source(SourceKind.EMBEDDED, found, served, why)
        return None

    def in_requests(self, inputs: Mapping[str, str]) -> Source | None:
        """`inputs` are what was typed on the way to the page, which the request must vary with."""
        for capture in self._observed.captures:
            data = json_in(capture.text)
            target = captured_requests.without_tokens(capture.target, self._observed.cookies)
            if (
                data
                and target
                and captured_requests.is_first_page(target)
                and any(self._matches(data.value))
            ):
                with suppress(RowpickError):
                    if source := self._replayed(target, inputs):
                        return source
        return None

    def _replayed(self, target: Target, inputs: Mapping[str, str]) -> Source | None:
        document = self._fetch(target)
        data = document.data.value if document.data else None
        if (match := next(self._matches(data), None)) is None:
            return None
        records, found = match
        is_whole = self._is_whole(data, records) and not document.next_link
        how = "in one request"
        if found.is_list and (paged := self._paging(found, target, document, records, is_whole)):
            target, found, how = paged[0], found.changed(next=paged[1]), "at a time"
        elif not is_whole:
            return None
        rows = counted(len(records.records), "row")
        why = f"Reads the data that the page asks for, {rows} {how}, and needs no browser."
        found = with_total(found, document).changed(seen_at=self._live.url)
        start = captured_requests.as_start(target, inputs)
        return None if start is None else Source(SourceKind.REQUEST, found, document, why, start)

    def _matches(self, data: Json, script: str | None = None) -> Iterator[tuple[Records, PageType]]:
        """Yields each list of records that holds the rows, with the page type that reads it."""

        def chained(selector: Selector | None) -> Selector | None:
            return selector if script is None or selector is None else (script, *steps_of(selector))

        page = self._page
        if page.pairs is not None:  # Only a page has the labels that other items may add.
            return
        for records in lists_in(data) if page.is_list else [Records((), [data])]:
            if not (matched := match_columns(self._shown, records, self._live.language)):
                continue
            fields = dict(page.fields)
            for name, new in matched.items():
                selector = new.select if page.is_list else chained(new.select)
                fields[name] = _moved(fields.get(name, Field(select=".")), new, selector)
            rows = chained(jsonpath(records.keys)) if page.is_list else None
            kept = {key: getattr(page, key) for key in ("links", "where", "max_pages")}
            yield records, PageType(rows=rows, fields=fields, **kept)

    def _is_whole(self, data: Json, records: Records) -> bool:
        """Whether the records are the entire list, and not one page of it."""
        if not self._page.is_list:
            return True
        held, on_screen = len(records.records), len(next(iter(self._shown.values())))
        if held < on_screen or captured_requests.says_there_is_more(data, records):
            return False
        has_more = bool(self._page.next) or is_paged_by_button(self._page, self._live)
        return held > on_screen or not has_more

    def _paging(
        self, page: PageType, target: Target, first: Document, records: Records, is_whole: bool
    ) -> tuple[Target, Selector | Paging] | None:
        """A guess counts only if the next request gives other rows, or plainly none."""
        place = target.url.partition("?")[0]
        requests = (capture.target for capture in self._observed.captures)
        others = [each for each in requests if each.url.partition("?")[0] == place]
        assert first.data is not None
        before = set(_rows(page, first))
        stated = [(target, BY_LINK_HEADER)] if first.next_link else []
        guesses = captured_requests.paging_guesses(target, first.data.value, records, others)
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
                after = _rows(page, self._fetch(onward.target))
                is_new = sum(row not in before for row in after) > len(after) / 2
                if is_new or (not after and is_own and is_whole):
                    return start, paging
        return None


def _rows(page: PageType, document: Document) -> list[str]:
    rows = zip(*plain_columns(page, document).values(), strict=True)
    return [repr([cell.value for cell in row]) for row in rows]


def _moved(old: Field, new: Field, selector: Selector | None) -> Field:
    """What the column did with its value still holds, but data writes numbers the plain way."""
    kept = {name: getattr(old, name) for name in ("regex", "type", "follow", "download")}
    locale = old.locale and ("en" if old.type == "number" else old.locale)
    return new.changed(**kept, select=selector, clean=(*new.clean, *old.clean), locale=locale)
