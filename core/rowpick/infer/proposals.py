"""What a page offers before any click: its lists, and the values that it declares."""

from collections import Counter, defaultdict
from itertools import islice
from statistics import fmean

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import HEADINGS, common_ancestor, shown_elements, spread, text_of
from rowpick.extract.takes.pictures import background_of
from rowpick.extract.takes.script_links import leads_somewhere, scripted_address
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.fields.list_columns import propose_columns
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.from_clicks import list_page
from rowpick.infer.lists.icon_slots import icon_slots
from rowpick.infer.lists.row_groups import RowGroup, group_of, outermost
from rowpick.infer.lists.row_level import find_list
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.index import PageIndex, index_of, stable_classes
from rowpick.infer.pagination.next_links import CONVINCING, next_links
from rowpick.recipe.model import PageType

_MOST_PROPOSED = 4
_GROUPS_WEIGHED = 30
_LEAST_MERIT = 3.5
_NEVER_ROWS = frozenset({"option", "optgroup", "br", "svg", "path", "g", "col", "input", "source"})


def propose_lists(document: Document, taken: frozenset[str] = frozenset()) -> list[PageType]:
    """The page's lists, likeliest first."""
    pages: list[PageType] = []
    used: set[Element] = set()
    for peers in ranked_lists(index_of(document)):
        if not used.isdisjoint(peers.sample):
            continue
        selector = rank_rows(at_item_level(peers))[0]
        if not used.isdisjoint(selector.rows):
            continue
        runs = runs_of(selector.rows, selector.rows).values()
        used.update(each for run in runs for part in run for each in part.iter())
        page = list_page(document, selector)
        fields = propose_columns(Layout(document, page), taken)
        if fields and len(selector.rows) > 1:
            pages.append(page.changed(fields=fields))
        if len(pages) == _MOST_PROPOSED:
            break
    return pages


def at_item_level(peers: RowGroup) -> RowGroup:
    """The items themselves, where these peers are groups of items or parts of them."""
    clicked = find_list(peers.index, [[peers.title]])
    is_group = clicked is not None and peers.seed in clicked.seed.iterancestors()
    if clicked and is_group and clicked.count > 1.3 * peers.count:
        return clicked
    return with_split_rows(outermost(peers))


def ranked_lists(index: PageIndex, *, is_lenient: bool = False) -> list[RowGroup]:
    pagers = [each.element for each in next_links(index.document)[:4] if each.weight >= CONVINCING]
    found = [group_of(index, _most_typical(index, group)) for group in _groups(index)]
    scored = [(_merit(peers) * (1.6 if _is_paged(peers, pagers) else 1), peers) for peers in found]
    if all(merit < _LEAST_MERIT for merit, _ in scored):
        scored = [(merit and merit * _worth_without_words(each), each) for merit, each in scored]
    scored.sort(key=lambda pair: pair[0], reverse=True)
    least = max(_LEAST_MERIT, scored[0][0] / 7) if scored else 0
    return [peers for merit, peers in scored if merit >= least or (is_lenient and merit > 0)]


def _groups(index: PageIndex) -> list[list[Element]]:
    """Repeated siblings, pooled by their route from the top, with the most text first."""
    routes: dict[Element | None, int] = {}
    numbers: dict[object, int] = {}
    groups: dict[object, list[Element]] = defaultdict(list)
    repeated = set()
    for element in shown_elements(index.root):
        parent = element.getparent()
        key = (routes.get(parent), element.tag, min(stable_classes(element), default=""))
        routes[element] = numbers.setdefault(key, len(numbers))
        group = groups[key]
        if group and group[-1].getparent() is parent and element.tag not in _NEVER_ROWS:
            repeated.add(key)
        group.append(element)

    def promise(group: list[Element]) -> float:
        size = fmean(min(index.size(each), 300) for each in spread(group, 4))
        return float(size * len(group) ** 0.8 * prominence(index, group[0]))

    found = [group for key, group in groups.items() if key in repeated]
    return sorted(found, key=promise, reverse=True)[:_GROUPS_WEIGHED]


def _most_typical(index: PageIndex, group: list[Element]) -> Element:
    sample = [each for each in spread(group, 25) if index.size(each)] or group
    parts = Counter(part for each in sample for part in index.shape(each))
    return max(sample, key=lambda e: sum(parts[p] - 0.4 * len(sample) for p in index.shape(e)))


def _merit(peers: RowGroup) -> float:
    """How likely these are to be what the page is about."""
    if peers.count < 2:
        return 0
    rows = spread(peers.sample, 12)
    size, pieces = peers.row_size, peers.pieces
    if peers.seed.tag in (*HEADINGS, "dt"):
        # Such a row goes on in the siblings after it.
        runs = runs_of(peers.rows, rows).values()
        size = fmean(sum(map(peers.index.size, run)) for run in runs)
        pieces += fmean(len(run) - 1 for run in runs)
    variety = len({text_of(row) for row in rows}) / len(rows)
    return float(
        (peers.count - 1.5) ** 0.6
        * min(size, 250) ** 0.5
        * peers.regularity**2
        * min(pieces / 4, 1) ** 0.8
        * variety
        * fmean(map(_item_likeness, rows))
        * prominence(peers.index, peers.seed)
        * (1 if pieces > peers.pieces else peers.wholeness)
    )


def _worth_without_words(peers: RowGroup) -> float:
    """Rows with few words may still be a list, of ticks, ratings or pictures."""
    rows = spread(peers.sample, 12)
    backgrounds = {background_of(each) for row in rows for each in islice(row.iter("*"), 30)}
    values = len(icon_slots({row: [row] for row in rows})) + (len(backgrounds) > len(rows) / 2 + 1)
    return 1 + 2 * min(values, 2)


def _item_likeness(row: Element) -> float:
    """More for what has one heading and one link of its own; less for a group of such."""
    links = [link for link in islice(row.iter("a"), 60) if leads_somewhere(link)]
    addresses = {link.get("href") for link in links}
    headings = Counter(each.tag for each in islice(row.iter(*HEADINGS), 30))
    has_picture = next(row.iter("img"), None) is not None
    is_group = max(headings.values(), default=0) > 2 or len(addresses) > 15
    linked = sum(len(text_of(link)) + 1 for link in links)
    is_menu = len(addresses) > 2 and linked > 0.95 * len(text_of(row)) and not has_picture
    is_prose = row.tag == "p" and bool((row.text or "").strip())
    return (
        (1 if links or row.tag == "tr" or scripted_address(row) else 0.5)
        * (1.2 if headings or has_picture else 1)
        * (0.3 if is_group or is_menu or is_prose else 1)
    )


def _is_paged(peers: RowGroup, pagers: list[Element]) -> bool:
    """Whether the list is most of the text in the smallest element that holds it and a pager."""
    homes = {common_ancestor((peers.seed, pager)) for pager in pagers if pager.tag == "a"}
    return any(peers.count * peers.row_size > 0.6 * peers.index.size(home) for home in homes)
