"""The same clicks give the same recipe in the window and with `recipe new`."""

import json

import pytest
from PySide6.QtWidgets import QAbstractButton

from rowpick import api
from tests.support.site import reply

TEAS = [
    ("Assam", "£4"),
    ("Ceylon", "£6"),
    ("Darjeeling", "£9"),
    ("Keemun", "£5"),
    ("Oolong", "£7"),
    ("Sencha", "£8"),
]
FIRST, LAST = TEAS[:3], TEAS[3:]
FOOTER = f"<footer><p>{'We have sold tea by the harbour for many years. ' * 12}</p></footer>"
CARD = (
    '<li class="{kind}"><h3>{name}</h3><p>Loose leaves of {name}, packed by hand</p>'
    '<span class="price">{price}</span></li>'
)
DRAW = f"""const draw = (teas) => document.querySelector("ul").innerHTML = teas.map((t) =>
  `{CARD.format(kind="tea", name="${t.name}", price="${t.price}")}`).join("");"""


def cards(teas, kind="tea"):
    return "".join(CARD.format(kind=kind, name=name, price=price) for name, price in teas)


def records(teas):
    return [{"name": name, "price": price} for name, price in teas]


def page(teas=(), script="", after=""):
    script = script and f"<script>{script}</script>"
    return f"<!doctype html><title>Teas</title><ul>{cards(teas)}</ul>{after}{FOOTER}{script}"


def adding(markup, to="ul", where="beforeend"):
    return f"document.querySelector('{to}').insertAdjacentHTML('{where}', `{markup}`);"


def embedding(teas, after=""):
    data = f'<script id="teas" type="application/json">{json.dumps(records(teas))}</script>'
    return page((), DRAW + "draw(JSON.parse(teas.text))", after + data)


def changing(css, text):
    return f"document.querySelector('{css}').textContent = '{text}';"


NEXT = '<a rel="next" href="/2">Next</a>'
MORE = f"more.onclick = () => {{ more.remove(); {adding(cards(LAST))} }}"
UNPRICED = json.dumps([{"name": name} for name, _ in TEAS])
SITES = {
    "plain": ("html", {"/": page(TEAS)}),
    "idle script": ("html", {"/": page(TEAS, adding("<p>We use cookies.</p>", "body"))}),
    "next link": ("html", {"/": page(FIRST, after=f"<p>6 results</p>{NEXT}"), "/2": page(LAST)}),
    "linked style": (
        "html",
        {
            "/": page(TEAS, after='<link rel="stylesheet" href="/s.css">').replace(
                "by hand", 'by hand <s class="old">or by machine</s>'
            ),
            "/s.css": reply(".old { display: none }", type="text/css"),
        },
    ),
    "no encoding": ("html", {"/": reply(page(TEAS).encode("cp1252"), type="text/html")}),
    "shortened text": (
        "html",
        {"/": page(TEAS, changing("li:nth-child(3) h3", "Darj…"))},
    ),
    "added rows": ("browser", {"/": page(FIRST, adding(cards(LAST)))}),
    "added rows of another class": ("browser", {"/": page(FIRST, adding(cards(LAST, "new")))}),
    "changed price": (
        "browser",
        {"/": page([*TEAS[:5], ("Sencha", "£80")], changing("li:last-child .price", "£8"))},
    ),
    "written next link": (
        "browser",
        {"/": page(FIRST, adding(NEXT, where="afterend")), "/2": page(LAST)},
    ),
    "load more": ("browser", {"/": page(FIRST, MORE, '<button id="more">Load more</button>')}),
    "browser only": ("browser", {"/": page((), adding(cards(TEAS)))}),
    "embedded": ("embedded", {"/": embedding(TEAS)}),
    "embedded and paged": ("embedded", {"/": embedding(FIRST, NEXT), "/2": embedding(LAST)}),
    "request": (
        "request",
        {
            "/": page((), DRAW + "fetch('/teas').then((r) => r.json()).then(draw)"),
            "/teas": records(TEAS),
        },
    ),
    "data without prices": (
        "browser",
        {
            "/": page(
                (), adding(cards(TEAS)), f'<script type="application/json">{UNPRICED}</script>'
            )
        },
    ),
}
CLICKS = {
    "no click": [],
    "first row": ["li:nth-child(1) h3", "li:nth-child(1) .price"],
    "price first": ["li:nth-child(2) .price", "li:nth-child(2) h3"],
    "last row": ["li:nth-child(6) h3", "li:nth-child(6) .price"],
    "two rows": ["li:nth-child(1) h3", "li:nth-child(5) .price"],
    "one column": ["li:nth-child(2) h3"],
}
CASES = [
    *((kind, "first row") for kind in SITES),
    *((kind, "no click") for kind in ("next link", "added rows", "load more", "request")),
    *(("added rows", clicks) for clicks in ("last row", "two rows", "one column")),
    ("embedded and paged", "no click"),
    ("shortened text", "price first"),
]
OFFERS = ("Use the browser instead", "Read every page", "Read every row")


def build_in_window(user, site, clicks):
    """What the command applies by itself, the window offers."""
    user.open(f"{site.url}/")
    user.wait_to_see("li:nth-child(3)")
    user.wait_for(lambda: user.state.screen.live)
    if "/teas" in site.routes:
        user.wait_for(lambda: user.state.captures)
    for css in clicks:
        user.pick(css)
    if not clicks:
        user.press("Use this list")
    for offer in OFFERS:
        buttons = user.bench.guidance.findChildren(QAbstractButton)
        if any(each.isVisible() and each.text() == offer for each in buttons):
            user.press(offer)
    return user.recipe


def source_of(page):
    if page.uses_browser:
        return "browser"
    return "request" if page.seen_at else "html" if isinstance(page.rows, str) else "embedded"


@pytest.mark.parametrize(("kind", "clicked"), CASES)
def test_both_give_one_recipe_and_the_whole_table(user, site, runner, kind, clicked):
    source, routes = SITES[kind]
    site.routes |= routes
    in_window = build_in_window(user, site, CLICKS[clicked])
    page = in_window.pages[in_window.first_page]

    picks = [
        f"--pick={name}={css}" for name, css in zip(page.fields, CLICKS[clicked], strict=False)
    ]
    assert runner.command("new", f"{site.url}/", *picks, "-o", "r.toml").complete
    by_command = api.load(runner.path)
    assert page == by_command.pages[by_command.first_page]
    assert in_window.start == by_command.start
    assert source_of(page) == source

    runner.path.write_text(runner.path.read_text("utf-8") + "\n[crawl]\ndelay = 0\n", "utf-8")
    rows = runner.run_command().complete.rows
    wanted = [{name} if clicked == "one column" else {name, int(price[1:])} for name, price in TEAS]
    assert [set(row.values()) & each for row, each in zip(rows, wanted, strict=True)] == wanted
