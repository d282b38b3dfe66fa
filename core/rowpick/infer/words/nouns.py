"""Nouns for what a page lists. They are English, as most classes and declared types are."""

import re

from rowpick.infer.words.fields import VAGUE_WORDS

# fmt: off
USUAL_NOUNS = frozenset({
    "album", "answer", "article", "author", "book", "brand", "category", "comment", "company",
    "course", "discussion", "document", "episode", "event", "film", "forum", "game", "hotel", "job",
    "member", "movie", "offer", "photo", "post", "product", "project", "property",
    "question", "quote", "recipe", "restaurant", "review", "story", "tag", "thread", "topic",
    "user", "video",
})
# fmt: on
# These say how rows are shown, and not what they are.
NO_NOUNS = VAGUE_WORDS | {"blog", "column", "group", "page", "slide", "table", "tile", "widget"}
_SAME_IN_BOTH = re.compile(r"(news|series|species|is)$")


def singular(word: str) -> str:
    if _SAME_IN_BOTH.search(word) or word.endswith(("ss", "us")):
        return word
    if re.search(r"(?<!^.)(?<!mov)(?<!cook)ies$", word):
        return word.removesuffix("ies") + "y"
    return word[:-2] if re.search(r"(ss|x|ch|sh)es$", word) else word.removesuffix("s")


def plural(word: str) -> str:
    if _SAME_IN_BOTH.search(word):
        return word
    if re.search(r"[^aeiou]y$", word):
        return word.removesuffix("y") + "ies"
    return word + ("es" if re.search(r"(s|x|ch|sh)$", word) else "s")
