"""The link to the next page: which it is, and a selector that finds it on every page."""

import re

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.selectors import select
from rowpick.document.tree import normalized
from rowpick.document.xpath import xpath_string
from rowpick.errors import RowpickError
from rowpick.extract.page import read_next
from rowpick.infer.pagination.buttons import buttons, control_at, is_more_button
from rowpick.infer.pagination.next_links import (
    CONVINCING,
    ScoredLink,
    next_links,
    score_link,
    target_of,
)
from rowpick.infer.pagination.next_selectors import next_selectors
from rowpick.infer.selectors.single_values import rank_on_page
from rowpick.infer.selectors.steps import bare_step


def find_next(document: Document) -> str | None:
    links = [each for each in next_links(document) if each.weight >= CONVINCING]
    return _best_selector(document, [each for each in links if each.url == links[0].url])


def next_from_click(document: Document, node: TreeNode) -> str:
    control = control_at(node)
    if control is None:
        raise RowpickError("That is not a link or a button, so it cannot lead to the next page.")
    clicked = score_link(document, control)
    same = [each for each in next_links(document) if clicked.url and each.url == clicked.url]
    selector = _best_selector(document, [clicked, *same])
    if selector is None:
        raise RowpickError('That does not lead to the next page; click "Next" or the next number.')
    return selector


def is_next_link(document: Document, node: TreeNode) -> bool:
    control = control_at(node)
    return control is not None and score_link(document, control).weight >= CONVINCING


def _best_selector(document: Document, links: list[ScoredLink]) -> str | None:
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


def find_next_button(document: Document) -> str | None:
    """A control that turns the page with a script, so that only a browser can use it."""
    found = (score_link(document, each) for each in buttons(document))
    best = max((each for each in found if each.url is None), key=lambda e: e.weight, default=None)
    is_convincing = best is not None and best.weight >= CONVINCING
    return _best_selector(document, [best]) if best and is_convincing else None


def find_more_button(document: Document) -> str | None:
    """The one control that says "load more". One in each row would be a row's own."""
    found = [each for each in buttons(document) if is_more_button(document, each)]
    return selector_for_control(document, found[0]) if len(found) == 1 else None


def selector_for_control(document: Document, node: TreeNode) -> str:
    """For something to click or type into. Its words last longer than its place does."""
    control = control_at(node) if element_of(node).tag not in ("input", "select") else None
    element = element_of(node) if control is None else control
    tag, words = bare_step(element).xpath, normalized(element)
    by_words = f"//{tag}[normalize-space()={xpath_string(words)}]"
    is_lasting = 0 < len(words) < 40 and not re.search(r"\d", words) and tag != "select"
    ranked = rank_on_page(document, element)
    is_named = bool(ranked) and re.search(r"[#.\[]", ranked[0]) and "-of-type" not in ranked[0]
    if not is_named and is_lasting and select(by_words, document) == [element]:
        return by_words
    if not ranked:
        raise RowpickError("Rowpick cannot describe that part of the page; try one near it.")
    return ranked[0]
