"""A field's `click` in runs: values that it reveals, what it opens, and what can go wrong."""

import sqlite3
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.site import reply

LIST = '[pages.list]\nrows = "#list li"\n{}\n[pages.list.fields]\nname = "b"\n'
PHONE = 'phone = { click = "button", select = ".phone" }\n'
OPENS = 'url = { click = "button", follow = "item" }\n[pages.item.fields]\ncode = ".code"\n'


def page(script, markup="", rows=5):
    """`on` handles a click on a row's button, and is given the row's number and the row."""
    helpers = f"""const $ = css => document.querySelector(css), later = (ms) => new Promise(
      done => setTimeout(done, ms)), get = async url => (await fetch(url)).text(),
      row = n => `<li data-n=${{n}}><b>n${{n}}</b> <span class=phone><button>Show</button></span>`,
      rows = (from, to) => Array.from({{length: to - from}}, (_, n) => row(from + n)).join("");
      let on; $("#list").innerHTML = rows(0, {rows});
      document.addEventListener("click", ({{target}}) => target.matches("li button") &&
        on(+target.closest("li").dataset.n, target.closest("li")));"""
    return f"<!doctype html><ul id=list></ul>{markup}<script>{helpers}{script}</script>"


def number(request):
    return int(parse_qs(urlsplit(request.path).query)["n"][0])


def codes(count, *without):
    return [None if n in without else f"c{n}" for n in range(count)]


def asked(site):
    return [number(each) for each in site.page_requests if each.path.startswith("/code")]


@pytest.fixture(autouse=True)
def code_route(site):
    site["/code"] = lambda request: f"c{number(request)}"


REVEALS = 'on = async (n, li) => li.querySelector(".phone").textContent = await get("/code?n=" + n)'


def test_a_failed_click_costs_its_row_and_alone_is_tried_again(site, runner):
    site["/"] = page(
        REVEALS + ';$("#next").onclick = (e) => { list.innerHTML = rows(3, 6); e.target.remove() }',
        "<button id=next>Next</button>",
        rows=3,
    )
    site["/code?n=1"] = reply("Sorry", status=500)
    got = runner.run_command(LIST.format('next = "#next"') + PHONE, retries=0)
    assert (got.status, got["phone"]) == (1, codes(6, 1))
    assert 'in the row "n1"' in got.said
    del site.routes["/code?n=1"]
    site.requests.clear()
    assert runner.run_command(None, "--retry-failed").complete["phone"] == codes(6)
    assert asked(site) == [1]
    site.requests.clear()
    renamed = LIST.format('next = "#next"') + PHONE.replace("phone =", "tel =")
    assert runner.run_command(renamed, "--offline", retries=0).complete["tel"] == codes(6)
    assert site.requests == []


def test_a_killed_run_does_not_click_again_what_it_has_finished(site, runner):
    site["/"] = page('on = n => window.open("/item?n=" + n)', rows=6)
    site["/item"] = lambda request: f"<p class=code>c{number(request)}"
    runner.write(LIST.format("") + OPENS, delay=0.2)
    process, deadline = runner.start(), time.monotonic() + 60
    while "/item?n=3" not in site.paths and time.monotonic() < deadline:
        time.sleep(0.01)
    process.kill()
    process.wait()
    got = runner.run_command().complete
    assert got["code"] == codes(6)
    assert got["url"] == [f"{site.url}/item?n={n}" for n in range(6)]
    assert [site.paths.count(f"/item?n={n}") for n in range(3)] == [1, 1, 1]


def test_clicks_count_towards_the_page_limit(site, runner):
    site["/"] = page(REVEALS)
    got = runner.run_command(LIST.format("") + PHONE, max_pages=3).complete
    assert (got["phone"], asked(site)) == (codes(5, 2, 3, 4), [0, 1])
    assert "left 3 pages unread" in got.said


def test_an_accordion_that_is_drawn_anew_and_whose_fields_share_the_click(site, runner):
    site["/"] = page(
        """const draw = (open, text) => list.innerHTML = [0, 1, 2, 3].map(n => `<li data-n=${n}>
          <b>n${n}</b><button>More</button>${n == open ? text : ""}`).join("");
        const panel = code => `<p><i class=code>${code}</i><u>7 kg</u>`;
        draw(0, panel("c0"));
        on = async (n, li) => { if (li.querySelector("p")) return draw();
          draw(n, "<p><i class=code>One moment</i>"); await later(300);
          draw(n, n == 2 ? "<p>Nothing is known" : panel(await get("/code?n=" + n))) }"""
    )
    fields = """code = { click = "button", select = ".code" }
    weight = { click = "button", select = "u", type = "number" }"""
    got = runner.run_command(LIST.format("") + fields).complete
    assert (got["code"], got["weight"]) == (codes(4, 2), [7, 7, None, 7])
    assert asked(site) == [1, 3]


