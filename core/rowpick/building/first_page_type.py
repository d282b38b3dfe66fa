"""A page's first page type: inferred from clicks, or suggested before there is any.

Each reads the served HTML if that has all that is on screen, and else has `browser` set. Either
document may be None, where only the other is at hand or wanted.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from rowpick.building.conversion import ClickedNodes
from rowpick.building.framed_lists import with_framed_lists
from rowpick.building.item_pages import declared_values, suggest_item
from rowpick.building.node_mapping import node_map
from rowpick.building.paging import paging_of
from rowpick.building.served_check import needs_no_browser
from rowpick.document.caching import per_document
from rowpick.document.nodes import Document
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.infer import Relatives, infer_page, propose_lists
from rowpick.recipe.model import PageType
from rowpick.sources.data_files import propose_records


def page_for_clicks(
    clicks: ClickedNodes, live: Document | None, served: Document | None, *, single: bool
) -> PageType:
    """The clicks are in `live`, if there is one. With `single`, the page is one row."""

    def inferred(document: Document, nodes: ClickedNodes) -> PageType:
        page = infer_page(document, nodes, single=single)
        return page if single else page.changed(next=paging_of(document))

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
) -> Iterator[PageType]:
    """Yields the page's lists, best first, and then its own values, which `single` puts first.

    `taken` are the column names that other page types have.
    """
    if served is not None and served.format != "html":
        yield from (page.changed(next=paging_of(served)) for page in propose_records(served, taken))
        return
    relatives = relatives or Relatives()
    if single:
        yield from suggest_item(live, served, taken, relatives)
    yield from (lists := _cheapest(_lists, live, served, taken))
    if not single and lists:
        # Studying a list's page as an item would only delay the first click.
        yield from _cheapest(declared_values, live, served, taken)
    elif not single:
        yield from suggest_item(live, served, taken, relatives)


def _cheapest(
    propose: Callable[[Document, frozenset[str]], list[PageType]],
    live: Document | None,
    served: Document | None,
    taken: frozenset[str],
) -> list[PageType]:
    shown, held = (propose(each, taken) if each else [] for each in (live, served))
    if live and served and shown and held and needs_no_browser(shown[0], live, held[0], served):
        shown = []
    return [page.changed(browser=True) for page in shown] or held


@per_document
def _lists(document: Document, taken: frozenset[str]) -> list[PageType]:
    own = [page.changed(next=paging_of(document)) for page in propose_lists(document, taken)]
    return with_framed_lists(own, document, taken)
