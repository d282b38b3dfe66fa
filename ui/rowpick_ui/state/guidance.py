"""The one line that says what to do next."""

from dataclasses import replace
from functools import partial

from rowpick.web.failures import Failure
from rowpick_ui.building import choice_edits, page_edits, source_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit, Notice, Offer, Subject
from rowpick_ui.building.finishing import mend_style
from rowpick_ui.building.locating import has_picks
from rowpick_ui.building.picks import Purpose
from rowpick_ui.commands import Command
from rowpick_ui.state.run_state import RunPhase
from rowpick_ui.state.window_state import Activity, WindowState

_CANCEL = Offer("Cancel", Command.PICK)
_TRY_AGAIN = Offer("Try again", Command.RELOAD)
# A browser, or a login, may still get such a page.
_FOR_PLAIN_REQUESTS_ONLY = (401, 403)


def _offers(*commands: Command) -> tuple[Offer, ...]:
    return tuple(Offer(each.caption, each) for each in commands)


def _warning(text: str, *offers: Offer) -> Notice:
    return Notice(text, offers, is_warning=True)


_ACTIVITIES = {
    Activity.RECORDING: Notice(
        "Recording. Use the page as you would by hand: close a banner, search, choose, log in.",
        (Offer("Stop recording", Command.RECORD),),
    ),
    Activity.REPLAYING: Notice("Doing the recipe’s steps…"),
    Activity.CLICKING_IN_ROWS: Notice("Trying the click in a few rows…"),
    Activity.LOGGING_IN: Notice(
        "Log in as you always do, codes and all. Rowpick keeps the login, and never the password.",
        (*_offers(Command.KEEP_LOGIN), _CANCEL),
    ),
}
_PURPOSES = {
    Purpose.NEXT: "Click the link that leads to the next page, such as “Next” or “2”.",
    Purpose.FOLLOW: "Click a link in any row. The run will open that link in every row.",
    Purpose.TOTAL: "Click where the page says how many there are, as in “240 results”.",
}
_EXPORT = Offer("Export…", Command.EXPORT)
_RUN_STEPS = {
    RunPhase.DUE: Notice(
        "Checking that the recipe reads the whole list. The run starts in a moment.",
        _offers(Command.DO_NOT_RUN),
    ),
    RunPhase.RUNNING: Notice("The recipe is running. Its rows appear below as they arrive."),
    RunPhase.TRYING: Notice("This is a trial: it reads only a few pages of each level."),
    RunPhase.TRIED: Notice(
        "That was only a trial of a few pages, and cells from the others are empty. If the rows "
        "look right, run it all.",
        (Offer("Run it all", Command.RUN),),
    ),
    RunPhase.TRIAL_FAILED: _warning(
        "The trial has met a problem. Look at it under Problems before you run it all."
    ),
    RunPhase.PAUSED: Notice(
        "The run is not finished. It can go on from where it stopped, with nothing lost.",
        (Offer("Resume", Command.RUN),),
    ),
    RunPhase.COMPLETE: Notice(
        "The run is complete. Look through the results below, then export them.", (_EXPORT,)
    ),
    RunPhase.REPEATED: Notice(
        "The run is complete. Export its results, or see what has changed since the run before.",
        (_EXPORT, *_offers(Command.SHOW_CHANGES)),
    ),
    RunPhase.ALARMED: _warning(
        "The run has ended, but its results may not be whole. Problems, below, says why."
    ),
    RunPhase.UNSENT: _warning(
        "The run is complete, but its message could not be sent. Problems, below, says why.",
        *_offers(Command.NOTIFICATIONS),
    ),
    RunPhase.FAILED_PAGES: _warning(
        "Some pages failed, so the results may not be whole. Problems, below, says why.",
        Offer("Try those again", Command.RETRY),
    ),
    RunPhase.PAGES_IN_DOUBT: _warning(
        "A page was not what it should be, so the results may not be whole.",
        *_offers(Command.LOOK_AT_DOUBT),
        Offer("Try again", Command.RETRY),
    ),
    RunPhase.LISTS_GO_ON: _warning(
        "Some lists go on to further pages, which the run did not read.",
        *_offers(Command.READ_ON, Command.FIRST_PAGES_ONLY),
    ),
    RunPhase.SITE_CHANGED: _warning(
        "The results differ from the last good run’s, as after a redesign. Problems says how.",
        Offer("Repair…", Command.REPAIR),
        Offer("They are right", Command.ACCEPT),
    ),
    RunPhase.LOGGED_OUT: _warning(
        "The site asked for a login, so those pages were not stored.",
        Offer("Log in", Command.LOG_IN),
    ),
}
_APPLY = Offer("Apply to saved pages", Command.APPLY_TO_SAVED)


