"""Selectors for a column whose cells stand differently in different rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import (
    Content,
    count_siblings,
    lineage,
    normalized,
    route,
    spread,
    text_of,
)
from rowpick.infer.fields.cell_selectors import CellPick, rank_in_rows, worth_of_cells
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.roles import Value, least_score, role_similarity, values_of
from rowpick.infer.page.similarity import (
    counterparts,
    is_same_layout,
    row_similarity,
    with_like_classes,
)
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import first_match
from rowpick.infer.selectors.steps import bare_step, own_link_step, placed_step, steps_for
from rowpick.infer.words.fields import SALE_PRICE

Wanted = Mapping[Element, Sequence[Content]]
"""For some rows, the nodes of which any would be the right cell. With none, it is to be empty."""

_ROWS_READ = 120
_LAYOUTS_COMPARED = 8
_GAPS_COMPARED = 4
_SELECTORS_TRIED = 6
_MOST_SELECTORS = 4


def for_every_layout(
    index: PageIndex,
    rows: Sequence[Element],
    picks: Sequence[CellPick],
    selectors: list[str],
    excluded: Sequence[CellPick],
    attr: str | None,
) -> list[str]:
    """Add selectors for the rows in which these miss the obvious counterpart of the picked cell."""
    picks = [pick for pick in picks if pick.row in lineage(pick.node) and pick.node is not pick.row]
    if not picks:
        return selectors
    sample = dict.fromkeys(chain((pick.row for pick in picks), rows[:4], spread(rows, _ROWS_READ)))
    cells = {row: cell_in(row, selectors) for row in sample}
    settled: dict[Element, Sequence[Content]] = {row: () for row, _ in excluded}
    settled |= {row: (node,) for row, node in picks}
    judge = _LayoutJudge(index, picks, {row: e for row, e in cells.items() if row not in settled})
    wanted = judge.wanted()
    if attr is not None:
        wanted = {
            row: [e for e in nodes if attr in element_of(e).attrib] for row, nodes in wanted.items()
        }
    if not _misses(selectors, wanted):
        return selectors
    return _improved(index, rows, selectors, wanted | settled, settled, _MOST_SELECTORS)


def for_picks(
    index: PageIndex,
    rows: Sequence[Element],
    picks: Sequence[CellPick],
    excluded: Sequence[CellPick],
) -> list[str]:
    """Give one selector for all the picks or, where that gives better cells, one for each kind."""
    one = rank_in_rows(index, rows, picks, excluded, only_best=True)[:1]
    ways = {_way_to(row, node) for row, node in picks}
    if one and len(ways) == 1:
        return one
    several = _one_for_each_kind(index, rows, picks, excluded)
    if not one or not several:
        return one or several
    worth = partial(worth_of_cells, index, rows, picks)
    return (
        several
        if worth(partial(cell_in, selectors=several))
        > worth(partial(cell_in, selectors=one)) + THRESHOLDS.lead_of_two_selectors
        else one
    )


def _one_for_each_kind(
    index: PageIndex,
    rows: Sequence[Element],
    picks: Sequence[CellPick],
    excluded: Sequence[CellPick],
) -> list[str]:
    """Give a selector for each kind of picked cell, in an order in which each gets its turn."""
    wanted: dict[Element, Sequence[Content]] = {row: () for row, _ in excluded}
    wanted |= {row: (node,) for row, node in picks}
    selectors = _improved(index, rows, [], wanted, {}, 2 * len(picks), excluded)
    return [] if any(cell_in(row, selectors) != node for row, node in picks) else selectors


def cell_in(row: Element, selectors: Sequence[str]) -> TreeNode | None:
    """Give the match that the first of the selectors to find something gives."""
    matches = [node for each in selectors if (node := first_match(each, row)) is not None]
    if len(matches) > 1:
        return next(filter(text_of, matches), matches[0])
    return matches[0] if matches else None


class _LayoutJudge:
    """Says what a column should have in each row, where the roles of the values make that plain."""

    def __init__(
        self, index: PageIndex, picks: Sequence[CellPick], cells: Mapping[Element, TreeNode | None]
    ) -> None:
        self._index, self._picks, self._cells = index, picks, cells
        self._foreign = {
            row for row in cells if not any(is_same_layout(index, row, e.row) for e in picks)
        }
        usual = (row for row in cells if cells[row] is not None and row not in self._foreign)
        self._filled = {pick.row: pick.node for pick in picks} | {row: cells[row] for row in usual}
        # A badge that few rows have is not to be expected in the others.
        self._is_usual = 2 * len(self._filled) > len(picks) + len(cells) - len(self._foreign)

    def wanted(self) -> dict[Element, Sequence[Content]]:
        wanted: dict[Element, Sequence[Content]] = {}
        layouts: dict[object, list[Element]] = defaultdict(list)
        for row, cell in self._cells.items():
            shape = self._index.shape(row)
            # A row with its own rows inside it, as a thread has replies, has their values too.
            is_open = cell is None or (row in self._foreign and not _holds_its_like(row))
            if is_open:
                layouts[shape].append(row)
            else:
                wanted[row] = [cell] if isinstance(cell, Element | TextNode) else []
        by_size = sorted(layouts.values(), key=len, reverse=True)
        foreign = [spread(rows, 2) for rows in by_size if rows[0] in self._foreign]
        lacking = [rows[:1] for rows in by_size if rows[0] not in self._foreign]
        for row in chain(*foreign[:_LAYOUTS_COMPARED], *lacking[:_GAPS_COMPARED]):
            if (nodes := self._wanted_in(row)) is not None:
                wanted[row] = nodes
        return wanted

    def _wanted_in(self, row: Element) -> Sequence[Content] | None:
        pick = max(self._picks, key=lambda each: row_similarity(self._index, row, each.row))
        models, own = values_of(self._index, pick.row), values_of(self._index, row)
        if (model := models.at(pick.node)) is None:
            return None
        found, score = own.counterpart(model, models)
        nodes: list[Content] = []
        if found and score >= least_score(model, found, in_one_layout=row not in self._foreign):
            is_expected = self._is_usual or model.is_essential or found.is_made_like(model)
            nodes = _at_level(found, model, pick.node) if is_expected else []
        # A click on a reduced price may be for just those, so the usual ones take a second click.
        is_usual_price = _is_reduced(pick.node, pick.row) and any(
            self._lacks_only_it(e) for e in self._cells
        )
        if nodes and (
            (is_usual_price and not _is_reduced(nodes[0], row))
            or self._is_another_field(row, nodes[0])
        ):
            nodes = []
        cell = self._cells[row]
        if not isinstance(cell, Element | TextNode) or cell in nodes:
            # A likeness that falls just short in this row may be plain in the next.
            return None if not nodes and found and row in self._foreign else nodes
        if element_of(cell) in counterparts(row, route(*pick)) or (
            nodes and cell in set(lineage(nodes[0]))
        ):
            return [cell]
        if (present := own.at(cell)) is None:
            return nodes or None
        likeness = role_similarity(model, present)
        if nodes and score - likeness > THRESHOLDS.lead_of_role:
            return nodes
        return [] if likeness < THRESHOLDS.other_role else [cell]

    def _lacks_only_it(self, row: Element) -> bool:
        return self._cells[row] is None and row not in self._foreign

    def _is_another_field(self, row: Element, node: Content) -> bool:
        """Whether rows that have the column have something else in the node's place."""
        way = route(row, node)
        is_named = any(map(stable_classes, way))
        for other, cell in islice(self._filled.items(), 30):
            if cell is not None and (is_named or is_same_layout(self._index, row, other)):
                texts = set(map(text_of, counterparts(other, way))) - {""}
                if any(text_of(cell) not in text and text not in text_of(cell) for text in texts):
                    return True
        return False


