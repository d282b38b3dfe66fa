"""Python's side of the picker script, in every frame of the page."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, QPointF, QRectF, QTimer, Signal
from PySide6.QtWebEngineCore import QWebEnginePage

from rowpick.browse.driver import read_captures
from rowpick.document.browser_snapshot import Snapshot, about_frame, updated
from rowpick_ui.building.highlights import HighlightGroup, HighlightKind, Highlights
from rowpick_ui.web.injection import call_script, inject
from rowpick_ui.web.page import address_of

_MILLISECONDS_WHILE_ACTIVE = 16
_MILLISECONDS_AT_REST = 200
_SECONDS_UNTIL_REST = 0.6
# A page that never stops changing must not keep the processor busy with matching it.
_SECONDS_BETWEEN_SNAPSHOTS = 0.2
_SECONDS_PER_SNAPSHOT_CHARACTER = 2e-6
_MILLISECONDS_UNTIL_BUSY = 1500
_BADGE_SIZES = {HighlightKind.COLUMN: (14, 14), HighlightKind.NEXT: (72, 16)}


class Miss(Enum):
    """Why a click has found no node."""

    BLANK = auto()
    LOADING = auto()
    FRAME = auto()
    BUSY = auto()


@dataclass(frozen=True)
class Outlines:
    """What to draw over the page, in the view's own pixels."""

    boxes: list[tuple[HighlightGroup, QRectF]] = field(default_factory=list)
    badges: list[tuple[HighlightGroup, QRectF]] = field(default_factory=list)
    """Each lies where the page shows nothing."""
    hovered: QRectF | None = None
    hovered_groups: list[HighlightGroup] = field(default_factory=list)
    scrollbar: QRectF | None = None


