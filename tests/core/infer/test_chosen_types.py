"""A type that was chosen on one page meets other texts on later ones."""

import pytest

from rowpick.extract.extractor import extract
from rowpick.infer import with_suggested_types
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from tests.support.pages import page_of


def listing(texts):
    return page_of('<html lang="en"><ul>' + "".join(f"<li>{text}</li>" for text in texts))


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        *(("£4; £6.50", text, text) for text in ("$7", "£5–£9", "Free", "From £7", "7")),
        *(("4; 12", text, text) for text in ("007", "5 kg", "+44 20", "3/4", "221B")),
        *(("3 May 2024; 4 June 2024", t, t) for t in ("3/5/2024", "1–2 May 2024", "2 hours ago")),
        ("£4; £6.50", "£1,299.00", 1299),
        ("£4; £6.50", "–", None),
        ("4%; 12%", "-7.5%", -7.5),
        ("4; 12", "<s>899</s> <b>699</b>", "899 699"),
        ("3 May 2024; 4 June 2024", "Friday, 5 July 2024", "2024-07-05"),
    ],
)
def test_a_later_cell_is_converted_whole_or_stays_text_and_is_no_alarm(first, later, value):
    page = PageType(rows="li", fields={"value": Field(select=".")})
    page = with_suggested_types(page, listing(first.split("; ")))
    assert page.fields["value"].type != "text"
    cell = extract(page, listing([later])).rows[0].cells["value"]
    assert cell.value == value
    assert not any(flaw.is_alarm for flaw in cell.flaws)
    assert cell.flaws or value != later
