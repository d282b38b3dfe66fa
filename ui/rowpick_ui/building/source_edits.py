"""Edits that change what a page type reads: the served HTML, data, or the browser."""

from dataclasses import replace

from rowpick import building
from rowpick.building import ObservedPage, SourceKind
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.language.wording import counted
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Step
from rowpick_ui.building.edits import Change, EditContext, Notice, Offer, Work
from rowpick_ui.building.locating import data_address, has_picks
from rowpick_ui.commands import Command

_AS_A_GUEST = Notice(
    "A run reads this page in a browser of its own, which is not logged in as you may be here.",
    (Offer("Keep my login for runs", Command.KEEP_LOGIN),),
    is_warning=True,
)
_SCROLLS = "The page shows no button or link to further rows now, so a run will scroll for them."


def kind_of_source(context: EditContext) -> SourceKind:
    if context.page.uses_browser:
        return SourceKind.BROWSER
    if context.place.document is not None and context.place.document.format != "html":
        return SourceKind.REQUEST
    return SourceKind.EMBEDDED if context.reads_data else SourceKind.HTML


def in_browser(context: EditContext) -> EditContext:
    """Returns the context with the same columns, read from the page on screen."""
    page, snapshot = context.page, context.place.screen.live
    if snapshot is None or context.place.screen.is_data:
        raise RowpickError("Open the page that shows these rows first.")
    if has_picks(page) and not page.uses_browser:
        if page.seen_at is not None:
            context = replace(context, recipe=context.recipe.changed(start=(page.seen_at,)))
        live = snapshot.document
        page = building.for_live_page(page, context.document, live, is_data=context.reads_data)
    return context.showing(page.changed(browser=True))


def with_cheapest_source(change: Change, context: EditContext) -> Change:
    """`change` leaves a page type that is right in the browser. This finds it a cheaper source."""
    after, screen = context.after(change.work), context.place.screen
    if screen.live is None or not has_picks(after.page):
        return change
    pages = screen.live.document, screen.served
    observed = ObservedPage(*pages, screen.captures, screen.cookies, screen.addresses, screen.typed)
    if after.has_login_in_storage:
        # A request without the token may get a guest's rows, which can look the same at first.
        why = "the site keeps its login there"
        source = building.browser_source(after.page, screen.live.document, why)
    else:
        source = building.choose_source(after.recipe, after.page_name, observed)
    recipe = after.recipe.with_page(after.page_name, source.page)
    recipe = recipe if source.start is None else recipe.changed(start=(source.start,))
    work = Work(recipe, after.clicks if source.kind is SourceKind.BROWSER else {})
    notice = Notice(source.reason, is_final=source.kind is not SourceKind.HTML)
    if source.kind is SourceKind.BROWSER and context.may_be_logged_in:
        notice = _AS_A_GUEST
    address = data_address(recipe) if source.kind is SourceKind.REQUEST else None
    data = {address: source.document} if address else None
    return replace(change, work=work, notice=notice, data=data)


def at_frames_address(change: Change, context: EditContext) -> Change | None:
    """`change` takes a suggested list. Where that lies in a frame, the recipe may start there."""
    after, snapshot = context.after(change.work), context.place.screen.live
    if snapshot is None or context.is_followed or context.page != PageType():
        return None
    source = building.at_frames_address(after.recipe, after.page, snapshot.document)
    if source is None or not isinstance(url := source.start, str):
        return None
    page = building.finished(source.page, PageType(), source.document, encoding=None)
    work = Work(after.recipe.with_page(after.page_name, page).changed(start=(url,)))
    notice = Notice(source.reason)
    return replace(change, work=work, notice=notice, go_to=url, data={url: source.document})


def checked_against_screen(change: Change, context: EditContext) -> Change:
    """Leaves the served HTML, in which `change` picked, if that lacks what is on screen."""
    after, screen = context.after(change.work), context.place.screen
    page, before, served = after.page, context.page, context.document
    paging = extracted(page, served).next if page.next != before.next else None
    is_begun = has_picks(before) or before.is_list or context.is_followed
    clicked = () if is_begun else after.clicks.items()
    first_clicks = {name: each.included for name, (_, each) in clicked if name in page.fields}
    # A page that only looks different to a user who is logged in would not do so in a run.
    is_comparable = first_clicks or (page.is_list and not context.may_be_logged_in)
    shown: PageType | None = None
    if page.uses_browser or (paging is not None and paging.target is None):
        # The pick was a button, which only the browser can press.
        shown = in_browser(after.showing(page.changed(steps=()))).page.changed(steps=page.steps)
    elif screen.live and is_comparable:
        live = screen.live.document
        shown = building.browser_page_if_needed(page, before, live, served, first_clicks)
    if shown is None:
        return change
    return with_cheapest_source(replace(change, work=Work(after.showing(shown).recipe)), context)


def use_button(is_more: bool, selector: str, context: EditContext) -> Change:
    shown = in_browser(context)
    if is_more:
        page = shown.page.changed(steps=(*shown.page.steps, Step(click=selector, repeat=True)))
    else:
        steps = tuple(step for step in shown.page.steps if not step.scroll)
        page = shown.page.changed(next=selector, steps=steps)
    return with_cheapest_source(Change("read every row", shown.with_page(page)), context)


def choose_source(kind: SourceKind | None, context: EditContext) -> Change:
    """Changes to the source that the user chose, or with None to the cheapest."""
    shown, served = in_browser(context), context.place.screen.served
    change = Change("change the source", Work(shown.recipe))
    if kind is None:
        return with_cheapest_source(change, context)
    if kind is SourceKind.BROWSER:
        source = building.browser_source(shown.page, shown.document, "you chose it")
        is_guess = context.page.next and any(step.scroll for step in source.page.steps)
        notice = Notice(f"{source.reason} {_SCROLLS}" if is_guess else source.reason)
        return Change(change.label, shown.with_page(source.page), notice)
    page = building.for_served_html(shown.page, shown.document, served) if served else None
    if page is None or served is None:
        raise RowpickError(
            "The HTML as the site sends it lacks these columns: a script writes them."
        )
    if context.page.is_paged and not _has_next_link(page, served):
        page = page.changed(next=building.paging_of(served))
        if page.next is None:
            rows = counted(len(extracted(page, served).rows), "row")
            text = f"The HTML has no link to a next page, so a run will read only the first {rows}."
            warning = Notice(text, (Offer("Undo", Command.UNDO),), is_warning=True)
            return Change(change.label, shown.with_page(page), warning)
    return Change(change.label, shown.with_page(page))


def _has_next_link(page: PageType, served: Document) -> bool:
    found = extracted(page, served).next
    return found is not None and found.target is not None
