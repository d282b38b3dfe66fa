"""A page's first page type: inferred from clicks, or suggested before there is any.

Each reads the served HTML if that has all that is on screen, and else has `browser` set. Either
document may be None, where only the other is at hand or wanted.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from rowpick.building.conversion import ClickedNodes
from rowpick.building.framed_lists import with_framed_lists
from rowpick.building.item_pages import declared_values, is_mainly_a_list, suggest_item
from rowpick.building.node_mapping import node_map
from rowpick.building.page_type_names import with_own_names
from rowpick.building.paging import paging_for, paging_of
from rowpick.building.served_check import needs_no_browser
from rowpick.document.caching import per_document
from rowpick.document.nodes import Document
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.infer import Relatives, infer_page, propose_lists
from rowpick.recipe.model import PageType
from rowpick.sources.data_files import propose_records


def page_for_clicks(
    clicks: ClickedNodes, live: Document | None, served: Document | None, *, single: bool
) -> PageType:
    """The clicks are in `live`, if there is one. With `single`, the page is one row."""

    def inferred(document: Document, nodes: ClickedNodes) -> PageType:
        page = infer_page(document, nodes, single=single)
        return page if single else page.changed(next=paging_for(page, document))

    if live is None:
        assert served is not None
        return inferred(served, clicks)
    page = inferred(live, clicks)
    if served is not None:
        to_served = node_map(live, served).served
        mapped = {name: tree_nodes(map(to_served, nodes)) for name, nodes in clicks.items()}
        if all(len(mapped[name]) == len(nodes) for name, nodes in clicks.items()):
            with suppress(RowpickError):
                if needs_no_browser(page, live, as_served := inferred(served, mapped), served):
                    return as_served
    return page.changed(browser=True)


def suggest_pages(
    live: Document | None,
    served: Document | None,
    *,
    single: bool,
    taken: frozenset[str] = frozenset(),
    relatives: Relatives | None = None,
    noun: str = "item",
) -> Iterator[PageType]:
    """Yields the page's lists, best first, and then its own values, which `single` puts first.

    `taken` are the column names that other page types have, and `noun` is what the page is about.
    """
    for page in _suggested(live, served, single, taken, relatives or Relatives()):
        yield with_own_names(page, live if page.uses_browser else served, taken, noun)


def with_list_first(
    suggestions: Sequence[PageType],
    live: Document | None,
    served: Document | None,
    siblings: Sequence[Document] = (),
) -> Sequence[PageType]:
    """Puts the best list before the page's own values, where the page is mainly that list.

    A small category has no pager, so the list takes the next link that a sibling has.
    """
    item = next((each for each in suggestions if not each.is_list), None)
    listed = next((each for each in suggestions if each.is_list), None)
    document = live if listed and listed.uses_browser else served
    if listed is None or document is None or document.format != "html":
        return suggestions
    if item is not None and not is_mainly_a_list(listed, item, document):
        return suggestions
    alike = (each for each in siblings if each.format == "html" and extracted(listed, each).rows)
    pagings = (paging_for(listed, each) for each in alike)
    paged = listed if listed.is_paged else listed.changed(next=next(filter(None, pagings), None))
    return [paged, *(each for each in suggestions if each is not listed)]


def _suggested(
    live: Document | None,
    served: Document | None,
    single: bool,
    taken: frozenset[str],
    relatives: Relatives,
) -> Iterator[PageType]:
    if served is not None and served.format != "html":
        yield from (page.changed(next=paging_of(served)) for page in propose_records(served))
        return
    if single:
        yield from suggest_item(live, served, taken, relatives)
    yield from (lists := _cheapest(_lists, live, served))
    if not single and lists:
        # Studying a list's page as an item would only delay the first click.
        yield from _cheapest(declared_values, live, served)
    elif not single:
        yield from suggest_item(live, served, taken, relatives)


def _cheapest(
    propose: Callable[[Document], list[PageType]], live: Document | None, served: Document | None
) -> list[PageType]:
    shown, held = (propose(each) if each else [] for each in (live, served))
    if live and served and shown and held and needs_no_browser(shown[0], live, held[0], served):
        shown = []
    return [page.changed(browser=True) for page in shown] or held


@per_document
def _lists(document: Document) -> list[PageType]:
    own = [page.changed(next=paging_for(page, document)) for page in propose_lists(document)]
    return with_framed_lists(own, document)
