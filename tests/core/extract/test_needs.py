"""A page that is built only in part gives what the whole page gives."""

import random
from dataclasses import replace

import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.extract.context import Context
from rowpick.extract.extractor import extract
from rowpick.extract.harvest import harvest_of
from rowpick.extract.partial_parsing import parts_needed
from rowpick.recipe.model import PageType
from tests.support.jumbles import FROM_ROOT, PATHS, css, jumble
from tests.support.recipes import LIST
from tests.support.runner import items


def harvest(page, document):
    """A run builds the whole of a page that gives nothing, to see how that is made."""
    extraction = extract(page, document)
    found = harvest_of(extraction, page, document, Context())
    return replace(found, make=None, label=None) if extraction.is_empty else found


@pytest.mark.parametrize("seed", range(10))
def test_any_recipe_reads_the_same_from_its_parts(seed):
    rng, cut_down = random.Random(seed), 0
    for _ in range(120):
        rows, onward, on_page = (rng.choice([css(rng), rng.choice(FROM_ROOT)]) for _ in range(3))
        own = rng.choice([css(rng), rng.choice(PATHS), (css(rng), rng.choice(PATHS))])
        fields = {"all": ".", "own": {"select": own, "many": True}}
        fields |= {"page": {"select": on_page, "from": "page"}} if rng.random() < 0.3 else {}
        page = PageType(rows=rows, next=rng.choice([onward, None]), fields=fields)
        body, parts = jumble(rng), parts_needed(page)
        whole, part = (parse_document(body, "http://a.test/", parts=each) for each in (None, parts))
        assert harvest(page, part) == harvest(page, whole), page
        cut_down += len(list(part.root.iter())) < len(list(whole.root.iter()))
    assert cut_down > 15


def test_a_large_page_keeps_its_base_and_its_language(site, runner):
    head = '<base href="/shop/"><meta http-equiv="content-language" content="de">'
    site["/"] = head + items('<a href="a">1.200</a>', more=f"<nav>{'<b>Menu</b>' * 5000}</nav>")
    fields = 'size = { select = "a", type = "number" }, url = { select = "a", attr = "href" }'
    got = runner.run(LIST.replace('name = "."', fields)).complete
    assert got.rows == [{"size": 1200, "url": f"{site.url}/shop/a"}]