class Picker(QObject):
    """Polls the page's script for snapshots and for where things are, and asks what was clicked."""

    outlined = Signal(Outlines)
    snapped = Signal(Snapshot)
    captured = Signal(list)
    picked = Signal(Snapshot, object)
    """This gives the page, and the `Spot` in it that was clicked."""
    missed = Signal(Miss)

    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self._page = page
        self.passphrase = ""
        """The recorder script reports for as long as this is set."""
        self.click_passphrase = ""
        """Failing that, it reports only clicks for as long as this is set."""
        self.is_paused = False
        """A new snapshot renumbers the nodes, which must not happen between a look and a click."""
        self.snapshot: Snapshot | None = None
        self._highlights = Highlights()
        self._pointer: QPointF | None = None
        self._places: dict[str, QRectF] = {}
        """Where each frame lies, in the main one's pixels."""
        self._last_answers: list[str] = []
        self._reply_counts: dict[str, int] = {}
        self._counts_captured: dict[str, int] = {}
        self._is_asking = False
        self._active_until = self._next_snapshot = 0.0
        self._timer = QTimer(self, interval=_MILLISECONDS_AT_REST)
        self._timer.timeout.connect(self._poll)
        page.loadStarted.connect(self._timer.start)
        inject(page, "picker", "badges", "recorder")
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
        """Ends in `picked` or in `missed`."""
        wait = QTimer(self, singleShot=True, interval=_MILLISECONDS_UNTIL_BUSY)
        wait.timeout.connect(lambda: self.missed.emit(Miss.BUSY))
        wait.start()

        def answered(answers: list[str]) -> None:
            wait.stop()
            wait.deleteLater()
            hit = _innermost(self._take_snapshot(answers), lambda each: each.get("into"))
            if hit is None:
                self.missed.emit(Miss.LOADING)
            elif not hit["hasPoint"]:
                self.missed.emit(Miss.FRAME)
            elif hit["position"] is None:
                self.missed.emit(Miss.LOADING if self._page.isLoading() else Miss.BLANK)
            else:
                self.picked.emit(self.snapshot, (hit["id"], hit["position"]))

        self._ask_for_captures()
        call_script(self._page, "pick", [self._known, self._in_frames(point)], answered)

    def look(self, then: Callable[[Snapshot], object]) -> None:
        """Call `then` with a snapshot of the page as it is now."""

        def answered(answers: list[str]) -> None:
            if self._take_snapshot(answers) and (snapshot := self.snapshot):
                QTimer.singleShot(0, self, lambda: then(snapshot))

        self._ask_for_captures()
        call_script(self._page, "look", [self._known, False], answered)

    def highlight(self, highlights: Highlights) -> None:
        def answered(answers: list[str]) -> None:
            if answers[0] == "done":
                self._highlights, self._last_answers = highlights, [""]
                self.wake()

        positions = {
            frame: [[at for own, at in group.spots if own == frame] for group in highlights.groups]
            for frame in highlights.versions
        }
        call_script(self._page, "mark", [highlights.versions, positions], answered)

    def reveal(self, highlights: Highlights, kind: HighlightKind) -> None:
        """Scroll the page to the first highlight of this kind."""
        first = dict(
            each.spots[0] for each in highlights.groups if each.kind is kind and each.spots
        )
        call_script(self._page, "reveal", [highlights.versions, first], lambda _: self.wake())

    def stop(self) -> None:
        self._timer.stop()

    @property
    def _known(self) -> dict[str, int]:
        is_here = self.snapshot and self.snapshot.url == address_of(self._page.url())
        return self.snapshot.versions if self.snapshot and is_here else {}

    def _start_over(self) -> None:
        # An answer from a page that has gone may never come.
        self._is_asking = False
        self._next_snapshot = 0
        self.wake()

    def _poll(self) -> None:
        if time.monotonic() > self._active_until:
            self._timer.setInterval(_MILLISECONDS_AT_REST)
        if not self._is_asking and not self.is_paused:
            self._is_asking = True
            pointers = {} if self._pointer is None else self._in_frames(self._pointer)
            passphrase = self.passphrase or self.click_passphrase
            zoom = self._page.zoomFactor()
            sizes = (_BADGE_SIZES.get(group.kind) for group in self._highlights.groups)
            in_page = [size and [length / zoom for length in size] for size in sizes]
            call_script(self._page, "frame", [pointers, passphrase, in_page], self._take_poll)

    def _take_poll(self, answers: list[str]) -> None:
        self._is_asking = False
        frames = [json.loads(each) for each in answers if each] if answers[0] else []
        if answers != self._last_answers:
            self._last_answers = answers if frames else []
            self._places = _places_of(frames)
            self.outlined.emit(self._outlines(frames))
        self._reply_counts = {each["id"]: each["replies"] for each in frames if each["replies"]}
        # A reply may be counted only after the snapshot that shows its rows.
        self._ask_for_captures()
        known = self._known
        is_stale = any(each["version"] != known.get(each["id"]) for each in frames)
        if is_stale and time.monotonic() >= self._next_snapshot:
            self._next_snapshot = time.monotonic() + _SECONDS_BETWEEN_SNAPSHOTS
            call_script(self._page, "look", [known, False], self._take_snapshot)

    def _ask_for_captures(self) -> None:
        if self._reply_counts != self._counts_captured:
            self._counts_captured = self._reply_counts
            call_script(
                self._page, "captures", [], lambda each: self.captured.emit(read_captures(each))
            )

    def _take_snapshot(self, answers: list[str]) -> list[dict[str, Any]]:
        if not answers[0]:
            return []
        if (snapshot := updated(self.snapshot, answers)) is not self.snapshot:
            self.snapshot, size = snapshot, sum(map(len, snapshot.parts))
            pause = _SECONDS_BETWEEN_SNAPSHOTS + size * _SECONDS_PER_SNAPSHOT_CHARACTER
            self._next_snapshot = time.monotonic() + pause
            self.snapped.emit(snapshot)
        return [about_frame(each) for each in answers if each]

    def _outlines(self, frames: list[dict[str, Any]]) -> Outlines:
        groups = self._highlights.groups
        boxes, badges = self._placed(frames, "boxes"), self._placed(frames, "badges")
        pointed = _innermost(frames, lambda each: (each.get("hover") or {}).get("into"))
        if pointed is None or not (hover := pointed.get("hover")):
            return Outlines(boxes, badges)
        box = hover["box"] and self._in_view(pointed["id"], hover["box"])
        scrollbar = hover["scrollbar"] and self._in_view(pointed["id"], hover["scrollbar"])
        hovered_groups = [groups[n] for n in hover["groups"] if n < len(groups)]
        return Outlines(boxes, badges, box, hovered_groups, scrollbar)

    def _placed(
        self, frames: list[dict[str, Any]], key: str
    ) -> list[tuple[HighlightGroup, QRectF]]:
        groups, boxes = self._highlights.groups, []
        for each in frames:
            for n, *box in each[key]:
                if n < len(groups) and not (shown := self._in_view(each["id"], box)).isEmpty():
                    boxes.append((groups[n], shown))
        return boxes

    def _in_frames(self, point: QPointF) -> dict[str, tuple[float, float]]:
        point = point / self._page.zoomFactor()
        x, y = point.x(), point.y()
        return {"main": (x, y)} | {n: (x - at.x(), y - at.y()) for n, at in self._places.items()}

    def _in_view(self, frame: str, box: list[float]) -> QRectF:
        place, zoom = self._places.get(frame, QRectF()), self._page.zoomFactor()
        shown = QRectF(*box).translated(place.topLeft()).intersected(place.adjusted(-4, -4, 4, 4))
        return QRectF(shown.topLeft() * zoom, shown.size() * zoom)


def _places_of(frames: list[dict[str, Any]]) -> dict[str, QRectF]:
    by_path: dict[tuple[int, ...], QRectF] = {(): QRectF(0, 0, 10**6, 10**6)}
    for each in frames:
        if (own := by_path.get(tuple(each["path"]))) is not None:
            for index, *box in each["frames"]:
                by_path[(*each["path"], index)] = QRectF(*box).translated(own.topLeft())
    return {e["id"]: by_path[path] for e in frames if (path := tuple(e["path"])) in by_path}


def _innermost(
    frames: list[dict[str, Any]], leads_into: Callable[[dict[str, Any]], int | None]
) -> dict[str, Any] | None:
    by_path = {tuple(each["path"]): each for each in frames}
    found = by_path.get(())
    while found is not None and (inner := by_path.get((*found["path"], leads_into(found)))):
        found = inner
    return found
