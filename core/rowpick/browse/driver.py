"""Looking at a page in a tab, waiting for it, and acting on it."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import parse_qs

from rowpick.browse.engine import Tab, Traffic
from rowpick.browse.pending_data import DataRequest, unanswered
from rowpick.document.browser_snapshot import Snapshot, Spot, about_frame, updated
from rowpick.document.nodes import Node
from rowpick.document.parsing.json_text import json_in
from rowpick.web.addresses import is_web, without_fragment
from rowpick.web.failures import Failure, PageFailedError
from rowpick.web.target import Target

_T = TypeVar("_T")

_FIRST_PAUSE = 0.012
_LONGEST_PAUSE = 0.1
# For how long nothing may happen before that is taken as final, by how busy the page still is.
_STEADY = {"idle": 0.02, "ticking": 0.02, "timers": 2.0, "asking": 5.0}
_GIVING_UP = {"idle": 0.4, "ticking": 2.0, "timers": 4.0}
_EMPTY = {"idle": 1.5, "ticking": 8.0}


@dataclass(frozen=True)
class Capture:
    """A reply that the page's script asked for. It is the page's own word, and may be forged."""

    target: Target
    text: str


class Driver:
    """Works one tab: it loads a page, waits until that has settled, reads it and acts on it."""

    def __init__(self, tab: Tab, timeout: float, *, in_frames: bool) -> None:
        self._tab, self._timeout, self._in_frames = tab, timeout, in_frames
        self._snapshot: Snapshot | None = None
        self._whole: Snapshot | None = None
        self.narrow: Callable[[Snapshot], Snapshot] | None = None
        """Takes out of each snapshot what is not to be read, such as the panes of closed tabs."""
        self._loaded: Target | None = None
        self._frames: list[dict[str, Any]] = []
        self._left = ""
        self._acted_in: list[int] = []
        """The path to the frame of the last action, which is empty for the main page."""
        self.has_acted = False
        self.is_leaving: Callable[[Snapshot], bool] = lambda _: False
        """Whether a page only forwards to another, and so is not to be read."""
        self.faults_before_acting = 0
        self._deadline = time.monotonic() + timeout

    @property
    def status(self) -> int:
        return int(self._frames[0]["status"] or 200) if self._frames else 200

    @property
    def timeout(self) -> float:
        return self._timeout

    @property
    def tab(self) -> Tab:
        return self._tab

    def beside(self, tab: Tab) -> "Driver":
        """A driver for a tab that this one's page has opened."""
        driver = Driver(tab, self._timeout, in_frames=self._in_frames)
        driver.has_acted = True
        return driver

    @property
    def traffic(self) -> Traffic:
        return self._tab.traffic

    @property
    def timers(self) -> int:
        return sum(frame["timers"] for frame in self._frames)

    @property
    def has_frame_under_way(self) -> bool:
        return self._is_frame_loading() or any(frame.get("isLeaving") for frame in self._frames)

    @property
    def faults(self) -> list[str]:
        """The page's requests that failed: for data, or for the page of the frame acted in."""
        failed = [url for frame in self._frames for url in frame["faults"]]
        own = self._frame_acted_in
        return [*failed, own["url"]] if own and (own.get("status") or 0) >= 400 else failed

    @property
    def _frame_acted_in(self) -> dict[str, Any] | None:
        inner = (each for each in self._frames if each["path"] and each["path"] == self._acted_in)
        return next(inner, None)

    def _is_frame_loading(self) -> bool:
        """Whether the last action has sent its frame to a page that has not come yet."""
        if own := self._frame_acted_in:
            return bool(own.get("isLeaving") or own["isParsing"])
        held = ([*each["path"], index] for each in self._frames for _, index in each["frames"])
        return self._acted_in in held

    def load(self, target: Target) -> None:
        # Until the new page is there, the one before it answers.
        self._left = json.loads(self._call("identify")[0] or '""')
        self._loaded = self._loaded or target
        self._tab.load(target)

    def load_again(self, target: Target | None = None) -> None:
        """Loads the tab's first page afresh, or another one, as a step of the same visit."""
        target, requests = target or self._loaded, self._tab.traffic.requests
        assert target is not None
        self._deadline, self.has_acted = time.monotonic() + self._timeout, True
        if "#" in target.url:
            self._call("leaveRoute")
        self.load(target)
        self._tab.traffic.requests += requests
        self._tab.before_acting()

    def steady(
        self, look: Callable[[Snapshot], _T | None], *, is_change: bool = False
    ) -> _T | None:
        """What `look` finds, once it stops changing. None once the page has no more to bring.

        `is_change` is for what should follow an action, which is not waited for as long.
        """
        self._deadline = time.monotonic() + self._timeout
        found: _T | None = None
        seen, since, pause = None, time.monotonic(), _FIRST_PAUSE
        while True:
            activity = self._activity(is_searching=found is None)
            if is_change and self._is_frame_loading():
                activity = "loading"
            if activity != "loading" and self._snapshot is not seen:
                seen, earlier = self._snapshot, found
                found = look(self.snapshot)
                since = since if found == earlier else time.monotonic()
            if found is None and activity in ("loading", "asking"):
                since = time.monotonic()
            patience = _STEADY if found is not None else _GIVING_UP if is_change else _EMPTY
            if time.monotonic() - since >= patience.get(activity, math.inf):
                return found
            if time.monotonic() > self._deadline:
                if found is None and activity in ("loading", "asking"):
                    problem = f"The page was still loading after {self._timeout:g} s."
                    raise PageFailedError(Failure(problem, cause="transient"))
                return found
            time.sleep(pause)
            pause = min(pause * 1.25, _LONGEST_PAUSE)

    def settle(self) -> None:
        """Waits until what an action has set off is over."""
        self.steady(lambda snapshot: snapshot.main_frame)

    @property
    def snapshot(self) -> Snapshot:
        assert self._snapshot is not None
        return self._snapshot

    def act(self, action: str, node: Node | None, *arguments: object) -> Any:
        """The script's answer, or None where the node has left the page."""
        answers = self._call("act", *self.begin_acting(node), action, *arguments)
        return next((json.loads(each) for each in answers if each), None)

    def begin_acting(self, node: Node | None) -> Spot:
        """Notes that the node is about to be acted on, and returns the script's name for it."""
        spot = self.snapshot.spot_of(node) or (self.snapshot.main_frame, 0)
        self._deadline = time.monotonic() + self._timeout
        self._acted_in = next((each["path"] for each in self._frames if each["id"] == spot[0]), [])
        self.faults_before_acting = len(self.faults)
        self.has_acted = True
        self._tab.before_acting()
        return spot

    def ask(self, function: str, *arguments: object) -> Any:
        """What one of the scripts' functions gives, in the first frame that answers."""
        self._deadline = time.monotonic() + self._timeout
        return next((json.loads(each) for each in self._call(function, *arguments) if each), None)

    def look_again(self, *, is_thorough: bool = True) -> str:
        """Brings the snapshot up to date, waits for nothing, and says how busy the page is.

        A thorough look goes over the whole page, and so also finds what only a class has changed.
        """
        self._deadline = time.monotonic() + self._timeout
        return self._activity(is_searching=is_thorough)

    def captures(self) -> list[Capture]:
        self._deadline = time.monotonic() + self._timeout
        return read_captures(self._call("captures"))

    def requests(self) -> list[DataRequest]:
        return [DataRequest(*each) for each in self._listed("awaited")]

    def unanswered(self) -> list[DataRequest]:
        """The requests that the page waits for, or has waited for in vain."""
        return unanswered(self.requests())

    def replies(self) -> list[str]:
        return self._listed("texts")

    def wait_for_data(self, endless: set[str]) -> bool:
        """Waits, and returns whether it had to. A request past the timeout joins `endless`."""
        deadline, has_waited = time.monotonic() + self._timeout, False
        while any(frame["requests"] for frame in self._frames):
            waiting = {each.pattern for each in self.unanswered() if each.status is None} - endless
            if not waiting or time.monotonic() > deadline:
                endless |= waiting
                break
            has_waited = True
            time.sleep(_LONGEST_PAUSE)
        return has_waited

    def _listed(self, function: str) -> list[Any]:
        self._deadline = time.monotonic() + self._timeout
        return _in_all_frames(self._call(function))

    def _activity(self, *, is_searching: bool) -> str:
        """Looks at the page again, and says how busy it is."""
        traffic = self._tab.traffic
        known = self._snapshot.versions if self._snapshot else {}
        answers = self._call("look", known, is_searching)
        if traffic.failure is not None:
            raise PageFailedError(traffic.failure)
        frames = [about_frame(each) for each in answers if each]
        if not answers[0] or frames[0]["id"] == self._left or frames[0]["isParsing"]:
            return "loading"
        self._take(updated(self._whole, answers), is_searching=is_searching)
        self._frames = frames
        # Noted first, so that a page never counts as loaded before its headers have been weighed.
        is_loading = traffic.is_loading
        if self.is_leaving(self.snapshot):
            return "loading"
        if is_loading or any(frame["requests"] for frame in frames):
            return "asking"
        if any(frame["timers"] for frame in frames):
            return "timers"
        return "ticking" if any(frame["isTicking"] for frame in frames) else "idle"

    def _take(self, whole: Snapshot, *, is_searching: bool) -> None:
        has_changed, self._whole = whole is not self._whole, whole
        if self.narrow is None:
            self._snapshot = whole
        elif has_changed or is_searching:
            narrowed = self.narrow(whole)
            if self._snapshot is None or narrowed.parts != self._snapshot.parts:
                self._snapshot = narrowed

    def _call(self, function: str, *arguments: object) -> list[str]:
        seconds = max(self._deadline - time.monotonic(), 1)
        try:
            return self._tab.call(function, *arguments, seconds=seconds, in_frames=self._in_frames)
        except TimeoutError:
            hung = Failure(f"The page's script did not let go within {self._timeout:g} s.")
            raise PageFailedError(self._tab.traffic.failure or hung) from None


def _in_all_frames(answers: list[str]) -> list[Any]:
    return [each for answer in answers for each in json.loads(answer or "[]")]


def read_captures(answers: list[str]) -> list[Capture]:
    captures = []
    for method, url, body, text in _in_all_frames(answers):
        if is_web(url) and (target := _target(method, without_fragment(url), body)):
            captures.append(Capture(target, text))
    return captures


def _target(method: str, url: str, body: str) -> Target | None:
    if method != "POST":
        return Target(url) if method == "GET" else None
    data = json_in(body)
    if data is not None:
        return Target(url, data.value, is_json=True) if isinstance(data.value, dict) else None
    fields = parse_qs(body, keep_blank_values=True).items()
    return Target(url, {name: values if values[1:] else values[0] for name, values in fields})
