"""What a click on the page means."""

import re
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import TypeGuard

from rowpick.document.nodes import Data, Element, Node, TreeNode, element_of, text_nodes
from rowpick.errors import RowpickError
from rowpick.extract.page import link_target
from rowpick.extract.takes.script_links import own_address
from rowpick.infer import (
    Draft,
    is_more_button,
    is_next_link,
    next_from_click,
    selector_for_control,
    subject_of,
    value_options,
)
from rowpick.recipe.edits import follow_column, free_name, remove_column, rename_column
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.wording import counted, shortened
from rowpick_ui.building import column_edits, page_edits, step_edits
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, Work, no_change
from rowpick_ui.building.extractions import extracted, followed_links
from rowpick_ui.building.frames import inside_of_rows
from rowpick_ui.building.totals import pick_total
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
    document = context.inside.document
    if purpose is Purpose.FOLLOW:
        return _follow(node, context)
    if purpose is Purpose.TOTAL:
        return pick_total(node, context)
    means_next = context.page.is_list or not context.is_followed
    if context.page.is_list and is_more_button(document, node):
        return step_edits.load_more(
            context.inside.outward(selector_for_control(document, node)), context
        )
    if purpose is Purpose.NEXT or (means_next and is_next_link(document, node)):
        return page_edits.set_next(context.inside.outward(next_from_click(document, node)), context)
    if context.page.is_list and context.inside != inside_of_rows(context.page, context.document):
        return _add_from_another_frame(node, context)
    if matches := _matches_at(node, context):
        column = selected if selected in matches else next(iter(matches))
        return _exclude(column, matches[column], context)
    if missing := context.draft.column_missing(node):
        return _widen(missing, node, context)
    return _add_column(node, context, _could_widen(node, selected, context))


def _add_from_another_frame(node: TreeNode, context: EditContext) -> Change:
    draft, name = Draft(context.inside.document, PageType(), single=True).add_column(node)
    field = context.inside.page_around(draft.page, PageType()).fields[name]
    return column_edits.add(name, field, context)


def _could_widen(node: TreeNode, selected: str | None, context: EditContext) -> str | None:
    """A column that has nothing in the clicked row, though the click does not look like it."""
    element = element_of(node)
    around = {element, *element.iterancestors()}
    rows = extracted(context.page, context.document).rows
    row = next((row for row in rows if row.node in around), None)
    lacking = [
        name
        for name, field in context.page.fields.items()
        if context.page.is_list
        and field.from_ == "row"
        and not field.info
        and not (row and row.cells[name].is_filled)
    ]
    return selected if selected in lacking else next(iter(lacking), None)


def _add_column(node: TreeNode, context: EditContext, instead_of: str | None = None) -> Change:
    draft, name = context.draft.add_column(node)
    work = context.with_draft(draft)
    offers = _link_offers(node, context, draft.page.fields[name])
    if instead_of is not None:
        widen = Edit(lambda _: _widen(instead_of, node, context), infers=True)
        offers.append(Offer(f"Put it in “{shortened(instead_of, 20)}” instead", widen))
    if context.is_followed and len(draft.page.fields) == 1:
        with suppress(RowpickError):
            rows = len(extracted(draft.set_every_row(name, True).page, draft.document).rows)
            if rows >= _FEWEST_ROWS_WORTH_OFFERING:
                every = Edit(partial(column_edits.set_every_row, name, True), infers=True)
                offers.append(Offer(f"Take all {rows:,} like it", every))
    text = f"Added “{name}”."
    if draft.page.is_list and draft.page.fields[name].from_ == "page":
        text = f"Added “{name}”, which is outside the rows and so the same in each."
    return Change(f"add “{name}”", work, Notice(text, tuple(offers)), name)


def _add_link(node: TreeNode, context: EditContext) -> Change:
    draft, name = context.draft.with_link_column(node)
    return Change(f"add “{name}”", context.with_draft(draft), Notice(f"Added “{name}”."), name)


