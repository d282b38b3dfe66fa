"""Finding old columns among new items, by the slots whose values look and stand like theirs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from statistics import fmean

from rowpick.document.nodes import Attribute, Document, Element, TreeNode, element_of
from rowpick.document.tree import content_of, spread, text_of, tree_nodes
from rowpick.extract.extractor import Row, extract
from rowpick.extract.non_text.pictures import own_picture
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer.fields.readings import with_reading
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.icon_slots import icon_slots
from rowpick.infer.lists.main_list import item_rows, ranked_lists
from rowpick.infer.lists.slots import Runs, align, place_of_value, values_in
from rowpick.infer.page.similarity import Fingerprint, cell_features, fingerprint, overlap
from rowpick.infer.redesigns.same_items import Cells, Examples
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.recipe.fields import Field, Taken
from rowpick.recipe.model import PageType
from rowpick.store.history.profiles import kind_of_value

_REDESIGNED = WEIGHTS["similarity.redesigned"]
_ROWS_COMPARED = 12
_LISTS_TRIED = 8


@dataclass(frozen=True, eq=False)
class _SampledColumn:
    """An old column or a slot of the new rows, by its node in each of so many rows."""

    nodes: dict[Element, TreeNode]
    rows: int

    def __str__(self) -> str:
        return repr(self.texts[0][:40])

    @cached_property
    def fingerprints(self) -> list[Fingerprint]:
        return [fingerprint(node, row) for row, node in islice(self.nodes.items(), 3)]

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(node) for node in self.nodes.values()]

    @cached_property
    def kind(self) -> tuple[str, str]:
        """The attribute that holds the values, if any, and the kind of value that most are."""
        attribute = getattr(next(iter(self.nodes.values())), "name", "")
        return attribute, Counter(map(kind_of_value, self.texts)).most_common(1)[0][0]

    @property
    def variety(self) -> float:
        return len(set(self.texts)) / len(self.texts)

    @cached_property
    def pattern(self) -> str:
        return re.sub(r"\d+", "0", self.texts[0])

    @cached_property
    def place(self) -> float:
        """From 0 at the start of its row's text to 1 at the end."""
        row, node = next(iter(self.nodes.items()))
        whole = text_of(row)
        return max(whole.find(text_of(content_of(node))), 0) / max(len(whole), 1)


def similar_items(page: PageType, old: Document, new: Document) -> Examples:
    """Guess at the rows and cells. A column that nothing clearly resembles is left out."""
    old_rows = extract(page, old).rows
    in_rows = [name for name, each in page.fields.items() if page.is_list and each.from_ == "row"]
    columns = _old_columns(page, spread(old_rows, _ROWS_COMPARED), in_rows, old)
    examples, best = Examples(), 0.0
    lists = ranked_lists(new, is_lenient=True) if columns else []
    for place, group in enumerate(lists[:_LISTS_TRIED]):
        rows = list(item_rows(group).rows)
        found = _assigned(columns, runs_of(rows, spread(rows, _ROWS_COMPARED)))
        # The earlier of two equal lists is the likelier main one.
        merit = sum(score for score, _ in found.values()) * THRESHOLDS.later_list**place
        if merit > best:
            examples, best = Examples(rows), merit
            examples.cells = {name: dict(each.nodes.items()) for name, (_, each) in found.items()}
    takes = [each.take for each in page.fields.values()]
    for name in in_rows:
        if (take := page.fields[name].take) and take != "whole" and takes.count(take) == 1:
            examples.cells[name] = _only_place_for(take, spread(examples.rows, _ROWS_COMPARED))
    on_page = _old_columns(page, old_rows[:1], [n for n in page.fields if n not in in_rows], old)
    for name, (_, each) in _assigned(on_page, {new.root: [new.root]}).items():
        examples.cells[name] = {None: each.nodes[new.root]}
    return examples


def _old_columns(
    page: PageType, rows: Sequence[Row], names: list[str], old: Document
) -> dict[str, _SampledColumn]:
    columns = {}
    for name in names:
        nodes: dict[Element, TreeNode] = {}
        column = page.fields[name]
        for row in (each for each in rows if each.cells[name].is_filled):
            start = row.node if column.from_ == "row" else None
            for node in tree_nodes([row.cells[name].node]):
                value = Attribute(element_of(node), column.attr) if column.attr else node
                nodes[start if isinstance(start, Element) else old.root] = value
        if nodes and column.take in (None, "whole"):
            columns[name] = _SampledColumn(nodes, len(rows) if old.root not in nodes else 1)
    return columns


