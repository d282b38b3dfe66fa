"""The step `each` in runs: tabs, toggles and drop-downs, and what can go wrong with them."""

import json
import time
from urllib.parse import parse_qs, urlsplit

from tests.support.site import reply

TOWNS = {"North": ["a", "b"], "South": ["c"], "Empty": [], "Same": ["c"], "Twin": ["c"]}
FIELDS = 'rows = "#list li"\nfields = { name = ".", area = { info = "input.area" } }\n'
BUTTONS = "<nav>" + "".join(f"<button>{name}</button>" for name in TOWNS) + "</nav>"


def page(markup, script):
    helpers = f"""const $ = css => document.querySelector(css), towns = {json.dumps(TOWNS)},
      $$ = css => [...document.querySelectorAll(css)], rows = names => names.map(
      name => `<li>${{name}}`).join(""), load = async name => $("#list").innerHTML =
      rows(await (await fetch("/data?area=" + name)).json());"""
    return f"<!doctype html>{markup}<script>{helpers}{script}</script>"


def recipe(step, more=""):
    return f'[pages.list]\nsteps = [{{ {step}, as = "area" }}]\n{more}\n{FIELDS}'


def asked(request, name, default=None):
    return parse_qs(urlsplit(request.path).query).get(name, [default])[0]


def data(request):
    return reply(json.dumps(TOWNS[asked(request, "area")]), type="application/json")


def pairs(outcome):
    return list(zip(outcome["area"], outcome["name"], strict=True))


def wanted(*without, towns=TOWNS):
    return [(area, name) for area in towns if area not in without for name in towns[area]]


def test_slow_tabs_keep_the_delay_and_their_own_rows_and_are_read_again_offline(site, runner):
    site["/data"] = lambda request: time.sleep(0.7 * ("South" in request.path)) or data(request)
    script = '$("nav").onclick = ({target}) => load(target.textContent); load("North")'
    site["/"] = page(f"{BUTTONS}<ul id=list></ul>", script)
    body = recipe('each = "nav button"')
    assert pairs(runner.run_command(body, delay=0.3).complete) == wanted()
    site.requests.clear()
    renamed = body.replace('as = "area"', 'as = "a"').replace("input.area", "input.a")
    assert pairs(runner.run_command(renamed, "--offline").complete) == wanted()
    assert site.requests == []


def test_a_choice_that_fails_or_is_barred_is_named_and_costs_only_itself(site, runner):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /data?area=Same", type="text/plain")
    site["/data"] = lambda request: reply(status=500) if "South" in request.path else data(request)
    options = "".join(f"<option>{name}" for name in TOWNS)
    markup = f"<select><option>-- Gebiet --{options}<option disabled>West</select><ul id=list></ul>"
    site["/"] = page(markup, '$("select").onchange = ({target}) => load(target.value)')
    outcome = runner.run_command(recipe('each = "select"'))
    assert pairs(outcome) == wanted("South", "Same")
    assert outcome.status == 1
    assert 'area "South"' in outcome.said
    assert "/data?area=Same" not in site.paths
    site["/data"] = data
    assert pairs(runner.run_command(None, "--retry-failed")) == wanted("Same")


def test_toggles_that_add_up_are_each_on_alone_and_count_towards_the_limit(site, runner):
    script = """const draw = () => { const on = $$("button.active").map(b => b.textContent);
        $("#list").innerHTML = rows(on.length ? on.flatMap(name => towns[name]) : ["all"]) };
      $("nav").onclick = ({target}) => { target.classList.toggle("active"); draw() };
      $("button").className = "active"; draw()"""
    site["/"] = page(f"{BUTTONS}<ul id=list></ul>", script)
    outcome = runner.run_command(recipe('each = "nav button"'), max_pages=2)
    assert pairs(outcome) == wanted("Empty", "Same", "Twin")


def test_closed_panes_with_their_own_pagers_and_totals(site, runner):
    towns = {"North": ["a", "b", "c"], "South": ["d", "e", "f", "g", "h"], "Twin": ["a"]}

    def pane(area, number):
        names = towns[area][2 * number - 2 :][:2]
        link = f'<a class="next" href="/?p={number + 1}">Next</a>' * (len(towns[area]) > 2 * number)
        rows = "".join(f"<li>{name}" for name in names)
        return f"<div><p>{len(towns[area])} results</p><ul>{rows}</ul>{link}</div>"

    def panes(request):
        tabs = "".join(f'<button role="tab">{area}</button>' for area in towns)
        shown = "".join(pane(area, int(asked(request, "p", 1))) for area in towns)
        style = "<style>#list > :not(.open) { visibility: hidden; height: 0 }</style>"
        script = """const show = place => $$("button").forEach((tab, own) => {
            tab.ariaSelected = own == place;
            $("#list").children[own].className = own == place ? "open" : "" });
          $$("button").forEach((tab, place) => tab.onclick = () => show(place)); show(0)"""
        return page(f"{style}{tabs}<main id=list>{shown}</main>", script)

    site["/"] = panes
    body = recipe('each = "[role=tab]"', 'next = "a.next"\ntotal = "#list p"')
    assert pairs(runner.run_command(body).complete) == wanted(towns=towns)


