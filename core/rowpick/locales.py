"""How a language and a country write numbers and dates. Babel is slow to import, so it waits."""

import re
from functools import cache
from typing import TYPE_CHECKING

from rowpick.errors import WrongInput

if TYPE_CHECKING:
    from babel import Locale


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


def check_locale(tag: str) -> None:
    if locale_of(tag) is None:
        raise WrongInput(f'"{tag}" is not a locale like de, en-GB or pt-BR.')


@cache
def separators(tag: str | None) -> tuple[str, str] | None:
    """The decimal mark and the mark between thousands."""
    if (locale := locale_of(tag)) is None:
        return None
    symbols = locale.number_symbols["latn"]
    return symbols["decimal"], symbols["group"]


@cache
def date_order(tag: str | None) -> str | None:
    """Such as "dmy". None for bare `en`, which Britain and America read differently."""
    locale = locale_of(tag)
    if locale is None or (locale.language == "en" and locale.territory in (None, "CA")):
        return None
    letters = re.findall("[dMy]", locale.date_formats["short"].pattern)
    return "".join(dict.fromkeys(letters)).lower()


@cache
def month_numbers(tag: str | None) -> dict[str, int]:
    """By lower-case name. Pages in any language often leave their months in English."""
    months = {"sept": 9}
    for locale in filter(None, (locale_of("en"), locale_of(tag))):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    months[name.lower().rstrip(".").split()[-1].removeprefix("d’")] = number
    return {name: number for name, number in months.items() if name.isalpha() or not name.isascii()}
