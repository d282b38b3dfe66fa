"""What is lit up on the page."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from rowpick.document.nodes import Node
from rowpick_ui.building.mirror import Snapshot, mirror_of
from rowpick_ui.building.survey import Survey


class Kind(Enum):
    ROW = auto()
    SUGGESTED_ROW = auto()
    COLUMN = auto()
    NEXT = auto()


@dataclass(frozen=True)
class MarkGroup:
    kind: Kind
    positions: list[int]
    name: str = ""
    number: int = 0
    """A column's place in the table, which gives it its colour."""
    can_exclude: bool = False


@dataclass(frozen=True)
class Marks:
    version: str = ""
    """Of the snapshot that the positions count in."""
    groups: tuple[MarkGroup, ...] = ()


def marks_of(survey: Survey, snapshot: Snapshot) -> Marks:
    scene, extraction = survey.scene, survey.extraction
    if extraction is None or not scene.place.is_on_screen:
        return Marks()
    mirror = mirror_of(snapshot, scene.document)

    def positions(nodes: Iterable[Node | None]) -> list[int]:
        found = map(mirror.position_of, dict.fromkeys(nodes))
        return [position for position in found if position is not None]

    rows = extraction.rows
    row_kind = Kind.ROW if survey.suggestion is None else Kind.SUGGESTED_ROW
    groups = [MarkGroup(row_kind, positions(row.node for row in rows))]
    for name, field in scene.page.fields.items():
        cells = positions(row.cells[name].node for row in rows)
        can_exclude = scene.page.is_list and field.from_ == "row"
        groups.append(MarkGroup(Kind.COLUMN, cells, name, column_number(survey, name), can_exclude))
    if extraction.next is not None and scene.page.next is not None:
        groups.append(MarkGroup(Kind.NEXT, positions([extraction.next.node]), "Next page"))
    return Marks(snapshot.version, tuple(groups))


def column_number(survey: Survey, name: str) -> int:
    columns = survey.scene.recipe.columns
    return (columns if name in columns else survey.preview.columns).index(name)
