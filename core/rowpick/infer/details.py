"""The best selectors for one value of a page, which must hold on other pages like it."""

from collections.abc import Collection, Sequence

from rowpick.document.nodes import Document
from rowpick.document.selectors import select
from rowpick.infer.candidates import Candidate, Ways
from rowpick.infer.cells import first_match
from rowpick.infer.likeness import likeness, portrait
from rowpick.infer.survey import survey_of
from rowpick.infer.tree import Content

_LABEL_USED_TWICE = 1.0
_SIBLING_WEIGHT = 12
"""What other pages show outweighs any guess from this one."""


def rank_on_page(
    document: Document,
    node: Content,
    siblings: Sequence[Document] = (),
    *,
    most: int = 1,
    alone: bool = False,
) -> list[str]:
    """Selectors whose first match is the node, best first; with `alone`, whose only match is."""
    wanted = 20 if siblings else most
    working: list[Candidate] = []
    for candidate in Ways(survey_of(document), in_row=False).candidates(document.root, node):
        if len(working) >= wanted and candidate.risk >= working[wanted - 1].risk:
            break
        matches = select(candidate.selector, document)
        if (matches if alone else matches[:1]) == [node]:
            is_repeated = len(matches) > 1 and "following-sibling" in candidate.selector
            working.append(
                Candidate(candidate.selector, candidate.risk + _LABEL_USED_TWICE * is_repeated)
            )
            working.sort(key=lambda each: each.risk)
    if siblings:
        working.sort(
            key=lambda each: each.risk - _SIBLING_WEIGHT * _fit(each, node, document, siblings)
        )
    return [candidate.selector for candidate in working[:most]]


def _fit(
    candidate: Candidate, node: Content, document: Document, siblings: Collection[Document]
) -> float:
    """From -1 where it finds other things on the sibling pages, to 1 where it finds the like."""
    model = portrait(node, document.root)
    total = 0.0
    for sibling in siblings:
        if (found := first_match(candidate.selector, sibling)) is not None:
            total += min(2 * (likeness(model, portrait(found, sibling.root)) - 0.55), 0.7)
    return total / len(siblings)
