"""Rows of the same list that stand in another container: a second column, a "more" table."""

from dataclasses import replace
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.tree import (
    HEADINGS,
    common_ancestor,
    holder,
    is_shown,
    lineage,
    route,
    text_of,
)
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.similarity import counterparts, row_similarity
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.words.boilerplate import ANOTHER_LIST

_LEVELS_UP = 3
_PARTS_BY_CHANCE = 5


def with_split_rows(group: RowGroup) -> RowGroup:
    """Add the rows that stand in other containers nearby, if they go on with the same list."""
    if len(group.rows) < 2:
        return group
    home = common_ancestor((group.rows[0], group.rows[-1], group.seed))
    pool, around = set(group.pool), set(lineage(group.seed))
    by_parent: dict[Element | None, list[Element]] = {}
    for element in _neighbourhood(home).iterdescendants(str(group.seed.tag)):
        if (
            element not in around
            and holder(element, pool) is None
            and _is_like_a_row(element, group)
        ):
            by_parent.setdefault(element.getparent(), []).append(element)
    texts = {text_of(row) for row in group.rows[:200]} if by_parent else set()
    members = pool.union(*(rows for rows in by_parent.values() if _continues(rows, group, texts)))
    if members == pool:
        return group
    in_order = [each for each in group.index.root.iter(str(group.seed.tag)) if each in members]
    return replace(group, pool=in_order)


def _neighbourhood(home: Element) -> Element:
    """Go a few levels out, not counting wrappers that hold nothing else, and short of the page."""
    levels = 0
    for outer in home.iterancestors():
        levels += len(outer.findall("*")) > 1
        if levels > _LEVELS_UP or outer.tag in ("body", "html"):
            break
        home = outer
    return home


def _is_like_a_row(element: Element, group: RowGroup) -> bool:
    if element.tag == "tr":
        is_same_make = bool(headers := headers_of(group.seed)) and headers_of(element) == headers
    else:
        is_same_make = group.is_same_make(element) or _is_built_alike(element, group)
    return (
        is_same_make
        and group.belonging(element) > 0
        and bool(counterparts(element, route(group.seed, group.title)))
        and not any(each in group.pool[:50] for each in islice(element.iter(str(element.tag)), 3))
    )


def _is_built_alike(element: Element, group: RowGroup) -> bool:
    """Rows without a class in common are known by their parts, if they have many."""
    index = group.index
    if len(index.shape(group.seed)) <= _PARTS_BY_CHANCE or len(element) != len(group.seed):
        return False
    return row_similarity(index, group.seed, element) >= THRESHOLDS.regular_cells


def headers_of(row: Element) -> list[str]:
    table = next(row.iterancestors("table"), None)
    return [] if table is None else [text_of(th) for th in next(table.iter("tr")).findall("th")]


def _continues(rows: list[Element], group: RowGroup, texts: set[str]) -> bool:
    """Whether these are more of the list, and no copy of it for phones or a list of its own."""
    index = group.index
    branch = route(common_ancestor((rows[0], group.seed)), rows[0])
    heading = next(branch[0].iter(*HEADINGS), None)
    title = text_of(heading) if heading is not None and holder(heading, set(rows)) is None else ""
    return (
        all(map(is_shown, branch))
        and not ANOTHER_LIST.search(title)
        and prominence(index, rows[0]) >= min(prominence(index, group.seed), 0)
        and sum(text_of(row) in texts for row in rows[:20]) < len(rows[:20]) / 2
    )
