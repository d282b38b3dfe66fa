"""Changes to a recipe's columns and page types that must keep the rest of it sound."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from rowpick.errors import WrongInput
from rowpick.recipe.fields import Field
from rowpick.recipe.model import LabelColumn, PageType, Recipe

_LONGEST_NAME = 40


def rename_column(recipe: Recipe, page_name: str, old: str, new: str) -> Recipe:
    page = recipe.pages[page_name]
    others = (name for name in recipe.columns if name != old)
    if new.casefold() in map(str.casefold, others) or new in page.fields.keys() - {old}:
        raise WrongInput(f'There is already a column called "{new}".')
    fields = {new if name == old else name: field for name, field in page.fields.items()}
    for name, file_name in _file_names_with(old, fields).items():
        if "{" in new or "}" in new:
            raise WrongInput(f'The files of "{name}" are named after it, so it cannot hold braces.')
        fields[name] = fields[name].changed(download=file_name.replace(f"{{{old}}}", f"{{{new}}}"))
    renamed = recipe.with_page(page_name, page.changed(fields=fields))
    return _with_mentions_moved(renamed, page_name, old, new)


def change_label(recipe: Recipe, page_name: str, label: str, old: str, new: LabelColumn) -> Recipe:
    """Gives a label's column, which is now called `old`, this name and type."""
    labels = _labels_without(label, recipe.pages[page_name])
    own = new.changed(name=None) if new.name == label else new
    labels |= {} if own == LabelColumn() else {label: own}
    recipe = recipe.with_page(page_name, recipe.pages[page_name].changed(labels=labels))
    return _with_mentions_moved(recipe, page_name, old, new.name or label)


def remove_label(recipe: Recipe, page_name: str, label: str, column: str) -> Recipe:
    page = recipe.pages[page_name]
    page = page.changed(labels=_labels_without(label, page), skip_labels=(*page.skip_labels, label))
    recipe = with_conditions_moved(recipe.with_page(page_name, page), page_name, column, None)
    return recipe.changed(key=(), key_may_repeat=False) if column in recipe.key else recipe


def _labels_without(label: str, page: PageType) -> dict[str, LabelColumn]:
    return {own: each for own, each in page.labels.items() if own.casefold() != label.casefold()}


def _with_mentions_moved(recipe: Recipe, page_name: str, old: str, new: str) -> Recipe:
    recipe = with_conditions_moved(recipe, page_name, old, new)
    if old in recipe.columns:  # Another page type shares the column.
        return recipe

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if name.casefold() == old.casefold() else name for name in names)

    return recipe.changed(key=renamed(recipe.key), order=renamed(recipe.order))


def with_conditions_moved(recipe: Recipe, page_name: str, old: str, new: str | None) -> Recipe:
    """Has the conditions on a column of this page type name another, or with None drops them."""
    sharing = {name for root in recipe.roots_of(page_name) for name in recipe.joined_pages(root)}
    for name in sharing:
        page = recipe.pages[name]
        kept = (each for each in page.where if new or not each.is_about(old))
        where = tuple(each.changed(column=new) if each.is_about(old) else each for each in kept)
        recipe = recipe.with_page(name, page.changed(where=where))
    return recipe


def move_column(recipe: Recipe, page_name: str, column: str, position: int) -> Recipe:
    """`position` counts among the page type's fields, which change places with one another."""
    fields = recipe.pages[page_name].fields
    names = [name for name in fields if name != column]
    names.insert(max(position, 0), column)
    if not recipe.order:
        page = recipe.pages[page_name].changed(fields={name: fields[name] for name in names})
        return recipe.with_page(page_name, page)
    moved = iter(names)
    return arrange_columns(
        recipe, [next(moved) if n in fields else n for n in every_column(recipe)]
    )


def arrange_columns(
    recipe: Recipe, wanted: Sequence[str], extras: Mapping[str, Sequence[str]] | None = None
) -> Recipe:
    """Puts the table's columns in this order, and writes `order` only as far as it is needed.

    `extras` has, by page type, the columns that its table's headers and its labels add.
    """
    arranged = recipe.changed(order=tuple(wanted))
    for name, page in recipe.pages.items():
        fields = {column: page.fields[column] for column in arranged.ordered(page.fields)}
        recipe = recipe.with_page(name, page.changed(fields=fields))
    for length in range(len(wanted)):
        recipe = recipe.changed(order=tuple(wanted[:length]))
        if every_column(recipe, extras) == list(wanted):
            return recipe
    return recipe.changed(order=tuple(wanted))


