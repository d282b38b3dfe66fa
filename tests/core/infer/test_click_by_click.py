"""The window's clicks, one after another, give what `recipe new` gives for all of them at once."""

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, each, page_of, table_of

LINES = each(
    "<ul class=days><li class=day>{n} May</li><li class=day>{size}:00</li>"
    "<li class=day>{name}</li><li class=more><a href=/{n}>Agenda</a></li></ul>"
)
CARDS = each("<div class=card><h3>{name}</h3><p>{size} m</p></div>")


@pytest.mark.parametrize(
    ("markup", "xpaths"),
    [
        (LINES, {"name": "//ul[1]/li[3]", "day": "//ul[1]/li[1]", "time": "//ul[1]/li[2]"}),
        (CARDS, {"name": "//div[1]/h3", "size": "//div[4]/p"}),
    ],
    ids=["cells that look like rows", "clicks in two rows"],
)
def test_a_further_column_may_show_that_the_rows_are_others(markup, xpaths):
    document = page_of(markup)
    draft = Draft(document, PageType())
    for name, xpath in xpaths.items():
        draft, _ = draft.add_column(select(xpath, document)[0], name)
    assert draft.page == clicked(document, **xpaths)
    assert table_of(draft.page, document)["name"] == TREES


def test_rows_that_the_user_wrote_stay():
    document = page_of(LINES)
    draft = Draft(document, PageType(rows="li", fields={"all": "."}))
    assert draft.add_column(select("//ul[1]/li[2]", document)[0])[0].page.rows == "li"
