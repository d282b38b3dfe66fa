"""Grids that draw only what is in view, carousels and web components, with no click."""

import pytest

from tests.support.grids import HEADERS, ROWS, late_components, virtual_grid
from tests.support.pages import TREES

TABLE = '[pages.list]\ntable = "[role=grid]"\n'


def without_a_click(runner):
    made = runner.command("new", runner.site.url, "-o", "r.toml").complete
    runner.path.write_text(runner.path.read_text("utf-8") + "\n[crawl]\ndelay = 0\n", "utf-8")
    return made.said, runner.run_command().complete.rows


def grid_of_divs(counts):
    head = '<div role="row"><b role="columnheader">Tree</b><b role="columnheader">Age</b></div>'
    cells = '<i role="gridcell" aria-colindex="2">{}</i><i role="gridcell" aria-colindex="1">{}</i>'
    rows = [
        f'<div role="row" aria-rowindex="{n + 2}">{cells.format(n, name)}</div>'
        for n, name in enumerate(TREES)
    ]
    return f'<!doctype html><div role="grid" {counts}>{head}{"".join(reversed(rows))}</div>'


@pytest.mark.parametrize("is_numbered", [True, False])
def test_a_virtual_grid_gives_whole_rows_named_by_their_headers(site, runner, is_numbered):
    # One column more is stated than there is to see, as where a grid hides one.
    counts = 'aria-rowcount="41" aria-colcount="13"' * is_numbered
    site["/"] = virtual_grid(is_numbered=is_numbered, counts=counts)
    _, rows = without_a_click(runner)
    assert list(rows[0]) == ["baum", *(f"jahr_{n}" for n in range(1, 12))]
    assert [list(row.values()) for row in rows] == ROWS
    assert runner.run_command(None, "--offline").complete.rows == rows


def test_the_json_behind_a_grid_gives_every_column(site, runner):
    site["/"], site["/rows"] = virtual_grid(url="/rows"), ROWS
    said, rows = without_a_click(runner)
    assert "needs no browser" in said
    assert [list(row.values()) for row in rows] == ROWS


def test_a_served_grid_is_read_in_the_order_of_its_numbers(site, runner):
    site["/"] = grid_of_divs('aria-rowcount="7" aria-colcount="2"')
    wanted = [{"Tree": name, "Age": str(n)} for n, name in enumerate(TREES)]
    assert runner.run(TABLE).complete.rows == wanted


@pytest.mark.parametrize(
    ("counts", "alarm", "narrower"),
    [
        ('aria-rowcount="51"', "ends after 6 rows, but the site says it has 50", "next = false"),
        ('aria-colcount="5"', "says that it has 5", 'fields = { tree = { column = "Tree" } }'),
    ],
)
def test_a_grid_that_gives_less_than_it_states_is_an_alarm(site, runner, counts, alarm, narrower):
    site["/"] = grid_of_divs(counts)
    outcome = runner.run(TABLE)
    assert outcome.status == 1
    assert alarm in outcome.said
    assert len(runner.run(TABLE + narrower).complete.rows) == 6


def test_unmarked_copies_in_a_carousel_that_turns_are_no_rows(site, runner):
    site["/"] = f"""<!doctype html><div style="width: 300px; overflow: hidden">
      <ul style="display: flex"></ul></div><ol style="height: 3000px"></ol><script>
      const track = document.querySelector("ul"), names = {TREES};
      const draw = () => track.innerHTML = [...names, ...names.slice(0, 3)]
        .map(name => `<li style="flex: 0 0 100px">${{name}}`).join("");
      onscroll = () => {{ names.push(names.shift()); draw() }}; draw()</script>"""
    recipe = '[pages.list]\nsteps = [{ scroll = true }]\nrows = "li"\nfields = { name = "." }'
    assert runner.run_command(recipe).complete["name"] == TREES


def test_a_list_in_late_shadow_roots_needs_no_click(site, runner):
    site["/"] = late_components(TREES)
    _, rows = without_a_click(runner)
    assert [next(iter(row.values())) for row in rows] == TREES


def test_a_closed_shadow_root_is_named(site, runner):
    site["/"] = late_components(TREES, "closed")
    outcome = runner.command("new", site.url, "-o", "r.toml")
    assert outcome.status != 0
    assert "closed shadow root" in " ".join(outcome.said.split())


@pytest.mark.parametrize("gap", [0, 40])
def test_tables_without_roles_are_one_grid_only_where_they_touch(site, runner, gap):
    def pane(*columns):
        def table(rows, tag):
            lines = ("".join(f"<{tag} width=90>{row[n]}" for n in columns) for row in rows)
            return f"<table><tr>{'<tr>'.join(lines)}</table>"

        return f"<div>{table([HEADERS], 'th')}{table(ROWS[:5], 'td')}</div>"

    panes = f'<div style="display: flex; gap: {gap}px">{pane(0)}{pane(1, 2)}</div>'
    site["/"] = f"<!doctype html>{panes}"
    outcome = runner.run_command(f"{TABLE}browser = true")
    wanted = [dict(zip(HEADERS, row[:3], strict=False)) for row in ROWS[:5]]
    assert (outcome.rows or []) == ([] if gap else wanted)
