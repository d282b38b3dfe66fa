"""Items of a list that are laid out otherwise than its rows, such as a large first one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, combinations, islice, takewhile

from rowpick.document.nodes import Element, TreeNode, element_of
from rowpick.document.tree import (
    HEADINGS,
    common_ancestor,
    holder,
    is_shown,
    lineage,
    route,
    siblings_near,
    spread,
    text_of,
)
from rowpick.extract.non_text.script_links import leads_somewhere
from rowpick.infer.lists.row_groups import RowGroup, group_of
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.roles import is_like_address, values_of
from rowpick.infer.page.similarity import counterparts, row_similarity, with_like_classes
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.selectors.steps import steps_for
from rowpick.infer.words.boilerplate import ANOTHER_LIST, NO_ITEM

_STRANGERS_TRIED = 40
_VALUES_COMPARED = 8
_SIBLINGS_APART = 4
_LEVELS = 8
_FEW = 6


def with_other_layouts(group: RowGroup) -> RowGroup:
    """Add the items that stand among the rows in another layout, or apart just before them."""
    if len(group.rows) < 2 or group.seed.tag in ("tr", "td", "dt", "dd", *HEADINGS):
        return group
    rows = {*group.rows, *group.others}
    found = [*_among_rows(group, rows), *_before_rows(group, rows)]
    if not found:
        return group
    # What leads to no page of its own is a row's second line, or a copy of a row.
    taken = set(chain(*(_addresses(row) or [text_of(row)] for row in rows)))
    new = (each for each in found if not taken.issuperset(_addresses(each) or [text_of(each)]))
    return replace(group, others=(*group.others, *new))


def group_among(index: PageIndex, rows: Sequence[Element], seed: Element) -> RowGroup:
    """Describe rows that are chosen already, by the seed unless few of them are like it."""
    group = group_of(index, seed)
    if 2 * group.count < len(rows):
        group = max(group, group_of(index, rows[(len(rows) - 1) // 2]), key=lambda each: each.count)
    members = set(group.rows)
    return replace(group, others=[row for row in rows if row not in members])


def _among_rows(group: RowGroup, rows: Set[Element]) -> Iterator[Element]:
    parents = dict.fromkeys(row.getparent() for row in group.rows)
    siblings = chain(*(each.iterchildren("*") for each in parents if each is not None))
    strangers = islice((each for each in siblings if each not in rows), _STRANGERS_TRIED)
    doubted: list[Element] = []
    items: list[Element] = []
    for stranger in strangers:
        if len(stranger) and rows.isdisjoint(stranger.iter()) and _may_be_item(group, stranger):
            if (inner := _wrapped_row(group, stranger)) is not None:
                yield inner
            else:
                (items if is_item_like(group, stranger) else doubted).append(stranger)
    yield from items
    # An item of the second layout may lack some values, as one of the first may.
    for each in doubted:
        alike = (row_similarity(group.index, item, each) for item in items[:3])
        if max(alike, default=0) >= THRESHOLDS.regular_cells:
            yield each


def _before_rows(group: RowGroup, rows: Set[Element]) -> Iterator[Element]:
    """Give a row that a template has drawn first, before the loop that draws the others."""
    for outer in islice(lineage(common_ancestor((group.rows[0], group.rows[-1]))), 3):
        shown = filter(is_shown, outer.itersiblings("*", preceding=True))
        before = next((each for each in shown if group.index.size(each)), None)
        if before is not None:
            row = _wrapped_row(group, before) if _may_be_item(group, before) else None
            if row is not None and row not in rows and leads_into(group, row):
                yield row
            return


def _may_be_item(group: RowGroup, element: Element) -> bool:
    strange = stable_classes(element) - stable_classes(group.seed)
    return is_shown(element) and not any(map(NO_ITEM.search, strange))


def _wrapped_row(group: RowGroup, wrapper: Element) -> Element | None:
    """Find the element of the rows' own make that is nearly all that the wrapper shows."""
    index, way = group.index, route(group.seed, group.title)
    for each in islice(wrapper.iter(str(group.seed.tag)), 4):
        is_all = is_most(index.size(each), index.size(wrapper))
        if not is_all or not _may_be_item(group, each) or not counterparts(each, way):
            continue
        likeness = row_similarity(index, group.seed, each)
        if likeness >= THRESHOLDS.alike_rows and group.belonging(each) > 0:
            is_plain = likeness >= THRESHOLDS.regular_cells and is_of_make(group, each)
            return each if is_plain or leads_alike(group, each) else None
    return None


