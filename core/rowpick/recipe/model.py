"""What a recipe says. Each class checks its own keys; `checks` looks across them."""

import datetime
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BeforeValidator, PlainValidator

from rowpick.document.nodes import Format
from rowpick.document.parsing.encodings import codec_of
from rowpick.document.selecting.selectors import Notation, Selector, notation_of, steps_of
from rowpick.language.locales import check_locale
from rowpick.recipe import part
from rowpick.recipe.conditions import Condition
from rowpick.recipe.fields import Field, ValueType
from rowpick.recipe.part import CheckedSelector, NotEmpty, OneOrMore, Part, Pattern, Text
from rowpick.recipe.settings import CrawlSettings, CsvSettings, HttpSettings
from rowpick.recipe.steps import Login, Steps
from rowpick.web.addresses import web_address

FORMAT_VERSION = 1


class Paging(Part):
    """A next page that no link leads to: one parameter changes, or a header names it."""

    select: CheckedSelector | None = None
    param: Text = ""
    step: int | None = pydantic.Field(None, strict=True)
    header: Text | None = None

    @pydantic.model_validator(mode="after")
    def _cursor_or_count(self) -> Self:
        if self.header is not None:
            if self.header.lower() != "link" or self.select or self.param or self.step:
                raise ValueError('Paging by a header is written as { header = "Link" }.')
        elif not self.param:
            raise ValueError('"param" is missing.')
        elif (self.select is None) == (self.step is None) or self.step == 0:
            raise ValueError('Give "select" for a cursor, or a "step" other than 0 to count.')
        return self


BY_LINK_HEADER = Paging.model_construct(header="Link")


def _next(value: object) -> Selector | Paging | Literal[False]:
    if value is False:
        return False
    if value is True:
        raise ValueError("Give the next link's selector, or false to read only the first page.")
    if isinstance(value, dict) and value.keys() == {"select"}:
        value = value["select"]
    if isinstance(value, dict | Paging):
        return Paging.model_validate(value)
    return part.checked_selector(value)


