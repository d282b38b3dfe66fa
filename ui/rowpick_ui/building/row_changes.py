"""Clicks that change which rows there are: the question before it, and groups of rows."""

from dataclasses import replace

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.tree import holder, lineage, tree_nodes
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import Row
from rowpick.infer import count_tables, group_headings
from rowpick.language.wording import counted
from rowpick.recipe.model import PageType
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change


def asking_first(change: Change, context: EditContext, without: Edit | None = None) -> Change:
    """Holds back a change that would replace the user's rows, and says so of one that adds some.

    `without` does what the click asked for, as far as that goes with the present rows.
    """
    before, after = context.page, context.after(change.work).page
    if not before.is_list or (before.rows, before.table) == (after.rows, after.table):
        return change
    old, new = (extracted(page, context.document).rows for page in (before, after))
    if not _loses_some(old, new, after):
        notice = change.notice or Notice("")
        text = f"{notice.text} The {counted(len(old), 'row')} are now {len(new):,}.".strip()
        return (
            change if len(old) == len(new) else replace(change, notice=replace(notice, text=text))
        )
    offers = [Offer(f"Use the {counted(len(new), 'row')}", Edit(lambda _: change, infers=True))]
    offers += [Offer(f"Keep my {counted(len(old), 'row')}", without)] if without else []
    text = (
        f"That fits other rows than yours: {len(new):,} would take the place of your {len(old):,}."
    )
    return no_change(Notice(text, tuple(offers), is_warning=True), context)


def _loses_some(old: list[Row], new: list[Row], page: PageType) -> bool:
    # Rows that turn out to be headings are meant to give way to those under them.
    columns = [name for name, field in page.fields.items() if field.from_ != "heading"]
    for name in columns & old[0].cells.keys() if old else ():
        had, has = (
            {repr(row.cells[name].value) for row in rows if row.cells[name].is_filled}
            for rows in (old, new)
        )
        if len(new) < len(old) or not had <= has:
            return True
    return False


def group_offers(node: TreeNode, context: EditContext) -> list[Offer]:
    """For rows in several tables or headed lists: take only this one, or each one's heading."""
    rows = [row.node for row in extracted(context.page, context.document).rows]
    elements = [each for each in rows if isinstance(each, Element)]
    if holder(node, set(elements)) is None:
        return []
    has_headings = any(field.from_ == "heading" for field in context.page.fields.values())
    headings = [] if has_headings else group_headings(elements)
    offers = []
    is_in_lists = (has_headings or headings) and len({e.getparent() for e in elements}) > 1
    tables = count_tables(rows)
    if tables > 1 or (is_in_lists and not tables):
        kind = "table" if tables else "list"
        only = Edit(lambda _: only_group_of(node, context), infers=True)
        offers.append(Offer(f"Only this {kind}", only))
    if headings:
        add = Edit(lambda _: _add_headings(tree_nodes(headings), context), infers=True)
        offers.append(Offer("Add the headings", add))
    return offers


def only_group_of(node: TreeNode, context: EditContext) -> Change:
    work = context.with_draft(context.draft.only_group_of(node))
    rows = len(extracted(context.after(work).page, context.document).rows)
    return Change(
        "take only those rows", work, Notice(f"Only its {counted(rows, 'row')} are left.")
    )


def _add_headings(headings: list[TreeNode], context: EditContext) -> Change:
    draft, name = context.draft, None
    for heading in headings:
        draft, name = draft.add_column(heading, keeps_rows=True)
    notice = Notice("Each row now has the heading that it stands under.")
    return Change("add the headings", context.with_draft(draft), notice, name)


def other_list_offers(node: TreeNode, context: EditContext) -> list[Offer]:
    """A click outside the rows may be in another table or list, which the user prefers."""
    item = next((each for each in lineage(node) if each.tag in ("tr", "li")), None)
    if item is None or context.page.follows:
        return []
    instead = Edit(lambda _: _start_again(node, context), infers=True)
    return [Offer(f"Use that {'table' if item.tag == 'tr' else 'list'} instead", instead)]


def _start_again(node: TreeNode, context: EditContext) -> Change:
    draft = context.draft
    empty = draft.page.changed(rows=None, table=None, every_column=False, fields={})
    draft, name = replace(draft, page=empty, clicks={}, single=False).add_column(node)
    return Change("use the other rows", context.with_draft(draft), Notice(f"Added “{name}”."), name)
