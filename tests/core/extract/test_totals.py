import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.selectors import select
from rowpick.extract.evidence.stated_totals import stated_total, total_in
from rowpick.recipe.model import PageType
from rowpick.sources.totals import total_for
from tests.support.shops import listing


@pytest.mark.parametrize(
    ("text", "rows", "shown"),
    [
        ("Showing 1–12 of 240", 240, (1, 12)),
        ("Showing 41 to 50 of 43 entries", 43, (41, 50)),
        ("Showing 1 to 10 of 57 entries", 57, (1, 10)),
        ("1.234 Ergebnisse", 1234, None),
        ("1 234 résultats", 1234, None),
        ("12,34,567 items", 1234567, None),
        ("全240件中 13～24件", 240, (13, 24)),
        ("Page 2 of 20 (238 items)", 238, None),
        ("37 results for “olympics 2024”", 37, None),
        ("1–10 out of 966 events from March 14, 2016", 966, (1, 10)),
        ("12 of 240", 240, None),
        ("1.2k results", None, None),
        ("~3,000 results", None, None),
        ("No results", None, None),
    ],
)
def test_the_total_in_a_text(text, rows, shown):
    total = total_in(text)
    assert (total and total.rows, total and total.shown) == (rows, shown)


def test_a_number_that_was_searched_for_is_not_the_total():
    document = parse_document(b"<p>7 results for 1984</p>", "http://a.test/")
    assert stated_total("p", document, ["1984"]).rows == 7


@pytest.mark.parametrize(
    ("statement", "is_taken"),
    [
        ("<p id=it>Zeige 1 bis 5 von 18</p>", True),
        ("<p id=it>Found <b>18</b> trees</p>", True),
        ("<p id=it>5 of 20</p>", True),
        ("<p id=it>Found 50 trees</p>", True),
        ("<p id=it>Found 9 trees</p>", False),
        ("<p id=it>50 years of trees</p>", False),
        ("<p id=it>Filed May 5, 2018</p>", False),
        (f"<p id=it>18 High Street</p>{'<p>Words</p>' * 20}", False),
        ("<p id=it>Showing 1–10 of 18</p>", False),
        ("<p id=it>Page 1 of 4</p>", False),
        ('<p id=it><a href="/oaks">Oaks (18)</a></p>', False),
        ("<p id=it>Free delivery over £18</p>", False),
    ],
)
def test_a_total_is_found_only_where_it_fits_the_pager(statement, is_taken):
    markup = listing(1, 4, numbered=True).replace("<main>", f"<main>{statement}")
    document = parse_document(markup.encode(), "http://a.test/", "text/html; charset=utf-8")
    found = total_for(PageType(rows=".card"), document)
    assert (select(found, document) if found else []) == select("#it", document) * is_taken


@pytest.mark.parametrize(
    ("beside", "found"),
    [
        ('"meta": {"total_pages": 9, "totalCount": 17}', "$.meta.totalCount"),
        ('"recordsTotal": 90, "recordsFiltered": 17', "$.recordsFiltered"),
        ('"count": 2, "view_count": 50, "total_price": 70', None),
    ],
)
def test_a_total_in_data(beside, found):
    body = f'{{"items": [{{"n": 1}}, {{"n": 2}}], {beside}}}'.encode()
    document = parse_document(body, "http://a.test/", "application/json")
    assert total_for(PageType(rows="$.items[*]"), document) == found
