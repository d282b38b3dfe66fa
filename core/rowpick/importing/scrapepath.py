"""Scrapepath templates: an outline of the markup on the way to the data."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser

from rowpick.document.selecting.selectors import Selector
from rowpick.document.selecting.xpath import xpath_string
from rowpick.errors import WrongInput
from rowpick.importing.scrapepath_conditions import condition_as_xpath
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Cleanup, Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.value_functions import value_function

_VOID = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source")
_ATTRIBUTE = re.compile(
    r"href|src(set)?|alt|title|id|class|name|value|content|datetime|rel|type|style|action|label"
    r"|width|height|lang|target|placeholder|role|item\w+|property|cite|poster|.*-.*"
)
_LOOPS = ("for", "forchild")


@dataclass
class _Tag:
    name: str
    attributes: dict[str, str]
    children: list["_Tag"] = field(default_factory=list)


class _Outline(HTMLParser):
    """An HTML5 parser would move a `for` out of a table, and drop a `tr` that is in none."""

    def __init__(self) -> None:
        super().__init__()
        self.open = [_Tag("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        made = _Tag(tag, {name: value or "" for name, value in attrs})
        self.open[-1].children.append(made)
        self.open += [] if tag in _VOID else [made]

    def handle_endtag(self, tag: str) -> None:
        places = [place for place, each in enumerate(self.open) if each.name == tag]
        del self.open[places[-1] if places else len(self.open) :]


def scrapepath_recipe(text: str, url: str, remarks: list[str]) -> Recipe:
    outline = _Outline()
    outline.feed(text)
    converter = _TemplateConverter(remarks)
    converter.page("page", outline.open[0])
    return Recipe(start=(url,), pages=converter.pages)


class _TemplateConverter:
    """Walks a template's outline, and makes a page type for it and for each of its jumps."""

    def __init__(self, remarks: list[str]) -> None:
        self._remark = remarks.append
        self.pages: dict[str, PageType] = {}
        self._columns: set[str] = set()
        self._jumps_in_loops: dict[str, list[_Tag]] = {}

    def page(self, wanted: str, top: _Tag) -> str:
        name = free_name(wanted, self.pages)
        self.pages[name] = PageType()
        fields: dict[str, Field] = {}
        jumps: list[_Tag] = []
        self._walk(top, "", fields, jumps)
        rows = self._unnest(fields, jumps)
        for jump in jumps:
            self._follow(jump, fields)
        named = {}
        for column, each in fields.items():
            named[own := free_name(column.lstrip("_") or "value", self._columns)] = each
            self._columns.add(own)
            if own != column:
                self._remark(f'"{column}" is called "{own}", since a table needs distinct names.')
        self.pages[name] = PageType(rows=rows, fields=named)
        return name

    def _walk(self, parent: _Tag, path: str, fields: dict[str, Field], jumps: list[_Tag]) -> None:
        for tag in parent.children:
            if tag.name in _LOOPS:
                self._loop(tag, path, fields)
            elif tag.name == "jump":
                jumps.append(tag)
            else:
                own = "/html/body" if tag.name == "ibody" else f"{path}/descendant::{_test(tag)}[1]"
                self._take(tag, own, fields, jumps)

    def _take(self, tag: _Tag, path: str, fields: dict[str, Field], jumps: list[_Tag]) -> None:
        records = re.split("[,;]", tag.attributes.get("record", ""))
        for record in filter(None, map(str.strip, records)):
            found = re.fullmatch(r"(\S+)\s+as\s+(.+)", record)
            made = found and self._field(found[1], path)
            if not found or not made:
                advice = "it names no attribute, and no function that an installed package adds"
                self._remark(f'Not converted: record="{record}", since {advice}.')
            elif (other := fields.get(found[2])) is None:
                fields[found[2]] = made
            else:
                # Either alternative may be an attribute, which then goes into its selector.
                ways: list[Selector] = []
                for each in (other, made):
                    ways += (f"{way}/@{each.attr}" if each.attr else way for way in each.selectors)
                fields[found[2]] = other.changed(select=None, attr=None, first_of=tuple(ways))
        self._walk(tag, path, fields, jumps)

    def _field(self, source: str, path: str) -> Field | None:
        if source == "text":
            return Field(select=path)
        with suppress(WrongInput):
            value_function(source)
            return Field(select=path, clean=(Cleanup(function=source),))
        return Field(select=path, attr=source) if _ATTRIBUTE.fullmatch(source) else None

    def _loop(self, loop: _Tag, path: str, fields: dict[str, Field]) -> None:
        name = loop.attributes.get("items") or "items"
        kinds = [tag for tag in loop.children if tag.name not in (*_LOOPS, "jump")]
        either = " or ".join(f"self::{_test(tag)}" for tag in kinds)
        start = path or "/html/body"
        siblings = "node()" if loop.name == "forchild" else f"descendant::*[{either}][1]/../*"
        rows, inner, jumps = f"{start}/{siblings}[{either}]", dict[str, Field](), list[_Tag]()
        try:
            if condition := loop.attributes.get("condition"):
                rows += f"[{condition_as_xpath(condition)}]"
        except WrongInput as error:
            self._remark(f'Not converted: in "{name}", {error}; every item is taken.')
        for tag in kinds:
            self._take(tag, f"self::{_test(tag)}", inner, jumps)
        jumps += (tag for tag in loop.children if tag.name == "jump")
        self._jumps_in_loops[name] = jumps
        if inner:
            fields[name] = Field(rows=rows, fields=inner)
        else:
            self._remark(f'Not converted: "{name}", since it records nothing.')

    def _unnest(self, fields: dict[str, Field], jumps: list[_Tag]) -> Selector | None:
        """A list inside a cell cannot be followed, so the first with a jump becomes the rows."""
        pending, self._jumps_in_loops = self._jumps_in_loops, {}
        rows = None
        for name, inner in pending.items():
            if inner and rows is None and name in fields:
                loop = fields.pop(name)
                outer = {column: each.changed(from_="page") for column, each in fields.items()}
                fields.clear()
                fields |= outer | {free_name(own, outer): each for own, each in loop.fields.items()}
                rows, jumps[:] = loop.rows, [*jumps, *inner]
                self._remark(
                    f'"{name}" gives a row for each item, so that its jump can be followed.'
                )
            elif inner:
                self._remark(f'Not converted: the jump in "{name}", a second or an inner list.')
        return rows

    def _follow(self, jump: _Tag, fields: dict[str, Field]) -> None:
        name = jump.attributes.get("on", "")
        if name in fields and not fields[name].follow and not fields[name].is_list:
            fields[name] = fields[name].changed(follow=self.page(name, jump))
        else:
            self._remark(f'Not converted: the jump on "{name}", which names no free address.')


def _test(tag: _Tag) -> str:
    if tag.name == "str":
        return "text()[normalize-space()]"
    step = tag.name
    for name, value in tag.attributes.items():
        if name == "class":
            for each in value.split():
                padded = xpath_string(f" {each} ")
                step += f"[contains(concat(' ', normalize-space(@class), ' '), {padded})]"
        elif name != "record":
            attribute = f"*[name()={xpath_string(name)}]" if ":" in name else name
            step += f"[@{attribute}={xpath_string(value)}]"
    return step
