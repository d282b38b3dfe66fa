"""Which of a selector's matches count, where the page hides some."""

from rowpick.document.nodes import Document, Node
from rowpick.recipe.fields import Field


def counting(matches: list[Node], start: Document | Node, field: Field) -> list[Node]:
    return matches
