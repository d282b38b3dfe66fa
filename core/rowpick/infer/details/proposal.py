"""What a page about one item offers before any click: that which differs from its siblings."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.document.pairs import Pair
from rowpick.document.tree import lineage, text_of
from rowpick.errors import RowpickError
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import read_cell
from rowpick.extract.extractor import extract
from rowpick.infer.details.articles import article_field, main_article
from rowpick.infer.details.block_selectors import selector_for_blocks
from rowpick.infer.details.fact_blocks import FactBlock, blocks_in
from rowpick.infer.details.own_values import title_of, values_near
from rowpick.infer.details.sameness import gist, gists
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.fields.metadata import propose_details
from rowpick.infer.fields.names import is_price, name_for
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.index import index_of
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.words.metadata import DECLARED_SYNONYMS
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_MOST_VALUES = 8
_MOST_BLOCKS = 4
_OWN = "item_"


@dataclass(frozen=True)
class Relatives:
    """What is known around a page: others of its template, and the rows that led to them."""

    siblings: tuple[Document, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    """The values of the row that led to the page, and then of those that led to each sibling."""


@dataclass
class _Columns:
    """Collects columns, and turns away those that say nothing new on the pages at hand."""

    pages: Sequence[Document]
    known: list[set[str]]
    """For each page, the gists of what its row and the columns so far say."""
    taken: frozenset[str]
    has_rows: bool
    fields: dict[str, Field] = field(default_factory=dict)
    labels: Sequence[str] = ()

    def has(self, name: str) -> bool:
        """A second price is more often another item's than this one's."""
        names = {gist(each.removeprefix(_OWN)) for each in (*self.fields, *self.labels)}
        return gist(name) in names or gist(DECLARED_SYNONYMS.get(name, name)) in names

    def offer(self, name: str, column: Field, *, may_be_rare: bool = False) -> None:
        values = [as_text(read_cell(column, page, page).value) for page in self.pages]
        said = [each for each in values if each]
        is_constant = len(said) > 1 and len(set(said)) == 1
        is_missing = 2 * len(said) < len(values) and not may_be_rare
        if not values[0] or is_constant or is_missing or self.repeat(values):
            return
        if self.repeat(_without_label(values)):
            return
        self.note(values)
        if name.casefold() in map(str.casefold, self.taken):
            # Only the row's values can show that this is more than the list's column again.
            if not self.has_rows:
                return
            name = _OWN + name
        self.fields[free_name(name, (*self.taken, *self.fields))] = column

    def repeat(self, values: Sequence[str]) -> bool:
        """Whether each page's value is one that its row or another column has."""
        pairs = zip(values, self.known, strict=True)
        return all(not known.isdisjoint(gists([value])) for value, known in pairs if gist(value))

    def note(self, values: Sequence[str]) -> None:
        for value, known in zip(values, self.known, strict=True):
            known |= gists([value])


def _without_label(values: Sequence[str]) -> Sequence[str]:
    """A first word that all the values share is a label, as in "Tagged roads, trees"."""
    parts = [value.partition(" ") for value in values]
    said = [(first, rest) for first, _, rest in parts if first]
    is_label = len(said) > 1 and len(dict(said)) == 1 and all(gist(rest) for _, rest in said)
    return [rest for _, _, rest in parts] if is_label else values


def propose_item(
    document: Document, taken: frozenset[str] = frozenset(), relatives: Relatives | None = None
) -> PageType:
    """Give a page type with the page's title, price, other values, body, facts and declared values.

    It leaves out what the siblings say too, and what the rows that led here already have. No
    column gets a name that is `taken`.
    """
    relatives = relatives or Relatives()
    siblings = [each for each in relatives.siblings if each.format == "html"]
    pages, rows = (
        (document, *siblings),
        dict(zip((document, *relatives.siblings), relatives.rows, strict=False)),
    )
    known = [set(gists(rows.get(page, ()))) for page in pages]
    columns = _Columns(pages, known, taken, has_rows=any(known))
    layout, used = Layout(document, PageType(), siblings), set[Element]()

    if (title := title_of(document, siblings)) is not None:
        used.add(title)
        with suppress(RowpickError):
            columns.offer("title", _title_field(title, layout))
    blocks = list(islice(_own_blocks(document, siblings), _MOST_BLOCKS))
    used.update(block.element for block in blocks)
    article = main_article(document)
    used.update(article.running_text() if article else ())
    for element in [] if title is None else values_near(title, document, siblings, used):
        name = name_for(element, document.root, ())
        if is_price(text_of(element)) and name != "old_price":
            name = "price"
        if len(columns.fields) < _MOST_VALUES and not columns.has(name):
            with suppress(RowpickError):
                columns.offer(name, layout.field(Clicks((element,))))
    page = _with_pairs(blocks, layout, columns)
    if article is not None:
        with suppress(RowpickError):
            columns.offer("body", article_field(article, layout))
    for name, column in propose_details(document).items():
        is_title = title is not None and DECLARED_SYNONYMS.get(name, name) == "title"
        if not is_title and not columns.has(name):
            columns.offer(name, column, may_be_rare=True)
    return page.changed(fields=columns.fields)


