"""A text that could not become the value that its column asks for."""

import re
from dataclasses import dataclass

KEPT_AS_TEXT = "would lose by being converted"
_NO_VALUE = re.compile(r"[-–—?.…\s]*|n\W?a\.?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Flaw:
    """Records why a cell was left empty, or as text, though its column has a type."""

    text: str
    problem: str
    """Completes a sentence that begins with the text."""
    is_alarm: bool
    """There is a value in the text, but which is not certain. Otherwise there is none."""


class UnconvertedError(Exception):
    """A reader of numbers, dates or ratings raises this where it would have to guess."""

    def __init__(self, problem: str, *, is_alarm: bool) -> None:
        super().__init__(problem)
        self.problem, self.is_alarm = problem, is_alarm


def says_nothing(text: str) -> bool:
    """Whether it stands for no value, as a dash does. "Free" and "Sold out" say something."""
    return _NO_VALUE.fullmatch(text) is not None


def kept_as_text(text: str) -> Flaw:
    return Flaw(text, KEPT_AS_TEXT, is_alarm=False)


def lacking(thing: str) -> UnconvertedError:
    return UnconvertedError(f"holds no {thing}", is_alarm=False)


def unclear(problem: str) -> UnconvertedError:
    return UnconvertedError(problem, is_alarm=True)


def ambiguous(one: object, other: object) -> UnconvertedError:
    return unclear(f'could be {one} or {other}: set the column\'s "locale"')


def several(things: str) -> UnconvertedError:
    return unclear(f'holds several {things}: keep one with "clean" or "regex"')


def either_sign(mark: str) -> UnconvertedError:
    return unclear(f'may or may not be negative: replace "{mark}" with "-", or with nothing')


def either_size(word: str) -> UnconvertedError:
    advice = 'replace it with a word like "million", or with nothing'
    return unclear(f'has "{word}", which may or may not make it larger: {advice}')


def unread_time() -> UnconvertedError:
    return unclear('has a time that is not clear: keep only the day with "clean" or "regex"')
