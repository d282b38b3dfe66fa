"""Whole sites, each job at two sizes: crawls, later runs, repair, the API and HTTPS hosts."""

import os
import random
import ssl
import sys
from pathlib import Path
from unittest.mock import patch

import certifi
import trustme

from tests.benchmarks.measuring import RECIPE, Figure, measure, run_recipe
from tests.benchmarks.servers import nginx, slow_hosts
from tests.benchmarks.shops import CARDS, FULL_SPEED, shop
from tests.support.recipes import recipe_text

SIZES = (200, 2000)
_ITEM = '[pages.item]\nfields = { name = "h1", price = ".price", about = ".about" }\n'
BY_LINKS = f'{_ITEM}links = [{{ page = "item" }}]\n'
BY_SITEMAP = f'[pages.sitemap]\nlinks = [{{ page = "item" }}]\n{_ITEM}'
WITH_DETAILS = f"""[pages.list]
rows = "li.card"
next = "a.next"
fields = {{ title = "h3", link = {{ select = "a", attr = "href", follow = "item" }} }}
{_ITEM}"""
_RUN = "from rowpick import api; assert len([*api.run(api.load('r.toml'), 'api.db', fresh=True)])"
_EXTRACT = """
import sys; from pathlib import Path; from rowpick import api
recipe = api.load('r.toml')
for path in Path(sys.argv[1]).glob('item-*'):
    assert api.extract(recipe, path.read_bytes(), page_type='item')
"""


def write_site(folder, url, count):
    """A shop with a sitemap, a paged list, and item pages that have a hundred links each."""
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(count)
    words = ["".join(chance.choices("aeioubdklmnprst", k=3 + n % 7)) for n in range(3000)]
    names = [" ".join(chance.choices(words, k=3)) for _ in range(count)]
    files = [f"item-{n}-{name.replace(' ', '-')}.html" for n, name in enumerate(names)]
    links = [f'<a href="/{folder.name}/{f}">{n}</a>' for f, n in zip(files, names, strict=True)]
    menu = f"<nav><ul><li>{'<li>'.join(links[:60])}</ul></nav>"
    for n, name in enumerate(names):
        related = "<li>".join([links[(n + 1) % count], *chance.sample(links, 39)])
        (folder / files[n]).write_text(
            f"<!doctype html><title>{name}</title>{menu}<main><h1>{name}</h1><span class=price>"
            f"${chance.uniform(1, 900):.2f}</span><p class=about>"
            f"{' '.join(chance.choices(words, k=120))}</p></main><aside><ul><li>{related}</ul>"
        )
    for n, first in enumerate(range(0, count, 20), 1):
        cards = "".join(f"<li class=card><h3>{link}</h3>" for link in links[first : first + 20])
        onward = f'<a class=next href="list-{n + 1}.html">Next</a>' * (first + 20 < count)
        page = f"<!doctype html><title>Shop</title>{menu}<main><ul>{cards}</ul>{onward}</main>"
        (folder / f"list-{n}.html").write_text(page)
    entries = "".join(f"<url><loc>{url}/{folder.name}/{file}</loc></url>" for file in files)
    (folder / "sitemap.xml").write_text(
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    )
    return f"{url}/{folder.name}/{files[0]}"


def whole_sites(folder, _pages):
    with nginx(folder) as url:
        small, large = (dict(_jobs(folder, url, count)) for count in SIZES)
    for work in small:
        yield Figure(
            f"{work}, {SIZES[0]:,} and {SIZES[1]:,} pages", _both(small[work], large[work])
        )


def _jobs(folder, url, count):
    site, root = folder / "site" / str(count), f"{url}/{count}"
    first = write_site(site, url, count)

    def crawl(body, start):
        return run_recipe(folder, recipe_text(body, start, **FULL_SPEED), weighs=True)

    def then(*command, status=0):
        return measure(*command, folder=folder, weighs=True, status=status)

    yield "A whole site by its links, a hundred to a page", crawl(BY_LINKS, first)
    yield "A whole site by its sitemap", crawl(BY_SITEMAP, f"{root}/sitemap.xml")
    yield "A paged list with its rows' pages", crawl(WITH_DETAILS, f"{root}/list-1.html")
    yield "That list through `api.run`", then(sys.executable, "-c", _RUN)
    yield "Its pages through `api.extract`", then(sys.executable, "-c", _EXTRACT, site)
    yield "That list again, checked against the first run", then(*RECIPE, "run", "r.toml")
    yield "That list with `--offline`", then(*RECIPE, "run", "r.toml", "--offline")
    for page in site.glob("item-*"):
        page.write_text(page.read_text().replace("class=price", "class=cost"))
    then(*RECIPE, "run", "r.toml", status=1)
    yield "`recipe repair` after a redesign", then(*RECIPE, "repair", "r.toml", "--yes")


def https_hosts(folder, _pages):
    """The trusted authorities are as many as a system's, since each process has to read them."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*(f"127.0.0.{n + 1}" for n in range(250))).configure_cert(context)
    trusted = folder / "trusted.pem"
    trusted.write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())
    with (
        slow_hosts(250, 0.02, shop(20, 62).encode(), context) as (hosts, _),
        patch.dict(os.environ, SSL_CERT_FILE=str(trusted)),
    ):
        starts = [f"{host}/{{1..4}}" for host in hosts]
        recipes = (recipe_text(CARDS, starts[:count], **FULL_SPEED) for count in (25, 250))
        few, many = (run_recipe(folder, recipe, weighs=True) for recipe in recipes)
    yield Figure("25 and 250 HTTPS hosts, four pages from each", _both(few, many))


def _both(small, large):
    return (
        f"{small.seconds:.1f} and {large.seconds:.1f} s; {small.peak:.0f} and {large.peak:.0f} MB"
    )
