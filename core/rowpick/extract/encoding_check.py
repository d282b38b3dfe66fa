"""Whether the letters in a page's cells may have been decoded wrongly."""

from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.extract.harvest import Harvest
from rowpick.recipe.model import PageType

_UNKNOWN_LETTER = "\ufffd"
GUESSED = (
    "The page names no encoding, so one was guessed, and signs such as £ may be wrong. "
    'Set "encoding", for example to "windows-1252".'
)
_MISDECLARED = (
    f"The page is not in the encoding that it was read in, so some letters became {_UNKNOWN_LETTER}"
    '. Set "encoding", for example to "windows-1252".'
)


def encoding_note(page: PageType, body: bytes, document: Document, harvest: Harvest) -> str | None:
    """Raises `RowpickError` where the recipe's own encoding would garble the cells."""
    texts = (*harvest.extra_columns, *(record.cells for record in harvest.records))
    at_stake = [text for text in texts if not text.isascii()]
    if not at_stake:
        return None
    if document.is_encoding_guessed:
        return GUESSED
    if page.encoding and document.encoding != "utf-8" and not body.isascii() and _is_utf_8(body):
        raise RowpickError(
            f'The page is in UTF-8, but the recipe\'s "encoding" says {page.encoding}, which would '
            "garble its letters. Remove that key."
        )
    has_lost_letters = any(_UNKNOWN_LETTER in text for text in at_stake)
    return _MISDECLARED if has_lost_letters and not _is_utf_8(body) else None


def _is_utf_8(body: bytes) -> bool:
    return body.decode(errors="ignore").encode() == body
