"""From clicks to the rows of a page type."""

from collections.abc import Collection, Sequence

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.tables import read_table
from rowpick.document.tree import holder, lineage, route
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.lists.row_level import find_list
from rowpick.infer.lists.row_selectors import RowSelector, rank_rows
from rowpick.infer.page.index import PageIndex, index_of, overlap, stable_classes
from rowpick.infer.selectors.single_values import only_selector
from rowpick.recipe.model import PageType


def list_for(
    document: Document, columns: Sequence[Sequence[TreeNode]], dropped: Collection[TreeNode] = ()
) -> PageType | None:
    """A page type, without fields, for the list that the clicks are in, less the `dropped`."""
    for first in range(len(columns)):
        ordered = [*columns[first:], *columns[:first]]
        if peers := find_list(index_of(document), ordered):
            ranked = row_selectors(peers, ordered, dropped)
            if ranked and len(ranked[0].rows) > 1:
                return PageType(rows=ranked[0].css) if dropped else list_page(document, ranked[0])
    return None


def row_selectors(
    peers: RowGroup, columns: Sequence[Sequence[TreeNode]], dropped: Collection[TreeNode]
) -> list[RowSelector]:
    pool = set(peers.pool)
    included = [row_like(peers, columns[0][0], node) for node in columns[0][1:]]
    for node in (node for column in columns[1:] for node in column):
        if (row := holder(node, pool)) is not None and peers.belonging(row) > 0:
            included.append(row)
    excluded = {row_like(peers, columns[0][0], node) for node in dropped}
    return rank_rows(peers, included, excluded - {peers.seed, *included})


def row_like(peers: RowGroup, model: TreeNode, node: TreeNode) -> Element:
    """The element that is to `node` what the peers' seed is to `model`."""
    if (row := holder(node, set(peers.pool))) is not None:
        return row
    apart = set(lineage(peers.seed))
    line = [each for each in lineage(node) if each not in apart] or [next(lineage(node))]
    depth = len(route(peers.seed, model))
    return max(
        line,
        key=lambda each: (
            _resemblance(peers.index, peers.seed, each) - 0.05 * abs(line.index(each) - depth)
        ),
    )


def _resemblance(index: PageIndex, row: Element, other: Element) -> float:
    return (
        overlap(index.shape(row), index.shape(other))
        + 0.5 * overlap(stable_classes(row), stable_classes(other))
        + 0.5 * (row.tag == other.tag)
    )


def list_page(document: Document, selector: RowSelector) -> PageType:
    """As a table where the rows are those of one with headers, since headers outlast positions."""
    by_table: dict[Element | None, list[Element]] = {}
    for row in selector.rows:
        by_table.setdefault(next(row.iterancestors("table"), None), []).append(row)
    tables = [t for t, rows in by_table.items() if t is not None and _is_whole_table(t, rows)]
    if len(tables) == len(by_table) and (named := _selector_of(document, tables)):
        return PageType(table=named)
    return PageType(rows=selector.css)


def _selector_of(document: Document, tables: list[Element]) -> str | None:
    if len(tables) == 1:
        return only_selector(document, tables[0])
    if len({read_table(table).headers for table in tables}) > 1:
        return None
    peers = RowGroup(index_of(document), tables[0], tables, set(tables))
    return next((e.css for e in rank_rows(peers, tables) if list(e.rows) == tables), None)


def _is_whole_table(table: Element, rows: Sequence[Element]) -> bool:
    if rows[0].tag != "tr":
        return False
    first = next(table.iter("tr"))
    in_head = next(first.iterancestors()).tag == "thead"
    has_headers = in_head or len(first.findall("th")) > max(len(first.findall("td")), 1)
    if not has_headers:
        return False
    lines = [row.element for row in read_table(table).rows]
    # Under a cell that spans rows, the lines are shorter and their cells stand out of place.
    has_spans = any(cell.get("rowspan", "1") != "1" for cell in table.iter("td", "th"))
    return lines == list(rows) or (has_spans and set(rows) <= set(lines))
