"""`recipe new`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rowpick.addresses import host_of, typed_address
from rowpick.browse.driver import Capture
from rowpick.browse.engine import Engine
from rowpick.cookies import Cookie
from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.crawl.http.language import in_language, system_language
from rowpick.crawl.http.private_addresses import is_public_host
from rowpick.document.decoding import codec_of
from rowpick.document.nodes import Attribute, Data, Document, TreeNode, element_of
from rowpick.document.selectors import check_selector, select
from rowpick.document.snapshot import Snapshot
from rowpick.document.twins import Twins
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract.garbling import GUESSED
from rowpick.extract.page import extract
from rowpick.extract.refining import as_text
from rowpick.extract.totals import stated_total
from rowpick.files import check_writable
from rowpick.infer import infer_page, propose_details, propose_lists, with_suggested_types
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import first_start
from rowpick.sources.choice import Seen, Source, SourceKind, cheapest_source, in_browser, paging_of
from rowpick.sources.data_pages import next_in_data, propose_records
from rowpick.sources.styling import with_style
from rowpick.sources.totals import with_total
from rowpick.target import Target
from rowpick.wording import counted
from rowpick_app.engine import NoBrowserError, with_engine
from rowpick_app.saving import save_new_recipe
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table


def new_recipe(
    address: str, picks: Sequence[str], output: Path, *, single: bool, source: str
) -> Exit:
    url = typed_address(address)
    wish = _Wish([_name_and_xpath(pick) for pick in picks], single)
    check_writable(output)
    fetcher = Fetcher(blank_recipe(url))
    served = fetcher.read(Target(url))
    encoding = _encoding_in_browser(fetcher, served)
    if encoding and codec_of(encoding) != served.encoding:
        served = fetcher.read(Target(url), encoding=encoding)
    fetcher.add_sheets(served)
    if served.format != "html":
        found, shown = _from_data(served, wish), served
    elif source == "browser" or (source == "cheapest" and _runs_scripts(served)):
        found, shown = _with_scripts(fetcher, served, wish, is_forced=source == "browser")
    else:
        found, shown = _from_html(served, wish), served
    page = with_style(with_total(with_suggested_types(found.page, shown), shown), shown)
    if found.kind in (SourceKind.HTML, SourceKind.EMBEDDED):
        page = page.changed(encoding=encoding)
    recipe = Recipe(start=(found.start or url,), pages={"list" if page.is_list else "page": page})
    save_new_recipe(in_language(recipe, system_language()), output)

    rows = extract(page, shown).rows
    if rows:
        sample = (
            [as_text(cell.value) for cell in row.cells.values()] for row in rows[:SAMPLE_ROWS]
        )
        show_table(recipe.columns, sample)
    say(found.reason)
    if shown.is_encoding_guessed and page.encoding is None:
        say(f"Note: {GUESSED}")
    for sheet in fetcher.sheets.withheld(served)[:1] if found.kind is SourceKind.HTML else ():
        say(
            f"Note: the crawler may not read the style sheet {sheet}, so cells may hold text that "
            "it hides. --source browser leaves that out."
        )
    paging = " and a next page" if page.next else ""
    if total := page.total and stated_total(page.total, shown):
        say(f"The page says that there are {counted(total.rows, 'row')}, which runs will check.")
    say(f"Found {counted(len(rows), 'row')}{paging}, and saved the recipe as {output}.")
    return Exit.COMPLETE


@dataclass(frozen=True)
class _Wish:
    picks: list[tuple[str, str]]
    single: bool

    def clicks_in(self, document: Document) -> dict[str, list[TreeNode]]:
        clicks: dict[str, list[TreeNode]] = {}
        for name, xpath in self.picks:
            matches = [node for node in select(xpath, document) if not isinstance(node, Data)]
            if not matches:
                raise WrongInput(f'"{xpath}" matches nothing in the page.')
            if len(matches) > 1:
                raise WrongInput(
                    f'"{xpath}" matches {len(matches):,} things, and a pick is one click.'
                )
            clicks.setdefault(name, []).append(matches[0])
        return clicks

    def page_for(self, document: Document, clicks: dict[str, list[TreeNode]]) -> PageType:
        if clicks:
            page = infer_page(document, clicks, single=self.single)
        elif self.single:
            page = PageType(fields=propose_details(document))
        else:
            page = next(iter(propose_lists(document)), PageType())
        if not self.single:
            page = page.changed(next=paging_of(document))
        if not page.fields and page.next is None:
            lacks = "no values that name themselves" if self.single else "no list and no next link"
            raise RowpickError(f"{document.url} has {lacks}: say what you want with --pick.")
        return page


def _name_and_xpath(pick: str) -> tuple[str, str]:
    name, _, xpath = (part.strip() for part in pick.partition("="))
    if not name or not xpath or name.startswith("/"):
        raise WrongInput(f'"{pick}" is not a pick like title=/html/body/main/h1.')
    check_selector(xpath)
    return name, xpath


def _encoding_in_browser(fetcher: Fetcher, served: Document) -> str | None:
    """What the user's eyes would be given, for a page that names none."""
    if served.is_encoding_guessed and served.format == "html":
        with suppress(RowpickError):
            return with_engine(partial(fetcher.render, target=Target(served.url)))[0].encoding
    return None


