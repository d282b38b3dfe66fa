"""A page type's stated total: found by itself when the list gets its paging, or picked."""

from collections.abc import Callable
from dataclasses import replace

from rowpick.document.nodes import Document, TreeNode
from rowpick.document.selectors import Selector, check_selector
from rowpick.document.tree import content_of
from rowpick.errors import RowpickError
from rowpick.extract.page import row_nodes
from rowpick.extract.totals import stated_total, total_at
from rowpick.infer import rank_on_page
from rowpick.recipe.model import PageType
from rowpick.sources.totals import with_total
from rowpick.wording import counted
from rowpick_ui.building.edits import Change, EditContext, Notice


def set_total(selector: Selector | None, context: EditContext) -> Change:
    if selector is not None:
        check_selector(selector)
    label = "remove the total" if selector is None else "set the total"
    return Change(label, context.with_page(context.page.changed(total=selector)))


def pick_total(node: TreeNode, context: EditContext) -> Change:
    total = total_at(node)
    selectors = rank_on_page(context.inside.document, content_of(node)) if total else []
    if total is None or not selectors:
        raise RowpickError("That does not state a whole number of rows.")
    notice = Notice(f"Each run will check that it gets all {counted(total.rows, 'row')}.")
    return replace(set_total(context.inside.outward(selectors[0]), context), notice=notice)


def keeping_total(edit: Callable[[EditContext], Change], context: EditContext) -> Change:
    """The edit, with the total looked for again where it changed the list or its paging."""
    change = edit(context)
    recipe = change.work.recipe
    if recipe is None or (page := recipe.pages.get(context.page_name)) is None:
        return change
    document = context.place.screen.document_for(page) if context.place.is_on_screen else None
    if document is None or not _is_outdated(context.page, page, document):
        return change
    recipe = recipe.with_page(context.page_name, with_total(page, document))
    return replace(change, work=replace(change.work, recipe=recipe))


def _is_outdated(before: PageType, page: PageType, document: Document) -> bool:
    has_other_rows = (before.rows, before.table) != (page.rows, page.table)
    if page.total is None:
        has_other_paging = (before.next, before.is_paged) != (page.next, page.is_paged)
        return page.is_paged and (has_other_rows or has_other_paging)
    if not has_other_rows or page.total != before.total:
        return False
    # Rows that the user leaves out would be missing from the site's count.
    counts = {len(list(row_nodes(each, document))) for each in (before, page)}
    return len(counts) > 1 or stated_total(page.total, document) is None
