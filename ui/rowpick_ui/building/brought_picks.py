"""A pick on something that the click in a row has brought, and the cheapest way to read that."""

from dataclasses import replace

from rowpick import building
from rowpick.building import BroughtColumn, ObservedPage, SourceKind
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.tree import lineage
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.language.wording import counted
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick_ui.building import source_edits
from rowpick_ui.building.edits import Change, EditContext, Notice, Offer, Work, no_change
from rowpick_ui.building.locating import data_address
from rowpick_ui.building.row_trials import RowTrial
from rowpick_ui.commands import Command

_WHERE = ("click", "selectors", "attr", "take")


def is_brought(trial: RowTrial, snapshot: Snapshot, spot: Spot) -> bool:
    """Once the user has gone back to the list, only what stays open in the rows still counts."""
    node, live, tried = snapshot.node_at(spot), snapshot.document, trial.tried
    if spot[0] != snapshot.main_frame:
        if trial.is_open and tried.has_brought(snapshot.frames_around(spot[0])[0], live):
            raise RowpickError("Rowpick cannot yet pick inside a frame that a click has opened.")
        return False
    if not tried.has_brought(node, live):
        return False
    around = set(lineage(node))
    return trial.is_open or any(tried.row_after(each, live) in around for each in tried.samples)


def before_the_clicks(
    trial: RowTrial, snapshot: Snapshot, spot: Spot, context: EditContext
) -> tuple[Snapshot, Spot, EditContext]:
    """Moves a pick in the list to the page as a run first sees it, with every button unpressed."""
    name, untouched, screen = trial.press.page_name, trial.press.screen.live, context.place.screen
    if screen.url != trial.press.screen.url or untouched is None:
        return snapshot, spot, context
    earlier = building.node_map(snapshot.document, untouched.document)
    is_in_page = spot[0] == snapshot.main_frame
    if is_in_page and (found := untouched.spot_of(earlier.served(snapshot.node_at(spot)))):
        snapshot, spot = untouched, found
    place = replace(context.place, screen=replace(screen, live=snapshot))
    place = place.showing(name, context.recipe.pages[name])
    return snapshot, spot, replace(context, place=place, siblings=())


def pick_brought(trial: RowTrial, snapshot: Snapshot, spot: Spot, context: EditContext) -> Change:
    listed = replace(context, place=trial.list_place(context.recipe, context.place), siblings=())
    if is_first := [*listed.page.fields] == [trial.press.stand_in]:
        listed = _without_columns(trial, listed)
    taken = frozenset(name for page in listed.recipe.pages.values() for name in page.fields)
    column = building.brought_column(trial.tried, snapshot.node_at(spot), snapshot.document, taken)
    # Where the run makes the click anyway, a request of its own would only come on top.
    is_clicked = any(each.click == trial.press.click for each in listed.page.fields.values())
    change = _from_one_list(trial, column, listed) if is_first else None
    if change is None and not is_clicked:
        change = _from_own_record(trial, column, listed) or _by_request(trial, column, listed)
    return replace(change or _by_click(trial, column, listed), opens_trial=True)


def _without_columns(trial: RowTrial, listed: EditContext) -> EditContext:
    if listed.page.seen_at is not None:
        listed = replace(listed, recipe=listed.recipe.changed(start=(listed.page.seen_at,)))
    listed = listed.showing(trial.tried.page.changed(fields={}))
    return replace(listed, recipe=listed.recipe.changed(key=(), key_may_repeat=False))


def _from_one_list(trial: RowTrial, column: BroughtColumn, listed: EditContext) -> Change | None:
    screen = trial.press.screen
    observed = ObservedPage(listed.document, screen.served, screen.captures, screen.cookies)
    if listed.page_name != listed.recipe.first_page:
        return None
    if (source := building.in_one_list(listed.recipe, trial.tried, column, observed)) is None:
        return None
    recipe = listed.recipe.with_page(listed.page_name, source.page)
    recipe = recipe if source.start is None else recipe.changed(start=(source.start,))
    address = data_address(recipe) if source.kind is SourceKind.REQUEST else None
    notice = Notice(f"Added “{column.name}”. {source.reason}")
    data = {address: source.document} if address else None
    return Change(f"add “{column.name}”", Work(recipe), notice, column.name, data=data)


