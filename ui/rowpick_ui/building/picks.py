"""What a click means: a new column, a correction, a link to follow, the next page or the total."""

import re
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from rowpick.building import frame_of_rows
from rowpick.document.nodes import Element, Node, TreeNode, element_of, text_nodes
from rowpick.document.tree import content_of, lineage, tree_nodes
from rowpick.errors import NoLinkError, RowpickError
from rowpick.extract.cache import extracted, followed_links
from rowpick.extract.evidence.stated_totals import total_at
from rowpick.extract.following.addresses import link_target
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer import (
    Draft,
    Layout,
    is_block_of_facts,
    is_more_button,
    is_next_link,
    next_from_click,
    rank_on_page,
    selector_for_control,
    subject_of,
    value_meant_by,
    value_options,
)
from rowpick.language.wording import counted, shortened
from rowpick.recipe.edits import follow_column, free_name, remove_column, rename_column
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick_ui.building import column_edits, detail_edits, page_edits, row_changes, step_edits
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, Work, no_change
from rowpick_ui.commands import Command

_UNDO = Offer("Undo", Command.UNDO)
_FEWEST_ROWS_WORTH_OFFERING = 3
_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|zip|epub|mp[34])($|[?#])", re.I)


class Purpose(Enum):
    """What the next click is for."""

    COLUMN = auto()
    NEXT = auto()
    FOLLOW = auto()
    TOTAL = auto()


def pick(purpose: Purpose, node: TreeNode, selected: str | None, context: EditContext) -> Change:
    """`node` is in the context's document, or in the frame that was clicked."""
    document, outward = context.frame.document, context.frame.outward
    if purpose is Purpose.FOLLOW:
        return _follow(node, context)
    if purpose is Purpose.TOTAL:
        return _set_total(node, context)
    means_next = context.page.is_list or not context.is_followed
    if context.page.is_list and is_more_button(document, node):
        return step_edits.load_more(outward(selector_for_control(document, node)), context)
    if purpose is Purpose.NEXT or (means_next and is_next_link(document, node)):
        return page_edits.set_next(outward(next_from_click(document, node)), context)
    if context.page.is_list and context.frame != frame_of_rows(context.page, context.document):
        return _add_from_another_frame(node, context)
    node = node if context.page.is_list else value_meant_by(node)
    if matches := _matches_at(node, context):
        column = selected if selected in matches else next(iter(matches))
        return _exclude(column, matches[column], context)
    if on_a_fact := detail_edits.on_taken_fact(node, context):
        return on_a_fact
    if missing := context.draft.column_missing(node):
        return _widen(missing, node, context)
    return _add_column(node, context, _could_widen(node, selected, context))


def _set_total(node: TreeNode, context: EditContext) -> Change:
    total = total_at(node)
    selectors = rank_on_page(context.frame.document, content_of(node)) if total else []
    if total is None or not selectors:
        raise RowpickError("That does not state a whole number of rows.")
    change = page_edits.set_total(context.frame.outward(selectors[0]), context)
    notice = Notice(f"Each run will check that it gets all {counted(total.rows, 'row')}.")
    return replace(change, notice=notice)


def _add_from_another_frame(node: TreeNode, context: EditContext) -> Change:
    draft, name = Draft(context.frame.document, PageType(), single=True).add_column(node)
    field = context.frame.page_around(draft.page, PageType()).fields[name]
    return column_edits.add(name, field, context)


def _could_widen(node: TreeNode, selected: str | None, context: EditContext) -> str | None:
    """Returns a column that has nothing in the clicked row, and so may be what was meant."""
    around, page = set(lineage(node)), context.page
    found = extracted(page, context.document)
    row = next((row for row in found.rows if row.node in around), None)
    lacking = []
    for name, field in page.fields.items() if page.is_list else ():
        if field.from_ == "row" and not field.info and not (row and row.cells[name].is_filled):
            lacking.append(name)
        elif field.from_ == "heading" and row is None and found.filled(name) < len(found.rows):
            lacking.insert(0, name)
    return selected if selected in lacking else next(iter(lacking), None)


def _add_column(
    node: TreeNode, context: EditContext, instead_of: str | None = None, *, keeps_rows: bool = False
) -> Change:
    draft, name = context.draft.add_column(node, keeps_rows=keeps_rows)
    work = context.with_draft(draft)
    offers = _link_offers(node, context, draft.page.fields[name])
    offers += detail_edits.offers_of_more(node, name, draft, context)
    field = draft.page.fields[name]
    if instead_of is not None and (field.from_ == "heading") == (
        context.page.fields[instead_of].from_ == "heading"
    ):
        widen = Edit(lambda _: _widen(instead_of, node, context), infers=True)
        offers.append(Offer(f"Put it in “{shortened(instead_of, 20)}” instead", widen))
    if context.is_followed and not draft.page.is_list and len(draft.page.fields) == 1:
        with suppress(RowpickError):
            like = Layout(draft.document, draft.set_every_row(name, True).page).rows
            if (rows := len(like)) >= _FEWEST_ROWS_WORTH_OFFERING and not is_block_of_facts(like):
                every = Edit(partial(column_edits.set_every_row, name, True), infers=True)
                offers.append(Offer(f"Take all {rows:,} like it", every))
    text = f"Added “{name}”."
    if draft.page.is_list and field.from_ == "page":
        text = f"Added “{name}”, which is outside the rows and so the same in each."
        offers += row_changes.other_list_offers(node, context)
    elif field.from_ == "heading":
        text = f"Added “{name}”: each row has the one that it stands under."
    elif field.many:
        text = f"Added “{name}”, as a list of all such values."
    if draft.page.is_list and len(draft.page.fields) == 1:
        offers += row_changes.group_offers(node, context.after(work))
    change = Change(f"add “{name}”", work, Notice(text, tuple(offers)), name)
    within = Edit(lambda _: _add_column(node, context, keeps_rows=True), infers=True)
    return row_changes.asking_first(change, context, within)


def _add_link(node: TreeNode, context: EditContext) -> Change:
    draft, name = context.draft.with_link_column(node, to_follow=False)
    return Change(f"add “{name}”", context.with_draft(draft), Notice(f"Added “{name}”."), name)


def _download(node: TreeNode, context: EditContext) -> Change:
    draft, name = context.draft.with_link_column(node, to_follow=False)
    page = draft.page.with_field(name, draft.page.fields[name].changed(download=True))
    recipe = context.after(context.with_draft(replace(draft, page=page))).recipe
    # A column in which every row says "PDF" was only the way to point at the link.
    rows = extracted(context.page, context.document).rows
    for column in _matches_at(node, context):
        if column != name and len({repr(row.cells[column].value) for row in rows}) == 1:
            recipe = remove_column(recipe, context.page_name, column)
    own = free_name("file", recipe.columns)
    recipe = rename_column(recipe, context.page_name, name, own)
    notice = Notice(f"The run will save each file, and “{own}” will say where.")
    return Change("download the files", context.with_recipe(recipe), notice, own)


def _widen(column: str, node: TreeNode, context: EditContext) -> Change:
    work = context.with_draft(context.draft.widen(column, node))
    apart = Edit(lambda _: _add_column(node, context), infers=True)
    notice = Notice(f"“{column}” now takes that too.", (Offer("Make it a new column", apart),))
    return row_changes.asking_first(Change(f"widen “{column}”", work, notice, column), context)


def _exclude(column: str, match: TreeNode, context: EditContext) -> Change:
    draft = context.draft
    is_only_click = column in draft.clicks and draft.clicks[column].included == (match,)
    groups = row_changes.group_offers(match, context)
    if is_only_click or not context.page.is_list or context.page.fields[column].from_ == "heading":
        offers = (*_link_offers(match, context), *groups)
        return no_change(Notice(f"That is already in “{column}”.", offers), context, column)
    draft = draft.exclude(column, match)
    before, after = (extracted(page, draft.document).rows for page in (context.page, draft.page))
    dropped = len(before) - len(after)
    text = (
        f"Left out {counted(dropped, 'row')}." if dropped > 0 else f"Left that out of “{column}”."
    )
    notice = Notice(text, (_UNDO, *groups))
    return Change(f"leave out a match of “{column}”", context.with_draft(draft), notice, column)


def _follow(node: TreeNode, context: EditContext) -> Change:
    after, column = _following(node, context)
    if not (links := followed_links(after.page, column, context.document)):
        raise NoLinkError("That link does not lead to a web page.")
    around = map(own_address, (*lineage(node), *element_of(node).iter("*")))
    urls = (link_target(href, context.document, with_route=True) for href in around)
    clicked = next((url for url in urls if url in links), links[0])
    return Change("open each link", Work(after.recipe, after.clicks), go_to=clicked)


def _following(node: TreeNode, context: EditContext) -> tuple[EditContext, str]:
    """Follows the node's link in every row, and returns the column that has the link as well."""
    draft, column = context.draft.with_link_column(node)
    after = context.after(context.with_draft(draft))
    return replace(after, recipe=follow_column(after.recipe, after.page_name, column)[0]), column


def through_link(link: TreeNode, context: EditContext) -> EditContext:
    """The user browsed to a row's page and picks there, which says: open that link in each row."""
    after, column = _following(link, context)
    followed = after.page.follows[column]
    place = context.place.showing(followed, after.recipe.pages[followed])
    return EditContext(after.recipe, after.clicks, place, context.other_pages)


def _matches_at(node: TreeNode, context: EditContext) -> dict[str, TreeNode]:
    """Returns, by column, the highlighted match that the user sees as the thing clicked."""
    rows, same = extracted(context.page, context.document).rows, _looks_the_same(node)
    matches: dict[str, TreeNode] = {}
    for column in context.page.fields:
        for cell in (row.cells[column] for row in rows):
            if cell.node in same or not same.isdisjoint(cell.further):
                matches[column] = tree_nodes([cell.node])[0]
    return matches


def _looks_the_same(node: TreeNode) -> set[Node]:
    """Returns the node and the wrappers that hold nothing else, which a click cannot tell apart."""
    same: set[Node] = {node, subject_of(node)}
    if isinstance(node, Element):
        for outer in node.iterancestors():
            if len(outer) > 1 or any(piece.text.strip() for piece in text_nodes(outer)):
                break
            same.add(outer)
    return same


def _link_offers(node: TreeNode, context: EditContext, *added: Field) -> list[Offer]:
    takes = value_options(node, context.document)
    link = next((each for each in takes if each.attr == "href" or each.take == "link"), None)
    if link is None:
        return []
    fields, offers = [*context.page.fields.values(), *added], []
    if _DOCUMENT.search(link.sample) and not any(field.download for field in fields):
        offers.append(Offer("Download the files", Edit(partial(_download, node), infers=True)))
    if not any(field.is_link for field in fields):
        offers.append(Offer("Add its link too", Edit(partial(_add_link, node), infers=True)))
    return offers
