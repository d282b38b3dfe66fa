"""A page type in the making: each click or correction gives the next draft."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from rowpick.document.nodes import Attribute, Document, Element, TextNode, TreeNode, element_of
from rowpick.document.tree import (
    Content,
    content_of,
    holder,
    is_shown,
    parent_of,
    text_of,
    tree_nodes,
)
from rowpick.errors import NoLinkError, RowpickError
from rowpick.extract.cells.values import value_of
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer.clicks.clicked_page import ClickedPage
from rowpick.infer.clicks.missed_cells import at_column_level, missing_column
from rowpick.infer.clicks.row_choice import (
    is_no_list,
    ranked_rows,
    reaches,
    with_more_rows,
    with_other_rows,
    with_room_for,
    without_row,
)
from rowpick.infer.fields.from_clicks import FIRST_OF_SRCSET, Clicks, Layout
from rowpick.infer.fields.names import heading_name, name_for
from rowpick.infer.fields.value_options import is_scripted, link_to_follow, source_of
from rowpick.infer.lists.from_clicks import list_for
from rowpick.infer.lists.grouped_lists import rows_for
from rowpick.infer.lists.row_nouns import noun_of_rows
from rowpick.infer.lists.tables import only_group_of
from rowpick.infer.page.click_targets import subject_of
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.selectors.single_values import rank_on_page
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Field, Taken
from rowpick.recipe.model import PageType

_ALTERNATIVES = 5


def infer_page(
    document: Document, picks: Mapping[str, Sequence[TreeNode]], *, single: bool
) -> PageType:
    """Give the page type for these clicks, by column. With `single`, the page is one row."""
    subjects = {name: dict.fromkeys(map(subject_of, nodes)) for name, nodes in picks.items()}
    columns = {name: tuple(nodes) for name, nodes in subjects.items() if nodes}
    page = (None if single else rows_for(document, list(columns.values()))) or PageType()
    clicks = [node for nodes in columns.values() for node in nodes]
    if len(clicks) == len(columns) and is_no_list(Layout(document, page).rows, clicks):
        page = PageType()
    layout = Layout(document, page)
    return page.changed(fields={name: layout.field(Clicks(each)) for name, each in columns.items()})


@dataclass(frozen=True)
class Draft(ClickedPage):
    """A page type together with the clicks that made it, on the document that they were made in.

    It never changes. Each public method is one thing that the user does, and gives the next draft
    or raises a `RowpickError` that says why that cannot be done.
    """

    def add_column(
        self,
        node: TreeNode,
        name: str | None = None,
        take: Taken | None = None,
        *,
        keeps_rows: bool = False,
    ) -> tuple[Self, str]:
        """Add a column, and give its name too. Without `take`, it reads what a person would."""
        node = node if take else subject_of(node)
        draft, clicks = self if keeps_rows else with_room_for(self, node), Clicks((node,))
        column = draft.layout.field(clicks, Field(select=".", take=take) if take else None)
        name = name or draft._unshared(draft._name_for(node, column, list(self.page.fields)))
        name = free_name(name, (*self.taken, *self.page.fields))
        return draft.noting(name, clicks).with_field(name, column), name

    def column_missing(self, node: TreeNode) -> str | None:
        """Name the column that should have had this node, if there is one."""
        return missing_column(self, node)

    def widen(self, column: str, node: TreeNode) -> Self:
        """Make the column take this node too, with more rows if it lies in none."""
        old = self.clicks_of(column)
        node = at_column_level(self, column, node)
        row = self.row_for(column, node)
        kept = old.included if row is None else self._outside(row, old.included)
        clicks = Clicks((*kept, node), tuple(each for each in old.excluded if each != node))
        if column in self.heading_columns:
            return self.chosen_again(column, Clicks((*old.included, node)))
        if column not in self.row_columns:
            return self._widened_page_column(column, clicks)
        draft = self.noting(column, clicks)
        draft = with_more_rows(draft, column) if row is None else draft
        return draft.chosen_again(column, clicks)._if_obedient(column)

    def exclude(self, column: str, node: TreeNode) -> Self:
        """Leave this match out of the column, or its whole row if that is no real one."""
        cells = {each.node: each.cells[column].node for each in self.rows}
        # A heading over several rows is a cell of each, and lies in none.
        sharing = [row for row in self.layout.rows if cells.get(row) == node]
        row = sharing[0] if sharing else self.layout.row_of(node)
        wrong = next(iter(tree_nodes([cells.get(row)])), None)
        if column in self.row_columns and wrong is None:
            raise RowpickError(f'That is not one of the matches of "{column}".')
        others = [each for each in self.matches(column) if each != wrong]
        if row is None or wrong is None or not others or column not in self.row_columns:
            raise RowpickError(f'That is the only match of "{column}"; remove the column instead.')
        old = self.clicks_of(column)
        kept = self._outside(row, old.included) or self.as_clicks(column, others[:1])
        clicks = Clicks(kept, (*old.excluded, wrong))
        draft = self.noting(column, clicks)
        is_doubtful = draft.group(column).belonging(row) < THRESHOLDS.sure_row
        is_no_row = column == self.row_columns[0] or is_doubtful
        if is_no_row and len(sharing) <= 1:
            return without_row(draft, column, row)._if_obedient(column)
        return draft.chosen_again(column, clicks)._if_obedient(column)

    def step_out(self, column: str) -> Self:
        """Move the column to the elements around its present ones."""
        old = self.found_clicks(column)
        parents = tuple(dict.fromkeys(map(_outer_of, old.included)))
        rows = self.layout.rows if column in self.row_columns else []
        if any(content_of(each) in rows for each in old.included):
            raise RowpickError(f'"{column}" already takes the whole row.')
        clicks = Clicks(parents, (), (*old.stepped_from, old.included))
        return self._moved(column, clicks)

    def step_in(self, column: str) -> Self:
        old = self.found_clicks(column)
        if old.stepped_from:
            return self._moved(column, Clicks(old.stepped_from[-1], (), old.stepped_from[:-1]))
        return self._moved(column, Clicks((_inner_of(old.included[0]),)))

    def set_every_row(self, column: str, every: bool) -> Self:
        """Read the column in each row, or only once for the page."""
        if every == (column in (*self.row_columns, *self.heading_columns)):
            return self
        clicks = Clicks(self.found_clicks(column).included[:1])
        draft = self.noting(column, clicks)
        if not every:
            if self.row_columns == [column]:
                return with_other_rows(draft, PageType())
            return draft.chosen_again(column, clicks, on_page=True)
        if reaches(self.layout, clicks.included[0]):
            return draft.chosen_again(column, clicks, on_page=False)
        page = None if self.row_columns else list_for(self.document, [clicks.included])
        if page is None:
            where = "outside the rows" if self.row_columns else "in no list"
            raise RowpickError(f'"{column}" is {where}, so there is only this one.')
        return with_other_rows(draft, page)

    def with_every_value(self, column: str) -> Self:
        """Make the column a list of all that a row has of its kind."""
        clicks, many = self.found_clicks(column), self.page.fields[column].changed(many=True)
        return self.with_field(column, many).chosen_again(column, clicks)

    def only_group_of(self, node: TreeNode) -> Self:
        """Keep just the rows of the table or list that the node is in."""
        row = self.layout.row_of(node)
        page = None if row is None else only_group_of(self.document, row, self.layout.rows)
        if page is None:
            raise RowpickError("Rowpick cannot tell those rows from the others.")
        # The columns stay as they are, and their clicks may have been in rows that go.
        every_column = self.page.every_column and page.table is not None
        page = self.page.changed(rows=page.rows, table=page.table, every_column=every_column)
        kept = set(Layout(self.document, page).rows)
        inside = {
            n: c
            for n, c in self.clicks.items()
            if all(holder(e, kept) is not None for e in c.included)
        }
        return replace(self, page=page, clicks=inside)

    def with_link_column(self, node: TreeNode, *, to_follow: bool = True) -> tuple[Self, str]:
        """Find or add the column that holds the link nearest to the node, and give its name too."""
        row = self.layout.row_of(node)
        if (link := link_to_follow(element_of(node), row)) is None:
            raise NoLinkError("There is no link there to follow.")
        address = self.document.absolute(own_address(link) or "")
        for each in self.rows:
            if row is None or each.node is row:
                for name, cell in each.cells.items():
                    if cell.value == address:
                        return self, name
        if is_scripted(link):
            return self.add_column(link, take="link")
        draft, name = self.add_column(Attribute(link, "href"))
        if to_follow and draft.page.fields[name].many:
            one = draft.page.fields[name].changed(many=False)
            draft = draft.with_field(name, one).chosen_again(name, draft.clicks[name])
        return draft, name

    def set_take(self, column: str, attr: str | None, take: Taken | None = None) -> Self:
        """Make the column read an attribute or a `take`, or with neither its text."""
        old, before = self.found_clicks(column), self.page.fields[column]
        is_text = attr is None and take is None
        # Going back to the text goes back to the element that it was first taken from.
        was_text = not before.attr and before.take in (None, "whole")
        returns = is_text and not was_text and old.stepped_from
        nodes = old.stepped_from[-1] if returns else old.included
        sources = tuple(tree_nodes(source_of(node, attr, take) for node in nodes))
        if not sources or (is_text and not any(map(text_of, sources))):
            lacking = f"{attr} attribute" if attr else take or "text"
            raise RowpickError(f'"{column}" has no {lacking}.')
        draft = self.with_field(column, _reading(before, attr, take))
        stays = sources == tuple(map(content_of, old.included))
        if stays and element_of(sources[0]).tag != "img":
            return draft.noting(column, replace(old, included=sources))
        return draft.chosen_again(column, Clicks(sources, (), () if is_text else (old.included,)))

    def alternatives(self, column: str | None) -> list[str]:
        """Give runner-up selectors for a column, or with None for the rows."""
        if column is None:
            clicked = [name for name in self.row_columns if self.clicks_of(name).included]
            if self.page.rows is None or not clicked:
                return []
            ranked = [each.css for each in ranked_rows(self, clicked[0])]
            return [each for each in ranked if each != self.page.rows][:_ALTERNATIVES]
        clicks, present = self.clicks_of(column), self.page.fields[column]
        if not clicks.included or column in self.heading_columns:
            return []
        if column in self.row_columns:
            ranked = self.layout.cell_selectors(clicks, present.column)
        else:
            node = content_of(clicks.included[0])
            ranked = rank_on_page(self.document, node, self.siblings, most=_ALTERNATIVES + 2)
        return [each for each in ranked if each not in present.selectors][:_ALTERNATIVES]

    def rechecked(self) -> Self:
        """Choose the clicked columns of a one-row page again, in the light of `siblings`."""
        draft = self
        for name, clicks in () if self.page.is_list else self.clicks.items():
            if name in self.page.fields and clicks.included:
                draft = draft.chosen_again(name, clicks)
        return draft

    def _outside(self, row: Element, nodes: Sequence[TreeNode]) -> tuple[TreeNode, ...]:
        return tuple(each for each in nodes if self.layout.row_of(each) is not row)

    def _if_obedient(self, column: str) -> Self:
        """A change of rows can bring back a cell that was left out."""
        clicks, matches = self.clicks_of(column), self.matches(column)
        if not set(clicks.excluded).isdisjoint(matches):
            raise RowpickError("Rowpick cannot tell what you want from what you left out here.")
        return self

    def _moved(self, column: str, clicks: Clicks) -> Self:
        """Put the column on other elements, and read them anew if they lack what it took."""
        old, node = self.page.fields[column], clicks.included[0]
        keeps = old.attr in element_of(node).attrib if old.attr else False
        if old.take is not None and isinstance(node, Element):
            keeps = old.take != "whole" and value_of(node, old, self.document) is not None
        plain = old if keeps else _reading(old, None, None)
        draft = self.with_field(column, plain).chosen_again(column, clicks)
        moved = draft.page.fields[column]
        if keeps or moved.keep or moved.first_of:
            return draft
        return draft.with_field(column, draft.layout.reading(moved, node))

    def _name_for(self, node: TreeNode, column: Field, taken: Sequence[str]) -> str:
        header = self.layout.header_over(node)
        if header and tidied(header) and not isinstance(node, Attribute):
            return free_name(tidied(header), taken)
        if column.from_ == "heading":
            return heading_name(node, taken)
        row = holder(node, set(self.layout.rows))
        return name_for(node, self.document.root if row is None else row, taken, column.take)

    def _unshared(self, name: str) -> str:
        if name.casefold() not in map(str.casefold, self.taken):
            return name
        # A list that this very click has made has no name yet, to take its noun from.
        is_new_list = self.page.is_list and not self.page.fields
        noun = noun_of_rows(self.layout.rows, self.document) if is_new_list else self.noun
        return f"{noun or 'item'}_{name}"

    def _widened_page_column(self, column: str, clicks: Clicks) -> Self:
        if len(clicks.included) == 1:
            old = self.page.fields[column]
            new = self.layout.field(clicks, old, on_page=True)
            both = new.changed(select=None, first_of=(*old.selectors, *new.selectors))
            return self.with_field(column, both)
        if all(self.layout.row_of(node) is not None for node in clicks.included):
            return self.chosen_again(column, clicks, on_page=False)
        page = None if self.row_columns else list_for(self.document, [clicks.included])
        if page is None:
            raise RowpickError(f'That is not in one list with what "{column}" has.')
        return with_other_rows(self.noting(column, clicks), page)


def _reading(column: Field, attr: str | None, take: Taken | None) -> Field:
    """Give the column another way to read its elements, without the keys that served the old."""
    if column.attr == "class" or column.regex == FIRST_OF_SRCSET:
        column = column.changed(regex=None)
    if "rating" in (column.take, take):
        column = column.changed(type="number" if take == "rating" else "text", locale=None)
    return column.changed(attr=attr, take=take, keep=None if attr or take else column.keep)


def _outer_of(node: TreeNode) -> Element:
    parent = parent_of(content_of(node))
    if parent is None or parent.tag == "html":
        raise RowpickError("That is already the whole page.")
    return parent


def _inner_of(node: TreeNode) -> Content:
    """The first part of an element that shows something."""
    if isinstance(element := content_of(node), Element):
        children = [child for child in element if is_shown(child)]
        parts: list[Content] = [TextNode(element, is_tail=False)] if children else []
        for child in children:
            parts += (child, TextNode(child, is_tail=True))
        for part in parts:
            has_picture = isinstance(part, Element) and next(part.iter("img"), None) is not None
            if has_picture or text_of(part):
                return part
    raise RowpickError("There is nothing smaller inside that.")