def _download(node: TreeNode, context: EditContext) -> Change:
    draft, name = context.draft.with_link_column(node)
    page = draft.page.with_field(name, draft.page.fields[name].changed(download=True))
    recipe = context.with_draft(replace(draft, page=page)).recipe
    assert recipe is not None
    # A column in which every row says "PDF" was only the way to point at the link.
    rows = extracted(context.page, context.document).rows
    for column in _matches_at(node, context):
        if column != name and len({repr(row.cells[column].value) for row in rows}) == 1:
            recipe = remove_column(recipe, context.page_name, column)
    recipe = rename_column(
        recipe, context.page_name, name, own := free_name("file", recipe.columns)
    )
    notice = Notice(f"The run will save each file, and “{own}” will say where.")
    return Change("download the files", context.with_recipe(recipe), notice, own)


def _widen(column: str, node: TreeNode, context: EditContext) -> Change:
    work = context.with_draft(context.draft.widen(column, node))
    apart = Edit(lambda _: _add_column(node, context), infers=True)
    notice = Notice(f"“{column}” now takes that too.", (Offer("Make it a new column", apart),))
    return Change(f"widen “{column}”", work, notice, column)


def _exclude(column: str, match: TreeNode, context: EditContext) -> Change:
    draft = context.draft
    if not context.page.is_list or (
        column in draft.clicks and draft.clicks[column].included == (match,)
    ):
        notice = Notice(f"That is already in “{column}”.", tuple(_link_offers(match, context)))
        return replace(no_change(notice, context), column=column)
    draft = draft.exclude(column, match)
    before, after = (extracted(page, draft.document).rows for page in (context.page, draft.page))
    dropped = len(before) - len(after)
    text = (
        f"Left out {counted(dropped, 'row')}." if dropped > 0 else f"Left that out of “{column}”."
    )
    notice = Notice(text, (_UNDO,))
    return Change(f"leave out a match of “{column}”", context.with_draft(draft), notice, column)


def _follow(node: TreeNode, context: EditContext) -> Change:
    work, column, _ = _following(node, context)
    assert work.recipe is not None
    links = followed_links(work.recipe.pages[context.page_name], column, context.document)
    if not links:
        raise RowpickError("That link does not lead to a web page.")
    element = element_of(node)
    around = map(own_address, (element, *element.iterancestors(), *element.iter("*")))
    clicked = (
        url
        for href in around
        if (url := link_target(href, context.document, with_route=True)) in links
    )
    return Change("open each link", work, go_to=next(clicked, links[0]))


def _following(node: TreeNode, context: EditContext) -> tuple[Work, str, str]:
    """With the node's link followed in every row. Names the column and the page type too."""
    draft, column = context.draft.with_link_column(node)
    work = context.with_draft(draft)
    assert work.recipe is not None
    recipe, followed = follow_column(work.recipe, context.page_name, column)
    return replace(work, recipe=recipe), column, followed


def through_link(link: TreeNode, context: EditContext) -> EditContext:
    """The user browsed to a row's page and picks there, which says: open that link in each row."""
    work, _, followed = _following(link, context)
    assert work.recipe is not None
    place = context.place.showing(followed, work.recipe.pages[followed])
    return EditContext(work.recipe, work.clicks, place, context.other_pages)


def _matches_at(node: TreeNode, context: EditContext) -> dict[str, TreeNode]:
    """By column, the lit match that the user takes themselves to have clicked."""
    rows = extracted(context.page, context.document).rows
    same = _looks_the_same(node)
    return {
        column: cell.node
        for row in rows
        for column, cell in row.cells.items()
        if column in context.page.fields and cell.node in same and _is_in_tree(cell.node)
    }


def _is_in_tree(node: Node | None) -> TypeGuard[TreeNode]:
    return node is not None and not isinstance(node, Data)


def _looks_the_same(node: TreeNode) -> set[Node]:
    """The node, and the wrappers that hold nothing else: a click cannot tell them apart."""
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
