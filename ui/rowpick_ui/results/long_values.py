"""A changed row's long values, cut down to their differences and a little around each."""

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.differences import Piece, differences
from rowpick.store.history.changes import RowChange

_LONGEST_IN_FULL = 24
_AROUND = 70
_LONGEST_PIECE = 3000
_MOST_CHARACTERS = 30_000


def is_long(old: Json, new: Json) -> bool:
    """Whether the two would not fit side by side in a cell."""
    return max(len(as_text(old)), len(as_text(new))) > _LONGEST_IN_FULL


def has_long_value(columns: list[str], change: RowChange) -> bool:
    return any(is_long(old, change.values[columns.index(n)]) for n, old in change.before.items())


def marked_values(columns: list[str], change: RowChange) -> dict[str, list[Piece]]:
    cells = dict(zip(columns, change.values, strict=True))
    room = _MOST_CHARACTERS // max(len(change.before), 1)
    return {
        name: _abridged(differences(as_text(old), as_text(cells[name])), room)
        for name, old in change.before.items()
        if is_long(old, cells[name])
    }


def _abridged(pieces: list[Piece], room: int) -> list[Piece]:
    shown: list[Piece] = []
    for place, (kind, text) in enumerate(pieces):
        if room < 0:
            return [*shown, Piece("same", "\nMore differs. An export has both values whole.")]
        if kind != "same":
            # A line break alone would leave nothing to mark.
            text = text.replace("\n", "¶\n")
            if len(text) > _LONGEST_PIECE:
                text = f"{text[:_LONGEST_PIECE]}… ({len(text) - _LONGEST_PIECE:,} more characters)"
        elif len(text) > 3 * _AROUND:
            after = f"{text[:_AROUND].rsplit(' ', 1)[0]} …" if place else ""
            before = f"… {text[-_AROUND:].split(' ', 1)[-1]}" if place + 1 < len(pieces) else ""
            text = "\n".join(filter(None, (after, before)))
        shown.append(Piece(kind, text))
        room -= len(text)
    return shown