def test_a_dialog_that_keeps_its_old_text_is_never_read_for_the_next_row(site, runner):
    site["/"] = page(
        """const shown = ["c0", "c1", "c2", "c2", "c4", null, "c6"];
        on = async n => { box.hidden = false; await later(n == 4 ? 700 : 50);
          if (shown[n]) $(".code").textContent = shown[n] };
        $(".close").onclick = () => box.hidden = true""",
        "<div id=box hidden><a class=close>Fermer</a><p class=code></div>",
        rows=7,
    )
    got = runner.run_command(LIST.format("") + OPENS)
    assert got["code"] == ["c0", "c1", "c2", "c2", "c4", "", "c6"]


def test_pop_ups_that_stay_open_and_look_like_rows_are_not_mixed_up(site, runner):
    site["/"] = page(
        """on = n => document.body.insertAdjacentHTML(
          "beforeend", `<div><b>about n${n}</b><p class=code>c${n}</div>`)""",
        rows=60,
    )
    got = runner.run_command(LIST.format("") + OPENS + 'title = "b"', max_pages=5).complete
    assert got["code"][:4] == codes(4)
    assert got["title"][:4] == [f"about n{n}" for n in range(4)]
    with sqlite3.connect(runner.db) as db:
        sizes = [size for (size,) in db.execute("select length(content) from saved_pages")]
    db.close()
    assert max(sizes[1:]) < 0.7 * sizes[0]


def test_a_route_on_a_later_page_of_a_list_that_forgets_its_place(site, runner):
    site["/"] = page(
        """const show = (at) => { main.innerHTML = ""; list.innerHTML = rows(at, at + 2);
          next.hidden = false; next.disabled = at > 0 };
        next.onclick = () => show(2); onpopstate = () => show(0);
        on = async n => { history.pushState(0, "", "/item/" + n); list.innerHTML = "";
          next.hidden = true; main.innerHTML = "<p class=code>Loading…";
          $(".code").textContent = await get("/code?n=" + n) }""",
        "<button id=next>Next</button><main id=main></main>",
        rows=2,
    )
    got = runner.run_command(LIST.format('next = "#next"') + OPENS).complete
    assert got["code"] == codes(4)
    assert got["url"] == [f"{site.url}/item/{n}" for n in range(4)]


def test_pages_that_a_form_opens_leave_a_longer_list_in_its_place(site, runner):
    site["/"] = page(
        """more.onclick = () => { list.insertAdjacentHTML("beforeend", rows(2, 4)); more.remove() };
        on = n => { form.n.value = n; form.submit() }""",
        "<button id=more>More</button><form id=form method=post action=/item><input name=n></form>",
        rows=2,
    )
    site["/item"] = lambda request: f"<p class=code>c{request.body.decode()[2:]}"
    steps = 'steps = [{ click = "#more", repeat = true }]'
    assert runner.run_command(LIST.format(steps) + OPENS).complete["code"] == codes(4)
    assert site.paths.count("/") == 1


def test_a_dialog_with_a_step_a_link_and_a_click_of_its_own(site, runner):
    site["/"] = page(
        """on = n => { box.innerHTML = `<a class=tab>Facts</a><div></div>`; box.showModal();
          $(".tab").onclick = () => { $("#box div").innerHTML = `<a class=maker href=/maker?n=${n}>
            Maker</a><p class=code><button>Code</button>`;
          $(".code button").onclick = () => $(".code").textContent = "c" + n } }""",
        "<dialog id=box></dialog>",
        rows=3,
    )
    site["/maker"] = lambda request: f"<h1>m{number(request)}</h1>"
    item = """url = { click = "button", follow = "item" }
    [pages.item]
    steps = [{ click = ".tab" }]
    fields.code = { click = ".code button", select = ".code" }
    fields.link = { select = ".maker", attr = "href", follow = "maker" }
    [pages.maker.fields]
    maker = "h1"
    """
    got = runner.run_command(LIST.format("") + item).complete
    assert (got["code"], got["maker"]) == (codes(3), ["m0", "m1", "m2"])
    assert runner.run_command(None, "--offline").complete.rows == got.rows