def test_a_drawn_drop_down_with_few_options_in_view_and_a_pager_that_keeps_its_place(site, runner):
    script = """let area = "o0", number = 0; const all = Array.from({length: 6}, (_, n) => "o" + n);
      const draw = () => { $("#list").innerHTML = rows([area + "-" + number]);
        $("#more").hidden = number > 0 || area != "o1" };
      $("#more").onclick = () => { number++; draw() };
      $("#box").onmousedown = () => { if ($("#menu")) return $("#menu").remove();
        document.body.insertAdjacentHTML("beforeend", `<div id=menu style="height: 60px;
          overflow: auto; overflow-anchor: none">
          <div style="height: 180px; box-sizing: border-box">`);
        const menu = $("#menu"), inner = menu.children[0];
        (menu.onscroll = () => { const top = Math.floor(menu.scrollTop / 30);
          inner.style.paddingTop = top * 30 + "px"; inner.innerHTML = all.slice(top, top + 3).map(
            name => `<div role=option style="height: 30px">${name}</div>`).join("") })();
        menu.onclick = ({target}) => { area = target.textContent; menu.remove(); draw() } };
      draw()"""
    site["/"] = page("<div id=box>Area</div><ul id=list></ul><button id=more>></button>", script)
    body = recipe('each = "[role=option]", open = "#box"', 'next = "#more"')
    names = ["o0-0", "o1-0", "o1-1", "o2-0", "o3-0", "o4-0", "o5-0"]
    assert pairs(runner.run_command(body).complete) == [(name[:2], name) for name in names]


def test_variants_of_followed_items_of_which_one_has_none(site, runner):
    site["/"] = '<ul><li><a href="/cup">Cup</a><li><a href="/pen">Pen</a></ul>'
    site["/pen"] = "<h1>Pen</h1><p>1</p>"
    prices = {"S": 5, "M": 5, "L": 7}

    def cup(request):
        size = asked(request, "size", "S")
        boxes = "".join(
            f'<input type="radio" name="s" id="{each}" hidden {"checked" * (each == size)} '
            f"onchange=\"location = '?size=' + id\"><label for={each}>{each}</label>"
            for each in prices
        )
        return f"<h1>Cup</h1><p>{prices[size]}</p><form>{boxes}</form>"

    site["/cup"] = cup
    outcome = runner.run_command(
        '[pages.list]\nrows = "li"\nfields.url = { select = "a", attr = "href", follow = "item" }\n'
        '[pages.item]\nsteps = [{ each = "form input", as = "area" }]\n'
        'fields = { name = "p", area = { info = "input.area" } }'
    )
    assert pairs(outcome.complete) == [("S", "5"), ("M", "5"), ("L", "7"), (None, "1")]


def test_tabs_that_are_gone_raise_the_alarm(site, runner):
    site["/"] = page("<ul id=list><li>a</ul>", "")
    outcome = runner.run_command(recipe('each = "nav button"'))
    assert outcome.status == 1
    assert "found nothing to choose" in outcome.said


LONG = {"North": list("abc"), "Empty": [], "Twin": list("abc"), "South": list("xyz")}


def linked(request):
    area, number = asked(request, "a", "North"), int(asked(request, "p", 1))
    tabs = "".join(f'<a class="tab {"on" * (a == area)}" href="/?a={a}">{a}</a>' for a in LONG)
    rows = "".join(f"<li>{name}" for name in LONG[area][2 * number - 2 :][:2])
    onward = f'<a class="next" href="/?a={area}&p=2">Next</a>' * (number == 1 and bool(rows))
    return f"<nav>{tabs}</nav><p>{len(LONG[area])} results</p><ul id=list>{rows}</ul>{onward}"


def test_tabs_that_are_links_survive_a_kill_and_are_held_to_their_totals(site, runner):
    site["/"] = lambda request: linked(request).replace(">z", " hidden>z")
    runner.write(recipe('each = ".tab"', 'next = "a.next"\ntotal = "p"'), delay=0.1)
    process = runner.start()
    while process.poll() is None and "/?a=Twin" not in site.paths:
        time.sleep(0.02)
    process.kill()
    process.wait()
    outcome = runner.run_command(None)
    assert pairs(outcome) == wanted(towns=LONG)[:-1]
    assert outcome.said.count("Alarm") == 1
    assert 'area "South"' in outcome.said


def test_paging_counts_on_from_the_address_that_a_choice_leads_to(site, runner):
    site["/"] = linked
    body = recipe('each = ".tab:not(:nth-child(2))"', 'next = { param = "p", step = 1 }')
    assert pairs(runner.run_command(body, start="/?p=1").complete) == wanted(towns=LONG)
