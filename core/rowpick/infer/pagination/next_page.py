"""The link to the next page: which it is, and a selector that finds it on every page."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.selecting.selectors import select
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import is_shown, lineage, normalized, text_of
from rowpick.errors import RowpickError
from rowpick.extract.following.next_page import read_next
from rowpick.infer.pagination.buttons import buttons, control_at, is_more_button, is_next_link
from rowpick.infer.pagination.next_links import (
    NextLink,
    advance,
    convincing_links,
    next_links,
    next_score,
    skipped_number,
    target_of,
    turns_a_widget,
)
from rowpick.infer.pagination.next_selectors import next_selectors
from rowpick.infer.pagination.page_numbers import label_of
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import rank_on_page
from rowpick.infer.selectors.steps import bare_step, steps_for
from rowpick.web.addresses import page_key


def find_next(document: Document) -> str | None:
    """Give a selector for the page's next link, or None if no link is convincing."""
    links = convincing_links(document)
    return _best_selector(document, [each for each in links if each.url == links[0].url])


def next_from_click(document: Document, node: TreeNode) -> str:
    """Give a selector for the next link or button that the user has clicked, or raise why not."""
    if (control := control_at(node)) is None:
        raise RowpickError("That is not a link or a button, so it cannot lead to the next page.")
    # An arrow that jumps to the next block of pages means "go on", and not "skip".
    number = skipped_number(control)
    clicked = NextLink.at(document, control if number is None else number)
    same = [each for each in next_links(document) if each.url == clicked.url]
    if (selector := _best_selector(document, [clicked, *same])) is None:
        raise RowpickError('That does not lead to the next page; click "Next" or the next number.')
    return selector


def next_for_both(selector: str, first: Document, second: Document) -> str:
    """Give a selector that leads from the first page to the second, and from there on."""
    way, taken = read_next(selector, first), read_next(selector, second)
    if way is None or way.url is None or not isinstance(way.node, Element):
        return selector
    counts_up = advance(first.url, way.url) > 0

    def leads_back(url: str | None) -> bool:
        is_first = url is not None and page_key(url) == page_key(first.url)
        return is_first or (counts_up and advance(second.url, url) < 0)

    words = text_of(way.node)
    twins = [each for each in next_links(second) if words and text_of(each.element) == words]
    links = [*convincing_links(second), *(each for each in twins if not label_of(each.element))]
    onward = [each for each in links if not leads_back(each.url)]
    wanted, url = onward[0].url if onward else None, taken.url if taken else None
    is_a_match = any(each.url == url for each in onward)
    if url == wanted or is_a_match or not (wanted or leads_back(url)):
        return selector
    of_first = [each for each in next_links(first) if each.url == way.url]
    of_second = list(islice(selectors_for(second, [e for e in onward if e.url == wanted]), 20))
    options = [*islice(selectors_for(first, of_first), 40), *of_second]
    for later in of_second[:1] if url is None else ():
        # A first page may word its link otherwise, as "See all" is.
        options.append(" | ".join(as_xpath(e, in_row=False) or e for e in (selector, later)))
    for option in options:
        urls = [found and found.url for found in (read_next(option, e) for e in (first, second))]
        if urls == [way.url, wanted]:
            return option
    return selector


def _best_selector(document: Document, links: list[NextLink]) -> str | None:
    return next(selectors_for(document, links), None)


def selectors_for(document: Document, links: list[NextLink]) -> Iterator[str]:
    """Give selectors that find one of the links, which all lead to the same page, safest first.

    One that finds a widget's arrow as well comes last, since it would take that on the last page.
    """
    ways = [way for link in links[:4] for way in next_selectors(link)]
    last_resorts: list[str | None] = []
    for way in sorted(ways, key=lambda way: way.risk):
        matches = (each for each in select(way.selector, document) if isinstance(each, Element))
        arrows = [each for each in islice(matches, 20) if turns_a_widget(document, each)]
        arrows = [each for each in arrows if all(each is not link.element for link in links)]
        if not arrows and _finds(way.selector, links[0], document):
            yield way.selector
        elif arrows:
            last_resorts += (_besides(way.selector, arrows, links[0].element), way.selector)
    yield from (each for each in last_resorts if each and _finds(each, links[0], document))


def _finds(selector: str, link: NextLink, document: Document) -> bool:
    found = read_next(selector, document)
    if found is None or found.url != link.url:
        return False
    matches = select(selector, document)
    targets = {target_of(document, each) for each in matches if isinstance(each, Element)}
    return (targets - {None} == {link.url}) if link.url else matches[0] is link.element


def _besides(selector: str, arrows: list[Element], link: Element) -> str | None:
    """Add a test for each widget that keeps its arrows out, by a name that only it has."""
    around_link, tests = list(lineage(link)), []
    for arrow in arrows:
        steps = (step for each in lineage(arrow) for step in steps_for(each) if step.is_named)
        own = next((step for step in steps if not any(map(step.matches, around_link))), None)
        if own is None:
            return None
        tests.append(f"[not(ancestor-or-self::{own.xpath})]")
    xpath = as_xpath(selector, in_row=False)
    return xpath and f"({xpath}){''.join(dict.fromkeys(tests))}"


def find_next_button(document: Document) -> str | None:
    """Give a selector for a control that turns the page by a script, which needs a browser."""
    scripted = (each for each in _in_sight(document) if target_of(document, each) is None)
    best = max(scripted, key=partial(next_score, document), default=None)
    if best is None or not is_next_link(document, best):
        return None
    return _best_selector(document, [NextLink.at(document, best)])


def find_more_button(document: Document) -> str | None:
    """Give a selector for the one control that says "load more". Several would be the rows' own."""
    found = [each for each in _in_sight(document) if is_more_button(document, each)]
    return selector_for_control(document, found[0]) if len(found) == 1 else None


def _in_sight(document: Document) -> Iterator[Element]:
    return (each for each in buttons(document) if all(map(is_shown, lineage(each))))


def selector_for_control(document: Document, node: TreeNode) -> str:
    """Give a selector for something to click or type into. Its words outlast its place."""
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
