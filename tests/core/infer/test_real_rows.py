"""Rows that only look like facts, buttons or prose."""

import pytest

from rowpick.infer import propose_lists
from tests.support.pages import TREES, clicked, each, page_of, table_of

SENTENCE = "The court held that the hedge stood on the neighbour's land, and ordered it cut back."
ROWS = {
    "a title with a colon": (
        "<div><p>May {size}</p><a href=/{n}><h4>{name}: Size, age and price</h4></a></div>",
        "{name}: Size, age and price",
    ),
    "a card that begins like a button": (
        "<div><a href=/{n}><div>View details</div><h2>{name}</h2><p>£{size}</p></a></div>",
        "{name}",
    ),
    "a bold name after a number": (
        f"<p><a href=/{{n}}.pdf>2100{{n}}</a> <b>{{name}}</b> {SENTENCE * 2} {{n}}</p>",
        "{name}",
    ),
}


@pytest.mark.parametrize(("row", "title"), ROWS.values(), ids=ROWS)
def test_the_titles_are_a_column(row, title):
    document = page_of(f"<main>{each(row)}</main>")
    wanted = [title.format(name=name) for name in TREES]
    assert wanted in table_of(propose_lists(document)[0], document).values()


def test_a_click_on_a_title_with_a_colon_takes_every_row():
    document = page_of(f"<main>{each(ROWS['a title with a colon'][0])}</main>")
    assert len(table_of(clicked(document, title="//h4"), document)["title"]) == len(TREES)
