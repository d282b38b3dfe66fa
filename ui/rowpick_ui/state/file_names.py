"""What a recipe's file and its exports are called, until the user says otherwise."""

import re

from rowpick.web.addresses import host_of
from rowpick_ui.building.locating import first_address
from rowpick_ui.state.window_state import WindowState

_LONGEST = 60
# What follows one of these in a page's title is the site's name or its motto.
_TITLE_BREAK = re.compile(r"\s[-–—|·•»:]+\s")


def file_stem(state: WindowState) -> str:
    """The site and the title of the first page, such as "example-org-parish-notes"."""
    recipe, title = state.recipe_at(state.url or ""), ""
    host = host_of(first_address(recipe)).removeprefix("www.")
    examples = state.analysis.context.place.examples if state.analysis else {}
    if (first := examples.get(recipe.first_page)) is not None and first.format == "html":
        title = _TITLE_BREAK.split(first.root.findtext("head/title") or "")[0]
    is_a_name = re.search("[g-z]", host)
    words = re.findall(r"[^\W_]+", f"{host if is_a_name else ''} {title}".lower())
    # Only letters and digits are left of the title, so it cannot lead out of the folder.
    return "-".join(words)[:_LONGEST].strip("-") or "recipe"
