"""A click in each row, made once in the window."""

import json

import pytest

from rowpick_ui.web.injection import OWN_WORLD
from tests.support.site import reply

NAMES = ["Anke", "Bodo", "Carla", "Detlef", "Edda"]
PHONES = [f"030 55{n}-{n * 37}" for n in range(1, 6)]
SHOW = "button.parentNode.innerHTML = `<b class='nummer'>${phone}</b>`"
OPEN = "box.innerHTML = `<h2>Kontakt</h2><p class='nummer'>${phone}</p>`; box.showModal()"
KNOWN = f"{json.dumps(PHONES)}[card.dataset.id - 11]"
ASKED = "(await (await fetch(`/nummer?id=${card.dataset.id}&token=a1`)).json()).tel"


def directory(source, then, caption="Nummer zeigen"):
    cards = "".join(
        f'<li class="karte" data-id="{n}"><h3>{name}</h3><p class="ort">{name}dorf</p>'
        f'<div class="kontakt"><button class="zeigen">{caption}</button></div></li>'
        for n, name in enumerate(NAMES, 11)
    )
    return f"""<!doctype html><html lang="de"><ul>{cards}</ul><dialog id="box"></dialog><script>
      for (const button of document.querySelectorAll(".zeigen")) button.onclick = async () => {{
        const card = button.closest("li"), phone = {source};
        {then};
      }};</script>"""


@pytest.fixture
def start(user, site, tmp_path):
    """Opens a page, with a recipe that has no delay and has picked the names."""

    def open_page(markup, fields='rows = "li.karte"\nfields = { name = "h3" }'):
        site["/"] = markup
        site["/nummer"] = lambda asked: reply({"tel": PHONES[int(asked.path[11:13]) - 11]})
        path = tmp_path / "recipe.toml"
        head = f'start = ["{site.url}/"]\n[crawl]\ndelay = 0\n[pages.list]\n'
        path.write_text(head + fields, "utf-8")
        user.window.open_recipe(path)
        user.settle()

    return open_page


def browse(user):
    """The page's script learns of it with the next look."""
    user.click("Browse")
    page, answers = user.window.browser.page, []

    def is_listening():
        page.runJavaScript("rowpick.passphrase", OWN_WORLD, answers.append)
        return any(answers)

    user.wait_for(is_listening)


def wait_for_trial(user):
    user.wait_to_read("what has appeared")
    user.settle()


def press_in_every_row(user, css=".zeigen"):
    user.pick(css)
    user.click("Press it in every row")
    wait_for_trial(user)


def test_a_reveal_is_previewed_on_a_few_rows_and_run_on_all(user, start):
    start(directory(KNOWN, SHOW))
    press_in_every_row(user)
    user.pick(".nummer")
    assert user.preview["phone"] == [*PHONES[:3], "read in the run", "read in the run"]
    assert user.card("phone").click_line.selector.text.text() == ".zeigen"

    user.pick(".ort", 1)
    user.run()
    places = [f"{name}dorf" for name in NAMES]
    assert user.results(5) == {"name": NAMES, "phone": PHONES, "ort": places}

    user.press(user.card("phone").click_line.remove)
    assert not user.first_page.clicked_fields
    user.use_menu("undo")
    assert user.preview["phone"][:3] == PHONES[:3]


def test_a_dialog_that_was_opened_in_browse_becomes_a_page_type(user, start):
    start(directory(KNOWN, OPEN))
    browse(user)
    user.click_page(".zeigen", 3)
    user.click("Do this for every row")
    wait_for_trial(user)
    user.pick("dialog .nummer")
    assert dict(zip(user.preview["name"], user.preview["phone"], strict=True)) == {
        NAMES[n]: PHONES[n] for n in (0, 1, 3)
    }

    user.click("Back to the list")
    user.wait_for(lambda: user.state.activity is None)
    user.settle()
    user.pick(".ort")
    user.run()
    table = user.results(5)
    assert (table["phone"], table["ort"][4]) == (PHONES, "Eddadorf")


def test_what_stays_open_is_not_previewed_as_the_next_rows(user, start):
    stays = "card.insertAdjacentHTML('afterend', `<p class='nummer'>${phone}</p>`)"
    start(directory(KNOWN, stays))
    press_in_every_row(user)
    user.pick(".nummer")
    shown = zip(user.preview["name"], user.preview["phone"], strict=True)
    assert dict(shown) == dict(zip(NAMES[:3], PHONES[:3], strict=True))


