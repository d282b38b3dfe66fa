import gzip
import json
import random
import time

import pytest

from tests.support.recipes import DETAILS, LIST, WHOLE_SITE
from tests.support.runner import items
from tests.support.site import reply

FACTS = '[pages.any]\nlinks = [{ page = "any" }]\n[pages.any.fields]\nname = "h1"\n'
FACTS += 'text = { info = "link_text" }\ninbound = { info = "inbound" }'
FROM_SITEMAP = (
    '[pages.map]\nlinks = [{{ page = "item", {} }}]\n[pages.item]\nfields = {{ name = "h1" }}'
)


def linking(name, *targets):
    return f"<h1>{name}</h1>" + "".join(
        f'<a href="/{each}">{each} from {name}</a>' for each in targets
    )


def serve_graph(site, graph, rng=None):
    def page(request):
        time.sleep(rng.random() * 0.01 if rng else 0)
        return linking(name := request.path[1:], *graph[name])

    site["*"] = page


@pytest.mark.parametrize("seed", range(6))
def test_rows_and_facts_do_not_depend_on_which_answer_comes_first(site, runner, seed):
    rng = random.Random(seed)
    graph = {str(n): [str(rng.randrange(30)) for _ in range(3)] for n in range(30)}
    depths, texts, order = {"0": 0}, {}, ["0"]
    for name in order:
        for target in (each for each in graph[name] if each != name):
            texts.setdefault(target, f"{target} from {name}")
            if target not in depths and depths[name] < 3:
                depths[target] = depths[name] + 1
                order.append(target)
    serve_graph(site, graph, rng)
    got = runner.run(FACTS, start="/0", concurrency=6, max_depth=3).complete
    assert got["name"] == order
    assert got["text"] == [texts.get(name) for name in order]
    assert got["inbound"] == [
        sum(graph[n].count(name) for n in order if n != name) for name in order
    ]
    assert len(site.paths) == len(order)


def test_depth_first_still_reads_all_within_the_depth_limit(site, runner):
    serve_graph(site, {"s": "ab", "a": "c", "c": "d", "b": "d", "d": "e", "e": "f", "f": ""})
    got = runner.run(WHOLE_SITE, start="/s", order="depth", max_depth=3, concurrency=1)
    assert sorted(got["name"]) == list("abcdes")


def test_most_linked_first(site, runner):
    serve_graph(site, {"s": "abcc", "a": "", "b": "", "c": "bb"})
    runner.run(WHOLE_SITE, start="/s", order="popular", concurrency=1)
    assert site.paths == ["/s", "/c", "/b", "/a"]


def test_redirects_to_one_page_give_one_row_and_a_loop_is_a_note(site, runner):
    site["/"], site["/new"] = linking("home", "old", "older", "ping", "pong"), linking("new")
    site["/old"] = site["/older"] = reply(status=301, Location="/new?utm_source=x")
    site["/ping"], site["/pong"] = (reply(status=302, Location=to) for to in ("/pong", "/ping"))
    got = runner.run(WHOLE_SITE).complete
    assert got["name"] == ["home", "new"]
    assert "redirects more than" in got.said


def test_searches_that_land_on_one_address_keep_their_own_rows(site, runner):
    site["/find"] = lambda r: reply(status=302, Location="/results", Set_Cookie=f"q={r.path[-1]}")
    site["/results"] = lambda request: items(request.headers["Cookie"])
    assert runner.run(LIST, start="/find?{1..3}", concurrency=1)["name"] == ["q=1", "q=2", "q=3"]


def test_a_linked_file_is_left_without_reading_it(site, runner):
    sent = []
    site["/"] = linking("home", "film")
    site["/film"] = lambda _: reply(
        (sent.append(n) or b"\0" * 2**20 for n in range(500)), type="video/mp4"
    )
    assert runner.run(WHOLE_SITE).complete["name"] == ["home"]
    assert len(sent) < 100


