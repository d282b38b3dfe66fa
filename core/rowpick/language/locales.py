"""How a language and a country write numbers and dates. Babel is slow to import, so it waits."""

import re
from functools import cache
from typing import TYPE_CHECKING

from rowpick.errors import WrongInput

if TYPE_CHECKING:
    from babel import Locale

_COMMAS = str.maketrans("،⹁", ",,")


@cache
def locale_of(tag: str | None) -> "Locale | None":
    """An unknown country leaves the language, as in `en-EU`."""
    from babel import Locale, UnknownLocaleError

    if not tag or not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w{2,8})*", tag.strip(), re.ASCII):
        return None
    parts = re.split("[-_]", tag.strip())
    while parts:
        try:
            return Locale.parse(
                "_".join(parts), resolve_likely_subtags=len(parts) == 1 or parts[0] != "en"
            )
        except (UnknownLocaleError, ValueError):
            parts.pop()
    return None


def english_and(*tags: str | None) -> "list[Locale]":
    """English, which pages in any language use, and then each of these locales that exists."""
    return list(filter(None, map(locale_of, ("en", *tags))))


def check_locale(tag: str) -> None:
    if locale_of(tag) is None:
        raise WrongInput(f'"{tag}" is not a locale like de, en-GB or pt-BR.')


@cache
def separators(tag: str | None) -> tuple[str, str] | None:
    """The decimal mark and the mark between thousands."""
    if (locale := locale_of(tag)) is None:
        return None
    symbols = locale.number_symbols["latn"]
    return symbols["decimal"].translate(_COMMAS), symbols["group"].translate(_COMMAS)


@cache
def territory_of(tag: str | None) -> str | None:
    """The country that the tag names, or else the one where its language is most spoken."""
    from babel.core import get_global

    if (locale := locale_of(tag)) is None:
        return None
    likely: str = get_global("likely_subtags").get(locale.language, "")
    return locale.territory or likely.rpartition("_")[2] or None


@cache
def puts_currency_first(tag: str | None) -> bool:
    locale = locale_of(tag)
    return locale is None or "¤" in locale.currency_formats["standard"].prefix[0]


@cache
def date_order(tag: str | None) -> str | None:
    """Such as "dmy". None for bare `en`, which Britain and America read differently."""
    locale = locale_of(tag)
    if locale is None or (locale.language == "en" and locale.territory in (None, "CA")):
        return None
    letters = re.findall("[dMy]", locale.date_formats["short"].pattern)
    return "".join(dict.fromkeys(letters)).lower()


@cache
def dots_its_dates(tag: str | None) -> bool:
    locale = locale_of(tag)
    return locale is not None and "." in locale.date_formats["short"].pattern
