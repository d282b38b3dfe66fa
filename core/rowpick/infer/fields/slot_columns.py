"""From slots to columns that neither repeat each other nor split one field by the rows' layout."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from unicodedata import category

from rowpick.document.nodes import Attribute, Element, Node, TextNode, TreeNode, element_of
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import content_of, lineage, text_of
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import attribute_value
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.names import is_price, is_vague, name_for
from rowpick.infer.fields.readings import are_echoes
from rowpick.infer.lists.slots import Slot
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import cell_similarity, fingerprint
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.selectors.candidates import CandidateFinder
from rowpick.infer.selectors.single_values import first_match
from rowpick.recipe.fields import Field

_OF_ICONS = ("rating", "name", "value", "ticked")
_SAFEST_TRIED = 6
_LAYOUTS = 3

Values = dict[Element, str]
"""The text of a column in each row that has any."""


@dataclass(frozen=True, eq=False)
class Column:
    """A field with its values in the sampled rows, and the node that it was made for."""

    field: Field
    values: Values
    slot: Slot
    row: Element
    node: TreeNode

    @cached_property
    def name(self) -> str:
        """What it would be called if it were the only column."""
        return self.slot.name or name_for(self.node, self.row, (), self.field.take)


class ColumnSet:
    """Collects a list's columns. A slot adds one only for values that no earlier column holds."""

    def __init__(self, layout: Layout, rows: Sequence[Element], given: Sequence[Field]) -> None:
        """`rows` are a sample, and `given` are fields that the table has in any case."""
        self.columns: list[Column] = []
        self._layout, self._rows = layout, rows
        self._listed: set[Node] = set()
        self._given = [self._read(field) for field in given]

    def add(self, slot: Slot) -> None:
        """Rows that the slot's first selector misses have another layout, and get their own."""
        listed = sum(content_of(node) in self._listed for node in slot.nodes.values())
        if listed > len(slot.nodes) / 2:
            return
        wanted = {row: self._shown(node) for row, node in slot.nodes.items()}
        holder = None if slot.is_icon else self._holder(wanted, slot)
        if holder is not None and wanted.keys() <= holder.keys():
            return
        if slot.is_aside and not slot.is_whole and self._is_spelt_out(slot, wanted):
            return
        if slot.is_stray and not any(self._fills_a_gap(each, slot) for each in self.columns):
            return
        held = max((_agreeing(wanted, each) for each in self._every()), key=len, default=set())
        rows = _typical_first(wanted, held)
        for attempt in range(_LAYOUTS):
            if (column := self._column(slot, rows[0])) is None:
                return
            if not self._join(column) and not attempt and self._is_worth_having(column):
                self.columns.append(column)
                self._note_listed(column.field)
            rows = [row for row in rows[1:] if row not in column.values]
            if not rows or slot.is_icon or slot.is_by_count:
                return

    def _is_spelt_out(self, slot: Slot, texts: Values) -> bool:
        """Whether these are sentences about a column's values, as screen readers are given."""
        if isinstance(slot.example[1], Attribute):
            return False
        for other in self._every():
            values = {row: other.get(row, "").replace(" ", "") for row in texts}
            told = sum(len(e) > 2 and e in texts[row].replace(" ", "") for row, e in values.items())
            if is_most(told, len(texts)):
                return True
        return False

    def _fills_a_gap(self, column: Column, slot: Slot) -> bool:
        row, node = slot.example
        if row in column.values or not is_most(len(column.values), len(self._rows)):
            return False
        return slot.name == column.slot.name == "title" or _are_alike(column, row, node)

    def _join(self, column: Column) -> bool:
        """Make it a part of the column that has the same field in other rows, if one has."""
        for place, old in enumerate(self.columns):
            if self._are_one_field(old, column):
                self.columns[place] = self._joined(old, column)
                return True
        return False

    def _is_worth_having(self, column: Column) -> bool:
        values, slot = column.values, column.slot
        is_constant = len(set(values.values())) == 1 and len(values) == len(self._rows) > 2
        if not values or is_constant or slot.is_stray:
            return False
        is_links_of_tags = column.field.many and column.field.is_link and slot.is_aside
        return not is_links_of_tags and self._holder(values, slot) is None

    def _note_listed(self, field: Field) -> None:
        """A column of several values holds the later ones too, which then need no columns."""
        if not field.many or field.attr:
            return
        starts = self._layout.starts(field.column)
        for row in starts.keys() & self._rows:
            for selector in field.selectors:
                self._listed.update(select(selector, starts[row])[1:])

    def _column(self, slot: Slot, row: Element) -> Column | None:
        node = slot.nodes[row]
        try:
            field = self._field(slot, Clicks((node,), selector=self._plain(slot, row)))
        except RowpickError:
            return None
        if field.from_ != "row" or (slot.is_icon and not _reads_an_icon(field, node)):
            return None
        values = self._read(field)
        if field.take == "name" and are_echoes(list(values.values()), list(values)):
            return None
        return Column(field, values, slot, row, node)

    def _field(self, slot: Slot, clicks: Clicks) -> Field:
        (node,) = clicks.included
        if slot.take or (not slot.is_icon and isinstance(node, Element) and node.tag == "img"):
            return self._layout.field(clicks, Field(select=".", take=slot.take))
        field = self._layout.field(clicks)
        if slot.name is not None:
            return field.changed(many=False)
        is_text = field.take in (None, "whole") and not isinstance(node, TextNode)
        if slot.is_series and is_text and not field.many:
            return self._layout.field(clicks, field.changed(many=True))
        return field

    def _plain(self, slot: Slot, row: Element) -> str | None:
        """Find a safe selector that gives just the slot's nodes, which spares weighing them all."""
        node = content_of(slot.nodes[row])
        if slot.is_by_count or slot.is_icon or row not in lineage(node):
            return None
        starts = self._layout.starts(self._layout.header_over(node))
        wanted = {each: content_of(found) for each, found in slot.nodes.items()}
        finder = CandidateFinder(index_of(self._layout.document), in_row=True)
        for selector, *_ in finder.candidates(starts[row], node)[:_SAFEST_TRIED]:
            if all(first_match(selector, starts[e]) == wanted[e] for e in wanted if e in starts):
                # What it finds in other rows may be the same field in another layout.
                others = (starts[e] for e in self._rows if e in starts and e not in wanted)
                return (
                    None if any(first_match(selector, e) is not None for e in others) else selector
                )
        return None

    def _read(self, field: Field) -> Values:
        first = field.changed(many=False) if field.many else field
        values = zip(self._rows, self._layout.values(first, self._rows), strict=True)
        return {row: value for row, value in values if value}

    def _shown(self, node: TreeNode) -> str:
        if isinstance(node, Attribute):
            return attribute_value(node.parent, node.name, self._layout.document) or ""
        return text_of(node)

    def _every(self) -> list[Values]:
        return [*self._given, *(column.values for column in self.columns)]

    def _holder(self, values: Values, slot: Slot) -> Values | None:
        """Find a column that says the same, give or take words that are the same in all rows."""
        least = THRESHOLDS.nearly_all * len(values)
        # A link in a table's cell is a value of its own, whatever stands beside it.
        is_link_in_cell = bool(self._given) and element_of(slot.example[1]).tag == "a"
        for other in self._every() if any(values.values()) else ():
            if len(_agreeing(values, other)) >= least:
                # A sale price is the usual one in most rows, and worth a column for the others.
                if slot.is_aside or slot.is_whole or not _contradict(values, other):
                    return other
            elif not is_link_in_cell and _count_rewordings(values, other) >= least:
                return other
        return None

    def _are_one_field(self, old: Column, new: Column) -> bool:
        """Whether they are one field in two layouts: they agree where they meet, if they do."""
        if _reading(old.field) != _reading(new.field) or new.values.keys() <= old.values.keys():
            return False
        if old.slot.is_whole != new.slot.is_whole:
            return False
        if shared := old.values.keys() & new.values.keys():
            agree = _agreeing(new.values, old.values)
            is_telling = len({new.values[row] for row in agree}) > 1 or old.slot is new.slot
            return is_telling and len(agree) >= THRESHOLDS.nearly_all * len(shared)
        if old.slot is new.slot or (old.name == new.name and not is_vague(old.name)):
            return True
        is_complete = len(old.values) + len(new.values) >= THRESHOLDS.nearly_all * len(self._rows)
        if is_complete and _is_current_price(old) and _is_current_price(new):
            return True
        return _are_alike(old, new.row, new.node)

    def _joined(self, old: Column, new: Column) -> Column:
        if old.values.keys() <= new.values.keys():
            return replace(old, field=new.field, values=new.values)
        selectors = tuple(dict.fromkeys((*old.field.selectors, *new.field.selectors)))
        take, many = old.field.take or new.field.take, old.field.many or new.field.many
        field = old.field.changed(select=None, first_of=selectors, take=take, many=many)
        # What names the field in one layout, such as `special_price`, may not fit the other.
        is_renamed = _is_current_price(old) and old.name != new.name
        slot = replace(old.slot, name="price") if is_renamed else old.slot
        return replace(old, field=field, values=self._read(field), slot=slot)


