"""Which lists a page has, and which of them it is about, before any click."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from math import exp, fsum, inf
from statistics import fmean

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import HEADINGS, common_ancestor, route, shown_elements, spread, text_of
from rowpick.extract.non_text.pictures import background_of
from rowpick.extract.non_text.script_links import leads_somewhere, scripted_address
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.cell_runs import are_cells
from rowpick.infer.lists.from_clicks import find_list, is_one_form
from rowpick.infer.lists.icon_slots import icon_slots
from rowpick.infer.lists.other_layouts import with_other_layouts
from rowpick.infer.lists.row_groups import RowGroup, group_of, outermost
from rowpick.infer.lists.row_selectors import RowSelector, rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex, index_of
from rowpick.infer.pagination.next_links import convincing_links
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, ln
from rowpick.infer.words.fields import PRICE_OR_DATE

_SHORTLIST, _MAIN_LIST = WEIGHTS["points.shortlist"], WEIGHTS["points.main_list"]
_ITEM = WEIGHTS["points.item"]
_SHORTLISTED = 30
_ASKS = "boolean(.//select | .//textarea | .//input[not(@type) or @type='text' or @type='search'])"
_NEVER_ROWS = frozenset({"option", "optgroup", "br", "svg", "path", "g", "col", "input", "source"})


def ranked_lists(document: Document, *, is_lenient: bool = False) -> list[RowGroup]:
    """Give the likely lists, best first, or with `is_lenient` all that could be lists."""
    index = index_of(document)
    pagers = [link.element for link in convincing_links(document)[:4]]
    seeds = dict.fromkeys(_most_typical(index, each) for each in _shortlist(index))
    groups = (group_of(index, seed) for seed in seeds)
    features = {group: _list_features(group, pagers) for group in groups if group.count >= 2}
    if all(_MAIN_LIST.score(each) < THRESHOLDS.least_list for each in features.values()):
        for group, each in features.items():
            each["wordless_values"] = ln(1 + 2 * min(_wordless_values(group), 2))
    scores = _MAIN_LIST.rank(features, features.__getitem__, "Main list")
    best = max(scores.values(), default=0)
    least = max(THRESHOLDS.least_list, best - THRESHOLDS.behind_main_list)
    return [each for each, score in scores.items() if score > (-inf if is_lenient else least)]


def item_rows(group: RowGroup) -> RowSelector:
    """Select the items themselves, where the group's rows are several items or a part of one."""
    clicked = find_list(group.index, [[group.title]])
    is_inner = clicked is not None and group.seed in clicked.seed.iterancestors()
    if (
        clicked
        and is_inner
        and clicked.count > THRESHOLDS.rows_in_a_group * group.count
        and not are_cells(clicked)
    ):
        return rank_rows(clicked)[0]
    return rank_rows(with_other_layouts(with_split_rows(outermost(group))))[0]


def _shortlist(index: PageIndex) -> list[list[Element]]:
    """Pool repeated siblings by their route from the top, and give the most promising pools."""
    routes: dict[Element | None, int] = {}
    numbers: dict[object, int] = {}
    pools: dict[int, list[Element]] = defaultdict(list)
    repeated = set()
    for element in shown_elements(index.root):
        parent = element.getparent()
        way = (routes.get(parent), element.tag, _commonest_class(index, element))
        number = routes[element] = numbers.setdefault(way, len(numbers))
        pool = pools[number]
        if pool and pool[-1].getparent() is parent and element.tag not in _NEVER_ROWS:
            repeated.add(number)
        pool.append(element)

    def features(number: int) -> Features:
        pool = pools[number]
        text = fmean(min(index.size(each), 300) for each in spread(pool, 4))
        return {"rows": ln(len(pool)), "text": ln(text), "prominence": prominence(index, pool[0])}

    return [pools[number] for number in _SHORTLIST.rank(sorted(repeated), features)][:_SHORTLISTED]


def _commonest_class(index: PageIndex, element: Element) -> str:
    """A row may have a class of its own, such as its item's name, beside that of all rows."""
    names = stable_classes(element)
    if len(names) < 2:
        return next(iter(names), "")
    return min(names, key=lambda name: (len(index.by_class.get(name, "..")) < 2, name))