def guidance(state: WindowState) -> Notice:
    """The line and its offers. Choices that hide rows are offered for as long as the user picks."""
    said, analysis = _said(state), state.analysis
    is_picking = state.purpose is Purpose.COLUMN and not state.run.is_running
    if analysis and analysis.unread_choices and is_picking and not said.is_warning:
        return choice_edits.with_unread(said, analysis.unread_choices, analysis.context)
    return said


def _said(state: WindowState) -> Notice:
    """What the last click did, followed by the next step, unless either has to stand alone."""
    notice = state.notice
    if state.activity is not None and not (notice and (notice.is_warning or notice.outlasts_page)):
        return _ACTIVITIES[state.activity]
    if notice is not None and notice.is_alarm and state.run.phase in _RUN_STEPS:
        return replace(notice, offers=_RUN_STEPS[state.run.phase].offers)
    if notice is not None and (notice.is_warning or notice.is_final):
        return notice
    step = page_trouble(state) or _next_step(state)
    if notice is None:
        return step
    text, offers = f"{notice.text} {step.text}", notice.offers + step.offers
    return Notice(text, offers, step.is_warning, about=step.about)


def page_trouble(state: WindowState) -> Notice | None:
    """Why nothing can be picked on this page, if that is so."""
    failure = state.failure
    if failure is not None and failure.cause == "barred":
        return _warning(f"{failure.message} Rowpick obeys that, so a run cannot read it.")
    if failure is not None and not _may_pass_in_browser(failure, state.analysis):
        may_be_a_setting = failure.cause is None and failure.status is None
        settings = _offers(Command.SETTINGS) if may_be_a_setting else ()
        return _warning(failure.message, _TRY_AGAIN, *settings)
    if state.load_error and not state.shows_data:
        return _warning(state.load_error, _TRY_AGAIN)
    return None


def _may_pass_in_browser(failure: Failure, analysis: Analysis | None) -> bool:
    uses_browser = analysis is not None and bool(
        analysis.context.page.uses_browser or analysis.context.trial
    )
    return uses_browser or failure.status in _FOR_PLAIN_REQUESTS_ONLY or failure.cause == "blocked"


def _next_step(state: WindowState) -> Notice:
    analysis = state.analysis
    if state.purpose in _PURPOSES:
        about = Subject.WAY_ON if state.purpose is Purpose.NEXT else None
        return Notice(_PURPOSES[state.purpose], (_CANCEL,), about=about)
    stored = state.run.stored
    is_sifted_out = stored.shown and stored.shown.recipe.conditions and not stored.rows
    if state.run.phase is RunPhase.COMPLETE and is_sifted_out:
        text = "The run is complete, and no row meets the conditions today."
        return Notice(text, _offers(Command.ONLY_ROWS, Command.NOTIFICATIONS))
    if state.run.phase in _RUN_STEPS:
        return _RUN_STEPS[state.run.phase]
    if state.purpose is None:
        text = "The page works as usual now. When you see what you want, switch to Pick."
        return Notice(text, _offers(Command.PICK))
    if analysis is None or not analysis.context.place.screen.is_read:
        return Notice("Reading the page…")
    if (trial := analysis.context.trial) and trial.is_open:
        return Notice(
            "Click what you want of what has appeared, then press Run.",
            _offers(Command.BACK_TO_LIST),
        )
    step = _off_the_recipe(analysis) or _flaw(analysis) or _pick_step(analysis)
    is_ready = state.run.phase is RunPhase.COLUMNS_CHANGED and not step.is_warning
    return replace(step, offers=(*step.offers, _APPLY)) if is_ready else step


