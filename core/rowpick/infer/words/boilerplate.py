"""What marks the parts of a page, a list or a row that are not its content."""

import re

# fmt: off
BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "header", "dialog"})
BOILERPLATE_ROLES = frozenset({
    "banner", "complementary", "contentinfo", "dialog", "menu", "menubar", "navigation", "tablist",
})
BOILERPLATE_WORDS = frozenset({
    "accordion", "breadcrumb", "breadcrumbs", "carousel", "cookie", "drawer", "dropdown", "facet",
    "facets", "faq", "faqs", "filter", "filters", "flexslider", "footer", "megamenu", "menu",
    "modal", "nav", "navbar", "navi", "navigation", "pager", "pagination", "popular", "recently",
    "recommendations", "recommended", "related", "share", "sidebar", "slider", "slides", "social",
    "submenu", "swiper", "testimonials", "ticker",
})
# fmt: on
ANOTHER_LIST = re.compile(
    r"related|recommend|also|similar|recently|popular|most |trending|best.?sell|sponsor", re.I
)
NO_ITEM = re.compile(
    r"(?<![a-z])(ads?|advert\w*|sponsor\w*|promo|banner|billboard|newsletter|cta|placeholder|skeleton"
    r"|template|clone[d]?|duplicate|head(er|ing)?|separator|divider)(?![a-z])",
    re.IGNORECASE,
)
LEADS_ON = re.compile(
    r"\W*((load|show|view|see|read|browse) (more|all)|more|older|next)( \w+){0,2}\W*", re.IGNORECASE
)
CALL_TO_ACTION = re.compile(
    r"\W*(read more|continue reading|more\W*$|add to |buy now|quick ?(view|shop)|choose options"
    r"|select options|view (details|product|more)|learn more|notify me|compare\W*$)",
    re.IGNORECASE,
)
ACTION_LINK = re.compile(
    r"share|intent/|pin/create|add.?to|cart|basket|wishlist|compare|log.?in|sign.?in|vote|hide"
    r"|mailto:\?|whatsapp:",
    re.IGNORECASE,
)
JOINING_WORDS = frozenset({"and", "for", "not", "the", "with"})
