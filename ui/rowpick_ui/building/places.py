"""Which of a recipe's page types the page on screen is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.extract.page import link_target
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import first_start, start_requests
from rowpick_ui.building.extractions import extracted, followed_links

SIBLINGS = 3
_STARTS_KNOWN = 200


@dataclass(frozen=True)
class Screen:
    """The page that the user is looking at."""

    url: str
    redirected_from: frozenset[str] = frozenset()
    document: Document | None = None
    """As the crawler gets it. None until it has been read."""

    @property
    def addresses(self) -> frozenset[str]:
        return self.redirected_from | {self.url}


@dataclass(frozen=True)
class Place:
    page_name: str
    """The page type being edited: the one on screen, or else the one that last was."""
    screen: Screen
    examples: Mapping[str, Document] = field(default_factory=dict)
    """The page last seen of each page type."""
    link: Element | None = None
    """The link in a row of `page_name` that leads to the screen, if no column follows it yet."""

    @property
    def document(self) -> Document | None:
        return self.examples.get(self.page_name)

    @property
    def is_on_screen(self) -> bool:
        return self.document is not None and self.document is self.screen.document

    def showing(self, page_name: str) -> "Place":
        """With the screen taken as an example of that page type."""
        assert self.screen.document is not None
        others = {n: d for n, d in self.examples.items() if d is not self.screen.document}
        return Place(page_name, self.screen, others | {page_name: self.screen.document})


def locate(recipe: Recipe, screen: Screen, earlier: Place | None) -> Place:
    examples = {n: d for n, d in earlier.examples.items() if n in recipe.pages} if earlier else {}
    was_at = earlier.page_name if earlier and earlier.page_name in recipe.pages else None
    place = Place(was_at or recipe.first_page, screen, examples)
    if screen.document is None:
        return place
    if is_blank(recipe):
        return place.showing(recipe.first_page)
    if page_name := _reached_as(recipe, place):
        return place.showing(page_name)
    for page_name, document in examples.items():
        if (link := _row_link_to(screen, recipe.pages[page_name], document)) is not None:
            return replace(place, page_name=page_name, link=link)
    # On a tie the page type being edited wins, being first.
    fits = {
        name: _fit(recipe.pages[name], screen.document) for name in (was_at, *recipe.pages) if name
    }
    best = max(fits, key=fits.__getitem__)
    return place.showing(best) if fits[best] >= 0.5 else place


def is_blank(recipe: Recipe) -> bool:
    return all(page == PageType() for page in recipe.pages.values())


def first_address(recipe: Recipe) -> str:
    return first_start(recipe).target.url


def leading_to(recipe: Recipe, page_name: str) -> tuple[str, str] | None:
    """The page type and the column that follow to this page type."""
    follows = ((n, c, to) for n, page in recipe.pages.items() for c, to in page.follows.items())
    return next(((name, column) for name, column, to in follows if to == page_name), None)


def addresses_of(recipe: Recipe, page_name: str, examples: Mapping[str, Document]) -> list[str]:
    """Pages of this type that are known without another request."""
    if page_name in recipe.start_pages:
        starts = islice(start_requests(recipe), _STARTS_KNOWN)
        return [start.target.url for start in starts if start.page_type == page_name]
    parent, column = leading_to(recipe, page_name) or ("", "")
    if parent not in examples:
        return []
    return followed_links(recipe.pages[parent], column, examples[parent])


def sibling_addresses(recipe: Recipe, place: Place) -> list[str]:
    """A few other pages to check picks against, from all along the list: its ends often differ."""
    if place.document is None or recipe.pages[place.page_name].is_list:
        return []
    own = place.screen.addresses if place.is_on_screen else {place.document.url}
    urls = [url for url in addresses_of(recipe, place.page_name, place.examples) if url not in own]
    spread = (round(n * (len(urls) - 1) / (SIBLINGS - 1)) for n in range(SIBLINGS))
    return [urls[position] for position in dict.fromkeys(spread)] if urls else []


def _reached_as(recipe: Recipe, place: Place) -> str | None:
    """The page type that a run would read the screen as, where that can be told."""
    here = place.screen.addresses
    for name, page in recipe.pages.items():
        if not here.isdisjoint(addresses_of(recipe, name, place.examples)):
            return name
        if (example := place.examples.get(name)) is not None:
            next_page = extracted(page, example).next
            if example.url in here or (next_page and next_page.url in here):
                return name
    return None


def _row_link_to(screen: Screen, page: PageType, document: Document) -> Element | None:
    rows = (row.node for row in extracted(page, document).rows if isinstance(row.node, Element))
    links = (link for row in rows for link in (*row.iter("a"), *row.iterancestors("a")))
    return next(
        (a for a in links if link_target(a.get("href"), document) in screen.addresses), None
    )


def _fit(page: PageType, document: Document) -> float:
    """The share of the page type's columns that find something."""
    extraction = extracted(page, document)
    return sum(extraction.filled(name) > 0 for name in page.fields) / max(len(page.fields), 1)
