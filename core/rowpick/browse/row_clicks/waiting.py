"""Telling when the values that a click brings have come, and are not what stood in for them."""

import re
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from rowpick.browse.pending_data import DataRequest, unanswered
from rowpick.browse.row_clicks.script import News
from rowpick.web.failures import Failure, PageFailedError

Values: TypeAlias = Mapping[str, str]
"""The text of each column, which is empty where it has none."""

_FIRST_PAUSE = 0.01
_LONGEST_PAUSE = 0.1
# For how many seconds nothing may change, by whether there are values and how they look, when the
# page is idle, has a clock, or has begun a timer or an animation since the click.
_FRESH = (0.03, 0.1, 0.15)
_DOUBTFUL = (0.25, 0.6, 2.5)
_FIRST_ROWS = (0.5, 1.5, 6.0)
_NOTHING_YET = (1.0, 3.0, 10.0)
_BESIDE_A_REQUEST = 5.0
_ROWS_TO_LEARN_FROM = 2
_ROWS_TO_BE_CONSTANT = 4
_UNFINISHED = re.compile(r"\D{0,30}(…|\.\.\.)")


@dataclass(frozen=True)
class Sight:
    """One look at the page after a click."""

    news: News
    values: Values | None = None
    """It is None while the page shows nothing that the click has brought."""
    is_elsewhere: bool = False
    """Whether the click has led to another document, which is waited for as any page is."""


class ClickWait:
    """Waits after the same click in one row after another, and learns how the page answers."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._earlier: deque[Values] = deque(maxlen=_ROWS_TO_BE_CONSTANT)
        self._placeholders: set[tuple[str, str]] = set()
        self._usual_timers: set[float] = set()
        self._slowest = 0.0
        """The longest that values have stood, with no request under way, and then changed."""

    @property
    def last(self) -> Values | None:
        return self._earlier[-1] if self._earlier else None

    def until_settled(self, look: Callable[[], Sight], before: Values) -> Sight:
        """The last look. Raises where a request for the values has failed, or does not end."""
        started = changed = quiet = time.monotonic()
        pause, seen = _FIRST_PAUSE, list[Values]()
        values: Values | None = None
        timers: set[float] = set()
        while not (sight := look()).is_elsewhere:
            now = time.monotonic()
            timers.update(sight.news.timers)
            if sight.values != values:
                if values is not None and seen:
                    self._slowest = max(self._slowest, now - quiet)
                values, changed, quiet = sight.values, now, now
                seen += [values] if values is not None else []
            waiting = [each for each in sight.news.requests if each.status is None]
            is_late = now - started > self._timeout
            if waiting and not self._can_do_without(sight, before, now - changed):
                quiet = now
                if is_late:
                    problem = f"The request for {waiting[0].url} took over {self._timeout:g} s."
                    raise PageFailedError(Failure(problem, cause="transient"))
            elif waiting or is_late or now - quiet >= self._patience(sight, before):
                self._check(sight, before)
                self._learn(seen, before)
                self._usual_timers |= timers
                break
            time.sleep(pause)
            pause = min(pause * 1.25, _LONGEST_PAUSE)
        return sight

    def _can_do_without(self, sight: Sight, before: Values, seconds: float) -> bool:
        """A chat or a counter may keep a request open, long after the values have come."""
        if sight.values is None or seconds < _BESIDE_A_REQUEST:
            return False
        has_answer = any(not each.has_failed for each in sight.news.requests)
        return has_answer and not self._is_doubtful(sight.values, before)

    def _patience(self, sight: Sight, before: Values) -> float:
        if sight.values is None or self._is_unfinished(sight.values):
            seconds = _NOTHING_YET
        elif len(self._earlier) < _ROWS_TO_LEARN_FROM or {*sight.news.timers} - self._usual_timers:
            seconds = _FIRST_ROWS
        else:
            seconds = _DOUBTFUL if self._is_doubtful(sight.values, before) else _FRESH
        if not (sight.news.is_moving or sight.news.is_ticking):
            return seconds[0]
        return max(seconds[2 if sight.news.is_moving else 1], 1.5 * self._slowest)

    def _is_unfinished(self, values: Values) -> bool:
        is_known = not self._placeholders.isdisjoint(each for each in values.items() if each[1])
        return is_known or any(map(_UNFINISHED.fullmatch, values.values()))

    def _is_doubtful(self, values: Values, before: Values) -> bool:
        """Whether a value may be left from before the click, or is only there until one comes."""
        old = {name for name, text in values.items() if self._is_old(name, text, before)}
        if len(old) < len(values) and len(self._earlier) == _ROWS_TO_BE_CONSTANT:
            old = {name for name in old if any(e.get(name) != values[name] for e in self._earlier)}
        return bool(old) or self._is_unfinished(values)

    def _is_old(self, name: str, text: str, before: Values) -> bool:
        return text in ("", before.get(name), (self.last or {}).get(name))

    def _check(self, sight: Sight, before: Values) -> None:
        requests, values = sight.news.requests, sight.values
        failed = [each for each in unanswered(requests) if each.status is not None]
        if failed and (values is None or not self._is_whole(values, before, sight.news, failed)):
            worst = max(failed, key=lambda each: each.is_servers_fault)
            answer = f"with status {worst.status}" if worst.status else "with no answer"
            problem = f"The request for {worst.url} failed, {answer}."
            is_transient = worst.is_servers_fault or not worst.status
            raise PageFailedError(
                Failure(problem, worst.status or None, "transient" if is_transient else None)
            )
        texts = [text for text in (values or {}).values() if text]
        if texts and all(map(_UNFINISHED.fullmatch, texts)) and self._is_doubtful_text(texts):
            raise PageFailedError(Failure(f'It never got beyond "{texts[0]}".', cause="transient"))

    def _is_doubtful_text(self, texts: list[str]) -> bool:
        """A description may be cut short with dots too, but has more words."""
        known = {text for _, text in self._placeholders}
        return any(text in known or len(text.split()) <= 2 for text in texts)

    def _is_whole(
        self, values: Values, before: Values, news: News, failed: list[DataRequest]
    ) -> bool:
        """Whether the values are the row's own, though a request, perhaps a counter, failed."""
        if self._is_unfinished(values):
            return False
        is_servers_fault = any(each.is_servers_fault for each in failed)
        if any(not each.has_failed for each in news.requests):
            return not (is_servers_fault and self._is_doubtful(values, before))
        # What is shown may be the page's words for the failure, which are few and have no number.
        own = [text for name, text in values.items() if not self._is_old(name, text, before)]
        own = own if news.has_written else list(values.values())
        has_number = any(len(re.findall(r"\d", text)) > 3 or "@" in text for text in own)
        return not is_servers_fault and len(own) == len(values) and (has_number or len(own) > 2)

    def _learn(self, seen: list[Values], before: Values) -> None:
        if not seen:
            return
        for passing in seen[:-1]:
            for name, text in passing.items():
                if text != seen[-1].get(name) and not self._is_old(name, text, before):
                    self._placeholders.add((name, text))
        self._earlier.append(seen[-1])
