"""Mapping clicks and matches between the live page and the served one."""

from collections.abc import Callable

from rowpick.document.caching import per_document
from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TreeNode
from rowpick.document.tree import Content, content_of
from rowpick.document.tree_matching import TreeMatch
from rowpick.infer import shows_the_same


class NodeMap:
    """Finds the counterpart of a node of one page in the other. Get one from `node_map`."""

    def __init__(self, live: Document, served: Document) -> None:
        self._matching = TreeMatch(live.root, served.root)

    def served(self, live: TreeNode, *, same_value: bool = True) -> TreeNode | None:
        """Returns None where a script wrote the node, or with `same_value` set its value."""
        found = _across(live, self._matching.served)
        return None if found is None or (same_value and not shows_the_same(live, found)) else found

    def live(self, served: Node | None) -> TreeNode | None:
        """Returns None where the node is not on screen."""
        if served is None or isinstance(served, Data):
            return None
        return _across(served, self._matching.live)


def _across(node: TreeNode, counterpart: Callable[[Content], Content | None]) -> TreeNode | None:
    found = counterpart(content_of(node))
    if isinstance(node, Attribute) and isinstance(found, Element):
        return Attribute(found, node.name)
    return found


node_map = per_document(NodeMap)
