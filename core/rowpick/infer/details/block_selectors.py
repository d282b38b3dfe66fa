"""The selector for `pairs`, of which every match counts."""

from collections.abc import Sequence

from rowpick.document.nodes import Element
from rowpick.document.pairs import read_pairs
from rowpick.document.selecting.selectors import Notation, Selector, notation_of, select
from rowpick.errors import RowpickError
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import only_selector, rank_on_page

_TRIED = 12
_UNDESCRIBED = "Rowpick cannot describe that block of facts; click its values one by one."


def selector_for_blocks(blocks: Sequence[Element], layout: Layout) -> Selector:
    """Give a selector for these blocks and those that the layout's page type already takes."""
    chosen = [] if layout.page.pairs is None else [layout.page.pairs]
    for block in blocks:
        row = layout.row_of(block)
        start = layout.document if row is None else row
        if layout.page.is_list and row is None:
            raise RowpickError("Those facts are outside the rows; click them one by one.")
        if any(block in select(each, start) for each in chosen):
            continue
        if row is None:
            ranked = rank_on_page(layout.document, block, layout.siblings, most=_TRIED)
            ranked += filter(None, [only_selector(layout.document, block)])
        else:
            ranked = ["."] if row is block else layout.cell_selectors(Clicks((block,)), None)
        # The next item may lack the label that this block begins with.
        labels = [pair.label for pair in read_pairs(block)]
        ranked.sort(key=lambda each: any(f"'{label}" in each for label in labels))
        found = next((each for each in ranked if _adds_only_facts(select(each, start))), None)
        if found is None:
            raise RowpickError(_UNDESCRIBED)
        chosen.append(found)
    return _union(chosen, in_row=layout.page.is_list)


def _adds_only_facts(matches: Sequence[object]) -> bool:
    """A block's like may be its next section. With the same labels, it is about another item."""
    labels: set[str] = set()
    for match in matches:
        own = {pair.label for pair in read_pairs(match)} if isinstance(match, Element) else set()
        if not own or not labels.isdisjoint(own) or _parent(match) is not _parent(matches[0]):
            return False
        labels |= own
    return True


def _parent(match: object) -> Element | None:
    return match.getparent() if isinstance(match, Element) else None


def _union(selectors: Sequence[Selector], *, in_row: bool) -> Selector:
    if len(selectors) == 1:
        return selectors[0]
    plain = [each for each in selectors if isinstance(each, str)]
    xpaths = list(filter(None, (as_xpath(each, in_row=in_row) for each in plain)))
    if len(plain) == len(selectors) and all(notation_of(each) is Notation.CSS for each in plain):
        return ", ".join(plain)
    if len(xpaths) < len(selectors):
        raise RowpickError(_UNDESCRIBED)
    return " | ".join(xpaths)
