"""The values that a page declares about itself, in JSON-LD and Open Graph."""

import json
import re
from collections.abc import Iterator

from rowpick.document.nodes import Data, Document, Json
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.selectors import Selector, select
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import read_cell
from rowpick.infer.words.metadata import (
    ABOUT_THE_SITE,
    NOT_THE_ITEMS_OWN,
    OFTEN_THE_PUBLISHER,
    OPEN_GRAPH,
    PEOPLE,
    SAYS_LITTLE_ALONE,
    SITE_WIDE,
)
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Field

_SCRIPTS = "script[type='application/ld+json']"
_MOST_VALUES = 24
_DEEPEST = 2


def propose_details(document: Document, taken: frozenset[str] = frozenset()) -> dict[str, Field]:
    """Give a field for each value that the page declares. None gets a name that is `taken`."""
    fields: dict[str, Field] = {}
    names: set[str] = set()
    declared: set[str] = set()
    for is_fallback, offers in enumerate((_linked_data(document), _open_graph(document))):
        for name, field in offers:
            value = as_text(read_cell(field, document, document).value)
            is_repeat = name in names or (is_fallback and value in declared)
            if name and value and not is_repeat and len(fields) < _MOST_VALUES:
                fields[free_name(name, (*taken, *fields))] = field
                names.add(name)
                declared.add(value)
    return fields


def _linked_data(document: Document) -> Iterator[tuple[str, Field]]:
    blocks = [each.value for each in select((_SCRIPTS, "$"), document) if isinstance(each, Data)]
    things = [thing for block in blocks for thing in _things(block)]
    main = max(things, key=lambda t: (_type(t) not in OFTEN_THE_PUBLISHER, len(t)), default=None)
    if main is None:
        return
    is_listed = isinstance(main["@type"], list)
    quoted = json.dumps(_type(main))
    test = f"[?@['@type'][?@ == {quoted}]]" if is_listed else f"[?@['@type'] == {quoted}]"
    for keys, path in _leaves(main, ()):
        yield _name(keys), Field(select=_chain(main, blocks, test, path))


def _chain(main: dict[str, Json], blocks: list[Json], test: str, path: str) -> Selector:
    """Finds the block by its type, since the order of blocks differs from page to page."""
    if not any(block is main for block in blocks):
        return (_SCRIPTS, f"$..{test}{path}")
    # A filter tests only members, so a block that is the thing itself is known by its text.
    scripts = f"""{_SCRIPTS}:contains('"{_type(main)}"')"""
    return (scripts, f"${path}")


def _things(block: Json) -> Iterator[dict[str, Json]]:
    """The typed objects at the top of a block, less those about the site as a whole."""
    members = block.get("@graph", [block]) if isinstance(block, dict) else block
    for member in members if isinstance(members, list) else [members]:
        for thing in (member, member.get("mainEntity")) if isinstance(member, dict) else ():
            if isinstance(thing, dict) and not ABOUT_THE_SITE.fullmatch(_type(thing) or "WebPage"):
                yield thing


def _type(thing: dict[str, Json]) -> str:
    declared = thing.get("@type")
    first = declared[0] if isinstance(declared, list) and declared else declared
    return first if isinstance(first, str) and re.fullmatch(r"[\w:/.]+", first) else ""


def _leaves(thing: dict[str, Json], keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    """The keys that lead to each plain value, and the same as JSONPath."""
    for key, value in thing.items():
        if not re.fullmatch(r"[A-Za-z]\w*", key) or key in NOT_THE_ITEMS_OWN:
            continue
        if key != "name" and not PEOPLE.isdisjoint(keys):
            continue
        is_list = isinstance(value, list)
        if isinstance(value, list):
            # The first of several steps or ingredients would pass for them all.
            value = value[0] if len(value) == 1 or (value and key in ("image", "offers")) else None
        if isinstance(value, dict) and len(keys) < _DEEPEST:
            for inner, path in _leaves(value, (*keys, key)):
                yield inner, f".{key}{'[0]' * is_list}{path}"
        elif isinstance(value, str | int | float):
            yield (*keys, key), f".{key}{'[0]' * is_list}"


def _name(keys: tuple[str, ...]) -> str:
    if len(keys) == 1 or keys[-1] not in SAYS_LITTLE_ALONE:
        return tidied(keys[-1])
    return tidied(keys[-2] if keys[-1] == "name" or keys[-2] == "image" else " ".join(keys[-2:]))


def _open_graph(document: Document) -> Iterator[tuple[str, Field]]:
    for meta in document.root.iterfind(".//meta[@property]"):
        key = meta.get("property", "")
        if OPEN_GRAPH.match(key) and key not in SITE_WIDE:
            name = tidied(key.partition(":")[2].removesuffix(":amount"))
            yield name, Field(select=f"meta[property={css_string(key)}]", attr="content")
