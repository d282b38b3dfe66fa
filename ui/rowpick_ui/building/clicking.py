"""From a click on the screen to a pick in whatever the page type reads."""

from dataclasses import replace
from functools import partial
from itertools import islice

from rowpick.building import node_map
from rowpick.document.nodes import Data, Element, TreeNode
from rowpick.document.selectors import select
from rowpick.document.snapshot import Snapshot, Spot
from rowpick.document.tables import read_table
from rowpick.document.tree import lineage, text_of
from rowpick.errors import RowpickError
from rowpick.extract.page import extract
from rowpick.extract.totals import total_at
from rowpick.infer import Draft, is_more_button, is_next_link
from rowpick.recipe.model import PageType
from rowpick.sources.matching import match_columns
from rowpick.sources.records import Records
from rowpick.sources.totals import total_for
from rowpick_ui.building import column_edits, sources
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change
from rowpick_ui.building.frames import inside_at
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.picks import Purpose, pick, through_link
from rowpick_ui.building.totals import set_total
from rowpick_ui.commands import Command

_NEEDS_LOGIN = Notice(
    "A run would not see that, since it is not logged in as you are here.",
    (Offer("Keep my login for runs", Command.KEEP_LOGIN),),
    is_warning=True,
)


def click(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    screen = replace(context.place.screen, live=snapshot)
    if purpose is Purpose.COLUMN:
        spot = snapshot.spot_of(_cell_under(snapshot.node_at(spot))) or spot
    context = replace(context, place=replace(context.place, screen=screen))
    if context.place.link is not None:
        context = through_link(context.place.link, context)
    elif not context.place.is_on_screen:
        return no_change(Notice("Nothing was picked."), context)
    context, node = context.showing(context.page), snapshot.node_at(spot)
    if context.reads_data:
        return _in_data(purpose, snapshot, spot, context)
    if (
        screen.served is not None
        and not context.page.uses_browser
        and spot[0] == snapshot.main_frame
    ):
        nodes = node_map(snapshot.document, screen.served)
        if (served := nodes.served(node, same_value=purpose is Purpose.COLUMN)) is not None:
            return sources.checked_against_screen(pick(purpose, served, selected, context), context)
    if screen.password_page and context.recipe.login is None and not context.page.uses_browser:
        return no_change(_NEEDS_LOGIN, context)
    return _in_browser(purpose, snapshot, spot, selected, context)


def _in_browser(
    purpose: Purpose, snapshot: Snapshot, spot: Spot, selected: str | None, context: EditContext
) -> Change:
    shown = replace(sources.in_browser(context), clicked_inside=inside_at(snapshot, spot))
    change = pick(purpose, snapshot.node_at(spot), selected, shown)
    is_settled = context.page.uses_browser and has_picks(context.page)
    return change if is_settled else sources.with_cheapest_source(change, context)


def _in_data(purpose: Purpose, snapshot: Snapshot, spot: Spot, context: EditContext) -> Change:
    """The clicked column is looked for among the values of the data's records."""
    node, live = snapshot.node_at(spot), snapshot.document_in(spot[0])
    if purpose is Purpose.TOTAL:
        return _total_in_data(node, context)
    if purpose is Purpose.NEXT or is_more_button(live, node) or is_next_link(live, node):
        return no_change(Notice("The data has all the rows, so no button needs clicking."), context)
    draft = Draft(live, PageType(), single=not context.page.is_list, taken=context.names_elsewhere)
    draft, name = (
        draft.with_link_column(node) if purpose is Purpose.FOLLOW else draft.add_column(node)
    )
    shown = [row.cells[name].value for row in extract(draft.page, live).rows]
    rows = select(context.page.rows or "$", context.document)
    records = Records((None,), [row.value for row in rows if isinstance(row, Data)])
    if (matched := match_columns({name: shown}, records, live.language)) is None:
        anyway = Edit(partial(_in_browser, purpose, snapshot, spot, None), infers=True)
        text = "That is not in the data that the recipe reads."
        return no_change(
            Notice(text, (Offer("Use the browser instead", anyway),), is_warning=True), context
        )
    same = (
        n
        for n, f in context.page.fields.items()
        if f.select == matched[name].select and f.clean[:1] == matched[name].clean
    )
    if (column := next(same, None)) is None:
        change = column_edits.add(name, matched[name], context, in_row=True)
    else:
        change = replace(
            no_change(Notice(f"That is already in “{column}”."), context), column=column
        )
    if purpose is not Purpose.FOLLOW:
        return change
    assert change.work.recipe is not None
    return column_edits.follow(change.column or name, replace(context, recipe=change.work.recipe))


def _total_in_data(node: TreeNode, context: EditContext) -> Change:
    shown = total_at(node)
    selector = shown and total_for(context.page, context.document, shown.rows)
    if not selector:
        raise RowpickError("That number is not in the data that the recipe reads.")
    return set_total(selector, context)


def _cell_under(node: TreeNode) -> Element | None:
    """A click on a table's header means the column under it."""
    header = next((each for each in islice(lineage(node), 3) if each.tag == "th"), None)
    row = None if header is None else header.getparent()
    table = None if row is None else next(row.iterancestors("table"), None)
    if header is None or row is None or table is None or row.find("td") is not None:
        return None
    found = read_table(table)
    names = (name for name in found.headers if name.endswith(text_of(header)))
    name = next(names, "") if text_of(header) else ""
    return next((each.cells[name] for each in found.rows if name in each.cells), None)
