"""A click that was tried in a few rows, and the column that reads what it brought."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rowpick.browse.row_matching import matched_rows, traits_of
from rowpick.building.node_mapping import node_map
from rowpick.document.nodes import Document, Element, Node, TreeNode, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.tree import content_of, lineage, shown_elements, text_of, tree_nodes
from rowpick.document.visible_text import is_hidden
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.cells.values import Cell, attribute_value, read_cell
from rowpick.extract.extractor import Row, row_nodes
from rowpick.extract.numbers.amounts import read_number
from rowpick.infer import Clicks, Draft, Layout, rank_on_page, subject_of
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.web.addresses import without_fragment

_SELECTORS_TRIED = 12
_LONGEST_NUMBER = 30
_LEVELS_IN_A_BUTTON = 5


@dataclass(frozen=True, eq=False)
class ClickSample:
    """What the click did in one row."""

    place: int
    """The row's position in the list."""
    row: Element
    """The row as it was before any click."""
    after: Document
    asked: Sequence[str] = ()
    """The addresses that the click made the page ask its own site for."""


@dataclass(frozen=True, eq=False)
class ClickTrial:
    """A click in each row of a list, as far as it has been tried.

    Each column that reads what the click brings is chosen on these samples, and previewed on them.
    """

    page: PageType
    """The page type that finds the rows in a browser."""
    click: Selector
    untouched: Document
    """The list before the first click."""
    samples: Sequence[ClickSample]
    """The last one is that of the user's own row."""
    is_confirmed: bool = False
    """Whether the user wants the click though it looks as if it changes something."""
    replies: dict[str, Document | None] = field(default_factory=dict)
    """What each address gave when it was asked for directly, so that none is asked for twice."""

    def rows_in(self, document: Document) -> list[Node]:
        return [row for row, _ in row_nodes(self.page, document)]

    def has_brought(self, node: TreeNode, document: Document) -> bool:
        """Whether the node of this later document was not to be seen before the clicks."""
        return is_new(node, document, self.untouched)

    def brought(self, document: Document) -> Iterator[Element]:
        """The innermost elements with words or a picture that the clicks have brought."""
        for element in shown_elements(document.root):
            has_words = bool((element.text or "").strip()) or element.tag == "img"
            if has_words and self.has_brought(element, document):
                yield element

    def row_after(self, sample: ClickSample, document: Document) -> Element | None:
        """The sample's row in a later document, unless the list has gone."""
        earlier, rows = self.rows_in(self.untouched), self.rows_in(document)
        place: int | None = sample.place
        if len(rows) != len(earlier):
            place = matched_rows([*map(traits_of, earlier)], [*map(traits_of, rows)]).get(
                sample.place
            )
        return row if place is not None and isinstance(row := rows[place], Element) else None

    def cell(self, column: Field, sample: ClickSample, *, in_row: bool) -> Cell:
        """What a column reads after the click, from the row or else from the whole page."""
        start = self.row_after(sample, sample.after) if in_row else sample.after
        return Cell() if start is None else read_cell(column, start, sample.after)

    def own_rows(self, page: PageType, document: Document) -> list[Row | None]:
        """Each sample's row among those of a page type, which may read other HTML, or data."""
        rows = extracted(page, document).rows
        is_same_list = len(rows) == len(self.rows_in(self.untouched))
        found: list[Row | None] = []
        for sample in self.samples:
            shown = readings_of([sample.row], self.untouched)
            if not text_of(sample.row):  # Only its pop-up says which record a pin stands for.
                shown |= readings_of(list(self.brought(sample.after)), sample.after)
            scores = [len(shown & _values_of(row)) for row in rows]
            best = [place for place, score in enumerate(scores) if score == max(scores)]
            has_values = any(map(_values_of, rows))
            if has_values and not any(scores):
                found.append(None)
            elif is_same_list and sample.place in best:
                found.append(rows[sample.place])
            else:
                found.append(rows[best[0]] if len(best) == 1 else None)
        return found


@dataclass(frozen=True)
class BroughtColumn:
    """A column that reads something that the click brings."""

    name: str
    field: Field
    in_row: bool
    """Whether it is read from the row. Otherwise it is read from what the click opens."""
    values: Sequence[str]
    """What it gives in each sample."""


