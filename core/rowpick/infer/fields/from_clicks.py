"""A page type's rows as they lie in one document, and the field that a click makes there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeGuard

from rowpick.document.nodes import Attribute, Document, Element, TreeNode, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.tables import TableCells, cells_of_lines, read_headers, read_table
from rowpick.document.tree import content_of, lineage, spread, text_of, tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import Cell, read_cell
from rowpick.extract.heading_cells import heading_cells
from rowpick.extract.non_text.pictures import picture_attribute
from rowpick.infer.fields.cell_selectors import CellPick, rank_in_rows
from rowpick.infer.fields.layouts import for_every_layout, for_picks
from rowpick.infer.fields.readings import with_reading
from rowpick.infer.fields.series import series_at
from rowpick.infer.lists.beside_rows import row_of
from rowpick.infer.lists.headings import headed_groups, heading_selector
from rowpick.infer.page.index import index_of
from rowpick.infer.page.table_kinds import table_of
from rowpick.infer.selectors.single_values import choose_on_page, rank_on_page
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_ROWS_COMPARED = 60
_BLANK = Field(select=".")
FIRST_OF_SRCSET = r"^[^\s]*[^\s,]"


@dataclass(frozen=True)
class Clicks:
    """The nodes that the user has put into one column, and those that they have left out."""

    included: tuple[TreeNode, ...] = ()
    excluded: tuple[TreeNode, ...] = ()
    stepped_from: tuple[tuple[TreeNode, ...], ...] = ()
    """What was included before each step out to a parent, so that stepping in can retrace it."""
    selector: str | None = None
    """A selector that is known to fit, which spares weighing the others."""


@dataclass(frozen=True, eq=False)
class Layout:
    """A page type laid over a document: it knows the rows, and makes a field of clicks in them.

    `siblings` are other pages of the same template, on which a selector must hold too.
    """

    document: Document
    page: PageType
    siblings: Sequence[Document] = ()

    @cached_property
    def rows(self) -> list[Element]:
        if self.page.rows is None:
            return list(self._table_rows)
        return [row for row in select(self.page.rows, self.document) if isinstance(row, Element)]

    @cached_property
    def _table_rows(self) -> dict[Element, TableCells]:
        if self.page.table is None:
            return self._headed_lines()
        tables = select(self.page.table, self.document)
        read = (read_table(table) for table in tables if isinstance(table, Element))
        return {row: cells for table in read for row, cells in table.rows.items()}

    def _headed_lines(self) -> dict[Element, TableCells]:
        """Chosen lines of tables are read by their headers too, if every one has some."""
        tables = set(map(table_of, self.rows)) if self.page.has_table_rows else {None}
        if not all(table is not None and read_headers(table) for table in tables):
            return {}
        cells = cells_of_lines(self.rows)
        return {row: cells[row] for row in self.rows if row in cells}

    @property
    def headers(self) -> list[str]:
        return list(dict.fromkeys(name for row in self._table_rows.values() for name in row))

    def row_of(self, node: TreeNode) -> Element | None:
        return row_of(index_of(self.document), self.rows, content_of(node)) if self.rows else None

    def is_heading(self, node: TreeNode) -> bool:
        """Whether the node stands above rows, and is to go into each of them."""
        return bool(headed_groups(self.rows, content_of(node)))

    def header_over(self, node: TreeNode) -> str | None:
        """The header of the table's cell that holds the node."""
        line = list(lineage(node))
        row = next((self._table_rows[each] for each in line if each in self._table_rows), {})
        return next((header for header, cell in row.items() if cell in line), None)

    def field(self, clicks: Clicks, old: Field | None = None, *, on_page: bool = False) -> Field:
        """Make the field for the clicks, with every key of `old` that is not about where it is."""
        node = clicks.included[0]
        blank = (old or _BLANK).changed(select=None, first_of=(), column=None, from_="row")
        if isinstance(node, Attribute):
            blank = blank.changed(attr=node.name)
        if heading := None if on_page else self._heading_selector(clicks):
            selectors, field = [heading], blank.changed(from_="heading", many=False, join=None)
        elif on_page or self.row_of(node) is None:
            selectors = choose_on_page(self.document, content_of(node), self.siblings)
            field = blank.changed(from_="page" if self.page.is_list else "row")
        else:
            field = blank.changed(column=self._column(clicks))
            selectors = self._covering(self._one_in_each_row(clicks), field.column)
            selectors = ["."] if self._is_whole_cell(field, clicks, selectors) else selectors
        if not selectors:
            raise RowpickError("Rowpick cannot describe that part of the page; try one near it.")
        if len(selectors) > 1:
            field = field.changed(first_of=tuple(selectors))
        elif field.column is None or selectors != ["."]:
            field = field.changed(select=selectors[0])
        if old is None:
            field = self.reading(_without_permalink(field, node), node)
        elif _is_image(node) and not field.take:
            field = self._with_picture(field, node)
        is_asked = field.many or self._one_in_each_row(clicks) != clicks
        if len(selectors) == 1 and not heading and (is_asked or old is None):
            return self._with_every_value(field, clicks, selectors[0], is_asked=is_asked)
        return field

    def _is_whole_cell(self, field: Field, clicks: Clicks, selectors: list[str]) -> bool:
        """Whether the click is on all that a table's cell says, which others say without markup."""
        node, row = clicks.included[0], self.row_of(clicks.included[0])
        if field.column is None or field.attr or field.take or clicks.excluded or row is None:
            return False
        cells, part = self.starts(field.column), field.changed(first_of=tuple(selectors))
        if not text_of(node) or text_of(node) != text_of(cells[row]):
            return False
        worded = filter(text_of, spread(list(cells.values()), 3 * _ROWS_COMPARED))
        return any(not read_cell(part, cell, self.document).is_filled for cell in worded)

    def _heading_selector(self, clicks: Clicks) -> str | None:
        nodes = list(map(content_of, clicks.included))
        return heading_selector(index_of(self.document), self.rows, nodes)

    def _one_in_each_row(self, clicks: Clicks) -> Clicks:
        if len(clicks.included) == 1:
            return clicks
        firsts: dict[Element | None, TreeNode] = {}
        for node in clicks.included:
            firsts.setdefault(self.row_of(node), node)
        return replace(clicks, included=tuple(firsts.values()))

    def _with_every_value(
        self, field: Field, clicks: Clicks, selector: str, *, is_asked: bool
    ) -> Field:
        """Make the field a list where there are several of what was clicked, or the user asks."""
        node, row = content_of(clicks.included[0]), self.row_of(clicks.included[0])
        in_row = row is not None and field.from_ == "row"
        starts = self.starts(field.column) if in_row else {}
        start = starts.get(row, self.document.root) if row is not None else self.document.root
        is_plain = field.take in (None, "whole", "picture", "link") and not clicks.excluded
        if not isinstance(node, Element) or not is_plain or start not in lineage(node):
            return field.changed(many=is_asked)
        others = [*starts.values()] if in_row else [each.root for each in self.siblings]
        series = series_at(node, start, spread(others, _ROWS_COMPARED), selector)
        if not is_asked and not series.is_one_kind:
            return field

        def rank(element: Element) -> list[str]:
            if in_row:
                return self.cell_selectors(Clicks((element,)), field.column)
            return rank_on_page(self.document, element, self.siblings, most=_ROWS_COMPARED)

        clicked = [element_of(each) for each in clicks.included if start in lineage(each)]
        if (chosen := series.joined_by(clicked).selector(rank)) is None:
            return field.changed(many=is_asked)
        if _is_image(node) and len({picture_attribute(each) for each in series.every}) > 1:
            field = field.changed(attr=None, regex=None, take="picture")
        elif _is_image(node) and field.first_of:
            field = field.changed(regex=None, take="picture")
        return field.changed(select=chosen, first_of=(), many=True)

    def reading(self, field: Field, node: TreeNode) -> Field:
        """Give the field the keys that make it read what a person sees at the node."""
        if field.attr is not None:
            return field
        read = with_reading(field, node, self._matches(field))
        if _is_image(node) and read.take not in ("name", "rating"):
            return self._with_picture(field, node)
        return read

    def values(self, field: Field, rows: Sequence[Element]) -> list[str]:
        """What a column that starts in the row gives in these rows, as a table shows it."""
        if field.from_ == "heading":
            over = dict(zip(self.rows, heading_cells(field, self.rows, self.document), strict=True))
            return [as_text(over[row].value) for row in rows]
        starts = self.starts(field.column)
        cells = {row: read_cell(field, starts[row], self.document) for row in rows if row in starts}
        return [as_text(cells.get(row, Cell()).value) for row in rows]

    def _matches(self, field: Field) -> list[TreeNode]:
        if not self.page.is_list or field.from_ != "row":
            return []
        starts = spread(list(self.starts(field.column).values()), _ROWS_COMPARED)
        return tree_nodes(read_cell(field, start, self.document).node for start in starts)

    def cell_selectors(self, clicks: Clicks, column: str | None) -> list[str]:
        """Rank selectors that start at the row, or at its cell under the header `column`."""
        starts = self.starts(column)
        picks = (self._picks(nodes, starts) for nodes in (clicks.included, clicks.excluded))
        return rank_in_rows(index_of(self.document), list(starts.values()), *picks)

    def _picks(self, nodes: Sequence[TreeNode], starts: dict[Element, Element]) -> list[CellPick]:
        rows = {content_of(node): self.row_of(node) for node in nodes}
        return [CellPick(starts[row], node) for node, row in rows.items() if row in starts]

    def starts(self, column: str | None) -> dict[Element, Element]:
        """Say where a field starts in each row: at the row, or at its cell under this header."""
        if column is None:
            return {row: row for row in self.rows}
        rows = self._table_rows.items()
        return {element: row[column] for element, row in rows if column in row}

    def _column(self, clicks: Clicks) -> str | None:
        headers = {self.header_over(node) for node in clicks.included}
        return headers.pop() if len(headers) == 1 else None

    def _covering(self, clicks: Clicks, column: str | None) -> list[str]:
        """Give one selector for all the clicks or, where they are too unlike, one for each kind."""
        index, starts = index_of(self.document), self.starts(column)
        rows = list(starts.values())
        picks, excluded = (self._picks(each, starts) for each in (clicks.included, clicks.excluded))
        chosen = [clicks.selector] if clicks.selector else for_picks(index, rows, picks, excluded)
        if not chosen and excluded:
            raise RowpickError("Rowpick cannot tell what you want from what you left out here.")
        attr = node.name if isinstance(node := clicks.included[0], Attribute) else None
        return for_every_layout(index, rows, picks, chosen, excluded, attr) if chosen else []

    def _with_picture(self, field: Field, image: Element) -> Field:
        """Pages often load their first pictures at once and the rest lazily."""
        own = picture_attribute(image) or "src"
        if field.attr not in (None, own):
            return field
        plain = [each for each in field.selectors if isinstance(each, str)]
        images = self._matches(field.changed(attr=None)) if plain else []
        names = {own, *(picture_attribute(element_of(each)) or own for each in images)}
        if any(name.endswith("srcset") for name in names):
            field = field.changed(regex=field.regex or FIRST_OF_SRCSET)
        if len(names) == 1 or not plain:
            return field.changed(attr=own)
        lazy_first = sorted(names, key=lambda name: (name == "src", name))
        choices: tuple[Selector, ...] = tuple(
            (each, f"@{name}") for each in plain for name in lazy_first
        )
        return field.changed(select=None, attr=None, first_of=choices)


def _is_image(node: TreeNode) -> TypeGuard[Element]:
    return isinstance(node, Element) and node.tag == "img"


def _without_permalink(field: Field, node: TreeNode) -> Field:
    """A heading's link to itself is a sign that shows only under the pointer."""
    for link in node.iterfind("a[@href]") if isinstance(node, Element) else ():
        sign = text_of(link)
        is_permalink = sign in ("¶", "#", "§", "🔗") and link.get("href", "").startswith("#")
        if is_permalink and text_of(node) != sign:
            return field.changed(without=f"./a[normalize-space()='{sign}']")
    return field
