"""Edits that choose which pages a recipe reads: its own, the whole site's, or the sitemap's."""

from enum import Enum

from rowpick.errors import WrongInput
from rowpick.recipe.edits import free_name, with_sound_key
from rowpick.recipe.model import LinkRule, PageType, Recipe, Start
from rowpick.recipe.starts import start_origins
from rowpick.web.addresses import is_robots_txt


class Reach(Enum):
    STARTS = "starts"
    """The start addresses, their next pages and what their rows follow."""
    SITE = "site"
    SITEMAP = "sitemap"


def reach_of(recipe: Recipe) -> Reach:
    if _sitemap_starts(recipe):
        return Reach.SITEMAP
    first = recipe.first_page
    leads_to_itself = any(rule.page == first for rule in recipe.pages[first].links)
    return Reach.SITE if leads_to_itself else Reach.STARTS


def reach_rule(recipe: Recipe) -> LinkRule | None:
    """The rule that takes the pages of the site or the sitemap, with its filters."""
    holder = next((start.page for start in _sitemap_starts(recipe)), None) or recipe.first_page
    rules = recipe.pages[holder].links
    return next((rule for rule in rules if rule.page == recipe.first_page), None)


def with_reach(recipe: Recipe, reach: Reach, rule: LinkRule | None = None) -> Recipe:
    """Sets the reach. `rule` names the page type that reads each page; by default, the first does.

    That page type becomes the first, and a list that followed it waits as a spare until the reach
    is `STARTS` again. A page on which none of its columns is found gives no row.
    """
    rule = rule or reach_rule(recipe) or LinkRule(page=recipe.first_page)
    if reach_of(recipe) is not Reach.STARTS:
        recipe = _narrowed(recipe)
    if reach is Reach.STARTS:
        return recipe
    if rule.page not in recipe.pages:
        raise WrongInput(f'"{rule.page}" reads the sitemap itself, so it cannot read its pages.')
    reader = recipe.pages[rule.page].changed(skip_empty=True)
    if reach is Reach.SITE:
        # The pages that its filter leaves out, such as lists, still lead to those that it takes.
        waypoint = free_name("other", recipe.pages)
        rules = (rule, LinkRule(page=waypoint, deny=rule.deny)) if rule.allow else (rule,)
        recipe = recipe.with_page(waypoint, PageType(links=rules)) if rule.allow else recipe
        reader = reader.changed(links=(*reader.links, *rules))
    recipe = _with_first(recipe.with_page(rule.page, reader), rule.page)
    if reach is Reach.SITE:
        return recipe
    name = free_name("sitemap", recipe.pages)
    origins = sorted(start_origins(recipe))
    starts = (Start(url=f"{origin}/robots.txt", page=name) for origin in origins)
    return recipe.with_page(name, PageType(links=(rule,))).changed(start=(*recipe.start, *starts))


def _sitemap_starts(recipe: Recipe) -> list[Start]:
    tables = [each for each in recipe.start if isinstance(each, Start) and is_robots_txt(each.url)]
    found = [each for each in tables if each.page not in (None, recipe.first_page)]
    return found if len(found) < len(recipe.start) else []


def _narrowed(recipe: Recipe) -> Recipe:
    """Undoes `with_reach`."""
    first, sitemaps = recipe.first_page, _sitemap_starts(recipe)
    rules = recipe.pages[first].links
    waypoints = {rule.page for rule in rules if not recipe.pages[rule.page].has_columns}
    links = tuple(rule for rule in rules if rule.page not in {first, *waypoints})
    recipe = recipe.with_page(first, recipe.pages[first].changed(links=links, skip_empty=False))
    recipe = recipe.changed(start=tuple(entry for entry in recipe.start if entry not in sitemaps))
    added = {*waypoints, *(start.page for start in sitemaps)}
    unused = added - recipe.reached_from(*recipe.start_pages)
    pages = {name: page for name, page in recipe.pages.items() if name not in unused}
    joins = {name: list(recipe.joined_pages(name)) for name in pages}
    leading_here = [name for name in pages if first in joins[name]]
    longest = max(leading_here, key=lambda name: len(joins[name]))
    return _with_first(recipe.changed(pages=pages), longest)


def _with_first(recipe: Recipe, name: str) -> Recipe:
    return with_sound_key(recipe.changed(pages={name: recipe.pages[name], **recipe.pages}))
