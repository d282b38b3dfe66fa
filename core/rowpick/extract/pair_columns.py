"""The columns that `pairs` adds: one for each label that any of a page's rows has."""

from collections.abc import Sequence

from rowpick.document.nodes import Document, Element, Node
from rowpick.document.pairs import Pair, read_pairs
from rowpick.document.selecting.selectors import select
from rowpick.document.tables import distinct_names
from rowpick.document.tree import lineage
from rowpick.document.visible_text import is_hidden
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import Cell, refined
from rowpick.recipe.checks import MAX_COLUMNS
from rowpick.recipe.edits import free_name
from rowpick.recipe.model import PageType


def pair_columns(
    page: PageType, starts: Sequence[Document | Node], document: Document
) -> tuple[dict[str, list[Cell]], list[Element]]:
    """Gives each label's cell for every start, and the blocks that held any label.

    Labels that differ only in letter case are one column, and none gets a field's name.
    """
    taken, skipped = page.fields, {label.casefold() for label in page.skip_labels}
    changed = {label.casefold(): column for label, column in page.labels.items()}
    given = [column.name for column in changed.values() if column.name]
    names: dict[str, str] = {}
    columns: dict[str, list[Cell]] = {}
    blocks: list[Element] = []
    for place, start in enumerate(starts):
        pairs: list[Pair] = []
        for block in select(page.pairs, start) if page.pairs else ():
            if isinstance(block, Element) and (found := read_pairs(block)):
                blocks.append(block)
                pairs += (pair for pair in found if pair.label.casefold() not in skipped)
        pairs = _without_copies(pairs)
        # Names that begin with "_" are kept for the columns that Rowpick adds.
        labels = distinct_names([pair.label.lstrip("_ ") or "Label" for pair in pairs])
        for label, pair in zip(labels, pairs, strict=True):
            if label.casefold() in skipped:  # As "Author 2", which the page does not spell so.
                continue
            own = changed.get(label.casefold())
            if label.casefold() not in names:
                if len(taken) + len(columns) >= MAX_COLUMNS:
                    raise RowpickError(f"The page's labels make over {MAX_COLUMNS:,} columns.")
                wanted, reserved = (own.name, []) if own and own.name else (label, given)
                names[label.casefold()] = name = free_name(wanted, (*taken, *columns, *reserved))
                columns[name] = [Cell()] * len(starts)
            node = (*pair.value_nodes, pair.label_node)[0]
            value = pair.value or None
            cell = refined(value, own.field, document, node) if own else Cell(value, node)
            columns[names[label.casefold()]][place] = cell
    return columns, blocks


def _without_copies(pairs: list[Pair]) -> list[Pair]:
    """A label that comes again counts only with another value, and where that one is shown."""
    by_label: dict[str, list[Pair]] = {}
    for pair in pairs:
        by_label.setdefault(pair.label.casefold(), []).append(pair)
    if len(by_label) == len(pairs):
        return pairs
    kept: set[Pair] = set()
    for namesakes in by_label.values():
        shown = [each for each in namesakes if not any(map(is_hidden, lineage(each.label_node)))]
        by_value = {each.value: each for each in reversed(shown or namesakes)}
        kept.update(by_value.values())
    return [pair for pair in dict.fromkeys(pairs) if pair in kept]