def brought_column(
    trial: ClickTrial, node: TreeNode, document: Document, taken: frozenset[str]
) -> BroughtColumn:
    """Makes the column for a node that the click has brought, in the page as it now is."""
    node = subject_of(node)
    around = set(lineage(node))
    in_row = any(trial.row_after(each, document) in around for each in trial.samples)
    if in_row:
        rows = PageType(rows=trial.page.rows, table=trial.page.table)
        draft = Draft(document, rows, taken=taken)
        ranked = Layout(document, rows).cell_selectors(Clicks((node,)), None)[:_SELECTORS_TRIED]
    else:
        others = tuple(each.after for each in trial.samples[:-1])
        draft = Draft(document, PageType(), single=True, siblings=others, taken=taken)
        ranked = rank_on_page(document, content_of(node), others, most=_SELECTORS_TRIED)
    draft, name = draft.add_column(node, keeps_rows=True)
    usual = draft.page.fields[name]
    # The other rows still show their buttons, which the usual choice takes for another layout.
    options = [usual.changed(select=each, first_of=(), column=None, from_="row") for each in ranked]
    options = [*options, usual] if in_row else [usual, *options]

    def new_values(option: Field) -> list[str]:
        values = []
        for sample in trial.samples:
            cell = trial.cell(option, sample, in_row=in_row)
            is_new = any(trial.has_brought(each, sample.after) for each in tree_nodes([cell.node]))
            values.append(as_text(cell.value) if is_new else "")
        return values

    def worth(option: Field) -> tuple[int, int]:
        """A dialog that stays in the page gives its old value to a selector that is too loose."""
        values = list(filter(None, new_values(option)))
        return len(values), len(set(values))

    best = max(options, key=worth)
    if not any(new_values(best)):
        raise RowpickError("The click does not bring that by itself, so a run would not see it.")
    values = [as_text(trial.cell(best, each, in_row=in_row).value) for each in trial.samples]
    # The heading of a dialog or a pop-up is what a page's title is.
    name = "title" if name == "heading" and "title" not in taken else name
    return BroughtColumn(name, best, in_row, values)


def is_new(node: TreeNode, document: Document, before: Document) -> bool:
    """Whether the node is to be seen in the document, and was not in the earlier one."""
    if any(map(is_hidden, lineage(node))):
        return False
    if without_fragment(document.url) != without_fragment(before.url):
        return True
    earlier = node_map(document, before).served(node)
    return earlier is None or any(map(is_hidden, lineage(earlier)))


def shown_by_click(trial: ClickTrial, page: PageType, data: Document) -> dict[str, Element]:
    """For each column of data that the screen shows only after the click, where it does so."""
    row, sample = trial.own_rows(page, data)[-1], trial.samples[-1]
    in_list = readings_of([sample.row], trial.untouched)
    found = {}
    for name, cell in row.cells.items() if row else ():
        value = as_text(cell.value).casefold()
        for element in trial.brought(sample.after) if value not in in_list else ():
            if value in readings_of([element], sample.after):
                found[name] = element
    return found


def readings_of(tops: Sequence[Element], document: Document) -> set[str]:
    """Every value that a column could take from these elements, as a table would have it."""
    found: set[str] = set()
    for element in (each for top in tops for each in top.iter("*")):
        text = text_of(element)
        found.update((text, (element.text or "").strip(), (element.tail or "").strip()))
        found.update(attribute_value(element, str(name), document) or "" for name in element.attrib)
        with suppress(UnconvertedError):
            if 0 < len(text) < _LONGEST_NUMBER:
                found.add(as_text(read_number(text, document.language or "en")))
    return {each.casefold() for each in found if each}


def _values_of(row: Row) -> set[str]:
    cells = (cell for cell in row.cells.values() if cell.node is not None)
    values = (as_text(each) for cell in cells for each in (cell.value, cell.unconverted))
    return {each.casefold() for each in values if each}


def control_at(node: TreeNode, row: Element | None) -> Element | None:
    """The button at or around a node of the row: something to press, which has no address."""
    for element in islice(lineage(node), _LEVELS_IN_A_BUTTON):
        address = element.get("href", "").strip().lower()
        if element.tag == "a" and address and not address.startswith(("#", "javascript:")):
            return None
        if element.tag == "a" and address.startswith(("#/", "#!")):
            return None
        is_button = element.tag in ("button", "summary") or element.get("role") == "button"
        is_button = is_button or (element.tag == "a" and bool(address))
        is_button = is_button or element.get("type") == "button"
        signs = ("onclick", "aria-haspopup", "aria-expanded", "aria-controls")
        if is_button or any(name in element.attrib for name in signs):
            return element
        if element is row:
            break
    # A row that has no words, such as a pin on a map, can only be there to be pressed.
    return None if row is None or text_of(row) or row.find(".//a[@href]") is not None else row


def click_selector(page: PageType, node: TreeNode, document: Document) -> str:
    """The selector, from the row, of what a click on the node presses."""
    layout = Layout(document, page)
    row = next((each for each in lineage(node) if each in layout.rows), None)
    if row is None:
        raise RowpickError("That is in none of the rows.")
    control = control_at(node, row)
    target = element_of(node) if control is None else control
    ranked = [] if target is row else layout.cell_selectors(Clicks((target,)), None)
    if control is None:
        # Only the clicked part may listen, but a part that some cards lack will not do.
        ranked = [each for each in ranked if all(select(each, one) for one in layout.rows)]
    elif target is not row and not ranked:
        raise RowpickError("Rowpick cannot describe that part of the page; try one near it.")
    return ranked[0] if ranked else "."
