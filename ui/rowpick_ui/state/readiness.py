"""What Run and Export make of the preview, where the user has not said all that they want."""

from rowpick.recipe.model import PageType, Recipe
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.locating import leading_to


def blank_page_types(recipe: Recipe) -> list[str]:
    """Names the page types that a run would open for nothing, since nothing is picked there."""
    # A recorded search has a column for its words before anything is picked.
    if not recipe.has_open_columns and all(field.input for _, field in recipe.all_fields):
        return list(recipe.pages)
    unused = (name for name, page in recipe.pages.items() if not (page.has_columns or page.links))
    return [name for name in unused if leading_to(recipe, name)]


def suggestion_to_take(analysis: Analysis | None) -> PageType | None:
    """The suggestion that the preview shows, if the recipe would otherwise take nothing there."""
    if analysis is None or analysis.suggestion is None:
        return None
    is_blank = analysis.context.page_name in blank_page_types(analysis.context.recipe)
    return analysis.suggestion if is_blank else None
