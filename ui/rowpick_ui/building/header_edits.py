"""What can be done at a header of the preview, whichever page type and kind its column is of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rowpick.document.nodes import Document
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import row_nodes, with_table_columns
from rowpick.infer import typed
from rowpick.language.wording import shortened
from rowpick.recipe import edits
from rowpick.recipe.checks import check_name
from rowpick.recipe.fields import Field, ValueType
from rowpick.recipe.model import LabelColumn, PageType, Recipe
from rowpick_ui.building.column_edits import renaming
from rowpick_ui.building.edits import Change, EditContext, Notice, Offer
from rowpick_ui.building.locating import first_address
from rowpick_ui.building.preview import joined
from rowpick_ui.commands import Command


@dataclass(frozen=True)
class _Column:
    """A column of the preview, as a field of `recipe` or else as one of its `pairs`' labels."""

    name: str
    recipe: Recipe
    page_name: str
    documents: list[Document]
    others: list[str]
    """The table's other columns."""
    header: str | None = None
    """What its own page calls a label's column."""

    @property
    def page(self) -> PageType:
        return self.recipe.pages[self.page_name]

    @property
    def label(self) -> tuple[str, LabelColumn]:
        assert self.header is not None
        for label, column in self.page.labels.items():
            if (column.name or label).casefold() == self.header.casefold():
                return label, column.changed(name=self.name)
        # A label that is spelled as a field is has a number after it.
        stem, _, number = self.header.rpartition("_")
        is_numbered = number.isdecimal() and edits.free_name(stem, self.page.fields) != stem
        return stem if is_numbered else self.header, LabelColumn(name=self.name)


def check_new_name(name: str, others: Iterable[str]) -> None:
    check_name(name)
    if same := next((each for each in others if each.casefold() == name.casefold()), None):
        raise WrongInput(f"There is already a column called “{same}”.")


def rename(column: str, name: str, context: EditContext) -> Change:
    found = _find(column, context)
    check_new_name(name, found.others)
    if found.header is None:
        recipe = edits.rename_column(found.recipe, found.page_name, column, name)
    else:
        label, old = found.label
        new = old.changed(name=name)
        recipe = edits.change_label(found.recipe, found.page_name, label, column, new)
    return renaming(column, name, recipe, context)


def set_type(column: str, kind: ValueType, context: EditContext) -> Change:
    found = _find(column, context)
    if found.header is None:
        plain = found.page.fields[column].with_type("text")
        locale = _locale_for(kind, found.page.with_field(column, plain), column, found.documents)
        page = found.page.with_field(column, plain.with_type(kind, locale))
        recipe = found.recipe.with_page(found.page_name, page)
    else:
        label, old = found.label
        unconverted = found.page.changed(labels={label: LabelColumn(name=column)})
        new = old.changed(type=kind, locale=_locale_for(kind, unconverted, column, found.documents))
        recipe = edits.change_label(found.recipe, found.page_name, label, column, new)
    return Change(f"change the type of “{column}”", context.with_recipe(recipe), column=column)


def set_join(column: str, join: str | None, context: EditContext) -> Change:
    found = _find(column, context)
    page = found.page.with_field(column, found.page.fields[column].changed(join=join))
    recipe = found.recipe.with_page(found.page_name, page)
    return Change(f"change “{column}”", context.with_recipe(recipe), column=column)


def move(column: str, beside: str, is_after: bool, context: EditContext) -> Change:
    """Puts the column right before another, or after it."""
    layout = joined(context, lambda _: None).layout
    extras = {name: list(layout.extras_of(name)) for name in context.recipe.pages}
    wanted = edits.every_column(context.recipe, extras)
    for name in {column, beside}.difference(wanted):
        raise _gone(name)
    wanted.remove(column)
    wanted.insert(wanted.index(beside) + is_after, column)
    recipe = edits.arrange_columns(context.recipe, wanted, extras)
    return Change(f"move “{column}”", context.with_recipe(recipe), column=column)


def remove(column: str, context: EditContext) -> Change:
    found, lost = _find(column, context), []
    if found.header is None:
        recipe = edits.remove_column(found.recipe, found.page_name, column)
    else:
        recipe = edits.remove_label(found.recipe, found.page_name, found.label[0], column)
        # A label is left out each time that it comes.
        again = re.compile(rf"{re.escape(found.label[0])} \d+")
        lost += [f"“{name}”" for name in found.others if again.fullmatch(name)]
    if gone := context.recipe.pages.keys() - recipe.pages.keys():
        lost.append("the pages that it led to")
    if len(recipe.conditions) < len(context.recipe.conditions):
        lost.append("its filter")
    text = f"Removed “{shortened(column, 40)}”{', with ' * bool(lost)}{' and '.join(lost)}."
    notice = Notice(text, (Offer("Undo", Command.UNDO),))
    go_to = first_address(recipe) if context.page_name in gone else None
    return Change(f"remove “{column}”", context.with_recipe(recipe), notice, "", go_to)


def _find(column: str, context: EditContext) -> _Column:
    recipe = context.recipe
    layout, _, documents = joined(context, lambda _: None)
    others = [name for name in (*layout.columns, *recipe.columns) if name != column]
    beside = (
        name for root in recipe.roots_of(context.page_name) for name in recipe.joined_pages(root)
    )
    for name in (context.page_name, *beside):
        extras = layout.extras_of(name)
        if column in recipe.pages[name].fields or column in extras:
            page = _with_table_fields(recipe.pages[name], extras, documents[name])
            header = None if column in page.fields else extras[column]
            return _Column(
                column, recipe.with_page(name, page), name, documents[name], others, header
            )
    raise _gone(column)


def _with_table_fields(
    page: PageType, extras: dict[str, str], documents: list[Document]
) -> PageType:
    """Writes out a whole table's columns, so that one can change and the others stay."""
    if not page.takes_every_column:
        return page
    rows = (row for document in documents for row in row_nodes(page, document))
    headed = {name.casefold(): each for name, each in with_table_columns(page, rows).fields.items()}
    added = {n: headed[h.casefold()] for n, h in extras.items() if h.casefold() in headed}
    return page.changed(every_column=True, fields=page.fields | added)


def _locale_for(
    kind: ValueType, page: PageType, column: str, documents: list[Document]
) -> str | None:
    """`page` reads the column as text."""
    if kind not in ("number", "date") or not documents:
        return None
    rows = (row for document in documents for row in extracted(page, document).rows)
    texts = [row.cells[column].value for row in rows if column in row.cells]
    field = typed(Field(select="."), kind, texts, documents[0])
    return field.locale if field else None


def _gone(column: str) -> RowpickError:
    return RowpickError(f"The column “{column}” is no longer there.")
