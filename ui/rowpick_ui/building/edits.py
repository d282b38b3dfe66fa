"""What an edit starts from, and what it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from rowpick.building import FrameScope, frame_of_rows, noun_of_page_type
from rowpick.document.nodes import Document
from rowpick.document.selecting.selectors import Notation, notation_of, steps_of
from rowpick.errors import RowpickError
from rowpick.infer import Clicks, Draft
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.page_names import rename_page_type
from rowpick_ui.building.guesses import Guesses
from rowpick_ui.building.locating import Place, leading_to
from rowpick_ui.building.row_trials import OwnClick, Press, RowTrial, latest_trial
from rowpick_ui.commands import Command

ClicksByColumn: TypeAlias = Mapping[str, tuple[Document, Clicks]]
_NO_ELEMENTS = "This column is read from data, which has no elements to step through."


@dataclass(frozen=True)
class Work:
    """All that Undo restores. The clicks are not saved, but make later corrections better."""

    recipe: Recipe | None = None
    clicks: ClicksByColumn = field(default_factory=dict)
    guesses: Guesses = field(default_factory=dict)
    given_names: frozenset[str] = frozenset()
    """The names of page types that are Rowpick's own choice, which it may still improve."""


@dataclass(frozen=True)
class EditContext:
    """What an edit starts from: the recipe, the page type being edited, and the pages at hand."""

    recipe: Recipe
    clicks: ClicksByColumn
    place: Place
    other_pages: Mapping[str, Document] = field(default_factory=dict)
    """Every page that the window has at hand, by the address that was asked for."""
    siblings: tuple[Document, ...] = ()
    clicked_frame: FrameScope | None = None
    trials: tuple[RowTrial, ...] = ()
    own_click: OwnClick | None = None
    suggests_list: bool = False
    """Whether a list is the best suggestion here, so that a first click means all of its rows."""

    @property
    def page_name(self) -> str:
        return self.place.page_name

    @property
    def page(self) -> PageType:
        return self.recipe.pages[self.page_name]

    @property
    def is_followed(self) -> bool:
        return leading_to(self.recipe, self.page_name) is not None

    @property
    def noun(self) -> str:
        return noun_of_page_type(self.recipe, self.page_name)

    @property
    def trial(self) -> RowTrial | None:
        """The trial of a click in each row whose last click the screen still shows."""
        return latest_trial(self.trials, self.recipe, self.place.screen)

    @property
    def document(self) -> Document:
        if self.place.document is None:
            raise RowpickError("Open a page of this kind first.")
        return self.place.document

    @property
    def names_elsewhere(self) -> frozenset[str]:
        others = (page for name, page in self.recipe.pages.items() if name != self.page_name)
        return frozenset(column for page in others for column in page.fields)

    @property
    def reads_data(self) -> bool:
        """Whether the columns are read from JSON or CSV, and not from what can be clicked."""
        page, document = self.page, self.place.document
        is_json = any(notation_of(step) is Notation.JSONPATH for step in steps_of(page.rows or ()))
        return is_json or (document is not None and document.format != "html")

    @property
    def may_be_logged_in(self) -> bool:
        """Whether the user may have logged in here, though the recipe has no login for runs."""
        return self.place.screen.has_had_password and self.recipe.login is None

    @property
    def has_login_in_storage(self) -> bool:
        """Whether the login may be one that only the page's scripts can send."""
        return self.recipe.login is not None and self.place.screen.has_token

    @cached_property
    def frame(self) -> FrameScope:
        return self.clicked_frame or frame_of_rows(self.page, self.document)

    @property
    def draft(self) -> Draft:
        if self.reads_data:
            raise RowpickError(_NO_ELEMENTS)
        document = self.frame.document
        clicks = {}
        for column, (clicked_on, made) in self.clicks.items():
            if clicked_on is document and column in self.page.fields:
                clicks[column] = made
        # What comes only after a click is not in the document, so no pick may choose it anew.
        plain = {name: each for name, each in self.page.fields.items() if not each.click}
        page = self.frame.page_within(self.page.changed(fields=plain))
        taken = self.names_elsewhere.union(self.page.clicked_fields)
        is_single = self.is_followed and not self.suggests_list
        return Draft(document, page, clicks, is_single, self.siblings, taken, self.noun)

    def showing(self, page: PageType) -> "EditContext":
        """Put another page type in this one's place. It may read the screen another way."""
        recipe = self.recipe.with_page(self.page_name, page)
        return replace(self, recipe=recipe, place=self.place.showing(self.page_name, page))

    def after(self, work: Work) -> "EditContext":
        return replace(self, recipe=work.recipe or self.recipe, clicks=work.clicks)

    def under_new_names(self, renamed: Mapping[str, str]) -> "EditContext":
        recipe = self.recipe
        for old, new in renamed.items():
            recipe = rename_page_type(recipe, old, new)
        return replace(self, recipe=recipe, place=self.place.under_new_names(renamed))

    def field_of(self, column: str) -> Field:
        if column not in self.page.fields:
            raise RowpickError(f"The column “{column}” is no longer there.")
        return self.page.fields[column]

    def with_draft(self, draft: Draft) -> Work:
        kept = {c: clicks for c, clicks in self.clicks.items() if c not in self.page.fields}
        made = {column: (draft.document, clicks) for column, clicks in draft.clicks.items()}
        page = self.frame.page_around(draft.page, self.page)
        if self.page.clicked_fields:
            page = page.changed(fields=self.page.fields | page.fields)
        return Work(self.recipe.with_page(self.page_name, page), kept | made)

    def with_recipe(self, recipe: Recipe, *, forgetting: tuple[str, ...] = ()) -> Work:
        """`forgetting` names the columns whose clicks no longer explain their selectors."""
        columns = {column for page in recipe.pages.values() for column in page.fields}
        kept = columns.difference(forgetting)
        return Work(recipe, {c: clicks for c, clicks in self.clicks.items() if c in kept})

    def with_page(self, page: PageType, *, forgetting: tuple[str, ...] = ()) -> Work:
        return self.with_recipe(self.recipe.with_page(self.page_name, page), forgetting=forgetting)


