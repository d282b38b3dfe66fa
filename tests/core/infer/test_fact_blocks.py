import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import is_block_of_facts
from tests.support.pages import clicked, each, page_of, table_of

MUG = {"Material": "Stoneware", "Height": "9 cm", "Weight": "300 g", "Item code": "M-12"}
GERMAN = {"Baujahr": "1962", "Wohnfläche": "84 m²", "Heizung": "Gas", "Hausgeld": "210 €"}
CAPITALS = {"France": "Paris", "Peru": "Lima", "Ghana": "Accra", "Nepal": "Kathmandu"}
PRICES = {"Tea": "£2.10", "Coffee": "£2.80", "Scone": "£3", "Soup of the day": "£5.50"}
DIARY = {"5 May": "Spring fair", "9 June": "Choir, 7 pm", "2 July": "Quiz", "8 July": "Walk"}
TABLE, LINE = "<table>{}</table>", "<tr><th>{}<td>{}"


def written(pairs, block=TABLE, line=LINE):
    return block.format("".join(line.format(*pair) for pair in pairs.items()))


@pytest.mark.parametrize(
    ("markup", "rows", "are_facts"),
    [
        (written(MUG), "tr", True),
        (written(GERMAN), "tr", True),
        (written(MUG, line="<tr><td>{}<td>{}"), "tr", True),
        (written(MUG, "<table><tr><th>Feature<th>Value{}</table>"), "tr:has(td)", True),
        (written(MUG, "<dl>{}</dl>", "<dt>{}<dd>{}"), "dt", True),
        (written(MUG, "<dl>{}</dl>", "<dt>{}<dd>{}"), "dd", True),
        (written(GERMAN, "<ul>{}</ul>", "<li>{}: {}"), "li", True),
        (written(CAPITALS), "tr", False),
        (written(CAPITALS, "<table><tr><th>Country<th>Capital{}</table>"), "tr:has(td)", False),
        (written(CAPITALS, line="<tr><td>{}<td>{}"), "tr", False),
        (written(PRICES), "tr", False),
        (written(DIARY, "<ul>{}</ul>", "<li>{}: {}"), "li", False),
        (written(CAPITALS, "<ul>{}</ul>", "<li><a href=/a>{}</a>: {}"), "li", False),
        (each("<p>Name: {name}<br>Height: {size} m</p>"), "p", False),
        (each("<div><h3>{name}</h3><p>A tree of {size} m</p></div>"), "div", False),
    ],
)
def test_facts_are_told_from_lists(markup, rows, are_facts):
    assert is_block_of_facts(select(rows, page_of(markup))) == are_facts


def test_a_click_on_a_fact_gives_that_fact_wherever_another_page_has_it():
    page = clicked(page_of(f"<h1>Mug</h1>{written(MUG)}"), weight="//tr[3]/td")
    other = page_of(f"<h1>Pan</h1>{written({'Weight': '900 g', 'Width': '24 cm'})}")
    assert table_of(page, other) == {"weight": ["900 g"]}


def test_clicks_on_a_label_and_its_value_ask_for_the_lines_as_rows():
    document = page_of(written(MUG))
    page = clicked(document, label="//tr[1]/th", value="//tr[1]/td")
    assert table_of(page, document) == {"label": [*MUG], "value": [*MUG.values()]}
