"""The names in JSON-LD and Open Graph that are not about a page's own item."""

import re

ABOUT_THE_SITE = re.compile(r"BreadcrumbList|ItemList|Web(Site|Page)|Image.*|.*Navigation.*")
OFTEN_THE_PUBLISHER = frozenset({"Organization", "NewsMediaOrganization", "Person", "VideoObject"})
NOT_THE_ITEMS_OWN = frozenset(
    {"review", "potentialAction", "mainEntityOfPage", "isPartOf", "logo", "breadcrumb", "sameAs"}
    | {"width", "height", "bestRating", "worstRating", "video", "hasVariant", "shippingDetails"}
)
SAYS_LITTLE_ALONE = frozenset({"name", "url", "value", "text", "description", "image"})
OPEN_GRAPH = re.compile(r"(og|product|article|book|music|video):(?!.*(width|height|secure|alt))")
SITE_WIDE = frozenset({"og:site_name", "og:type", "og:locale", "og:image:type"})
DECLARED_SYNONYMS = {
    "name": "title",
    "headline": "title",
    "published_time": "date_published",
    "modified_time": "date_modified",
    "rating_value": "rating",
    "thumbnail_url": "image",
}
# Of those who made or sell an item, only the name is about the item.
PEOPLE = frozenset({"author", "creator", "editor", "publisher", "seller"})
