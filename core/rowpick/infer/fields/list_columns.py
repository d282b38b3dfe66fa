"""The columns worth having in a list that nobody has clicked."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from math import exp
from typing import NamedTuple
from unicodedata import category

from rowpick.document.nodes import Attribute, Element, TreeNode, element_of
from rowpick.document.tree import HEADINGS, Content, lineage, route, spread, text_of
from rowpick.errors import RowpickError
from rowpick.extract.non_text.icons import label_of_icon
from rowpick.extract.non_text.pictures import own_picture, picture_attribute, picture_by_sheet
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.names import is_price, name_for
from rowpick.infer.fields.readings import are_echoes, differ_by_sheet, is_small
from rowpick.infer.fields.table_columns import table_columns
from rowpick.infer.fields.value_options import (
    is_scripted,
    link_in_row,
    link_near,
    scripted_link_near,
)
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.icon_slots import icon_slots, is_flag
from rowpick.infer.lists.slots import Slot, text_slots
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, is_most, ln
from rowpick.infer.words.boilerplate import CALL_TO_ACTION
from rowpick.infer.words.fields import TITLE_NAME
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field

_TITLE, _TITLE_TEXT = WEIGHTS["points.title"], WEIGHTS["points.title_text"]
_MOST_TEXTS = 10
_ROWS_READ = 20
_MOST_ICONS = 6
_OF_ICONS = ("rating", "name", "value", "ticked")
_MOST_UNNAMED = 2
_DIGITS = re.compile(r"[\d.,]+")
_DOUBTFUL_NAME = re.compile(r"(link_)?text|number|.*_\d+")


class _ColumnExample(NamedTuple):
    """A node that may become a column, as if the user had clicked it."""

    row: Element
    node: TreeNode
    name: str | None = None
    """The column's name, where the part that the node plays is known."""
    known: Field | None = None
    """The field to start from, where it is settled how the node is read."""
    is_icon: bool = False
    """Whether it has no words, and is worth a column only if it turns out to hold a value."""


def propose_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    rows = spread(layout.rows, _ROWS_READ)
    slots = icon_slots(runs_of(layout.rows, rows))[:_MOST_ICONS]
    icons = [_ColumnExample(*slot.example, is_icon=True) for slot in slots]
    if layout.page.table is None:
        fields, examples = {}, [*_texts_and_link(layout, rows), *_pictures(rows), *icons]
    else:
        fields = table_columns(layout, taken)
        # A cell with words may have a flag or a rating beside them.
        plain = {field.column for field in fields.values() if field.take in (None, "whole")}
        examples = [each for each in icons if layout.header_over(each.node) in plain]
    seen = [layout.values(field, rows) for field in fields.values()]
    for row, node, name, known, is_icon in examples:
        if known is not None and known.take == "picture" and "image" in fields:
            continue
        try:
            field = layout.field(Clicks((node,)), known)
        except RowpickError:
            continue
        if field.from_ != "row" or (is_icon and not (fields and _reads_an_icon(field, node))):
            continue
        values = layout.values(field, rows)
        if not _is_informative(values, seen) or (field.take == "name" and are_echoes(values, rows)):
            continue
        used = (*taken, *fields)
        name = free_name(name, used) if name else name_for(node, row, used, field.take)
        if not (is_icon or known) and _is_one_too_many(name, node, fields):
            continue
        seen.append(values)
        fields[name] = field
    return fields


def _reads_an_icon(field: Field, node: TreeNode) -> bool:
    """Stars and ticks that are typed out are read as text. Punctuation is no value."""
    is_symbol = any(category(each) == "So" for each in text_of(node))
    return field.take in _OF_ICONS or (field.take is None and is_symbol)


def _is_one_too_many(name: str, node: TreeNode, fields: dict[str, Field]) -> bool:
    """What nothing names, or what is named like another column, is mostly a scrap of the row."""
    doubtful = [each for each in (*fields, name) if _DOUBTFUL_NAME.fullmatch(each)]
    is_cell = any(each.tag == "td" for each in islice(lineage(node), 2))
    return name in doubtful[_MOST_UNNAMED:] and not is_cell and not isinstance(node, Attribute)


def _is_informative(values: list[str], seen: list[list[str]]) -> bool:
    """Whether the values differ from row to row, and repeat no column that is there already."""
    filled = [value for value in values if value]
    is_constant = len(set(filled)) == 1 and len(filled) > THRESHOLDS.majority * len(values)
    if len(filled) < min(2, len(values)) or (is_constant and len(values) > 2):
        return False
    return not any(_repeats(values, column) for column in seen)


def _repeats(values: list[str], column: list[str]) -> bool:
    """Whether the values say nothing that the column does not, give or take a few words."""
    alike = 0
    for value, other in zip(values, column, strict=True):
        is_most_of_it = len(other) > 15 and is_most(len(other), len(value)) and other in value
        alike += bool(value) and (value == other or (is_most_of_it and " " in value))
    return alike >= THRESHOLDS.nearly_all * sum(map(bool, values))


