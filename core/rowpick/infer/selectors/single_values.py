"""The best selectors for one value of a page, which must hold on other pages like it."""

from collections.abc import Sequence
from functools import cache, partial

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import Content, tree_nodes
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import Fingerprint, cell_similarity, cell_worth, fingerprint
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.candidates import Candidate, CandidateFinder

_WEIGHTS = WEIGHTS["points.single_value"]
_TRIED_ON_SIBLINGS = 20


def choose_on_page(document: Document, node: Content, siblings: Sequence[Document]) -> list[str]:
    """Give the best selector and, after one that rests on a label, one that rests on a name.

    A label may be reworded ("Price", "Sale price"). The second selector cannot give another
    field's value, because it names this field and nothing else on the page has that name.
    """
    best = rank_on_page(document, node, siblings)
    for each in candidates_on_page(document, node) if best and _is_by_label(best[0]) else ():
        is_safe = each.is_specific and each.risk < THRESHOLDS.lasting_name
        is_other_kind = not _is_by_label(each.selector)
        if is_safe and is_other_kind and select(each.selector, document) == [node]:
            return [*best, each.selector]
    return best


def rank_on_page(
    document: Document, node: Content, siblings: Sequence[Document] = (), *, most: int = 1
) -> list[str]:
    """Give selectors whose first match is the node, best first. `siblings` share its template."""
    wanted = _TRIED_ON_SIBLINGS if siblings else most
    working: dict[Candidate, dict[str, float]] = {}
    for candidate in candidates_on_page(document, node):
        scores = sorted(map(_WEIGHTS.score, working.values()), reverse=True)
        if len(scores) >= wanted and _WEIGHTS.risk * candidate.risk <= scores[wanted - 1]:
            break
        matches = select(candidate.selector, document)
        if matches[:1] == [node]:
            is_repeated = len(matches) > 1 and _is_by_label(candidate.selector)
            features = {"risk": candidate.risk, "label_used_twice": is_repeated}
            working[candidate] = {**features, "sibling_pages": 0}

    for sibling in siblings:
        # Most candidates find the same node.
        worth = cache(partial(_worth, fingerprint(node, document.root), sibling))
        for candidate, features in working.items():
            found = first_match(candidate.selector, sibling)
            features["sibling_pages"] += worth(found) / len(siblings)
    ranked = _WEIGHTS.rank(working, working.__getitem__, "Value's selector")
    return [each.selector for each in ranked][:most]


def only_selector(document: Document, node: Content) -> str | None:
    """Give the safest selector that matches nothing but the node."""
    selectors = (each.selector for each in candidates_on_page(document, node))
    return next((each for each in selectors if select(each, document) == [node]), None)


def first_match(selector: str, start: Document | Element) -> TreeNode | None:
    return next(iter(tree_nodes(select(selector, start)[:1])), None)


def candidates_on_page(document: Document, node: Content) -> list[Candidate]:
    return CandidateFinder(index_of(document), in_row=False).candidates(document.root, node)


def _is_by_label(selector: str) -> bool:
    return "following-sibling::" in selector


def _worth(model: Fingerprint, sibling: Document, found: TreeNode | None) -> float:
    """Give over 0 for the model's like in the sibling page, and less for another thing."""
    if found is None:
        return 0
    similarity = cell_similarity(model, fingerprint(found, sibling.root))
    return min(cell_worth(similarity), THRESHOLDS.best_on_sibling)
