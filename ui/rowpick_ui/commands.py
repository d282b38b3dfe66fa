"""The commands of the window."""

from enum import Enum, auto


class Command(Enum):
    """What guidance can offer besides an edit."""

    UNDO = auto()
    PICK = auto()
    RELOAD = auto()
    SHOW_OWN_PAGE = auto()
    NEW_RECIPE_HERE = auto()
    RUN = auto()
    EXPORT = auto()
    RETRY = auto()
    REPAIR = auto()
    ACCEPT = auto()
    SHOW_CHANGES = auto()
    APPLY_TO_SAVED = auto()
    RECORD = auto()
    REPLAY = auto()
    KEEP_LOGIN = auto()
    LOG_IN = auto()
    SETTINGS = auto()
    WHICH_PAGES = auto()
    LOOK_AT_DOUBT = auto()
    READ_ON = auto()
    FIRST_PAGES_ONLY = auto()
