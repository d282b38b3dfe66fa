"""Web Scraper's sitemaps: a graph of selectors, in which links lead to other pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pydantic

from rowpick.document.nodes import Json
from rowpick.document.selecting.selectors import Selector, steps_of
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.visible_text import collapse
from rowpick.errors import WrongInput
from rowpick.importing.jquery import counts_matches, enters_frames, from_jquery
from rowpick.importing.web_scraper_lists import WITH_COLUMNS, WRAPPERS, ListFinder, Spine, begins
from rowpick.importing.web_scraper_login import login_of
from rowpick.importing.web_scraper_model import SitemapSelector, read_sitemap
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import LinkRule, PageType, Recipe, Start
from rowpick.recipe.regexes import compile_pattern
from rowpick.recipe.steps import Step

_RANGE = re.compile(r"\[(\d+)-(\d+)(?::(\d+))?\]")
_ONLY_NEXT = re.compile(r"next|:contains|:last|weiter|suivant|[›»+]|older", re.IGNORECASE)
_MOST_PAGE_TYPES = 50


@dataclass
class _PageDraft:
    """A page type in the making."""

    name: str
    trail: tuple[str, ...]
    """The links that led here."""
    spine: Spine
    elsewhere: Sequence[Spine]
    """The lists of the same page that other page types read."""
    keys: dict[str, Any] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)


class WebScraperSitemap:
    """Converts a sitemap to a recipe, and adds a remark for all that it cannot carry over."""

    def __init__(self, data: Json, remarks: list[str]) -> None:
        self._sitemap, self._remarks = read_sitemap(data), remarks
        self._lists = ListFinder(self._children)
        self._pages: dict[str, PageType] = {}
        self._columns: set[str] = set()
        self._met: set[str] = set()

    def recipe(self, url: str | None) -> Recipe:
        urls = [url] if url else [_with_range(each.strip()) for each in self._sitemap.start_url]
        maps = [each for each in self._children("_root") if each.kind == "SitemapXmlLink"]
        if not urls and not maps:
            raise WrongInput("The sitemap has no start address: give one with --url.")
        starts = [Start(url=each, page=name) for name in self._root_pages("_root") for each in urls]
        starts += (start for each in maps for start in self._from_xml(each))
        for each in self._sitemap.selectors:
            if each.id not in self._met:
                self._leave_out(each, "no converted selector leads to it")
        first = next(iter(self._pages), None)
        if first is None:
            problem = "The sitemap has nothing that gives a column."
            raise WrongInput(" ".join((problem, *self._remarks)))
        if not any(page.uses_browser for page in self._pages.values()):
            self._remarks.append("Pages are read without their scripts; browser = true runs them.")
        login = login_of(self._sitemap.website_state_setup, starts[0].url, self._remarks)
        entries = tuple(each.url if each.page == first else each for each in starts)
        return Recipe(start=entries, login=login, pages=self._pages)

    def _children(self, *parents: str) -> list[SitemapSelector]:
        found = self._sitemap.selectors
        return [each for each in found if not set(parents).isdisjoint(each.parent_selectors)]

    def _on_page(self, parent: str) -> tuple[list[SitemapSelector], list[SitemapSelector]]:
        """Returns a page's selectors, and apart from them those that lead to more pages like it."""
        pagers: dict[str, SitemapSelector] = {}
        while True:
            found = self._children(parent, *pagers)
            more = {each.id: each for each in found if self._is_pager(each, found)}
            if more.keys() <= pagers.keys():
                others = [each for each in found if each.kind != "SitemapXmlLink"]
                return [each for each in others if each.id not in pagers], list(pagers.values())
            pagers |= more

    def _is_pager(self, selector: SitemapSelector, beside: list[SitemapSelector]) -> bool:
        if selector.kind != "Link":
            return selector.kind == "Pagination"
        children = self._children(selector.id)
        leads_to_the_same = bool(children) and all(each in beside for each in children)
        return leads_to_the_same or selector.id in selector.parent_selectors

    def _root_pages(self, parent: str) -> list[str]:
        """Selectors that each give rows give separate ones, so each gets a page type."""
        selectors, pagers = self._on_page(parent)
        spines = [spine for each in selectors for spine in self._lists.spines([each], ())]
        names = []
        for spine in spines or [()] * bool(selectors):
            self._columns = set()
            others = [each for each in spines if each is not spine]
            name = spine[-1].id if spine else "page"
            names.append(self._page(name, selectors, pagers, (), spine, others))
        return names

    def _from_xml(self, selector: SitemapSelector) -> Iterator[Start]:
        self._met.add(selector.id)
        for name in self._root_pages(selector.id)[:1] or [self._page(selector.id, [], [], ())]:
            page = self._pages[name]
            fields = {f"{selector.id}-href": Field(info="url"), **page.fields}
            self._pages[name] = page.changed(fields=fields)
            rule = LinkRule(page=name, allow=selector.sitemap_xml_url_regex or None)
            self._pages[own := free_name("sitemap", self._pages)] = PageType(links=(rule,))
            yield from (Start(url=url, page=own) for url in selector.sitemap_xml_urls)

    def _page(
        self,
        wanted: str,
        selectors: list[SitemapSelector],
        pagers: list[SitemapSelector],
        trail: tuple[str, ...],
        spine: Spine = (),
        elsewhere: Sequence[Spine] = (),
    ) -> str:
        if len(self._pages) >= _MOST_PAGE_TYPES:
            raise WrongInput(f"it would need over {_MOST_PAGE_TYPES} page types")
        page = _PageDraft(free_name(wanted, self._pages), trail, spine, elsewhere)
        self._pages[page.name] = PageType()
        self._add_all(page, selectors, ())
        for pager in pagers:
            self._guarded(pager, partial(self._add_pager, page, pager))
        if "rows" not in page.keys and "table" not in page.keys:
            page.fields = {name: each.changed(from_="row") for name, each in page.fields.items()}
        self._pages[page.name] = PageType(**page.keys, steps=tuple(page.steps), fields=page.fields)
        return page.name

    def _guarded(self, selector: SitemapSelector, convert: Callable[[], None]) -> None:
        self._met.add(selector.id)
        try:
            convert()
        except WrongInput as error:
            self._leave_out(selector, str(error).rstrip("."))
        except pydantic.ValidationError as error:
            self._leave_out(selector, error.errors()[0]["msg"].rstrip("."))

    def _leave_out(self, selector: SitemapSelector, why: str) -> None:
        self._remarks.append(f'Not converted: "{selector.id}" ({selector.type}): {why}.')

    def _add_all(self, page: _PageDraft, selectors: list[SitemapSelector], above: Spine) -> None:
        for each in selectors:
            here = (*above, each)
            is_read_elsewhere = any(begins(spine, here) for spine in page.elsewhere)
            if begins(page.spine, here) or not is_read_elsewhere:
                self._guarded(each, partial(self._add, page, here))

    def _add(self, page: _PageDraft, here: Spine) -> None:
        """Converts the last of `here`."""
        selector = here[-1]
        self._add_steps(page, selector)
        if selector.type.startswith("Action"):
            return
        if selector.kind not in (*WRAPPERS, *WITH_COLUMNS):
            raise WrongInput("a recipe has nothing like it")
        from_jquery(selector.selector)  # A wrapper's mistake is its own, and not its columns'.
        is_list = selector.gives_rows and not begins(page.spine, here)
        if is_list and self._lists.needs_rows(selector):
            raise WrongInput("it would be a second list of rows on its page")
        if selector.gives_rows and not is_list:
            self._add_rows(page, here)
        if selector.kind in WRAPPERS:
            self._add_all(page, self._lists.inside(here), here)
        elif selector.kind == "Table":
            self._add_table(page, selector)
        else:
            way, in_row = self._lists.way_to(here, page.spine)
            base = Field(select=_joined(*way), many=is_list or selector.kind == "Group")
            self._add_columns(page, selector, base.changed(from_="row" if in_row else "page"))

    def _add_rows(self, page: _PageDraft, here: Spine) -> None:
        selector = here[-1]
        if (limit := str(selector.element_limit or 0)) != "0":
            self._remarks.append(f'"{selector.id}" takes all its elements, and not {limit}.')
        if here == page.spine:
            page.keys["rows"] = _joined(*self._lists.way_to_rows(here))
        elif counts_matches(selector.selector) and len(self._lists.inside(here)) > 1:
            self._remarks.append(
                f'The columns of "{selector.id}" come from the nearest such element around each '
                "row, whatever its position: check them."
            )

    def _add_steps(self, page: _PageDraft, selector: SitemapSelector) -> None:
        if enters_frames(selector.selector):
            page.keys["browser"] = True
        if selector.scroll or selector.kind in ("ElementScroll", "ActionScrollDown"):
            page.steps.append(Step(scroll=True))
        if selector.kind == "ActionClick":
            clicked = from_jquery(selector.click_element_selector or selector.selector)
            page.steps.append(Step(click=clicked, repeat=selector.click_type == "clickMore"))
        elif selector.kind == "ElementClick":
            page.keys |= {"browser": True, "next": from_jquery(selector.click_element_selector)}
            discards = selector.discard_initial_elements in (True, "discard")
            if selector.click_type != "clickMore" or discards:
                self._remarks.append(
                    f'"{selector.id}" keeps the rows from before any click, and clicks only the '
                    'first match of its button, again and again: check "next".'
                )

    def _add_columns(self, page: _PageDraft, selector: SitemapSelector, base: Field) -> None:
        # Web Scraper keeps the whole match, and a recipe the first group.
        if re.search(r"\\[1-9]", selector.regex):
            raise WrongInput("its regex refers back to a group")
        taken = base.changed(regex=f"({selector.regex})" if selector.regex else None)
        compile_pattern(taken.regex or "")
        name, kind = selector.id, selector.kind
        if kind == "Image":
            name = name if selector.version == 2 else f"{name}-src"
            taken = taken.changed(attr="src")
        elif kind == "HTML":
            taken = taken.changed(keep="html")
        elif kind in ("ElementAttribute", "Group"):
            taken = taken.changed(attr=selector.extract_attribute or None)
        self._add_column(page, name, taken)
        if kind == "Link":
            if selector.link_type not in ("", "linkFromHref") or "Popup" in selector.type:
                self._remarks.append(f'"{selector.id}" takes its address from "href" alone.')
            column = self._add_column(page, f"{name}-href", base.changed(attr="href"))
            if selector.id in page.trail:
                raise WrongInput("its pages lead round in a cycle, so it is not followed again")
            selectors, pagers = self._on_page(selector.id)
            if selectors:
                trail = (*page.trail, selector.id)
                spine = next(self._lists.spines(selectors, ()), ())
                followed = self._page(selector.id, selectors, pagers, trail, spine)
                page.fields[column] = page.fields[column].changed(follow=followed)

    def _add_column(self, page: _PageDraft, wanted: str, column: Field) -> str:
        name = free_name(collapse(wanted).lstrip("_") or "value", self._columns)
        self._columns.add(name)
        page.fields[name] = column
        return name

    def _add_table(self, page: _PageDraft, selector: SitemapSelector) -> None:
        tables = steps_of(page.keys.pop("rows"))
        has_head = re.search("thead|^$", selector.table_header_row_selector) is not None
        if has_head:
            page.keys["table"] = _joined(*tables)
        else:
            rows = steps_of(from_jquery(selector.table_data_row_selector))
            page.keys["rows"] = _joined(*tables, *rows)
        for column in selector.columns:
            if not column.extract:
                continue
            header = collapse(column.header)
            cell = f"(ancestor::table[1]//tr/*[normalize-space()={xpath_string(header)}])[1]"
            by_place = f"./*[{cell}][position() = count({cell}/preceding-sibling::*) + 1]"
            taken = Field(column=header) if has_head else Field(select=by_place)
            self._add_column(page, column.name or header, taken)

    def _add_pager(self, page: _PageDraft, pager: SitemapSelector) -> None:
        selector = from_jquery(pager.selector)
        is_clicked = re.search("click|Script|Redirect", pager.pagination_type) is not None
        page.keys["browser"] = is_clicked or page.keys.get("browser", False)
        is_only_next = _ONLY_NEXT.search(pager.selector) is not None
        if not page.trail and not is_clicked and (not is_only_next or "next" in page.keys):
            rule = LinkRule(page=page.name, select=selector)
            page.keys["links"] = (*page.keys.get("links", ()), rule)
        elif "next" in page.keys:
            raise WrongInput("its page has another way to its next page")
        else:
            page.keys["next"] = selector
            if not is_only_next and pager.pagination_type != "clickMore":
                self._remarks.append(
                    f'"{pager.id}" goes only to its first match: check that "next" names the '
                    "next page."
                )


def _with_range(url: str) -> str:
    """Only the first range expands."""
    return _RANGE.sub(lambda ends: f"{{{'..'.join(filter(None, ends.groups()))}}}", url, count=1)


def _joined(*steps: str) -> Selector:
    kept = [step for step in steps if step != "."] or ["."]
    return kept[0] if len(kept) == 1 else tuple(kept)
