"""Which node of a page as it was served is which node of the page on screen.

The user clicks a tree that scripts have changed, and the crawler reads the one that the server
sent. Position says nothing once a banner has been inserted, so the trees are matched in steps:

1. Elements that something marks as unique in both trees (their text, id or address) are partners.
2. From the leaves up, a container is the partner of the one that holds most of the same partners.
3. From the root down, what is left is matched among the children of partners.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice

from rowpick.document.nodes import Element, TextNode, text_nodes
from rowpick.document.visible_text import NEVER_SHOWN

_NAMING_ATTRIBUTES = ("id", "href", "src", "alt", "data-src")
_ATTRIBUTES = ("class", *_NAMING_ATTRIBUTES)

# Longer texts belong to containers, which step 2 finds without comparing them.
_LONGEST_MARK = 2000
_MOST_WRAPPERS_REMOVED = 3


def _squeezed(text: str | None) -> str:
    return "".join(text.split()) if text else ""


def _children(element: Element) -> list[Element]:
    return [each for each in element if isinstance(each.tag, str) and each.tag not in NEVER_SHOWN]


class _MatchedTree:
    """A tree's shown elements in document order, their texts, and their partners so far."""

    def __init__(self, root: Element) -> None:
        self.partner: dict[Element, Element] = {}
        self.elements: list[Element] = []
        self._spans: dict[Element, tuple[int, int]] = {}
        pieces: list[str] = []
        length = 0
        pending: list[tuple[Element, int | None]] = [(root, None)]
        while pending:
            node, start = pending.pop()
            if start is None and isinstance(node.tag, str) and node.tag not in NEVER_SHOWN:
                self.elements.append(node)
                pending.append((node, length))
                pending.extend((child, None) for child in reversed(node))
                pieces.append(_squeezed(node.text))
            else:
                if start is not None:
                    self._spans[node] = (start, length)
                pieces.append(_squeezed(node.tail))
            length += len(pieces[-1])
        self._text = "".join(pieces)

    def __contains__(self, element: Element) -> bool:
        return element in self._spans

    def text(self, element: Element) -> str:
        start, end = self._spans[element]
        return self._text[start:end]

    def size(self, element: Element) -> int:
        start, end = self._spans[element]
        return end - start

    def content(self, element: Element) -> Hashable:
        size = self.size(element)
        return str(element.tag), self.text(element) if size <= _LONGEST_MARK else size

    def unique_marks(self) -> dict[Hashable, Element]:
        marked: dict[Hashable, Element | None] = {}
        for element in self.elements:
            naming = [pair for pair in element.items() if pair[0] in _NAMING_ATTRIBUTES]
            marks: list[Hashable] = [(str(element.tag), *pair) for pair in naming]
            if 0 < self.size(element) <= _LONGEST_MARK:
                marks.append(self.content(element))
            for mark in marks:
                marked[mark] = None if mark in marked else element
        return {mark: element for mark, element in marked.items() if element is not None}

    def below(self, element: Element) -> Iterator[Element]:
        """Yields the element's descendants in order, going no deeper than those with a partner."""
        pending = _children(element)[::-1]
        while pending:
            node = pending.pop()
            yield node
            if node not in self.partner:
                pending += reversed(_children(node))

    def shared_text(self, element: Element) -> str:
        """The element's text without the children that the other tree lacks."""
        parts = [_squeezed(element.text)]
        for child in element:
            parts += self.text(child) if child in self.partner else "", _squeezed(child.tail)
        return "".join(parts)


