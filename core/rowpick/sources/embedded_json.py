"""JSON inside a page's scripts."""

import re
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element, Json
from rowpick.document.parsing.json_text import json_in
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.selectors import select
from rowpick.document.selecting.xpath import xpath_string

_ASSIGNMENT = re.compile(r"[\w$.]{2,}\s*=\s*(?=[\[{])")
_SHORTEST = 40
_MOST_ASSIGNMENTS = 30


def embedded_json(document: Document) -> Iterator[tuple[str, Json]]:
    """Yields each piece of JSON, with the selector that a JSONPath can follow to read it."""
    for script in document.root.iter("script"):
        text = script.text or ""
        if len(text) < _SHORTEST:
            continue
        first = json_in(text)
        if first is not None:
            yield _selector_of(script, document), first.value
        for found in islice(_ASSIGNMENT.finditer(text), _MOST_ASSIGNMENTS):
            data = json_in(text[found.end() :])
            if data is not None and (first is None or data.value != first.value):
                marker = xpath_string(found[0].rstrip())
                yield f"substring-after(//script[contains(., {marker})], {marker})", data.value


def _selector_of(script: Element, document: Document) -> str:
    attributes = [(name, script.get(name)) for name in ("id", "type")]
    named = [f"script[{name}={css_string(value)}]" for name, value in attributes if value]
    opening = re.match(r"\s*([^\[{]{3,60}=|\W{1,3}\w+\W)?", script.text or "")
    if opening and opening[1]:
        named.append(f"//script[contains(., {xpath_string(opening[1])})]")
    unique = (each for each in named if select(each, document) == [script])
    return next(unique, named[0] if named else "script")
