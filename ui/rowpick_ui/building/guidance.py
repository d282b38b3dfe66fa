"""The one line that says what to do next."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from rowpick_ui.building import page_edits, sources
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit, Notice, Offer
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.styling import mend_style
from rowpick_ui.commands import Command

_CANCEL = (Offer("Cancel", Command.PICK),)


class RunState(Enum):
    NONE = auto()
    RUNNING = auto()
    PAUSED = auto()
    COMPLETE = auto()
    REPEATED = auto()
    """Complete, with an earlier run to compare it with."""
    ALARMED = auto()
    FAILED_PAGES = auto()
    PAGES_IN_DOUBT = auto()
    LISTS_GO_ON = auto()
    SITE_CHANGED = auto()
    LOGGED_OUT = auto()
    COLUMNS_CHANGED = auto()


class Activity(Enum):
    """What the user has begun, and has to end."""

    RECORDING = Notice(
        "Recording. Use the page as you would by hand: close a banner, search, choose, log in.",
        (Offer("Stop recording", Command.RECORD),),
    )
    REPLAYING = Notice("Doing the recipe’s steps…")
    LOGGING_IN = Notice(
        "Log in as you always do, codes and all. Rowpick keeps the login, and never the password.",
        (Offer("I am logged in", Command.KEEP_LOGIN), *_CANCEL),
    )


_EXPORT = Offer("Export…", Command.EXPORT)
_RUN_STEPS = {
    RunState.RUNNING: Notice("The recipe is running. Its rows appear below as they arrive."),
    RunState.PAUSED: Notice(
        "The run is not finished. It can go on from where it stopped, with nothing lost.",
        (Offer("Resume", Command.RUN),),
    ),
    RunState.COMPLETE: Notice(
        "The run is complete. Look through the results below, then export them.", (_EXPORT,)
    ),
    RunState.REPEATED: Notice(
        "The run is complete. Export its results, or see what has changed since the run before.",
        (_EXPORT, Offer("Show changes", Command.SHOW_CHANGES)),
    ),
    RunState.ALARMED: Notice(
        "The run has ended, but its results may not be whole. Problems, below, says why.",
        is_warning=True,
    ),
    RunState.FAILED_PAGES: Notice(
        "Some pages failed, so the results may not be whole. Problems, below, says why.",
        (Offer("Try those again", Command.RETRY),),
        is_warning=True,
    ),
    RunState.PAGES_IN_DOUBT: Notice(
        "A page was not what it should be, so the results may not be whole.",
        (Offer("Look at it…", Command.LOOK_AT_DOUBT), Offer("Try again", Command.RETRY)),
        is_warning=True,
    ),
    RunState.LISTS_GO_ON: Notice(
        "Some lists go on to further pages, which the run did not read.",
        (
            Offer("Read every page", Command.READ_ON),
            Offer("Only the first", Command.FIRST_PAGES_ONLY),
        ),
        is_warning=True,
    ),
    RunState.SITE_CHANGED: Notice(
        "The results differ from the last good run’s, as after a redesign. Problems says how.",
        (Offer("Repair…", Command.REPAIR), Offer("They are right", Command.ACCEPT)),
        is_warning=True,
    ),
    RunState.LOGGED_OUT: Notice(
        "The site asked for a login, so those pages were not stored.",
        (Offer("Log in", Command.LOG_IN),),
        is_warning=True,
    ),
}
_APPLY = Offer("Apply to saved pages", Command.APPLY_TO_SAVED)


@dataclass(frozen=True)
class Situation:
    analysis: Analysis | None
    purpose: Purpose | None
    """None while the user browses."""
    page_trouble: Notice | None = None
    notice: Notice | None = None
    """What the last click or edit did."""
    run: RunState = RunState.NONE
    """Of a run of the recipe as it now stands."""
    activity: Activity | None = None


def guidance(situation: Situation) -> Notice:
    notice = situation.notice
    if situation.activity is not None and not (notice and notice.is_warning):
        shown: Notice = situation.activity.value
        return shown
    if notice is not None and (notice.is_warning or notice.is_final):
        return notice
    step = situation.page_trouble or _next_step(situation)
    if notice is None:
        return step
    return Notice(f"{notice.text} {step.text}", notice.offers + step.offers, step.is_warning)


def _next_step(situation: Situation) -> Notice:
    analysis = situation.analysis
    if situation.purpose is Purpose.NEXT:
        return Notice("Click the link that leads to the next page, such as “Next” or “2”.", _CANCEL)
    if situation.purpose is Purpose.FOLLOW:
        return Notice("Click a link in any row. The run will open that link in every row.", _CANCEL)
    if situation.purpose is Purpose.TOTAL:
        return Notice("Click where the page says how many there are, as in “240 results”.", _CANCEL)
    if situation.run in _RUN_STEPS:
        return _RUN_STEPS[situation.run]
    if situation.purpose is None:
        text = "The page works as usual now. When you see what you want, switch to Pick."
        return Notice(text, (Offer("Pick", Command.PICK),))
    if analysis is None or not analysis.context.place.screen.is_read:
        return Notice("Reading the page…")
    step = _off_the_recipe(analysis) or _flaw(analysis) or _pick_step(analysis)
    is_ready = situation.run is RunState.COLUMNS_CHANGED and not step.is_warning
    return replace(step, offers=(*step.offers, _APPLY)) if is_ready else step


def _off_the_recipe(analysis: Analysis) -> Notice | None:
    place = analysis.context.place
    if place.link is not None:
        return Notice("One of your rows leads here. Click what you want from each such page.")
    if place.is_on_screen:
        return None
    if place.screen.document_for(analysis.context.page) is None:
        return Notice("Reading the page…")
    offers = (
        Offer("Go back to it", Command.SHOW_OWN_PAGE),
        Offer("Start a new recipe here", Command.NEW_RECIPE_HERE),
    )
    return Notice("This is not the page that the recipe reads.", offers, is_warning=True)


def _flaw(analysis: Analysis) -> Notice | None:
    empty = next((name for name, facts in analysis.columns.items() if not facts.filled), None)
    page, paging = analysis.context.page, analysis.next_page
    if not has_picks(page) and analysis.problem is None:
        return None
    if analysis.problem is not None:
        text = analysis.problem
    elif (not analysis.rows or empty) and any(not step.brings_more for step in page.steps):
        text = "The rows come after the recipe’s steps, which are never done unasked."
        return Notice(text, (Offer("Do the steps", Command.REPLAY),))
    elif analysis.lacks_style:
        text = "This page hides some text, which the preview leaves out and a run would store."
        return Notice(text, (Offer("Leave it out", Edit(mend_style)),), is_warning=True)
    elif analysis.columns and not analysis.rows:
        text = "The recipe finds no rows on this page. Mend the rows’ selector on the right."
    elif empty is not None:
        text = f"“{empty}” finds nothing here. Mend its selector, or remove it and pick it again."
    elif (
        paging and paging.url is None and not page.uses_browser and not analysis.context.reads_data
    ):
        text = "The next link leads to no other address here, so the run would stop at this page."
    else:
        return None
    return Notice(text, is_warning=True)


def _pick_step(analysis: Analysis) -> Notice:
    context, page = analysis.context, analysis.context.page
    if not has_picks(page) and analysis.asks_for_login:
        text = "This page asks for a login. If you log in here, runs will use that login too."
        return Notice(text, (Offer("Log in", Command.LOG_IN),))
    if not has_picks(page):
        return Notice(_first_pick(analysis))
    if context.place.screen.is_data:
        return Notice("Click any other column you want, or press Run.")
    if analysis.rows_beyond_served:
        every_row = Edit(partial(sources.choose_source, None), infers=True)
        more = analysis.rows_beyond_served
        text = f"The page has brought {more:,} more rows, which a run would miss."
        return Notice(text, (Offer("Read every row", every_row),), is_warning=True)
    if page.is_list and len(page.fields) == 1:
        return Notice("Now click something else in a row, such as a price or a date.")
    if analysis.unused_next is not None:
        every_page = Edit(partial(page_edits.set_next, analysis.unused_next))
        text = "The list goes on: click its “Next” link to read every page, or pick more."
        return Notice(text, (Offer("Read every page", every_page),))
    if analysis.unused_button is not None:
        every_row = Edit(partial(sources.use_button, *analysis.unused_button), infers=True)
        text = "The list goes on behind a button: click it to read every row, or pick more."
        return Notice(text, (Offer("Read every row", every_row),))
    if page.is_list and not page.follows and not context.is_followed:
        return Notice("Press Run, or “Open each link” to pick from each row’s own page.")
    return Notice("Click anything else you want, or press Run.")


def _first_pick(analysis: Analysis) -> str:
    if analysis.context.place.screen.is_data:
        return "This address gives data. Click the columns you want, or take them all on the right."
    if analysis.context.is_followed:
        return "Click what you want from this page. The run takes it from every page like it."
    if any(suggestion.is_list for suggestion in analysis.suggestions):
        return (
            "Click something you want, such as a title, or use the list that Rowpick found. "
            "To go elsewhere on the site, switch to Browse."
        )
    return (
        "Rowpick sees no list here. Click what you want, or switch to Browse and go to a list. "
        "If it takes a search, press Record."
    )
