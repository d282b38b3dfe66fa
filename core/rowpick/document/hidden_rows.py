"""Telling a hidden row that repeats a shown one, as for phones, from one in a closed tab."""

from collections.abc import Sequence
from typing import NamedTuple

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Element, Node
from rowpick.document.styles.hiding import Hiding
from rowpick.document.visible_text import collapse

# A text that more rows have cannot be what tells one of them.
_MOST_ROWS_WITH_A_TEXT = 50


class _Gist(NamedTuple):
    """What a row says and where it leads, whatever its markup."""

    texts: frozenset[str]
    links: frozenset[str]


def hidden_copies(rows: Sequence[Node]) -> set[Node]:
    elements = [each for each in rows if isinstance(each, Element)]
    hidden = _hidden_among(elements) if len(elements) > 1 else set()
    if not hidden or len(hidden) == len(elements):
        return set()
    shown_with_text: dict[str, list[_Gist]] = {}
    for gist in map(_gist, set(elements) - hidden):
        for text in gist.texts or gist.links:
            shown_with_text.setdefault(text, []).append(gist)

    def is_copy(gist: _Gist) -> bool:
        for text in gist.texts or gist.links:
            shown = shown_with_text.get(text, ())
            if len(shown) <= _MOST_ROWS_WITH_A_TEXT and any(_agree(gist, each) for each in shown):
                return True
        return not any(gist)

    return {each for each in hidden if is_copy(_gist(each))}


def _hidden_among(elements: list[Element]) -> set[Element]:
    hiding = styles_of(elements[0]).hiding
    # What hides all of them alike is only waiting for a script.
    common = set(elements[0].iterancestors()) & set(elements[-1].iterancestors())
    known = dict.fromkeys(common, False)

    def is_in_hidden(element: Element) -> bool:
        passed = []
        for outer in element.iterancestors():
            if outer in known:
                break
            passed.append(outer)
        else:
            return False
        verdict = known[outer]
        for each in reversed(passed):
            known[each] = verdict = verdict or hiding(each) > Hiding.NONE
        return verdict

    return {each for each in elements if hiding(each) > Hiding.NONE or is_in_hidden(each)}


def _gist(row: Element) -> _Gist:
    links = (each.get("href") or each.get("src") or "#" for each in row.iter("a", "img"))
    texts = frozenset(filter(None, map(collapse, row.itertext("*"))))
    return _Gist(texts, frozenset(link for link in links if not link.startswith("#")))


def _agree(one: _Gist, other: _Gist) -> bool:
    """A copy may be shorter or longer. With other links, it is of another item."""
    if one.links and other.links:
        has_its_links = one.links <= other.links or other.links <= one.links
        shared = len(one.texts & other.texts)
        return has_its_links and 2 * shared >= min(len(one.texts), len(other.texts))
    return one.texts <= other.texts or other.texts <= one.texts
