"""What is lit up on the page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from rowpick.document.nodes import Node
from rowpick.document.snapshot import Snapshot, Spot
from rowpick_ui.building.extractions import extracted
from rowpick_ui.building.mirror import mirror_of
from rowpick_ui.building.showing import nodes_showing
from rowpick_ui.building.survey import Survey


class Kind(Enum):
    ROW = auto()
    SUGGESTED_ROW = auto()
    COLUMN = auto()
    NEXT = auto()


@dataclass(frozen=True)
class MarkGroup:
    kind: Kind
    spots: list[Spot]
    name: str = ""
    number: int = 0
    """A column's place in the table, which gives it its colour."""
    can_exclude: bool = False


@dataclass(frozen=True)
class Marks:
    versions: Mapping[str, int] = field(default_factory=dict)
    """Of the snapshot that the spots count in."""
    groups: tuple[MarkGroup, ...] = ()


def marks_of(survey: Survey, snapshot: Snapshot) -> Marks:
    scene, extraction = survey.scene, survey.extraction
    if extraction is None or not scene.place.is_on_screen or scene.place.screen.is_data:
        return Marks()
    shown = survey.suggestion or scene.page
    is_live = shown.uses_browser or scene.place.screen.served is None
    if is_live and not scene.reads_data:
        extraction = extracted(shown, snapshot.document)

    def spots(nodes: Iterable[Node | None]) -> list[Spot]:
        nodes = dict.fromkeys(nodes)
        if not is_live and not scene.reads_data:
            nodes = map(mirror_of(snapshot, scene.document).live, nodes)
        return [spot for spot in map(snapshot.spot_of, nodes) if spot is not None]

    rows = extraction.rows
    row_kind = Kind.ROW if survey.suggestion is None else Kind.SUGGESTED_ROW
    groups = [MarkGroup(row_kind, spots(row.node for row in rows))]
    for name, column in () if survey.suggestion else scene.page.fields.items():
        cells = [row.cells[name] for row in rows]
        nodes: Iterable[Node | None] = (cell.node for cell in cells)
        if scene.reads_data:
            nodes = nodes_showing((cell.value for cell in cells), snapshot.document)
        can_exclude = scene.page.is_list and column.from_ == "row" and not scene.reads_data
        groups.append(
            MarkGroup(Kind.COLUMN, spots(nodes), name, column_number(survey, name), can_exclude)
        )
    if extraction.next is not None and scene.page.next:
        groups.append(MarkGroup(Kind.NEXT, spots([extraction.next.node]), "Next page"))
    return Marks(snapshot.versions, tuple(groups))


def column_number(survey: Survey, name: str) -> int:
    columns = survey.scene.recipe.columns
    return list(dict.fromkeys((*columns, *survey.preview.columns, name))).index(name)
