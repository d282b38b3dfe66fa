"""States of the window, made from real parsed pages with no Qt and no browser."""

import json
from dataclasses import replace

from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Element
from rowpick.document.selecting.selectors import select
from rowpick.recipe.model import PageType, Recipe
from rowpick_ui.building.click_routing import click
from rowpick_ui.building.edits import Edit
from rowpick_ui.state.job_queue import Lag
from rowpick_ui.state.jobs import analyse_screen, make_change
from rowpick_ui.state.window_state import Location, WindowState
from tests.support.pages import each, page_of
from tests.support.recipes import recipe_of

LIST_URL = "http://shop.test/list"
ROWS = each('<li class="tree"><a href="/tree/{name}">{name}</a> <b class="price">£{size}</b></li>')
LIST_PAGE = f"<h1>Trees</h1><ul>{ROWS}</ul>"
TREE_LIST = '[pages.list]\nrows = "li.tree"\nfields = { name = "a", price = ".price" }\n'
TREE_PAGES = """
[pages.list]
rows = "li.tree"
next = "a.next"
fields = { name = "a", link = { select = "a", attr = "href", follow = "tree" } }
[pages.tree]
fields = { stock = "p.stock" }
"""


def tree_page(name):
    return f'<h1>{name}</h1><p class="stock">{len(name)} left</p>'


def new_recipe(url):
    return Recipe.model_construct(start=(url,), pages={"list": PageType()})


def opened(body=None):
    """With a recipe of this body open, or a new one, and no page yet."""
    state = WindowState(new_recipe, is_on_a_page=True)
    return state.with_other_recipe(body and recipe_of(body, LIST_URL))


def snapshot_of(markup, url=LIST_URL, encoding="UTF-8"):
    """What the page's script would report, where the site's scripts have changed nothing."""
    nodes = []

    def describe(element, parent):
        own = len(nodes)
        nodes.append([parent, element.tag, dict(element.attrib)])
        if element.text:
            nodes.append([own, element.text])
        for child in element.iterchildren("*"):
            describe(child, own)
            if child.tail:
                nodes.append([own, child.tail])

    describe(page_of(markup, url).root, -1)
    about = {"id": "main", "url": url, "version": 1, "path": [], "frames": [], "encoding": encoding}
    return Snapshot([f"{json.dumps(about)}\n{json.dumps(nodes, separators=(',', ':'))}"])


def having_read(state, url, markup):
    return state.with_documents({**state.documents, url: page_of(markup, url)})


def analysed(state):
    return replace(state, analysis=analyse_screen(state))


def visiting(state, markup=LIST_PAGE, url=LIST_URL):
    """Once the browser shows this page, the crawler has read it, and it has been analysed."""
    state = state.at(Location(url)).with_snapshot(snapshot_of(markup, url))
    return analysed(having_read(state, url, markup))


def edited(state, edit):
    change = make_change(edit, state)
    return analysed(state.with_work(change.work).with_outcome_of(change))


def clicking(state, css):
    """After a click on the first match."""
    node = select(css, state.snapshot.document)[0]
    assert isinstance(node, Element)
    spot, purpose = state.snapshot.spot_of(node), state.purpose
    return edited(state, Edit(lambda c: click(purpose, state.snapshot, spot, state.selected, c)))


def is_settled(queue):
    """Whether every edit has been made and analysed. The highlights may still be to come."""
    return queue.running is None and not queue.edits and queue.lag <= Lag.HIGHLIGHTS
