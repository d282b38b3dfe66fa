"""Finding the choices of one step `each` in a tab, and making one of them."""

import time
from collections.abc import Iterator

from rowpick.browse.driver import Driver
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.choices import Choice, choices_among, elements_among, is_shown
from rowpick.document.nodes import Element
from rowpick.document.selecting.selectors import select
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError
from rowpick.recipe.steps import Step

_MOST_SCROLLS = 500
_TRIES = 3
_PAUSE_FOR_DRAWING = 0.06


class Control:
    """A control is a row of tabs or a drop-down. The page may draw it anew at any time."""

    def __init__(self, driver: Driver, step: Step, *, is_dependent: bool) -> None:
        """`is_dependent` says that an earlier choice decides what this one offers."""
        self._driver, self.step, self._is_dependent = driver, step, is_dependent

    def shown(self, snapshot: Snapshot | None = None) -> list[Choice]:
        assert self.step.each is not None
        matches = select(self.step.each, (snapshot or self._driver.snapshot).document)
        found = choices_among(matches, is_menu=self.step.open is not None)
        shown = [each for each in found if each.is_option or each.is_shown]
        # A menu that opens under the mouse is never shown, and takes clicks all the same.
        return shown if shown or self.step.open or self._is_dependent else found

    def opener(self, snapshot: Snapshot | None = None) -> Element | None:
        document = (snapshot or self._driver.snapshot).document
        matches = select(self.step.open, document) if self.step.open else []
        return next(filter(is_shown, elements_among(matches)), None)

    def displays(self, choice: Choice) -> bool:
        """Whether a closed drop-down shows this as its value."""
        if (opener := self.opener()) is None:
            return False
        values = (each.get("value", "") for each in opener.iter("input"))
        return any(choice.label in text for text in (visible_text(opener), *values))

    def is_there(self, snapshot: Snapshot | None = None) -> bool:
        return self.opener(snapshot) is not None or bool(self.shown(snapshot))

    def wait(self) -> bool:
        """Waits for it to be drawn, and returns whether it was."""
        found = self._driver.steady(
            lambda snapshot: self.is_there(snapshot) or None, is_change=self._is_dependent
        )
        return found is not None

    def choices(self) -> list[Choice]:
        """All that it offers. A drop-down is opened for that, and scrolled to its end."""
        found: dict[Choice, None] = {}
        for shown in self._screens():
            found |= dict.fromkeys(shown)
        # Swatches may differ in nothing but their place.
        return list(found) if self.step.open else self.shown()

    def find(self, wanted: Choice, among: list[Choice]) -> Choice | None:
        """The choice as the page shows it now. `among` are all, as they were first found."""
        shown = self.shown()
        place = next(place for place, each in enumerate(among) if each is wanted)
        is_in_place = len(shown) == len(among) and self.step.open is None
        if is_in_place and shown[place] == wanted:
            return shown[place]
        same = [each for each in shown if each == wanted]
        same = same or [each for each in shown if each.label == wanted.label and each not in among]
        if same:
            return same[-1 if self.step.open else 0]
        # A label may gain a count or a tick, but a choice that has taken its place is another.
        is_renamed = is_in_place and shown[place] not in among and not wanted.is_option
        return shown[place] if is_renamed and _stem(wanted) == _stem(shown[place]) else None

    def make(self, wanted: Choice, among: list[Choice]) -> None:
        for _ in range(_TRIES):
            for _ in self._screens(wanted):
                if (found := self.find(wanted, among)) is not None:
                    if self.press(found):
                        return
                    break
        raise RowpickError(f'The step "each" no longer finds this choice at {self.step.each!r}.')

    def press(self, choice: Choice) -> bool:
        action = "selectOption" if choice.is_option else "press"
        return self._driver.act(action, choice.element) is not None

    def _screens(self, wanted: Choice | None = None) -> Iterator[list[Choice]]:
        """Yields what is shown, and again after each scroll of a drop-down's list."""
        self._driver.look_again()
        if self.step.open is None:
            yield self.shown()
            return
        # A closed drop-down may show its value in the markup of an option.
        if not (shown := self.shown() if len(self.shown()) > 1 else self._opened()):
            return
        if wanted in shown:
            yield shown
        self._driver.act("scrollOptions", shown[0].element, True)
        for _ in range(_MOST_SCROLLS):
            yield (shown := self._steady())
            if not shown:
                return
            is_at_end = self._driver.act("scrollOptions", shown[-1].element, False) is False
            # At its end, a list may ask for more.
            if is_at_end and self._steady() == shown:
                return

    def _opened(self) -> list[Choice]:
        before = self.shown()
        # A first press may only have closed it.
        for action in ("press", "pressDown", "press"):
            if (opener := self.opener()) is None:
                break
            self._driver.act(action, opener)
            if len(shown := self._steady(len(before))) > len(before):
                return shown
        return self.shown()

    def _steady(self, more_than: int = 0) -> list[Choice]:
        def enough(snapshot: Snapshot) -> list[Choice] | None:
            return shown if len(shown := self.shown(snapshot)) > more_than else None

        time.sleep(_PAUSE_FOR_DRAWING)
        self._driver.steady(enough, is_change=True)
        return self.shown()


def make_first_choice(driver: Driver, step: Step) -> None:
    """Brings a page to where the later steps can be done once, for the user to look at."""
    control = Control(driver, step, is_dependent=False)
    choices = control.choices() if control.wait() else []
    if choices and (step.open or not any(each.is_on for each in choices)):
        control.make(choices[0], choices)
        driver.settle()


def _stem(choice: Choice) -> str:
    return "".join(filter(str.isalpha, choice.label))
