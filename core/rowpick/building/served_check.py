"""Whether the HTML that the site serves has the rows and the paging that are on screen."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from rowpick.building.conversion import ClickedNodes, for_live_page, reinferred
from rowpick.building.node_mapping import node_map
from rowpick.building.paging import is_paged_by_button, next_url, with_next_link
from rowpick.document.nodes import Document, Element, Json
from rowpick.document.tree import common_ancestor, lineage, spread, text_of
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.values import Cell
from rowpick.recipe.model import PageType

# Suggestions for the two pages may differ by a column that a script adds, such as "in your basket".
_LEAST_SHARE_OF_COLUMNS = 0.7
_ROWS_SAMPLED, _LEVELS_AROUND = 50, 4
_SIZE = "count(.//*)"


def needs_no_browser(page: PageType, live: Document, as_served: PageType, served: Document) -> bool:
    """Whether `as_served` gives all that `page` would give in the browser, on every page."""
    return _has_all(page, live, as_served, served) and not is_paged_by_button(page, live)


def browser_page_if_needed(
    page: PageType, before: PageType, live: Document, served: Document, first_clicks: ClickedNodes
) -> PageType | None:
    """Checks an edit from `before` to `page`, which both read the served HTML.

    Returns the page type for the live page if the edit takes something that scripts add to or
    change. What `before` already missed is left as the user has it, and so is a paging button.
    `first_clicks` are the served nodes that began the page type, if this edit did.
    """
    with suppress(RowpickError):
        if first_clicks:
            if not _has_grown_around(page, live, served) and _has_all(page, live, page, served):
                return None
            # Rows that a script adds may look other than the served ones, so infer them afresh.
            shown = reinferred(page, first_clicks, live, node_map(live, served).live, single=False)
        elif _has_all(page, live, page, served) or not _has_all(before, live, before, served):
            return None
        else:
            shown = for_live_page(page, served, live)
        if not _has_all(shown, live, page, served):
            return shown.changed(browser=True)
    return None


def _has_grown_around(page: PageType, live: Document, served: Document) -> bool:
    """Whether scripts have added anything in or near the served list."""
    rows = [row.node for row in extracted(page, served).rows if isinstance(row.node, Element)]
    if not rows:
        return True
    *_, around = islice(lineage(common_ancestor(spread(rows, _ROWS_SAMPLED))), _LEVELS_AROUND)
    shown = node_map(live, served).live(around)
    return not isinstance(shown, Element) or shown.xpath(_SIZE) != around.xpath(_SIZE)


def plain_columns(page: PageType, document: Document) -> dict[str, list[Cell]]:
    """Returns the cells that come from the page, by column, before any cleaning or converting."""
    fields = {
        name: field.changed(type="text", regex=None, clean=())
        for name, field in page.fields.items()
        if not field.info
    }
    found = extracted(page.changed(fields=fields), document)
    return {name: [row.cells[name] for row in found.rows] for name in found.columns}


def _has_all(page: PageType, live: Document, as_served: PageType, served: Document) -> bool:
    if not has_rows_of(page, live, as_served, served):
        return False
    onward = next_url(with_next_link(page, live), live)
    return onward is None or onward == next_url(with_next_link(as_served, served), served)


def has_rows_of(page: PageType, live: Document, as_served: PageType, served: Document) -> bool:
    """Whether `as_served` gives every row that `page` gives on the live page."""

    def in_full(cell: Cell) -> Json:
        """Where a script has only cut a text short, the served one is the better value."""
        if isinstance(cell.node, Element) and str(cell.value).endswith(("…", "...")):
            whole = node_map(live, served).served(cell.node)
            if whole is not None and cell.value == text_of(cell.node):
                return text_of(whole)
        return cell.value

    shown, held = plain_columns(page, live), plain_columns(as_served, served)
    if not page.is_list and not any(cell.value for cells in shown.values() for cell in cells):
        return False
    names = [name for name in shown if name in held]
    if names[:1] != [*shown][:1] or len(names) < _LEAST_SHARE_OF_COLUMNS * len(shown):
        return False
    shown_rows = zip(*(map(in_full, shown[name]) for name in names), strict=True)
    held_rows = zip(*([cell.value for cell in held[name]] for name in names), strict=True)
    drawn = _emoji_drawn_as_pictures(live)

    def counted(rows: Iterable[object]) -> Counter[str]:
        texts = map(str, rows)
        return Counter("".join(drawn.sub("", text).split()) if drawn else text for text in texts)

    return counted(shown_rows) <= counted(held_rows)


def _emoji_drawn_as_pictures(live: Document) -> re.Pattern[str] | None:
    """Where a script has put a picture in an emoji's place, the served text is the better value."""
    alts = {picture.get("alt", "") for picture in live.root.iter("img")}
    emoji = [alt for alt in alts if not alt.isascii() and not any(map(str.isalnum, alt))]
    spellings = (repr(each)[1:-1] for each in sorted(emoji, key=len, reverse=True))
    return re.compile("|".join(map(re.escape, spellings))) if emoji else None
