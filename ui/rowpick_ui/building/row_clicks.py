"""Choosing a click for every row, and removing it."""

from dataclasses import replace
from functools import partial

from rowpick.browse.row_matching import matched_rows, traits_of
from rowpick.building import click_selector, control_at, is_new, pins_at, unsafe_button
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import Document, TreeNode
from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.document.tree import holder, lineage, text_of
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import row_nodes
from rowpick.infer import infer_page
from rowpick.recipe.edits import remove_column
from rowpick.recipe.model import PageType
from rowpick_ui.building import column_edits, source_edits
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, Work, no_change
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.row_trials import OwnClick, Press


def press(snapshot: Snapshot, spot: Spot, added: str | None, context: EditContext) -> Change:
    """Asks for a trial of a click on this spot. `added` is a column that only pointed at it."""
    node, live = snapshot.node_at(spot), snapshot.document
    if spot[0] != snapshot.main_frame:
        raise RowpickError("Rowpick cannot click in rows inside a frame: open the frame’s address.")
    screen, stand_in = replace(context.place.screen, live=snapshot), None
    context = replace(context, place=replace(context.place, screen=screen))
    if added in context.page.fields and len(context.page.fields) > 1:
        recipe = remove_column(context.recipe, context.page_name, added)
        context = context.after(context.with_recipe(recipe))
    elif added in context.page.fields:
        stand_in = added
    if not context.page.is_list:
        raise RowpickError("There is no link there to follow.")
    if stand_in and context.reads_data:
        page = infer_page(live, {stand_in: [node]}, single=False).changed(browser=True)
    else:
        page = source_edits.in_browser(context).page
    click = click_selector(page, node, live)
    rows = [row for row, _ in row_nodes(page, live)]
    place = next((n for n, row in enumerate(rows) if row is holder(node, rows)), 0)
    unsafe = unsafe_button(page, click, live)
    wanted = Press(context.page_name, screen, page, click, place, unsafe, stand_in=stand_in)
    return Change("click in every row", Work(context.recipe, context.clicks), press=wanted)


def with_offer(change: Change, snapshot: Snapshot, spot: Spot, context: EditContext) -> Change:
    """Where the pick that made `change` was on a button in a row, offers to press that instead."""
    after, node = context.after(change.work), snapshot.node_at(spot)
    page, column = after.page, change.column
    is_added = column in page.fields and column not in context.page.fields
    is_refused = change.work.recipe == context.recipe and change.notice is not None
    is_in_row = is_refused or (column and is_added and page.fields[column].from_ == "row")
    if not (page.is_list and is_in_row and _looks_pressable(node, page, snapshot)):
        return change
    action = Edit(partial(press, snapshot, spot, column if is_added else None), infers=True)
    notice = change.notice or Notice("")
    offers = (Offer("Press it in every row", action), *notice.offers)
    return replace(change, notice=replace(notice, offers=offers))


def on_a_pin(spot: Spot, snapshot: Snapshot, context: EditContext) -> Change | None:
    """A first pick on a pin makes the pins the rows. What they stand for comes with a click."""
    node = snapshot.node_at(spot)
    is_first = not has_picks(context.page) and context.place.is_on_screen
    pins = pins_at(node, snapshot.document) if is_first and spot[0] == snapshot.main_frame else None
    if pins is None:
        return None
    (name,) = pins.fields
    page = context.page.changed(browser=True, rows=pins.rows, fields=pins.fields)
    action = Edit(partial(press, snapshot, spot, name), infers=True)
    text = f"Each of the {len(extracted(page, snapshot.document).rows):,} pins is now a row."
    notice = Notice(text, (Offer("Press it in every row", action),), is_final=True)
    return Change("take the pins", context.with_page(page), notice, name)


def _looks_pressable(node: TreeNode, page: PageType, snapshot: Snapshot) -> bool:
    row = None
    if page.uses_browser and not text_of(node):
        row = holder(node, {each.node for each in extracted(page, snapshot.document).rows})
    return control_at(node, row) is not None


