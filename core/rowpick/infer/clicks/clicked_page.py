"""A page type with the clicks that made it, and what they match in their document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import (
    holder,
    tree_nodes,
)
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import Row
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.lists.other_layouts import group_among
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.page.index import index_of
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType


@dataclass(frozen=True)
class ClickedPage:
    """It answers questions about the columns, and each change gives a new one."""

    document: Document
    page: PageType
    clicks: Mapping[str, Clicks] = field(default_factory=dict)
    """Each column's clicks. Where a column has none, its present matches stand in."""
    single: bool = False
    """A detail page: the first click does not look for a list."""
    siblings: tuple[Document, ...] = ()
    """Other pages of the same template."""
    taken: frozenset[str] = frozenset()
    """The names of other page types' columns."""
    noun: str = "item"
    """What the page is about. It goes before a name that is taken, as in `post_title`."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.document, self.page, self.siblings)

    @cached_property
    def rows(self) -> list[Row]:
        return extracted(self.page, self.document).rows

    @property
    def row_columns(self) -> list[str]:
        fields = self.page.fields.items() if self.page.is_list else ()
        return [name for name, each in fields if each.from_ == "row" and each.info is None]

    @property
    def heading_columns(self) -> list[str]:
        return [name for name, each in self.page.fields.items() if each.from_ == "heading"]

    def matches(self, column: str) -> list[TreeNode]:
        cells = (row.cells[column] for row in self.rows)
        return list(dict.fromkeys(tree_nodes(cell.node for cell in cells if cell.is_filled)))

    def as_clicks(self, column: str, matches: Sequence[TreeNode]) -> tuple[TreeNode, ...]:
        """A picture that is read from several attributes was a click on its element."""
        pictures = [element_of(each) for each in matches if element_of(each).tag == "img"]
        return tuple(pictures if pictures and self.page.fields[column].first_of else matches)

    def clicks_of(self, column: str) -> Clicks:
        clicks = self.clicks.get(column, Clicks())
        if clicks.included:
            return clicks
        return replace(clicks, included=self.as_clicks(column, self.matches(column)[:1]))

    def found_clicks(self, column: str) -> Clicks:
        if not (clicks := self.clicks_of(column)).included:
            raise RowpickError(f'"{column}" matches nothing on this page.')
        return clicks

    def noting(self, column: str, clicks: Clicks) -> Self:
        return replace(self, clicks={**self.clicks, column: clicks})

    def chosen_again(self, column: str, clicks: Clicks, *, on_page: bool | None = None) -> Self:
        old = self.page.fields.get(column)
        if on_page is None:
            on_page = old is not None and old.from_ == "page"
        new = self.layout.field(clicks, old, on_page=on_page)
        return self.noting(column, clicks).with_field(column, new)

    def with_field(self, column: str, new: Field) -> Self:
        return replace(self, page=self.page.with_field(column, new))

    def dropped(self) -> list[TreeNode]:
        """The excluded nodes whose whole rows were taken out."""
        excluded = (node for name in self.row_columns for node in self.clicks_of(name).excluded)
        rows = set(self.layout.rows)
        return [node for node in excluded if holder(node, rows) is None]

    def row_for(self, column: str, node: TreeNode) -> Element | None:
        """The node's row. Only a column that lies beside its rows may have it beside one."""
        rows = set(self.layout.rows)
        if any(holder(each, rows) is not None for each in self.clicks_of(column).included):
            return holder(node, rows)
        return self.layout.row_of(node)

    def group(self, column: str) -> RowGroup:
        clicked = (self.layout.row_of(node) for node in self.clicks_of(column).included)
        seed = next((row for row in clicked if row is not None), None)
        if seed is None and not self.layout.rows:
            raise RowpickError("The rows match nothing on this page.")
        left_out = {self.layout.row_of(node) for node in self.clicks_of(column).excluded}
        rows = sorted(self.layout.rows, key=left_out.__contains__)
        return group_among(index_of(self.document), rows, rows[0] if seed is None else seed)