def _title_field(title: Element, layout: Layout) -> Field:
    """Every item has a title, so a sibling where none is found has another layout to learn."""
    column = layout.field(Clicks((title,)))
    for sibling in layout.siblings:
        is_found = read_cell(column, sibling, sibling).is_filled
        if not is_found and (own := title_of(sibling, [layout.document])) is not None:
            other = Layout(sibling, PageType()).field(Clicks((own,)))
            column = column.changed(select=None, first_of=(*column.selectors, *other.selectors))
    return column


def _own_blocks(document: Document, siblings: Sequence[Document]) -> Iterator[FactBlock]:
    """Yield the blocks about the page's item, the largest first.

    On its siblings, such a block has the same labels with other values.
    """
    index, blocks = index_of(document), blocks_in(document)
    elsewhere = [[pair for block in blocks_in(each) for pair in block.pairs] for each in siblings]
    labels_so_far: set[str] = set()
    for block in sorted(blocks, key=lambda each: (-each.is_sure, -len(each.pairs))):
        labels = {pair.label for pair in block.pairs}
        twins = [each for each in blocks if {pair.label for pair in each.pairs} == labels]
        # Blocks with the same labels and other values are about other items.
        is_one_of_many = len({tuple(pair.value for pair in each.pairs) for each in twins}) > 2
        if is_one_of_many or 2 * len(labels & labels_so_far) >= len(labels):
            continue
        if any(each.tag in ("footer", "nav") for each in lineage(block.element)):
            continue
        if siblings:
            is_own = _recurs_and_differs(block, elsewhere)
        else:
            is_own = block.is_sure and prominence(index, block.element) >= 0
        if is_own:
            labels_so_far |= labels
            yield block


def _recurs_and_differs(block: FactBlock, elsewhere: Sequence[Sequence[Pair]]) -> bool:
    own = {pair.label: pair.value for pair in block.pairs}
    namesakes = [pair for pairs in elsewhere for pair in pairs if pair.label in own]
    share = len({pair.label for pair in namesakes}) / len(own)
    is_constant = share == 1 and all(own[pair.label] == pair.value for pair in namesakes)
    is_marked = all(pair.is_marked for pair in block.pairs)
    least = 0 if block.is_sure and is_marked else THRESHOLDS.large_part
    return not is_constant and share > least


def _with_pairs(blocks: Sequence[FactBlock], layout: Layout, columns: _Columns) -> PageType:
    """Take the blocks that can be described, less the labels that only repeat a column."""
    page = PageType()
    for block in blocks:
        with suppress(RowpickError):
            onto = Layout(layout.document, page, layout.siblings)
            page = page.changed(pairs=selector_for_blocks([block.element], onto))
    if page.pairs is None:
        return page
    facts: list[Mapping[str, str]] = [
        {name: as_text(cell.value) for name, cell in extract(page, each).rows[0].cells.items()}
        for each in columns.pages
    ]
    by_label = {label: [each.get(label, "") for each in facts] for label in facts[0]}
    names = {gist(name) for name in (*columns.taken, *columns.fields)}
    skipped = []
    for label, values in by_label.items():
        # On one page, a value may equal another by chance.
        is_telling = len(set(values) - {""}) > 1 or gist(label) in names
        if is_telling and any(values) and columns.repeat(values):
            skipped.append(label)
    for values in by_label.values():
        columns.note(values)
    columns.labels = [label for label in by_label if label not in skipped]
    labels = set(map(str.casefold, columns.labels))
    fields = columns.fields.items()
    columns.fields = {_OWN + n if n.casefold() in labels else n: each for n, each in fields}
    return page.changed(skip_labels=tuple(skipped))