def _title_among(slots: list[Slot], rows: int) -> Slot | None:
    """Titles differ from row to row, are a few words long, and are headings or links."""

    def features(slot: Slot) -> Features:
        by_text = {text_of(node): (row, node) for row, node in slot.nodes.items()}
        titles = sum(_title_worth(text, *example) for text, example in by_text.items()) / rows
        return {"titles": ln(titles), "compound": slot.is_compound, "place": slots.index(slot)}

    for best, score in _TITLE.rank(slots, features, "Title").items():
        # Its place only settles which of several it is.
        return best if score - _TITLE.place * slots.index(best) > THRESHOLDS.least_title else None
    return None


def _title_worth(text: str, row: Element, node: Content) -> float:
    near = [row, *route(row, node)][-3:]
    names = " ".join(f"{each.get('class', '')} {each.get('itemprop', '')}" for each in near)
    marks = {
        "text": 1,
        "in_heading": any(each.tag in (*HEADINGS, "cite") for each in near),
        "in_link": any(each.tag == "a" for each in lineage(node)),
        "named_title": TITLE_NAME.search(names) is not None,
        "is_link": element_of(node).tag == "a",
        "letters": min(len(text), 40),
    }
    is_wordy = sum(map(str.isalpha, text)) > len(text) / 2
    doubts = {"not_words": not is_wordy, "odd_length": not 4 <= len(text) <= 160}
    return _TITLE_TEXT.score(marks) * exp(_TITLE.score(doubts))


def _texts_and_link(layout: Layout, rows: Sequence[Element]) -> Iterator[_ColumnExample]:
    slots = text_slots(runs_of(layout.rows, rows))
    slots = [slot for slot in slots if not _is_boilerplate(slot, len(rows))]
    if (title := _title_among(slots, len(rows))) is not None:
        yield _ColumnExample(*title.example, "title")
    others = [slot for slot in slots if slot is not title and not slot.is_compound]
    others = [slot for slot in others if not slot.is_incidental(len(rows))]
    others = _without_overlaps(others, title)
    fullest = sorted(others, key=lambda slot: len(slot.nodes), reverse=True)[:_MOST_TEXTS]
    yield from (_ColumnExample(*slot.example) for slot in others if slot in fullest)

    row, node = (rows[0], rows[0]) if title is None else title.example
    link = link_near(node) if isinstance(node, Element) and node is not row else None
    link = link_in_row(row) if link is None else link
    if link is not None and not is_scripted(link):
        yield _ColumnExample(row, Attribute(link, "href"))
    is_lacking = link is None or link.get("href", "").startswith("#")
    if is_lacking and (scripted := scripted_link_near(element_of(node), row)) is not None:
        yield _ColumnExample(row, scripted, known=Field(select=".", take="link"))


def _pictures(rows: Sequence[Element]) -> Iterator[_ColumnExample]:
    """The first image that is no icon and, in case that says nothing, the first background."""
    shown = [(row, each) for row in rows[:5] for each in row.iter("*")]
    images = (pair for pair in shown if pair[1].tag == "img" and picture_attribute(pair[1]))
    backgrounds = (pair for pair in shown if pair[1].tag != "img" and own_picture(pair[1]))
    image = next((pair for pair in images if _is_photo(pair[1])), None)
    if image is not None:
        yield _ColumnExample(*image, known=Field(select="."))
    behind = next((pair for pair in backgrounds if _is_photo(pair[1])), None)
    if behind is not None and (image is None or behind[1] not in lineage(image[1])):
        yield _ColumnExample(*behind, known=Field(select=".", take="picture"))
    if image is None and behind is None and differ_by_sheet(rows):
        leaves = ((row, e) for row in rows for e in row.iter("*") if not len(e))
        leaf = next(pair for pair in leaves if picture_by_sheet(pair[1]))
        yield _ColumnExample(*leaf, known=Field(select=".", take="picture"))


def _without_overlaps(slots: list[Slot], title: Slot | None) -> list[Slot]:
    """Leave out the slots that only join others up, and the digits that a price is split into."""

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
    """Whether it is a label, or the same words in most rows. In a few, they are a badge."""
    texts = {text_of(node) for node in slot.nodes.values()}
    is_label = all(text.endswith(":") for text in texts)
    is_button = all(map(CALL_TO_ACTION.match, texts))
    most = max(THRESHOLDS.majority * rows, 2)
    return is_label or is_button or (len(texts) == 1 and len(slot.nodes) > most)


def _is_photo(picture: Element) -> bool:
    is_named_flag = is_flag(picture) and label_of_icon(picture) is not None
    return not (is_small(picture) or is_named_flag or "icon" in picture.get("class", ""))
