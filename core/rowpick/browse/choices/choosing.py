"""Making one choice so that it alone is on, whether its control is a tab, a toggle or a menu."""

from collections.abc import Callable, Generator, Iterator

from rowpick.browse.choices.coming_to_rest import Wait
from rowpick.browse.choices.controls import Control
from rowpick.document.choices import Choice
from rowpick.errors import RowpickError

_NO_EFFECT = "Clicking this choice changes nothing on the page, so its rows could not be read."


def presses(
    control: Control, wanted: Choice, among: list[Choice], new_wait: Callable[[], Wait]
) -> Iterator[Wait | None]:
    """Makes the choice. It yields None before each press, and the wait for it afterwards."""

    def press(choice: Choice) -> Generator[Wait | None, None, Wait]:
        yield None
        wait = new_wait()
        control.make(choice, among)
        yield wait
        return wait

    if control.step.open is not None or wanted.is_option:
        was_displayed = control.displays(wanted)
        yield from press(wanted)
        # Some drop-downs are cleared by the option that they already show.
        if was_displayed and control.opener() is not None and not control.displays(wanted):
            yield from press(wanted)
        return
    before, own = control.shown(), control.find(wanted, among)
    if own is None or not (own.is_stated_on or own.is_disabled):
        wait = yield from press(wanted)
        now = control.find(wanted, among)
        if own and now and _needs_another(own, now, before, control.shown(), wait):
            wait = yield from press(wanted)
            now = control.find(wanted, among)
            if now and _has_no_effect(now, control.shown(), wait):
                raise RowpickError(_NO_EFFECT)
    on = [each for each in control.shown() if each.is_on]
    for other in (each for each in among if each in on):
        if other is not wanted and _stays_on(control, other, wanted, among):
            yield from press(other)
            # They were no toggles after all, and the mark is one that a visit leaves.
            if (still := control.find(other, among)) and still.is_on:
                yield from press(wanted)
                return


def _needs_another(
    was: Choice, now: Choice, before: list[Choice], after: list[Choice], wait: Wait
) -> bool:
    """The press has switched a toggle off, or has come before the page's script was listening."""
    if was.is_on or now.is_on:
        return not now.is_on
    others = [each.classes for each in after if each is not now and each.element is not now.element]
    # Where classes have no telling names, the one that was on has come to look like the others.
    has_lost_its_mark = bool(was.classes - now.classes) and all(now.classes == e for e in others)
    is_alone = others == [each.classes for each in before if each.element is not was.element]
    return (has_lost_its_mark and is_alone) or _has_no_effect(now, after, wait)


def _has_no_effect(now: Choice, shown: list[Choice], wait: Wait) -> bool:
    is_another_on = not now.is_on and any(each.is_on for each in shown)
    return is_another_on and not wait.has_asked and not wait.has_changed_rows


def _stays_on(control: Control, other: Choice, wanted: Choice, among: list[Choice]) -> bool:
    """Check boxes and filter chips add up, so the one before has to be switched off."""
    now, own = control.find(other, among), control.find(wanted, among)
    if now is None or own is None or not (now.is_on and own.is_on):
        return False
    return now.is_stated_on or (not own.is_stated_on and not all(each.is_on for each in among))
