"""Rows of the same list that stand in another container: a second column, a "more" table."""

import re
from dataclasses import replace
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.tree import HEADINGS, common_ancestor, holder, is_shown, route, text_of
from rowpick.infer.lists.row_groups import RowGroup, counterparts
from rowpick.infer.page.boilerplate import prominence

_LEVELS_UP = 3
_ANOTHER_LIST = re.compile(
    r"related|recommend|also|similar|recently|popular|most |trending|best.?sell|sponsor", re.I
)


def with_split_rows(peers: RowGroup) -> RowGroup:
    if len(peers.rows) < 2:
        return peers
    home = common_ancestor((peers.rows[0], peers.rows[-1], peers.seed))
    pool = set(peers.pool)
    groups: dict[Element | None, list[Element]] = {}
    for element in _neighbourhood(home).iterdescendants(str(peers.seed.tag)):
        if holder(element, pool) is None and _is_like_a_row(element, peers):
            groups.setdefault(element.getparent(), []).append(element)
    texts = {text_of(row) for row in peers.rows[:200]} if groups else set()
    cousins = {row for rows in groups.values() if _continues(rows, peers, texts) for row in rows}
    if not cousins:
        return peers
    members = pool | cousins
    in_order = [each for each in peers.index.root.iter(str(peers.seed.tag)) if each in members]
    return replace(peers, pool=in_order)


def _neighbourhood(home: Element) -> Element:
    """A few levels out, not counting wrappers that hold nothing else, and short of the page."""
    levels = 0
    for outer in home.iterancestors():
        levels += len(outer.findall("*")) > 1
        if levels > _LEVELS_UP or outer.tag in ("body", "html"):
            break
        home = outer
    return home


def _is_like_a_row(element: Element, peers: RowGroup) -> bool:
    if element.tag == "tr":
        is_same_make = bool(headers := _headers(peers.seed)) and _headers(element) == headers
    else:
        is_same_make = peers.is_same_make(element)
    return (
        is_same_make
        and peers.belonging(element) > 0
        and bool(counterparts(element, route(peers.seed, peers.title)))
        and not any(each in peers.pool[:50] for each in islice(element.iter(str(element.tag)), 3))
    )


def _headers(row: Element) -> list[str]:
    table = next(row.iterancestors("table"), None)
    return [] if table is None else [text_of(th) for th in next(table.iter("tr")).findall("th")]


def _continues(rows: list[Element], peers: RowGroup, texts: set[str]) -> bool:
    """Whether these are more of the list, and no copy of it for phones or a list of its own."""
    index = peers.index
    branch = route(common_ancestor((rows[0], peers.seed)), rows[0])
    heading = next(branch[0].iter(*HEADINGS), None)
    is_headed_apart = (
        heading is not None
        and holder(heading, set(rows)) is None
        and _ANOTHER_LIST.search(text_of(heading)) is not None
    )
    return (
        all(map(is_shown, branch))
        and not is_headed_apart
        and prominence(index, rows[0]) >= prominence(index, peers.seed)
        and sum(text_of(row) in texts for row in rows[:20]) < len(rows[:20]) / 2
    )
