"""Whether a list is worth trying, and what its trial means for the page type."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from rowpick.building.conversion import for_live_page
from rowpick.building.finishing import finished
from rowpick.building.first_page_type import suggest_pages
from rowpick.building.paging import next_url, with_next_link
from rowpick.building.row_marks import RowMarks
from rowpick.building.served_check import has_rows_of, plain_columns
from rowpick.building.source import Source, SourceKind
from rowpick.building.trial import Trial
from rowpick.document.nodes import Document
from rowpick.document.selecting.selectors import Notation, notation_of, steps_of
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.infer import with_suggested_types
from rowpick.recipe.model import PageType, Paging

_MOST = 0.8
_FILLED_IN_VIEW = "scripts change values when their row comes into view"
_AMOUNT = re.compile(r"\d[\d,.\s]*[.,]\d\d(?!\d)")


@dataclass(frozen=True)
class ListToTry:
    """A list as a run would read it, beside the same list on screen."""

    page: PageType
    document: Document
    """What `page` reads: the served page, data, or the live page."""
    live: Document
    on_screen: PageType
    """The page type with selectors for the live page."""

    @property
    def reads_data(self) -> bool:
        return _reads_data(self.page)


class Verdict(NamedTuple):
    """The source to take in the present one's place, and what the user has to be warned of."""

    source: Source | None
    note: str | None


def has_scripts(document: Document) -> bool:
    filled = (e for e in document.root.iter("script") if e.get("src") or (e.text or "").strip())
    return any(re.search("^$|script|module", script.get("type", "")) for script in filled)


def is_worth_trying(page: PageType, live: Document) -> bool:
    """Data whose paging has been verified is known to be whole. Steps are never done unasked."""
    if not page.is_list or not page.has_columns or page.next is False:
        return False
    if isinstance(page.next, Paging) or (page.next and _reads_data(page)):
        return False
    return all(step.brings_more or step.optional for step in page.steps) and has_scripts(live)


def list_to_try(page: PageType, document: Document, live: Document) -> ListToTry | None:
    """Returns None where the list is not on screen, or there is nothing to learn of it."""
    if not is_worth_trying(page, live):
        return None
    if page.uses_browser:
        return ListToTry(page, document, live, page)
    try:
        on_screen = for_live_page(page, document, live, is_data=_reads_data(page))
    except RowpickError:
        return None
    return ListToTry(page, document, live, on_screen)


def verdict_on(tried: ListToTry, trial: Trial, second: Document | None) -> Verdict:
    """`second` is the served page behind the next link, if it is at hand."""
    note = trial.doubt and f"The list may go on, since {trial.doubt}."
    source = _with_more_rows(tried, trial) or _with_true_values(tried, trial, second)
    if source is None:
        return Verdict(None, note)
    page = _without_tile(source.page, trial.tile, tried.live) if trial.tile else source.page
    if page is None:
        page, note = (
            source.page,
            f"{trial.caption} counts as a row, and may hide one in each batch.",
        )
    page = finished(page, tried.page, source.document, encoding=None)
    if page.total and trial.brought:
        # A button may count the rows that are left, and that is no total.
        stated = (stated_total(page.total, each) for each in (source.document, trial.brought[-1]))
        if len({each.rows for each in stated if each}) > 1:
            page = page.changed(total=None)
    return Verdict(replace(source, page=page), note)


def with_late_columns(source: Source, trial: Trial) -> Source:
    """For a suggested list, adds the columns that showed only once its rows were in view."""
    page, shown = source.page, trial.shown
    if not trial.fills_rows_in_view or shown is None or _reads_data(page):
        return source
    richer = next(suggest_pages(shown, None, single=False), None)
    if richer is None or len(richer.fields) <= len(page.fields):
        return source
    own, others = ([row.node for row in extracted(e, shown).rows] for e in (page, richer))
    if own != others:
        return source
    page = page.changed(browser=True, encoding=None, fields=richer.fields)
    page = with_suggested_types(page.changed(rows=richer.rows, table=richer.table), shown)
    reason = f"Reads the page in a browser, since {_FILLED_IN_VIEW}."
    return Source(SourceKind.BROWSER, page, shown, reason, source.start)


def _without_tile(page: PageType, tag: str, live: Document) -> PageType | None:
    """Leaves out the row that holds the button. Returns None where no selector does that."""
    if not isinstance(page.rows, str):
        return None
    is_css = notation_of(page.rows) is Notation.CSS
    rows = f"{page.rows}:not(:has({tag}))" if is_css else f"{page.rows}[not(.//{tag})]"
    before, after = (len(extracted(each, live).rows) for each in (page, page.changed(rows=rows)))
    return page.changed(rows=rows) if after == before - 1 else None