def test_a_sitemap_is_filtered_by_date_and_language_and_streams_past_the_size_limit(site, runner):
    other = '<link rel="alternate" href="/de"/>'
    entries = (
        f"<url><loc>/old</loc><lastmod>2020-01</lastmod></url><url><loc>/new</loc>{other}</url>"
    )
    padding = "<url><loc>/old</loc><lastmod>2019</lastmod></url>" * 30_000
    site["/map"] = reply(
        gzip.compress(f"<urlset>{entries}{padding}</urlset>".encode()), type="application/gzip"
    )
    site["*"] = lambda request: linking(request.path)
    body = FROM_SITEMAP.format("changed_since = 2024-01-01, alternates = true")
    assert runner.run(body, start="/map", max_megabytes=1).complete["name"] == ["/new", "/de"]


def test_a_feeds_links_to_another_host_are_explained(site, runner):
    site["/"] = reply(
        "<rss><channel><item><link>http://news.test/1</link></item></channel></rss>",
        type="text/xml",
    )
    got = runner.run(FROM_SITEMAP.format("alternates = false"))
    assert got.status == 1
    assert "news.test" in got.said


def test_a_posted_json_search_is_paged_by_counting(site, runner):
    site["/"] = lambda r: {"hits": list(range(5))[json.loads(r.body)["page"]["from"] :][:2]}
    body = (
        '[pages.api]\nrows = "$.hits[*]"\nnext = { param = "page.from", step = 2 }\nfields = { n '
        '= "$" }'
    )
    start = f'[{{ url = "{site.url}/", json = {{ page = {{ from = 0 }} }} }}]'
    assert runner.run(body, start=start).complete["n"] == [0, 1, 2, 3, 4]


def test_a_last_page_that_repeats_ends_the_chain_though_its_address_is_a_column(site, runner):
    site["*"] = lambda r: items(min(len(r.path), 2), more=f'<a class="next" href="{r.path}x">›</a>')
    body = LIST.replace('name = "."', 'name = ".", at = { info = "url" }')
    assert runner.run(body).complete["name"] == ["1", "2"]


def test_a_followed_list_with_pages_of_its_own_multiplies_its_row(site, runner):
    site["/"] = items('<a href="/a">A</a>', '<a href="/none">B</a>')
    site["/a"], site["/a2"], site["/none"] = '<p>1<p>2</p><a href="/a2">›</a>', "<p>3", "Nothing"
    body = DETAILS.replace(
        'fields = { stock = "p" }', 'rows = "p"\nnext = "a"\nfields = { stock = "." }'
    )
    got = runner.run(body).complete
    assert list(zip(got["name"], got["stock"], strict=True)) == [
        *zip("AAA", "123", strict=True),
        ("B", None),
    ]


def test_tables_with_differing_columns_are_stacked_by_their_headers(site, runner):
    site["/2023"] = "<table><tr><th>Town<th>Sales<tr><td>Ash<td>1</table>"
    site["/2024"] = "<table><tr><th>Region<th>TOWN<th>Sales<tr><td>North<td>Elm<td>2</table>"
    body = (
        '[pages.t]\ntable = "table"\nevery_column = true\nfields = { sales = { column = "Sales", '
        'type = "number" } }'
    )
    assert runner.run(body, start="/{2023..2024}").complete.rows == [
        {"sales": 1, "Town": "Ash", "Region": None},
        {"sales": 2, "Town": "Elm", "Region": "North"},
    ]


def test_a_note_names_the_search_that_it_is_about(site, runner):
    site["/"] = lambda request: items(*["Ash"] * (request.body == b"q=a"))
    start = f'[{{ url = "{site.url}/", form = {{ q = "{{word}}" }} }}]'
    got = runner.run_command(LIST, start=start, top='inputs = { word = ["a", "b"] }').complete
    assert f'no rows. (word "b" at {site.url}/)' in got.said