def _runs_scripts(document: Document) -> bool:
    return any(
        (script.get("src") or (script.text or "").strip())
        and re.search("^$|script|module", script.get("type", ""))
        for script in document.root.iter("script")
    )


def _from_html(served: Document, wish: _Wish) -> Source:
    page = wish.page_for(served, wish.clicks_in(served))
    return Source(SourceKind.HTML, page, "Reads the HTML as the site sends it.")


def _from_data(document: Document, wish: _Wish) -> Source:
    if wish.picks:
        raise WrongInput(f"{document.url} is data, not a page: leave out --pick to take all of it.")
    pages = (page for page in propose_records(document) if not (wish.single and page.is_list))
    if (page := next(pages, None)) is None:
        raise RowpickError(f"{document.url} holds no values.")
    reason = f"Reads the address as {document.format.upper()}."
    return Source(SourceKind.REQUEST, page.changed(next=next_in_data(document)), reason)


def _with_scripts(
    fetcher: Fetcher, served: Document, wish: _Wish, *, is_forced: bool
) -> tuple[Source, Document]:
    """The source, and the document that it reads."""

    def render(engine: Engine) -> tuple[Snapshot, list[Capture], list[Cookie]]:
        return *fetcher.render(engine, Target(served.url)), engine.changed_cookies()

    try:
        snapshot, captures, cookies = with_engine(render)
        live = snapshot.document
        clicks = wish.clicks_in(live)
    except RowpickError as error:
        if is_forced:
            raise
        if not isinstance(error, WrongInput) or isinstance(error, NoBrowserError):
            say(f"{error} So the page was read without its scripts.")
        return _from_html(served, wish), served
    page = wish.page_for(live, clicks)
    if is_forced:
        return in_browser(page, live, "you asked for it"), live
    # A run's own jar would hold the page's cookies only if it had asked for the page.
    plain = Fetcher(blank_recipe(served.url))
    fetch = partial(plain.read, is_guarded=is_public_host(host_of(served.url)), seen_at=live.url)
    seen = Seen(live, served, captures, fetch, [each.value for each in cookies])
    found = cheapest_source(page, seen, as_served=_as_served(live, served, clicks, wish))
    if found.kind is SourceKind.REQUEST and found.start is not None:
        return found, plain.read(
            first_start(Recipe(start=(found.start,), pages={"list": found.page})).target,
            seen_at=found.page.seen_at,
        )
    return found, live if found.kind is SourceKind.BROWSER else served


def _as_served(
    live: Document, served: Document, clicks: dict[str, list[TreeNode]], wish: _Wish
) -> PageType | None:
    """The same clicks on the page before its scripts ran, whose selectors may need to differ."""
    twins = Twins(live.root, served.root)

    def twin(node: TreeNode) -> TreeNode:
        found = twins.served(node.parent if isinstance(node, Attribute) else node)
        if found is None:
            raise RowpickError("It is not there.")
        return Attribute(element_of(found), node.name) if isinstance(node, Attribute) else found

    with suppress(RowpickError):
        return wish.page_for(served, {name: [*map(twin, nodes)] for name, nodes in clicks.items()})
    return None
