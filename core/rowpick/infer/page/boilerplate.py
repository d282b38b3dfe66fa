"""The parts that every page of a site has: menus, sidebars, footers."""

from rowpick.document.nodes import Element
from rowpick.document.tree import lineage
from rowpick.infer.page.class_names import words_of
from rowpick.infer.page.index import PageIndex, stable_classes

_TAGS = frozenset({"nav", "footer", "aside", "header", "dialog"})
# fmt: off
_ROLES = frozenset({
    "banner", "complementary", "contentinfo", "dialog", "menu", "menubar", "navigation", "tablist",
})
_WORDS = frozenset({
    "accordion", "breadcrumb", "breadcrumbs", "carousel", "cookie", "drawer", "dropdown", "facet",
    "facets", "faq", "faqs", "filter", "filters", "flexslider", "footer", "megamenu", "menu",
    "modal", "nav", "navbar", "navi", "navigation", "pager", "pagination", "popular", "recently",
    "recommendations", "recommended", "related", "share", "sidebar", "slider", "slides", "social",
    "submenu", "swiper", "testimonials", "ticker",
})
# fmt: on


def prominence(index: PageIndex, element: Element) -> float:
    """More than 1 in the page's main part, and much less in its furniture."""
    factor = 1.0
    for each in lineage(element):
        if each.tag == "main" or each.get("role") == "main":
            return 1.3 * factor
        if each.tag in _TAGS or each.get("role") in _ROLES:
            factor = min(factor, 1 if _holds_the_page(index, each) else 0.15)
        elif not _WORDS.isdisjoint(words_of(" ".join((*stable_classes(each), each.get("id", ""))))):
            factor = min(factor, 1 if _holds_the_page(index, each) else 0.35)
    return factor


def _holds_the_page(index: PageIndex, element: Element) -> bool:
    """As a wrapper called `layout-sidebar` does, which is named after a part of it."""
    if element.tag in ("html", "body"):
        return True
    heading = next(element.iter("h1", "main"), None)
    return heading is not None and index.size(element) > 0.4 * index.size(index.root)
