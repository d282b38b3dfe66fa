"""Matching the page on screen with the page as it was served."""

import random
from copy import deepcopy

import pytest

from rowpick.document.html_tree import add_element
from rowpick.document.nodes import text_nodes
from rowpick.document.parsing.html import parse_html
from rowpick.document.selecting.selectors import select
from rowpick.document.tree_matching import TreeMatch


def shop(*items):
    cards = "".join(
        f'<li class="item"><h3>{name}</h3><span class="price">{price}</span>'
        "<button>Buy</button></li>"
        for name, price in items
    )
    return f"<h1>Shop</h1><ul>{cards}</ul>"


SERVED = shop(("Jug", "£5"), ("Mug", "£5"), ("Pot", "£9"))


def served_twin(live_markup, css, index=0, served_markup=SERVED):
    """The served node that a click on this live one stands for, as its position among `css`."""
    live, served = parse_html(live_markup), parse_html(served_markup)
    twin = TreeMatch(live, served).served(select(css, live)[index])
    return None if twin is None else select(css, served).index(twin)


@pytest.mark.parametrize("css", ["h3", ".price", "button"])
def test_an_inserted_row_shifts_nothing(css):
    live = shop(("Advert", "£5"), ("Jug", "£5"), ("Mug", "£5"), ("Pot", "£9"))
    assert [served_twin(live, css, n) for n in range(4)] == [None, 0, 1, 2]


@pytest.mark.parametrize("css", ["h3", ".price", "button"])
def test_sorted_rows_keep_their_own_cells(css):
    live = shop(("Pot", "£9"), ("Mug", "£5"), ("Jug", "£5"))
    assert [served_twin(live, css, n) for n in range(3)] == [2, 1, 0]


def test_a_value_that_a_script_changed_is_not_taken_for_a_neighbours():
    live = shop(("Jug", "£9"), ("Mug", "£5"), ("Pot", "£12"))
    assert [served_twin(live, ".price", n) for n in range(3)] == [None, 1, None]


def test_a_value_that_a_script_filled_in_has_no_twin():
    assert served_twin(SERVED, ".price", 2, shop(("Jug", ""), ("Mug", ""), ("Pot", ""))) is None


def test_a_text_that_a_script_cut_short_is_still_the_same():
    assert served_twin(SERVED.replace("Mug", "Mu…"), "h3", 1) == 1


def test_bare_text_is_matched_by_what_it_says():
    served = parse_html("<p><b>A:</b> one<br><b>B:</b> two</p>")
    live = parse_html("<p>New! <b>A:</b> one<br><b>B:</b> two</p>")
    twins = TreeMatch(live, served)
    found = [twins.served(node) for node in text_nodes(select("p", live)[0])]
    assert [node and node.text for node in found] == [None, " one", " two"]
    assert twins.live(found[2]).text == " two"


@pytest.mark.parametrize("seed", range(60))
def test_whatever_scripts_rearrange_a_cell_is_matched_with_itself(seed):
    chance = random.Random(seed)
    items = [(f"Item {n}", f"£{chance.randint(1, 3)}") for n in range(chance.randint(2, 12))]
    served = parse_html(shop(*items))
    live = deepcopy(served)
    pairs = list(
        zip(live.iter("h3", "span", "button"), served.iter("h3", "span", "button"), strict=True)
    )
    for number in range(chance.randint(1, 5)):
        target = chance.choice(list(live.iter("ul", "li", "h3", "span")))
        parent = target.getparent()
        match chance.choice(["banner", "wrap", "class", "move"]):
            case "banner":
                banner = add_element(parent, target.tag, {"class": target.get("class", "")})
                banner.text = f"Offer {number}"
                target.addprevious(banner)
            case "wrap":
                wrapper = add_element(parent, "div", {})
                target.addprevious(wrapper)
                wrapper.append(target)
            case "class":
                target.set("class", f"{target.get('class', '')} is-ready")
            case "move":
                parent.insert(0, target)
    twins = TreeMatch(live, served)
    for on_screen, sent in pairs:
        assert twins.served(on_screen) is sent
        assert twins.live(sent) is on_screen
