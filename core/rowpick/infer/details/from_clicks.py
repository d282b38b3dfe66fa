"""From one click to more than was clicked: all the facts of its block, or its whole article."""

from collections.abc import Callable
from dataclasses import replace

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.pairs import Pair, read_pairs
from rowpick.document.tree import content_of, holder, lineage, tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.infer.details.articles import Article, article_around, article_field, main_article
from rowpick.infer.details.block_selectors import selector_for_blocks
from rowpick.infer.details.fact_blocks import FactBlock, block_around, may_be_lines, pair_at
from rowpick.infer.fields.from_clicks import Layout
from rowpick.recipe.model import PageType


def facts_at(node: TreeNode, layout: Layout) -> FactBlock | None:
    """Find the block of facts that the node is in, if the page type could take it as columns."""
    row = holder(node, set(layout.rows))
    if layout.page.is_list and (row is None or layout.page.table is not None):
        return None
    return None if _is_in_a_title(node) else block_around(node, row)


def facts_in_place_of_rows(node: TreeNode, layout: Layout) -> FactBlock | None:
    """Find the block of facts whose lines a first click may wrongly have made the rows."""
    rows = layout.rows
    is_linked = any(each.tag == "a" for each in lineage(node))
    if is_linked or _is_in_a_title(node) or not may_be_lines(rows):
        return None
    block = block_around(node)
    return block if block and all(block.element in lineage(each) for each in rows) else None


def _is_in_a_title(node: TreeNode) -> bool:
    return any(each.tag in ("h1", "h2", "h3") for each in lineage(node))


def taken_pair_at(node: TreeNode, page: PageType, document: Document) -> Pair | None:
    """Find the pair at the node, if its label is one of the page type's columns already."""
    block = None if page.pairs is None else holder(node, set(extracted(page, document).blocks))
    pair = None if block is None else pair_at(read_pairs(block), node)
    skipped = map(str.casefold, page.skip_labels)
    return pair if pair and pair.label.casefold() not in skipped else None


def value_meant_by(node: TreeNode) -> TreeNode:
    """A click on a fact's label means its value."""
    block = block_around(node) if isinstance(node, Element) and _may_be_a_label(node) else None
    pair = pair_at(block.pairs, node) if block and block.is_sure else None
    if pair is None or len(pair.value_nodes) != 1:
        return node
    is_on_label = pair.label_node in set(lineage(node)) and pair.label_node != pair.value_nodes[0]
    return pair.value_nodes[0] if is_on_label else node


def _may_be_a_label(element: Element) -> bool:
    """This spares most clicks the search for a block."""
    is_tagged = element.tag in ("th", "dt", "b", "strong", "label")
    opens_a_pair = element.getprevious() is None and element.getnext() is not None
    is_plain = element.tag not in ("a", "p", "img") and len(element) < 2
    return (is_tagged or (opens_a_pair and is_plain)) and not _is_in_a_title(element)


def with_facts(block: FactBlock, layout: Layout) -> PageType:
    """Add the block to the page type's `pairs`. A fact that has a column already keeps that."""
    page = layout.page
    skipped = list(page.skip_labels)
    for row in extracted(page, layout.document).rows:
        for name in page.fields:
            cell = row.cells[name]
            for node in tree_nodes([cell.node]):
                pair = pair_at(block.pairs, node)
                if pair and pair.value in as_text(cell.unconverted or cell.value):
                    skipped.append(pair.label)
    selector = selector_for_blocks([block.element], layout)
    return page.changed(pairs=selector, skip_labels=tuple(dict.fromkeys(skipped)))


def with_pairs_moved(
    before: PageType,
    old: Document,
    layout: Layout,
    across: Callable[[TreeNode], TreeNode | None] = lambda node: node,
) -> PageType:
    """Give the layout's page type the blocks that `before` took, from its other rows or source."""
    if before.pairs is None:
        return layout.page
    blocks = extracted(before, old).blocks
    if blocks and before.is_list:
        rows = set(Layout(old, before).rows)
        blocks = [each for each in blocks if holder(each, rows) is holder(blocks[0], rows)]
    moved = [found for each in blocks if isinstance(found := across(each), Element)]
    if not moved or len(moved) < len(blocks):
        raise RowpickError("The facts cannot be found that way: remove them first.")
    without = replace(layout, page=layout.page.changed(pairs=None))
    return layout.page.changed(pairs=selector_for_blocks(moved, without))


def article_at(node: TreeNode, row: Element | None = None) -> Article | None:
    """Find the article whose text the node is only a part of."""
    if row is not None and not any(element.tag == "p" for element in lineage(node)):
        return None
    article = article_around(node, row)
    return None if article is None or article.element is content_of(node) else article


def with_article(article: Article, name: str, layout: Layout) -> PageType:
    """Give the page type a column for the article, or for the page's own if that holds it."""
    main = None if layout.page.is_list else main_article(layout.document)
    if main and main.paragraphs.keys() >= article.paragraphs.keys():
        article = main
    return layout.page.with_field(name, article_field(article, layout))
