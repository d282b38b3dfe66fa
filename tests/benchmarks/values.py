"""What a run does with its values: types, data formats, one huge page, and the changes."""

import csv
import json
import random
from datetime import datetime, timedelta
from email.utils import format_datetime
from io import StringIO

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal

from tests.benchmarks.measuring import RECIPE, Figure, measure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import FULL_SPEED
from tests.support.recipes import recipe_text

WORDS = ("oak", "lamp", "blue", "kettle", "große", "linen", "café", "steel", "mug", "wool", "tray")
LOCALES = ("en_US", "en_GB", "de_DE", "fr_FR", "ja_JP")
CARDS = """[pages.list]
rows = "li"
fields = { name = "a", link = { select = "a", attr = "href" }, price = "span" }
"""
TABLE = '[pages.list]\ntable = "table"\n'
RECORDS = """[pages.list]
rows = "$[*]"
fields = { name = "$.name", link = "$.link", price = "$.price", stock = "$.stock" }
"""
FEED = """[pages.list]
rows = "item"
fields = { name = "title", link = "link", added = { select = "pubDate", type = "date" } }
"""
MARKDOWN = '[pages.list]\nrows = "article"\nfields.text = { select = ".", keep = "markdown" }\n'
WHERE = 'where = [{ column = "price", below = 1500 }, { column = "name", lacks = "mug" }]\n'


def items(count, seed=0):
    chance = random.Random(seed)
    for number in range(count):
        yield {
            "name": f"{' '.join(chance.sample(WORDS, 3))} {number}",
            "link": f"https://shop.example/items/{number}",
            "price": chance.randrange(100, 300_000) / 100,
            "stock": chance.randrange(20_000),
            "added": datetime(2005, 1, 1) + timedelta(minutes=chance.randrange(10**7)),
        }


def cards(records):
    card = '<li><a href="{link}">{name}</a> <span>£{price:.2f}</span></li>'
    return f"<!doctype html><ul>{''.join(map(card.format_map, records))}</ul>"


def table(records):
    line = "<tr><td>{name}<td>£{price:.2f}<td>{stock}"
    head = "<!doctype html><table><tr><th>Name<th>Price<th>Stock"
    return f"{head}{''.join(map(line.format_map, records))}</table>"


def json_file(records):
    return json.dumps(list(records), default=str)


def csv_file(records):
    writer = csv.DictWriter(text := StringIO(), list(next(items(1))))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def feed(records):
    entry = "<item><title>{name}</title><link>{link}</link><pubDate>{0}</pubDate></item>"
    entries = (entry.format(format_datetime(each["added"]), **each) for each in records)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{"".join(entries)}</channel></rss>'


def articles(records):
    article = (
        '<article><h2>{name}</h2><p>Since {added}, <a href="{link}">our <b>{name}</b></a> has sold '
        "<em>{stock}</em> times.<ul><li>£{price}<li><code>{stock}</code></ul></article>"
    )
    return f"<!doctype html>{''.join(map(article.format_map, records))}"


def spelled(item, locale):
    """Two numbers and three dates, as a site in this locale writes them. Some rows have none."""
    if item["stock"] % 20 == 0:
        return ["Sold out", "–", "Soon", "n/a", "To be announced"]
    added = item["added"]
    return [
        format_currency(item["price"], "EUR", locale=locale),
        f"{format_decimal(item['stock'], locale=locale)} kg",
        format_date(added, "long", locale=locale),
        format_date(added, "short", locale=locale),
        f"{format_date(added, 'medium', locale=locale)} {added:%H:%M}",
    ]


def typed_recipe(*, or_text):
    columns = [("number", "€"), ("number", "kg"), ("date", ""), ("date", ""), ("date", "")]
    lines = ['[pages.list]\nrows = "li"']
    for place, (kind, unit) in enumerate(columns):
        options = ", or_text = true" + f', unit = "{unit}"' * bool(unit) if or_text else ""
        lines.append(f'fields.c{place} = {{ select = ".c{place}", type = "{kind}"{options} }}')
    return "\n".join(lines)