def test_clicks_in_a_list_that_gives_its_elements_to_other_rows(site, runner):
    site["/"] = page(
        """const known = {}, box = list.parentNode.appendChild(document.createElement("div"));
        box.style = "height: 200px; overflow: auto; overflow-anchor: none"; box.append(list);
        list.style = "height: 600px; margin: 0; box-sizing: border-box";
        const draw = () => { const top = Math.min(Math.floor(box.scrollTop / 50), 7);
          list.style.paddingTop = top * 50 + "px";
          [...list.children].forEach((li, at) => { const n = li.dataset.n = top + at;
            li.style.height = "50px"; li.firstChild.textContent = "n" + n;
            li.lastChild.innerHTML = known[n] ?? "<button>Show</button>" }) };
        box.onscroll = draw; draw();
        on = async n => { known[n] = await get("/code?n=" + n); draw() }"""
    )
    got = runner.run_command(LIST.format("steps = [{ scroll = true }]") + PHONE).complete
    assert (got["name"], got["phone"]) == ([f"n{n}" for n in range(12)], codes(12))


def test_a_row_whose_text_changes_while_the_list_grows_is_updated(site, runner):
    site["/"] = page(
        """let views = 0;
        more.onclick = () => { if (++views < 3) list.insertAdjacentHTML(
            "beforeend", rows(5 * views, 5 * views + 5));
          for (const li of list.children) li.lastChild.textContent = views + " views" }""",
        "<button id=more>More</button>",
    )
    steps = 'steps = [{ click = "#more", repeat = true }]'
    got = runner.run_command(LIST.format(steps) + 'views = ".phone"').complete
    assert got.rows == [{"name": f"n{n}", "views": "3 views"} for n in range(15)]


def test_each_tab_has_its_own_clicks(site, runner):
    site["/"] = page(
        """let tab = 0;
        [...$("nav").children].forEach((each, at) => each.onclick = () => {
          tab = at; list.innerHTML = rows(0, 2 + at) });
        onpopstate = () => { main.innerHTML = ""; tab = 0; list.innerHTML = rows(0, 2) };
        on = n => { history.pushState(0, "", "/item"); list.innerHTML = "";
          main.innerHTML = `<p class=code>c${2 * tab + n}` }""",
        "<nav><button>A</button><button>B</button></nav><main id=main></main>",
        rows=2,
    )
    got = runner.run_command(LIST.format('steps = [{ each = "nav button" }]') + OPENS).complete
    assert got["code"] == codes(5)


def test_nothing_is_bought_confirmed_or_asked_for_against_robots(site, runner):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /code?n=3", type="text/plain")
    site["/"] = page(
        REVEALS.replace("=> li", '=> (n != 2 || confirm("Pay?")) && (li') + ");"
        'list.children[1].querySelector("button").textContent = "Buy now"'
    )
    got = runner.run_command(LIST.format("") + PHONE)
    assert (got.status, got["phone"], asked(site)) == (1, codes(5, 1, 2, 3), [0, 4])
    assert all(words in got.said for words in ("confirmed = true", '"Pay?"', "robots.txt bars"))
    confirmed = PHONE.replace("}", ", confirmed = true }")
    assert runner.run_command(LIST.format("") + confirmed)["phone"] == codes(5, 2, 3)


def test_a_title_that_reads_like_a_command_is_clicked(site, runner):
    site["/"] = page(
        """["Emma", "Send Help", "Kim"].forEach((title, n) => {
          const name = list.children[n].firstChild; name.textContent = title;
          name.onclick = () => name.parentNode.lastChild.textContent = "c" + n })""",
        rows=3,
    )
    fields = PHONE.replace("button", "b")
    assert runner.run_command(LIST.format("") + fields).complete["phone"] == codes(3)


def test_a_placeholder_that_only_a_later_row_shows_is_waited_out(site, runner):
    site["/"] = page(
        """on = async (n, li) => { li.lastChild.textContent = "Wait";
          if (n == 3) await later(900); li.lastChild.textContent = "c" + n }"""
    )
    assert runner.run_command(LIST.format("") + PHONE).complete["phone"] == codes(5)