def _with_more_rows(tried: ListToTry, trial: Trial) -> Source | None:
    page, live = tried.page, tried.live
    if not trial.brought or (not page.uses_browser and _holds_what_came(tried, trial)):
        return None
    by_link = page.changed(next=trial.next)
    needs_browser = trial.steps or page.uses_browser or tried.reads_data
    if not needs_browser and next_url(by_link, tried.document):
        reason = f"Reads the HTML as the site sends it, and follows {trial.caption} to more rows."
        return Source(SourceKind.HTML, by_link, tried.document, reason)
    has_control = trial.next is not None or any(step.repeat for step in trial.steps)
    keeps_next = not has_control and not trial.is_link_idle
    way_on = with_next_link(tried.on_screen, live).next if keeps_next else trial.next
    before = (step for step in page.steps if not step.brings_more)
    after = (step for step in page.steps if step.repeat and not has_control)
    steps = (*before, *trial.steps, *after)
    paged = tried.on_screen.changed(browser=True, steps=steps, next=way_on)
    # Scrolling that a browser page has by default does no harm beside a button.
    if page.uses_browser and paged.next == page.next and set(steps) <= set(page.steps):
        return None
    ways = ["scrolling" if step.scroll else trial.caption for step in trial.steps]
    ways += [trial.caption] if trial.next else []
    brings = f"{' and '.join(ways)} {'bring' if ways[1:] else 'brings'} more rows"
    return _in_browser(tried, paged, brings)


def _holds_what_came(tried: ListToTry, trial: Trial) -> bool:
    """A script may only deal out rows that the source has already."""
    marks = RowMarks(tried.on_screen, tried.live)
    came = {mark for each in trial.brought for mark in marks.of(each)}
    held, at_first = marks.of(tried.document, tried.page), marks.of(tried.live)
    if marks.column is None:
        return len(held) > len(at_first) and len(held) >= len(came)
    new = came - set(at_first) or came
    return len(new.intersection(held)) > _MOST * len(new)


def _with_true_values(tried: ListToTry, trial: Trial, second: Document | None) -> Source | None:
    page, on_screen = tried.page, tried.on_screen
    if page.uses_browser or tried.reads_data:
        return None
    # What the served page lacked from the start is left as the user has it.
    if not has_rows_of(on_screen, tried.live, page, tried.document):
        return None
    paged = with_next_link(on_screen, tried.live).changed(browser=True)
    if trial.shown and _is_rewritten(tried, trial.shown, tried.document):
        return _in_browser(tried, paged, _FILLED_IN_VIEW)
    if trial.second and second and _is_rewritten(tried, trial.second, second):
        return _in_browser(tried, paged, "scripts change values on page 2")
    if trial.second and (column := _asked_for_apart(tried, trial.second, trial.replies)):
        return _in_browser(tried, paged, f"the page asks for the latest “{column}” of its rows")
    return None


def _is_rewritten(tried: ListToTry, live: Document, served: Document) -> bool:
    """The two were asked for at different times, so the list itself may have moved on."""
    if has_rows_of(tried.on_screen, live, tried.page, served):
        return False
    marks = RowMarks(tried.on_screen, live)
    shown, held = marks.of(live), marks.of(served, tried.page)
    has_moved = marks.column is not None and len(shown) == len(held) and shown[0] in held[1:]
    return not has_moved and not (shown and held and held[0] in shown[1 : len(held)])


def _asked_for_apart(tried: ListToTry, live: Document, replies: list[str]) -> str | None:
    """Gives a column of amounts that the page fetches for rows it has, and so may correct."""
    came, marks = " ".join(replies), RowMarks(tried.on_screen, live)
    if not came or sum(mark in came for mark in marks.of(live)) > len(marks.of(live)) / 2:
        return None
    numbers = {_digits(each) for each in re.findall(r"\d[\d,.]*", came)}
    for name, cells in plain_columns(tried.on_screen, live).items():
        found = (_AMOUNT.search(as_text(cell.value)) for cell in cells)
        amounts = {_digits(each[0]) for each in found if each}
        if len(amounts) > 3 and len(amounts & numbers) > _MOST * len(amounts):
            return name
    return None


def _digits(amount: str) -> str:
    """12.50, 12,5 and 1250 cents all give the same."""
    return re.sub(r"\D", "", amount).rstrip("0")


def _in_browser(tried: ListToTry, page: PageType, why: str) -> Source:
    reason = f"Reads the page in a browser, since {why}."
    page = page.changed(total=None if tried.reads_data else page.total, encoding=None)
    return Source(SourceKind.BROWSER, page, tried.live, reason, tried.page.seen_at)


def _reads_data(page: PageType) -> bool:
    return any(notation_of(step) is Notation.JSONPATH for step in steps_of(page.rows or ()))
