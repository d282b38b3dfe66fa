"""The columns worth having in a list that nobody has clicked."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice

from rowpick.document.nodes import Attribute, Element, TreeNode
from rowpick.errors import RowpickError
from rowpick.extract.refining import as_text
from rowpick.extract.values import read_cell
from rowpick.infer.layout import Clicks, Layout
from rowpick.infer.names import is_price, name_for, tidied
from rowpick.infer.neighbours import runs_of
from rowpick.infer.slots import Slot, slots_of
from rowpick.infer.takes import link_in_row, link_near, picture_attribute
from rowpick.infer.tree import lineage, spread, text_of
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field

_MOST_TEXTS = 10
_ROWS_READ = 20
_NARROWEST_PICTURE = 40
_MOST_UNNAMED = 2
_DIGITS = re.compile(r"[\d.,]+")
_CALL_TO_ACTION = re.compile(
    r"\W*(read more|continue reading|more\W*$|add to |buy now|quick ?(view|shop)|choose options"
    r"|select options|view (details|product|more)|learn more|notify me|compare\W*$)",
    re.IGNORECASE,
)
_DOUBTFUL_NAME = re.compile(r"(link_)?text|number|.*_\d+")


def propose_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    if layout.page.table is not None:
        return _table_columns(layout, taken)
    rows = spread(layout.rows, _ROWS_READ)
    fields: dict[str, Field] = {}
    seen: list[list[str]] = []
    for row, node, name in _examples(layout, rows):
        try:
            field = layout.field(Clicks((node,)))
        except RowpickError:
            continue
        values = [as_text(read_cell(field, each, layout.document).value) for each in rows]
        if field.from_ != "row" or not _is_informative(values, seen):
            continue
        used = (*taken, *fields)
        name = free_name(name, used) if name else name_for(node, row, used)
        if _is_one_too_many(name, node, fields):
            continue
        seen.append(values)
        fields[name] = field
    return fields


def _is_one_too_many(name: str, node: TreeNode, fields: dict[str, Field]) -> bool:
    """What nothing names, or what is named like another column, is mostly a scrap of the row."""
    doubtful = [each for each in (*fields, name) if _DOUBTFUL_NAME.fullmatch(each)]
    is_cell = any(each.tag == "td" for each in islice(lineage(node), 2))
    return name in doubtful[_MOST_UNNAMED:] and not is_cell and not isinstance(node, Attribute)


def _table_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for header in layout.headers:
        if any(map(text_of, layout.starts(header).values())):
            fields[free_name(tidied(header) or "column", (*taken, *fields))] = Field(column=header)
    links = [link_in_row(row) for row in spread(layout.rows, _ROWS_READ)]
    found = [link for link in links if link is not None]
    if len({link.get("href") for link in found}) > len(links) / 2:
        field = layout.field(Clicks((Attribute(found[0], "href"),)))
        fields[free_name("url", (*taken, *fields))] = field
    return fields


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


def _examples(
    layout: Layout, rows: Sequence[Element]
) -> Iterator[tuple[Element, TreeNode, str | None]]:
    """A row and a node in it to click, for each likely column, and a name if its part is known."""
    slots = slots_of(runs_of(layout.rows, rows))
    slots = [slot for slot in slots if not _is_boilerplate(slot, len(rows))]
    # Of two that look equally like titles, the earlier is.
    title = max(slots, key=lambda s: s.title_likeness * 0.99 ** slots.index(s), default=None)
    if title is not None and title.title_likeness <= 0.3 * len(rows):
        title = None
    if title is not None:
        yield *title.example, "title"
    others = [
        slot
        for slot in slots
        if not (slot is title or slot.is_compound or slot.is_incidental(len(rows)))
    ]
    others = _without_overlaps(others, title)
    fullest = sorted(others, key=lambda slot: len(slot.nodes), reverse=True)[:_MOST_TEXTS]
    yield from ((*slot.example, None) for slot in others if slot in fullest)

    row, node = (rows[0], rows[0]) if title is None else title.example
    link = link_near(node) if isinstance(node, Element) and node is not row else None
    if (link := link_in_row(row) if link is None else link) is not None:
        yield row, Attribute(link, "href"), None
    for row in rows[:5]:
        if (image := _main_picture(row)) is not None:
            yield row, image, None
            return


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


def _main_picture(row: Element) -> Element | None:
    for image in row.iter("img"):
        name = picture_attribute(image)
        width = image.get("width", "")
        is_icon = (
            width.isdecimal() and int(width[:9]) < _NARROWEST_PICTURE
        ) or "icon" in image.get("class", "")
        if name is not None and not is_icon:
            return image
    return None
