"""Python's side of the picker script.

Python asks and the script answers. With no channel the other way, a page has nothing to call.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

from PySide6.QtCore import QObject, QPointF, QRectF, QTimer, Signal
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineScript

from rowpick.document.twins import ATTRIBUTES
from rowpick_ui.building.marks import MarkGroup, Marks
from rowpick_ui.building.mirror import Snapshot
from rowpick_ui.web.page import address_of

_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld
_MILLISECONDS_WHILE_ACTIVE = 16
_MILLISECONDS_AT_REST = 200
_SECONDS_UNTIL_REST = 0.6
# A page that never stops changing must not keep the processor busy with matching it.
_SECONDS_BETWEEN_SNAPSHOTS = 0.2
_SECONDS_PER_SNAPSHOT_CHARACTER = 2e-6


@dataclass(frozen=True)
class Frame:
    """What to draw over the page, in the view's own pixels."""

    boxes: list[tuple[MarkGroup, QRectF]] = field(default_factory=list)
    hovered: QRectF | None = None
    hovered_groups: list[MarkGroup] = field(default_factory=list)
    scrollbar: QRectF | None = None


class Probe(QObject):
    framed = Signal(Frame)
    snapped = Signal(Snapshot)
    picked = Signal(Snapshot, int)

    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self._page = page
        self.is_mirroring = False
        """Whether to take a new snapshot whenever the page changes."""
        self._snapshot: Snapshot | None = None
        self._marks = Marks()
        self._pointer: QPointF | None = None
        self._last_frame = ""
        self._is_asking = False
        self._active_until = self._next_snapshot = 0.0
        self._timer = QTimer(self, interval=_MILLISECONDS_AT_REST)
        self._timer.timeout.connect(self._ask_for_frame)
        self._timer.start()
        page.scripts().insert(_picker_script())
        page.scrollPositionChanged.connect(self.wake)
        page.loadFinished.connect(self._start_over)

    def wake(self) -> None:
        """Something moves: keep up with it for a while."""
        self._active_until = time.monotonic() + _SECONDS_UNTIL_REST
        if self._timer.interval() != _MILLISECONDS_WHILE_ACTIVE:
            self._timer.setInterval(_MILLISECONDS_WHILE_ACTIVE)

    def point_at(self, pointer: QPointF | None) -> None:
        self._pointer = pointer
        self.wake()

    def pick_at(self, point: QPointF) -> None:
        def answered(text: str) -> None:
            position = self._take_snapshot(text).get("position")
            if position is not None:
                self.picked.emit(self._snapshot, position)

        self._call("pick", answered, self._known_version, ATTRIBUTES, *self._in_page(point))

    def mark(self, marks: Marks) -> None:
        def answered(was_in_time: bool) -> None:
            if was_in_time:
                self._marks, self._last_frame = marks, ""
                self.wake()

        self._call("mark", answered, marks.version, [group.positions for group in marks.groups])

    def stop(self) -> None:
        self._timer.stop()

    @property
    def _known_version(self) -> str:
        return self._snapshot.version if self._snapshot else ""

    def _start_over(self) -> None:
        # An answer from a page that has gone may never come.
        self._is_asking = False
        self._next_snapshot = 0
        self.wake()

    def _call(self, function: str, on_answer: Callable[[Any], object], *arguments: object) -> None:
        script = f"globalThis.rowpick?.{function}(...{json.dumps(arguments)})"
        self._page.runJavaScript(script, _WORLD, on_answer)

    def _ask_for_frame(self) -> None:
        if time.monotonic() > self._active_until:
            self._timer.setInterval(_MILLISECONDS_AT_REST)
        if not self._is_asking and (self.is_mirroring or self._last_frame):
            self._is_asking = True
            pointer = None if self._pointer is None else self._in_page(self._pointer)
            self._call("frame", self._take_frame, pointer)

    def _take_frame(self, text: str | None) -> None:
        self._is_asking = False
        answer = json.loads(text or "{}")
        if text != self._last_frame:
            self._last_frame = text or ""
            self.framed.emit(self._frame(answer))
        is_stale = answer and (
            answer["version"] != self._known_version or self._has_moved_in_place()
        )
        if is_stale and self.is_mirroring and time.monotonic() >= self._next_snapshot:
            self._next_snapshot = time.monotonic() + _SECONDS_BETWEEN_SNAPSHOTS
            self._call("snapshot", self._take_snapshot, self._known_version, ATTRIBUTES)

    def _has_moved_in_place(self) -> bool:
        """A script can change the address and leave the page as it is."""
        return self._snapshot is not None and self._snapshot.url != address_of(self._page.url())

    def _take_snapshot(self, text: str | None) -> dict[str, Any]:
        first_line, _, nodes = (text or "{}").partition("\n")
        answer: dict[str, Any] = json.loads(first_line)
        if answer and (nodes or self._has_moved_in_place()):
            nodes = nodes or (self._snapshot.nodes if self._snapshot else "")
            self._snapshot = Snapshot(answer["version"], address_of(self._page.url()), nodes)
            pause = _SECONDS_BETWEEN_SNAPSHOTS + len(nodes) * _SECONDS_PER_SNAPSHOT_CHARACTER
            self._next_snapshot = time.monotonic() + pause
            self.snapped.emit(self._snapshot)
        return answer

    def _frame(self, answer: dict[str, Any]) -> Frame:
        groups, hover = self._marks.groups, answer.get("hover") or {}
        boxes = answer.get("boxes", ())
        return Frame(
            [(groups[n], self._in_view(box)) for n, *box in boxes if n < len(groups) and box[2]],
            hover.get("box") and self._in_view(hover["box"]),
            [groups[n] for n in hover.get("groups", ()) if n < len(groups)],
            hover.get("scrollbar") and self._in_view(hover["scrollbar"]),
        )

    def _in_page(self, point: QPointF) -> tuple[float, float]:
        return point.x() / self._page.zoomFactor(), point.y() / self._page.zoomFactor()

    def _in_view(self, box: list[float]) -> QRectF:
        return QRectF(*(length * self._page.zoomFactor() for length in box))


def _picker_script() -> QWebEngineScript:
    script = QWebEngineScript()
    script.setSourceCode((files(__package__) / "picker.js").read_text("utf-8"))
    script.setWorldId(_WORLD)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    return script
