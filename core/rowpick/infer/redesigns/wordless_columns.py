"""Finding a column without words among new items, at the only place that holds its kind."""

from collections.abc import Callable, Sequence

from rowpick.document.nodes import Element
from rowpick.extract.non_text.pictures import own_picture
from rowpick.extract.non_text.script_links import own_address
from rowpick.infer.fields.readings import with_reading
from rowpick.infer.lists.icon_slots import icon_slots
from rowpick.infer.redesigns.same_items import Cells
from rowpick.recipe.fields import Field, Taken

_ADDRESSES: dict[Taken, Callable[[Element], str | None]] = {
    "picture": own_picture,
    "link": own_address,
}


def only_place_for(take: Taken, rows: Sequence[Element]) -> Cells:
    """Give each row's node to take from, or nothing if no place or several could be meant."""
    if take in _ADDRESSES:
        return _only_address(_ADDRESSES[take], rows)
    fitting = []
    for slot in icon_slots({row: [row] for row in rows}):
        first, *others = slot.nodes.values()
        if with_reading(Field(select="."), first, others).take == take:
            fitting.append(slot)
    return dict(fitting[0].nodes.items()) if len(fitting) == 1 else {}


def _only_address(read: Callable[[Element], str | None], rows: Sequence[Element]) -> Cells:
    places: Cells = {}
    for row in rows:
        holders = [each for each in row.iter("*") if read(each)]
        if len(set(map(read, holders))) > 1:
            return {}
        if holders:
            places[row] = holders[0]
    return places