def _day(value: object) -> object:
    if isinstance(value, datetime.date):
        value = value.isoformat()[:10]
    try:
        return datetime.date.fromisoformat(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise ValueError("It should be a date like 2025-03-31.") from None


class LinkRule(Part):
    """Says which of a page's links a run opens, and which page type reads them."""

    page: Text
    select: CheckedSelector | None = None
    allow: Pattern | None = None
    deny: Pattern | None = None
    changed_since: Annotated[datetime.date, BeforeValidator(_day)] | None = None
    """Leaves out what a sitemap says was last changed before this day."""
    alternates: bool = False
    """Takes a sitemap's links to a page in other languages too."""


class LabelColumn(Part):
    """Another name or a type for the column that a label of `pairs` makes."""

    name: Text | None = None
    type: ValueType = "text"
    locale: Annotated[str, part.checked_by(check_locale)] | None = None

    @property
    def field(self) -> Field:
        """Converts the label's values."""
        return Field.model_construct(select=".", type=self.type, locale=self.locale)


class PageType(Part):
    """A page type says how one kind of page is read: its rows, their columns, and the way on."""

    format: Format | None = None
    encoding: Annotated[str, part.checked_by(codec_of)] | None = None
    csv: CsvSettings = CsvSettings()
    seen_at: Annotated[str, part.checked_by(web_address)] | None = None
    """The page that shows this data, which the window opens. A run never asks for it."""
    browser: bool = False
    steps: Steps = ()
    rows: CheckedSelector | None = None
    table: CheckedSelector | None = None
    every_column: bool = False
    """Takes a table's other columns too, after those of `fields`."""
    pairs: CheckedSelector | None = None
    """Blocks of labels and values, from the row or else the page. Each label is a column."""
    skip_labels: Annotated[tuple[Text, ...], OneOrMore] = ()
    labels: dict[str, LabelColumn] = {}
    skip_empty: bool = False
    where: Annotated[tuple[Condition, ...], OneOrMore] = ()
    """What a row must meet to be kept. It may name any column that the row is joined with."""
    next: Annotated[Selector | Paging | Literal[False], PlainValidator(_next)] | None = None
    """False says that only the first page is wanted."""
    max_pages: int | None = pydantic.Field(None, ge=1, strict=True)
    """How many pages are read of each chain, or where it is not paged, of each range of starts."""
    total: CheckedSelector | None = None
    """Where the page states how many rows its list has."""
    links: Annotated[tuple[LinkRule, ...], OneOrMore] = ()
    style: str = ""
    """CSS that stands for the page's linked style sheets, which a run does not ask for."""
    fields: dict[str, Field] = {}

    @pydantic.model_validator(mode="after")
    def _one_kind_of_rows(self) -> Self:
        if self.rows is not None and self.table is not None:
            raise ValueError('Give "rows" or "table", not both.')
        if self.every_column and self.table is None:
            raise ValueError('"every_column" needs "table".')
        if (self.skip_labels or self.labels) and self.pairs is None:
            raise ValueError(f'"{"labels" if self.labels else "skip_labels"}" needs "pairs".')
        if self.pairs and notation_of(steps_of(self.pairs)[-1]) is Notation.JSONPATH:
            raise ValueError('"pairs" reads the elements of a page, and not JSON.')
        if self.is_paged_by_header and self.uses_browser:
            raise ValueError("A page that is read in the browser cannot be paged by a header.")
        return self

    @property
    def uses_browser(self) -> bool:
        return self.browser or bool(self.steps or self.clicked_fields)

    @property
    def clicked_fields(self) -> dict[str, Field]:
        """The fields whose value comes only after a click in the row."""
        return {name: field for name, field in self.fields.items() if field.click}

    @property
    def choice_names(self) -> list[str]:
        """The input that each step `each` fills with its label. It is "" where none is named."""
        return [step.as_ or "" for step in self.steps if step.each is not None]

    def revealed_by(self, click: Selector) -> dict[str, Field]:
        """The fields that share this click, and are then read from the row."""
        sharing = {name: each for name, each in self.fields.items() if each.click == click}
        return {name: each for name, each in sharing.items() if not each.opens_by_click}

    @property
    def reads_data_file(self) -> bool:
        """Whether its selectors are for JSON or CSV, and not for a tree."""
        of_fields = (selector for field in self.fields.values() for selector in field.selectors)
        first = self.rows or self.table or next(of_fields, ".")
        return notation_of(steps_of(first)[0]) is Notation.JSONPATH

    @property
    def takes_every_column(self) -> bool:
        """Whether it takes a whole table, whose columns are known only once that has been read."""
        return self.table is not None and (self.every_column or not self.fields)

    @property
    def has_columns(self) -> bool:
        return bool(self.fields) or self.has_open_columns

    @property
    def has_open_columns(self) -> bool:
        """Whether the pages name columns of their own, by a table's headers or by labels."""
        return self.takes_every_column or self.pairs is not None

    @property
    def has_table_rows(self) -> bool:
        """Whether its rows are a table's, so that a field may name its column by the header."""
        names_lines = re.search(r"(?<![\w.#-])tr(?![\w-])", steps_of(self.rows or "")[-1])
        return self.table is not None or names_lines is not None

    @property
    def leading_fields(self) -> dict[str, Field]:
        """The fields that are followed, downloaded or clicked."""
        return {name: each for name, each in self.fields.items() if each.leads_on or each.click}

    @property
    def columns_about_the_page(self) -> list[str]:
        """The columns that say nothing of any one row, such as the page's address."""
        beside = ("page",) if self.is_list else ()
        return [name for name, field in self.fields.items() if field.info or field.from_ in beside]

    @property
    def is_list(self) -> bool:
        return self.rows is not None or self.table is not None

    @property
    def gives_several_rows(self) -> bool:
        return bool(self.is_list or self.next or self.choice_names)

    @property
    def is_paged(self) -> bool:
        """Whether it goes on to more rows: by a next page, a button or scrolling."""
        return bool(self.next) or any(step.brings_more for step in self.steps)

    @property
    def next_selector(self) -> Selector | None:
        return self.next.select if isinstance(self.next, Paging) else self.next or None

    @property
    def is_paged_by_header(self) -> bool:
        return isinstance(self.next, Paging) and self.next.header is not None

    @property
    def step(self) -> int | None:
        """How far paging counts on from one page to the next, where it counts."""
        return self.next.step if isinstance(self.next, Paging) else None

    @property
    def follows(self) -> dict[str, str]:
        """The page type that each followed column leads to."""
        return {name: field.follow for name, field in self.fields.items() if field.follow}

    def with_field(self, name: str, field: Field) -> Self:
        return self.changed(fields={**self.fields, name: field})


class Start(Part):
    """A start entry that says more than an address."""

    url: Text
    form: dict[str, part.TextOrNumber | list[part.TextOrNumber]] | None = None
    json_: dict[str, pydantic.JsonValue] | None = pydantic.Field(None, alias="json")
    page: Text | None = None

    @pydantic.model_validator(mode="after")
    def _one_body(self) -> Self:
        if self.form is not None and self.json_ is not None:
            raise ValueError('Give "form" or "json", not both.')
        return self

    @property
    def body(self) -> dict[str, Any] | None:
        return self.json_ if self.form is None else self.form


def _start(value: object) -> str | Start:
    if isinstance(value, str):
        return value
    if not isinstance(value, dict | Start):
        raise ValueError('A start is an address in quotes, or a table with "url".')
    start = Start.model_validate(value, by_name=False)
    return start.url if start.body is None and start.page is None else start


class Recipe(Part):
    """A recipe is a whole scraper: where it starts, how it asks, and how it reads each page."""

    version: int = pydantic.Field(FORMAT_VERSION, ge=1, strict=True)
    start: Annotated[
        tuple[Annotated[str | Start, PlainValidator(_start)], ...], OneOrMore, NotEmpty
    ]
    key: Annotated[tuple[Text, ...], OneOrMore] = ()
    key_may_repeat: bool = False
    """Keeps every row, so that the key serves only to compare runs."""
    order: Annotated[tuple[Text, ...], OneOrMore] = ()
    """The columns that come first in the table, from whichever page types."""
    inputs: dict[str, Annotated[tuple[part.TextOrNumber, ...], OneOrMore, NotEmpty]] = {}
    crawl: CrawlSettings = CrawlSettings()
    http: HttpSettings = HttpSettings()
    login: Login | None = None
    pages: Annotated[dict[str, PageType], NotEmpty]

    @property
    def first_page(self) -> str:
        """The page type that reads the start addresses, unless they name another."""
        return next(iter(self.pages))

    @property
    def has_columns(self) -> bool:
        return any(self.pages[name].has_columns for name in self.root_pages)

    @property
    def takes_every_column(self) -> bool:
        return any(page.takes_every_column for page in self.pages.values())

    @property
    def has_pairs(self) -> bool:
        return any(page.pairs is not None for page in self.pages.values())

    @property
    def pair_sources(self) -> list[object]:
        """It is equal for two recipes that take the same labels."""
        pages = (page for page in self.pages.values() if page.pairs)
        return [(page.pairs, page.skip_labels, page.labels) for page in pages]

    @property
    def label_fields(self) -> list[tuple[str, Field]]:
        """The columns that `labels` names or converts, in the manner of `all_fields`."""
        labels = (pair for page in self.pages.values() for pair in page.labels.items())
        return [(column.name or label, column.field) for label, column in labels]

    @property
    def has_open_columns(self) -> bool:
        return self.takes_every_column or self.has_pairs

    @property
    def page_limits(self) -> dict[str, int]:
        return {name: page.max_pages for name, page in self.pages.items() if page.max_pages}

    @property
    def all_fields(self) -> list[tuple[str, Field]]:
        """Every page type's fields, with their names."""
        return [pair for page in self.pages.values() for pair in page.fields.items()]

    def columns_with_info(self, kind: str) -> set[str]:
        return {name for name, field in self.all_fields if field.info == kind}

    @property
    def uses_browser(self) -> bool:
        pages = (self.pages[name] for name in self.reached_from(*self.start_pages))
        return any(page.uses_browser for page in pages) or bool(self.login and self.login.steps)

    @property
    def is_logged_in(self) -> bool:
        """Whether its requests are made as a user of the site."""
        headers = {name.lower() for name in self.http.headers}
        return bool(self.login or self.http.auth or headers & {"authorization", "cookie"})

    @property
    def start_pages(self) -> set[str]:
        named = {None if isinstance(entry, str) else entry.page for entry in self.start}
        return {name or self.first_page for name in named}

    @property
    def root_pages(self) -> list[str]:
        """The page types whose rows begin a row of the table: those of starts and of links."""
        roots = self.start_pages
        for name in self.reached_from(*roots):
            roots.update(rule.page for rule in self.pages[name].links)
        return [name for name in self.pages if name in roots]

    @property
    def columns(self) -> list[str]:
        """Page types that begin rows share the columns that they name alike."""
        joined = (page for root in self.root_pages for page in self.joined_pages(root))
        return self.ordered(name for page in joined for name in self.pages[page].fields)

    def ordered(self, columns: Iterable[str]) -> list[str]:
        """Gives each column once: those that `order` names first, and the rest as they come."""
        places = {name.casefold(): place for place, name in enumerate(self.order)}
        last = len(self.order)
        return sorted(dict.fromkeys(columns), key=lambda name: places.get(name.casefold(), last))

    def joined_pages(self, page: str) -> Iterator[str]:
        """A page type and all that it follows, in the order of their columns."""
        yield page
        for followed in self.pages[page].follows.values():
            yield from self.joined_pages(followed)

    def roots_of(self, page: str) -> list[str]:
        """The page types that begin the rows which this one is a part of."""
        return [root for root in self.root_pages if page in self.joined_pages(root)] or [page]

    def joined_fields(self, root: str) -> dict[str, Field]:
        pages = (self.pages[name] for name in self.joined_pages(root))
        return {name: field for page in pages for name, field in page.fields.items()}

    def conditions_on(self, root: str) -> list[Condition]:
        """All that a row must meet which begins in this page type."""
        return [each for name in self.joined_pages(root) for each in self.pages[name].where]

    @property
    def conditions(self) -> list[Condition]:
        return [each for page in self.pages.values() for each in page.where]

    def reached_from(self, *pages: str) -> set[str]:
        """These page types, and all that their columns and links lead to in the end."""
        reached: set[str] = set()
        pending = list(pages)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self.pages[name].follows.values()
                pending += (rule.page for rule in self.pages[name].links)
        return reached

    def with_page(self, name: str, page: PageType) -> Self:
        return self.changed(pages={**self.pages, name: page})
