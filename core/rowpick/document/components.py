"""Web components that show nothing: they close their content to others, or have none yet."""

from rowpick.document.html_tree import noted_as
from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.tree import text_of

CLOSED = "The page keeps a part in a closed shadow root, whose content Rowpick cannot read."


def is_closed_component(node: TreeNode) -> bool:
    """Whether all that the element shows lies in a closed shadow root."""
    return isinstance(node, Element) and node in noted_as("closed", node) and not text_of(node)


def has_closed_components(document: Document) -> bool:
    return any(map(is_closed_component, noted_as("closed", document.root)))


def has_empty_components(document: Document) -> bool:
    """Whether a custom element has nothing in it yet. One in a link or a button is an icon."""
    custom = (each for each in document.root.iter("*") if "-" in str(each.tag))
    empty = (each for each in custom if each.find("*") is None and not text_of(each))
    return any(next(each.iterancestors("a", "button", "svg"), None) is None for each in empty)