def _assigned(
    columns: dict[str, _SampledColumn], runs: Runs
) -> dict[str, tuple[float, _SampledColumn]]:
    """Pair columns with slots, the best pairs first, so that each slot goes to one column."""
    slots = _slots(runs, {each.kind[0] for each in columns.values()}) if columns else []
    scores = {}
    for name, old in columns.items():
        # Of two slots that score the same, the later is the inner one.
        fitting = (new for new in reversed(slots) if new.kind == old.kind)
        scores[name] = _REDESIGNED.rank(fitting, partial(_features, old), f'Column "{name}"')
    found: dict[str, tuple[float, _SampledColumn]] = {}
    for name in sorted(scores, key=lambda n: max(scores[n].values(), default=0), reverse=True):
        taken = [slot.texts for _, slot in found.values()]
        free = [(score, slot) for slot, score in scores[name].items() if slot.texts not in taken]
        if not free or free[0][0] < THRESHOLDS.redesigned_column:
            continue
        best, slot = free[0]
        leads = {other: best - score for score, other in free if other.texts != slot.texts}
        if all(lead >= _lead_needed(columns[name], slot, other) for other, lead in leads.items()):
            found[name] = best, slot
    return found


def _lead_needed(old: _SampledColumn, best: _SampledColumn, rival: _SampledColumn) -> float:
    """Between two that are written alike, as two prices are, mere position settles nothing."""
    before, after = old.fingerprints[0], best.fingerprints[0]
    stands_as_before = before.tags == after.tags
    is_toss_up = best.pattern == rival.pattern and not stands_as_before
    return THRESHOLDS.lead_of_mere_position if is_toss_up else THRESHOLDS.clear_lead


def _slots(runs: Runs, attributes: set[str]) -> list[_SampledColumn]:
    def nodes_in(part: Element) -> Iterator[TreeNode]:
        yield from islice(values_in(part), 3000)
        for name in sorted(attributes - {""}):
            yield from (Attribute(each, name) for each in part.iter("*") if each.get(name))

    aligned = align(runs, nodes_in, place_of_value)
    return [_SampledColumn(nodes, len(runs)) for nodes in aligned.values()]


def _features(old: _SampledColumn, new: _SampledColumn) -> Features:
    before, after = old.fingerprints[0], new.fingerprints[0]
    cell = cell_features(before, after)
    is_labelled = before.is_label_sure and after.is_label_sure
    return {
        "form": fmean(overlap(a.form, b.form) for a in old.fingerprints for b in new.fingerprints),
        "same_tag": cell["same_tag"],
        "same_near_route": before.tags[-4:] == after.tags[-4:],
        "same_route_and_places": cell["same_route"] and cell["same_places"],
        "place_in_text": 1 - abs(old.place - new.place),
        "shares_a_name": bool(before.names & after.names),
        "shares_a_text": not set(old.texts).isdisjoint(new.texts),
        "same_label": is_labelled and cell["same_label"],
        "other_label": is_labelled and cell["other_label"],
        "one_struck": cell["one_struck"],
        "other_fullness": abs(len(old.nodes) / old.rows - len(new.nodes) / new.rows),
        "other_variety": abs(old.variety - new.variety),
    }


def _only_place_for(take: Taken, rows: Sequence[Element]) -> Cells:
    """Find a column without words, if only one place in the rows holds its kind of value."""
    if take in ("picture", "link"):
        return _only_address(own_picture if take == "picture" else own_address, rows)
    fitting = []
    for slot in icon_slots({row: [row] for row in rows}):
        first, *others = slot.nodes.values()
        if with_reading(Field(select="."), first, others).take == take:
            fitting.append(slot)
    return dict(fitting[0].nodes.items()) if len(fitting) == 1 else {}


def _only_address(read: Callable[[Element], str | None], rows: Sequence[Element]) -> Cells:
    places: Cells = {}
    for row in rows:
        holders = [each for each in row.iter("*") if read(each)]
        if len(set(map(read, holders))) > 1:
            return {}
        if holders:
            places[row] = holders[0]
    return places
