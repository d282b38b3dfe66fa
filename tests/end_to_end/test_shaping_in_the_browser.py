"""`max_pages` and `where` on pages that only a browser can read."""

import pytest

from tests.support.growing_lists import growing_list

ITEMS = '[pages.list]\nrows = "article"\nfields.name = "h3"\n'
TABS = """<!doctype html><nav><button>Oak</button><button>Elm</button></nav><ul></ul>
<a href="#" id="next">Next</a><p>8 results</p><script>
const $ = css => document.querySelector(css);
let tree = "Oak", page = 1;
const row = n => `<li><b>${tree} ${page}.${n}</b><button>Show</button><i></i>`;
const draw = () => { $("ul").innerHTML = row(1) + row(2); $("#next").hidden = page === 4 };
$("nav").onclick = ({target}) => { tree = target.textContent; page = 1; draw() };
$("#next").onclick = () => { page++; draw(); return false };
$("ul").onclick = async ({target}) => { const name = target.previousSibling.textContent;
  await fetch("/shown/" + name.slice(-3)); target.nextSibling.textContent = "Of " + name };
draw()</script>"""
PAGED = '[pages.list]\nrows = "li"\nnext = "#next"\ntotal = "p"\nmax_pages = 2\nfields.name = "b"\n'


def items(count):
    return [f"Item {n}" for n in range(count)]


@pytest.mark.parametrize("step", ['click = "button", repeat = true', "scroll = true"])
def test_a_list_that_grows_is_read_for_so_many_batches(site, runner, step):
    site["/"] = growing_list(200, 30, by_button="click" in step)
    body = f"{ITEMS}steps = [{{ {step} }}]\nmax_pages = "
    got = runner.run_command(f"{body}2").complete
    assert got["name"] == items(60)
    assert '"max_pages" limit' in got.said
    assert "Note" not in got.said
    if "click" in step:
        assert runner.run_command(f"{body}1", "--offline").complete["name"] == items(30)
        assert runner.run_command(f"{body}3", "--offline").status == 1


def test_each_choice_has_its_own_first_pages(site, runner):
    site["/"] = TABS
    got = runner.run_command(f'{PAGED}steps = [{{ each = "nav button" }}]').complete
    assert got["name"] == [f"{t} {p}.{n}" for t in ("Oak", "Elm") for p in (1, 2) for n in (1, 2)]


def test_a_row_that_is_left_out_is_not_clicked(site, runner):
    site["/"], site["*"] = TABS, "ok"
    clicked = 'fields.more = { click = "button", select = "i" }\n'
    got = runner.run_command(f'{PAGED}{clicked}where = {{ column = "name", lacks = ".1" }}')
    assert got.complete["more"] == ["Of Oak 1.2", "Of Oak 2.2"]
    shown = [each.path for each in site.requests if "shown" in each.path]
    assert shown == ["/shown/1.2", "/shown/2.2"]