@dataclass(frozen=True)
class Edit:
    """An edit that the user asked for. It is made later, from the context as it then is."""

    make: Callable[[EditContext], "Change"]
    infers: bool = False
    """Whether it studies the page, which can take too long for the window's own thread."""
    on_mistake: Callable[[str], None] | None = None
    """Shows why the edit was refused, where it was typed."""
    outlasts_page: bool = False
    """Whether it still holds after the user has gone to another page."""
    waits: bool = False
    """Whether it takes its turn as one that `infers` does, though it guesses nothing."""


@dataclass(frozen=True)
class Offer:
    label: str
    action: Edit | Command


class Subject(Enum):
    """A part of the panel or of the page that a notice sends the user to."""

    SUGGESTION = auto()
    WAY_ON = auto()
    """The page's next link or button, which the recipe does not use yet."""
    ROWS = auto()
    NEXT = auto()
    FACTS = auto()


@dataclass(frozen=True)
class Notice:
    """A text for the guidance bar, with a button for each thing that it offers."""

    text: str
    offers: tuple[Offer, ...] = ()
    is_warning: bool = False
    is_final: bool = False
    """Whether it stands alone. Otherwise the next step is said after it."""
    is_alarm: bool = False
    """Whether a scheduled run left it. It is about no page, so it outlasts a redirect."""
    outlasts_page: bool = False
    """Whether it is about a click that may have led to another page."""
    about: Subject | str | None = None
    """What has to be in view for it. A text names a column."""

    @property
    def stays(self) -> bool:
        return self.is_alarm or self.outlasts_page


@dataclass(frozen=True)
class Change:
    """What an edit gives: the new recipe, and what the window should say and show for it."""

    label: str
    """Completes "Undo …"."""
    work: Work
    notice: Notice | None = None
    column: str | None = None
    """The column to select."""
    go_to: str | None = None
    """An address to show next."""
    typed: Mapping[str, str] | None = None
    """What the user has typed into the page for each input, where the edit has recorded that."""
    data: Mapping[str, Document] | None = None
    """By its address, the data that the edit has fetched and made the recipe's source."""
    tries: str | None = None
    """The page type whose first few choices are to be made in the page, for the preview."""
    press: Press | None = None
    """A click to try in a few rows next."""
    opens_trial: bool | None = None
    """After a pick, whether it was on what a click in a row has brought."""


def no_change(notice: Notice, context: EditContext, column: str | None = None) -> Change:
    return Change("", Work(context.recipe, context.clicks), notice, column)
