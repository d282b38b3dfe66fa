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
from tests.support.site import reply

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
    pager = pager + link("k7", 3, "Nesaf") if at < 3 else link("k7", 2, "Blaenorol") + pager
    form = f'<form method="post"><input type="hidden" name="page"><p>{pager}</p></form>'
    return page("go = (n) => { $('input').value = n; $('form').submit() }", form, cards(at))


NUMBERS = """const draw = () => { pager.innerHTML = [1, 2, 3, 4].map((n) =>
    `<li class="hand ${n == at ? "lit" : ""}" onclick="turn(${n}).then(draw)">${n}`).join("")
    + '<li class="hand next" aria-label="Next" onclick="turn(Math.min(at + 3, 4)).then(draw)">»' };
  draw()"""
ARROW = '<button onclick="{}"><svg width="9" height="9"><path d="{}"/></svg></button>'.format
IN_VIEW = "rows().forEach((row) => whenSeen(row, () => fill(row)))"
LISTS = {
    "an inner box that grows": page(
        "box.onscroll = () => box.scrollTop + 450 > box.scrollHeight && at < 4 && grow()",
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
    "numbers beside an arrow that skips": page(NUMBERS, '<ol id="pager"></ol>'),
    "prices that scripts correct on later pages": STALE,
    "prices that load in view, below a tall picture": linked(
        f"$('h1').style.height = '1200px'; {IN_VIEW}", lambda number: "£0.00"
    ),
    "a button that is built as a row": page(
        """const add = () => { $("ul").insertAdjacentHTML("beforeend",
          '<li class="tea" id="tile"><button id="go">Fler teer</button>');
          go.onclick = async () => { tile.remove(); await grow(); if (at < 4) add() } }; add()"""
    ),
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


def test_nothing_is_pressed_or_sent_that_may_change_something(built, site):
    controls = """<button onclick="fetch('/a')">Add all to cart</button>
      <button onclick="confirm('?') && fetch('/b')">Clirio</button>
      <button onclick="leave()">Gadael</button> <button onclick="ask()">Dileu</button>
      <button onclick="fetch('/c', { method: 'POST' })">Anfon y rhestr</button>
      <form action="/d"><input type="email" name="to"><button>More news</button></form>"""
    script = "leave = () => { location = '/logout' }; ask = () => confirm('?') && fetch('/e')"
    said, result = built(page(script, controls))
    assert set(site.paths) == {"/"}
    assert "Note: The list may go on, since “Anfon y rhestr” was not let through" in said
    assert rows_of(result) == WHOLE[:6]


def test_a_plain_list_with_scripts_stays_plain_and_costs_one_more_page(built, site):
    said, result = built(linked(""))
    assert rows_of(result) == WHOLE
    assert "Reads the HTML" in said
    assert "Note:" not in said
    assert site.paths[:5] == ["/", "/", "/?page=2", "/?page=2", "/"]


def test_a_more_button_whose_request_fails_leaves_a_note(built, site):
    site["/broken"] = reply(status=503)
    said, _ = built(page("", """<button onclick="fetch('/broken')">Mehr Tees</button>"""))
    assert "Note: The list may go on, since “Mehr Tees” asks for" in said


SCROLLED = '[pages.list]\nsteps = [{ scroll = true }]\nrows = ".tea"\nfields = { name = "h3" }\n'
PRICED = '[pages.list]\nbrowser = true\nrows = ".tea"\nfields = { name = "h3", price = ".price" }\n'


def run(runner, body):
    runner.write(body, retries=0)
    return with_engine(lambda engine: api.run(api.load(runner.path), runner.db, browser=engine))


def test_a_button_that_shows_only_where_scrolling_ends_is_an_alarm(qapp, site, runner):
    script = "whenSeen(end, async () => { if (at < 2) await grow(); go.hidden = false })"
    serve(site, page(script, '<p id="end">&nbsp;</p><button id="go" hidden>Mehr Tees</button>'))
    result = run(runner, SCROLLED)
    assert not result.is_complete
    assert 'the site shows a button, "Mehr Tees"' in result.problems[0].message


def test_values_that_fail_to_load_in_view_are_not_stored(qapp, site, runner):
    serve(site, page(IN_VIEW, rows=cards(1, "…")))
    prices = dict(TEAS[:3])
    site["/price"] = lambda request: prices.get(asked(request, "of")) or reply("…", status=503)
    result = run(runner, PRICED)
    assert not result.is_complete
    assert "…" not in [row["price"] for row in result]


def test_a_list_that_keeps_only_its_visible_rows_loses_none_to_being_shown(qapp, site, runner):
    names = [name for name, _ in TEAS]
    script = f"""const watcher = new IntersectionObserver(() => {{}});
      const draw = () => {{ const top = Math.floor(box.scrollTop / 300);
        $("ul").style = `box-sizing: border-box; height: 7200px; padding-top: ${{top * 300}}px`;
        $("ul").innerHTML = {names}.slice(top, top + 6)
          .map((name) => `<li class="tea"><h3>${{name}}</h3>`).join("");
        rows().forEach((row) => watcher.observe(row)) }};
      box.onscroll = draw; draw()"""
    serve(site, page(script, box="height: 700px; overflow: auto; overflow-anchor: none"))
    assert [row["name"] for row in run(runner, SCROLLED)] == names
