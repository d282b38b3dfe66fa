"""The columns worth having in a list that nobody has clicked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from rowpick.document.nodes import Attribute, Element, TextNode, TreeNode, element_of, text_nodes
from rowpick.document.text import BLOCKS
from rowpick.errors import RowpickError
from rowpick.extract.values import as_text, read_cell
from rowpick.infer.layout import Clicks, Layout
from rowpick.infer.names import free_name, name_for, tidied
from rowpick.infer.survey import kind
from rowpick.infer.takes import link_in_row, picture_attribute
from rowpick.infer.tree import HEADINGS, has_own_text, is_shown, lineage, route, spread, text_of
from rowpick.recipe.model import Field

_MOST_COLUMNS = 12
_ROWS_READ = 20
_LEAST_FILLED = 0.15
_CONTROLS = frozenset({"button", "select", "input", "svg", "label", "textarea"})
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader", re.IGNORECASE)


def propose_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    if layout.page.table is not None:
        return _table_columns(layout, taken)
    rows = spread(layout.rows, _ROWS_READ)
    fields: dict[str, Field] = {}
    seen: list[list[str]] = []
    for row, node, name in islice(_examples(layout, rows), 2 * _MOST_COLUMNS):
        try:
            field = layout.field(Clicks((node,)))
        except RowpickError:
            continue
        values = [as_text(read_cell(field, each, layout.document).value) for each in rows]
        if field.from_ == "row" and _is_informative(values, seen):
            seen.append(values)
            used = (*taken, *fields)
            fields[free_name(name, used) if name else name_for(node, row, used)] = field
        if len(fields) == _MOST_COLUMNS:
            break
    return fields


def _table_columns(layout: Layout, taken: frozenset[str]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for header in layout.headers:
        if any(map(text_of, layout.starts(header).values())):
            fields[free_name(tidied(header) or "column", (*taken, *fields))] = Field(column=header)
    links = [link_in_row(row) for row in spread(layout.rows, _ROWS_READ)]
    found = [link for link in links if link is not None]
    if len({link.get("href") for link in found}) > len(links) / 2:
        field = layout.field(Clicks((Attribute(found[0], "href"),)))
        fields[free_name("url", (*taken, *fields))] = field
    return fields


def _is_informative(values: list[str], seen: list[list[str]]) -> bool:
    """Not the same in every row, and not a repeat of a column that is there already."""
    filled = [value for value in values if value]
    if not filled or (len(set(values)) == 1 and len(values) > 2):
        return False
    if len(set(filled)) == 1 and len(filled) > 0.6 * len(values) and len(values) > 2:
        return False
    return not any(
        sum(value == other for value, other in zip(values, column, strict=True) if value)
        >= 0.9 * len(filled)
        for column in seen
    )


def _examples(
    layout: Layout, rows: Sequence[Element]
) -> Iterator[tuple[Element, TreeNode, str | None]]:
    """A row and a node in it to click, for each likely column, and a name if its part is known."""
    slots: dict[object, list[tuple[Element, TreeNode]]] = defaultdict(list)
    for row in rows:
        repeats: dict[object, int] = defaultdict(int)
        for part in (row, *layout.run_after(row)):
            for node in islice(_values(part), 60):
                way = route(part, node)
                key = (
                    part is row,
                    isinstance(node, TextNode),
                    *((e.tag, kind(e)) for e in way[-2:]),
                )
                repeats[key] += 1
                if repeats[key] == 1 or not kind(element_of(node)):
                    slots[key, repeats[key]].append((row, node))
    usual = [
        found
        for found in slots.values()
        if len(found) >= max(_LEAST_FILLED * len(rows), 2)
        and (len(found) < 0.6 * len(rows) or len({text_of(node) for _, node in found}) > 1)
    ]
    title = max(usual, key=_title_likeness, default=None)
    if title is not None and _title_likeness(title) > 0.3 * len(rows):
        yield *title[0], "title"
    else:
        title = None
    others = sorted((found for found in usual if found is not title), key=len, reverse=True)
    kept = others[: _MOST_COLUMNS - 3]
    yield from ((*found[0], None) for found in usual if any(found is each for each in kept))
    model = rows[0] if title is None else title[0][0]
    if (link := link_in_row(model)) is not None:
        yield model, Attribute(link, "href"), None
    if (image := _main_picture(model)) is not None:
        yield model, image, None


def _values(top: Element) -> Iterator[TreeNode]:
    """The nodes that each hold one value, in document order."""
    pending = [top]
    while pending:
        element = pending.pop()
        children = [child for child in element if _is_content(child)]
        if element.tag in HEADINGS or has_own_text(element):
            is_divided = any(child.tag in BLOCKS for child in children)
            if is_divided and element.tag not in HEADINGS:
                yield from (text for text in text_nodes(element) if re.search(r"\w", text.text))
            elif re.search(r"\w", text_of(element)):
                yield element
                if len(text_of(element)) > 150 and element is not top:
                    continue
        pending += reversed(children)


def _is_content(element: Element) -> bool:
    return (
        is_shown(element)
        and element.tag not in _CONTROLS
        and not _FOR_SCREEN_READERS.search(element.get("class", ""))
    )


def _title_likeness(found: list[tuple[Element, TreeNode]]) -> float:
    """Titles differ from row to row, are a few words long, and are headings or links."""
    total = 0.0
    for text, (row, node) in {text_of(node): (row, node) for row, node in found}.items():
        near = [row, *route(row, node)][-3:]
        names = " ".join(f"{each.get('class', '')} {each.get('itemprop', '')}" for each in near)
        is_wordy = sum(map(str.isalpha, text)) > len(text) / 2
        marks = (
            0.5
            + any(each.tag in HEADINGS for each in near)
            + 0.6 * any(each.tag == "a" for each in lineage(node))
            + 0.6 * bool(re.search("title|name|headline", names, re.IGNORECASE))
            + 0.1 * (element_of(node).tag == "a")
        )
        total += marks * (1 if is_wordy else 0.2) * (1 if 8 <= len(text) <= 160 else 0.5)
    return total


def _main_picture(row: Element) -> Element | None:
    for image in row.iter("img"):
        name = picture_attribute(image)
        width = image.get("width", "")
        is_icon = (width.isdecimal() and int(width[:9]) < 40) or "icon" in image.get("class", "")
        if name is not None and not is_icon:
            return image
    return None
