"""`recipe new`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from rowpick import building
from rowpick.browse.engine import Engine
from rowpick.building import ObservedPage, Source, SourceKind
from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.crawl.http.language import in_language, system_language
from rowpick.document.components import CLOSED, has_closed_components
from rowpick.document.nodes import Data, Document, TreeNode
from rowpick.document.parsing.encodings import codec_of
from rowpick.document.selecting.selectors import check_selector, select
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.encoding_check import GUESSED
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.infer import choices_of, with_suggested_types
from rowpick.language.wording import counted
from rowpick.recipe.model import PageType, Recipe
from rowpick.system.files import check_writable
from rowpick.web.addresses import typed_address
from rowpick.web.target import Target
from rowpick_app.browser import NoBrowserError, with_engine
from rowpick_app.saving import save_new_recipe
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table

_Pick: TypeAlias = tuple[str, str]
"""The name of a column, and the XPath of a click."""


def new_recipe(
    address: str,
    picks: Sequence[str],
    output: Path,
    *,
    single: bool,
    whole: bool = False,
    source: str,
) -> Exit:
    url = typed_address(address)
    xpaths = [_name_and_xpath(pick) for pick in picks]
    check_writable(output)
    fetcher = Fetcher(blank_recipe(url))
    served = fetcher.read(Target(url))
    encoding = _encoding_in_browser(fetcher, served)
    if encoding and codec_of(encoding) != served.encoding:
        served = fetcher.read(Target(url), encoding=encoding)
    fetcher.add_sheets(served)
    if served.format == "html":
        found = _html_source(fetcher, served, xpaths, source, single=single)
    else:
        found = _data_source(served, xpaths, single=single)
    shown = found.document
    if found.kind is SourceKind.HTML and shown is not served:
        # The list lies in a frame, whose page has an encoding and style sheets of its own.
        served, encoding, fetcher = shown, None, Fetcher(blank_recipe(shown.url))
        fetcher.add_sheets(served)
    page = building.with_whole_parts(found.page, shown) if whole and picks else found.page
    page = with_suggested_types(page, shown)
    page = building.finished(page, PageType(), shown, encoding=encoding)
    hidden = building.note_on_choices(page, shown, found.live or shown)
    found, doubt = _checked(replace(found, page=page), fetcher, is_suggested=not picks)
    page, shown = found.page, found.document
    recipe = Recipe(start=(found.start or url,), pages={"list": page})
    recipe = recipe.changed(pages={building.name_for_page_type(recipe, "list", shown): page})
    recipe = building.with_default_key(recipe, shown)
    save_new_recipe(in_language(recipe, system_language()), output)

    rows = extracted(page, shown).rows
    if rows:
        sample = (row.cells.values() for row in rows[:SAMPLE_ROWS])
        columns = list(rows[0].cells)
        show_table(columns, ([as_text(cell.value) for cell in cells] for cells in sample))
    say(f"{found.reason}\nNote: {doubt}" if doubt else found.reason)
    is_guessed = shown.is_encoding_guessed and page.encoding is None
    closed = CLOSED if has_closed_components(found.live or shown) else None
    for note in filter(None, (hidden, closed, GUESSED if is_guessed else None)):
        say(f"Note: {note}")
    for sheet in fetcher.sheets.withheld(served)[:1] if found.kind is SourceKind.HTML else ():
        say(
            f"Note: the crawler may not read the style sheet {sheet}, so cells may hold text that "
            "it hides. --source browser leaves that out."
        )
    for column in building.parts_of_more(page, shown)[:1] if picks and not whole else ():
        say(f'"{column}" is a part of a block of facts or of an article. --whole takes all of it.')
    for column in recipe.key:
        say(f'The key is "{column}", by which a later run knows a row that has changed.')
    paging = " and a next page" if page.next else ""
    if total := page.total and stated_total(page.total, shown):
        say(f"The page says that there are {counted(total.rows, 'row')}, which runs will check.")
    say(f"Found {counted(len(rows), 'row')}{paging}, and saved the recipe as {output}.")
    return Exit.COMPLETE


def _checked(found: Source, fetcher: Fetcher, *, is_suggested: bool) -> tuple[Source, str | None]:
    """Checks a list on its second page, and tries it. Returns any doubt that is left too."""
    page, first = found.page, found.document
    url = building.second_page_address(page, first)
    second = None if url is None else fetcher.try_link(url, first, page.encoding)
    if second is not None:
        page, news = building.checked_on_second_page(page, first, second, choices_of(page))
        found = replace(found, page=page, reason=f"{found.reason} {news or ''}".strip())
    if found.live is None or (tried := building.list_to_try(page, first, found.live)) is None:
        return found, None
    recipe = blank_recipe(tried.live.url)
    trial = with_engine(partial(building.try_list, recipe, tried.on_screen, tried.live, fetcher))
    better, doubt = building.verdict_on(tried, trial, second)
    found = found if better is None else replace(better, start=better.start or found.start)
    return building.with_late_columns(found, trial) if is_suggested else found, doubt


def _data_source(served: Document, picks: Sequence[_Pick], *, single: bool) -> Source:
    if picks:
        raise WrongInput(f"{served.url} is data, not a page: leave out --pick to take all of it.")
    for page in building.suggest_pages(None, served, single=single):
        if not (single and page.is_list):
            reason = f"Reads the address as {served.format.upper()}."
            return Source(SourceKind.REQUEST, page, served, reason)
    raise RowpickError(f"{served.url} holds no values.")


def _html_source(
    fetcher: Fetcher, served: Document, picks: Sequence[_Pick], source: str, *, single: bool
) -> Source:
    needs_look = source == "browser" or (source == "cheapest" and building.has_scripts(served))
    observed = _observed(fetcher, served, picks, source == "browser") if needs_look else None
    if observed is None and not picks and not single and building.may_be_framed(served):
        if framed := building.framed_page(served):
            url, inner = framed
            found = _html_source(Fetcher(blank_recipe(url)), inner, (), source, single=False)
            reason = f"{building.starts_in_frame(url)} {found.reason}"
            return replace(found, start=found.start or url, reason=reason)
        if source == "cheapest" and not needs_look:
            # A frame may show its list only inside this page, or only after its own scripts.
            observed = _observed(fetcher, served, (), is_forced=False)
    found = _page_source(served, observed, picks, single=single)
    is_elsewhere = found.start is not None and found.kind is not SourceKind.REQUEST
    return found if observed is None or is_elsewhere else replace(found, live=observed.live)


def _page_source(
    served: Document, observed: ObservedPage | None, picks: Sequence[_Pick], *, single: bool
) -> Source:
    live, html = (observed.live, observed.served) if observed else (None, served)
    suggested = () if picks else building.suggest_pages(live, html, single=single)
    page = next((each for each in suggested if each.is_list != single), None)
    shown = live or served
    page = page or building.page_for_clicks(_clicks_in(shown, picks), live, html, single=single)
    if not page.has_columns and page.next is None:
        # A page whose only table is one of facts is about one item.
        page = next(
            (each for each in building.suggest_pages(live, html, single=True) if each.pairs), page
        )
    if not page.has_columns and page.next is None:
        lacks = "no values that name themselves" if single else "no list and no next link"
        if has_closed_components(shown):
            raise RowpickError(f"{shown.url} has {lacks}. {CLOSED}")
        raise RowpickError(f"{shown.url} has {lacks}: say what you want with --pick.")
    if observed is None or not page.uses_browser:
        also = ", which has all these rows" if observed else ""
        return Source(SourceKind.HTML, page, served, f"Reads the HTML as the site sends it{also}.")
    if html is None:
        return building.browser_source(page, shown, "you asked for it")
    recipe = blank_recipe(served.url).with_page("list", page)
    in_frame = None if picks else building.at_frames_address(recipe, page, shown)
    return in_frame or building.choose_source(recipe, "list", observed)


def _clicks_in(document: Document, picks: Sequence[_Pick]) -> dict[str, list[TreeNode]]:
    clicks: dict[str, list[TreeNode]] = {}
    for name, xpath in picks:
        matches = [node for node in select(xpath, document) if not isinstance(node, Data)]
        if not matches:
            raise WrongInput(f'"{xpath}" matches nothing in the page.')
        if len(matches) > 1:
            raise WrongInput(f'"{xpath}" matches {len(matches):,} things, and a pick is one click.')
        clicks.setdefault(name, []).append(matches[0])
    return clicks


def _name_and_xpath(pick: str) -> _Pick:
    name, _, xpath = (part.strip() for part in pick.partition("="))
    if not name or not xpath or name.startswith("/"):
        raise WrongInput(f'"{pick}" is not a pick like title=/html/body/main/h1.')
    check_selector(xpath)
    return name, xpath


def _encoding_in_browser(fetcher: Fetcher, served: Document) -> str | None:
    """Returns the encoding that the browser chooses for a page that names none."""
    if served.is_encoding_guessed and served.format == "html":
        with suppress(RowpickError):
            return with_engine(partial(fetcher.render, target=Target(served.url)))[0].encoding
    return None


def _observed(
    fetcher: Fetcher, served: Document, picks: Sequence[_Pick], is_forced: bool
) -> ObservedPage | None:
    """Opens the page in the browser. Returns None where the served HTML has to do."""

    def render(engine: Engine) -> ObservedPage:
        snapshot, captures = fetcher.render(engine, Target(served.url))
        cookies = [each.value for each in engine.changed_cookies()]
        return ObservedPage(snapshot.document, None if is_forced else served, captures, cookies)

    try:
        observed = with_engine(render)
        # Picks that were taken from the page's source may match nothing once scripts have run.
        _clicks_in(observed.live, picks)
    except RowpickError as error:
        if is_forced:
            raise
        if not isinstance(error, WrongInput) or isinstance(error, NoBrowserError):
            say(f"{error} So the page was read without its scripts.")
        return None
    return observed
