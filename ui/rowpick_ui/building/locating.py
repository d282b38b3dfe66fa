"""Which of a recipe's page types the page on screen is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from rowpick.browse.choices.samples import Samples
from rowpick.browse.driver import Capture
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Document, Element
from rowpick.extract.cache import extracted, followed_links
from rowpick.extract.following.addresses import link_target
from rowpick.extract.sieve import Sieve
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.page_names import under_new_names
from rowpick.recipe.starts import first_start, start_requests

_SIBLINGS = 3
_STARTS_KNOWN = 200


@dataclass(frozen=True)
class Screen:
    """The page that the user is looking at."""

    url: str
    redirected_from: frozenset[str] = frozenset()
    served: Document | None = None
    """The page as the crawler gets it without a browser."""
    is_read: bool = False
    """Whether the crawler's request for it has ended, with or without a document."""
    live: Snapshot | None = None
    data: Document | None = None
    """What the start address gives, where this page only shows that data."""
    captures: Sequence[Capture] = ()
    cookies: Sequence[str] = ()
    """The values of the browser's cookies and of the tokens in its storage."""
    has_token: bool = False
    """Whether the site has an access token in the browser's storage."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """What was last typed for each input."""
    password_page: str | None = None
    """Where this site last showed a box for a password."""
    has_had_password: bool = False
    """Whether the user has typed one since, here or where the site sent them."""
    encoding: str | None = None
    """What the browser chose, where the page names none."""
    samples: Samples = field(default_factory=Samples)
    """What the last few choices that were tried in the window have shown."""

    @property
    def addresses(self) -> frozenset[str]:
        return self.redirected_from | {self.url}

    @property
    def is_data(self) -> bool:
        return self.served is not None and self.served.format != "html"

    def document_for(self, page: PageType) -> Document | None:
        """The document that a run of this page type would read here."""
        live = self.live.document if self.live and (page.uses_browser or not self.served) else None
        if page.uses_browser:
            return live
        if page.seen_at in self.addresses:
            return self.data
        return self.served or (live if self.is_read and not page.has_columns else None)


@dataclass(frozen=True)
class Place:
    """Where in the recipe the user is."""

    page_name: str
    """The page type being edited: the one on screen, or else the one that last was."""
    screen: Screen
    examples: Mapping[str, Document] = field(default_factory=dict)
    """The page last seen of each page type."""
    link: Element | None = None
    """The link in a row of `page_name` that leads to the screen, if no column follows it yet."""
    is_on_screen: bool = False
    visited: Mapping[str, str] = field(default_factory=dict)
    """The page type that each address was last shown as."""

    @property
    def document(self) -> Document | None:
        return self.examples.get(self.page_name)

    def under_new_names(self, renamed: Mapping[str, str]) -> "Place":
        return replace(
            self,
            page_name=renamed.get(self.page_name, self.page_name),
            examples=under_new_names(self.examples, renamed),
            visited={url: renamed.get(name, name) for url, name in self.visited.items()},
        )

    def showing(self, page_name: str, page: PageType) -> "Place":
        """Take the screen as an example of that page type."""
        if (document := self.screen.document_for(page)) is None:
            return replace(self, page_name=page_name, link=None, is_on_screen=False)
        others = {n: d for n, d in self.examples.items() if d is not document}
        visited = {**self.visited, self.screen.url: page_name} if has_picks(page) else self.visited
        examples = others | {page_name: document}
        return Place(page_name, self.screen, examples, is_on_screen=True, visited=visited)


def locate(recipe: Recipe, screen: Screen, earlier: Place | None) -> Place:
    examples = {n: d for n, d in earlier.examples.items() if n in recipe.pages} if earlier else {}
    was_at = earlier.page_name if earlier and earlier.page_name in recipe.pages else None
    visited = earlier.visited if earlier else {}
    place = Place(was_at or recipe.first_page, screen, examples, visited=visited)
    if not screen.is_read:
        return place
    if page_name := recipe.first_page if is_blank(recipe) else _reached_as(recipe, place):
        return place.showing(page_name, recipe.pages[page_name])
    for page_name, document in examples.items():
        if (link := _row_link_to(screen, recipe.pages[page_name], document)) is not None:
            return replace(place, page_name=page_name, link=link)
    # On a tie the page type being edited wins, being first.
    fits = {name: _fit(recipe.pages[name], screen) for name in (place.page_name, *recipe.pages)}
    best = max(fits, key=fits.__getitem__)
    return place.showing(best, recipe.pages[best]) if fits[best] >= 0.5 else place


def is_blank(recipe: Recipe) -> bool:
    return all(page == PageType() for page in recipe.pages.values())


def first_address(recipe: Recipe) -> str:
    """The page to show for a recipe."""
    start = first_start(recipe)
    return recipe.pages[start.page_type].seen_at or start.target.url


def data_address(recipe: Recipe) -> str | None:
    """The start address, where it gives data that the user sees on another page."""
    start = first_start(recipe)
    return start.target.url if recipe.pages[start.page_type].seen_at else None


def follows_the_user(recipe: Recipe) -> bool:
    """Until something has been picked, a recipe starts wherever the user is."""
    first, *others = recipe.start
    return is_blank(recipe) and not others and isinstance(first, str) and "{" not in first


def leading_to(recipe: Recipe, page_name: str) -> tuple[str, str] | None:
    """The page type and the column that follow to this page type."""
    follows = ((n, c, to) for n, page in recipe.pages.items() for c, to in page.follows.items())
    return next(((name, column) for name, column, to in follows if to == page_name), None)


def addresses_of(recipe: Recipe, page_name: str, examples: Mapping[str, Document]) -> list[str]:
    """Pages of this type that are known without another request."""
    if page_name in recipe.start_pages:
        if seen_at := recipe.pages[page_name].seen_at:
            return [seen_at]
        starts = islice(start_requests(recipe), _STARTS_KNOWN)
        return [each.target.url for each in starts if each.page_type == page_name]
    parent, column = leading_to(recipe, page_name) or ("", "")
    if parent not in examples:
        return []
    return wanted_links(recipe, parent, column, examples[parent])


def wanted_links(recipe: Recipe, page_name: str, column: str, document: Document) -> list[str]:
    """The pages that a run would open from this one. Where it would open none, any will do."""
    page = recipe.pages[page_name]
    links, found = followed_links(page, column, document), extracted(page, document)
    if not (sieve := Sieve.of_page(recipe, page_name, found.columns, document.fetched)):
        return links
    wanted = set()
    for row in found.rows:
        if not sieve.judge([cell.value for cell in row.cells.values()]).failed:
            wanted.add(link_target(row.cells[column].value, document, with_route=True))
    return [each for each in links if each in wanted] or links


def address_to_show(recipe: Recipe, page_name: str, examples: Mapping[str, Document]) -> str | None:
    """The page of this type that was last seen, or else the first that is known."""
    if page_name in examples and not recipe.pages[page_name].seen_at:
        return examples[page_name].url
    return next(iter(addresses_of(recipe, page_name, examples)), None)


def sibling_addresses(recipe: Recipe, place: Place) -> list[str]:
    """A few other pages to check picks against, from all along the list: its ends often differ."""
    page = recipe.pages[place.page_name]
    if place.document is None or page.is_list or page.uses_browser or page.seen_at:
        return []
    own = place.screen.addresses if place.is_on_screen else {place.document.url}
    urls = [url for url in addresses_of(recipe, place.page_name, place.examples) if url not in own]
    spread = (round(n * (len(urls) - 1) / (_SIBLINGS - 1)) for n in range(_SIBLINGS))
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
    # After Back, a script may still show the page that was left, so its content tells nothing.
    earlier = place.visited.get(place.screen.url)
    return earlier if earlier in recipe.pages else None


def _row_link_to(screen: Screen, page: PageType, document: Document) -> Element | None:
    rows = (row.node for row in extracted(page, document).rows if isinstance(row.node, Element))
    for row in rows:
        for link in (*row.iter("a"), *row.iterancestors("a")):
            if link_target(link.get("href"), document, with_route=True) in screen.addresses:
                return link
    return None


def _fit(page: PageType, screen: Screen) -> float:
    """The share of the page type's columns that find something."""
    if (document := screen.document_for(page)) is None:
        return 0
    # Steps lead to an address that cannot be known, and a whole site's pages may have anything.
    if (page.steps and not page.has_columns) or page.skip_empty:
        return 0.5
    extraction = extracted(page, document)
    facts = {name for name, each in page.fields.items() if each.info}
    columns = [name for name in extraction.columns if name not in facts]
    return sum(extraction.filled(name) > 0 for name in columns) / max(len(columns), 1)


def has_picks(page: PageType) -> bool:
    takes_a_block = page.table is not None or page.pairs is not None
    return takes_a_block or any(not field.info for field in page.fields.values())
