"""The rules of linked style sheets go into the recipe, so that no run has to ask for them."""

import time
import tomllib

import pytest

from tests.support.runner import items
from tests.support.site import reply

LINK = '<link rel="stylesheet" href="/css/all.css">'
SHEET = (
    ".off { display: none } .menu .drawer { display: none } li { color: red }"
    ".sold .buy { display: none } @media (min-width: 700px) { .wide { display: inline } }"
)
WRITTEN = '[pages.l]\nrows = "li"\nnext = "a"\nfields.name = "."'
NAMES = ["Ash tree", "Elm tree", "Fir tree", "Oak tree", "Yew tree"]


def serve(site):
    site["/css/all.css"] = reply(f"@import url(more.css); {SHEET}", type="text/css")
    site["/css/more.css"] = reply(".quiet { clip: rect(0 0 0 0) }", type="text/css")
    first = (f'{name} <i class="off buy">Buy</i>' for name in NAMES[:3])
    site["/"] = LINK + items(*first, more='<a rel="next" href="/2">Next</a>')
    later = 'Oak <i class="off wide">tree</i> <i class="quiet">New</i>'
    site["/2"] = LINK + items(later, '<b class="sold">Yew tree <i class="buy">Buy</i></b>')


def test_later_pages_and_offline_runs_come_out_right_with_no_further_request(site, runner):
    serve(site)
    assert runner.command("new", site.url, "--pick=name=//li[1]", "-o", "r.toml").complete
    text = runner.path.read_text()
    assert "drawer" not in tomllib.loads(text)["pages"]["list"]["style"]
    runner.path.write_text(f"{text}\n[crawl]\ndelay = 0\n")
    site.requests.clear()
    assert runner.run().complete["name"] == NAMES
    assert runner.run_command(None, "--offline").complete["name"] == NAMES
    assert site.paths == ["/", "/2"]


def test_a_sheet_that_robots_txt_bars_is_not_read_but_named(site, runner):
    serve(site)
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /css/", type="text/plain")
    said = runner.command("new", site.url, "-o", "r.toml").complete.said
    assert ("/css/all.css" in said, site.paths) == (True, ["/"])


def test_repair_gives_an_earlier_recipe_its_style(site, runner):
    serve(site)
    assert runner.run(WRITTEN)["name"][0] == "Ash tree Buy"
    assert "hidden text" in runner.command("repair", "r.toml", "--yes").complete.said
    assert runner.run()["name"] == NAMES
    assert "went well" in runner.command("repair", "r.toml", "--yes").said


@pytest.mark.parametrize("flags", [[], ["--pick=photo=//li[1]/div"], ["--source", "browser"]])
def test_backgrounds_that_a_sheet_gives_are_pictures(site, runner, flags):
    def page(numbers, more=""):
        row = '<div class="photo post-{0}"></div><h3><a href="/t/{0}">{1}</a></h3><p>{0} m high'
        return LINK + items(*(row.format(n, NAMES[n]) for n in numbers), more=more)

    rules = (f".post-{n} {{ background: url(../p/{n}.jpg) }}" for n in range(5))
    site["/css/all.css"] = reply("".join(rules), type="text/css")
    site["/"], site["/2"] = page(range(4), '<a rel="next" href="/2">Next</a>'), page([4])
    assert runner.command("new", site.url, *flags, "-o", "r.toml").complete
    rows = runner.run_command().complete.rows
    assert all(f"{site.url}/p/{n}.jpg" in rows[n].values() for n in range(5))


def test_the_browser_waits_for_a_slow_sheet_and_reads_what_a_script_typed(site, runner):
    site["/css/all.css"] = lambda _: time.sleep(0.5) or reply(SHEET, type="text/css")
    typing = (
        "<textarea>old</textarea><script>document.querySelector('textarea').value='Hi'</script>"
    )
    site["/"] = f'{typing}{LINK}<link rel="stylesheet" href="/gone"><p><i class="off">No</i> Mug'
    body = '[pages.i]\nbrowser = true\nfields.name = "p"\n'
    body += 'fields.note = { select = "textarea", take = "value" }'
    assert runner.run_command(body).complete.rows == [{"name": "Mug", "note": "Hi"}]
