"""With no click: the items in rows that are only groups, and the tables that a page has."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from rowpick.document.nodes import Element
from rowpick.document.tree import has_own_text, holder, shown_elements, spread
from rowpick.extract.non_text.script_links import leads_somewhere
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.cell_runs import are_cells
from rowpick.infer.lists.from_clicks import find_list
from rowpick.infer.lists.grouped_lists import are_facts
from rowpick.infer.lists.headings import headed_groups
from rowpick.infer.lists.row_groups import RowGroup, group_of
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.table_kinds import is_list_of_lines
from rowpick.infer.scoring import THRESHOLDS, is_most

_GROUPS_READ = 12
_ELEMENTS_READ = 400
_MOST_TABLES = 30


def items_in_groups(index: PageIndex, rows: Sequence[Element]) -> RowGroup | None:
    """Find the true rows, where each of these is little more than a heading and a list or table."""
    runs = list(runs_of(rows, spread(rows, _GROUPS_READ)).values())
    longest = max(runs, key=lambda run: sum(map(index.size, run)))
    shown = list(islice(chain(*map(shown_elements, longest)), _ELEMENTS_READ))
    whole = sum(map(index.size, longest))
    if any(2 * index.size(table) > whole for table in filter(is_list_of_lines, shown)):
        tables = (table for part in chain(*runs) for table in part.iter("table"))
        groups = (
            _lines_of(index, each)
            for each in filter(is_list_of_lines, islice(tables, _GROUPS_READ))
        )
        return max(groups, key=lambda group: group.count, default=None)
    texts = list(filter(has_own_text, shown))
    group = find_list(index, [[texts[len(texts) * 2 // 3]]]) if len(texts) > 2 else None
    if group is None or group.count <= THRESHOLDS.rows_in_a_group * len(rows):
        return None
    items = set(group.rows)
    own = [each for each in shown if each in items]
    rest = [each for each in shown if holder(each, items) is None]
    if group.fragment or len(own) < 2 or not is_most(sum(map(index.size, own)), whole):
        return None
    # An item with a list of features or variants has a picture, or a link where they have none.
    has_picture = any(each.tag == "img" for each in rest)
    has_own_link = any(map(_is_link, rest)) and not any(map(_is_link, own[0].iter("a")))
    is_item = has_picture or has_own_link
    if is_item or are_facts(group) or are_cells(group):
        return None
    return group if headed_groups(group.rows, texts[0]) else None


def tables_in(index: PageIndex) -> Iterator[RowGroup]:
    """Give the lines of each table that has headers, which is a list however short it is."""
    tables = (each for each in shown_elements(index.root) if is_list_of_lines(each))
    found = sorted(islice(tables, _MOST_TABLES), key=index.size, reverse=True)
    return (_lines_of(index, table) for table in found)


def _lines_of(index: PageIndex, table: Element) -> RowGroup:
    lines = table.findall("tbody/tr") or table.findall("*/tr")
    return with_split_rows(
        group_of(index, max(lines[-3:][::-1], key=lambda e: len(e.findall("td"))))
    )


def _is_link(element: Element) -> bool:
    return element.tag == "a" and leads_somewhere(element)
