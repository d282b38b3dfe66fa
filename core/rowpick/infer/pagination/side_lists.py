"""Telling a list beside the page's content from the one that the page's pager turns."""

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage
from rowpick.recipe.model import PageType

_SIDE_TAGS = ("aside", "nav", "footer")
_SIDE_ROLES = ("complementary", "navigation", "contentinfo")


def turns_another_list(control: Element, page: PageType, document: Document) -> bool:
    """Whether all the rows lie in one sidebar, menu or footer, and the control in `main`."""
    selector = page.rows or page.table
    rows = select(selector, document) if selector else []
    if not rows or not isinstance(first := rows[0], Element):
        return False
    sides = (
        e for e in first.iterancestors() if e.tag in _SIDE_TAGS or e.get("role") in _SIDE_ROLES
    )
    side, last = next(sides, None), rows[-1]
    if side is None or not isinstance(last, Element) or side not in lineage(last):
        return False
    # Results may stand in a sidebar beside a map. Then no main part has the pager to itself.
    around = document.root.iter("main") if control.tag == "link" else lineage(control)
    mains = (each for each in around if "main" in (each.tag, each.get("role")))
    main = next(mains, None)
    return main is not None and main not in lineage(side)
