"""What is lit up on the page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from rowpick.building import node_map, nodes_showing
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import Node
from rowpick.extract.cache import extracted
from rowpick_ui.building.analysis import Analysis


class HighlightKind(Enum):
    ROW = auto()
    SUGGESTED_ROW = auto()
    COLUMN = auto()
    NEXT = auto()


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
    return Highlights(snapshot.versions, tuple(groups))


def column_number(analysis: Analysis, name: str) -> int:
    columns = analysis.context.recipe.columns
    return list(dict.fromkeys((*columns, *analysis.preview.columns, name))).index(name)
