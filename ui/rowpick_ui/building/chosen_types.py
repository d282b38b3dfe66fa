"""Types that columns get unasked, by the rule of `recipe new`, and the way back to text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from rowpick.document.nodes import Document
from rowpick.infer import with_suggested_types
from rowpick.language.wording import counted, shortened
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer
from rowpick_ui.building.finishing import pages_read_by


def with_chosen_types(change: Change, context: EditContext, *, is_inferred: bool) -> Change:
    """Types the columns that inference has added, and thinks again where one reads other texts."""
    if (recipe := change.work.recipe) is None:
        return change
    for name, page in recipe.pages.items():
        before = context.recipe.pages.get(name, PageType())
        page = _with_users_types(page, before)
        free = _free_columns(page, before, is_inferred=is_inferred)
        if free and (documents := pages_read_by(name, page, change, context)):
            typed = _typed(page, free, documents)
            change = _saying(change, page, typed)
            page = typed
        recipe = recipe.with_page(name, page)
    return replace(change, work=replace(change.work, recipe=recipe))


def keep_as_text(columns: Sequence[str], context: EditContext) -> Change:
    recipe = context.recipe
    for page_name, page in recipe.pages.items():
        texts = {name: page.fields[name].with_type("text") for name in page.fields.keys() & columns}
        recipe = recipe.with_page(page_name, page.changed(fields=page.fields | texts))
    return Change("keep as text", context.with_recipe(recipe))


def _with_users_types(page: PageType, before: PageType) -> PageType:
    """A type or a locale that has been set in place of a chosen one converts every cell."""
    for name, field in page.fields.items():
        old = before.fields.get(name)
        if old and old.or_text and (old.type, old.locale) != (field.type, field.locale):
            page = page.with_field(name, field.with_type(field.type, field.locale))
    return page


def _free_columns(page: PageType, before: PageType, *, is_inferred: bool) -> dict[str, Field]:
    """The columns whose type is to be chosen now, each as text."""
    # Pages like a single one arrive after the first click, and are then checked by inference.
    has_other_rows = (page.rows, page.table) != (before.rows, before.table)
    may_have_more = has_other_rows or (is_inferred and not page.is_list)
    free = {}
    for name, field in page.fields.items():
        is_changed = field not in before.fields.values()
        is_new = is_inferred and is_changed and name not in before.fields and field.type == "text"
        if not field.click and (is_new or (field.or_text and (is_changed or may_have_more))):
            free[name] = field.with_type("text")
    return free


def _typed(page: PageType, free: Mapping[str, Field], documents: Sequence[Document]) -> PageType:
    """Only these columns are read, so that a click does not wait for the others."""
    headed = {name: each for name, each in page.fields.items() if each.from_ == "heading"}
    reader = PageType(rows=page.rows, table=page.table).changed(fields={**headed, **free})
    chosen = with_suggested_types(reader, *documents).fields
    return page.changed(fields=page.fields | {name: chosen[name] for name in free})


def _saying(change: Change, before: PageType, after: PageType) -> Change:
    kinds = {n: each.type for n, each in after.fields.items() if each.type != before.fields[n].type}
    if not kinds:
        return change
    typed = [name for name, kind in kinds.items() if kind != "text"]
    first = shortened((typed or [*kinds])[0], 30)
    if not typed:
        text = f"“{first}” is now text, since not all its values convert."
    elif len(typed) > 1:
        plurals = dict.fromkeys(f"{kinds[name]}s" for name in typed)
        text = f"{counted(len(typed), 'column')} are read as {' and '.join(plurals)}."
    else:
        subject = "It" if change.notice and change.column == typed[0] else f"“{first}”"
        text = f"{subject} is read as a {kinds[typed[0]]}."
    notice = change.notice or Notice("")
    back = [Offer("Keep as text", Edit(partial(keep_as_text, typed)))] if typed else []
    notice = replace(notice, text=f"{notice.text} {text}".strip(), offers=(*notice.offers, *back))
    return replace(change, notice=notice)