def test_a_pick_on_what_ones_own_click_brought_offers_that_click(user, start):
    start(directory(KNOWN, SHOW))
    browse(user)
    user.click_page(".zeigen")
    user.wait_to_read("You clicked in a row")
    user.use_menu("pick")
    user.pick(".nummer")
    assert [each.text() for each in user.offers] == ["Do this for every row"]
    assert list(user.preview) == ["name"]


def test_an_address_that_the_row_gives_is_asked_for_directly(user, start, site):
    start(directory(ASKED, OPEN))
    press_in_every_row(user)
    user.pick("dialog .nummer")
    assert not any(page.uses_browser for page in user.recipe.pages.values())
    assert "token" not in repr(user.recipe)
    user.run()
    assert user.results(5)["phone"] == PHONES


def test_picks_in_the_list_go_on_after_a_direct_reveal(user, start):
    start(directory(ASKED, SHOW))
    press_in_every_row(user)
    user.pick(".nummer")
    user.pick(".ort", 4)
    assert not user.first_page.uses_browser
    assert user.preview["phone"][:3] == PHONES[:3]
    assert user.preview["ort"][4] == "Eddadorf"


def test_open_each_link_presses_a_card_and_keeps_the_way_through_its_list(user, start, site):
    site["/daten"] = reply([{"name": name} for name in NAMES])
    start(
        f"""<!doctype html><ul id="liste"></ul><button id="next">Next</button><h1 id="seite"></h1>
        <script>fetch("/daten").then((reply) => reply.json()).then((all) => {{
          let first = -3;
          next.onclick = () => {{
            first += 3;
            next.disabled = first > 0;
            const shown = all.slice(first, first + 3);
            liste.innerHTML = shown.map((e) => `<li>${{e.name}}</li>`).join("");
            [...liste.children].forEach((card, n) => card.onclick = () => {{
              history.pushState(null, "", `#/${{first + n}}`);
              seite.textContent = {json.dumps(PHONES)}[first + n];
            }});
          }};
          next.onclick();
        }})</script>""",
        fields="",
    )
    user.wait_to_see("li")
    user.pick("li")
    assert user.recipe.start == (f"{site.url}/daten",)
    user.click("Open each link")
    user.click_page("li")
    wait_for_trial(user)
    user.pick("h1")
    user.run()
    assert list(user.results(5).values())[::2] == [NAMES, PHONES]


def test_a_button_that_deletes_is_not_pressed_without_a_question(user, start, site):
    start(directory(ASKED, SHOW, "Löschen"))
    user.pick(".zeigen")
    with user.answering("Do Not Press It") as asked:
        user.click("Press it in every row")
    user.settle()
    assert "“Löschen” looks as if it buys, deletes or sends" in asked[0]
    assert user.state.activity is None
    assert not any(path.startswith("/nummer") for path in site.paths)


def test_pins_are_rows_and_their_one_file_is_one_request(user, start, site):
    shops = [
        {"titel": n, "tel": p, "x": 40 + 70 * i}
        for i, (n, p) in enumerate(zip(NAMES, PHONES, strict=True))
    ]
    site["/orte"] = reply(shops)
    start(
        """<!doctype html><div id="karte" style="position:relative;height:300px"></div>
        <div id="blase"></div><style>.nadel{position:absolute;padding:9px;background:red}</style>
        <script>fetch("/orte").then((reply) => reply.json()).then((all) => all.forEach((shop) => {
          const pin = karte.appendChild(document.createElement("div"));
          pin.className = "nadel";
          pin.style = `left:${shop.x}px;top:${shop.x / 2}px`;
          const text = `<h3>${shop.titel}</h3><p class=tel>${shop.tel}</p>`;
          pin.onclick = () => blase.innerHTML = text;
        }))</script>""",
        fields="",
    )
    user.wait_to_see(".nadel")
    press_in_every_row(user, ".nadel")
    user.pick("#blase h3")
    user.pick("#blase .tel")
    assert user.recipe.start == (f"{site.url}/orte",)
    assert list(user.preview.values()) == [NAMES, PHONES]
