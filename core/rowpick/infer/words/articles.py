"""What marks the parts in and around an article that are not its text."""

import re

# fmt: off
INSERT_WORDS = frozenset({
    "ad", "ads", "advert", "advertisement", "bio", "breadcrumb", "breadcrumbs", "comment",
    "comments", "disqus", "newsletter", "pager", "pagination", "promo", "recommendations",
    "recommended", "related", "relatedposts", "replies", "respond", "share", "sharedaddy",
    "sharing", "sidebar", "signup", "social", "sponsored", "subscribe", "tags", "toc",
})
# fmt: on
INSERT_TAGS = frozenset({"nav", "footer", "form", "button", "dialog", "h1"})
LEADS_ELSEWHERE = re.compile(
    r"\W*(related|recommended|read (more|also|next)|see also|more (from|on|stories|like)|share"
    r"|you (may|might) also|also read)\b",
    re.IGNORECASE,
)
COMMENTS_HEADING = re.compile(r"(\d+ )?(comments?|replies|responses)( \(\d+\))?", re.IGNORECASE)
