"""Choosing the cheapest source whose rows have been compared with those on screen."""

from dataclasses import replace
from functools import partial

from rowpick.building.conversion import for_served_html
from rowpick.building.json_sources import JsonSearch
from rowpick.building.paging import in_browser, with_next_link
from rowpick.building.served_check import needs_no_browser
from rowpick.building.source import ObservedPage, Source, SourceKind
from rowpick.crawl.fetcher import Fetcher
from rowpick.crawl.http.private_addresses import is_public_host
from rowpick.document.nodes import Document
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import count_starts, first_start
from rowpick.sources.captured_requests import as_start, without_tokens
from rowpick.web.addresses import host_of
from rowpick.web.target import Target


def choose_source(recipe: Recipe, page_name: str, observed: ObservedPage) -> Source:
    """Tries the served HTML, JSON inside it and JSON that the page asked for, before the browser.

    The named page type must be right for the live page. This may make a few requests.
    """
    live, served, start = observed.live, observed.served, first_start(recipe)
    page = with_next_link(recipe.pages[page_name], live)
    if page.choice_names:
        return browser_source(page, live, "each choice has to be made there")
    inputs = {name: observed.typed.get(name, value) for name, value in start.inputs.items()}
    # Only a recipe's one start address can give way to another.
    one_search = recipe.changed(inputs={name: each[:1] for name, each in recipe.inputs.items()})
    is_only_start = page_name == start.page_type and count_starts(one_search) == 1
    # A run that reads the data never asks for the page, so this fetcher has none of its cookies.
    is_guarded = is_public_host(host_of((served or live).url))
    fetch = partial(Fetcher(recipe).read, is_guarded=is_guarded, seen_at=live.url)
    search = JsonSearch(page, observed, fetch)

    does_steps = any(not step.brings_more and not step.optional for step in page.steps)
    has_moved = does_steps and is_only_start and start.target.url not in observed.addresses
    # A search that lands on an address with its words in it needs no steps.
    here = Target(live.url)
    new_start = as_start(here, inputs) if has_moved and without_tokens(here) == here else None
    if served is not None and (new_start or not does_steps):
        found = _from_html(page, live, served) or search.in_scripts(served)
        if found is not None:
            return replace(found, start=new_start)
    if is_only_start and (found := search.in_requests(inputs)):
        return found
    return browser_source(page, live, "no simpler source has all these rows")


def browser_source(page: PageType, live: Document, why: str) -> Source:
    reason = f"Reads the page in a browser, since {why}."
    return Source(SourceKind.BROWSER, in_browser(page, live), live, reason)


def _from_html(page: PageType, live: Document, served: Document) -> Source | None:
    as_served = for_served_html(page, live, served)
    if as_served is None or not needs_no_browser(page, live, as_served, served):
        return None
    reason = "Reads the HTML as the site sends it, which has all these rows."
    return Source(SourceKind.HTML, as_served, served, reason)
