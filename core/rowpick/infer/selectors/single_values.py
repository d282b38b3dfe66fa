"""The best selectors for one value of a page, which must hold on other pages like it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rowpick.document.nodes import Document
from rowpick.document.selectors import select
from rowpick.document.tree import Content
from rowpick.infer.fields.cell_selectors import first_match
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import ALIKE, fingerprint, likeness
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder

_LABEL_USED_TWICE = 1.0
_TRIED_ON_SIBLINGS = 20
_SIBLING_WEIGHT = 12
"""What other pages show outweighs any guess from this one."""


def choose_on_page(document: Document, node: Content, siblings: Sequence[Document]) -> list[str]:
    """The best selector and, after one that rests on a label, one that rests on a name.

    A label may be reworded ("Price", "Sale price"). The second selector cannot give another
    field's value, because it names this field and nothing else on the page has that name.
    """
    ranked = _ranked(document, node, siblings, most=1)
    if ranked and _is_by_label(ranked[0]):
        for each in CandidateFinder(index_of(document), in_row=False).candidates(
            document.root, node
        ):
            is_safe = each.is_specific and each.risk < 1.5 and not _is_by_label(each)
            if is_safe and select(each.selector, document) == [node]:
                return [ranked[0].selector, each.selector]
    return [each.selector for each in ranked]


def rank_on_page(
    document: Document, node: Content, siblings: Sequence[Document] = (), *, most: int = 1
) -> list[str]:
    """Selectors whose first match is the node, best first."""
    return [each.selector for each in _ranked(document, node, siblings, most)]


def only_selector(document: Document, node: Content) -> str | None:
    """The best selector that matches nothing but the node."""
    candidates = CandidateFinder(index_of(document), in_row=False).candidates(document.root, node)
    return next((e.selector for e in candidates if select(e.selector, document) == [node]), None)


def _ranked(
    document: Document, node: Content, siblings: Sequence[Document], most: int
) -> list[Candidate]:
    wanted = _TRIED_ON_SIBLINGS if siblings else most
    working: list[Candidate] = []
    for candidate in CandidateFinder(index_of(document), in_row=False).candidates(
        document.root, node
    ):
        if len(working) >= wanted and candidate.risk >= working[wanted - 1].risk:
            break
        matches = select(candidate.selector, document)
        if matches[:1] == [node]:
            is_repeated = len(matches) > 1 and _is_by_label(candidate)
            working.append(
                replace(candidate, risk=candidate.risk + _LABEL_USED_TWICE * is_repeated)
            )
            working.sort(key=lambda each: each.risk)
    if siblings:
        working.sort(key=lambda e: e.risk - _SIBLING_WEIGHT * _fit(e, node, document, siblings))
    return working[:most]


def _is_by_label(candidate: Candidate) -> bool:
    return "following-sibling::" in candidate.selector


def _fit(
    candidate: Candidate, node: Content, document: Document, siblings: Collection[Document]
) -> float:
    """From -1 where it finds other things on the sibling pages, to 1 where it finds the like."""
    model = fingerprint(node, document.root)
    total = 0.0
    for sibling in siblings:
        if (found := first_match(candidate.selector, sibling)) is not None:
            total += min(2 * (likeness(model, fingerprint(found, sibling.root)) - ALIKE), 0.7)
    return total / len(siblings)
