"""A field's cell in each row of a page. Whether a hidden match counts depends on the other rows."""

from collections.abc import Sequence

from rowpick.document.nodes import Document, Node
from rowpick.extract.hidden_matches import is_only_a_closed_panel, switched_off
from rowpick.extract.values import Cell, read_cell
from rowpick.recipe.fields import Field


def read_column(
    field: Field, starts: Sequence[Document | Node | None], document: Document
) -> list[Cell]:
    """Reads the field's cell from each start, which is a row, a table's cell or the whole page."""
    cells = [Cell() if each is None else read_cell(field, each, document) for each in starts]
    if document.format != "html" or field.hidden or field.attr or field.rows:
        return cells
    rows = [(place, start) for place, start in enumerate(starts) if start is not None]
    for place, start in rows:
        if cells[place].value == "" and is_only_a_closed_panel(cells[place].node):
            cells[place] = read_cell(field.changed(hidden=True), start, document)
    ignored: set[Node] = set()
    # Each of a field's selectors may find such a label in its turn.
    for _ in field.selectors:
        nodes = [(cells[place].node, start) for place, start in rows]
        matches = [(node, start) for node, start in nodes if node is not None]
        if not (off := set(switched_off(field, matches))):
            break
        ignored |= off
        for place, start in rows:
            if cells[place].node in off:
                cells[place] = read_cell(field, start, document, ignored)
    return cells
