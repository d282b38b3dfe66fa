"""A column: where its value is, and what is done to it."""

import re
from typing import Annotated, Literal, Self, TypeAlias

import pydantic

from rowpick.document.selecting.selectors import Selector
from rowpick.language.locales import check_locale
from rowpick.recipe.part import CheckedSelector, OneOrMore, Part, Pattern, Text, checked_by

Taken: TypeAlias = Literal["whole", "link", "picture", "name", "rating", "value", "ticked"]
"""What a field can take from an element besides its text or an attribute."""
ValueType: TypeAlias = Literal["text", "number", "date", "currency"]

_WAYS_TO_READ = ("keep", "attr", "take")
_ONLY_FOR_ONE_VALUE = (*_WAYS_TO_READ, "regex", "clean", "locale", "follow", "download", "many")


class Cleanup(Part):
    """One step of `clean`, which changes a value's text before it is converted."""

    after: Text | None = None
    before: Text | None = None
    replace: Text | None = None
    with_: str = pydantic.Field("", alias="with")
    split: Text | None = None
    template: Text | None = None
    function: Text | None = None

    @pydantic.model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        kinds = (self.after, self.before, self.replace, self.split, self.template, self.function)
        if sum(kind is not None for kind in kinds) != 1 or (self.with_ and self.replace is None):
            raise ValueError(
                'Each clean-up is one of "after", "before", "replace" (and "with"), "split", '
                '"template" or "function".'
            )
        if self.template is not None and "{}" not in self.template:
            raise ValueError('A template needs "{}" where the value goes.')
        return self


def _check_info(info: str) -> None:
    if not re.fullmatch(r"url|fetched|link_text|inbound|input\..+", info):
        raise ValueError("It should be url, fetched, link_text, inbound or input.NAME.")


