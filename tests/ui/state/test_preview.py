"""The preview has the rows that a run gives."""

import random

import pytest

from rowpick import api
from rowpick.extract.cells.cleanup_and_types import as_text
from tests.support.site import reply
from tests.support.states import analysed, having_read, opened, visiting

RECIPE = """
[pages.regions]
rows = "li"
[pages.regions.fields]
region = "b"
shops = { select = "a.shops", attr = "href", follow = "shops" }
about = { select = "a.about", attr = "href", follow = "about" }
[pages.shops]
table = "table"
every_column = true
fields = { shop = { column = "Shop" }, at = { select = "a", attr = "href", follow = "shop" } }
[pages.shop]
fields = { phone = ".phone" }
[pages.about]
fields = { founded = ".year" }
"""


def shops_page(rng, region, pages):
    """A table of no, one or several shops, whose other columns differ from page to page."""
    extras = rng.sample(["Town", "TOWN", "Region", "Hours"], 1)
    lines = []
    for shop in (f"{region}-{n}" for n in range(rng.choice([0, 1, 3]))):
        pages[f"/shop/{shop}"] = f'<p class="phone">Call {shop}</p>'
        name = rng.choice([shop, *[f'<a href="/shop/{shop}">{shop}</a>'] * 3])
        lines.append(f"<tr><td>{name}" + "".join(f"<td>{each} of {shop}" for each in extras))
    head = "".join(f"<th>{each}" for each in ("Shop", *extras))
    return f"<table><thead><tr>{head}<tbody>{''.join(lines)}</table>"


@pytest.mark.parametrize("seed", range(8))
def test_on_followed_nested_and_failed_pages(site, runner, seed):
    rng, pages, rows = random.Random(seed), {}, []
    for region in ("north", "east", "south", "west", "isles"):
        pages[f"/shops/{region}"] = shops_page(rng, region, pages)
        pages[f"/about/{region}"] = f'<p class="year">{rng.randint(1900, 2000)}</p>'
        kinds = (kind for kind in ("shops", "about") if rng.random() < 0.85)
        links = "".join(f'<a class="{kind}" href="/{kind}/{region}">{kind}</a>' for kind in kinds)
        rows.append(f"<li><b>{region}</b> {links}</li>")
    failing = {"/about/east", *rng.sample(sorted(pages), 3)}
    home = f"<ul>{''.join(rows)}</ul>"
    site.routes |= pages | dict.fromkeys(failing, reply(status=500)) | {"/": home}
    ran = runner.run(RECIPE, retries=0).rows

    state = visiting(opened().with_other_recipe(api.load(runner.path)), home, f"{site.url}/")
    for path in pages.keys() - failing:
        state = having_read(state, site.url + path, pages[path])
    preview = analysed(state).analysis.preview

    assert preview.columns == list(ran[0])
    shown = [[cell or "" for cell in line] for line in preview.lines]
    assert shown == [[as_text(value) for value in row.values()] for row in ran]
    # The preview marks the cells of a page that it lacks, and no others.
    for line in (dict(zip(preview.columns, each, strict=True)) for each in preview.lines):
        for link, column in (("shops", "shop"), ("about", "founded"), ("at", "phone")):
            if line[link] is not None:
                assert (line[column] is None) == (line[link].removeprefix(site.url) in failing)