def _way_to(row: Element, node: Content) -> tuple[str, ...]:
    return tuple(placed_step(each).css for each in route(row, node))


def _holds_its_like(row: Element) -> bool:
    inner = with_like_classes(row, islice(row.iterdescendants(str(row.tag)), 30))
    return bool(inner) and (row.tag == "li" or bool(stable_classes(row)))


def _is_reduced(node: Content, row: Element) -> bool:
    way = route(row, node)[-3:]
    return any(each.tag == "ins" or SALE_PRICE.search(each.get("class", "")) for each in way)


def _at_level(found: Value, model: Value, picked: Content) -> list[Content]:
    """Give the nodes that show the found value, those of the picked one's tag first."""
    tag = picked.tag if isinstance(picked, Element) else None
    is_link_meant = found.link in found.nodes or picked not in model.nodes
    if tag == "a" and found.link is not None and is_link_meant:
        return [found.link]
    innermost_first = found.nodes[::-1]
    return sorted(innermost_first, key=lambda each: getattr(each, "tag", None) != tag)


def _misses(selectors: Sequence[str], wanted: Wanted) -> list[Element]:
    cells = ((row, cell_in(row, selectors)) for row in wanted)
    return [row for row, cell in cells if cell not in (wanted[row] or (None,))]


def _improved(
    index: PageIndex,
    rows: Sequence[Element],
    selectors: list[str],
    wanted: Wanted,
    settled: Wanted,
    most: int,
    excluded: Sequence[CellPick] = (),
) -> list[str]:
    """Take a selector for each missed cell in turn, wherever that leaves fewer cells wrong."""
    missed = _misses(selectors, wanted)
    for row in [each for each in missed if wanted[each]][: 2 * most]:
        if row not in missed or len(selectors) >= most:
            continue
        alike = [e for e in rows[:_ROWS_READ] if is_same_layout(index, row, e)]
        if cell_in(row, selectors) is None:
            # A selector that comes last is read only where the others find nothing.
            alike = [each for each in alike if cell_in(each, selectors) is None]
        ranked = rank_in_rows(index, alike or [row], [CellPick(row, wanted[row][0])], excluded)
        options = _options(selectors, ranked[:_SELECTORS_TRIED], row, is_picked=not settled)
        # A guess must be borne out by most rows of its layout, and a click needs no such support.
        peers = {each for each in alike if wanted.get(each)} if settled else set()
        best, least = None, len(missed)
        for option in options:
            if _misses(option, {row: wanted[row]}) or _misses(option, settled):
                continue
            left = _misses(option, wanted)
            if len(left) < least and 2 * len(peers.intersection(left)) <= len(peers):
                best, least = option, len(left)
                if peers.isdisjoint(left) and set(left) < set(missed):
                    break
        if best is not None:
            selectors, missed = best, _misses(best, wanted)
    return selectors


