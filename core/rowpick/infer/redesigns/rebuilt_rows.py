"""Finding old rows by their words alone, where a redesign has changed every tag."""

from collections import Counter

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import Content, common_ancestor, lineage, siblings_near, spread
from rowpick.extract.cache import extracted
from rowpick.infer.page.similarity import with_like_classes
from rowpick.infer.redesigns.item_pairing import Item
from rowpick.infer.redesigns.old_values import places_of
from rowpick.infer.redesigns.same_items import Examples
from rowpick.recipe.model import PageType
from rowpick.store.history.profiles import kind_of_value

_ROWS_SOUGHT = 30


def rebuilt_rows(page: PageType, old: Document, new: Document) -> Examples:
    """Find for each old row the element that holds its values, and no other row's name."""
    rows = extracted(page, old).rows
    fields = {name: each for name, each in page.fields.items() if each.from_ == "row"}
    uses = Counter(repr(row.cells[name].value) for row in rows for name in fields)
    cells_by_row = []
    for row in spread(rows, _ROWS_SOUGHT):
        places = {n: places_of(Item(row, old, new), n, each) for n, each in fields.items()}
        for name in filter(places.get, fields):
            value = row.cells[name].value
            if uses[repr(value)] == 1 and kind_of_value(value) in ("text", "addresses"):
                cells_by_row.append((places[name], list(places.values())))
                break
    names_within = Counter(
        each for names, _ in cells_by_row for each in {e for name in names for e in lineage(name)}
    )
    found = []
    for names, cells in cells_by_row:
        # Where a sidebar has the name too, the row is the one with more of the values.
        options = []
        for node in names:
            own = [each for each in lineage(node) if names_within[each] == 1]
            within = [[e for e in column if own and own[-1] in lineage(e)] for column in cells]
            if own:
                nearest = [min(each, key=lambda e: _distance(node, e)) for each in within if each]
                options.append((len(nearest), _row_around(common_ancestor((node, *nearest)), own)))
        found += [max(options, key=lambda each: each[0])[1]] if options else []
    usual = Counter(each.tag for each in found).most_common(1)
    return Examples([each for each in dict.fromkeys(found) if each.tag == usual[0][0]])


def _distance(one: Content, other: Content) -> int:
    return list(lineage(one)).index(common_ancestor((one, other)))


def _row_around(inner: Element, own: list[Element]) -> Element:
    """Go out to the first element that has its like beside it, but not past the row's own."""
    for each in own[own.index(inner) :]:
        if with_like_classes(each, siblings_near(each, str(each.tag))):
            return each
    return own[-1]
