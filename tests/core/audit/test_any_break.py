"""Whichever page breaks, and however, the table is right or the run says that it is not."""

import random
from string import ascii_lowercase

import pytest

from rowpick import api
from tests.support.site import reply

NOTICES = ["We will be back soon", "Seite nicht verfügbar", "服务器繁忙", "Ведутся работы"]


class Shop:
    """A small site with markup, addresses and a pager of its own."""

    def __init__(self, rng):
        self.rng = rng
        self.size, self.pages = rng.randint(2, 6), rng.randint(2, 5)
        count = self.size * self.pages - rng.randrange(self.size)
        self.items = [(self.word(), rng.random() < 0.85 and f"£{n + 1}") for n in range(count)]
        self.items[0] = self.items[0][0], "£1"
        self.classes = {
            part: self.word() for part in ("site", "list", "row", "item", "cost", "more")
        }
        self.holder, self.row = rng.choice([("ul", "li"), ("div", "div"), ("section", "article")])
        self.address = rng.choice(["/shop?page={}", "/shop/page/{}/", "/shop-{}.html"]).format
        self.has_numbers, self.has_total, self.has_heading = (rng.random() < 0.5 for _ in range(3))
        extras = [
            "<img class={0}>",
            "<dl class={0}><dt>a<dd>b</dl>",
            "<div class={0}><p>Text</div>",
        ]
        self.extras = "".join(each.format(self.word()) for each in rng.sample(extras, 2))

    def word(self):
        return "".join(self.rng.choices(ascii_lowercase, k=7))

    def framed(self, content):
        return (
            f'<!doctype html><title>Shop</title><header><a href="/">Home</a></header>'
            f'<div class="{self.classes["site"]}">{content}</div><footer>Ltd</footer>'
        )

    def listing(self, number, next_class=None, shift=0):
        first, names = (number - 1) * self.size - shift, self.classes
        rows = "".join(
            f'<{self.row} class="{names["row"]}"><a href="/item/{name}">{name}</a></{self.row}>'
            for name, _ in self.items[first : first + self.size + shift * (number == self.pages)]
        )
        numbers = (f'<a href="{self.address(n)}">{n}</a>' for n in range(1, self.pages + 1))
        onward = (
            f'<a class="{next_class or names["more"]}" href="{self.address(number + 1)}">Next</a>'
        )
        return self.framed(
            "<h1>Our range</h1>" * self.has_heading
            + f"<p id=count>{len(self.items)} items</p>" * self.has_total
            + f'<{self.holder} class="{names["list"]}">{rows}</{self.holder}>'
            + f"<nav>{''.join(numbers) * self.has_numbers}{onward * (number < self.pages)}</nav>"
        )

    def serve(self, site):
        site["/"] = self.framed("<h1>Welcome</h1><p>Come in</p>")
        for number in range(1, self.pages + 1):
            site[self.address(number)] = self.listing(number)
        for name, price in self.items:
            cost = f'<b class="{self.classes["cost"]}">{price}</b>' if price else ""
            inside = f'<div class="{self.classes["item"]}"><h1>{name}</h1>{cost}{self.extras}</div>'
            site[f"/item/{name}"] = self.framed(inside)

    @property
    def recipe(self):
        names = self.classes
        return (
            f'[pages.list]\nrows = ".{names["row"]}"\nnext = ".{names["more"]}"\n'
            + 'total = "#count"\n' * self.has_total
            + 'fields.link = { select = "a", attr = "href", follow = "item" }\n'
            + f'[pages.item]\nfields = {{ name = "h1", price = ".{names["cost"]}" }}'
        )

    def break_a_page(self, site):
        """Returns the page's path."""
        rng, notice = self.rng, self.rng.choice(NOTICES)
        breaks = [
            f"<title>{notice}</title><h1>{notice}</h1>",
            self.framed(f"<h1>{notice}</h1><p>→</p>"),
            f"<form><h1>{notice}</h1><ul><li>Ads</ul><button>OK</button></form>",
            "",
            {"error": notice},
            reply(status=302, Location="/"),
            reply(status=rng.choice([403, 404, 500])),
        ]
        if rng.random() < 0.4:
            path = f"/item/{rng.choice(self.items)[0]}"
            breaks += [self.framed(f"<p>{notice}</p>"), reply(status=302, Location=self.address(1))]
        else:
            path = self.address(number := rng.randint(1, self.pages))
            # With no total and no numbers, these are just what a site shows past its last page.
            if number < self.pages or self.has_total:
                breaks.append(self.framed(f"<p>{notice}</p>"))
            if number > 1 and (number < self.pages or self.has_total or self.has_numbers):
                breaks += [reply(status=302, Location=self.address(1)), self.listing(number - 1)]
            breaks.append(self.listing(number, next_class="renamed"))
            if number == self.pages:
                breaks.append(self.listing(number, shift=rng.randrange(1, self.size)))
        site[path] = rng.choice(breaks)
        return path


@pytest.mark.parametrize("seed", [*range(150), 583])
def test_the_table_is_right_or_the_run_says_that_it_is_not(site, runner, seed):
    shop = Shop(random.Random(seed))
    shop.serve(site)
    runner.write(shop.recipe, shop.address(1), retries=0)
    truth = [
        {"link": f"{site.url}/item/{name}", "name": name, "price": price or None}
        for name, price in shop.items
    ]
    healthy = runner.run()
    assert (healthy.status, healthy.said, healthy.rows) == (0, "", truth)
    if seed % 3:
        runner.db.unlink()

    broken = site.url + shop.break_a_page(site)
    result = api.run(api.load(runner.path), runner.db)
    rows = list(result)
    if rows != truth and result.is_complete:
        # One item's page among many is only a note, which names it.
        unread = {"name": None, "price": None}
        assert rows == [row | unread if row["link"] == broken else row for row in truth]
        assert broken in [problem.url for problem in result.problems]
    assert {row["name"] for row in rows} <= {None, *(row["name"] for row in truth)}
