"""Telling a page's main part from its boilerplate: menus, sidebars and footers."""

from functools import lru_cache

from rowpick.document.nodes import Element
from rowpick.document.tree import lineage
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.words import words_of
from rowpick.infer.words.boilerplate import BOILERPLATE_ROLES, BOILERPLATE_TAGS, BOILERPLATE_WORDS

_PROMINENCE = WEIGHTS["points.prominence"]


def prominence(index: PageIndex, element: Element) -> float:
    """Give points for standing in the page's main part, and take more for its boilerplate."""
    in_main = by_tag = by_class = False
    for each in lineage(element):
        if in_main := each.tag == "main" or each.get("role") == "main":
            break
        if each.tag in BOILERPLATE_TAGS or each.get("role") in BOILERPLATE_ROLES:
            by_tag = by_tag or not _holds_the_page(index, each)
        elif _names_boilerplate(stable_classes(each), each.get("id", "")):
            by_class = by_class or not _holds_the_page(index, each)
    where = {"in_boilerplate_tag": by_tag, "in_boilerplate_class": by_class and not by_tag}
    return _PROMINENCE.score({"in_main": in_main, **where})


@lru_cache(maxsize=4096)
def _names_boilerplate(classes: frozenset[str], id_: str) -> bool:
    return not BOILERPLATE_WORDS.isdisjoint(words_of(" ".join((*classes, id_))))


def _holds_the_page(index: PageIndex, element: Element) -> bool:
    """Whether it is a wrapper, such as `layout-sidebar`, that is only named after a part of it."""
    if element.tag in ("html", "body"):
        return True
    has_main = next(element.iter("h1", "main"), None) is not None
    return has_main and index.size(element) > THRESHOLDS.large_part * index.size(index.root)