def is_item_like(group: RowGroup, element: Element) -> bool:
    """Whether it is one item, which leads to a page like the rows' and has many of their values."""
    if not leads_alike(group, element):
        return False
    model, own = values_of(group.index, group.seed), values_of(group.index, element)
    usual = [each for each in model.all if each.is_plain and not each.is_title][:_VALUES_COMPARED]
    found = sum(own.counterpart(each, model)[1] >= THRESHOLDS.same_role for each in usual)
    return own.title is not None and 2 * found >= len(usual) and (found > 0 or len(own.all) < 3)


def leads_alike(group: RowGroup, element: Element) -> bool:
    """Whether it links to one page like those that the rows are about, and to no more than they."""
    if not _addresses(element):
        return False
    rows = spread(group.sample, 5)
    models = [each for row in rows if (each := _own_address(group.index, row))]

    def count(row: Element) -> int:
        return sum(any(is_like_address(m, each) for m in models) for each in _addresses(row))

    are_unlike = len(models) > 2 and not any(
        is_like_address(*two) for two in combinations(models, 2)
    )
    if are_unlike:
        # The rows lead to many sites, as a search engine's do.
        return _own_address(group.index, element).startswith("http")
    return 0 < count(element) <= max(map(count, rows))


def _own_address(index: PageIndex, row: Element) -> str:
    title = values_of(index, row).title
    return (title.address if title else "") or next(iter(_addresses(row)), "")


def _addresses(element: Element) -> list[str]:
    links = filter(leads_somewhere, islice(element.iter("a"), 60))
    return list(dict.fromkeys(link.get("href", "").partition("#")[0] for link in links))


def row_around(group: RowGroup, node: TreeNode) -> Element:
    """Find the element that is the node's row, if the node is taken for a part of this list."""
    if (row := holder(node, {*group.rows, *group.others})) is not None:
        return row
    shared = {each for row in spread(group.rows, 200) for each in lineage(row)}
    line = list(takewhile(lambda each: each not in shared, lineage(node))) or [element_of(node)]
    # An element that holds the node's like as well is a list, and no row.
    for height, each in enumerate(line[:-1]):
        if _has_twin(group, each, node):
            line = line[: height + 1]
            break
    likeness = {each: row_similarity(group.index, group.seed, each) for each in line}
    best = max(line, key=likeness.__getitem__)
    is_akin = best.tag == group.seed.tag and with_like_classes(group.seed, [best])
    if likeness[best] >= THRESHOLDS.alike_rows and is_akin:
        return best
    if (row := next(filter(set(group.pool).__contains__, line), None)) is not None:
        return row
    most = THRESHOLDS.size_of_large_item * max(group.row_size, group.index.size(line[0]))
    *inner, outer = (each for each in line if group.index.size(each) <= most)
    # Of wrappers that hold nothing else, the best named makes the safest selector.
    same = [outer, *takewhile(lambda each: next(siblings_near(each), None) is None, inner[:0:-1])]
    bare = takewhile(lambda each: group.index.size(each) == group.index.size(outer), same)
    return min(bare, key=lambda each: steps_for(each)[0].risk)


def _has_twin(group: RowGroup, element: Element, node: TreeNode) -> bool:
    """Whether a sibling is another item of the element's make, and no other part of one item."""
    if 2 * _pieces(element) < min(group.pieces, 4):
        return False
    way = route(element, node)
    near = chain(
        *(islice(element.itersiblings(str(element.tag), preceding=e), 3) for e in (True, False))
    )
    for other in with_like_classes(element, near):
        is_alike = row_similarity(group.index, element, other) >= THRESHOLDS.regular_cells
        if is_alike and counterparts(other, way) and (way or group.pieces < 2):
            return True
    return False


def _pieces(element: Element) -> int:
    return len(list(islice(filter(str.strip, element.itertext()), 4)))


