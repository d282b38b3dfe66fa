import pytest

from rowpick import api
from rowpick.document.link_header import next_in_link_header
from rowpick.errors import RowpickError
from tests.support.runner import items
from tests.support.site import reply

UNPAGED = '[pages.l]\nrows = "$[*]"\nfields = { n = "$.n" }'
PAGED = f'{UNPAGED}\nnext = {{ header = "Link" }}'


def serve(site, pages):
    def page(request):
        number = int(request.path.partition("=")[2] or 1)
        if "If-None-Match" in request.headers:
            return reply(status=304)
        links = ['</>; rel="first"', *[f"<?at={number + 1}>; rel=next"] * (number < pages)]
        return reply([{"n": 2 * number - 1}, {"n": 2 * number}], Link=links, ETag=f'"{number}"')

    site["/"] = page


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ('</a>; rel="prev", </b>; rel="next"', "/b"),
        ("<b?x=1,2;y=3>;REL=Next", "/list/b?x=1,2;y=3"),
        ('</a>; title="a=b; rel=next, <c>"; rel=prev, </b>; title="x=y"; rel="last next"', "/b"),
        ('</a>; rel="prev"; rel="next"', None),
        ('</a>; rel="next"; anchor="/other"', None),
        ('</a>; rel="nextish", nonsense', None),
        ("", None),
    ],
)
def test_the_header_is_read_by_the_standard(header, path):
    assert next_in_link_header(header, "http://a.test/list/") == (path and f"http://a.test{path}")


def test_every_page_is_read_live_and_offline_and_when_the_list_has_grown(site, runner):
    serve(site, 2)
    assert runner.run(PAGED).complete["n"] == [1, 2, 3, 4]
    assert runner.run_command(None, "--offline").complete["n"] == [1, 2, 3, 4]
    serve(site, 3)
    assert runner.run().complete["n"] == [1, 2, 3, 4, 5, 6]


def test_a_recipe_that_does_not_page_is_told_that_the_list_goes_on(site, runner):
    serve(site, 2)
    assert "Link header" in runner.run(UNPAGED).said


def test_a_new_recipe_pages_data_and_html_by_it(site, runner):
    serve(site, 3)
    assert runner.command("new", site.url, "-o", "r.toml").status == 0
    assert api.load(runner.path).pages["list"].is_paged_by_header
    runner.path.unlink()
    site["/h"] = reply(items(*(f"<b>Jug {n}</b>" for n in range(9))), Link="</h2>; rel=next")
    assert "next page" in runner.command("new", f"{site.url}/h", "-o", "r.toml").said


def test_an_address_in_raw_utf_8_is_followed(site, runner):
    site["/"] = reply([{"n": 1}], Link="</Köln>; rel=next".encode().decode("latin-1"))
    site["/K%C3%B6ln"] = [{"n": 2}]
    assert runner.run(PAGED).complete["n"] == [1, 2]


def test_a_posted_search_is_posted_again(site, runner):
    serve(site, 2)
    start = f'[{{ url = "{site.url}/", json = {{ q = "jug" }} }}]'
    assert runner.run(PAGED, start=start).complete["n"] == [1, 2, 3, 4]
    assert len({each.body for each in site.page_requests}) == 1


def test_no_other_header_is_taken(runner):
    with pytest.raises(RowpickError, match="is written as"):
        runner.run(f'{UNPAGED}\nnext = {{ header = "X-Next" }}')


def test_nor_is_a_browser_page_paged_by_it(runner):
    with pytest.raises(RowpickError, match="read in the browser"):
        runner.run(f"{PAGED}\nbrowser = true")
