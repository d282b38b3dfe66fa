"""Which heading each row stands under, as a reader would say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.document.tree import HEADINGS, common_ancestor, holder, lineage, route

_UNRANKED = len(HEADINGS)


@dataclass(eq=False)
class _Section:
    """A heading, and the smallest element that holds both it and the next row."""

    heading: TreeNode
    rank: int
    """It is 0 for `h1`, and the lowest for what is no `h` element."""
    depth: int
    scope: Element | None = None


def headings_over(rows: Sequence[Element], headings: Sequence[TreeNode]) -> list[TreeNode | None]:
    """Give each row the nearest of these headings before it whose section has not ended.

    A section ends with the element that wraps it, and at a heading of its own rank or a higher
    one. What lies in a row heads nothing.
    """
    members = set(rows)
    sections = [_section_of(each) for each in headings if holder(each, members) is None]
    if not sections or not rows:
        return [None] * len(rows)
    events = list(_in_page_order(rows, sections))
    _set_scopes(events, members)
    found: dict[Element, TreeNode] = {}
    begun: list[_Section] = []
    under_way: list[_Section] = []
    for event in events:
        if isinstance(event, _Section):
            begun += [event] if event.scope is not None else []
        elif event in members:
            for section in begun:
                under_way = [*(e for e in under_way if e.scope is not section.scope), section]
            begun = []
            while under_way and under_way[-1].scope not in list(lineage(event)):
                under_way.pop()
            if under_way:
                found[event] = under_way[-1].heading
        else:
            rank, depth = HEADINGS.index(str(event.tag)), _depth(event)
            under_way = [each for each in under_way if rank > each.rank or depth > each.depth]
            # Right after a heading, another of its rank is only a subtitle.
            begun = [each for each in begun if not rank < each.rank < _UNRANKED]
    return [found.get(row) for row in rows]


def heading_element(node: TreeNode) -> Element | None:
    """Find the `h1` to `h6` that the node is, lies in or wraps."""
    inside = node.iter(*HEADINGS) if isinstance(node, Element) else ()
    return next((e for e in chain(islice(lineage(node), 4), inside) if e.tag in HEADINGS), None)


def _section_of(heading: TreeNode) -> _Section:
    if (own := heading_element(heading)) is None:
        return _Section(heading, _UNRANKED, _depth(element_of(heading)))
    return _Section(heading, HEADINGS.index(str(own.tag)), _depth(own))


def _depth(element: Element) -> int:
    return sum(1 for _ in element.iterancestors())


def _in_page_order(
    rows: Sequence[Element], sections: Sequence[_Section]
) -> Iterator[_Section | Element]:
    """Give the sections, the rows, and the page's other headings, which may end a section."""
    before: dict[Element | None, list[_Section]] = defaultdict(list)
    for section in sections:
        before[_element_from(section.heading)].append(section)
    members, own = set(rows), {heading_element(each.heading) for each in sections}
    for element in rows[0].getroottree().iter():
        yield from before.get(element, ())
        if element in members or (
            element.tag in HEADINGS and element not in own and holder(element, members) is None
        ):
            yield element


def _element_from(node: TreeNode) -> Element | None:
    """The first element that does not begin before the node."""
    if not isinstance(node, TextNode):
        return element_of(node)
    return node.owner.getnext() if node.is_tail else next(iter(node.owner), node.owner)


def _set_scopes(events: Sequence[_Section | Element], rows: set[Element]) -> None:
    scopes: dict[_Section, Element] = {}
    next_row = None
    for event in reversed(events):
        if not isinstance(event, _Section):
            next_row = event if event in rows else next_row
        elif next_row is not None:
            scopes[event] = common_ancestor((next_row, event.heading))
    wrappers = {(each.tag, _depth(each)) for each in set(scopes.values())}
    for section, scope in scopes.items():
        # A heading whose own wrapper has no rows must not reach into the next wrapper.
        around = enumerate(route(scope, section.heading)[:-1], _depth(scope) + 1)
        if not any((each.tag, depth) in wrappers for depth, each in around):
            section.scope = scope