def _from_own_record(trial: RowTrial, column: BroughtColumn, listed: EditContext) -> Change | None:
    if not listed.reads_data:
        return None
    field = building.in_own_record(trial.tried, column, listed.page, listed.document)
    how = "The list’s data has it, so runs need no click."
    return None if field is None else _added(column.name, field, listed.page_name, how, listed)


def _by_request(trial: RowTrial, column: BroughtColumn, listed: EditContext) -> Change | None:
    page, cookies = listed.page, trial.press.screen.cookies
    found = building.direct_request(
        listed.recipe, trial.tried, column, page, listed.document, cookies
    )
    if found is None:
        return None
    listed, followed = _following(found.address, "details", PageType(), listed)
    how = "Runs ask for it directly, which gave what the clicks showed."
    return _added(column.name, found.value, followed, how, listed)


def _by_click(trial: RowTrial, column: BroughtColumn, listed: EditContext) -> Change:
    if listed.reads_data:
        return _leaving_the_data(trial, column, listed)
    listed = source_edits.in_browser(listed)
    keys = {"click": trial.press.click, "confirmed": trial.tried.is_confirmed}
    how = "Runs click for it in every row, in a browser."
    if column.in_row:
        return _added(column.name, column.field.changed(**keys), listed.page_name, how, listed)
    opening = Field.model_validate({**keys, "follow": "opened"})
    listed, followed = _following(opening, "opened", PageType(browser=True), listed)
    return _added(column.name, column.field, followed, how, listed)


def _leaving_the_data(trial: RowTrial, column: BroughtColumn, listed: EditContext) -> Change:
    """The browser needs its own way through the list, where the data had more than the screen."""
    data, held = listed.page, len(extracted(listed.page, listed.document).rows)
    listed = _from_data_to_clicks(trial, listed)
    page, live = listed.page.changed(total=None), trial.tried.untouched
    shown = len(trial.tried.rows_in(live))
    if has_more := data.is_paged or held > shown:
        page = building.browser_source(page, live, "").page
        page = building.finished(page, PageType(), live, encoding=None)
    change = _by_click(trial, column, listed.showing(page))
    if not has_more or page.next or any(step.repeat for step in page.steps):
        return change
    text = (
        f"Added “{column.name}”, which needs the browser. That shows {counted(shown, 'row')} here, "
        "and the data had more, so runs may miss some."
    )
    return replace(change, notice=Notice(text, (Offer("Undo", Command.UNDO),), is_warning=True))


def _from_data_to_clicks(trial: RowTrial, listed: EditContext) -> EditContext:
    """The browser shows some of the data's columns only after the click, so they need it too."""
    tried, page = trial.tried, listed.page
    moved = building.shown_by_click(tried, page, listed.document)
    kept = {name: field for name, field in page.fields.items() if name not in moved}
    if any(not field.info for field in kept.values()):
        listed = source_edits.in_browser(listed.showing(page.changed(fields=kept)))
    else:
        listed = _without_columns(trial, listed)
        listed = listed.showing(listed.page.changed(fields=kept))
    for name, node in moved.items():
        column = building.brought_column(tried, node, tried.samples[-1].after, frozenset())
        field = column.field.changed(type=page.fields[name].type)
        listed = listed.after(
            _by_click(trial, replace(column, name=name, field=field), listed).work
        )
    return listed


def _following(
    leading: Field, name: str, new: PageType, listed: EditContext
) -> tuple[EditContext, str]:
    """Finds or adds the list's column that leads on, and gives the name of its page type too."""
    for field in listed.page.fields.values():
        if field.follow and leading.changed(follow=field.follow) == field:
            return listed, field.follow
    recipe = listed.recipe
    name = free_name(name, {*recipe.pages, *recipe.columns})
    page = listed.page.changed(every_column=listed.page.takes_every_column)
    page = page.with_field(name, leading.changed(follow=name))
    recipe = recipe.with_page(listed.page_name, page).with_page(name, new)
    return replace(listed, recipe=recipe), name


def _added(name: str, field: Field, page_name: str, how: str, listed: EditContext) -> Change:
    page = listed.recipe.pages[page_name]
    for column, other in page.fields.items():
        if all(getattr(other, key) == getattr(field, key) for key in _WHERE):
            return no_change(Notice(f"That is already in “{column}”."), listed, column)
    name = free_name(name, listed.recipe.columns)
    page = page.changed(every_column=page.takes_every_column).with_field(name, field)
    work = listed.with_recipe(listed.recipe.with_page(page_name, page))
    return Change(f"add “{name}”", work, Notice(f"Added “{name}”. {how}"), name)