def every_column(recipe: Recipe, extras: Mapping[str, Sequence[str]] | None = None) -> list[str]:
    """The columns in their order, with those that only `order` or a spare page type knows of."""
    joined = (name for root in recipe.root_pages for name in recipe.joined_pages(root))
    columns: list[str] = []
    for name in (*joined, *recipe.pages):
        columns += (*recipe.pages[name].fields, *(extras or {}).get(name, ()))
    known = {name.casefold() for name in columns}
    return recipe.ordered((*columns, *(n for n in recipe.order if n.casefold() not in known)))


def with_sound_order(recipe: Recipe) -> Recipe:
    """Forgets the places of columns that have gone. A page's own may only be out of sight."""
    if not recipe.order or recipe.has_open_columns:
        return recipe
    columns = recipe.columns
    return recipe.changed(order=tuple(name for name in recipe.order if name in columns))


def remove_column(recipe: Recipe, page_name: str, column: str) -> Recipe:
    """Removes the column, and the page types that only it led to."""
    page = recipe.pages[page_name]
    fields = {name: field for name, field in page.fields.items() if name != column}
    if user := next(iter(_file_names_with(column, fields)), None):
        raise WrongInput(f'The files of "{user}" are named after "{column}": change that first.')
    if page.takes_every_column and page.fields[column].column is not None:
        page = page.changed(every_column=False)
    if not fields and page.pairs is None:  # The next click is free to choose another list.
        page = page.changed(rows=None, table=None, every_column=False)
    return _without_orphans(recipe, recipe.with_page(page_name, page.changed(fields=fields)))


def follow_column(recipe: Recipe, page_name: str, column: str) -> tuple[Recipe, str]:
    """Open each address in the column as a page type of its own. Returns that type's name too."""
    page = recipe.pages[page_name]
    field = page.fields[column]
    if field.follow is not None:
        return recipe, field.follow
    followed = free_name("item", recipe.pages)
    page = page.with_field(column, field.changed(follow=followed))
    return recipe.with_page(page_name, page).with_page(followed, PageType()), followed


def remove_page_type(recipe: Recipe, removed: str) -> Recipe:
    """Stop reading a page type. The columns that led to it stay, as plain addresses."""
    pages = {name: page for name, page in recipe.pages.items() if name != removed}
    for name, page in pages.items():
        for column, followed in page.follows.items():
            if followed == removed:
                page = page.with_field(column, page.fields[column].changed(follow=None))
        pages[name] = page.changed(links=tuple(rule for rule in page.links if rule.page != removed))
    start = tuple(each for each in recipe.start if isinstance(each, str) or each.page != removed)
    if not pages or not start:
        raise WrongInput(f'"{removed}" reads the start addresses, so it cannot be removed.')
    return _without_orphans(recipe, recipe.changed(pages=pages, start=start))


def with_sound_key(recipe: Recipe) -> Recipe:
    """Drops the key if one of its columns has gone, since the rest would identify no row."""
    is_sound = set(recipe.key) <= set(recipe.columns)
    return recipe if is_sound else recipe.changed(key=(), key_may_repeat=False)


def tidied(words: str) -> str:
    """Make a column's name, such as `unit_price`, of words such as "Unit price:" or `unitPrice`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", words)
    parts = re.findall(r"[^\s!-/:-@\[-`{-~\x00-\x1f：–—·•]+", spaced.lower())
    return "_".join(parts)[:_LONGEST_NAME].strip("_")


def free_name(wanted: str, taken: Collection[str]) -> str:
    folded = {name.casefold() for name in taken}
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in folded)


def _file_names_with(column: str, fields: Mapping[str, Field]) -> dict[str, str]:
    """Maps each field that names its downloads after the column to that file name."""
    return {
        name: field.download
        for name, field in fields.items()
        if isinstance(field.download, str) and f"{{{column}}}" in field.download
    }


def _columns_beside(recipe: Recipe, page_name: str) -> set[str]:
    return {name for root in recipe.roots_of(page_name) for name in recipe.joined_fields(root)}


def _without_orphans(before: Recipe, after: Recipe) -> Recipe:
    """Drop the page types that the edit cut off, but none that was written by hand as a spare."""
    spares = after.pages.keys() - before.reached_from(*before.start_pages)
    kept = after.reached_from(after.first_page, *after.start_pages, *spares)
    pages = {name: page for name, page in after.pages.items() if name in kept}
    gone = set(before.columns).difference(after.changed(pages=pages).columns)
    after = after.changed(pages=pages, order=tuple(n for n in after.order if n not in gone))
    for name in pages:
        had, has = (_columns_beside(each, name) for each in (before, after))
        for column in had - has:
            after = with_conditions_moved(after, name, column, None)
    # A key may name a label or a header, which is no field before the edit either.
    is_kept = set(before.columns).intersection(after.key) <= set(after.columns)
    return after if is_kept and after.has_open_columns else with_sound_key(after)
