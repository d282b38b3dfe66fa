"""Words that name a field on many sites: in a class, in a label, or in the value itself."""

import re

# fmt: off
FIELD_WORDS = frozenset({
    "address", "author", "availability", "badge", "brand", "category", "city", "code", "comments",
    "company", "country", "date", "description", "discount", "duration", "email", "employer",
    "genre", "language", "location", "name", "phone", "price", "publisher", "rank", "rating",
    "reviews", "salary", "score", "size", "sku", "source", "status", "stock", "subtitle",
    "summary", "tag", "tags", "time", "title", "type", "venue", "views", "votes", "year",
})
SYNONYMS = {
    "byline": "author", "desc": "description", "excerpt": "summary", "heading": "title",
    "headline": "title", "snippet": "summary", "teaser": "summary", "tel": "phone",
    "telephone": "phone", "vendor": "brand",
}
LABEL_WORDS = FIELD_WORDS | frozenset(SYNONYMS) | {
    "about", "age", "area", "autor", "auteur", "born", "by", "calories", "capacity", "cast",
    "color", "colour", "condition", "contact", "cook", "cost", "cuisine", "deadline", "details",
    "developer", "dimensions", "directed", "direction", "director", "engine", "fax", "feature",
    "format", "founded", "fuel", "height", "hours", "ingredient", "ingrediente", "ingredienti",
    "ingrédient", "instruction", "isbn", "length", "manufacturer", "material", "method",
    "mileage", "model", "msrp", "overview", "owner", "pages", "position", "posted", "precio",
    "preis", "prep", "preparation", "preparación", "préparation", "prix", "published", "release",
    "released", "runtime", "serves", "serving", "specification", "steps", "synopsis", "team",
    "total", "updated", "version", "website", "weight", "width", "written", "yield",
    "zubereitung", "zutaten",
}
# As names, these fit a dozen different things on one page.
VAGUE_WORDS = frozenset({
    "block", "body", "box", "btn", "button", "card", "cell", "col", "container", "content", "copy",
    "data", "default", "detail", "details", "entry", "field", "header", "info", "inner", "item",
    "js", "label", "line", "link", "list", "main", "meta", "module", "normal", "panel", "primary",
    "result", "row", "secondary", "section", "text", "txt", "val", "value", "wrap", "wrapper",
})
# Fields that a page may mark up in parts, and a person reads as one.
FIELDS_WITH_PARTS = frozenset({
    "address", "author", "date", "description", "duration", "location", "name", "price", "rating",
    "salary", "summary", "time", "title", "venue",
})
# fmt: on
# Words of a title that are as likely to be the template's as the item's.
TEMPLATE_WORDS = (
    LABEL_WORDS
    | VAGUE_WORDS
    | {"article", "book", "image", "movie", "news", "page", "post", "product", "recipe", "review"}
)
LABEL_CLASS = re.compile(r"label|lbl|key|term|legend|(attr|spec|prop|field).*(name|title)", re.I)
# Labels that pages put in the plural where an item has several.
PLURAL_LABEL = re.compile(
    r"(actor|artist|author|categor|cuisine|designer|developer|director|editor|genre|illustrator"
    r"|language|location|narrator|platform|position|producer|publisher|speaker|star|tag|writer)"
    r"(y|ies|s?)(\s*:?)",
    re.IGNORECASE,
)
TITLE_NAME = re.compile("title|name|headline|titel|titre|titulo", re.IGNORECASE)
BADGE_CLASS = re.compile("badge|ribbon|sticker|flash|sale|sold.?out|(?<![a-z])new", re.IGNORECASE)
FORMER_PRICE = re.compile(r"(?<![a-z])(old|was|compare|strike|crossed|line-through)", re.I)
SALE_PRICE = re.compile("sale|special|discount|reduced", re.IGNORECASE)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
_MONEY = r"([$€£¥₹₽₩]|USD|EUR|GBP|CHF|kr|zł|Kč)"
VALUE_LOOKS = {
    "price": rf"\D{{0,8}}{_MONEY}\s?\d[\d.,\s]*\D{{0,8}}|\d[\d.,\s]*{_MONEY}\.?",
    "date": rf".{{0,12}}(\d{{4}}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{{2,4}}|\b{_MONTH} \d\d?\b"
    rf"|\d\w{{0,3}} {_MONTH}( |$)|\d \w+ ago).{{0,20}}",
    "email": r"\S+@\S+\.\w+",
    "phone": r"[+(0][\d\s()./-]{8,}",
    "time": r"\d\d?:\d\d( ?[ap]\.?m\.?)?",
    "percent": r"[-+]?[\d.,]+ ?%",
}
PRICE_OR_DATE = re.compile(
    rf"{_MONEY}\s?\d|\d\s?{_MONEY}|\d[-./年]\d\d?[-./月]\d|\d:\d\d|\d \w+ ago"
    rf"|\b{_MONTH} \d|\d \w+,? (19|20)\d\d",
    re.IGNORECASE,
)
IDENTIFIER = re.compile(
    r"(^|_)(id|sku|code|ref|isbn|ean|gtin|zip|postcode|postal|phone|telephone|fax|docket|no|mobile|tel|version)($|_)",
    re.I,
)
LINK_SECTION = re.compile(r"\b(category|tag|author|brand|genre|topic|user|company)s?\b")
LINK_TO_PERSON = re.compile(r"/(members?|profiles?|u)[/.]|/@")


def is_label_word(word: str) -> bool:
    return word in LABEL_WORDS or word.removesuffix("s") in LABEL_WORDS
