"""Users' regular expressions, which may be too slow to let run."""

from functools import lru_cache
from typing import TYPE_CHECKING

from rowpick.errors import RowpickError, WrongInput

if TYPE_CHECKING:
    import regex

MAX_SECONDS = 2


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    import regex  # Slow to import, and most recipes never need it.

    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise WrongInput(f'"{pattern}" is not a valid regular expression: {error}.') from None


def find_pattern(pattern: str, text: str) -> str | None:
    """The first group of the first match, or the whole match where there is no group."""
    match = _search(pattern, text)
    return match[1 if match.re.groups else 0] if match else None


def has_pattern(pattern: str, text: str) -> bool:
    return _search(pattern, text) is not None


def _search(pattern: str, text: str) -> "regex.Match[str] | None":
    try:
        return compile_pattern(pattern).search(text, timeout=MAX_SECONDS, concurrent=True)
    except TimeoutError:
        raise RowpickError(f'The pattern "{pattern}" took over {MAX_SECONDS} s.') from None
