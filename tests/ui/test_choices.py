"""Reading every tab, option and variant, by real clicks."""

import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rowpick_app.demo.server import serve
from tests.support.site import reply
from tests.support.user import pause

AREAS = ("Nord", "Süd", "Ost", "West")
TRUTH = [
    (f"{name} {area}", area) for area in AREAS for name in ("Ahorn", "Birke", "Eiche", "Linde")
]
DRAW = """const rows = area => ["Ahorn", "Birke", "Eiche", "Linde"].map((name, place) =>
  `<li class="firm"><b>${name} ${area}</b> <i>Weg ${place + 1}</i></li>`).join("");"""


def run_for(user, rows):
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()
    return user.results(rows)


def test_a_pick_on_a_tab_offers_all_tabs_and_previews_a_few(user, site):
    tabs = "".join(f'<button class="tab">{area}</button>' for area in AREAS)
    panes = "".join(f'<ul id="pane{number}"></ul>' for number in range(len(AREAS)))
    site["/"] = f"""<div class="tabs">{tabs}</div>{panes}<script>{DRAW}
      const tabs = [...document.querySelectorAll(".tab")];
      const show = tab => tabs.forEach((each, number) => {{
        const pane = document.getElementById("pane" + number);
        pane.hidden = !each.classList.toggle("active", each == tab);
        if (each == tab) pane.innerHTML = rows(tab.textContent) }});
      tabs.forEach(tab => tab.onclick = () => show(tab)); show(tabs[0])</script>"""
    user.open(f"{site.url}/#/firms")
    user.pick(".firm b")
    user.wait_for(lambda: "Read all 4 tabs" in [each.text() for each in user.offers])
    user.pick(".tab", 1)
    user.click("Do this for all 4 tabs")
    user.wait_to_read("Tried “Nord”, “Süd” and “Ost”")
    user.wait_for(lambda: user.preview["tab"] == ["Nord"] * 2 + ["Süd"] * 2 + ["Ost"] * 2)
    assert list(zip(*run_for(user, 16).values(), strict=True)) == TRUTH

    user.press(user.panel.steps.rows[0].remove)
    assert not user.recipe.pages[user.recipe.first_page].choice_names
    assert "tab" not in user.recipe.columns


def test_using_a_drop_down_without_markup_for_one_offers_all_its_options(user, site):
    site["/"] = f"""<div class="picker">Nord</div><ul></ul><script>{DRAW}
      const $ = css => document.querySelector(css);
      const show = area => {{ $("ul").innerHTML = rows(area); $(".picker").textContent = area }};
      $(".picker").onclick = () => {{
        const entries = {json.dumps(AREAS)}.map(area => `<p class="entry">${{area}}</p>`);
        document.body.insertAdjacentHTML("beforeend", `<div class="sheet">${{entries.join("")}}`);
        $(".sheet").onclick = ({{target}}) => {{ show(target.textContent); $(".sheet").remove() }};
      }}; show("Nord")</script>"""
    user.open(site.url)
    user.pick(".firm b")
    user.click("Browse")
    # The page's script learns of it with the next look.
    user.wait_for(lambda: user.bench.page.browser.picker.click_passphrase)
    pause(150)
    user.click_page(".picker")
    user.click_page(".entry", 1)
    user.click("Do this for all 4 options")
    user.wait_to_read("A run reads every choice")
    assert list(zip(*run_for(user, 16).values(), strict=True)) == TRUTH


def test_a_select_above_rows_from_data_is_offered_with_one_press(user, site):
    names = ("Ahorn", "Birke", "Eiche", "Linde")
    site["/data"] = lambda request: reply(
        json.dumps([{"name": f"{name} {AREAS[int(request.path[-1])]}"} for name in names]),
        type="application/json",
    )
    options = "".join(f"<option>{area}" for area in AREAS)
    site["/"] = f"""<label>Gebiet <select>{options}</select></label><ul></ul><script>
      const $ = css => document.querySelector(css);
      ($("select").onchange = async () => {{
        const firms = await (await fetch("/data?a=" + $("select").selectedIndex)).json();
        $("ul").innerHTML = firms.map(each => `<li><b>${{each.name}}</b></li>`).join("");
      }})()</script>"""
    user.open(site.url)
    user.pick("li b")
    assert not user.recipe.uses_browser
    user.click("Read all 4 options")
    user.wait_to_read("A run reads every choice")
    user.wait_for(lambda: user.preview["gebiet"] == ["Nord"] * 2 + ["Süd"] * 2 + ["Ost"] * 2)


def test_a_recorded_choice_gives_way_to_all_and_keeps_its_button(user, site):
    options = "".join(f"<option>{area}" for area in AREAS)
    site["/"] = f"""<select name="area">{options}</select><button id="go">Los</button><ul></ul>
      <script>{DRAW} const $ = css => document.querySelector(css);
      $("#go").onclick = () => $("ul").innerHTML = rows($("select").value)</script>"""
    user.open(site.url)
    user.record()
    user.script("document.querySelector('select').focus()")
    user.window.browser.view.setFocus()
    QTest.keyClick(user.window.browser.view.focusProxy(), Qt.Key.Key_Down)
    user.wait_for(lambda: user.window.recording.recorder.actions)
    user.click_page("#go")
    user.point_of(".firm")
    user.press("Stop recording")
    user.click("Do this for all 4 options")
    user.wait_to_read("A run reads every choice")
    user.pick(".firm b")
    user.wait_for(lambda: user.preview["area"] == ["Nord"] * 2 + ["Süd"] * 2 + ["Ost"] * 2)
    assert [step.kind for step in user.state.analysis.context.page.steps][:2] == ["each", "click"]


def test_the_demo_shops_teas_give_a_row_for_each_size(user):
    with serve(0) as shop:
        user.open(f"{shop}teas")
        user.pick("article h3 a")
        user.press("Open each link")
        user.click_page("article h3 a")
        user.wait_to_see(".sizes")
        user.pick(".price")
        user.pick(".sizes label", 1)
        user.click("Do this for all 3 choices")
        user.wait_to_read("A run reads every choice")
        user.wait_for(lambda: user.preview["size"] == ["Small", "Medium", "Large"])
        assert len(set(user.preview["price"])) == 3
