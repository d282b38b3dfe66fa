"""Where an item's old value stands after a redesign, and the fields that might read it there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter

from rowpick.document.caching import per_document
from rowpick.document.nodes import (
    Attribute,
    Document,
    Element,
    Node,
    element_of,
    text_nodes,
)
from rowpick.document.pairs import read_pairs
from rowpick.document.tree import Content, holder, lineage, shown_elements, text_of, tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import value_of
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import cell_similarity, fingerprint, is_struck
from rowpick.infer.redesigns.item_pairing import Item
from rowpick.infer.selectors.candidates import CandidateFinder
from rowpick.infer.selectors.steps import steps_for
from rowpick.recipe.fields import Field, Taken
from rowpick.recipe.model import PageType
from rowpick.store.history.profiles import kind_of_value
from rowpick.store.history.value_likeness import Likeness, form_of, likenesses, words_of

_PLACES_TRIED = 4
_SELECTORS_TRIED = 25
_BLOCKS_TRIED = 60
_LEVELS_ABOVE = 3
_SHORT_TEXT = 60
_LABEL_WORDS = 3
_standing = attrgetter("tags", "names", "names_around", "places", "label")


def places_of(item: Item, column: str, field: Field, *, in_row: bool = True) -> list[Content]:
    """Find the nodes that show the item's old value, or a list's first, the likeliest first."""
    old, document = next(iter(tree_nodes([item.old.cells[column].node])), None), item.document
    if old is None or not item.old.cells[column].is_filled:
        return []
    scope = item.row if in_row and item.row is not None else document.root
    attr = field.attr or (old.name if isinstance(old, Attribute) else None)
    take = None if field.take == "whole" else field.take
    if attr or take:
        value = value_of(old, Field(select=".", attr=attr, take=take), item.old_document)
        found = _readings(document, attr, take).get(words_of(value), [])
    else:
        found = _saying(text_of(old), document)
    found = [each for each in found if scope in lineage(each)]
    old_scope = item.old.node if isinstance(item.old.node, Element) else item.old_document.root
    model = fingerprint(old, old_scope)
    # An old price that is now crossed out is no longer the price.
    found = [each for each in found if model.is_struck or not is_crossed_out(each)][:20]
    return sorted(found, key=lambda each: -cell_similarity(model, fingerprint(each, scope)))


def stands_as_before(item: Item, column: str, node: Node | None) -> bool:
    """Whether the node has the very markup, place and label that the item's old value had."""
    nodes = tree_nodes([item.old.cells[column].node, node])
    if len(nodes) < 2:
        return False
    rows = (item.old.node, item.row)
    tops = (
        row if isinstance(row, Element) else list(lineage(n))[-1]
        for row, n in zip(rows, nodes, strict=True)
    )
    old, new = map(fingerprint, nodes, tops)
    # A text that the item had before too is another of its parts, which has moved here.
    has_moved_here = new.text != old.text and words_of(new.text) in _said_in(item)
    is_same_kind = kind_of_value(old.text) == kind_of_value(new.text)
    return _standing(old) == _standing(new) and is_same_kind and not has_moved_here


def _said_in(item: Item) -> set[tuple[str, ...]]:
    row, texts = item.old.node, _texts(item.old_document).items()
    return {
        words
        for words, nodes in texts
        if row is None or any(holder(e, {row}) is not None for e in nodes)
    }


def is_crossed_out(node: Content) -> bool:
    is_amount = any(map(str.isdigit, text_of(node)))
    return is_amount and any(map(is_struck, islice(lineage(node), _LEVELS_ABOVE)))


def fields_finding(page: PageType, column: str, item: Item) -> Iterator[Field]:
    """Yield fields that read this item's old value. Only other items show which is right."""
    old, layout = page.fields[column], Layout(item.document, page)
    unplaced = old.changed(select=".", first_of=(), column=None, from_="row")
    inside = [] if old.from_ == "page" else places_of(item, column, old)
    for node in inside[:_PLACES_TRIED]:
        yield from _as_clicked(layout, node, old.changed(from_="row"))
        if old.many:
            yield from (unplaced.changed(select=each) for each in _for_all_like(node, item.row))
    if not page.is_list or (inside and old.from_ == "row"):
        return
    for node in places_of(item, column, old, in_row=False)[:_PLACES_TRIED]:
        if old.from_ == "page":
            yield from _as_clicked(layout, node, old)
        if old.from_ != "page" and not old.many:
            selectors = _for_all_like(node, None)
            yield from (unplaced.changed(select=each, from_="heading") for each in selectors)
            yield from _as_clicked(layout, node, old)
        elif old.many:
            selectors = _for_all_like(node, None)
            yield from (unplaced.changed(select=each, from_="page") for each in selectors)


