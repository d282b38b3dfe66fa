"""Words that name a field on many sites, in a class or in a label."""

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
# fmt: on


def is_label_word(word: str) -> bool:
    return word in LABEL_WORDS or word.removesuffix("s") in LABEL_WORDS