def on_its_button(spot: Spot, snapshot: Snapshot, context: EditContext) -> Change | None:
    """Answers a pick on the button that a column presses already."""
    node = snapshot.node_at(spot)
    around = set(lineage(node))
    for column in context.page.clicked_fields:
        for row in extracted(context.page, snapshot.document).rows:
            button = row.cells[column].node
            if button in around and (button is not row.node or not text_of(node)):
                again = Offer(
                    "Try it here", Edit(partial(try_again, context.page_name, column), infers=True)
                )
                notice = Notice(f"Runs press that in every row, for “{column}”.", (again,))
                return no_change(notice, context, column)
    return None


def in_a_row(own: OwnClick, context: EditContext) -> OwnClick | None:
    """Keeps a click that was made in a row. A link with an address needs no click."""
    context, node = replace(context, place=own.place), own.snapshot.node_at(own.spot)
    try:
        rows = extracted(source_edits.in_browser(context).page, own.snapshot.document).rows
    except RowpickError:
        return None
    row = holder(node, {each.node for each in rows})
    is_link = any(each.tag == "a" and each.get("href") for each in lineage(node))
    return None if row is None or (is_link and control_at(node, row) is None) else own


def for_every_row(own: OwnClick, context: EditContext) -> Change:
    """The page has moved on since that click, so the trial loads it again."""
    if own.place.page_name not in context.recipe.pages:
        raise RowpickError("The list that you clicked in is no longer in the recipe.")
    change = press(own.snapshot, own.spot, None, replace(context, place=own.place))
    return replace(change, press=change.press and replace(change.press, needs_loading=True))


def after_own_click(spot: Spot, snapshot: Snapshot, context: EditContext) -> Change | None:
    """Answers a pick on what the user's own click in a row has brought, which a run would lack."""
    own, node, live = context.own_click, snapshot.node_at(spot), snapshot.document
    if own is None or spot[0] != snapshot.main_frame or context.place.link is not None:
        return None
    if not is_new(node, live, own.snapshot.document):
        return None
    if snapshot.url == own.snapshot.url and _is_in_a_new_row(node, live, own, context):
        return None
    every_row = Offer("Do this for every row", Edit(partial(for_every_row, own), infers=True))
    text = "That came with your click in a row, so a run has to make that click too."
    return no_change(Notice(text, (every_row,), is_final=True), context)


def _is_in_a_new_row(node: TreeNode, live: Document, own: OwnClick, context: EditContext) -> bool:
    """Scrolling brings rows too, which owe nothing to the click."""
    if context.reads_data:
        return False
    earlier, rows = (
        [row for row, _ in row_nodes(context.page, each)] for each in (own.snapshot.document, live)
    )
    known = matched_rows([*map(traits_of, earlier)], [*map(traits_of, rows)]).values()
    return holder(node, {row for place, row in enumerate(rows) if place not in known}) is not None


def try_again(page_name: str, column: str, context: EditContext) -> Change:
    """Asks for a trial of a column's click, so that more can be picked from what it brings."""
    context = replace(context, place=replace(context.place, page_name=page_name))
    field, page, document = context.field_of(column), context.page, context.document
    if field.click is None or not page.is_list:
        raise RowpickError(f"“{column}” clicks in no list of rows.")
    rows = extracted(page, document).rows
    place = next((n for n, row in enumerate(rows) if row.cells[column].node is not None), 0)
    wanted = Press(
        page_name,
        replace(context.place.screen, url=document.url),
        page,
        field.click,
        place,
        unsafe=None if field.confirmed else unsafe_button(page, field.click, document),
        is_confirmed=field.confirmed,
        needs_loading=True,
    )
    return Change("", Work(context.recipe, context.clicks), press=wanted)


def set_click(column: str, selector: Selector, context: EditContext) -> Change:
    """Another button has not been confirmed."""
    check_selector(selector)
    field = context.field_of(column).changed(click=selector, confirmed=False)
    return column_edits.set_field(column, field, context)


def remove_click(column: str, context: EditContext) -> Change:
    """What the click opens goes with it. A column that reads the row reads it as it is."""
    field = context.field_of(column)
    if field.opens_by_click:
        return column_edits.remove(column, context)
    change = column_edits.set_field(column, field.changed(click=None, confirmed=False), context)
    return replace(change, label=f"remove the click of “{column}”")
