"""A page type's `max_pages` ends each chain, on purpose and so with no alarm."""

import pytest

from rowpick import api
from rowpick.store import database
from rowpick.store.history.changes import Comparison, runs_to_compare
from tests.support.site import reply

LIST = '[pages.list]\nrows = "li"\ntotal = "p"\nfields.name = "."\n'


def listing(request):
    """Each path has five pages of three rows."""
    path, _, number = request.path.partition("?p=")
    number = int(number or 1)
    rows = "".join(f"<li>{path} {number}.{n}" for n in range(3))
    onward = f'<a rel=next href="?p={number + 1}">Next</a>' * (number < 5)
    return f"<ul>{rows}</ul><p>15 results</p>{onward}"


def names(pages, *paths):
    return [f"{path} {p}.{n}" for path in paths for p in range(1, pages + 1) for n in range(3)]


@pytest.mark.parametrize(
    ("way", "start", "pages"),
    [
        ('next = "a"', "/a /b", 2),
        ('next = { param = "p", step = 1 }', "/a?p=1 /b?p=1", 3),
        ("", "/a?p={1..5} /b?p={1..5}", 2),
        ("", "/{a..b}?p={1..5}", 2),
        ("", "/a /b", 1),
    ],
)
def test_each_list_ends_there_and_nothing_more_is_asked(site, runner, way, start, pages):
    site["*"] = listing
    runner.write(f"{LIST}{way}\nmax_pages = {pages}", start)
    result = api.run(api.load(runner.path), runner.db)
    assert ([row["name"] for row in result], result.problems) == (names(pages, "/a", "/b"), [])
    assert len(site.page_requests) == 2 * pages
    assert pages == 1 or '"max_pages" limit' in " ".join(result.receipt)


def test_it_counts_in_each_followed_list(site, runner):
    site["/"], site["*"] = "<li><a href=/a>A</a><li><a href=/b>B</a>", listing
    top = '[pages.top]\nrows = "a"\nfields.url = { select = "@href", follow = "list" }\n'
    got = runner.run(f'{top}{LIST}next = "a"\nmax_pages = 2')
    assert (got["name"], got.said) == (names(2, "/a", "/b"), "")


def test_a_new_limit_loses_no_rows_and_removes_none(site, runner):
    site["*"] = listing
    assert len(runner.run(f'{LIST}next = "a"').complete.rows) == 15
    assert len(runner.run(f'{LIST}next = "a"\nmax_pages = 1').complete.rows) == 3
    with database.reading(runner.db) as db:
        assert list(Comparison(db, *runs_to_compare(db))) == []


@pytest.mark.parametrize("fault", ["repeats", "ends", "fails"])
def test_a_list_that_breaks_within_the_limit_is_still_an_alarm(site, runner, fault):
    site["*"] = listing
    first = "".join(f"<li>/ 1.{n}" for n in range(3))
    site["/?p=2"] = {
        "repeats": f"<ul>{first}</ul><p>15 results</p><a href=?p=3>Next</a>",
        "ends": "<ul><li>a<li>b<li>c</ul><p>15 results</p>",
        "fails": reply(status=500),
    }[fault]
    limit = 3 if fault == "ends" else 2
    assert runner.run(f'{LIST}next = "a"\nmax_pages = {limit}', retries=0).status == 1
