"""A run brings a list's rows into view where values may wait for that, and only there."""

ROWS = "".join(f"<li><b>Tree {n}</b><button>Show</button><i>{{0}}</i>" for n in range(14))
PAGE = "<!doctype html><style>li { height: 500px } .waits i { display: none }</style>"
LIST = '[pages.list]\nbrowser = true\nrows = "li"\nfields.name = "b"\n'


def test_a_column_that_awaits_its_click_is_not_taken_for_one_that_awaits_the_screen(site, runner):
    site["/"] = f"""{PAGE}<ul>{ROWS.format("")}</ul><script>let clicks = 0;
      onclick = (e) => e.target.nextSibling.append(`${{clicks++}} at ${{scrollY}}`)</script>"""
    got = runner.run_command(LIST + 'fields.place = { click = "button", select = "i" }').complete
    assert got["place"] == [f"{n} at 0" for n in range(14)]


def test_values_that_only_a_class_shows_are_read_from_every_screen(site, runner):
    site["/"] = f"""{PAGE}<ul>{ROWS.format("In stock").replace("<li>", "<li class=waits>")}</ul>
      <script>for (const row of document.querySelectorAll("li")) new IntersectionObserver(
        ([seen]) => seen.isIntersecting && row.classList.remove("waits")).observe(row)</script>"""
    got = runner.run_command(LIST + 'fields.stock = "i"').complete
    assert got["stock"] == ["In stock"] * 14
