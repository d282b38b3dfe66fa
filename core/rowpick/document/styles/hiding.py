"""Whether an element is hidden: by a browser's word, or by the page's markup and style sheets."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, TypeAlias

from rowpick.document.nodes import Element
from rowpick.document.styles.effects import MAY_MATTER, Effect, Way

if TYPE_CHECKING:
    from rowpick.document.styles.cascade import Cascade

_MAY_HIDE = re.compile(r"none|hidden|collapse|clip|absolute|fixed|font-size\s*:\s*0", re.IGNORECASE)
_BLOCK = re.compile(r"div|p|h\d|li")
_DESCENDANTS_LOOKED_AT = 200
_INHERITED = (Effect(Way.VISIBILITY, True, False),)
_BY_DEFAULT = (Effect(Way.DISPLAY, True, False),)


class Hiding(IntEnum):
    """How an element is hidden. Saved snapshots hold these numbers."""

    OWN_TEXT = -1
    """Only the text that stands directly in it, since something inside is shown again."""
    NONE = 0
    REMOVED = 1
    UNSEEN = 2
    """It cannot be seen, but keeps its place in a table."""


# Looking a member up takes as long as the rest of the usual answer.
_SHOWN = Hiding.NONE


class ComputedStyles:
    """Says what is hidden on a page that a browser has shown, by that browser's own word."""

    def __init__(
        self, hidden: Mapping[Element, Hiding], backgrounds: Mapping[Element, str]
    ) -> None:
        self.notes: dict[str, set[Element]] = {}
        self._hidden, self._backgrounds = hidden, backgrounds

    def background(self, element: Element) -> str | None:
        return self._backgrounds.get(element)

    def hiding(self, element: Element) -> Hiding:
        return self._hidden.get(element, _SHOWN)


class SheetStyles:
    """Says what is hidden on a page as it was served. No sheet is parsed until it is asked."""

    def __init__(
        self, own: Sequence[str] = (), links_at: int = 0, linked: Sequence[str] = ()
    ) -> None:
        """`links_at` is how many of the page's own sheets come before the linked ones."""
        self.own, self._links_at, self.linked = own, links_at, linked
        self._inherited: dict[Element, Hiding] = {}
        self._harmless: set[tuple[object, ...]] = set()
        """The tags, classes and attributes' names of elements that nothing can hide."""

    def with_linked(self, linked: Sequence[str]) -> "SheetStyles":
        return SheetStyles(self.own, self._links_at, linked)

    @cached_property
    def cascade(self) -> "Cascade":
        from rowpick.document.styles.cascade import cascade_of  # Slow to import.

        sheets = (*self.own[: self._links_at], *self.linked, *self.own[self._links_at :])
        return cascade_of(tuple(each for each in sheets if MAY_MATTER.search(each)))

    @cached_property
    def _has_rules(self) -> bool:
        may_hide = any(map(_MAY_HIDE.search, (*self.linked, *self.own)))
        return may_hide and not self.cascade.hides_nothing

    def hiding(self, element: Element) -> Hiding:
        if self._inherited and element in self._inherited:
            return self._inherited[element]
        shape = (element.tag, element.get("class"), *element.keys())
        if shape in self._harmless:
            return _SHOWN
        style, is_marked = element.get("style"), element.get("hidden") is not None
        is_marked = is_marked or (element.tag == "dialog" and element.get("open") is None)
        may_match = self._has_rules and self.cascade.may_hide(element)
        if not (may_match or is_marked or (style and _MAY_HIDE.search(style))):
            if style is None and not (self._has_rules and "id" in shape[2:]):
                self._harmless.add(shape)
            return Hiding.NONE
        inline = _inline_effects(style) if style and MAY_MATTER.search(style) else ()
        verdicts = self.cascade.ways(element, _BY_DEFAULT if is_marked else (), inline)
        ways = {way for way, hides in verdicts.items() if hides}
        if not ways or Way.DISPLAY in ways:
            return Hiding.REMOVED if ways else Hiding.NONE
        if Way.CLIPPING in ways:
            return Hiding.UNSEEN
        inner = list(islice(element.iterdescendants("*"), _DESCENDANTS_LOOKED_AT))
        if Way.VISIBILITY not in ways:
            # Its children have a size of their own, or nothing would be left to see.
            return Hiding.OWN_TEXT if inner else Hiding.UNSEEN
        # A part with blocks in it waits to be faded in when the reader scrolls to it.
        is_by_sheet = not any(each.way is Way.VISIBILITY for each in inline)
        if is_by_sheet and any(_BLOCK.fullmatch(str(each.tag)) for each in inner):
            return Hiding.NONE
        return self._hand_down(element, set(filter(self._is_made_visible, inner)))

    def _hand_down(self, invisible: Element, visible: set[Element]) -> Hiding:
        """Marks an invisible element's descendants too, down to those that are visible again."""
        around = {outer for each in visible for outer in each.iterancestors()}
        if invisible not in around:
            return Hiding.UNSEEN
        for child in invisible.iterchildren("*"):
            if child not in visible and self.hiding(child) <= Hiding.NONE:
                self._inherited[child] = self._hand_down(child, visible)
        return Hiding.OWN_TEXT

    def background(self, element: Element) -> str | None:
        """The address of the picture that a sheet gives it."""
        return self.cascade.background(element) if self.own or self.linked else None

    def _is_made_visible(self, element: Element) -> bool:
        inline = _inline_effects(element.get("style", ""))
        return not self.cascade.ways(element, _INHERITED, inline)[Way.VISIBILITY]


Styles: TypeAlias = ComputedStyles | SheetStyles


def _inline_effects(style: str) -> tuple[Effect, ...]:
    from rowpick.document.styles.sheets import inline_effects  # Slow to import.

    return inline_effects(style)
