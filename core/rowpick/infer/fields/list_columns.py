"""The columns worth having in a list that nobody has clicked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from typing import NamedTuple
from unicodedata import category

from rowpick.document.nodes import Attribute, Element, TreeNode, element_of
from rowpick.document.tree import lineage, spread, text_of
from rowpick.errors import RowpickError
from rowpick.extract.takes.icons import label_of_icon
from rowpick.extract.takes.pictures import own_picture, picture_attribute, picture_by_sheet
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.names import is_price, name_for
from rowpick.infer.fields.readings import differ_by_sheet, is_echo, is_small
from rowpick.infer.fields.table_columns import table_columns
from rowpick.infer.fields.value_options import (
    is_scripted,
    link_in_row,
    link_near,
    scripted_link_near,
)
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.icon_slots import icon_slots, is_flag
from rowpick.infer.lists.slots import Slot, slots_of
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field

_MOST_TEXTS = 10
_ROWS_READ = 20
_MOST_SIGNS = 6
_OF_SIGNS = ("rating", "name", "value", "ticked")
_MOST_UNNAMED = 2
_DIGITS = re.compile(r"[\d.,]+")
_CALL_TO_ACTION = re.compile(
    r"\W*(read more|continue reading|more\W*$|add to |buy now|quick ?(view|shop)|choose options"
    r"|select options|view (details|product|more)|learn more|notify me|compare\W*$)",
    re.IGNORECASE,
)
_DOUBTFUL_NAME = re.compile(r"(link_)?text|number|.*_\d+")


class _Example(NamedTuple):
    row: Element
    node: TreeNode
    name: str | None = None
    """Where the part that it plays is known."""
    known: Field | None = None
    """Where it is settled how the node is read."""
    is_sign: bool = False
    """Whether it has no words, and is worth a column only if it turns out to hold a value."""


def propose_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    rows = spread(layout.rows, _ROWS_READ)
    if layout.page.table is None:
        examples = chain(_texts_and_link(layout, rows), _pictures(rows), _signs(layout, rows))
        return _with_examples({}, examples, layout, taken)
    fields = table_columns(layout, taken)
    # A cell with words may have a flag or a rating beside them.
    plain = {field.column for field in fields.values() if field.take in (None, "whole")}
    signs = (each for each in _signs(layout, rows) if layout.header_over(each.node) in plain)
    return _with_examples(fields, signs, layout, taken)


def _with_examples(
    fields: dict[str, Field], examples: Iterable[_Example], layout: Layout, taken: frozenset[str]
) -> dict[str, Field]:
    rows, fields = spread(layout.rows, _ROWS_READ), dict(fields)
    seen = [layout.values(field, rows) for field in fields.values()]
    for row, node, name, known, is_sign in examples:
        if known is not None and known.take == "picture" and "image" in fields:
            continue
        try:
            field = layout.field(Clicks((node,)), known)
        except RowpickError:
            continue
        if field.from_ != "row" or (is_sign and not (fields and _reads_a_sign(field, node))):
            continue
        values = layout.values(field, rows)
        if not _is_informative(values, seen) or (field.take == "name" and _is_said(values, rows)):
            continue
        used = (*taken, *fields)
        name = free_name(name, used) if name else name_for(node, row, used, field.take)
        if not (is_sign or known) and _is_one_too_many(name, node, fields):
            continue
        seen.append(values)
        fields[name] = field
    return fields


def _reads_a_sign(field: Field, node: TreeNode) -> bool:
    """Stars and ticks that are typed out are read as text. Punctuation is no value."""
    is_symbol = any(category(each) == "So" for each in text_of(node))
    return field.take in _OF_SIGNS or (field.take is None and is_symbol)


def _is_said(names: list[str], rows: Sequence[Element]) -> bool:
    """Whether the icons only repeat words that stand in their rows."""
    said = [is_echo(name, text_of(row)) for name, row in zip(names, rows, strict=True) if name]
    return sum(said) > 0.7 * len(said)


def _is_one_too_many(name: str, node: TreeNode, fields: dict[str, Field]) -> bool:
    """What nothing names, or what is named like another column, is mostly a scrap of the row."""
    doubtful = [each for each in (*fields, name) if _DOUBTFUL_NAME.fullmatch(each)]
    is_cell = any(each.tag == "td" for each in islice(lineage(node), 2))
    return name in doubtful[_MOST_UNNAMED:] and not is_cell and not isinstance(node, Attribute)


def _is_informative(values: list[str], seen: list[list[str]]) -> bool:
    """Not the same in every row, and not a repeat of a column that is there already."""
    filled = [value for value in values if value]
    if len(filled) < min(2, len(values)) or (len(set(values)) == 1 and len(values) > 2):
        return False
    if len(set(filled)) == 1 and len(filled) > 0.6 * len(values) and len(values) > 2:
        return False
    return not any(_repeats(values, column) for column in seen)


def _repeats(values: list[str], column: list[str]) -> bool:
    """Whether the values say nothing that the column does not, give or take a few words."""
    pairs = [(value, other) for value, other in zip(values, column, strict=True) if value]
    alike = (
        value == other
        or (len(other) > max(15, 0.7 * len(value)) and other in value and " " in value)
        for value, other in pairs
    )
    return sum(alike) >= 0.9 * len(pairs)


def _texts_and_link(layout: Layout, rows: Sequence[Element]) -> Iterator[_Example]:
    slots = slots_of(runs_of(layout.rows, rows))
    slots = [slot for slot in slots if not _is_boilerplate(slot, len(rows))]
    # Of two that look equally like titles, the earlier is.
    title = max(slots, key=lambda s: s.title_likeness * 0.99 ** slots.index(s), default=None)
    if title is not None and title.title_likeness <= 0.3 * len(rows):
        title = None
    if title is not None:
        yield _Example(*title.example, "title")
    others = [
        slot
        for slot in slots
        if not (slot is title or slot.is_compound or slot.is_incidental(len(rows)))
    ]
    others = _without_overlaps(others, title)
    fullest = sorted(others, key=lambda slot: len(slot.nodes), reverse=True)[:_MOST_TEXTS]
    yield from (_Example(*slot.example) for slot in others if slot in fullest)

    row, node = (rows[0], rows[0]) if title is None else title.example
    link = link_near(node) if isinstance(node, Element) and node is not row else None
    link = link_in_row(row) if link is None else link
    if link is not None and not is_scripted(link):
        yield _Example(row, Attribute(link, "href"))
    is_lacking = link is None or link.get("href", "").startswith("#")
    if is_lacking and (scripted := scripted_link_near(element_of(node), row)) is not None:
        yield _Example(row, scripted, known=Field(select=".", take="link"))


def _pictures(rows: Sequence[Element]) -> Iterator[_Example]:
    """The first image that is no icon and, in case that says nothing, the first background."""
    images = ((row, e) for row in rows[:5] for e in row.iter("img") if picture_attribute(e))
    backgrounds = (
        (row, e) for row in rows[:5] for e in row.iter("*") if e.tag != "img" and own_picture(e)
    )
    image = next((pair for pair in images if _is_photo(pair[1])), None)
    if image is not None:
        yield _Example(*image, known=Field(select="."))
    behind = next((pair for pair in backgrounds if _is_photo(pair[1])), None)
    if behind is not None and (image is None or behind[1] not in lineage(image[1])):
        yield _Example(*behind, known=Field(select=".", take="picture"))
    if image is None and behind is None and differ_by_sheet(rows):
        leaves = ((row, e) for row in rows for e in row.iter("*") if not len(e))
        leaf = next(pair for pair in leaves if picture_by_sheet(pair[1]))
        yield _Example(*leaf, known=Field(select=".", take="picture"))


def _signs(layout: Layout, rows: Sequence[Element]) -> Iterator[_Example]:
    for slot in icon_slots(runs_of(layout.rows, rows))[:_MOST_SIGNS]:
        yield _Example(*slot.example, is_sign=True)


def _without_overlaps(slots: list[Slot], title: Slot | None) -> list[Slot]:
    """Less the slots that only join others up, and the digits that a price is split into."""

    def is_needed(slot: Slot) -> bool:
        row, node = slot.example
        text = text_of(node)
        beside = [s.nodes[row] for s in (*slots, title) if s and s is not slot and row in s.nodes]
        if _DIGITS.fullmatch(text):
            return not any(is_price(whole := text_of(each)) and text in whole for each in beside)
        inner = [text_of(each) for each in beside if node in set(lineage(each))]
        rest = reduce(lambda whole, part: whole.replace(part, "", 1), inner, text)
        return not inner or is_price(text) or sum(map(str.isalnum, rest)) > 3

    return list(filter(is_needed, slots))


def _is_boilerplate(slot: Slot, rows: int) -> bool:
    """A label, or the same words in most rows. In a few rows, the same words are a badge."""
    texts = {text_of(node) for node in slot.nodes.values()}
    is_label = all(text.endswith(":") for text in texts)
    is_button = all(map(_CALL_TO_ACTION.match, texts))
    return is_label or is_button or (len(texts) == 1 and len(slot.nodes) > max(0.6 * rows, 2))


def _is_photo(picture: Element) -> bool:
    is_named_flag = is_flag(picture) and label_of_icon(picture) is not None
    return not (is_small(picture) or is_named_flag or "icon" in picture.get("class", ""))
