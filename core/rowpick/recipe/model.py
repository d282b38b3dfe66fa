"""What a recipe says. Each class checks its own keys; `checks` looks across them."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, PlainValidator

from rowpick.addresses import web_address
from rowpick.document.selectors import Selector, check_selector
from rowpick.errors import WrongInput
from rowpick.recipe.patterns import compile_pattern

FORMAT_VERSION = 1


def _selector(value: object) -> Selector:
    if isinstance(value, list | tuple) and all(isinstance(step, str) for step in value):
        value = tuple(value)
    elif not isinstance(value, str):
        raise ValueError("A selector is text in quotes, or a list of such texts.")
    try:
        check_selector(value)
    except WrongInput as error:
        raise ValueError(error) from None
    return value


def _address(text: str) -> str:
    try:
        web_address(text)
    except WrongInput as error:
        raise ValueError(error) from None
    return text


def _pattern(text: str) -> str:
    try:
        compile_pattern(text)
    except WrongInput as error:
        raise ValueError(error) from None
    return text


def _one_or_more(value: object) -> object:
    return (value,) if isinstance(value, str) else value


CheckedSelector = Annotated[Selector, PlainValidator(_selector)]
Text = Annotated[str, pydantic.Field(min_length=1)]


class Part(pydantic.BaseModel):
    """A table of a recipe. Parts never change: an edit makes a new one."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, allow_inf_nan=False
    )

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, which the caller has made sure are right."""
        return self.model_copy(update=changes)


class Field(Part):
    """One column. The keys are applied in this order."""

    select: CheckedSelector | None = None
    first_of: tuple[CheckedSelector, ...] = ()
    from_: Literal["row", "page"] = pydantic.Field("row", alias="from")
    column: Text | None = None
    without: CheckedSelector | None = None
    hidden: bool = False
    attr: Text | None = None
    regex: Annotated[str, AfterValidator(_pattern)] | None = None
    follow: Text | None = None

    @pydantic.model_validator(mode="before")
    @classmethod
    def _bare_selector(cls, value: object) -> object:
        return value if isinstance(value, dict | Field) else {"select": value}

    @pydantic.model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.select is not None and self.first_of:
            raise ValueError('Give "select" or "first_of", not both.')
        if self.select is None and not self.first_of and self.column is None:
            raise ValueError('A column needs a selector under "select".')
        if self.column is not None and self.from_ == "page":
            raise ValueError('Give "column" or from = "page", not both.')
        return self

    @property
    def selectors(self) -> tuple[Selector, ...]:
        """In order of preference. A table's cell needs none."""
        return self.first_of or (self.select or ".",)


class PageType(Part):
    rows: CheckedSelector | None = None
    table: CheckedSelector | None = None
    next: CheckedSelector | None = None
    fields: dict[str, Field] = {}

    @pydantic.model_validator(mode="after")
    def _one_kind_of_rows(self) -> Self:
        if self.rows is not None and self.table is not None:
            raise ValueError('Give "rows" or "table", not both.')
        return self

    @property
    def is_list(self) -> bool:
        return self.rows is not None or self.table is not None

    @property
    def follows(self) -> dict[str, str]:
        """The page type that each followed column leads to."""
        return {name: field.follow for name, field in self.fields.items() if field.follow}

    def with_field(self, name: str, field: Field) -> Self:
        return self.changed(fields={**self.fields, name: field})


class CrawlSettings(Part):
    delay: float = pydantic.Field(1, ge=0, le=86_400, strict=True)
    concurrency: int = pydantic.Field(2, ge=1, strict=True)
    timeout: float = pydantic.Field(30, gt=0, le=86_400, strict=True)
    retries: int = pydantic.Field(3, ge=0, strict=True)
    max_pages: int | None = pydantic.Field(None, ge=1, strict=True)


class Recipe(Part):
    version: int = pydantic.Field(FORMAT_VERSION, ge=1, strict=True)
    start: Annotated[
        tuple[Annotated[str, AfterValidator(_address)], ...],
        BeforeValidator(_one_or_more),
        pydantic.Field(min_length=1),
    ]
    crawl: CrawlSettings = CrawlSettings()
    pages: Annotated[dict[str, PageType], pydantic.Field(min_length=1)]

    @property
    def first_page(self) -> str:
        """The page type that reads the start addresses."""
        return next(iter(self.pages))

    @property
    def columns(self) -> list[str]:
        return [name for page in self.joined_pages() for name in self.pages[page].fields]

    def joined_pages(self, page: str | None = None) -> Iterator[str]:
        """A page type and all that it follows, in the order of their columns."""
        page = self.first_page if page is None else page
        yield page
        for followed in self.pages[page].follows.values():
            yield from self.joined_pages(followed)

    def with_page(self, name: str, page: PageType) -> Self:
        return self.changed(pages={**self.pages, name: page})
