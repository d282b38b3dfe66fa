"""Web components that close their content to every script but their own."""

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.parsing.html import noted_as
from rowpick.document.tree import text_of

CLOSED = "The page keeps a part in a closed shadow root, whose content Rowpick cannot read."


def is_closed_component(node: TreeNode) -> bool:
    """Whether all that the element shows lies in a closed shadow root."""
    return isinstance(node, Element) and node in noted_as("closed", node) and not text_of(node)


def has_closed_components(document: Document) -> bool:
    return any(map(is_closed_component, noted_as("closed", document.root)))