def likely_peers(index: PageIndex, node: TreeNode, own: RowGroup | None) -> list[Element]:
    """Give a node of each larger list that the clicked item may be a part of, nearest first."""
    is_weak = own is None or own.count <= _FEW or own.regularity < THRESHOLDS.same_layout
    peers = dict.fromkeys(chain(_by_class(index, node), _by_link(index, node) if is_weak else ()))
    families: dict[object, list[Element]] = defaultdict(list)
    for peer in peers:
        families[tuple(each.tag for each in lineage(peer))].append(peer)
    least = THRESHOLDS.rows_in_a_group * (own.count if own and own.count > 2 else 1)
    clicked = set(islice(lineage(node), 3))
    # Of families in the same list, one like the clicked node finds the same level of rows.
    found: dict[Element, tuple[tuple[int, int], bool, int]] = {}
    for family in families.values():
        if len(family) > least and (is_weak or clicked.isdisjoint(family)):
            peer = family[len(family) // 2]
            is_akin = any(e.tag == peer.tag and with_like_classes(e, [peer]) for e in clicked)
            found[peer] = _nearness(node, family[0]), is_akin, len(family)
    ranked = sorted(found, key=found.__getitem__, reverse=True)
    is_aside = bool(ranked) and prominence(index, element_of(node)) < 0
    return list(islice((each for each in ranked if (prominence(index, each) < 0) == is_aside), 3))


def _nearness(first: TreeNode, second: TreeNode) -> tuple[int, int]:
    """Count the elements that are around both, and then, against it, the branches between them."""
    top = common_ancestor((first, second))
    places = [top.index(branch) for each in (first, second) for branch in route(top, each)[:1]]
    return len(list(lineage(top))), min(places, default=0) - max(places, default=0)


def _by_class(index: PageIndex, node: TreeNode) -> Iterator[Element]:
    for element in islice(lineage(node), 3):
        names = [
            name for name in element.get("class", "").split() if name in stable_classes(element)
        ]
        if names:
            found = (each for name in names[:3] for each in index.by_class[name][:300])
            yield from with_like_classes(element, dict.fromkeys(found))
            return


def _by_link(index: PageIndex, node: TreeNode) -> Iterator[Element]:
    """Give the links that lead to pages like those that the links nearest to the node lead to."""
    addresses: dict[str, None] = {}
    for around in islice(lineage(node), _LEVELS):
        addresses |= dict.fromkeys(_addresses(around))
        if len(addresses) > 3:
            break
    for link in islice(index.root.iter("a"), 2000):
        if any(is_like_address(each, link.get("href", "")) for each in islice(addresses, 5)):
            yield link


def leads_into(group: RowGroup, row: Element) -> bool:
    """Whether an item that stands apart from the rows is one of their list."""
    index, rows = group.index, set(group.rows)
    if row in rows:
        return True
    nearest = max(spread(group.rows, 50), key=lambda each: _nearness(row, each))
    top = common_ancestor((row, nearest))
    own, other = route(top, row), route(top, nearest)
    if not own or not other or not all(map(is_shown, other)):
        return False
    siblings = [e for e in top.iterchildren("*") if e is own[0] or (is_shown(e) and index.size(e))]
    start = siblings.index(own[0])
    near = range(max(start - _SIBLINGS_APART, 0), min(start + _SIBLINGS_APART + 1, len(siblings)))
    holders = [place for place in near if not rows.isdisjoint(siblings[place].iter())]
    if not holders:
        return False
    end = min(holders, key=lambda place: abs(place - start))
    headings = _headings_before(siblings[min(start, end) + 1 : max(start, end) + 1], {row, *rows})
    if any(map(ANOTHER_LIST.search, headings)):
        return False
    # Several items of another layout, with a heading between them and the rows, are another list.
    is_set_apart = bool(headings) and group_of(index, row).count > 2
    return is_of_make(group, row) or (not is_set_apart and is_item_like(group, row))


def _headings_before(parts: Sequence[Element], rows: Set[Element]) -> list[str]:
    elements = takewhile(lambda each: each not in rows, chain(*(part.iter() for part in parts)))
    return [text_of(each) for each in elements if each.tag in HEADINGS]


def is_of_make(group: RowGroup, element: Element) -> bool:
    """Whether it is built as the rows are, of so many parts that this is no accident."""
    index = group.index
    is_telling = len(index.shape(group.seed)) > 5 or stable_classes(element) & stable_classes(
        group.seed
    )
    return bool(is_telling) and row_similarity(index, group.seed, element) >= THRESHOLDS.member
