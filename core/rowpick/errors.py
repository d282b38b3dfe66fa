"""The errors that are shown to users as they are."""


class RowpickError(Exception):
    """Something the user can mend. The message is a whole sentence that names the cause."""


class WrongInput(RowpickError):
    """The call or the recipe is wrong, so nothing was started."""


def reason(error: OSError) -> str:
    """The system's own words for a failure, fit to follow a colon."""
    words = error.strerror or str(error)
    return words[:1].lower() + words[1:]
