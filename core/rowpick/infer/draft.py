"""A page type in the making: each click or correction gives the next draft."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Self

from rowpick.document.nodes import Attribute, Document, Element, TextNode, TreeNode, element_of
from rowpick.document.tree import (
    Content,
    content_of,
    holder,
    is_shown,
    lineage,
    parent_of,
    text_of,
    tree_nodes,
)
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.values import value_of
from rowpick.extract.extractor import Row
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer.details.fact_blocks import are_on_facts
from rowpick.infer.details.from_clicks import with_pairs_moved
from rowpick.infer.fields.from_clicks import FIRST_OF_SRCSET, Clicks, Layout
from rowpick.infer.fields.names import heading_name, name_for
from rowpick.infer.fields.value_options import is_scripted, link_to_follow, source_of
from rowpick.infer.lists.from_clicks import find_list, is_one_form, list_for, row_selectors
from rowpick.infer.lists.grouped_lists import columns_in_rows, rows_for
from rowpick.infer.lists.other_layouts import group_among, is_item_like, leads_alike, row_around
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.lists.row_selectors import RowSelector
from rowpick.infer.lists.tables import list_page, only_group_of
from rowpick.infer.page.click_targets import subject_of
from rowpick.infer.page.index import index_of
from rowpick.infer.page.roles import role_fit
from rowpick.infer.page.similarity import cell_similarity, fingerprint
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
    if len(clicks) == len(columns) and _is_no_list(Layout(document, page).rows, clicks):
        page = PageType()
    layout = Layout(document, page)
    return page.changed(fields={name: layout.field(Clicks(each)) for name, each in columns.items()})


def _is_no_list(rows: Sequence[Element], clicks: Sequence[TreeNode]) -> bool:
    """Whether the rows are only the lines of one form, or of one block of facts."""
    return is_one_form(rows, clicks) or are_on_facts(rows, clicks)


def _reading(column: Field, attr: str | None, take: Taken | None) -> Field:
    """Give the column another way to read its elements, without the keys that served the old."""
    if column.attr == "class" or column.regex == FIRST_OF_SRCSET:
        column = column.changed(regex=None)
    if "rating" in (column.take, take):
        column = column.changed(type="number" if take == "rating" else "text", locale=None)
    return column.changed(attr=attr, take=take, keep=None if attr or take else column.keep)


@dataclass(frozen=True)
class Draft:
    """A page type together with the clicks that made it, on the document that they were made in.

    It never changes. Each public method is one thing that the user does, and gives the next draft
    or raises a `RowpickError` that says why that cannot be done.
    """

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
        draft, clicks = self if keeps_rows else self._making_room_for(node), Clicks((node,))
        column = draft._layout.field(clicks, Field(select=".", take=take) if take else None)
        taken = (*self.taken, *self.page.fields)
        name = free_name(name, taken) if name else draft._name_for(node, column, taken)
        return draft._noting(name, clicks)._with_field(name, column), name

    def column_missing(self, node: TreeNode) -> str | None:
        """Name the column that should have had this node, if there is one."""
        if not self.page.is_list:
            return self._column_of_lone_item(node)
        scores = {name: self._fit(name, node) for name in self._row_columns}
        best = max(scores, key=lambda name: scores[name], default=None)
        if best is None or scores[best] < THRESHOLDS.same_column:
            return None
        group = self._group(best)
        if self._layout.row_of(node) is None and is_item_like(group, row_around(group, node)):
            return best
        # A heading and an item under it may look much alike.
        is_heading = self._layout.is_heading(node) and self._layout.row_of(node) is None
        columns = [self._clicks(best).included]
        return None if is_heading or self._was_headings(columns, node) else best

    def widen(self, column: str, node: TreeNode) -> Self:
        """Make the column take this node too, with more rows if it lies in none."""
        old = self._clicks(column)
        node = self._at_column_level(column, node)
        row = self._row_for(column, node)
        kept = old.included if row is None else self._outside(row, old.included)
        clicks = Clicks((*kept, node), tuple(each for each in old.excluded if each != node))
        if column in self._heading_columns:
            return self._with(column, Clicks((*old.included, node)))
        if column not in self._row_columns:
            return self._widened_page_column(column, clicks)
        draft = self._noting(column, clicks)
        draft = draft._with_more_rows(column) if row is None else draft
        return draft._with(column, clicks)._if_obedient(column)

    def exclude(self, column: str, node: TreeNode) -> Self:
        """Leave this match out of the column, or its whole row if that is no real one."""
        cells = {each.node: each.cells[column].node for each in self._rows}
        # A heading over several rows is a cell of each, and lies in none.
        sharing = [row for row in self._layout.rows if cells.get(row) == node]
        row = sharing[0] if sharing else self._layout.row_of(node)
        wrong = next(iter(tree_nodes([cells.get(row)])), None)
        if column in self._row_columns and wrong is None:
            raise RowpickError(f'That is not one of the matches of "{column}".')
        others = [each for each in self._matches(column) if each != wrong]
        if row is None or wrong is None or not others or column not in self._row_columns:
            raise RowpickError(f'That is the only match of "{column}"; remove the column instead.')
        old = self._clicks(column)
        kept = self._outside(row, old.included) or self._as_clicks(column, others[:1])
        clicks = Clicks(kept, (*old.excluded, wrong))
        draft = self._noting(column, clicks)
        is_doubtful = draft._group(column).belonging(row) < THRESHOLDS.sure_row
        is_no_row = column == self._row_columns[0] or is_doubtful
        if is_no_row and len(sharing) <= 1:
            return draft._without_row(column, row)._if_obedient(column)
        return draft._with(column, clicks)._if_obedient(column)

    def step_out(self, column: str) -> Self:
        """Move the column to the elements around its present ones."""
        old = self._found_clicks(column)
        parents = tuple(dict.fromkeys(map(_outer_of, old.included)))
        rows = self._layout.rows if column in self._row_columns else []
        if any(content_of(each) in rows for each in old.included):
            raise RowpickError(f'"{column}" already takes the whole row.')
        clicks = Clicks(parents, (), (*old.stepped_from, old.included))
        return self._moved(column, clicks)

    def step_in(self, column: str) -> Self:
        old = self._found_clicks(column)
        if old.stepped_from:
            return self._moved(column, Clicks(old.stepped_from[-1], (), old.stepped_from[:-1]))
        return self._moved(column, Clicks((_inner_of(old.included[0]),)))

    def set_every_row(self, column: str, every: bool) -> Self:
        """Read the column in each row, or only once for the page."""
        if every == (column in (*self._row_columns, *self._heading_columns)):
            return self
        clicks = Clicks(self._found_clicks(column).included[:1])
        draft = self._noting(column, clicks)
        if not every:
            if self._row_columns == [column]:
                return draft._rebuilt(PageType())
            return draft._with(column, clicks, on_page=True)
        if _reaches(self._layout, clicks.included[0]):
            return draft._with(column, clicks, on_page=False)
        page = None if self._row_columns else list_for(self.document, [clicks.included])
        if page is None:
            where = "outside the rows" if self._row_columns else "in no list"
            raise RowpickError(f'"{column}" is {where}, so there is only this one.')
        return draft._rebuilt(page)

    def with_every_value(self, column: str) -> Self:
        """Make the column a list of all that a row has of its kind."""
        clicks, many = self._found_clicks(column), self.page.fields[column].changed(many=True)
        return self._with_field(column, many)._with(column, clicks)

    def only_group_of(self, node: TreeNode) -> Self:
        """Keep just the rows of the table or list that the node is in."""
        row = self._layout.row_of(node)
        page = None if row is None else only_group_of(self.document, row, self._layout.rows)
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
        row = self._layout.row_of(node)
        if (link := link_to_follow(element_of(node), row)) is None:
            raise RowpickError("There is no link there to follow.")
        address = self.document.absolute(own_address(link) or "")
        for each in self._rows:
            if row is None or each.node is row:
                for name, cell in each.cells.items():
                    if cell.value == address:
                        return self, name
        if is_scripted(link):
            return self.add_column(link, take="link")
        draft, name = self.add_column(Attribute(link, "href"))
        if to_follow and draft.page.fields[name].many:
            one = draft.page.fields[name].changed(many=False)
            draft = draft._with_field(name, one)._with(name, draft.clicks[name])
        return draft, name

    def set_take(self, column: str, attr: str | None, take: Taken | None = None) -> Self:
        """Make the column read an attribute or a `take`, or with neither its text."""
        old, before = self._found_clicks(column), self.page.fields[column]
        is_text = attr is None and take is None
        # Going back to the text goes back to the element that it was first taken from.
        was_text = not before.attr and before.take in (None, "whole")
        returns = is_text and not was_text and old.stepped_from
        nodes = old.stepped_from[-1] if returns else old.included
        sources = tuple(tree_nodes(source_of(node, attr, take) for node in nodes))
        if not sources or (is_text and not any(map(text_of, sources))):
            lacking = f"{attr} attribute" if attr else take or "text"
            raise RowpickError(f'"{column}" has no {lacking}.')
        draft = self._with_field(column, _reading(before, attr, take))
        stays = sources == tuple(map(content_of, old.included))
        if stays and element_of(sources[0]).tag != "img":
            return draft._noting(column, replace(old, included=sources))
        return draft._with(column, Clicks(sources, (), () if is_text else (old.included,)))

    def alternatives(self, column: str | None) -> list[str]:
        """Give runner-up selectors for a column, or with None for the rows."""
        if column is None:
            clicked = [name for name in self._row_columns if self._clicks(name).included]
            if self.page.rows is None or not clicked:
                return []
            ranked = [each.css for each in self._row_selectors(clicked[0])]
            return [each for each in ranked if each != self.page.rows][:_ALTERNATIVES]
        clicks, present = self._clicks(column), self.page.fields[column]
        if not clicks.included or column in self._heading_columns:
            return []
        if column in self._row_columns:
            ranked = self._layout.cell_selectors(clicks, present.column)
        else:
            node = content_of(clicks.included[0])
            ranked = rank_on_page(self.document, node, self.siblings, most=_ALTERNATIVES + 2)
        return [each for each in ranked if each not in present.selectors][:_ALTERNATIVES]

    def rechecked(self) -> Self:
        """Choose the clicked columns of a one-row page again, in the light of `siblings`."""
        draft = self
        for name, clicks in () if self.page.is_list else self.clicks.items():
            if name in self.page.fields and clicks.included:
                draft = draft._with(name, clicks)
        return draft

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.document, self.page, self.siblings)

    @cached_property
    def _rows(self) -> list[Row]:
        return extracted(self.page, self.document).rows

    @property
    def _row_columns(self) -> list[str]:
        fields = self.page.fields.items() if self.page.is_list else ()
        return [name for name, each in fields if each.from_ == "row" and each.info is None]

    @property
    def _heading_columns(self) -> list[str]:
        return [name for name, each in self.page.fields.items() if each.from_ == "heading"]

    def _matches(self, column: str) -> list[TreeNode]:
        cells = (row.cells[column] for row in self._rows)
        return list(dict.fromkeys(tree_nodes(cell.node for cell in cells if cell.is_filled)))

    def _as_clicks(self, column: str, matches: Sequence[TreeNode]) -> tuple[TreeNode, ...]:
        """A picture that is read from several attributes was a click on its element."""
        pictures = [element_of(each) for each in matches if element_of(each).tag == "img"]
        return tuple(pictures if pictures and self.page.fields[column].first_of else matches)

    def _clicks(self, column: str) -> Clicks:
        clicks = self.clicks.get(column, Clicks())
        if clicks.included:
            return clicks
        return replace(clicks, included=self._as_clicks(column, self._matches(column)[:1]))

    def _found_clicks(self, column: str) -> Clicks:
        if not (clicks := self._clicks(column)).included:
            raise RowpickError(f'"{column}" matches nothing on this page.')
        return clicks

    def _outside(self, row: Element, nodes: Sequence[TreeNode]) -> tuple[TreeNode, ...]:
        return tuple(each for each in nodes if self._layout.row_of(each) is not row)

    def _if_obedient(self, column: str) -> Self:
        """A change of rows can bring back a cell that was left out."""
        clicks, matches = self._clicks(column), self._matches(column)
        if not set(clicks.excluded).isdisjoint(matches):
            raise RowpickError("Rowpick cannot tell what you want from what you left out here.")
        return self

    def _noting(self, column: str, clicks: Clicks) -> Self:
        return replace(self, clicks={**self.clicks, column: clicks})

    def _with(self, column: str, clicks: Clicks, *, on_page: bool | None = None) -> Self:
        old = self.page.fields.get(column)
        if on_page is None:
            on_page = old is not None and old.from_ == "page"
        new = self._layout.field(clicks, old, on_page=on_page)
        return self._noting(column, clicks)._with_field(column, new)

    def _with_field(self, column: str, new: Field) -> Self:
        return replace(self, page=self.page.with_field(column, new))

    def _moved(self, column: str, clicks: Clicks) -> Self:
        """Put the column on other elements, and read them anew if they lack what it took."""
        old, node = self.page.fields[column], clicks.included[0]
        keeps = old.attr in element_of(node).attrib if old.attr else False
        if old.take is not None and isinstance(node, Element):
            keeps = old.take != "whole" and value_of(node, old, self.document) is not None
        plain = old if keeps else _reading(old, None, None)
        draft = self._with_field(column, plain)._with(column, clicks)
        moved = draft.page.fields[column]
        if keeps or moved.keep or moved.first_of:
            return draft
        return draft._with_field(column, draft._layout.reading(moved, node))

    def _name_for(self, node: TreeNode, column: Field, taken: Sequence[str]) -> str:
        header = self._layout.header_over(node)
        if header and tidied(header) and not isinstance(node, Attribute):
            return free_name(tidied(header), taken)
        if column.from_ == "heading":
            return heading_name(node, taken)
        row = holder(node, set(self._layout.rows))
        return name_for(node, self.document.root if row is None else row, taken, column.take)

    def _making_room_for(self, node: TreeNode) -> Self:
        """Find rows that hold the node too, if there are such."""
        own = [name for name, each in self.page.fields.items() if not each.info]
        if self.page.is_list and not self.page.fields:
            return self
        if not self.page.is_list and (self.single or self.page.pairs):
            return self
        in_rows = [*self._row_columns, *self._heading_columns] if self.page.is_list else own
        columns = list(filter(None, (self._clicks(name).included for name in in_rows)))
        fits = self._agrees_with_rows(node) or self._layout.is_heading(node)
        is_settled = fits if self.page.is_list else bool(own)
        if is_settled and not self._was_headings(columns, node):
            return self
        page = rows_for(self.document, [*columns, (node,)], self._dropped())
        is_same = page is not None and (page.rows, page.table) == (self.page.rows, self.page.table)
        if page is None or is_same or (self.page.is_list and not columns):
            return self
        layout = Layout(self.document, page)
        if not columns and _is_no_list(layout.rows, [node]):
            return self
        if columns and not all(_reaches(layout, each[0]) for each in (*columns, (node,))):
            return self
        return self._rebuilt(page)

    def _was_headings(self, columns: Sequence[Sequence[TreeNode]], node: TreeNode) -> bool:
        """Whether the columns so far, which were taken for rows, only head the node's rows."""
        if self._heading_columns and self._layout.row_of(node) is not None:
            return False
        return bool(columns) and columns_in_rows(self.document, [*columns, (node,)]) == [(node,)]

    def _agrees_with_rows(self, node: TreeNode) -> bool:
        """Rows that only clicks have chosen are in doubt after a click beside the first one's."""
        if self._layout.row_of(node) is None:
            return False
        clicked = [self.clicks.get(name, Clicks()).included for name in self._row_columns]
        if not clicked or not all(clicked):
            return True
        rows = set(self._layout.rows)
        return holder(node, rows) is holder(clicked[0][0], rows)

    def _rebuilt(self, rows: PageType) -> Self:
        """Take other rows, and make the selectors that start at the row anew."""
        page = self.page.changed(rows=rows.rows, table=rows.table)
        page = page.changed(every_column=page.every_column and rows.table is not None)
        layout = Layout(self.document, page, self.siblings)
        fields: dict[str, Field] = {}
        for name, old in self.page.fields.items():
            if old.info is not None:
                fields[name] = old
                continue
            clicks = self._clicks(name)
            may_join = not self.page.is_list and clicks.included
            joins_rows = may_join and _reaches(layout, clicks.included[0])
            if name not in (*self._row_columns, *self._heading_columns) and not joins_rows:
                fields[name] = old.changed(from_="page" if page.is_list else "row")
            else:
                fields[name] = layout.field(clicks, old) if clicks.included else old
        page = with_pairs_moved(self.page, self.document, layout)
        return replace(self, page=page.changed(fields=fields))

    def _dropped(self) -> list[TreeNode]:
        """The excluded nodes whose whole rows were taken out."""
        excluded = (node for name in self._row_columns for node in self._clicks(name).excluded)
        rows = set(self._layout.rows)
        return [node for node in excluded if holder(node, rows) is None]

    def _row_for(self, column: str, node: TreeNode) -> Element | None:
        """The node's row. Only a column that lies beside its rows may have it beside one."""
        rows = set(self._layout.rows)
        if any(holder(each, rows) is not None for each in self._clicks(column).included):
            return holder(node, rows)
        return self._layout.row_of(node)

    def _group(self, column: str) -> RowGroup:
        clicked = (self._layout.row_of(node) for node in self._clicks(column).included)
        seed = next((row for row in clicked if row is not None), None)
        if seed is None and not self._layout.rows:
            raise RowpickError("The rows match nothing on this page.")
        left_out = {self._layout.row_of(node) for node in self._clicks(column).excluded}
        rows = sorted(self._layout.rows, key=left_out.__contains__)
        return group_among(index_of(self.document), rows, rows[0] if seed is None else seed)

    def _row_selectors(self, column: str, *dropped: Element) -> list[RowSelector]:
        group = self._group(column)
        missed = [n for n in self._clicks(column).included if self._row_for(column, n) is None]
        rows = set(self._layout.rows)
        noted = (node for each in self.clicks.values() for node in each.included)
        kept = tree_nodes(holder(node, rows) for node in noted)
        wanted = [group.seed, *(row for row in kept if row not in dropped), *missed]
        return row_selectors(group, [wanted], [*self._dropped(), *dropped])

    def _reselected(self, column: str, *dropped: Element) -> Self:
        """Take more rows or fewer, of the same make, so that the columns can stay."""
        ranked = self._row_selectors(column, *dropped)
        if not ranked:
            raise RowpickError("Rowpick cannot tell that row from the others.")
        clicks = [self._group(column).seed, *self._clicks(column).included]
        rows = list_page(self.document, ranked[0], clicks, [*self._dropped(), *dropped])
        if self.page.has_table_rows:
            return self._rebuilt(rows)
        return replace(self, page=self.page.changed(rows=ranked[0].css))

    def _with_more_rows(self, column: str) -> Self:
        """Take the row of the column's newest click too, with its cells of the other columns."""
        clicked = [self.clicks.get(name, Clicks()).included for name in self._row_columns]
        page = list_for(self.document, clicked, self._dropped()) if all(clicked) else None
        if page is not None:
            rows = set(Layout(self.document, page).rows)
            holds_all = all(holder(node, rows) is not None for node in chain(*clicked))
            if holds_all and rows.isdisjoint(self._layout.rows):
                # What passed for rows were only parts of one item, or sections of the page.
                return self._rebuilt(page)
        draft = self._reselected(column)
        for name in self._row_columns:
            if name != column and (clicks := self._clicks(name)).included:
                draft = draft._extended(name, clicks, self._layout.rows)
        return draft

    def _extended(self, column: str, clicks: Clicks, old_rows: Sequence[Element]) -> Self:
        """Choose the column's selectors again, if that changes its cells in the new rows alone."""
        layout, old = self._layout, self.page.fields[column]
        new = layout.field(clicks, old)
        is_kept = layout.values(old, old_rows) == layout.values(new, old_rows)
        is_same = layout.values(old, layout.rows) == layout.values(new, layout.rows)
        return self._with_field(column, new) if is_kept and not is_same else self

    def _without_row(self, column: str, row: Element) -> Self:
        elsewhere = {}
        for name, clicks in self.clicks.items():
            kept = tuple(node for node in clicks.included if row not in lineage(node))
            elsewhere[name] = replace(clicks, included=kept)
        return replace(self, clicks=elsewhere)._reselected(column, row)

    def _widened_page_column(self, column: str, clicks: Clicks) -> Self:
        if len(clicks.included) == 1:
            old = self.page.fields[column]
            new = self._layout.field(clicks, old, on_page=True)
            both = new.changed(select=None, first_of=(*old.selectors, *new.selectors))
            return self._with_field(column, both)
        if all(self._layout.row_of(node) is not None for node in clicks.included):
            return self._with(column, clicks, on_page=False)
        page = None if self._row_columns else list_for(self.document, [clicks.included])
        if page is None:
            raise RowpickError(f'That is not in one list with what "{column}" has.')
        return self._noting(column, clicks)._rebuilt(page)

    def _at_column_level(self, column: str, node: TreeNode) -> TreeNode:
        """A click lands on the innermost element, where the column may take one around it."""
        models = self._clicks(column).included
        if not models or not isinstance(content_of(models[0]), Element):
            return node
        model = element_of(models[0])
        node = subject_of(node) if self.page.fields[column].take else node
        near = list(islice(lineage(node), 3))
        same = (e for e in near if e.tag == model.tag and text_of(e) == text_of(near[0]))
        element = next(same, content_of(node))
        if isinstance(models[0], Attribute) and isinstance(element, Element):
            return Attribute(element, models[0].name)
        return element

    def _fit(self, column: str, node: TreeNode) -> float:
        """How well the node would fill a gap in the column."""
        models = self._clicks(column).included
        model_row = self._layout.row_of(models[0]) if models else None
        if model_row is None:
            return 0
        node = self._at_column_level(column, node)
        row, by_markup, by_role = self._row_for(column, node), True, True
        if row is None:
            group = self._group(column)
            row = row_around(group, node)
            by_markup, by_role = group.belonging(row) > -1, leads_alike(group, row)
        elif any(each.node is row and each.cells[column].is_filled for each in self._rows):
            return 0
        if row not in lineage(node) or model_row not in lineage(models[0]):
            return 0
        index = index_of(self.document)
        if by_role and (fit := role_fit(index, models[0], model_row, node, row)):
            return THRESHOLDS.same_column + fit
        if not by_markup:
            return 0
        return cell_similarity(fingerprint(models[0], model_row), fingerprint(node, row))

    def _column_of_lone_item(self, node: TreeNode) -> str | None:
        """The clicks so far may be in one item of a list, and the node in another."""
        clicked = {
            n: c.included[0] for n, c in self.clicks.items() if n in self.page.fields and c.included
        }
        index = index_of(self.document)
        group = find_list(index, [[node]]) if clicked and not self.single else None
        if group is None or (row := holder(node, {*group.rows, *group.others})) is None:
            return None
        for name, model in clicked.items():
            item = row_around(group, model)
            if (
                item is not row
                and leads_alike(group, item)
                and role_fit(index, model, item, node, row)
            ):
                return name
        return None


def _reaches(layout: Layout, node: TreeNode) -> bool:
    """Whether the node belongs to some of the rows, and not to the page as a whole."""
    return layout.row_of(node) is not None or layout.is_heading(node)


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