def _most_typical(index: PageIndex, pool: list[Element]) -> Element:
    """Find the element with most of the common parts and fewest of the rare ones."""
    sample = [each for each in spread(pool, 25) if index.size(each)] or pool
    counts = Counter(part for each in sample for part in index.shape(each))
    even = THRESHOLDS.large_part * len(sample)
    return max(sample, key=lambda each: fsum(counts[part] - even for part in index.shape(each)))


def _list_features(group: RowGroup, pagers: list[Element]) -> dict[str, float]:
    rows = spread(group.sample, 12)
    texts = {row: text_of(row) for row in rows}
    size, pieces = group.row_size, group.pieces
    if group.seed.tag in (*HEADINGS, "dt"):
        # Such a row goes on in the siblings after it.
        runs = runs_of(group.rows, rows).values()
        size = fmean(sum(map(group.index.size, run)) for run in runs)
        pieces += fmean(len(run) - 1 for run in runs)
    # A pager belongs to the list that is most of the text in the smallest element around both.
    homes = {common_ancestor((group.seed, pager)) for pager in pagers if pager.tag == "a"}
    least_home = min(map(group.index.size, homes), default=inf)
    return {
        "rows": ln(group.count - THRESHOLDS.lists_by_chance),
        "text": ln(min(size, 250)),
        "regularity": ln(group.regularity),
        "pieces": ln(min(pieces / 4, 1)),
        "variety": ln(len(set(texts.values())) / len(rows)),
        "like_items": ln(fmean(exp(_ITEM.score(_item_features(*each))) for each in texts.items())),
        "prominence": prominence(group.index, group.seed),
        "fragment": 0 if pieces > group.pieces else group.fragment,
        "lines_of_a_form": _are_lines_of_a_form(rows),
        "before_main_heading": _is_before_main_heading(group),
        "paged": group.count * group.row_size > THRESHOLDS.majority * least_home,
    }


def _are_lines_of_a_form(rows: Sequence[Element]) -> bool:
    asking = [row for row in rows if row.xpath(_ASKS)]
    return len(asking) > len(rows) / 2 and is_one_form(rows, asking)


def _is_before_main_heading(group: RowGroup) -> bool:
    """A page's heading stands over what it is about. Rows that have their own do not count."""
    headings = list(islice(group.index.root.iter("h1"), 2))
    if len(headings) != 1:
        return False
    top = common_ancestor((group.sample[-1], headings[0]))
    ways = route(top, group.sample[-1]), route(top, headings[0])
    return all(ways) and top.index(ways[0][0]) < top.index(ways[1][0])


def _wordless_values(group: RowGroup) -> int:
    """Rows with few words may still be a list, of ticks, ratings or pictures."""
    rows = spread(group.sample, 12)
    backgrounds = {background_of(each) for row in rows for each in islice(row.iter("*"), 30)}
    return len(icon_slots({row: [row] for row in rows})) + (len(backgrounds) > len(rows) / 2 + 1)


def _item_features(row: Element, text: str) -> Features:
    """An item has one heading and one link of its own, and a group of items has many."""
    links = [link for link in islice(row.iter("a"), 60) if leads_somewhere(link)]
    addresses = {link.get("href") for link in links}
    headings = Counter(each.tag for each in islice(row.iter(*HEADINGS), 30))
    has_picture = next(row.iter("img"), None) is not None
    is_group = max(headings.values(), default=0) > 2 or len(addresses) > 15
    is_menu = len(addresses) > 2 and not has_picture and _is_all_links(text, links)
    is_page_number = bool(links) and not has_picture and text.isdecimal()
    is_prose = row.tag == "p" and bool((row.text or "").strip())
    return {
        "leads_nowhere": not (links or row.tag == "tr" or scripted_address(row)),
        "price_or_date": PRICE_OR_DATE.search(text[:600]) is not None,
        "heading_or_picture": bool(headings) or has_picture,
        "group_menu_or_prose": is_group or is_menu or is_prose or is_page_number,
    }


def _is_all_links(text: str, links: list[Element]) -> bool:
    return sum(len(text_of(link)) + 1 for link in links) > THRESHOLDS.all_links * len(text)
