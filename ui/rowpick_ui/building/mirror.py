"""The way between the nodes of the page on screen and those of the served page."""

from collections.abc import Callable
from functools import lru_cache

from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TreeNode
from rowpick.document.snapshot import Snapshot
from rowpick.document.tree import Content, content_of
from rowpick.document.twins import Twins


class Mirror:
    def __init__(self, snapshot: Snapshot, served: Document) -> None:
        self._twins = Twins(snapshot.document.root, served.root)

    def served(self, live: TreeNode) -> TreeNode | None:
        """None where a script wrote it."""
        return _across(live, self._twins.served)

    def live(self, served: Node | None) -> TreeNode | None:
        """None where it is not on screen."""
        return (
            None
            if served is None or isinstance(served, Data)
            else _across(served, self._twins.live)
        )


def _across(node: TreeNode, twin_of: Callable[[Content], Content | None]) -> TreeNode | None:
    twin = twin_of(content_of(node))
    return (
        Attribute(twin, node.name)
        if isinstance(node, Attribute) and isinstance(twin, Element)
        else twin
    )


@lru_cache(maxsize=2)
def mirror_of(snapshot: Snapshot, served: Document) -> Mirror:
    return Mirror(snapshot, served)
