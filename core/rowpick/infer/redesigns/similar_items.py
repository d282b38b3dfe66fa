"""Where the items are new ones: the places whose values look and stand like the old columns'."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean

from rowpick.document.nodes import Attribute, Document, Element, TreeNode, element_of
from rowpick.document.tree import content_of, route, spread, text_of, tree_nodes
from rowpick.extract.page import Row, extract
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.slots import values_in
from rowpick.infer.page.index import index_of, overlap, stable_classes
from rowpick.infer.page.similarity import Fingerprint, fingerprint
from rowpick.infer.proposals import at_item_level, ranked_lists
from rowpick.infer.redesigns.same_items import Examples
from rowpick.infer.redesigns.wordless_columns import only_place_for
from rowpick.recipe.model import PageType
from rowpick.store.profiles import kind_of_value

_ROWS_COMPARED = 12
_LISTS_TRIED = 8
_SURE = 0.5
_CLEARLY_BETTER = 0.04
_BY_MORE_THAN_POSITION = 0.18


@dataclass(frozen=True)
class _Column:
    """An old column, or a place in the new rows."""

    nodes: dict[Element, TreeNode]
    rows: int

    @cached_property
    def fingerprints(self) -> list[Fingerprint]:
        return [fingerprint(node, row) for row, node in islice(self.nodes.items(), 6)]

    @cached_property
    def texts(self) -> list[str]:
        return [text_of(node) for node in self.nodes.values()]

    @cached_property
    def kind(self) -> str:
        return Counter(map(kind_of_value, self.texts)).most_common(1)[0][0]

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
    """A column that nothing clearly resembles is left out."""
    extraction = extract(page, old)
    in_rows = [n for n, f in page.fields.items() if page.is_list and f.from_ == "row"]
    wordless = {n: f.take for n, f in page.fields.items() if f.take and f.take != "whole"}
    examples = Examples()
    if in_rows:
        columns = _old_columns(page, spread(extraction.rows, _ROWS_COMPARED), in_rows, old)
        trials = [
            (_assigned(columns, runs_of(rows, spread(rows, _ROWS_COMPARED))), rows)
            for rows in _lists(new)
        ]
        # The earlier of two equal lists is the likelier main one.
        merits = [
            sum(score for score, _ in found.values()) * 0.97**n
            for n, (found, _) in enumerate(trials)
        ]
        if trials and max(merits) > 0:
            found, examples.rows = trials[merits.index(max(merits))]
            examples.cells = {name: dict(each.nodes.items()) for name, (_, each) in found.items()}
    for name, take in wordless.items():
        if name in in_rows and list(wordless.values()).count(take) == 1:
            examples.cells[name] = only_place_for(take, spread(examples.rows, _ROWS_COMPARED))
    others = [name for name in page.fields if name not in in_rows]
    found = _assigned(_old_columns(page, extraction.rows[:1], others, old), {new.root: [new.root]})
    examples.cells |= {name: {None: each.nodes[new.root]} for name, (_, each) in found.items()}
    return examples


def _old_columns(
    page: PageType, rows: Sequence[Row], names: list[str], old: Document
) -> dict[str, _Column]:
    columns = {}
    for name in names:
        nodes: dict[Element, TreeNode] = {}
        column = page.fields[name]
        for row in rows:
            scope = (
                row.node if isinstance(row.node, Element) and column.from_ == "row" else old.root
            )
            for node in tree_nodes([row.cells[name].node] if row.cells[name].is_filled else []):
                nodes[scope] = Attribute(element_of(node), column.attr) if column.attr else node
        if nodes and column.take in (None, "whole"):
            columns[name] = _Column(nodes, len(rows) if old.root not in nodes else 1)
    return columns


def _lists(document: Document) -> Iterator[list[Element]]:
    for peers in ranked_lists(index_of(document), is_lenient=True)[:_LISTS_TRIED]:
        yield list(rank_rows(at_item_level(peers))[0].rows)


def _assigned(
    columns: dict[str, _Column], parts: Mapping[Element, Sequence[Element]]
) -> dict[str, tuple[float, _Column]]:
    """The best pairs first, so that each place goes to one column."""
    places = _places(
        parts,
        {n.name for c in columns.values() for n in c.nodes.values() if isinstance(n, Attribute)},
    )
    scores = {
        name: sorted(((_fit(old, new), n) for n, new in enumerate(places)), reverse=True)
        for name, old in columns.items()
    }
    found: dict[str, tuple[float, _Column]] = {}
    taken: set[tuple[str, ...]] = set()
    for name in sorted(scores, key=lambda name: scores[name][:1], reverse=True):
        free = [
            (score, places[n]) for score, n in scores[name] if tuple(places[n].texts) not in taken
        ]
        if free and free[0][0] >= _SURE:
            best, place = free[0]
            rivals = [(score, other) for score, other in free if other.texts != place.texts]
            if all(
                best - score >= _lead_needed(columns[name], place, other) for score, other in rivals
            ):
                found[name] = best, place
                taken.add(tuple(place.texts))
    return found


def _lead_needed(old: _Column, best: _Column, rival: _Column) -> float:
    """Between two that are written alike, as two prices are, mere position settles nothing."""
    before, after = old.fingerprints[0], best.fingerprints[0]
    stands_as_before = before.tags == after.tags
    is_toss_up = best.pattern == rival.pattern and not stands_as_before
    return _BY_MORE_THAN_POSITION if is_toss_up else _CLEARLY_BETTER


def _places(parts: Mapping[Element, Sequence[Element]], attributes: set[str]) -> list[_Column]:
    found: dict[object, dict[Element, TreeNode]] = defaultdict(dict)
    for row, elements in parts.items():
        repeats: Counter[object] = Counter()
        for part in elements:
            nodes: list[TreeNode] = list(islice(values_in(part), 3000))
            nodes += (
                Attribute(e, name) for name in attributes for e in part.iter("*") if e.get(name)
            )
            for node in nodes:
                way = tuple((each.tag, stable_classes(each)) for each in route(part, node)[-2:])
                key = (part is row, type(node), getattr(node, "name", ""), way)
                found[key, repeats[key]][row] = node
                repeats[key] += 1
    return [_Column(nodes, len(parts)) for nodes in found.values()]


def _fit(old: _Column, new: _Column) -> float:
    one, other = (next(iter(each.nodes.values())) for each in (old, new))
    if getattr(one, "name", None) != getattr(other, "name", None) or old.kind != new.kind:
        return 0
    pairs = [(a, b) for a in old.fingerprints[:3] for b in new.fingerprints[:3]]
    first, second = pairs[0]
    labels = [each.label if each.is_label_sure else None for each in (first, second)]
    fullness = abs(len(old.nodes) / old.rows - len(new.nodes) / new.rows)
    variety = abs(len(set(old.texts)) / len(old.texts) - len(set(new.texts)) / len(new.texts))
    return (
        0.45 * fmean(overlap(a.form, b.form) for a, b in pairs)
        + 0.10 * (first.tags[-1:] == second.tags[-1:])
        + 0.10 * (first.tags[-4:] == second.tags[-4:])
        + 0.10 * (first.tags == second.tags and first.places == second.places)
        + 0.15 * (1 - abs(old.place - new.place))
        + 0.20 * bool(first.names & second.names)
        + 0.20 * bool(set(old.texts) & set(new.texts))
        + (0 if labels[0] is None else 0.3 if labels[0] == labels[1] else -0.2 * bool(labels[1]))
        - 0.3 * (first.is_struck != second.is_struck)
        - 0.25 * fullness
        - 0.15 * variety
    )
