"""Which lists the window tries in the background, and what it makes of a trial."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from rowpick import building
from rowpick.building import ListToTry, Source, Trial, Verdict
from rowpick.document.nodes import Document
from rowpick.infer import Choice
from rowpick.recipe.model import PageType
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Notice, Offer, Work
from rowpick_ui.building.locating import has_picks
from rowpick_ui.commands import Command
from rowpick_ui.state.readiness import suggestion_to_take
from rowpick_ui.state.run_state import RunPhase
from rowpick_ui.state.window_state import WindowState

_WITHOUT_THE_CHANGE = (RunPhase.RUNNING, RunPhase.COMPLETE, RunPhase.REPEATED)


class ListKey(NamedTuple):
    """Tells a list from others, whichever of its columns are picked."""

    page_name: str
    rows: object


@dataclass(frozen=True)
class Sighting:
    """A list as it was last on screen. The user may have gone on to an item's page since."""

    page: PageType
    document: Document
    live: Document
    second: Document | None
    offered: object
    """The selector of the button that the window offers by itself, if there is one."""


def key_of(work: Work, page_name: str) -> ListKey | None:
    """Only a list that was picked here has one. What the user has typed or opened is left alone."""
    page = work.recipe.pages.get(page_name) if work.recipe else None
    if page is None or (page_name, Choice("rows")) not in work.guesses:
        return None
    return ListKey(page_name, page.rows or page.table)


def list_on_screen(state: WindowState) -> tuple[ListKey, Sighting] | None:
    if (analysis := state.analysis) is None or analysis.rows_beyond_served:
        return None
    key, page = key_of(state.work, analysis.context.page_name), analysis.context.page
    seen = _sighting(page, analysis, state) if key and has_picks(page) else None
    return (key, seen) if key and seen else None


def suggested_list(state: WindowState) -> Sighting | None:
    """The list that a run would take from the preview, unless taking it may change its source."""
    page = suggestion_to_take(state.analysis)
    if state.analysis is None or page is None or page.uses_browser:
        return None
    return _sighting(page, state.analysis, state)


def _sighting(page: PageType, analysis: Analysis, state: WindowState) -> Sighting | None:
    context, place = analysis.context, analysis.context.place
    if not place.is_on_screen or place.screen.live is None:
        return None
    live = place.screen.live.document
    if place.document is None or context.may_be_logged_in or place.screen.is_data:
        return None
    # The clicks that were tried in its rows have left the page unlike a run's.
    if context.trial is not None or not building.is_worth_trying(page, live):
        return None
    second = state.documents.get(building.second_page_address(page, place.document) or "")
    offered = analysis.unused_button and analysis.unused_button[1]
    return Sighting(page, place.document, live, second, offered)


def judged(tried: ListToTry, trial: Trial, seen: Sighting) -> Verdict:
    source, note = building.verdict_on(tried, trial, seen.second)
    ways = {trial.next, *(step.click or step for step in trial.steps)} - {None}
    return Verdict(None if ways == {seen.offered} else source, note)


def with_source(work: Work, page_name: str, source: Source) -> Work:
    assert work.recipe is not None
    recipe = work.recipe.with_page(page_name, source.page)
    return replace(work, recipe=recipe.changed(start=(source.start,)) if source.start else recipe)


def notice_of(verdict: Verdict, before: WindowState) -> Notice:
    """What the last click offered stays on offer."""
    source, note = verdict
    is_late = source is not None and before.run.phase in _WITHOUT_THE_CHANGE
    texts = [f"Rowpick tried the page. {source.reason}" if source else None, note]
    texts.append("Run the recipe again, to have that in the results." if is_late else None)
    offers: tuple[Offer, ...] = (Offer("Undo", Command.UNDO),) if source else ()
    earlier = before.notice
    if earlier and (kept := tuple(e for e in earlier.offers if e.action is not Command.UNDO)):
        texts, offers = [earlier.text, *texts], (*kept, *offers)
    return Notice(" ".join(filter(None, texts)), offers, is_warning=is_late or note is not None)
