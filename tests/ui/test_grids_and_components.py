"""Picking in a grid that draws only what is in view, and in web components."""

from tests.support.grids import ROWS, late_components, virtual_grid
from tests.support.pages import TREES


def test_a_pinned_cell_and_a_header_are_columns_of_the_same_rows(user, site):
    site["/"] = virtual_grid()
    user.open(site.url)
    user.wait_for(lambda: "jahr_11" in user.preview)
    user.pick(".pinned [role=gridcell]", 5)
    user.pick("[role=columnheader]", 2)
    user.wait_for(lambda: user.preview.get("jahr_2") == [row[2] for row in ROWS[:11]])
    user.run()
    assert user.results(40) == {"baum": [r[0] for r in ROWS], "jahr_2": [r[2] for r in ROWS]}


def test_picking_in_nested_shadow_roots_that_come_late(user, site):
    site["/"] = late_components(TREES)
    user.open(site.url)
    user.pick("tree-list >> b", 1)
    user.pick("tree-list >> tree-size", 1)
    wanted = [TREES, [f"about {len(name)} m" for name in TREES]]
    user.wait_for(lambda: list(user.preview.values()) == wanted)
    user.run()
    assert list(user.results(6).values()) == wanted


def test_a_click_on_a_closed_shadow_root_says_why_nothing_is_picked(user, site):
    site["/"] = late_components(TREES, "closed")
    user.open(site.url)
    user.wait_for(lambda: user.script("document.querySelector('tree-list').offsetHeight"))
    user.pick("tree-list")
    user.wait_to_read("closed shadow root")
