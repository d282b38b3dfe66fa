"""The columns worth having in a list that nobody has clicked, the most useful first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rowpick.document.grids import is_cell_of_a_row
from rowpick.document.nodes import Element, TextNode
from rowpick.document.tree import spread
from rowpick.errors import RowpickError
from rowpick.infer.fields.attribute_slots import (
    descriptions,
    exact_values,
    other_links,
    own_links,
    pictures,
)
from rowpick.infer.fields.column_names import named
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.names import heading_name, is_vague
from rowpick.infer.fields.slot_columns import Column, ColumnSet
from rowpick.infer.fields.table_columns import table_columns
from rowpick.infer.fields.text_slots import text_slots
from rowpick.infer.fields.titles import title_among
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.headings import group_headings
from rowpick.infer.lists.icon_slots import icon_slots
from rowpick.infer.lists.row_template import template_of
from rowpick.infer.lists.slots import Runs, Slot
from rowpick.infer.page.index import index_of
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.recipe.fields import Field

_USUAL_ROWS, _UNUSUAL_ROWS, _ROWS_SEARCHED = 30, 15, 300
_ROWS_COMPARED = 40
_MOST_TEXTS = 24
_MOST_ICONS, _ROWS_FOR_ICONS = 6, 20


def propose_columns(layout: Layout) -> dict[str, Field]:
    """Give a field for each thing that the rows say."""
    rows = _sample(layout)
    runs = runs_of(layout.rows, rows)
    given = {} if layout.page.table is None else table_columns(layout)
    found = ColumnSet(layout, rows, list(given.values()))
    for slot in _in_table(layout, runs, given) if given else _in_list(runs):
        found.add(slot)
    if not given and all(column.slot.is_icon for column in found.columns):
        return {}

    def features(column: Column) -> Features:
        return {
            "title": column.slot.name == "title",
            "sparse": len(column.values) < len(rows) / 2,
            "address": column.field.is_address or column.name == "image",
            "unnamed": is_vague(column.name),
            "aside": column.slot.is_aside or column.slot.is_whole,
        }

    ranked = WEIGHTS["points.column"].rank(
        [e for e in found.columns if not _is_scrap(e, len(rows))], features
    )
    return given | named(list(ranked), layout, list(given))


def _is_scrap(column: Column, rows: int) -> bool:
    """Whether few rows have it, and neither a name nor an element of its own says what it is."""
    if len(column.values) >= THRESHOLDS.large_part * rows or column.slot.is_icon:
        return False
    is_bare = isinstance(column.node, TextNode)
    if len(column.values) == 1:
        return is_bare or column.slot.is_by_count
    is_count = column.slot.is_by_count and all(map(str.isdecimal, column.values.values()))
    return (is_bare and is_vague(column.name)) or is_count


def _sample(layout: Layout) -> list[Element]:
    """Take rows from all over the list, and then those that have parts which these lack."""
    index = index_of(layout.document)
    rows = list(spread(layout.rows, _USUAL_ROWS))
    seen = Counter(part for row in rows for part in index.shape(row))
    for row in spread(layout.rows, _ROWS_SEARCHED):
        if len(rows) == _USUAL_ROWS + _UNUSUAL_ROWS:
            break
        if row not in rows and any(seen[part] < 2 for part in index.shape(row)):
            rows.append(row)
            seen.update(index.shape(row))
    return rows


def _in_list(runs: Runs) -> Iterator[Slot]:
    """Of two slots that say the same, the one that comes first here makes the column."""
    rows, template = list(runs), template_of(runs)
    places = [place for top in template for place in top.walk()]
    texts = text_slots(template)
    if (title := title_among(texts, rows)) is not None:
        yield replace(title, name="title", is_whole=False, is_series=False)
        lacking = [row for row in rows if row not in title.nodes]
        others = [slot for slot in texts if slot.nodes.keys().isdisjoint(title.nodes)]
        if lacking and (in_other_layout := title_among(others, lacking)) is not None:
            yield replace(in_other_layout, name="title", is_whole=False, is_series=False)
            title = replace(title, nodes={**title.nodes, **in_other_layout.nodes})
    yield from own_links(rows, title)
    yield from _fullest(texts)
    photos = pictures(places, rows)
    yield from photos[:1]
    yield from _icons(runs)
    yield from exact_values(places)
    yield from other_links(places, rows)
    yield from (replace(slot, is_aside=True) for slot in photos[1:])
    yield from islice(descriptions(places, rows), 1)


def _in_table(layout: Layout, runs: Runs, given: dict[str, Field]) -> Iterator[Slot]:
    """A cell may hold several values, or have a flag or a rating beside its words."""
    template = template_of(runs)
    places = [place for top in template for place in top.walk()]
    plain = {field.column for field in given.values() if field.take in (None, "whole")}
    parts = [slot for slot in text_slots(template) if not slot.is_aside]
    slots = (*_icons(runs), *_fullest(parts), *exact_values(places))
    for slot in (*slots, *other_links(places, list(runs))):
        _, node = slot.example
        is_cell = isinstance(node, Element) and is_cell_of_a_row(node) and not slot.is_icon
        if not is_cell and layout.header_over(node) in plain:
            yield slot


def _icons(runs: Runs) -> list[Slot]:
    rows = spread(list(runs), _ROWS_FOR_ICONS)
    return icon_slots({row: runs[row] for row in rows})[:_MOST_ICONS]


def _fullest(slots: Sequence[Slot]) -> list[Slot]:
    """Give parts before their wholes, and what is shown before what is set aside."""
    kept = sorted(slots, key=lambda slot: (slot.is_aside, -len(slot.nodes)))[:_MOST_TEXTS]
    in_order = [slot for slot in slots if slot in kept]
    return sorted(in_order, key=lambda slot: (slot.is_stray, slot.is_aside, slot.is_whole))


def heading_columns(layout: Layout, others: Mapping[str, Field]) -> dict[str, Field]:
    """Give a field for each level of headings that parts the rows into groups."""
    fields: dict[str, Field] = {}
    for heading in group_headings(layout.rows):
        with suppress(RowpickError):
            field = layout.field(Clicks((heading,)))
            # Where most rows have a heading to themselves, it is a part of them and of no group.
            values = layout.values(field, layout.rows)
            if field.from_ != "heading" or not 1 < len(set(values)) <= len(layout.rows) / 2:
                continue
            rows = spread(layout.rows, _ROWS_COMPARED)
            said = (layout.values(each, rows) for each in (*others.values(), *fields.values()))
            if layout.values(field, rows) not in said:
                fields[heading_name(heading, (*others, *fields))] = field
    return fields
