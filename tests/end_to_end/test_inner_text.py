"""On generated pages, a cell says what the browser's own `innerText` does, however it is read."""

import random

from rowpick import api
from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.recipe.model import PageType, Recipe
from rowpick.sources.style_rules import with_style
from rowpick.web.target import Target
from tests.support.site import reply

PAGES = 25
CLASSES = ["a", "b", "c", "d", "e", "md:f"]
CONDITIONS = [
    *("{}",) * 6,
    "@media (min-width: 768px) {{ {} }}",
    "@media (max-width: 47.9em) {{ {} }}",
    "@media screen and (400px < width <= 1400px) {{ {} }}",
    "@media print, (min-width: 2000px) {{ {} }}",
    "@media not print {{ {} }}",
    "@supports (display: grid) {{ {} }}",
    "@layer base {{ {} }}",
    "@layer top {{ {} }}",
    "/* {} */",
]
DECLARATIONS = [*("display: none", "display: inline") * 3, "visibility: hidden", "color: red"]
DECLARATIONS += ["visibility: visible"]
TELLS = "for (const row of document.querySelectorAll('li')) row.dataset.seen = row.innerText"


def selector(rng):
    one, other = ("." + name.replace(":", "\\:") for name in rng.sample(CLASSES, 2))
    shapes = [one, one, f"span{one}", one + other, f"{one} {other}", f"{one} > b", f"{one} + span"]
    shapes += [f"{one}:not({other})", f"{one} ~ {other}", f"li :nth-child(2){one}", "[hidden]"]
    shapes += [f"{one}:hover", f"{one}::before", f"[data-x='1']{one}", f":where({one})"]
    return rng.choice(shapes)


def sheet(rng):
    def rule():
        body = rng.choice(DECLARATIONS) + " !important" * (rng.random() < 0.15)
        if rng.random() < 0.1:
            return f"li {{ color: blue; {selector(rng).removeprefix('li ')} {{ {body} }} }}"
        return f"{selector(rng)}, {selector(rng)} {{ margin: 0; {body} }}"

    return "\n".join(rng.choice(CONDITIONS).format(rule()) for _ in range(8))


def content(rng, depth=0):
    def element():
        tag, classes = rng.choice(["span", "b"]), " ".join(rng.sample(CLASSES, rng.randint(0, 2)))
        more = rng.choice([*[""] * 9, "hidden", "data-x=1", "style='display:inline'"])
        inner = content(rng, depth + 1) if depth < 2 and rng.random() < 0.4 else ""
        return f' <{tag} class="{classes}" {more}> w{rng.randrange(999)} {inner}</{tag}> '

    return "".join(element() for _ in range(rng.randint(1, 4)))


def test_cells_are_the_browsers_inner_text(site, runner):
    for number in range(PAGES):
        rng = random.Random(number)
        site[f"/{number}.css"] = reply(sheet(rng), type="text/css")
        rows = "".join(f"<li>row {n} {content(rng)}</li>" for n in range(12))
        site[f"/{number}"] = (
            f'<!doctype html><link rel="stylesheet" href="/{number}.css"><style>{sheet(rng)}'
            f"</style><ul>{rows}</ul><script>{TELLS}</script>"
        )
    body = '[pages.l]\nrows = "li"\nbrowser = true\n'
    body += 'fields = { text = ".", seen = { select = ".", attr = "data-seen" } }'
    live = runner.run_command(body, start=f"/{{0..{PAGES - 1}}}")
    seen = [" ".join(each.split()) for each in live["seen"]]
    assert (len(seen), live["text"]) == (12 * PAGES, seen)

    plain, fetcher = [], Fetcher(blank_recipe(site.url).changed(crawl=api.load(runner.path).crawl))
    for number in range(PAGES):
        document = fetcher.read(Target(url := f"{site.url}/{number}"))
        fetcher.add_sheets(document)
        page = with_style(PageType(rows="li", fields={"text": "."}), document)
        recipe = Recipe(start=(url,), pages={"l": page})
        plain += (row["text"] for row in api.extract(recipe, site.routes[f"/{number}"]))
    assert plain == seen
