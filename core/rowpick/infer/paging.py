"""The link to the next page: which it is, and a selector that finds it on every page."""

from itertools import islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.selectors import select
from rowpick.errors import RowpickError
from rowpick.extract.page import read_next
from rowpick.infer.next_links import CONVINCING, Evidence, evidence_for, next_links, target_of
from rowpick.infer.next_selectors import next_selectors
from rowpick.infer.tree import lineage


def find_next(document: Document) -> str | None:
    links = [each for each in next_links(document) if each.weight >= CONVINCING]
    return _best_selector(document, [each for each in links if each.url == links[0].url])


def next_from_click(document: Document, node: TreeNode) -> str:
    control = _control_at(node)
    if control is None:
        raise RowpickError("That is not a link or a button, so it cannot lead to the next page.")
    clicked = evidence_for(document, control)
    same = [each for each in next_links(document) if clicked.url and each.url == clicked.url]
    selector = _best_selector(document, [clicked, *same])
    if selector is None:
        raise RowpickError('That does not lead to the next page; click "Next" or the next number.')
    return selector


def is_next_link(document: Document, node: TreeNode) -> bool:
    control = _control_at(node)
    return control is not None and evidence_for(document, control).weight >= CONVINCING


def _control_at(node: TreeNode) -> Element | None:
    """The link or button at or around the node, or the only one inside it."""
    around = (e for e in lineage(node) if e.tag in ("a", "button") or e.get("role") == "button")
    inside = list(islice(element_of(node).iter("a", "button"), 2))
    return next(around, inside[0] if len(inside) == 1 else None)


def _best_selector(document: Document, links: list[Evidence]) -> str | None:
    """The links all lead to the same page."""
    ways = [(way, link) for link in links[:4] for way in next_selectors(document, link)]
    for way, link in sorted(ways, key=lambda pair: pair[0].risk):
        found = read_next(way.selector, document)
        if found is not None and found.url == link.url:
            matches = select(way.selector, document)
            targets = {target_of(document, each) for each in matches if isinstance(each, Element)}
            if (targets - {None} == {link.url}) if link.url else matches[0] is link.element:
                return way.selector
    return None
