"""The page on screen as a tree, and the way between its nodes and those of the served page."""

import json
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from rowpick.document.html import add_element, add_text, new_root
from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TextNode
from rowpick.document.twins import Twins
from rowpick.errors import RowpickError

_NOT_SERVED = (
    "That is not in the page as the site sends it: a script writes it, or it needs a login. "
    "A run would not get it, so nothing was picked."
)
_IN_A_FRAME = "That is in a frame, a page inside the page. Open the frame's own address to pick it."


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The live DOM at one moment. The picker script and Python both name a node by its position."""

    version: str
    url: str
    nodes: str
    """JSON, in order: [parent, tag, attributes], [parent, text] or a comment's [parent]."""


class Mirror:
    def __init__(self, snapshot: Snapshot, document: Document) -> None:
        root = new_root()
        self._nodes: list[Element | TextNode] = [root]
        last_child: dict[Element, Element] = {}
        for parent_position, *content in json.loads(snapshot.nodes)[1:]:
            parent = self._nodes[parent_position]
            assert isinstance(parent, Element)
            if len(content) == 1:
                previous = last_child.get(parent)
                add_text(parent, previous, content[0])
                owner = parent if previous is None else previous
                self._nodes.append(TextNode(owner, is_tail=previous is not None))
                continue
            last_child[parent] = add_element(parent, *content) if content else _add_comment(parent)
            self._nodes.append(last_child[parent])
        self._positions = {node: position for position, node in enumerate(self._nodes)}
        self._twins = Twins(root, document.root)

    def served_node(self, position: int) -> Element | TextNode:
        live = self._nodes[position]
        if isinstance(live, Element) and live.tag in ("iframe", "frame"):
            raise RowpickError(_IN_A_FRAME)
        served = self._twins.served(live)
        if served is None:
            raise RowpickError(_NOT_SERVED)
        return served

    def position_of(self, served: Node | None) -> int | None:
        """None where the node is not on screen."""
        if served is None or isinstance(served, Data):
            return None
        live = self._twins.live(served.parent if isinstance(served, Attribute) else served)
        return None if live is None else self._positions[live]


@lru_cache(maxsize=2)
def mirror_of(snapshot: Snapshot, document: Document) -> Mirror:
    return Mirror(snapshot, document)


def _add_comment(parent: Element) -> Element:
    parent.append(comment := etree.Comment())
    return comment
