"""Changing what a page type reads: the served HTML, data, or the browser."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rowpick.addresses import host_of
from rowpick.crawl.fetcher import Fetcher
from rowpick.crawl.http.private_addresses import is_public_host
from rowpick.document.nodes import Attribute, Document, TreeNode
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.page import Row
from rowpick.extract.values import attribute_value
from rowpick.infer import Clicks, Layout, infer_page
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.recipe.starts import count_starts, first_start
from rowpick.recipe.steps import Step
from rowpick.sources.choice import Seen, SourceKind, cheapest_source, in_browser
from rowpick_ui.building.edits import Change, EditContext, Notice, Work
from rowpick_ui.building.extractions import extracted
from rowpick_ui.building.locating import Screen, has_picks
from rowpick_ui.building.mirror import mirror_of
from rowpick_ui.building.showing import nodes_showing


def kind_of_source(context: EditContext) -> SourceKind:
    if context.page.uses_browser:
        return SourceKind.BROWSER
    if context.place.document is not None and context.place.document.format != "html":
        return SourceKind.REQUEST
    return SourceKind.EMBEDDED if context.reads_data else SourceKind.HTML


def on_screen(context: EditContext) -> EditContext:
    """The same columns, read in the browser."""
    page, snapshot = context.page, context.place.screen.live
    if snapshot is None or context.place.screen.is_data:
        raise RowpickError("Open the page that shows these rows first.")
    if page.uses_browser or not has_picks(page):
        return context.showing(page.changed(browser=True))
    live, rows = snapshot.document, extracted(page, context.document).rows
    if context.reads_data:
        clicks = {name: _showing(name, rows, live) for name, f in page.fields.items() if not f.info}
        page = page.changed(
            next=None,
            seen_at=None,
            fields={n: _plain(f, clicks.get(n)) for n, f in page.fields.items()},
        )
        if context.page.seen_at is not None:
            context = replace(context, recipe=context.recipe.changed(start=(context.page.seen_at,)))
        page = _rebuilt(page, clicks, live)
    elif not _gives_at_least(page, live, context.document):
        page = _rebuilt(page, _clicks(page, rows, mirror_of(snapshot, context.document).live), live)
    return context.showing(page.changed(browser=True))


def simplified(change: Change, context: EditContext) -> Change:
    """`change` leaves a page type that is right in the browser. This finds it a cheaper source."""
    recipe, screen = change.work.recipe, context.place.screen
    assert recipe is not None
    assert screen.live is not None
    page, live = recipe.pages[context.page_name], screen.live.document
    if not has_picks(page):
        return change
    fetch = partial(
        Fetcher(recipe).read, is_guarded=is_public_host(host_of(screen.url)), seen_at=screen.url
    )
    start = first_start(recipe)
    inputs = {name: screen.typed.get(name, value) for name, value in start.inputs.items()}
    seen = Seen(
        live,
        screen.served,
        screen.captures,
        fetch,
        screen.cookies,
        inputs,
        start.target.url not in screen.addresses,
    )
    is_only_start = (
        context.page_name == start.page_type
        and count_starts(recipe.changed(inputs={n: v[:1] for n, v in recipe.inputs.items()})) == 1
    )
    source = cheapest_source(page, seen, as_served=_as_served(page, screen), is_start=is_only_start)
    recipe = recipe.with_page(context.page_name, source.page)
    recipe = recipe if source.start is None else recipe.changed(start=(source.start,))
    work = Work(recipe, change.work.clicks if source.kind is SourceKind.BROWSER else {})
    notice = Notice(source.reason, is_final=source.kind is not SourceKind.HTML)
    return replace(change, work=work, notice=notice)


def checked(change: Change, context: EditContext) -> Change:
    """After a pick in the served page: whether that also has the rows and the paging on screen."""
    recipe, screen = change.work.recipe, context.place.screen
    assert recipe is not None
    page = recipe.pages[context.page_name]
    is_first_pick = page.is_list and not has_picks(context.page)
    paging = extracted(page, context.document).next if page.next != context.page.next else None
    if page.uses_browser or (paging is not None and paging.target is None):
        after = replace(context, recipe=recipe.with_page(context.page_name, page.changed(steps=())))
        shown = on_screen(after).page.changed(steps=page.steps)
        return simplified(replace(change, work=context.with_page(shown)), context)
    if (
        is_first_pick
        and screen.live
        and not _gives_at_least(page, context.document, screen.live.document)
    ):
        return simplified(
            replace(change, work=Work(on_screen(replace(context, recipe=recipe)).recipe)), context
        )
    return change


def use_button(is_more: bool, selector: str, context: EditContext) -> Change:
    shown = on_screen(context)
    if is_more:
        page = shown.page.changed(steps=(*shown.page.steps, Step(click=selector, repeat=True)))
    else:
        page = shown.page.changed(
            next=selector, steps=tuple(s for s in shown.page.steps if not s.scroll)
        )
    return simplified(Change("read every row", shown.with_page(page)), context)


def choose_source(kind: SourceKind | None, context: EditContext) -> Change:
    """None looks for the cheapest."""
    shown = on_screen(context)
    change = Change("change the source", Work(shown.recipe))
    if kind is None:
        return simplified(change, context)
    if kind is SourceKind.BROWSER:
        source = in_browser(shown.page, shown.document, "you chose it")
        return Change(change.label, shown.with_page(source.page), Notice(source.reason))
    page = _as_served(shown.page, context.place.screen)
    if page is None:
        raise RowpickError(
            "The HTML as the site sends it lacks these columns: a script writes them."
        )
    return Change(change.label, shown.with_page(page.changed(browser=False, steps=())))


def _as_served(page: PageType, screen: Screen) -> PageType | None:
    if screen.served is None or screen.live is None:
        return None
    if _gives_at_least(page, screen.served, screen.live.document):
        return page
    rows = extracted(page, screen.live.document).rows
    with suppress(RowpickError):
        return _rebuilt(
            page, _clicks(page, rows, mirror_of(screen.live, screen.served).served), screen.served
        )
    return None


def _gives_at_least(page: PageType, document: Document, other: Document) -> bool:
    def rows(each: Document) -> set[str]:
        found = extracted(page, each).rows
        return {repr([c.value for c in row.cells.values() if c.node is not None]) for row in found}

    return rows(document) >= rows(other)


def _clicks(
    page: PageType, rows: list[Row], twin_of: Callable[[TreeNode], TreeNode | None]
) -> dict[str, list[TreeNode]]:
    def first_twin(name: str) -> list[TreeNode]:
        twins = map(twin_of, tree_nodes(row.cells[name].node for row in rows[:20]))
        return tree_nodes(twins)[:1]

    return {name: first_twin(name) for name, field in page.fields.items() if not field.info}


def _showing(column: str, rows: list[Row], live: Document) -> list[TreeNode]:
    values = [row.cells[column].value for row in rows if row.cells[column].is_filled]
    for element in nodes_showing(values, live)[:1]:
        names = (n for n in ("href", "src") if attribute_value(element, n, live) in values)
        return [next((Attribute(element, name) for name in names), element)]
    return []


def _plain(field: Field, clicks: list[TreeNode] | None) -> Field:
    """Without what made the data's value look like the screen's."""
    if clicks is None:
        return field
    return field.changed(
        clean=tuple(step for step in field.clean if step.template is None), locale=None
    )


def _rebuilt(page: PageType, clicks: dict[str, list[TreeNode]], document: Document) -> PageType:
    if lacking := next((name for name, nodes in clicks.items() if not nodes), None):
        raise RowpickError(f"“{lacking}” cannot be found that way: remove that column first.")
    found = infer_page(document, clicks, single=not page.is_list)
    layout = Layout(document, found)
    fields = {
        name: layout.field(Clicks(tuple(clicks[name])), old) if name in clicks else old
        for name, old in page.fields.items()
    }
    return page.changed(
        rows=found.rows,
        table=found.table,
        fields=fields,
        every_column=page.every_column and bool(found.table),
    )
