"""Where a matched node leads, and the words that it leads there with."""

from rowpick.document.feed_extensions import child_text
from rowpick.document.nodes import Data, Document, Element, Node, XmlElement, element_of
from rowpick.document.visible_text import collapse, visible_text
from rowpick.web.addresses import is_web, without_anchor, without_fragment


def link_target(
    reference: object, document: Document, node: Node | None = None, *, with_route: bool = False
) -> str | None:
    """The web page that a value names, if it names one. Only a browser can show a route."""
    if not isinstance(reference, str):
        return None
    trimmed = without_anchor if with_route else without_fragment
    if not trimmed(reference := reference.strip()):
        return None
    url = document.absolute(reference, node)
    return trimmed(url) if url is not None and is_web(url) else None


def references_in(node: Node) -> list[tuple[object, Node]]:
    """Each address that a match gives, with the node that holds it."""
    if isinstance(node, Data):
        return [(node.value, node)]
    if not isinstance(node, Element):
        return [(node.text, node)]
    if (own := node.get("href")) is not None:
        return [(own, node)]
    if isinstance(node, XmlElement):
        return [(node.text, node)]
    if node.tag in ("frame", "iframe"):
        return [(node.get("src"), node)]
    # The selector may name the links' wrapper, or the icon inside one.
    links = node.findall(".//a[@href]") or list(node.iterancestors("a"))
    return [(link.get("href"), link) for link in links]


def link_text(node: Node | None) -> str | None:
    if node is None or isinstance(node, Data):
        return None
    element = element_of(node)
    if isinstance(element, XmlElement):
        entry = element.getparent()
        return None if entry is None else collapse(child_text(entry, "title")) or None
    if text := visible_text(element):
        return text
    labels = element.xpath("@aria-label | @title | descendant-or-self::*/@alt")
    return next(filter(None, map(collapse, labels)), None)
