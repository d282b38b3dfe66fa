"""Taking the panes of closed tabs out of a snapshot, with their rows, pagers and totals."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from rowpick.browse.driver import Driver
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.choices import elements_among
from rowpick.document.selecting.selectors import Selector, select
from rowpick.recipe.model import PageType


def without_closed_panes(page: PageType, driver: Driver, snapshot: Snapshot) -> Snapshot:
    """The snapshot as if only the open panes existed. Each node keeps its position."""
    closed: dict[str, set[int]] = defaultdict(set)
    for selector, may_be_hidden in _selectors(page):
        matches = elements_among(select(selector, snapshot.document))
        spots: list[Spot] = list(filter(None, map(snapshot.spot_of, matches)))
        if not spots or (may_be_hidden and len(spots) == 1):
            continue
        frame = spots[0][0]
        positions = [position for own, position in spots if own == frame]
        panes = driver.ask("closedAround", frame, positions) or []
        if None in panes or not may_be_hidden:
            closed[frame].update(pane for pane in panes if pane is not None)
    return _emptied(snapshot, closed) if any(closed.values()) else snapshot


def _selectors(page: PageType) -> Iterator[tuple[Selector, bool]]:
    """Each selector from the top of the page, and whether it is read where no match is shown."""
    buttons = (step.click for step in page.steps if step.repeat)
    for selector in filter(None, (page.rows, page.table, page.next_selector, *buttons)):
        yield selector, False
    for selector in filter(None, (page.total, None if page.is_list else page.pairs)):
        yield selector, True
    for field in page.fields.values():
        if (field.from_ == "page" or not page.is_list) and not field.many:
            yield from ((selector, True) for selector in field.selectors if selector != ".")


def _emptied(snapshot: Snapshot, closed: Mapping[str, set[int]]) -> Snapshot:
    parts = []
    for frame, part in zip(snapshot.versions, snapshot.parts, strict=True):
        about, _, text = part.partition("\n")
        nodes, anchors = json.loads(text), dict[int, int]()
        for position, (parent, *_) in enumerate(nodes):
            if parent in anchors:
                anchors[position] = anchors[parent]
                nodes[position] = [anchors[parent]]
            elif position in closed.get(frame, ()):
                # An empty element stays in its place, since a selector may count its siblings.
                anchors[position] = position
                nodes[position] = [parent, "template", {}]
        parts.append(f"{about}\n{json.dumps(nodes)}")
    return Snapshot(parts)
