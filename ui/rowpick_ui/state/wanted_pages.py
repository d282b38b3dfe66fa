"""Which pages the window reads as a run would, and in which encodings."""

from rowpick.recipe.model import PageType
from rowpick.web.addresses import host_of
from rowpick_ui.building.guesses import due_checks
from rowpick_ui.building.locating import data_address, first_address, has_picks, is_blank
from rowpick_ui.state.window_state import WindowState


def wanted_pages(state: WindowState, url: str) -> list[str]:
    """The pages to have at hand while `url` is on screen, the most urgent first."""
    recipe = state.recipe_at(url)
    # A page that the user only passes through is not fetched a second time.
    is_on_its_site = not is_blank(recipe) and host_of(url) == host_of(first_address(recipe))
    if state.purpose is None and not (is_on_its_site and state.activity is None):
        return []
    siblings = state.analysis.wanted_pages if state.analysis else ()
    return [each for each in (url, data_address(recipe), *siblings, *second_pages(state)) if each]


def second_pages(state: WindowState) -> dict[str, str | None]:
    """The pages that lists have yet to be checked on, each with its encoding."""
    recipe = state.work.recipe
    due = due_checks(recipe, state.work.guesses)
    return {each.second_url: recipe.pages[each.page_name].encoding for each in due if recipe}


def wanted_encodings(state: WindowState) -> dict[str, str | None]:
    """The preview has to be decoded as a run would do it, and at first as the browser did."""
    screen, analysis = state.screen, state.analysis
    if screen is None or analysis is None:
        return {}
    context, analysed = analysis.context, analysis.context.place.screen
    if analysed.served is not screen.served or not (screen.is_read and analysed.is_read):
        return {}
    page = context.page if context.place.is_on_screen else PageType()
    encoding = page.encoding or (None if has_picks(page) else screen.encoding)
    own = data_address(context.recipe) if page.seen_at else screen.url
    return second_pages(state) | {url: encoding for url in (own, *analysis.wanted_pages) if url}
