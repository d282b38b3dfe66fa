"""From a field's match to the value of its cell."""

import json
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from rowpick.document import nodes
from rowpick.document.feed_extensions import holder_first
from rowpick.document.nodes import Attribute, Data, Document, Element, Json, Node, TextNode
from rowpick.document.selecting.selectors import select
from rowpick.document.visible_text import (
    collapse,
    inner_html,
    numbers_that_meet,
    paragraphs,
    visible_text,
)
from rowpick.extract.cells.cleanup_and_types import as_text, cleaned, converted
from rowpick.extract.cells.flaws import Flaw, UnconvertedError, kept_as_text, several
from rowpick.extract.cells.hidden_matches import (
    is_only_a_closed_panel,
    matches_that_count,
    switched_off,
)
from rowpick.extract.non_text.tooltips import unshortened
from rowpick.recipe.fields import Field

_ADDRESS_ATTRIBUTE = re.compile(
    r"action|cite|formaction|poster|(xlink:)?href|src|data-(.*-)?(href|src|url)"
)
# Elsewhere these hold anything: `data-original` is as often a price as a picture.
_PICTURE_ATTRIBUTE = re.compile(r"data-(.*-)?(original|lazy|image|img|echo|hires|full|large)")
# JSON can spell half of a character, which no file or database can hold.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_SPACED_DIGITS = re.compile(r"\d \d")
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?=\s|$)|(?=\s|$)([^,]*))")


@dataclass(slots=True)
class Cell:
    """A cell holds one column's value in one row, where it came from, and any flaws it had."""

    value: Json = None
    node: Node | None = None
    """Where the value, or the first of a list, came from."""
    flaws: Sequence[Flaw] = ()
    unconverted: Json = None
    further: Sequence[Node] = ()
    """Where the rest of a list came from."""

    @property
    def is_filled(self) -> bool:
        return self.value is not None and self.value != "" and self.value != []


def read_cell(
    field: Field, start: Document | Node, document: Document, ignored: Container[Node] = ()
) -> Cell:
    if field.rows is not None:
        return _nested(field, select(field.rows, start), document)
    cell = Cell([] if field.many and field.join is None else None)
    for selector in field.selectors:
        matches = select(selector, start)
        if ignored:
            matches = [each for each in matches if each not in ignored]
        if field.attr and not field.many and document.format == "xml":
            matches = holder_first(matches, field.attr)
        if matches:
            cell = _cell_at(matches_that_count(matches, start, field), field, document)
            # An unclear sale price must not give way to the usual price.
            if cell.is_filled or any(flaw.is_alarm for flaw in cell.flaws):
                break
    return cell


def value_of(node: Node, field: Field, document: Document) -> Json:
    """The value that `field` takes from a node that it has matched."""
    return _cell_at([node], field, document).value


def refined(value: Json, field: Field, document: Document, node: Node | None = None) -> Cell:
    if field.regex or field.clean:
        value = cleaned(value, field)
    if field.type == "text":
        return Cell(value, node)
    flaws: list[Flaw] = []
    typed = converted(value, field, document.language, document.fetched, flaws)
    return Cell(typed, node, flaws, value)


def _cell_at(matches: list[Node], field: Field, document: Document) -> Cell:
    cell = (
        _list_at(matches, field, document) if field.many else _cell_of(matches[0], field, document)
    )
    if field.join is not None:
        cell.value = field.join.join(map(as_text, values_in_cell(cell.value))) or None
    return cell


def values_in_cell(value: Json) -> Iterator[Json]:
    """Yields the value, or each that a list or an object holds, but for the empty ones."""
    if isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from values_in_cell(each)
    elif value is not None and value != "":
        yield value


def _list_at(matches: list[Node], field: Field, document: Document) -> Cell:
    cells = [_cell_of(each, field, document) for each in matches]
    values: list[Json] = []
    for cell in cells:
        if cell.value is not None or cell.flaws:
            values += cell.value if field.clean and isinstance(cell.value, list) else [cell.value]
    flaws = [flaw for cell in cells for flaw in cell.flaws]
    return Cell(values, matches[0], flaws, further=matches[1:])


