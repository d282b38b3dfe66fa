"""What a list's rows are, in one word: a post, a product, a category."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import HEADINGS, lineage, spread, text_of
from rowpick.infer.page.class_names import NameRole, role_of, stable_classes
from rowpick.infer.words import words_of
from rowpick.infer.words.nouns import NO_NOUNS, USUAL_NOUNS, plural, singular

_ROWS_READ = 6
_SURE, _HINT = 2, 1


def noun_of_rows(rows: Sequence[Element], document: Document) -> str | None:
    """Give the singular that the rows' declared type, links, classes and heading agree on most.

    Classes and addresses are full of words that only a programmer knows. So a word counts only if
    it is declared, is a usual one for rows, or stands in a heading or the title of an English page.
    """
    if not (sample := spread(list(rows), _ROWS_READ)):
        return None
    declared, heading = _declared(sample[0]), words_of(_heading_over(sample[0]))
    holders = [[*stable_classes(e), e.get("id", "")] for e in islice(sample[0].iterancestors(), 2)]
    signs = [
        (declared, _SURE + _HINT),
        (_in_links(sample), _SURE),
        *((words_of(name), _SURE) for name in _shared_classes(sample)),
        ([word for word in heading[-1:] if len(heading) < 3 and _is_plural(word)], _SURE),
        *((words_of(" ".join(sorted(names))), _HINT) for names in holders),
    ]
    titles = (text_of(each) for each in islice(document.root.iter("title", "h1"), 2))
    is_english = (document.language or "en").lower().startswith("en")
    said = [word for word in (*heading, *words_of(" ".join(titles))) if _is_plural(word)]
    known = USUAL_NOUNS.union(declared, map(singular, said if is_english else ())) - NO_NOUNS
    votes = Counter[str]()
    for words, weight in signs:
        for noun in dict.fromkeys(map(singular, words)):
            if noun in known and noun.isalpha():
                votes[noun] += weight
    return next((noun for noun, _ in votes.most_common(1)), None)


def _is_plural(word: str) -> bool:
    return singular(word) != word and plural(singular(word)) == word


def _declared(row: Element) -> list[str]:
    """The "Posting" of schema.org's "JobPosting" says less than its "Job"."""
    kind = re.split("[/:#]", row.get("itemtype") or row.get("typeof") or "")[-1]
    return words_of(kind)[:1]


def _in_links(rows: Sequence[Element]) -> list[str]:
    """Give the last folder that the rows' links have in common, as in /shop/product/12."""
    links = (next(row.iter("a"), None) for row in rows)
    addresses = {link.get("href", "") for link in links if link is not None}
    paths = [re.split("[/?=&]", each.rpartition("//")[2])[1:] for each in addresses]
    shared = []
    for steps in zip(*paths, strict=False) if len(paths) > 1 else ():
        if len(set(steps)) > 1:
            break
        shared.append(steps[0].removesuffix("_id"))
    return [each.lower() for each in shared[-1:]]


def _shared_classes(rows: Sequence[Element]) -> list[str]:
    shared = frozenset.intersection(*map(stable_classes, rows))
    return sorted(name for name in shared if role_of(name) is NameRole.MEANINGFUL)


def _heading_over(row: Element) -> str:
    """Give the heading or caption that stands just before the row, or before what holds it."""
    for element in islice(lineage(row), 4):
        before = next(element.itersiblings("*", preceding=True), None)
        if before is not None:
            is_heading = before.tag in HEADINGS or before.tag == "caption"
            if is_heading or before.tag not in ("thead", "tr"):
                return text_of(before) if is_heading else ""
    return ""
