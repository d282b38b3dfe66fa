"""All that the window shows about a recipe on the page at hand, worked out in one go."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from rowpick.document.nodes import Data, Document
from rowpick.errors import RowpickError
from rowpick.extract.page import Extraction, NextPage
from rowpick.extract.refining import as_text
from rowpick.infer.declared import propose_details
from rowpick.infer.paging import find_next
from rowpick.infer.proposals import propose_lists
from rowpick.infer.takes import Take, takes_for
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick_ui.building.extractions import extracted
from rowpick_ui.building.places import sibling_addresses
from rowpick_ui.building.preview import Preview, preview_of
from rowpick_ui.building.scene import Scene

_next_link_of = lru_cache(maxsize=4)(find_next)
_lists_of = lru_cache(maxsize=4)(propose_lists)
_page_values_of = lru_cache(maxsize=4)(propose_details)


@dataclass(frozen=True)
class ColumnFacts:
    filled: int
    takes: list[Take]


@dataclass(frozen=True)
class Survey:
    scene: Scene
    preview: Preview
    extraction: Extraction | None = None
    """Of the page at hand: by the suggestion that is showing, or else by the recipe."""
    rows: int = 0
    """On the page at hand and its siblings."""
    columns: dict[str, ColumnFacts] = field(default_factory=dict)
    wanted_pages: tuple[str, ...] = ()
    suggestions: tuple[PageType, ...] = ()
    suggestion_number: int = 0
    unused_next: str | None = None
    """The selector of a next link that the page has and the recipe does not use."""
    page_values: dict[str, tuple[Field, str]] = field(default_factory=dict)
    """What the page says of itself in JSON-LD and Open Graph: by name, each with its value."""
    problem: str | None = None

    @property
    def suggestion(self) -> PageType | None:
        return self.suggestions[self.suggestion_number] if self.suggestions else None

    @property
    def next_page(self) -> NextPage | None:
        return self.extraction.next if self.extraction else None


def survey(scene: Scene, suggestion_number: int = 0) -> Survey:
    try:
        return _survey(scene, suggestion_number)
    except RowpickError as error:
        return Survey(scene, Preview(scene.recipe.columns, []), problem=str(error))


def _survey(scene: Scene, suggestion_number: int) -> Survey:
    document, page = scene.place.document, scene.page
    if document is None:
        return Survey(scene, preview_of(scene))
    wanted = tuple(sibling_addresses(scene.recipe, scene.place))
    siblings = (scene.other_pages[url] for url in wanted if url in scene.other_pages)
    scene = replace(scene, siblings=tuple(siblings))
    suggestions = _suggestions(scene) if scene.place.is_on_screen and not page.fields else ()
    number = suggestion_number % max(len(suggestions), 1)
    shown = suggestions[number] if suggestions else page
    extractions = [extracted(page, each) for each in (document, *scene.siblings)]
    return Survey(
        scene,
        preview_of(replace(scene, recipe=scene.recipe.with_page(scene.page_name, shown))),
        extracted(shown, document),
        sum(len(extraction.rows) for extraction in extractions),
        {name: _facts(name, extractions, document) for name in page.fields},
        wanted,
        suggestions,
        number,
        _next_link_of(document) if page.is_list and page.next is None else None,
        _page_values(scene),
    )


def _facts(column: str, extractions: list[Extraction], document: Document) -> ColumnFacts:
    nodes = (row.cells[column].node for row in extractions[0].rows)
    node = next((node for node in nodes if node is not None), None)
    takes = [] if node is None or isinstance(node, Data) else takes_for(node, document)
    return ColumnFacts(sum(extraction.filled(column) for extraction in extractions), takes)


def _suggestions(scene: Scene) -> tuple[PageType, ...]:
    document, taken = scene.document, scene.names_elsewhere
    lists = [page.changed(next=_next_link_of(document)) for page in _lists_of(document, taken)]
    values = _page_values_of(document, taken)
    details = [PageType(fields=values)] if values else []
    return (*details, *lists) if scene.is_followed else (*lists, *details)


def _page_values(scene: Scene) -> dict[str, tuple[Field, str]]:
    fields = _page_values_of(scene.document, frozenset())
    return {
        name: (fields[name], as_text(cell.value))
        for row in extracted(PageType(fields=fields), scene.document).rows
        for name, cell in row.cells.items()
    }
