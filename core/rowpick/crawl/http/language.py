"""The language that a recipe asks sites for. It is the recipe's, and never the machine's."""

import locale
import os
import re
import sys

from rowpick.recipe.model import Recipe

ANY_LANGUAGE = "*"
_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_]([A-Z]{2}|\d{3}))?(?![A-Za-z])")


def accept_language(language: str | None) -> str:
    """The header has no weights, because the web engine drops them from its own."""
    if language is None:
        return ANY_LANGUAGE
    return ",".join(dict.fromkeys((language, language.partition("-")[0])))


def system_language() -> str | None:
    """Returns the user's language, such as `de-DE`. Many servers have none."""
    name = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    # As in gettext, a list of preferences counts only where there is a locale.
    preferred = os.environ.get("LANGUAGE", "") if _LOCALE.match(name) else ""
    return language_in(preferred) or language_in(name)


def language_in(locale_name: str) -> str | None:
    found = _LOCALE.match(locale_name)
    return "-".join(filter(None, found.groups())) if found else None


def in_language(recipe: Recipe, language: str | None) -> Recipe:
    return recipe.changed(http=recipe.http.changed(language=language))