class TreeMatch:
    """Matches the tree on screen with the served one, and finds a node's counterpart in either."""

    def __init__(self, live_root: Element, served_root: Element) -> None:
        self._live, self._served = _MatchedTree(live_root), _MatchedTree(served_root)
        self._pair(live_root, served_root)
        self._pair_alike(_children(live_root), _children(served_root))
        self._pair_unique()
        self._pair_containers()
        self._part_strays()
        self._pair_the_rest()

    def served(self, live: Element | TextNode) -> Element | TextNode | None:
        """What the crawler would see of a clicked node. None where scripts wrote or changed it."""
        if isinstance(live, TextNode):
            return _same_text_in(live, self._live.partner.get(live.parent))
        partner = self._live.partner.get(live)
        if partner is None:
            return self._wrapped_by(live)
        return partner if self._says_the_same(live, partner) else None

    def live(self, served: Element | TextNode) -> Element | TextNode | None:
        """Where a node of the served page is on screen, if it still is."""
        if isinstance(served, TextNode):
            return _same_text_in(served, self._served.partner.get(served.parent))
        return self._served.partner.get(served)

    def _says_the_same(self, live: Element, served: Element) -> bool:
        shown, sent = self._live.text(live), self._served.text(served)
        beginning = shown.removesuffix("…").removesuffix("...")
        was_shortened = beginning not in ("", shown) and sent.startswith(beginning)
        only_gained_children = sent != "" and self._live.shared_text(live) == sent
        return shown == sent or was_shortened or only_gained_children

    def _wrapped_by(self, live: Element) -> Element | None:
        """The served element whose text a script has only put `live` around, or inside."""
        if live not in self._live or not (text := self._live.text(live)):
            return None
        for inner in self._live.below(live):
            if inner in self._live.partner and self._served.text(self._live.partner[inner]) == text:
                return self._live.partner[inner]
        outer = next(node for node in live.iterancestors() if node in self._live.partner)
        partner = self._live.partner[outer]
        in_own_text = any(text in _squeezed(node.text) for node in text_nodes(partner))
        return (
            partner
            if in_own_text and self._live.text(outer) == self._served.text(partner)
            else None
        )

    def _pair(self, live: Element, served: Element) -> None:
        if live not in self._live.partner and served not in self._served.partner:
            self._live.partner[live], self._served.partner[served] = served, live

    def _pair_unique(self) -> None:
        served_marks = self._served.unique_marks()
        for mark, live in self._live.unique_marks().items():
            if (served := served_marks.get(mark)) is not None:
                self._pair(live, served)

    def _pair_containers(self) -> None:
        for live in reversed(self._live.elements):
            if live in self._live.partner or not len(live):
                continue
            votes: Counter[Element] = Counter()
            for inner in _children_through_wrappers(live, self._live):
                outers = islice(
                    self._live.partner[inner].iterancestors(), _MOST_WRAPPERS_REMOVED + 1
                )
                for outer in outers:
                    if outer in self._served.partner:
                        break
                    if _is_same_kind(live, outer):
                        votes[outer] += 1 + self._live.size(inner)
                        break
            if votes:
                self._pair(live, votes.most_common(1)[0][0])

    def _part_strays(self) -> None:
        """Undo a match with another row's value, which a script has by chance made equal."""
        for live in self._live.elements[1:]:
            served = self._live.partner.get(live)
            live_parent = live.getparent()
            if served is None or live_parent is None:
                continue
            expected, actual = self._live.partner.get(live_parent), served.getparent()
            if expected is None or actual is None or expected is actual:
                continue
            if _is_same_kind(expected, actual) and _is_one_value(live):
                for node in live.iter():
                    if node in self._live.partner:
                        del self._served.partner[self._live.partner.pop(node)]

    def _pair_the_rest(self) -> None:
        for live in self._live.elements:
            served = self._live.partner.get(live)
            if served is not None and len(live):
                self._pair_alike(_children(live), _children(served))
                self._pair_alike(self._live.below(live), self._served.below(served))

    def _pair_alike(self, live: Iterable[Element], served: Iterable[Element]) -> None:
        """Match two sets of candidates, from the strongest likeness to the weakest."""
        likenesses: tuple[Callable[[_MatchedTree, Element], Hashable], ...] = (
            lambda tree, node: (tree.content(node), *map(node.get, _ATTRIBUTES)),
            lambda tree, node: (tree.content(node), node.get("class")),
            lambda tree, node: tree.content(node),
            lambda _, node: (str(node.tag), node.get("class")),
        )
        for rank, likeness in enumerate(likenesses):
            live = [node for node in live if node not in self._live.partner]
            served = [node for node in served if node not in self._served.partner]
            if not live or not served:
                return
            groups: dict[Hashable, tuple[list[Element], list[Element]]]
            groups = defaultdict(lambda: ([], []))
            for node in live:
                groups[likeness(self._live, node)][0].append(node)
            for node in served:
                groups[likeness(self._served, node)][1].append(node)
            for lives, serveds in groups.values():
                # Among identical nodes any order is right. Among similar ones a spare shifts it.
                if rank == 0 or len(lives) == len(serveds):
                    for pair in zip(lives, serveds, strict=False):
                        self._pair(*pair)


def _children_through_wrappers(element: Element, tree: _MatchedTree) -> Iterator[Element]:
    """The nearest descendants that have a partner, a few levels down at most."""
    level = [element]
    for _ in range(_MOST_WRAPPERS_REMOVED + 1):
        children = [child for node in level for child in _children(node)]
        yield from (child for child in children if child in tree.partner)
        level = [child for child in children if child not in tree.partner]


def _is_same_kind(one: Element, other: Element) -> bool:
    classes, others = set(one.get("class", "").split()), set(other.get("class", "").split())
    return one.tag == other.tag and (classes == others or not classes.isdisjoint(others))


def _is_one_value(element: Element) -> bool:
    return len(list(islice(filter(str.strip, element.itertext()), 2))) == 1


def _same_text_in(node: TextNode, parent: Element | None) -> TextNode | None:
    def equals_in(holder: Element) -> list[TextNode]:
        return [each for each in text_nodes(holder) if _squeezed(each.text) == _squeezed(node.text)]

    if parent is None:
        return None
    return next(islice(equals_in(parent), equals_in(node.parent).index(node), None), None)
