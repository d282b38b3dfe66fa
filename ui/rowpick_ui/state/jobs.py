"""The background jobs, each as a function of the window's state."""

from dataclasses import replace

from rowpick.document.nodes import Document
from rowpick.recipe.model import Recipe
from rowpick.recipe.page_names import renamed_page_types
from rowpick_ui.building.analysis import Analysis, analyse
from rowpick_ui.building.chosen_types import with_chosen_types
from rowpick_ui.building.condition_edits import with_conditions_in_step
from rowpick_ui.building.edits import Change, Edit, EditContext
from rowpick_ui.building.finishing import finish
from rowpick_ui.building.guesses import guesses_after
from rowpick_ui.building.level_edits import with_names_given
from rowpick_ui.building.locating import Place, locate
from rowpick_ui.building.row_trials import latest_trial, place_during, replies_of
from rowpick_ui.state.window_state import WindowState


def analyse_screen(state: WindowState) -> Analysis:
    """Find the page type on screen, and work out all that there is to show about it."""
    screen = state.screen
    assert screen is not None
    recipe, chosen = state.recipe_at(screen.url), state.chosen_page
    place = locate(recipe, screen, _last_place(state, recipe) if state.analysis else None)
    others: tuple[Document, ...] = ()
    if (trial := latest_trial(state.trials, recipe, screen)) and trial.is_open:
        place, others = place_during(trial, recipe, place)
    if chosen is not None and chosen in recipe.pages and chosen != place.page_name:
        place, others = Place(chosen, screen, place.examples, visited=place.visited), ()
    pages = {**state.documents, **replies_of(state.trials)}
    context = EditContext(recipe, state.work.clicks, place, pages, others, trials=state.trials)
    return analyse(context, state.suggestion_number)


def make_change(edit: Edit, state: WindowState) -> Change:
    """Make the edit, and bring the types, style, total and encoding in step with it."""
    context = edit_context(state)
    change, given = edit.make(context), state.work.given_names
    if change.opens_trial:  # The pages at hand are not those that the column was chosen on.
        return replace(change, work=replace(change.work, given_names=given))
    given = given if state.work.recipe else frozenset(context.recipe.pages)
    change, given = with_names_given(change, context, given, is_inferred=edit.infers)
    renamed = renamed_page_types(context.recipe, change.work.recipe or context.recipe)
    context = context.under_new_names(renamed)
    change = finish(with_chosen_types(change, context, is_inferred=edit.infers), context)
    change = with_conditions_in_step(change, context)
    recipe = change.work.recipe or context.recipe
    inferred_on = _pages_at_hand(change, context) if edit.infers else {}
    guesses = {(renamed.get(n, n), choice): e for (n, choice), e in state.work.guesses.items()}
    guesses = guesses_after(guesses, context.recipe, recipe, inferred_on)
    return replace(change, work=replace(change.work, guesses=guesses, given_names=given))


def _pages_at_hand(change: Change, context: EditContext) -> dict[str, Document]:
    """A pick may begin a page type, whose only example is the screen."""
    if change.data and change.go_to in change.data:
        return {context.page_name: change.data[change.go_to or ""]}
    place, recipe = context.place, change.work.recipe or context.recipe
    new = dict.fromkeys(recipe.pages.keys() - context.recipe.pages.keys(), place.screen.served)
    return {name: each for name, each in {**place.examples, **new}.items() if each is not None}


def edit_context(state: WindowState) -> EditContext:
    """What the latest analysis started from, with all that has been edited or learnt since."""
    assert state.analysis is not None
    context = state.analysis.context
    recipe = state.recipe_at(context.place.screen.url)
    place = _last_place(state, recipe)
    if place.page_name not in recipe.pages:
        place = replace(place, page_name=recipe.first_page)
    if (screen := state.screen) is not None and screen.url == place.screen.url:
        place = replace(place, screen=screen)
    context = replace(context, trials=state.trials, own_click=state.own_click)
    return replace(context, recipe=recipe, clicks=state.work.clicks, place=place)


def _last_place(state: WindowState, recipe: Recipe) -> Place:
    """Where the latest analysis found the user, by the names that this recipe has."""
    assert state.analysis is not None
    context = state.analysis.context
    return context.place.under_new_names(renamed_page_types(context.recipe, recipe))
