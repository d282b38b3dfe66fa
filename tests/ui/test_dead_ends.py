"""Places where the window could leave the user with no way on, by real clicks."""

import threading

import pytest

from rowpick.building import SourceKind
from rowpick_ui.commands import Command
from tests.support.site import reply

NAMES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Gum", "Hazel", "Oak"]
BOX = '<form><input type="password" name="pw"> <button type="button">Entrar</button></form>'
TREES = """<!doctype html><meta charset="utf-8">%s<h1>Árboles</h1><ul></ul>
<button id="on" onclick="more()">Load more</button><script>
let page = 0;
async function more() {
  const { trees, total } = await (await fetch(`/api?page=${++page}`)).json();
  for (const tree of trees) document.querySelector("ul").innerHTML +=
    `<li class="tree"><b>${tree.name}</b> <i>${tree.name.length} m</i></li>`;
  if (page * 4 >= total) document.querySelector("#on").remove();
}
more();
</script>"""


def rows(names):
    return "".join(f'<li class="tree"><b>{name}</b> <i>{len(name)} m</i></li>' for name in names)


@pytest.fixture
def trees(site):
    def data(request):
        start = 4 * int(request.path.partition("=")[2]) - 4
        return {"trees": [{"name": name} for name in NAMES[start : start + 4]], "total": 8}

    site["/"], site["/api"] = TREES % "", data
    return site


def first_column(user):
    return next(iter(user.preview.values()), [])


def read_from(user, kind):
    user.click(user.panel.source)
    user.choose_from_menu(kind.value)
    user.settle()


@pytest.mark.parametrize("box", [f"<dialog>{BOX}</dialog>", BOX])
def test_a_box_for_a_password_that_nobody_has_used_blocks_no_pick(user, trees, box):
    trees["/"] = TREES % box
    user.open(trees.url)
    user.wait_to_see("li")
    user.wait_for(lambda: user.state.analysis.context.place.screen.live)
    assert "asks for a login" not in user.guidance or box == BOX
    user.pick("li b")
    assert user.recipe.has_columns


@pytest.mark.parametrize("is_data_public", [False, True])
def test_after_a_password_a_pick_goes_on_if_guests_get_the_same_or_the_user_says_so(
    user, trees, is_data_public
):
    trees["/"], data = TREES % BOX, trees.routes["/api"]
    if not is_data_public:
        trees["/api"] = lambda asked: (
            {} if "rowpick" in asked.headers["User-Agent"] else data(asked)
        )
    user.open(trees.url)
    user.click("Browse")
    user.type_on_page("[name=pw]", "wrong")
    user.press("Pick")
    user.pick("li b")
    if not is_data_public:
        user.press("I am not logged in")
    assert user.recipe.has_columns


@pytest.mark.parametrize("has_loaded_all", [False, True])
def test_the_browser_goes_on_where_the_data_did(user, trees, has_loaded_all):
    user.open(trees.url)
    user.pick("li b")
    assert user.first_page.next
    if has_loaded_all:
        user.click("Browse")
        user.click_page("#on")
        user.wait_for(lambda: user.script("!document.querySelector('#on')"))
        user.press("Pick")
    read_from(user, SourceKind.BROWSER)
    user.wait_for(lambda: [e.click for e in user.first_page.steps if e.repeat] == ["#on"])


def test_a_list_that_is_read_only_on_its_first_page_stays_so(user, trees, runner):
    body = f'[pages.list]\nseen_at = "{trees.url}/"\nrows = "$.trees[*]"\nnext = false\n'
    runner.write(body + 'fields = { name = "$.name" }', start="/api?page=1")
    user.window.open_recipe(runner.path)
    user.wait_for(lambda: user.lit_at("li b"))
    read_from(user, SourceKind.BROWSER)
    page = user.first_page
    assert (page.browser, page.next, page.steps) == (True, False, ()), user.guidance


