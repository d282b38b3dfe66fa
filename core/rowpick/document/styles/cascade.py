"""Which of some style sheets' rules win on an element."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from rowpick.document.nodes import Element
from rowpick.document.selecting.css import css_as_predicate
from rowpick.document.styles.effects import Effect, Way
from rowpick.document.styles.sheets import Rule, parse_sheet

_ANY = "*"
_RAREST_FIRST = "#.["


class _OrderedRule(NamedTuple):
    rule: Rule
    order: int


class Cascade:
    """Finds the rules of some sheets that match an element, and ranks them as a browser does."""

    def __init__(self, sheets: Sequence[str]) -> None:
        parsed = list(map(parse_sheet, sheets))
        self.layers = list(dict.fromkeys(layer for sheet in parsed for layer in sheet.layers))
        self.rules = [rule for sheet in parsed for rule in sheet.rules]
        # Each rule is filed under one name that its element must have, as browsers do it.
        self._hiding: dict[str, list[_OrderedRule]] = {}
        self._showing: dict[str, list[_OrderedRule]] = {}
        for order, rule in enumerate(self.rules):
            index = self._hiding if rule.effect.hides else self._showing
            index.setdefault(_rarest(rule.compounds[-1]), []).append(_OrderedRule(rule, order))
        self.hides_nothing = not self._hiding

    def may_hide(self, element: Element) -> bool:
        """Whether a hiding rule could match it by its own names, wherever it stands."""
        names = names_of(element)
        for name in self._hiding.keys() & names:
            if any(names.issuperset(entry.rule.compounds[-1]) for entry in self._hiding[name]):
                return True
        return False

    def ways(
        self, element: Element, weakest: Sequence[Effect], inline: Sequence[Effect]
    ) -> dict[Way, bool]:
        """Whether each way hides it. `weakest` is the browser's own style for it."""
        names = names_of(element)
        found = list(self._matching(self._hiding, names, element))
        if not (found or weakest or inline):
            return {}
        found += self._matching(self._showing, names, element)
        ranked = [each.rule.effect for each in sorted(found, key=self._strength)]
        ranked = sorted((*weakest, *ranked, *inline), key=lambda effect: effect.is_important)
        return {effect.way: effect.hides for effect in ranked}

    def background(self, element: Element) -> str | None:
        found = self._matching(self._showing, names_of(element), element)
        ranked = sorted((each for each in found if each.rule.effect.picture), key=self._strength)
        return ranked[-1].rule.effect.picture if ranked else None

    def rules_on(self, element: Element) -> list[Rule]:
        names = names_of(element)
        indexes = (self._hiding, self._showing)
        return [each.rule for index in indexes for each in self._matching(index, names, element)]

    def layer_of(self, rule: Rule) -> int:
        return len(self.layers) if rule.layer is None else self.layers.index(rule.layer)

    def _matching(
        self, index: dict[str, list[_OrderedRule]], names: set[str], element: Element
    ) -> Iterator[_OrderedRule]:
        for name in index.keys() & names:
            for entry in index[name]:
                rule = entry.rule
                if rule.selector == name or (
                    names.issuperset(rule.compounds[-1]) and _compiled(rule.selector)[0](element)
                ):
                    yield entry

    def _strength(self, entry: _OrderedRule) -> tuple[int, tuple[int, int, int], int]:
        layer = self.layer_of(entry.rule) * (-1 if entry.rule.effect.is_important else 1)
        return layer, _compiled(entry.rule.selector)[1], entry.order


@lru_cache(maxsize=128)
def cascade_of(sheets: tuple[str, ...]) -> Cascade:
    return Cascade(sheets)


def names_of(element: Element) -> set[str]:
    """The element's tag, id, classes and attributes, spelled as in a rule's compounds."""
    names = {_ANY, str(element.tag)}
    for name, value in element.items():
        names.add(f"[{name}")
        if name == "class":
            names.update(f".{each}" for each in value.split())
        elif name == "id":
            names.add(f"#{value}")
    return names


def _rarest(names: tuple[str, ...]) -> str:
    return min(names, key=lambda name: (_RAREST_FIRST + name[0]).index(name[0]), default=_ANY)


@lru_cache(maxsize=8192)
def _compiled(selector: str) -> tuple[Callable[[Element], object], tuple[int, int, int]]:
    """A test and its specificity. A selector that cannot be read matches nothing."""
    if (found := css_as_predicate(selector)) is None:
        return (lambda _: False), (0, 0, 0)
    return etree.XPath(f"boolean({found[0]})", regexp=False), found[1]
