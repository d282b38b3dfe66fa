"""Headings above rows: whether a click is on one, which others are like it, and their selector."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rowpick.document.nodes import Element, TextNode, element_of, text_nodes
from rowpick.document.sections import heading_element, headings_over
from rowpick.document.tree import (
    HEADINGS,
    Content,
    common_ancestor,
    has_own_text,
    holder,
    is_shown,
    lineage,
    route,
    siblings_before,
    siblings_near,
    spread,
    text_of,
)
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.similarity import with_like_classes
from rowpick.infer.scoring import is_most
from rowpick.infer.selectors.notation import as_xpath

_LEVELS_COMPARED = 3
_LONGEST_PLAIN_HEADING = 60
_NAME_A_GROUP = ("caption", "legend", "summary", "th")


def headed_groups(rows: Sequence[Element], node: Content) -> Counter[Content]:
    """Give the headings like this one, each with its number of rows, or none if it is no heading.

    It is none where it is a part of one row, such as a `dt`, or is about the whole page.
    """
    members = set(rows)
    if not rows or holder(node, members) is not None or _holds_any(node, members):
        return Counter()
    own, of_rows = heading_element(node), heading_element(rows[0])
    if own is not None and of_rows is rows[0] and str(own.tag) >= str(rows[0].tag):
        return Counter()
    alike = _likes_of(node, rows)
    over = Counter(headings_over(rows, alike))
    groups = Counter({each: over[each] for each in alike})
    heading_rows = list(+groups)
    if not heading_rows or _is_part_of_rows(node, heading_rows, rows, unheaded=over[None]):
        return Counter()
    is_marked = _is_marked(node)
    if not is_marked and (_closes_a_group(node, rows) or (over[None] and not over[alike[-1]])):
        return Counter()
    if len(heading_rows) > 1:
        return groups if is_marked or groups[node] else Counter()
    # The next page may have more of them, but a page has only one `h1`.
    is_main = any(each.tag == "h1" for each in lineage(node))
    return groups if is_marked and groups[node] and not is_main else Counter()


def heading_selector(
    index: PageIndex, rows: Sequence[Element], nodes: Sequence[Content]
) -> str | None:
    """Give a selector for the headings like these, or None if the first is no heading."""
    if not (headings := list(headed_groups(rows, nodes[0]))):
        return None
    for node in nodes[1:]:
        headings += () if node in headings else _likes_of(node, rows)
    elements = list(dict.fromkeys(map(element_of, headings)))
    group = RowGroup(index, elements[0], elements, set(elements))
    ranked = rank_rows(group, elements)
    members = set(rows)
    # Matches in rows do no harm, but a selector that has none says better what it is for.
    if in_rows := [each for each in ranked[0].rows if holder(each, members) is not None]:
        exact = (
            e
            for e in rank_rows(group, elements[:1], spread(in_rows, 3))
            if list(e.rows) == elements
        )
        ranked = [*exact, *ranked]
    css = ranked[0].css
    if isinstance(nodes[0], TextNode):
        return f"({as_xpath(css, in_row=False)})/text()[normalize-space()]"
    return css


def group_headings(rows: Sequence[Element]) -> list[Content]:
    """Find one heading of each level that parts the rows into groups, the outermost first."""
    if len(rows) < 3:
        return []
    members, models = set(rows), dict[object, Element]()
    home = common_ancestor(spread(rows, 50))
    for element in home.iter(*HEADINGS, *_NAME_A_GROUP, "td"):
        is_cell = element.tag in ("th", "td")
        if is_cell and (
            element.get("colspan") is None or next(siblings_near(element), None) is not None
        ):
            continue
        if element.tag not in models and holder(element, members) is None and text_of(element):
            models[element.tag] = element
    found: dict[tuple[int, ...], Content] = {}
    for model in (*models.values(), *_words_before(rows[0], home)):
        groups = +headed_groups(rows, model)
        has_groups = _is_marked(model) or len(groups) < groups.total()
        if has_groups and len(set(map(text_of, groups))) > 1 and is_most(groups.total(), len(rows)):
            found.setdefault(tuple(groups.values()), _own_words(next(iter(groups))))
    return [found[sizes] for sizes in sorted(found, key=len)]


def _words_before(row: Element, home: Element) -> list[Content]:
    """The short text right before the first row, which may be a heading with no markup of one."""
    for element in reversed(route(home, row)):
        for each in siblings_before(element):
            is_there = isinstance(each, TextNode) or is_shown(each)
            if is_there and (text := text_of(each)):
                return [each] if len(text) <= _LONGEST_PLAIN_HEADING and element.tag != "tr" else []
    return []


def _own_words(heading: Content) -> Content:
    """The part that names the group, where a heading also has a count or an "edit" link."""
    if isinstance(heading, TextNode) or has_own_text(heading):
        return heading
    parts = [each for each in heading.iterchildren("*") if text_of(each)]
    return parts[0] if len(parts) > 1 else heading


def _holds_any(node: Content, rows: set[Element]) -> bool:
    return isinstance(node, Element) and any(each in rows for each in node.iter())


def _closes_a_group(node: Content, rows: Sequence[Element]) -> bool:
    """Whether the smallest element around it that has rows has them all before it."""
    members = set(rows)
    wrappers = {
        each for row in {e.getparent() for e in rows} if row is not None for each in lineage(row)
    }
    if (wrapper := holder(node, wrappers)) is None or wrapper is element_of(node):
        return False
    later = route(wrapper, node)[0].itersiblings("*")
    return not any(each in wrappers or each in members for each in later)


def _is_marked(node: Content) -> bool:
    """Whether its markup says that it heads something."""
    near = list(islice(lineage(node), _LEVELS_COMPARED))
    is_by_role = any(each.get("role") == "heading" or each.tag in _NAME_A_GROUP for each in near)
    return is_by_role or heading_element(node) is not None


def _is_part_of_rows(
    node: Content, headings: Sequence[Content], rows: Sequence[Element], unheaded: int
) -> bool:
    """Whether such elements stand between the rows as their first or second lines."""
    parents = {row.getparent() for row in rows}
    part = next((each for each in lineage(node) if each.getparent() in parents), None)
    is_between = node.parent in parents if isinstance(node, TextNode) else False
    if not is_between and (part is None or _holds_any(part, set(rows))):
        return False
    if _is_marked(node):
        return len(headings) == len(rows)
    return unheaded > 0 or is_most(len(headings), len(rows))


def _likes_of(node: Content, rows: Sequence[Element]) -> list[Content]:
    """Find what is made like the node, outside the rows and in the part of the page with them."""
    members, own = set(rows), element_of(node)
    home = common_ancestor([*spread(rows, 50), own])
    way = _own_way(node, home, members)
    alike: list[Content] = []
    for element in home.iter(str(own.tag)):
        if holder(element, members) is not None or not _ends_like(element, way):
            continue
        if isinstance(node, TextNode):
            alike += (text for text in text_nodes(element) if text.text.strip())
        elif element is node or (text_of(element) and not _holds_any(element, members)):
            alike.append(element)
    if isinstance(node, TextNode) or heading_element(node) is node:
        return alike
    return _at_same_place(node, alike, len(way) - 1)


def _own_way(node: Content, home: Element, rows: set[Element]) -> list[Element]:
    """The node's element and those around it, out to the one that wraps its rows."""
    own = element_of(node)
    if heading_element(node) is own:
        return [own]
    way = [own]
    for outer in route(home, own)[-2::-1]:
        if len(way) < _LEVELS_COMPARED and not _holds_any(way[-1], rows):
            way.append(outer)
    return way


def _ends_like(element: Element, way: Sequence[Element]) -> bool:
    for model, other in zip(way, lineage(element), strict=False):
        # The rank says what a heading is, and its classes may only mark today's or the first.
        is_ranked = heading_element(model) is model
        is_like = is_ranked or with_like_classes(model, [other])
        spans_alike = (model.get("colspan", "1") == "1") == (other.get("colspan", "1") == "1")
        if other.tag != model.tag or not is_like or not spans_alike or not is_shown(other):
            return False
    return True


def _at_same_place(node: Element, alike: Sequence[Content], levels: int) -> list[Content]:
    """Where one heading has several such parts, as a day and its date, keep the same of each."""
    by_heading: dict[Element, list[Content]] = {}
    for each in alike:
        by_heading.setdefault(list(islice(lineage(each), levels + 1))[-1], []).append(each)
    place = next((parts.index(node) for parts in by_heading.values() if node in parts), 0)
    return [part for parts in by_heading.values() for part in parts[place : place + 1]]