def write_typed_pages(site, count):
    """Each page has 100 rows, and is in the next of the locales."""
    for number in range(1, count + 1):
        locale, rows = LOCALES[number % len(LOCALES)], []
        for item in items(100, seed=number):
            cells = (f'<p class="c{n}">{text}</p>' for n, text in enumerate(spelled(item, locale)))
            rows.append(f"<li>{''.join(cells)}</li>")
        page = f'<!doctype html><html lang="{locale.replace("_", "-")}"><ul>{"".join(rows)}</ul>'
        (site / f"{number}.html").write_text(f"{page}</html>", "utf-8")


def against_a_tenth(work, small, large):
    times = f"{large.seconds:.1f} against {small.seconds:.1f} s"
    memory = f"{large.peak:.0f} against {small.peak:.0f} MB"
    return Figure(f"{work}, against a tenth", f"{times}; {memory}")


def types(folder, _pages):
    (folder / "site").mkdir()
    write_typed_pages(folder / "site", 400)
    with nginx(folder) as url:
        for or_text in (False, True):
            starts = (f"{url}/{{1..{pages}}}.html" for pages in (40, 400))
            texts = (recipe_text(typed_recipe(or_text=or_text), s, **FULL_SPEED) for s in starts)
            work = "200,000 numbers and dates in five locales" + " with `or_text`" * or_text
            yield against_a_tenth(work, *(run_recipe(folder, each, weighs=True) for each in texts))


def _single_files(folder, works):
    (folder / "site").mkdir()
    with nginx(folder) as url:
        for work, count, name, write, body in works:
            usages = []
            for size in (count // 10, count):
                (folder / "site" / name).write_text(write(items(size)), "utf-8")
                usages.append(run_recipe(folder, recipe_text(body, f"{url}/{name}"), weighs=True))
            yield against_a_tenth(work.format(count), *usages)


def formats(folder, _pages):
    works = [
        ("A JSON file of {:,} rows", 50_000, "a.json", json_file, f'{RECORDS}format = "json"'),
        ("A CSV file of {:,} rows", 50_000, "a.csv", csv_file, f'{RECORDS}format = "csv"'),
        ("A feed of {:,} dated items", 20_000, "a.xml", feed, f'{FEED}format = "xml"'),
        ("{:,} articles as Markdown", 10_000, "a.html", articles, MARKDOWN),
        ("{:,} rows under two conditions", 50_000, "a.html", cards, CARDS + WHERE),
    ]
    return _single_files(folder, works)


def huge_page(folder, _pages):
    works = [
        ("One list of {:,} rows", 200_000, "a.html", cards, CARDS),
        ("One table of {:,} rows", 200_000, "a.html", table, TABLE),
    ]
    return _single_files(folder, works)


def revised(records):
    """A tenth of the prices change, and one row in a hundred goes."""
    for item in records:
        if item["stock"] % 100:
            yield item | {"price": item["price"] + (item["stock"] % 10 == 1)}


def changes(folder, _pages):
    (folder / "site").mkdir()
    served = folder / "site" / "a.html"
    with nginx(folder) as url:
        for how, key in {"with": 'key = ["link"]', "without": ""}.items():
            usages = []
            for size in (5_000, 50_000):
                served.write_text(cards(items(size)), "utf-8")
                run_recipe(folder, recipe_text(CARDS, f"{url}/a.html", key, delay=0))
                served.write_text(cards(revised(items(size))), "utf-8")
                measure(*RECIPE, "run", "r.toml", folder=folder)
                diff = (*RECIPE, "diff", "r.toml", "-o", "changes.csv")
                usages.append(measure(*diff, folder=folder, weighs=True))
            yield against_a_tenth(f"`recipe diff` of 50,000 rows {how} a key", *usages)