class Field(Part):
    """A field says where a column's value is and what is done to it. Its keys apply in order."""

    click: CheckedSelector | None = None
    """What a run clicks in each row first. Without a selector, `follow` reads what that opens."""
    confirmed: bool = False
    """The user was asked, and wants the click though it looks as if it changes something."""
    select: CheckedSelector | None = None
    first_of: tuple[CheckedSelector, ...] = ()
    info: Annotated[str, checked_by(_check_info)] | None = None
    rows: CheckedSelector | None = None
    fields: dict[str, "Field"] = {}
    from_: Literal["row", "page", "heading"] = pydantic.Field("row", alias="from")
    column: Text | None = None
    many: bool = False
    without: CheckedSelector | None = None
    hidden: bool = False
    keep: Literal["paragraphs", "markdown", "html"] | None = None
    attr: Text | None = None
    take: Taken | None = None
    regex: Pattern | None = None
    clean: Annotated[tuple[Cleanup, ...], OneOrMore] = ()
    type: ValueType = "text"
    locale: Annotated[str, checked_by(check_locale)] | None = None
    or_text: bool = False
    """A text that the type would lose something of stays as it is."""
    unit: Text | None = None
    """With `or_text`, the currency and words that a number may leave out."""
    join: str | None = None
    """Makes one text of a list's values, with this between them."""
    follow: Text | None = None
    download: Annotated[bool, pydantic.Field(strict=True)] | Text = False
    """True, or the file's name with other columns in braces."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _bare_selector(cls, value: object) -> object:
        return value if isinstance(value, dict | Field) else {"select": value}

    @pydantic.model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = [name for name in ("select", "first_of", "info", "rows") if getattr(self, name)]
        if len(sources) > 1:
            raise ValueError(f'Give "{sources[0]}" or "{sources[1]}", not both.')
        reads_page = self.column or self.attr or self.take or self.without or self.many
        if self.info is not None and reads_page:
            raise ValueError('"info" takes nothing from the page, so it goes without a selector.')
        if not sources and self.column is None and not self.opens_by_click:
            raise ValueError('A column needs a selector under "select".')
        if self.column is not None and self.from_ != "row":
            raise ValueError(f'Give "column" or from = "{self.from_}", not both.')
        return self

    @pydantic.model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if (self.rows is None) != (not self.fields):
            raise ValueError('A nested list needs both "rows" and "fields".')
        misplaced = [key for key in _ONLY_FOR_ONE_VALUE if getattr(self, key)]
        if self.rows is not None and (misplaced or self.type != "text"):
            raise ValueError(f'"{[*misplaced, "type"][0]}" belongs in one of the nested "fields".')
        if any(each.leads_on or each.info or each.column for each in self.fields.values()):
            raise ValueError('Nested fields cannot have "follow", "download", "info" or "column".')
        if any(each.from_ == "heading" for each in self.fields.values()):
            raise ValueError('Nested fields cannot have from = "heading".')
        if self.from_ == "heading" and (self.rows is not None or self.many):
            raise ValueError('from = "heading" gives each row one value, and not a list.')
        if len(ways := [key for key in _WAYS_TO_READ if getattr(self, key)]) > 1:
            raise ValueError(f'Give "{ways[0]}" or "{ways[1]}", not both.')
        if self.unit is not None and not self.or_text:
            raise ValueError('"unit" needs "or_text".')
        if self.follow and self.download:
            raise ValueError('Give "follow" or "download", not both.')
        if self.follow and self.is_list:
            raise ValueError('"follow" opens one address a row: make each link a row of its own.')
        return self

    @pydantic.model_validator(mode="after")
    def _join_fits(self) -> Self:
        if self.join is not None and (not self.is_list or self.rows is not None or self.info):
            raise ValueError('"join" needs several values: add many = true.')
        if self.join is not None and self.download:
            raise ValueError('Give "join" or "download", not both.')
        return self

    @pydantic.model_validator(mode="after")
    def _click_fits(self) -> Self:
        if self.confirmed and self.click is None:
            raise ValueError('"confirmed" needs "click".')
        if any(each.click for each in self.fields.values()):
            raise ValueError('Nested fields cannot have "click".')
        if self.click is not None and (self.info or self.from_ != "row"):
            raise ValueError('"click" reads from the row. To read what it opens, use "follow".')
        if self.click is not None and (self.download or (self.follow and not self.opens_by_click)):
            raise ValueError('With "click", give a selector or "follow", and no "download".')
        unused = [key for key in (*_WAYS_TO_READ, "regex", "clean") if getattr(self, key)]
        if self.opens_by_click and (unused or self.type != "text"):
            key = [*unused, "type"][0]
            raise ValueError(f'The cell is the address that the click opens, so it has no "{key}".')
        return self

    def with_type(self, kind: ValueType, locale: str | None = None) -> Self:
        """Gives the field with this type, and nothing that served the old one."""
        return self.changed(type=kind, locale=locale, or_text=False, unit=None)

    @property
    def opens_by_click(self) -> bool:
        """Whether what its click opens is read as another page type."""
        has_source = self.select or self.first_of or self.rows or self.column
        return bool(self.click and self.follow and not has_source)

    @property
    def selectors(self) -> tuple[Selector, ...]:
        """Its selectors in order of preference. A table's cell needs none, and `info` has none."""
        if self.click and self.opens_by_click:
            return (self.click,)
        return () if self.info else self.first_of or (self.select or self.rows or ".",)

    @property
    def is_list(self) -> bool:
        return self.many or self.rows is not None or any(step.split for step in self.clean)

    @property
    def is_link(self) -> bool:
        return self.attr == "href" or self.take == "link"

    @property
    def is_address(self) -> bool:
        """Whether it takes the address of a link or of a picture."""
        return self.is_link or self.attr == "src" or self.take == "picture"

    @property
    def leads_on(self) -> bool:
        """Whether its value is an address that the run asks for."""
        return bool(self.follow or self.download)

    @property
    def input(self) -> str | None:
        """The input whose value this column holds."""
        return self.info[6:] if self.info and self.info.startswith("input.") else None
