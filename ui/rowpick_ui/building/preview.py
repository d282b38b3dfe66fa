"""The rows that a run would give for the pages at hand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from rowpick.document.nodes import Document
from rowpick.extract.context import SETTLED_AT_THE_END
from rowpick.extract.page import Row, link_target
from rowpick.extract.refining import as_text
from rowpick.extract.values import Cell
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Recipe
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.extractions import extracted
from rowpick_ui.building.locating import leading_to

FLAW_SIGN = "⚠"

Line: TypeAlias = list[str | None]
"""None stands for a cell on a page that only the run will open."""


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    lines: list[Line]


def preview_of(context: EditContext) -> Preview:
    recipe, place = context.recipe, context.place
    if place.document is None:
        return Preview(_columns(recipe, context.page_name), [])
    pages = dict(context.other_pages)
    if place.is_on_screen:
        pages |= dict.fromkeys(place.screen.addresses, place.document)
    shown = (place.document, *context.siblings)
    parent, column = leading_to(recipe, context.page_name) or ("", "")
    if (parent_page := place.examples.get(parent)) is not None:
        # Beside the rows that lead to them, as they will stand in the results.
        leading: dict[Document | None, Row] = {}
        for row in extracted(recipe.pages[parent], parent_page).rows:
            url = link_target(row.cells[column].value, parent_page)
            leading.setdefault(pages.get(url or ""), row)
        if place.document in leading:
            rows = (leading[document] for document in shown if document in leading)
            lines = [
                line for row in rows for line in _joined(recipe, parent, row, parent_page, pages)
            ]
            return Preview(_columns(recipe, parent), lines)
    lines = [line for each in shown for line in _lines(recipe, context.page_name, each, pages)]
    columns = _columns(recipe, context.page_name)
    found = extracted(context.page, place.document)
    extras = found.columns[len(context.page.fields) :]
    if extras and len(found.rows) == len(lines):
        pairs = zip(lines, found.rows, strict=True)
        return Preview(
            [*columns, *extras],
            [[*line, *(cell_text(row.cells[n]) for n in extras)] for line, row in pairs],
        )
    return Preview(columns, lines)


def _columns(recipe: Recipe, page_name: str) -> list[str]:
    return [name for page in recipe.joined_pages(page_name) for name in recipe.pages[page].fields]


def _lines(
    recipe: Recipe, page_name: str, document: Document, pages: Mapping[str, Document]
) -> Iterator[Line]:
    for row in extracted(recipe.pages[page_name], document).rows:
        yield from _joined(recipe, page_name, row, document, pages)


def _joined(
    recipe: Recipe, page_name: str, row: Row, document: Document, pages: Mapping[str, Document]
) -> list[Line]:
    fields = recipe.pages[page_name].fields
    lines: list[Line] = [[_shown(fields[name], row.cells[name], recipe) for name in fields]]
    for column, followed in recipe.pages[page_name].follows.items():
        url = link_target(row.cells[column].value, document)
        is_unread = url is not None and url not in pages
        blank: Line = [None if is_unread else ""] * len(_columns(recipe, followed))
        rest = list(_lines(recipe, followed, pages[url], pages)) if url and url in pages else []
        lines = [line + more for line in lines for more in rest or [blank]]
    return lines


def cell_text(cell: Cell) -> str:
    """A converted value stands beside its text."""
    value, text = as_text(cell.value), as_text(cell.unconverted)
    if cell.flaws:
        return f"{FLAW_SIGN} “{cell.flaws[0].text}” {cell.flaws[0].problem}"
    return value if text in ("", value) else f"{text}  →  {value}"


def _shown(field: Field, cell: Cell, recipe: Recipe) -> str | None:
    if field.input is not None:
        return recipe.inputs[field.input][0]
    return None if field.info in SETTLED_AT_THE_END else cell_text(cell)
