"""What is lit up on the page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from rowpick.building import node_map, nodes_showing, readings_of
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import Document, Node
from rowpick.document.selecting.selectors import select
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.following.next_page import read_next
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.row_trials import RowTrial


class HighlightKind(Enum):
    ROW = auto()
    SUGGESTED_ROW = auto()
    COLUMN = auto()
    NEXT = auto()
    SUGGESTED_NEXT = auto()
    """A next link or a button for more, which the recipe does not use."""


@dataclass(frozen=True)
class HighlightGroup:
    kind: HighlightKind
    spots: list[Spot]
    name: str = ""
    number: int = 0
    """A column's place in the table, which gives it its colour."""
    can_exclude: bool = False


@dataclass(frozen=True)
class Highlights:
    versions: Mapping[str, int] = field(default_factory=dict)
    """The version of each frame in the snapshot that the spots count in."""
    groups: tuple[HighlightGroup, ...] = ()


def highlights_of(analysis: Analysis, snapshot: Snapshot) -> Highlights:
    context = analysis.context
    if (trial := context.trial) and trial.is_open and not context.place.is_on_screen:
        return _in_what_was_brought(trial, analysis, snapshot)
    return _on_the_page(analysis, snapshot)


def _on_the_page(analysis: Analysis, snapshot: Snapshot) -> Highlights:
    context, extraction = analysis.context, analysis.extraction
    if extraction is None or not context.place.is_on_screen or context.place.screen.is_data:
        return Highlights()
    shown = analysis.suggestion or context.page
    is_live = shown.uses_browser or context.place.screen.served is None
    if is_live and not context.reads_data:
        extraction = extracted(shown, snapshot.document)

    def spots(nodes: Iterable[Node | None]) -> list[Spot]:
        nodes = dict.fromkeys(nodes)
        if not is_live and not context.reads_data:
            nodes = map(node_map(snapshot.document, context.document).live, nodes)
        return [spot for spot in map(snapshot.spot_of, nodes) if spot is not None]

    rows = extraction.rows
    row_kind = HighlightKind.ROW if analysis.suggestion is None else HighlightKind.SUGGESTED_ROW
    outlined = [row.node for row in rows]
    if analysis.suggestion is not None and not shown.is_list and not context.reads_data:
        outlined = [cell.node for row in rows for cell in row.cells.values()]
    groups = [HighlightGroup(row_kind, spots(outlined))]
    for name, column in () if analysis.suggestion else context.page.fields.items():
        cells = [row.cells[name] for row in rows]
        nodes: Iterable[Node | None] = (n for cell in cells for n in (cell.node, *cell.further))
        if context.reads_data:
            nodes = nodes_showing((cell.value for cell in cells), snapshot.document)
        can_exclude = context.page.is_list and column.from_ == "row" and not context.reads_data
        number = column_number(analysis, name)
        groups.append(HighlightGroup(HighlightKind.COLUMN, spots(nodes), name, number, can_exclude))
    for label in extraction.columns[len(context.page.fields) :] if context.page.pairs else ():
        values = spots(row.cells[label].node for row in rows)
        number = column_number(analysis, label)
        groups.append(HighlightGroup(HighlightKind.COLUMN, values, label, number))
    if extraction.next is not None and context.page.next:
        next_link = spots([extraction.next.node])
        groups.append(HighlightGroup(HighlightKind.NEXT, next_link, "Next page"))
    unused = _unused_way_on(analysis, snapshot.document if is_live else context.document)
    groups += (HighlightGroup(HighlightKind.SUGGESTED_NEXT, spots([each])) for each in unused)
    return Highlights(snapshot.versions, tuple(groups))


def _unused_way_on(analysis: Analysis, document: Document) -> Sequence[Node]:
    if analysis.unused_next and (found := read_next(analysis.unused_next, document)):
        return [found.node]
    return select(analysis.unused_button[1], document)[:1] if analysis.unused_button else []


def _in_what_was_brought(trial: RowTrial, analysis: Analysis, snapshot: Snapshot) -> Highlights:
    """The columns may be read from a request, so they are found on screen by their values."""
    groups, live = [], snapshot.document
    shown = {each: readings_of([each], live) for each in trial.tried.brought(live)}
    rows = analysis.extraction.rows if analysis.extraction and analysis.context.is_followed else []
    for name, cell in rows[0].cells.items() if rows else ():
        values = {as_text(each).casefold() for each in (cell.value, cell.unconverted)}
        found = [each for each, readings in shown.items() if values & readings]
        spots = map(snapshot.spot_of, found[-1:])
        number = column_number(analysis, name)
        groups.append(HighlightGroup(HighlightKind.COLUMN, [*filter(None, spots)], name, number))
    return Highlights(snapshot.versions, tuple(groups))


def column_number(analysis: Analysis, name: str) -> int:
    recipe = analysis.context.recipe
    return recipe.ordered((*recipe.columns, *analysis.preview.columns, name)).index(name)
