"""With no click, `recipe new` gives the whole list or says that it may not."""

import pytest

from rowpick import api
from rowpick.crawl.fetcher import blank_recipe
from rowpick_app.browser import with_engine
from rowpick_app.commands import new
from tests.support.deceptive_lists import (
    STALE,
    TEAS,
    asked,
    cards,
    linked,
    page,
    serve,
)

WHOLE = [[name, float(price[1:])] for name, price in TEAS]


@pytest.fixture
def built(qapp, site, runner, capsys, monkeypatch):
    """Gives what `recipe new` says of a page, and the result of running its recipe."""

    def without_delay(recipe):
        return recipe.changed(crawl=recipe.crawl.changed(delay=0))

    def build(route):
        serve(site, route)
        new.new_recipe(f"{site.url}/", (), runner.path, single=False, source="cheapest")
        said = " ".join("".join(capsys.readouterr()).split())
        recipe = without_delay(api.load(runner.path))
        return said, with_engine(lambda engine: api.run(recipe, runner.db, browser=engine))

    monkeypatch.setattr(new, "blank_recipe", lambda url: without_delay(blank_recipe(url)))
    return build


def rows_of(result):
    return [list(row.values())[:2] for row in result]


def postback(request):
    """Blocks of two numbers, where only a class of the site's own marks the present page."""
    at = int(asked(request))
    link = '<a class="{}" href="javascript:go({})">{}</a> '.format
    numbers = (1, 2) if at < 3 else (3, 4)
    pager = "".join(link("k7 z2" if n == at else "k7", n, n) for n in numbers)
    pager = pager + link("k7", 3, "...") if at < 3 else link("k7", 2, "...") + pager
    form = f'<form method="post"><input type="hidden" name="page"><p>{pager}</p></form>'
    return page("go = (n) => { $('input').value = n; $('form').submit() }", form, cards(at))


ARROW = '<button onclick="{}"><svg width="9" height="9"><path d="{}"/></svg></button>'.format
IN_VIEW = "rows().forEach((row) => whenSeen(row, () => fill(row)))"
LISTS = {
    "an inner box that grows": page(
        "box.onscroll = () => box.scrollTop + 450 > box.scrollHeight && setTimeout(grow, 50)",
        box="height: 400px; overflow: auto",
    ),
    "a box with words of no known language, after a button that sorts": page(
        "go.onclick = async () => { await grow(); if (at == 4) go.remove() }",
        """<button onclick="$('ul').append(...rows().reverse())">Trefnu</button>
        <div id="go" class="hand">Rhagor o de</div>""",
    ),
    "arrows without words, and a hidden next button": page(
        "",
        '<button hidden class="next" onclick="turn(4)">Next</button>'
        + ARROW("at > 1 && turn(at - 1)", "M9 0L0 5L9 9")
        + ARROW("at < 4 && turn(at + 1)", "M0 0L9 5L0 9"),
    ),
    "one click and then scrolling": page(
        "go.onclick = async () => { go.remove(); await grow(); whenSeen(end, grow) }",
        '<button id="go">Weitere Tees</button><p id="end">&nbsp;</p>',
    ),
    "numbers in blocks": postback,
    "prices that scripts correct on later pages": STALE,
    "prices that load in view": linked(IN_VIEW, lambda number: "£0.00"),
    "prices that load in view, in a list that grows": page(
        f"{IN_VIEW}; whenSeen(end, async () => {{ await grow(); {IN_VIEW} }})".replace(
            "grow()", "$('ul').insertAdjacentHTML('beforeend', blank(await part(++at)))"
        )
        + "; const blank = (text) => text.replace(/£[\\d.]+/g, '…')",
        '<p id="end">&nbsp;</p>',
        cards(1, "…"),
    ),
}


@pytest.mark.parametrize("kind", LISTS)
def test_the_whole_list_is_read(built, kind):
    said, result = built(LISTS[kind])
    assert rows_of(result) == WHOLE, said
    assert result.is_complete, result.problems
    assert "Note:" not in said
