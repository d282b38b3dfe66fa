"""The errors that are shown to users as they are, and those that nobody expected."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")


class RowpickError(Exception):
    """Something the user can mend. The message is a whole sentence that names the cause."""


class NoLinkError(RowpickError):
    """What the user wants to open has no web address."""


class WrongInput(RowpickError):
    """The call or the recipe is wrong, so nothing was started."""


def reason(error: OSError) -> str:
    """The system's own words for a failure, fit to follow a colon."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]


@contextmanager
def trying_to(action: str, kind: type[RowpickError] = RowpickError) -> Iterator[None]:
    """Turns an `OSError` into a sentence for the user: "Cannot ACTION", with the cause."""
    try:
        yield
    except OSError as error:
        raise kind(f"Cannot {action}: {reason(error)}.") from error


class OwnFault(Exception):
    """Stands for an error that nobody expected, in a form that any handler or process can take.

    A library's panic is no `Exception`, and cannot be pickled.
    """

    def __init__(self, kind: str, trace: str) -> None:
        super().__init__(kind, trace)
        self.kind, self.trace = kind, trace

    def __str__(self) -> str:
        return self.trace

    def __repr__(self) -> str:
        return self.kind

    @classmethod
    def of(cls, error: BaseException) -> "OwnFault":
        if isinstance(error, OwnFault):
            return error
        return cls(type(error).__name__, "".join(traceback.format_exception(error)))


def contained(work: Callable[[], _T], expected: type[Exception] = RowpickError) -> _T:
    """Do the work, and raise `OwnFault` in the place of any error but the expected kind."""
    try:
        return work()
    except expected:
        raise
    except BaseException as error:
        raise OwnFault.of(error) from None
