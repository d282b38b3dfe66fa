"""Pages that nest deeper than turbohtml goes, as a long list does that never closes its rows.

Past 511 levels turbohtml leaves elements empty and puts their text beside them. Such a page is
parsed a piece at a time instead, each after a shortened repeat of the tags that are still open.
"""

from itertools import islice

from lxml import etree

from rowpick.document.html_tree import add_text
from rowpick.document.nodes import Element
from rowpick.document.parsing.html_source import Source, parse_source, transcribed, tree_from
from rowpick.errors import RowpickError

MAX_DEPTH = 10_000

_AT_THE_LIMIT = "/".join("*" * 500)
_FROM_THE_CUT = "/".join("*" * 400) + "/descendant::*"
_REPEATED_AT_EACH_END = 50
_SHORTEST_LOOK = 2**14
_END_OF_PIECE = "the end of a piece"


def is_too_deep(source: Source) -> bool:
    return source.xpath_one(_AT_THE_LIMIT) is not None


def tree_in_pieces(markup: str) -> Element:
    # The parser's places count a line's end as one character.
    rest = markup.replace("\r\n", "\n")
    root: Element | None = None
    repeated: list[Element] = []
    while True:
        cut = _place_to_cut(rest)
        end = "" if cut is None else f"<!--{_END_OF_PIECE}-->"
        piece = tree_from(transcribed(parse_source(rest[:cut] + end)))
        marks = [each for each in piece.iter(etree.Comment) if end and each.text == _END_OF_PIECE]
        if root is None:
            root = piece
        else:
            _graft(piece, repeated)
        if cut is None:
            return root
        repeated = _shortened(_take_open_elements(marks[-1] if marks else root))
        rest = "<!doctype html>" + "".join(f"<{each.tag!s}>" for each in repeated) + rest[cut:]


def _place_to_cut(markup: str) -> int | None:
    """Where a start tag stands shortly before the limit is first reached, if it ever is."""
    length = _SHORTEST_LOOK
    while not is_too_deep(source := parse_source(markup[:length], with_places=True)):
        if length >= len(markup):
            return None
        length *= 2
    for element in source.xpath_iter(_FROM_THE_CUT):
        # An implied element has no place.
        if isinstance(element, Source) and (place := element.source_location):
            return place.start_tag.start_offset
    raise _too_deep()


def _take_open_elements(mark: Element) -> list[Element]:
    """Removes the mark, and gives the elements that it stood in, from the body inwards."""
    line = list(islice(mark.iterancestors(), MAX_DEPTH + 1))
    if not 1 < len(line) <= MAX_DEPTH:
        raise _too_deep()
    line[0].remove(mark)
    return line[-2::-1]


def _shortened(line: list[Element]) -> list[Element]:
    """Leaves out the middle, so that the inner part goes on in its own kind of parent."""
    outer, last = line[:_REPEATED_AT_EACH_END], len(line) - _REPEATED_AT_EACH_END
    places = range(last, max(last - _REPEATED_AT_EACH_END, len(outer)), -1)
    return outer + line[next((at for at in places if line[at - 1].tag == outer[-1].tag), last) :]


def _graft(piece: Element, repeated: list[Element]) -> None:
    """Moves what the piece has in each repeated element to the end of the original."""
    twin: Element | None = piece[-1]
    for original, inner in zip(repeated, [*repeated[1:], None], strict=True):
        if twin is None:
            return
        children, text, twin = list(twin), twin.text, None
        if children and inner is not None and children[0].tag == inner.tag:
            twin = children.pop(0)
            text = twin.tail
        if text:
            add_text(original, next(reversed(original), None), text)
        original.extend(children)


def _too_deep() -> RowpickError:
    return RowpickError(f"The page nests its elements over {MAX_DEPTH:,} deep.")
