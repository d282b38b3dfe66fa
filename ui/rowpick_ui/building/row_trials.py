"""A click in each row that the window has tried, and what the panels show of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rowpick.building import ClickSample, ClickTrial
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import Document, Node
from rowpick.document.selecting.selectors import Selector
from rowpick.extract.cache import followed_links
from rowpick.recipe.model import PageType, Recipe
from rowpick_ui.building.locating import Place, Screen


@dataclass(frozen=True, eq=False)
class OwnClick:
    """A click that the user has made in the page itself, with the page as it was just before."""

    place: Place
    snapshot: Snapshot
    spot: Spot


@dataclass(frozen=True, eq=False)
class Press:
    """A click that the user wants in every row, and that the window has yet to try in a few."""

    page_name: str
    screen: Screen
    """The list, as it was when the user chose the click."""
    page: PageType
    """The page type that finds the rows in the browser."""
    click: Selector
    place: int
    """The position of the user's own row, which is clicked last and left as it then is."""
    unsafe: str | None = None
    """The button's words, where it looks as if it changes something and the user must be asked."""
    is_confirmed: bool = False
    needs_loading: bool = False
    """Whether the page on screen has been clicked in already."""
    stand_in: str | None = None
    """The list's only column, which was just the way to point at the rows."""

    def under_new_names(self, renamed: Mapping[str, str]) -> "Press":
        return replace(self, page_name=renamed.get(self.page_name, self.page_name))


@dataclass(frozen=True, eq=False)
class RowTrial:
    """A press with what it brought. It is never undone, so it serves each version of a recipe."""

    press: Press
    tried: ClickTrial
    shown: Snapshot
    """The page after the last click. Loading it again gives its frame another id."""
    is_open: bool = True
    """Whether the user is picking from what the last click brought."""

    def is_on(self, screen: Screen) -> bool:
        live = screen.live
        is_there = screen.url == self.tried.samples[-1].after.url
        return is_there and (live is None or live.main_frame == self.shown.main_frame)

    def followed(self, recipe: Recipe) -> tuple[str, list[Document]] | None:
        """The page type that reads what the click brings, and its examples, the user's first."""
        page = recipe.pages[self.press.page_name]
        for field in page.fields.values():
            if field.follow and field.click == self.press.click:
                return field.follow, [each.after for each in reversed(self.tried.samples)]
        listed = self.press.screen.document_for(page)
        for column, name in page.follows.items():
            links = followed_links(page, column, listed) if listed else []
            if found := [
                reply for url, reply in self.tried.replies.items() if url in links and reply
            ]:
                return name, found[::-1]
        return None

    def list_place(self, recipe: Recipe, earlier: Place) -> Place:
        """The list as it was before the clicks."""
        name = self.press.page_name
        return replace(earlier, screen=self.press.screen).showing(name, recipe.pages[name])


def latest_trial(trials: Sequence[RowTrial], recipe: Recipe, screen: Screen) -> RowTrial | None:
    """The trial whose last click the screen still shows."""
    for trial in trials[-1:]:
        page = recipe.pages.get(trial.press.page_name)
        if page is not None and page.is_list and trial.is_on(screen):
            return trial
    return None


def place_during(
    trial: RowTrial, recipe: Recipe, place: Place
) -> tuple[Place, tuple[Document, ...]]:
    """Where the user is while they pick what a click has brought, and the other rows' examples."""
    name, examples = trial.press.page_name, trial.list_place(recipe, place).examples
    if followed := trial.followed(recipe):
        name, (own, *others) = followed
        return Place(name, place.screen, {**examples, name: own}), tuple(others)
    if place.screen.url == trial.press.screen.url:
        return place.showing(name, recipe.pages[name]), ()
    return Place(name, place.screen, examples), ()


def replies_of(trials: Sequence[RowTrial]) -> dict[str, Document]:
    replies = (each for trial in trials for each in list(trial.tried.replies.items()))
    return {url: reply for url, reply in replies if reply is not None}


def samples_of(
    trials: Sequence[RowTrial], page: PageType, column: str, document: Document
) -> Iterator[tuple[Node | None, ClickTrial, ClickSample]]:
    """Yields each row of the document in which the column's click was tried, with the outcome."""
    click = page.fields[column].click
    same = (each.tried for each in reversed(trials) if each.press.click == click)
    if click is not None and (tried := next(same, None)) is not None:
        for row, sample in zip(tried.own_rows(page, document), tried.samples, strict=True):
            if row is not None:
                yield row.node, tried, sample
