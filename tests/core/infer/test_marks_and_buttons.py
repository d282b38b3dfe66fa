"""A drawing without a name, and a button that is the same in every row, still give a value."""

from rowpick.extract.extractor import extract
from rowpick.infer import infer_page, propose_lists
from tests.support.pages import page_of

PAID = {"Alder": True, "Birch": False, "Cedar": True, "Elder": False, "Hazel": True}
TICK = '<svg class="w-5 h-5"><path d="M5 13l4 4L19 7"/></svg>'


def values(page, document, column):
    return [row.cells[column].value for row in extract(page, document).rows]


def test_a_column_of_one_drawing_is_ticks():
    rows = "".join(
        f"<tr><td>{n} and Sons<td>{n}ton on the Hill<td>{TICK * paid}" for n, paid in PAID.items()
    )
    document = page_of(f"<table><tr><th>Name<th>Town<th>Paid{rows}</table>")
    assert values(propose_lists(document)[0], document, "paid") == [*PAID.values()]


def test_a_click_on_a_scripted_button_gives_its_address():
    button = "<button onclick=\"window.open('http://shop.test/{}')\">View</button>"
    document = page_of("".join(f"<article><h3>{n}</h3>{button.format(n)}</article>" for n in PAID))
    page = infer_page(document, {"url": [document.root.find(".//button")]}, single=False)
    assert values(page, document, "url") == [f"http://shop.test/{name}" for name in PAID]