def _typical_first(values: Values, held: set[Element]) -> list[Element]:
    """Order the rows to take an example from. One that another column holds shows nothing new."""
    usual = median(map(len, values.values()))
    return sorted(values, key=lambda row: (row in held, abs(len(values[row]) - usual) > usual / 2))


def _is_current_price(column: Column) -> bool:
    return (
        is_price(text_of(column.node))
        and column.name != "old_price"
        and not fingerprint(column.node, column.row).is_struck
    )


def _are_alike(column: Column, row: Element, node: TreeNode) -> bool:
    similarity = cell_similarity(fingerprint(column.node, column.row), fingerprint(node, row))
    return similarity >= THRESHOLDS.same_column


def _reading(field: Field) -> object:
    take = None if field.take == "whole" else field.take
    return field.column, field.attr, take, field.regex, field.without


def _agreeing(values: Values, other: Values) -> set[Element]:
    return {row for row, value in values.items() if other.get(row) == value}


def _contradict(values: Values, other: Values) -> bool:
    pairs = ((values[row], other[row]) for row in values.keys() & other.keys())
    return any(one not in another and another not in one for one, another in pairs)


def _count_rewordings(values: Values, other: Values) -> int:
    """Count the values that are the other's with the same words around, or without them."""
    rests: Counter[str] = Counter()
    for row in values.keys() & other.keys():
        short, long = sorted((values[row], other[row]), key=len)
        if short in long and "://" not in long:
            rests[long.replace(short, "", 1)] += 1
    return max(rests.values(), default=0) if len(set(values.values())) > 2 else 0


def _reads_an_icon(field: Field, node: TreeNode) -> bool:
    """Stars and ticks that are typed out are read as text. Punctuation is no value."""
    is_symbol = any(category(each) == "So" for each in text_of(node))
    return field.take in _OF_ICONS or (field.take is None and is_symbol)