def _cell_of(node: Node, field: Field, document: Document) -> Cell:
    try:
        content = _content(node, field, document)
    except UnconvertedError as error:
        return Cell(None, node, [Flaw(f"The {field.take}", error.problem, error.is_alarm)])
    cell = refined(content, field, document, node)
    has_base = field.leads_on and not isinstance(node, Data) and nodes.bases_over(node)
    if has_base and cell.is_filled and isinstance(cell.value, str):
        cell.value = document.absolute(cell.value, node) or cell.value
    if field.type == "number" and cell.value is not None and _joins_numbers(cell, field):
        if field.or_text:
            return Cell(cell.unconverted, node, [kept_as_text(str(content))], content)
        flaw = Flaw(str(content), several("numbers").problem, is_alarm=True)
        return Cell(None, node, [flaw], content)
    return cell


def _joins_numbers(cell: Cell, field: Field) -> bool:
    """Only the markup tells an old and a new price, "899 699", from one with a space in it."""
    node, text = cell.node, cell.unconverted
    if not isinstance(node, Element) or not isinstance(text, str) or not len(node) or field.attr:
        return False
    if field.take or not _SPACED_DIGITS.search(text):
        return False
    left_out = () if field.without is None else set(select(field.without, node))
    return any(each in text for each in numbers_that_meet(node, without=left_out))


def _nested(field: Field, rows: list[Node], document: Document) -> Cell:
    objects: list[Json] = []
    flaws: list[Flaw] = []
    for row in rows:
        cells = {
            name: read_cell(each, document if each.from_ == "page" else row, document)
            for name, each in field.fields.items()
        }
        objects.append({name: cell.value for name, cell in cells.items()})
        flaws += (flaw for cell in cells.values() for flaw in cell.flaws)
    return Cell(objects, rows[0] if rows else None, flaws)


def _content(node: Node, field: Field, document: Document) -> Json:
    if isinstance(node, Attribute):
        return attribute_value(node.parent, node.name, document)
    if field.attr is not None:
        name = field.attr if isinstance(node, nodes.XmlElement) else field.attr.lower()
        return attribute_value(node, name, document) if isinstance(node, Element) else None
    if field.keep == "markdown":
        from rowpick.extract.cells.markdown import markdown_of  # Slow to import.

        return markdown_of(node, field, document)
    if isinstance(node, TextNode):
        text = collapse(node.text)
        return unshortened(text, node.parent) if field.take == "whole" else text
    if isinstance(node, Data):
        value = node.value
        if isinstance(value, list | dict):
            value = json.loads(_HALF_CHARACTER.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        elif isinstance(value, str):
            value = _HALF_CHARACTER.sub("\ufffd", value.strip() if field.keep else collapse(value))
        return value
    if field.take not in (None, "whole"):
        from rowpick.extract.non_text.by_take_key import taken  # Slow to import.

        return taken(field.take, node, document)
    left_out = () if field.without is None else set(select(field.without, node))
    if field.keep == "html":
        return inner_html(node, left_out)
    text_of = paragraphs if field.keep else visible_text
    text = text_of(node, without=left_out, hidden=field.hidden)
    return unshortened(text, node) if field.take == "whole" else text


def attribute_value(element: Element, name: str, document: Document) -> str | None:
    """An attribute's text, with any address in it made absolute."""
    value = element.get(name)
    if value is None or not (value := value.strip()):
        return value
    if name.endswith("srcset"):
        return ", ".join(
            (document.absolute(address, element) or address) + descriptor.rstrip()
            for address, descriptor in _SRCSET_CANDIDATE.findall(value)
        )
    is_picture = element.tag in ("img", "source") and _PICTURE_ATTRIBUTE.fullmatch(name)
    if is_picture or _ADDRESS_ATTRIBUTE.fullmatch(name):
        return document.absolute(value, element) or value
    return value


def read_column(
    field: Field, starts: Sequence[Document | Node | None], document: Document
) -> list[Cell]:
    """Reads the field's cell from each start, which is a row, a table's cell or the whole page.

    The cells are read together, because whether a hidden match counts depends on the other rows.
    """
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