@pytest.mark.parametrize("link", ['<a rel="next" href="/2">Next</a>', ""])
def test_the_served_html_takes_a_link_for_the_button_or_says_what_it_loses(
    user, site, runner, link
):
    site["/"] = f'<ul>{rows(NAMES[:4])}</ul><button id="on">Load more</button>{link}'
    site["/2"] = f"<ul>{rows(NAMES[4:])}</ul>"
    steps = 'steps = [{ click = "#on", repeat = true }]'
    runner.write(f'[pages.list]\nrows = "li"\n{steps}\nfields = {{ name = "b" }}')
    user.window.open_recipe(runner.path)
    user.wait_to_see("li")
    read_from(user, SourceKind.HTML)
    page = user.first_page
    assert not page.uses_browser
    assert bool(page.next) == bool(link)
    assert ("only the first 4 rows" in user.guidance) == (not link)


def test_a_new_recipe_on_the_same_site_starts_from_nothing_old(user, trees):
    user.open(trees.url)
    user.pick("li b")
    with user.answering("Don"):
        user.window.commands[Command.NEW].trigger()
    assert first_column(user) == []
    trees["/"] = f"<h1>Árboles</h1><ul>{rows(NAMES[4:])}</ul>"
    user.open(trees.url)
    user.pick("li b")
    assert first_column(user) == NAMES[4:]
    assert not user.recipe.uses_browser


def test_a_page_that_a_link_from_another_site_leads_to_can_be_picked(user, trees, other_site):
    other_site["/"] = f'<a href="{trees.url}/">Trees</a>'
    user.open(other_site.url)
    user.click("Browse")
    user.click_page("a")
    user.wait_for(lambda: user.state.snapshot and user.state.snapshot.url == f"{trees.url}/")
    user.press("Pick")
    user.pick("li b")
    assert first_column(user) == NAMES[:4]


ROUTED = """<!doctype html><main></main><script>
const names = %s;
async function show() {
  await fetch("/wait");
  const page = Number(new URLSearchParams(location.search).get("p") ?? 0);
  document.querySelector("main").innerHTML = location.pathname === "/"
    ? `<ul>${names.slice(page * 4, page * 4 + 4).map((name) =>
        `<li><a href="/tree/${name}">${name}</a></li>`).join("")}</ul>
       <a id="on" href="/?p=${page + 1}">Next</a>`
    : `<h1>${location.pathname.slice(6)}</h1>`;
}
onclick = (event) => {
  event.preventDefault();
  history.pushState(null, "", event.target.href);
  show();
};
onpopstate = show;
show();
</script>"""


@pytest.mark.parametrize("is_item_served", [False, True])
def test_going_back_to_a_list_shows_its_preview(user, site, runner, is_item_served):
    names, may_answer = [f"Tree{number}" for number in range(12)], threading.Event()
    site["*"] = site["/"] = ROUTED % names
    site["/wait"] = lambda _: str(may_answer.wait(30))
    may_answer.set()
    if is_item_served:
        site["*"] = lambda request: f"<h1>{request.path[6:]}</h1>"
    runner.write(
        '[pages.list]\nbrowser = true\nrows = "li"\n'
        'fields = { name = "a", link = { select = "a", attr = "href", follow = "tree" } }\n'
        f'[pages.tree]\nbrowser = {str(not is_item_served).lower()}\nfields = {{ title = "h1" }}'
    )
    user.window.open_recipe(runner.path)
    user.click("Browse")
    for shown in (names[4:8], names[8:]):
        user.click_page("#on")
        user.wait_for(lambda shown=shown: first_column(user) == shown)
    user.click_page("li a")
    user.wait_for(lambda: user.state.analysis.context.page_name == "tree")
    user.wait_to_see("h1")
    assert "one choice" not in user.guidance
    # The address changes at once, and the page only when its data has come.
    may_answer.clear()
    user.script("history.go(-2)")
    user.wait_for(lambda: user.state.url.endswith("=1") and user.state.screen.live)
    user.settle()
    may_answer.set()
    user.wait_for(lambda: first_column(user) == names[4:8])


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('<div id="it" style="height: 200px"></div>', "nothing to take"),
        ('<canvas id="it" width="300" height="200"></canvas>', "drawn"),
        ('<iframe id="it" src="/slow"></iframe>', "frame"),
        ('<iframe id="it" srcdoc="<body>"></iframe>', "nothing to take"),
    ],
)
def test_a_click_that_can_take_nothing_is_answered(user, site, markup, words):
    may_answer = threading.Event()
    site["/"] = f"<!doctype html><ul>{rows(NAMES)}</ul><p></p>"
    site["/slow"] = lambda _: str(may_answer.wait(30))
    user.open(site.url)
    user.pick("li b")
    user.script(f"document.querySelector('p').outerHTML = `{markup}`")
    if "srcdoc" in markup:
        user.wait_for(lambda: user.click_page("#it") or words in user.guidance)
    user.click_page("#it")
    user.wait_to_read(words)
    may_answer.set()
    assert len(user.recipe.columns) == 1