def _options(
    selectors: list[str], ranked: Sequence[str], row: Element, *, is_picked: bool
) -> Iterator[list[str]]:
    """Give the ways to join one of the ranked selectors to the others, the plainest first."""
    for each in ranked:
        yield [*selectors, each]
        yield [each, *selectors]
    for each in ranked[:1]:
        if from_row := re.fullmatch(r"(?:\.|self::\*)(/.*)?", as_xpath(each, in_row=True) or ""):
            for guard in _guards(row, is_picked=is_picked):
                yield [f"self::{guard}{from_row[1] or ''}", *selectors]


def _guards(row: Element, *, is_picked: bool) -> Iterator[str]:
    """Give XPath steps that may tell this row's layout from the others, or at last this row."""
    yield from (each.xpath for each in steps_for(row)[:3] if each.risk < THRESHOLDS.anchor)
    if not is_picked:
        return
    steps = (steps_for(each)[0] for each in islice(row.iterdescendants("*"), 12))
    yield from (f"*[.//{each.xpath}]" for each in steps if each.risk < THRESHOLDS.anchor)
    parts = (f"[*[{n}]/self::{bare_step(e).xpath}]" for n, e in enumerate(row.findall("*")[:4], 1))
    yield f"*{''.join(parts)}"
    for height, outer in enumerate(islice(row.iterancestors(), 3)):
        yield f"*[{'../' * height}parent::{steps_for(outer)[0].xpath}]"
        place = count_siblings(outer, "*", preceding=True)
        yield f"*[count({'../' * (height + 1)}preceding-sibling::*)={place}]"
    if link := own_link_step(row):
        yield f"*[.//{link.xpath}]"
    yield f"*[normalize-space()={xpath_string(normalized(row))}]"
