"""The columns of a table that nobody has clicked, whether they hold words or not."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from rowpick.document.nodes import Attribute, Element
from rowpick.document.tree import spread, text_of
from rowpick.errors import RowpickError
from rowpick.extract.non_text.controls import controls_in, is_button
from rowpick.extract.non_text.pictures import own_picture
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.readings import are_echoes, is_called_an_icon, is_small
from rowpick.infer.fields.value_options import link_in_row, scripted_link_near
from rowpick.infer.page.click_targets import is_wordless
from rowpick.infer.scoring import is_most
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Field

_ROWS_READ = 20
_NO_HEADER = re.compile(r"Column \d+")
_SUFFIXES = {"link": "url", "picture": "image", "name": "name"}


def table_columns(layout: Layout) -> dict[str, Field]:
    rows = spread(layout.rows, _ROWS_READ)
    row_link = _row_link(layout, rows)
    seen = [layout.values(row_link, rows)] if row_link else []
    fields: dict[str, Field] = {}
    for header in layout.headers:
        name = tidied(header) or "column"
        for place, field in enumerate(_fields_under(header, layout)):
            values = layout.values(field, rows)
            varies = len(set(filter(None, values))) > 1
            if place and (values in seen or not varies or are_echoes(values, rows)):
                continue
            if row_link and field.is_link and values == seen[0]:
                row_link = None
            seen.append(values)
            own = f"{name}_{_SUFFIXES[field.take]}" if place and field.take else name
            fields[free_name(own, fields)] = field
    if row_link is not None:
        fields[free_name("url", fields)] = row_link
    return fields


def _fields_under(header: str, layout: Layout) -> Iterator[Field]:
    """What the column says, and then what else its cells may be there for."""
    plain = Field(column=header)
    cells = list(layout.starts(header).values())
    worded = next((cell for cell in cells if text_of(cell)), None)
    drawn = next((cell for cell in cells if len(cell)), cells[0])
    example = drawn if worded is None else worded
    field = layout.reading(plain, example)
    if field == plain and worded is None:
        field = _by_inner_class(plain, example, layout)
    rows = spread(layout.rows, 3 * _ROWS_READ)
    values = layout.values(field, rows)
    if is_wordless(example) and not _is_worth_having(field, values, example):
        return
    yield field
    if field.take in ("picture", "name") or _are_links_in_name_only(values, cells):
        yield plain.changed(take="link")
    if field.take == "picture":
        yield plain.changed(take="name")
    elif field.take not in ("name", "rating") and _have_own_pictures(cells):
        yield plain.changed(take="picture")


def _have_own_pictures(cells: list[Element]) -> bool:
    sample = spread(cells, _ROWS_READ)
    shown = filter(own_picture, chain(*(islice(cell.iter("*"), 10) for cell in sample)))
    photos = {own_picture(e) for e in shown if not is_small(e) and not is_called_an_icon(e)}
    return is_most(len(photos), len(sample))


def _by_inner_class(plain: Field, cell: Element, layout: Layout) -> Field:
    """A coloured dot has no name, but a class that tells it from the others."""
    if len(cell) == 1 and isinstance(cell[0].tag, str):
        with suppress(RowpickError):
            if (field := layout.field(Clicks((cell[0],)))).attr == "class":
                return field
    return plain


def _is_worth_having(field: Field, values: list[str], example: Element) -> bool:
    """Whether it is more than boxes for choosing rows, or one button or decoration in all."""
    if field.take is None:
        return field.attr is not None or bool(text_of(example))
    has_header = not _NO_HEADER.fullmatch(field.column or "")
    is_first = next(example.itersiblings("*", preceding=True), None) is None
    if field.take == "ticked" and is_first and "true" not in values:
        return False
    is_operated = any(map(is_button, example.iter("*"))) and not controls_in(example)
    if is_operated and field.take == "name":
        return len(set(values)) > 1 and len(set(values)) <= len(values) / 2
    return len(set(values)) > 1 or (has_header and any(values))


def _are_links_in_name_only(texts: list[str], cells: list[Element]) -> bool:
    """Whether only the address differs from row to row, as with "PDF" or "Download"."""
    found = [set(map(own_address, cell.iter("*"))) - {None} for cell in spread(cells, len(texts))]
    addresses = {address for own in found for address in own}
    is_one_each = all(len(own) <= 1 for own in found)
    return is_one_each and len(addresses) >= max(2 * len(set(filter(None, texts))), 2)


def _row_link(layout: Layout, rows: Sequence[Element]) -> Field | None:
    """The address of each row's own page. A row that can be clicked as a whole has it itself."""
    if len(set(map(own_address, rows))) > max(len(rows) / 2, 1):
        return Field(select=".", take="link")
    found = [link for link in map(link_in_row, rows) if link is not None]
    if len({link.get("href") for link in found}) > len(rows) / 2:
        return layout.field(Clicks((Attribute(found[0], "href"),)))
    scripted = [link for row in rows if (link := scripted_link_near(row, row)) is not None]
    if len(set(map(own_address, scripted))) > len(rows) / 2:
        return layout.field(Clicks((scripted[0],)), Field(select=".", take="link"))
    return None