def click_the_middle(user):
    user.click_at(user.window.browser, user.window.browser.rect().center())


def test_clicks_on_blank_space_a_loading_page_and_a_barred_one_are_answered(user, site):
    may_answer = threading.Event()
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /barred", type="text/plain")
    site["/"] = site["/barred"] = "<!doctype html><h1>Trees</h1>"
    site["/slow"] = lambda _: str(may_answer.wait(30))
    user.open(site.url)
    user.point_of("h1")
    click_the_middle(user)
    user.wait_to_read("nothing to take")
    user.type_into(user.window.toolbar.address, f"{site.url}/slow")
    click_the_middle(user)
    user.wait_to_read("still loading")
    may_answer.set()
    user.type_into(user.window.toolbar.address, f"{site.url}/barred")
    user.wait_for(lambda: user.state.failure and user.state.screen.live)
    user.click_page("h1")
    user.wait_to_read("Nothing was picked")


@pytest.mark.parametrize("does_leave", [False, True])
def test_a_click_that_has_to_wait_says_so_and_says_if_the_page_left(user, site, does_leave):
    may_answer = threading.Event()

    def slow_for_the_crawler(request):
        if "rowpick" in request.headers["User-Agent"]:
            may_answer.wait(30)
        return f"<!doctype html><ul>{rows(NAMES)}</ul>"

    site["/"] = slow_for_the_crawler
    user.type_into(user.window.start.address, site.url)
    user.click_page("li b")
    user.wait_to_read("Your click")
    if does_leave:
        user.script("location = '/book/Kim'")
        user.wait_to_read("The page changed")
    may_answer.set()
    user.settle()
    assert (user.recipe is None) == does_leave


def test_a_click_on_a_page_whose_script_does_not_let_go_is_answered(user, site):
    may_answer = threading.Event()
    site["/"], site["/slow"] = f"<ul>{rows(NAMES)}</ul>", lambda _: str(may_answer.wait(30))
    user.open(site.url)
    point = user.point_of("li b")
    hang = "const r = new XMLHttpRequest(); r.open('GET', '/slow', false); r.send()"
    user.window.browser.page.runJavaScript(hang)
    user.wait_for(lambda: "/slow" in site.paths)
    user.click_at(user.window.browser, point)
    user.wait_to_read("busy")
    may_answer.set()
    user.wait_to_read("Added")


def test_a_fault_in_one_edit_does_not_keep_the_next_click_waiting(user, site, qtbot):
    may_fail = threading.Event()
    user.open(site.url)
    with qtbot.captureExceptions() as faults:
        user.bench.intents.edit(lambda _: may_fail.wait(30) / 0, infers=True)
        user.click_page("h3 a")
        user.wait_for(lambda: user.bench.builder.queue.edits)
        may_fail.set()
        user.wait_to_read("Added")
    assert len(faults) == 1
