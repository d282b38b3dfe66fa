"""The calls to the page's script for the clicks in one list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rowpick.browse.driver import Driver
from rowpick.browse.pending_data import DataRequest
from rowpick.document.nodes import Element, Node, TextNode


@dataclass(frozen=True)
class News:
    """What has happened in the page since a click."""

    requests: list[DataRequest]
    is_moving: bool = False
    """Whether a timer or an animation that began since then is still running."""
    is_ticking: bool = False
    timers: Sequence[float] = ()
    """The length of each such timer, by which it is known in another row. A clock has -1."""
    opened: Sequence[str] = ()
    """The kind of each element that can be seen now, and could not before."""
    has_changed: bool = False
    has_written: bool = True
    """Whether a text or a node has changed, and not only a class or a style."""
    has_row: bool = False
    has_new_address: bool = False


class ListScript:
    """Gives orders to the script of the frame that the rows are in. It holds their elements."""

    def __init__(self, driver: Driver, depth: int) -> None:
        self._driver, self._depth = driver, depth
        self.frame = ""

    def __call__(self, order: str, *arguments: object) -> Any:
        """The answer, which is None once the frame shows another document."""
        return self._driver.ask("rowClick", self.frame, self._depth, order, *arguments)

    def hold(self, rows: list[Element], *, is_list: bool) -> None:
        spot = self._driver.snapshot.spot_of(rows[0]) if rows else None
        self.frame = spot[0] if spot else self._driver.snapshot.main_frame
        self("hold", self.positions(rows), is_list)

    def news(self) -> News | None:
        if (told := self("news")) is None:
            return None
        return News([DataRequest(*each) for each in told.pop("requests")], **told)

    def row(self) -> Element | None:
        """The row that the snapshot is narrowed to, if it is still in the page."""
        position = self("rowPosition")
        if position is None:
            return None
        row = self._driver.snapshot.node_at((self.frame, position))
        return row if isinstance(row, Element) else None

    def positions(self, nodes: Iterable[Node | None]) -> list[int]:
        """Where the nodes that lie in the rows' frame stand in the latest snapshot."""
        elements = (each.parent if isinstance(each, TextNode) else each for each in nodes)
        spots = filter(None, map(self._driver.snapshot.spot_of, elements))
        return [position for frame, position in spots if frame == self.frame]