def _off_the_recipe(analysis: Analysis) -> Notice | None:
    place = analysis.context.place
    if place.link is not None:
        return Notice("One of your rows leads here. Click what you want from each such page.")
    if place.is_on_screen:
        return None
    if place.screen.document_for(analysis.context.page) is None:
        return Notice("Reading the page…")
    offers = _offers(Command.SHOW_OWN_PAGE, Command.NEW_RECIPE_HERE)
    return _warning("This is not the page that the recipe reads.", *offers)


def _flaw(analysis: Analysis) -> Notice | None:
    empty = next((name for name, facts in analysis.columns.items() if not facts.filled), None)
    context, paging = analysis.context, analysis.next_page
    page = context.page
    if not has_picks(page) and analysis.problem is None:
        return None
    about: Subject | str | None = None
    if analysis.problem is not None:
        text = analysis.problem
    elif (not analysis.rows or empty) and any(not step.brings_more for step in page.steps):
        text = "The rows come after the recipe’s steps, which are never done unasked."
        return Notice(text, (Offer("Do the steps", Command.REPLAY),))
    elif analysis.lacks_style:
        text = "This page hides some text, which the preview leaves out and a run would store."
        return _warning(text, Offer("Leave it out", Edit(mend_style)))
    elif analysis.columns and not analysis.rows:
        text = "The recipe finds no rows on this page. Mend the rows’ selector on the right."
        about = Subject.ROWS
    elif empty is not None:
        text = f"“{empty}” finds nothing here. Mend its selector, or remove it and pick it again."
        about = empty
    elif (
        page.pairs
        and analysis.extraction
        and not analysis.extraction.blocks
        and not context.siblings
    ):
        text = "This page has no facts where the recipe looks. Mend their selector, or remove them."
        about = Subject.FACTS
    elif paging and paging.url is None and not page.uses_browser and not context.reads_data:
        text = "The next link leads to no other address here, so the run would stop at this page."
        about = Subject.NEXT
    else:
        return None
    return Notice(text, is_warning=True, about=about)


def _pick_step(analysis: Analysis) -> Notice:
    context, page = analysis.context, analysis.context.page
    if not has_picks(page) and analysis.asks_for_login:
        text = "This page asks for a login. If you log in here, runs will use that login too."
        return Notice(text, (Offer("Log in", Command.LOG_IN),))
    if not has_picks(page):
        return Notice(_first_pick(analysis), about=Subject.SUGGESTION)
    if context.place.screen.is_data:
        return Notice("Click any other column you want, or press Run.")
    if analysis.rows_beyond_served:
        every_row = Edit(partial(source_edits.choose_source, None), infers=True)
        more = analysis.rows_beyond_served
        text = f"The page has brought {more:,} more rows, which a run would miss."
        return _warning(text, Offer("Read every row", every_row))
    if page.is_list and len(page.fields) == 1 and page.pairs is None:
        return Notice("Now click something else in a row, such as a price or a date.")
    if analysis.unused_next is not None:
        every_page = Edit(partial(page_edits.set_next, analysis.unused_next), infers=True)
        text = "The list goes on: click its “Next” link to read every page, or pick more."
        return Notice(text, (Offer("Read every page", every_page),), about=Subject.WAY_ON)
    if analysis.unused_button is not None:
        every_row = Edit(partial(source_edits.use_button, *analysis.unused_button), infers=True)
        text = "The list goes on behind a button: click it to read every row, or pick more."
        return Notice(text, (Offer("Read every row", every_row),), about=Subject.WAY_ON)
    if page.is_list and not page.follows and not context.is_followed:
        return Notice("Press Run, or “Open each link” to pick from each row’s own page.")
    return Notice("Click anything else you want, or press Run.")


def _first_pick(analysis: Analysis) -> str:
    if analysis.context.place.screen.is_data:
        return "This address gives data. Click the columns you want, or take them all on the right."
    if analysis.context.is_followed and analysis.suggestion is not None:
        return "Click what you want from every page like this, or export what the preview suggests."
    if analysis.context.is_followed:
        return "Click what you want from this page. The run takes it from every page like it."
    if any(suggestion.is_list for suggestion in analysis.suggestions):
        return (
            "Click something you want, such as a title, or export the list that Rowpick found. "
            "To go elsewhere on the site, switch to Browse."
        )
    return (
        "Rowpick sees no list here. Click what you want, or switch to Browse and go to a list. "
        "If it takes a search, press Record."
    )
