"""Which places of a row's template hold a value in words, as a whole or as a part of one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rowpick.infer.fields.prose import (
    first_paragraph,
    is_incidental,
    is_marked_by_a_writer,
    is_named,
    is_of_the_template,
    is_prose,
)
from rowpick.infer.fields.template_words import is_aside, is_badge, says_something
from rowpick.infer.fields.wholes import is_completed_by, is_scrap, reads_as_one
from rowpick.infer.lists.row_template import Place
from rowpick.infer.lists.slots import Slot, is_split_price
from rowpick.infer.scoring import is_most


def text_slots(template: Sequence[Place]) -> list[Slot]:
    """Find the slots of text, in the order of the page."""
    return [slot for place in template if says_something(place) for slot in _slots_at(place)]


def _slots_at(place: Place) -> Iterator[Slot]:
    every = list(filter(says_something, place.parts))
    parts = [part for part in every if not is_aside(part)] or every
    if not parts and place.variety > 1 and any(part.tag and part.texts for part in place.parts):
        return
    if not parts or _is_one_price(place) or _are_stand_ins(place, parts):
        if place.variety > 1 or is_badge(place):
            yield _slot(place)
        elif len(place.texts) == 1:
            yield replace(_slot(place), is_stray=True)
    elif is_prose(place, parts):
        yield from _in_prose(place, parts)
    elif (first := first_paragraph(place, parts)) is not None:
        yield from _in_paragraphs(place, first, parts)
    elif len(parts) == 1:
        yield from _around_one(place, parts[0])
    else:
        yield from _side_by_side(place, parts)
    for part in every:
        if part not in parts:
            yield from _slots_at(part)


def _is_one_price(place: Place) -> bool:
    return is_most(sum(map(is_split_price, place.elements.values())), len(place.texts))


def _are_stand_ins(place: Place, parts: list[Place]) -> bool:
    """Whether each row has just one of the parts, as where some names are bold and others bare."""
    if len(parts) < 2 or place.parent is None or any(len(part.parts) > 1 for part in parts):
        return False
    are_alone = all(part.texts.items() <= place.texts.items() for part in parts)
    return are_alone and all(len(list(_slots_at(part))) <= 1 for part in parts)


def _in_prose(place: Place, parts: list[Place]) -> Iterator[Slot]:
    """Give the whole, the values that the template marked up in it, and the text beside those."""
    marked = [part for part in parts if part.tag and is_of_the_template(part, place)]
    rest = [part for part in parts if part.tag is None and part.is_steady]
    if len(rest) > len(marked) or any(is_incidental(each, place) for each in place.parts):
        rest = []
    chosen = [part for part in parts if part in (*marked, *rest) and not is_scrap(part, place)]
    yield _slot(place, is_whole=len(chosen) > 1 and any(each in chosen for each in rest))
    for part in chosen:
        yield from _slots_at(part)


def _in_paragraphs(place: Place, first: Place, parts: list[Place]) -> Iterator[Slot]:
    """Give the whole text, its first paragraph, which often sums it up, and any boxes in it."""
    yield _slot(place)
    yield replace(_slot(first), name="first_paragraph", is_series=False, is_aside=True)
    for part in parts:
        if part is not first and part.is_steady and is_named(part):
            yield from _slots_at(part)


def _around_one(place: Place, part: Place) -> list[Slot]:
    inner = list(_slots_at(part))
    return [_slot(place)] if len(inner) == 1 and is_completed_by(part, place) else inner


def _side_by_side(place: Place, parts: list[Place]) -> Iterator[Slot]:
    is_whole = reads_as_one(place, parts)
    steady = [part for part in parts if part.is_steady]
    if is_whole and steady and all(e.tag is None and not e.is_labelled for e in steady):
        # Bare lines, as of an address or a message, are mostly wanted together.
        yield _slot(place)
        lines = (part for part in steady if not is_scrap(part, place))
        yield from (replace(_slot(line), is_aside=True) for line in lines)
        parts = [part for part in parts if part.tag and is_named(part)]
    elif is_whole:
        parts = [part for part in parts if not is_scrap(part, place)]
        yield _slot(place, is_whole=bool(parts))
    if is_marked_by_a_writer(place):
        # The bare texts after the first are the ends of sentences.
        ends = [part for part in parts if part.tag is None and not part.is_labelled][1:]
        parts = [part for part in parts if part not in ends and not is_incidental(part, place)]
    for part in parts:
        yield from _slots_at(part)


def _slot(place: Place, *, is_whole: bool = False) -> Slot:
    slot = place.slot({row: place.nodes[row] for row in place.texts})
    return replace(slot, is_whole=is_whole, is_aside=any(map(is_aside, place.line)))
