"""The page type that is suggested for a page about one item."""

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, TreeNode
from rowpick.document.tree import common_ancestor, holder, lineage, text_of, tree_nodes
from rowpick.document.visible_text import visible_text
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.infer import Relatives, own_address_column, propose_details, propose_item
from rowpick.recipe.model import PageType

# A script often adds a value or two of little worth, such as a count of viewers.
_LEAST_SHARE_SERVED = 0.7
_LEAST_SHARE_IN_ROWS = 0.3
_LEAST_SHARE_OF_A_WRAPPER = 0.8
_ESSENTIAL = ("title", "price", "body")


def suggest_item(
    live: Document | None, served: Document | None, taken: frozenset[str], relatives: Relatives
) -> list[PageType]:
    """Gives the page type for the item, if the page says anything. Its siblings are served ones."""
    if live is not None and (served is None or not _has_what_is_shown(served, live)):
        page = _proposed(live, taken, Relatives((), relatives.rows[:1])).changed(browser=True)
    else:
        page = PageType() if served is None else _proposed(served, taken, relatives)
    return [page] if page.has_columns else []


def is_mainly_a_list(listed: PageType, item: PageType, document: Document) -> bool:
    """Whether a page that a row leads to is a list in its turn, as a category's page is.

    An item's page has lists too, of reviews or of other items. But beside them it has a price, a
    body or facts of its own.
    """
    rows = extracted(listed, document).rows
    if own_address_column(listed, rows) is None or item.pairs:
        return False
    nodes = {row.node for row in rows}
    in_rows = sum(map(_length_of, tree_nodes(nodes)))
    around = set(lineage(common_ancestor(tree_nodes(nodes))))

    def is_the_lists(node: TreeNode) -> bool:
        """What holds little but the list may have been taken for a body."""
        is_wrapper = node in around and in_rows > _LEAST_SHARE_OF_A_WRAPPER * _length_of(node)
        return is_wrapper or holder(node, nodes) is not None

    for own in extracted(item, document).rows:
        values = (cell.node for name, cell in own.cells.items() if name.endswith(("price", "body")))
        if not all(map(is_the_lists, tree_nodes(values))):
            return False
    return bool(listed.next) or in_rows > _LEAST_SHARE_IN_ROWS * len(_text_of(document))


def _length_of(node: TreeNode) -> int:
    return len("".join(text_of(node).split()))


@per_document
def declared_values(document: Document) -> list[PageType]:
    fields = propose_details(document)
    return [PageType(fields=fields)] if fields else []


_proposed = per_document(propose_item)


def _has_what_is_shown(served: Document, live: Document) -> bool:
    text = _text_of(served)
    if text == _text_of(live) and propose_details(served) == propose_details(live):
        return True
    page = _proposed(live, frozenset(), Relatives())
    shown, held = (extracted(page, each).rows[:1] for each in (live, served))
    if not shown:
        return True
    missing = []
    for name, cell in shown[0].cells.items():
        is_same = name in held[0].cells and held[0].cells[name].value == cell.value
        lines = ("".join(line.split()) for line in as_text(cell.value).splitlines())
        # A script may have moved a value, or added a line to a long text.
        absent = sum(len(line) for line in lines if line not in text)
        if not is_same and absent > (1 - _LEAST_SHARE_SERVED) * len(as_text(cell.value)):
            missing.append(name)
    has_most = len(missing) <= (1 - _LEAST_SHARE_SERVED) * len(shown[0].cells)
    return has_most and set(_ESSENTIAL).isdisjoint(missing)


@per_document
def _text_of(document: Document) -> str:
    return "".join(visible_text(document.root).split())
