"""Routing a click on the screen to what the page type reads: served HTML, data or live page."""

from dataclasses import replace
from functools import partial
from itertools import islice

from rowpick.building import frame_at, node_map
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.components import CLOSED, is_closed_component
from rowpick.document.grids import cell_under_header
from rowpick.document.nodes import Data, Element, TreeNode
from rowpick.document.selecting.selectors import select
from rowpick.document.tables import read_table
from rowpick.document.tree import lineage, text_of
from rowpick.errors import NoLinkError, RowpickError
from rowpick.extract.evidence.stated_totals import total_at
from rowpick.extract.extractor import extract
from rowpick.infer import Draft, is_more_button, is_next_link
from rowpick.recipe.model import PageType
from rowpick.sources.column_matching import match_columns
from rowpick.sources.json_records import Records
from rowpick.sources.totals import total_for
from rowpick_ui.building import column_edits, page_edits, row_clicks, source_edits
from rowpick_ui.building.brought_picks import before_the_clicks, is_brought, pick_brought
from rowpick_ui.building.choice_edits import on_a_choice
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change
from rowpick_ui.building.empty_picks import unless_empty
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.picks import Purpose, pick, through_link
from rowpick_ui.commands import Command

_NEEDS_LOGIN = Notice(
    "A run would not see that, since it is not logged in as you are here.",
    (Offer("Keep my login for runs", Command.KEEP_LOGIN),),
    is_warning=True,
)


def click(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    """Makes the change that a pick on this spot of the screen stands for."""
    screen = replace(context.place.screen, live=snapshot)
    context = replace(context, place=replace(context.place, screen=screen))
    if (trial := context.trial) is not None:
        if purpose is Purpose.COLUMN and is_brought(trial, snapshot, spot):
            return pick_brought(trial, snapshot, spot, context)
        snapshot, spot, context = before_the_clicks(trial, snapshot, spot, context)
    as_usual = partial(_with_presses, purpose, snapshot, spot, selected)
    is_known = context.place.is_on_screen or context.place.link is not None
    may_be_a_choice = purpose is Purpose.COLUMN and is_known
    change = on_a_choice((snapshot, spot), as_usual, context) if may_be_a_choice else None
    change = change or as_usual(context)
    return change if trial is None else replace(change, opens_trial=False)


def _with_presses(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    """A button, or a card that has no address, can be pressed in every row."""
    for answer in (row_clicks.on_its_button, row_clicks.on_a_pin, row_clicks.after_own_click):
        if purpose is Purpose.COLUMN and (change := answer(spot, snapshot, context)):
            return change
    try:
        change = _routed(purpose, snapshot, spot, selected, context)
    except NoLinkError:
        if purpose is not Purpose.FOLLOW or not context.page.is_list:
            raise
        return row_clicks.press(snapshot, spot, None, context)
    if purpose is not Purpose.COLUMN:
        return change
    change = row_clicks.with_offer(change, snapshot, spot, context)
    return unless_empty(change, snapshot, spot, context)


def _routed(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    if purpose is Purpose.COLUMN and is_closed_component(snapshot.node_at(spot)):
        return no_change(Notice(f"Nothing was picked. {CLOSED}", is_warning=True), context)
    screen = context.place.screen
    if purpose is Purpose.COLUMN:
        spot = snapshot.spot_of(_cell_under(snapshot.node_at(spot))) or spot
    if context.place.link is not None:
        context = through_link(context.place.link, context)
    elif not context.place.is_on_screen:
        return no_change(Notice("Nothing was picked."), context)
    context, node = context.showing(context.page), snapshot.node_at(spot)
    if context.reads_data:
        return _in_data(purpose, snapshot, spot, context)
    reads_served = not context.page.uses_browser
    if reads_served and screen.served is not None and spot[0] == snapshot.main_frame:
        nodes = node_map(snapshot.document, screen.served)
        if (served := nodes.served(node, same_value=purpose is Purpose.COLUMN)) is not None:
            return source_edits.checked_against_screen(
                pick(purpose, served, selected, context), context
            )
    change = _in_browser(purpose, snapshot, spot, selected, context)
    # Any other source has been read as a guest, and has shown the same.
    if reads_served and context.may_be_logged_in and context.after(change.work).page.uses_browser:
        as_guest = Edit(lambda _: replace(change, notice=None))
        offers = (*_NEEDS_LOGIN.offers, Offer("I am not logged in", as_guest))
        return no_change(replace(_NEEDS_LOGIN, offers=offers), context)
    return change


def _in_browser(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    shown = replace(source_edits.in_browser(context), clicked_frame=frame_at(snapshot, spot))
    change = pick(purpose, snapshot.node_at(spot), selected, shown)
    is_settled = context.page.uses_browser and has_picks(context.page)
    return change if is_settled else source_edits.with_cheapest_source(change, context)


def _in_data(purpose: Purpose, snapshot: Snapshot, spot: Spot, context: EditContext) -> Change:
    """Looks for the clicked column among the values of the data's records."""
    node, live = snapshot.node_at(spot), snapshot.document_in(spot[0])
    if purpose is Purpose.TOTAL:
        total = total_at(node)
        if not (selector := total and total_for(context.page, context.document, total.rows)):
            raise RowpickError("That number is not in the data that the recipe reads.")
        return page_edits.set_total(selector, context)
    if purpose is Purpose.NEXT or is_more_button(live, node) or is_next_link(live, node):
        return no_change(Notice("The data has all the rows, so no button needs clicking."), context)
    draft = Draft(live, PageType(), single=not context.page.is_list, taken=context.names_elsewhere)
    add = draft.with_link_column if purpose is Purpose.FOLLOW else draft.add_column
    draft, name = add(node)
    shown = [row.cells[name].value for row in extract(draft.page, live).rows]
    rows = select(context.page.rows or "$", context.document)
    records = Records((None,), [row.value for row in rows if isinstance(row, Data)])
    if (matched := match_columns({name: shown}, records, live.language)) is None:
        anyway = Edit(partial(_in_browser, purpose, snapshot, spot, None), infers=True)
        text = "That is not in the data that the recipe reads."
        offer = Offer("Use the browser instead", anyway)
        return no_change(Notice(text, (offer,), is_warning=True), context)
    new = matched[name]
    for column, field in context.page.fields.items():
        if field.select == new.select and field.clean[:1] == new.clean:
            change = no_change(Notice(f"That is already in “{column}”."), context, column)
            break
    else:
        change = column_edits.add(name, new, context, in_row=True)
    if purpose is Purpose.FOLLOW:
        return column_edits.follow(change.column or name, context.after(change.work))
    return change


def _cell_under(node: TreeNode) -> Element | None:
    """A click on a table's header means the column under it."""
    if (cell := cell_under_header(node)) is not None:
        return cell
    header = next((each for each in islice(lineage(node), 3) if each.tag == "th"), None)
    row = None if header is None else header.getparent()
    table = None if row is None else next(row.iterancestors("table"), None)
    if header is None or row is None or table is None or row.find("td") is not None:
        return None
    found = read_table(table)
    names = (name for name in found.headers if name.endswith(text_of(header)))
    name = next(names, "") if text_of(header) else ""
    return next((cells[name] for cells in found.rows.values() if name in cells), None)