def fields_like(page: PageType, column: str, item: Item) -> Iterator[Field]:
    """Yield fields for the item's only text that is its old value with other numbers in it."""
    old, found = page.fields[column], {}
    for node in tree_nodes([] if old.attr or old.take else [item.old.cells[column].node]):
        form = form_of(text_of(node))
        for nodes in _texts(item.document).values() if set(form) > {"0"} else ():
            for each in nodes if form_of(text_of(nodes[0])) == form else ():
                if item.row in (None, *lineage(each)) and not is_crossed_out(each):
                    found[text_of(each)] = each
    if len(found) == 1:
        yield from _as_clicked(Layout(item.document, page), found.popitem()[1], old)


def blocks_labelled(labels: Sequence[str], page: PageType, document: Document) -> list[str]:
    """Give selectors, from the row or else the page, for what holds any of these labels."""
    wanted, rows = {label.casefold() for label in labels}, set(Layout(document, page).rows)
    found: dict[Element, int] = {}
    for element in shown_elements(document.root):
        is_in_reach = not page.is_list or holder(element, rows) is not None
        pairs = read_pairs(element) if is_in_reach and len(found) < _BLOCKS_TRIED else []
        if count := sum(pair.label.casefold() in wanted for pair in pairs):
            found[element] = count
    selectors = []
    # Of two blocks with as many labels, the later is the inner one.
    for block in sorted(found, key=found.__getitem__)[::-1][:_PLACES_TRIED]:
        row = holder(block, rows)
        selectors += ["."] if block is row else _for_all_like(block, row)[: _SELECTORS_TRIED // 2]
    return selectors


def _as_clicked(layout: Layout, node: Content, old: Field) -> Iterator[Field]:
    clicks, document = Clicks((node,)), layout.document
    with suppress(RowpickError):
        field = layout.field(clicks, old, on_page=old.from_ == "page")
        yield field
        if layout.page.is_list and field.from_ == "row":
            others = layout.cell_selectors(clicks, field.column)
        else:
            finder = CandidateFinder(index_of(document), in_row=False)
            others = [each.selector for each in finder.candidates(document.root, node)]
        yield from (field.changed(select=each, first_of=()) for each in others[:_SELECTORS_TRIED])


def _for_all_like(node: Content, row: Element | None) -> list[str]:
    """Give selectors that count no places, and so find the node's like too, the safest first."""
    risks: dict[str, float] = {}
    own = [step for step in steps_for(element_of(node)) if not step.place]
    for step in own:
        risks[step.css] = step.risk + step.vagueness
    for height, outer in enumerate(islice(element_of(node).iterancestors(), _LEVELS_ABOVE)):
        if outer is row:
            break
        for above in steps_for(outer):
            for step in own:
                risk = above.risk + above.vagueness + step.risk + height
                risks.setdefault(f"{above.css}{' ' if height else ' > '}{step.css}", risk)
    return sorted(risks, key=risks.__getitem__)[: 2 * _SELECTORS_TRIED]


def _saying(text: str, document: Document) -> list[Content]:
    """Find what says this, or failing that says it with another label or as another date."""
    by_words, words = _texts(document), words_of(text)
    if words in by_words:
        return by_words[words]
    for skipped in range(1, min(_LABEL_WORDS + 1, len(words))):
        if words[skipped - 1].isalpha() and words[skipped:] in by_words:
            return by_words[words[skipped:]]
    found: list[Content] = []
    is_date, digits = kind_of_value(text) == "dates", _digits(words)
    for other, nodes in by_words.items() if digits and len(text) < _SHORT_TEXT else ():
        if not is_date and _digits(other) == digits and len(other) <= len(words) + _LABEL_WORDS:
            found += nodes
        elif is_date and _digits(other) and len(other) <= len(words) + _LABEL_WORDS:
            found += nodes if likenesses([text], [text_of(nodes[0])]) == [Likeness.REWORDED] else []
    return found


@per_document
def _texts(document: Document) -> dict[tuple[str, ...], list[Content]]:
    by_words: dict[tuple[str, ...], list[Content]] = defaultdict(list)
    for element in shown_elements(document.root):
        nodes: list[Content] = [element, *(text_nodes(element) if len(element) else ())]
        for node in nodes:
            if words := words_of(text_of(node)):
                by_words[words].append(node)
    # A title or a description may stand only in the head.
    for title in document.root.iterfind("head/title"):
        by_words[words_of(title.text)].append(title)
    return dict(by_words)


def _digits(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word[-1].isdigit()]


@per_document
def _readings(
    document: Document, attr: str | None, take: Taken | None
) -> dict[tuple[str, ...], list[Content]]:
    by_words: dict[tuple[str, ...], list[Content]] = defaultdict(list)
    reading = Field(select=".", attr=attr, take=take)
    for element in document.root.iter("*"):
        if words := words_of(value_of(element, reading, document)):
            by_words[words].append(element)
    return dict(by_words)
