import csv
import io
import random

import pytest

from rowpick.document.parsing.csv_files import Dialect, read_records
from rowpick.document.parsing.formats import format_of, parse_document
from rowpick.document.parsing.xml import stream_xml
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError

URL = "http://a.example/"
PRICES = [{"name": "Café", "unit price": "1,5"}, {"name": "Tea", "unit price": ""}]


@pytest.mark.parametrize(
    ("body", "name", "content_type", "format"),
    [
        (b"<p>", "", "text/html", "html"),
        (b'<?xml version="1.0"?><html>', "", "application/xhtml+xml", "html"),
        (b"[Note] <p>", "", "text/html", "html"),
        (b' [{"a": 1}]', "", "text/html", "json"),
        (b"7", "", "application/vnd.api+json; charset=utf-8", "json"),
        (b'<?xml version="1.0"?>\n<!-- by hand --><rss>', "", "text/html", "xml"),
        (b'<?xml version="1.0"?><shop>', "", None, "xml"),
        (b"<!doctype html>", "", "text/plain", "html"),
        (b"a,b", "", "application/vnd.ms-excel", "csv"),
        (b"a,b", "Prices.CSV.gz?v=1", "application/octet-stream", "csv"),
        (b"\xd0\xcf\x11\xe0\0", "", "application/vnd.ms-excel", None),
        (b"<svg>", "", "image/svg+xml", None),
        (b"%PDF-1.4", "", "application/octet-stream", None),
        (b"Words.", "", "text/plain", None),
    ],
)
def test_the_format_is_told_by_type_and_then_by_content(body, name, content_type, format):
    assert format_of(body, URL + name, content_type) == format


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'name,unit price\nCafé,"1,5"\nTea,\n',
        "name;unit price\r\n\r\nCafé;1,5\r\n;\r\nTea",
        "sep=|\nname|unit price\nCafé|1,5\nTea|",
        "Prices, May\n\nname\tunit price\t\t\nCafé\t1,5\t\t\nTea\t\t\t",
        'Prices,\rname, unit price\rCafé, "1,5"\rname, unit price\rTea,\r',
    ],
)
def test_csv_is_read_however_it_was_saved(text, encoding):
    assert parse_document(text.encode(encoding), URL, "text/csv").data.value == PRICES


def test_the_names_a_recipe_expects_find_the_header_and_spell_it():
    text = "Exported;May\nName;UNIT  price\nCafé;1,5\nTea;"

    assert read_records(text, Dialect(expected=["name", "unit price"])) == PRICES
    assert read_records("price\n1,5\n2,5", Dialect(expected=["price"]))[0] == {"price": "1,5"}


@pytest.mark.parametrize(
    ("text", "dialect", "records"),
    [
        ("a,,A\n1,2,3,4", Dialect(), [{"a": "1", "Column 2": "2", "A 2": "3", "Column 4": "4"}]),
        ("a b\n'1 2' 3", Dialect(" ", "'"), [{"a": "1 2", "b": "3"}]),
        ('a,b\n"1,2', Dialect(quote=""), [{"a": '"1', "b": "2"}]),
        ("x,y\na,b\n1,2", Dialect(header=2), [{"a": "1", "b": "2"}]),
        ("1,2", Dialect(header=False), [{"Column 1": "1", "Column 2": "2"}]),
        ("1,2", Dialect(header=("a", "b")), [{"a": "1", "b": "2"}]),
        ("", Dialect(), []),
    ],
)
def test_separator_quote_and_header_can_be_set(text, dialect, records):
    assert read_records(text, dialect) == records


@pytest.mark.parametrize("seed", range(40))
def test_whatever_a_spreadsheet_writes_is_read_back(seed):
    rng = random.Random(seed)
    cells = ["", "a, b", "1;2", 'the "x"', "two\nlines", "a|b", "plain", "7"]
    names = [f"c{n}" for n in range(rng.randint(2, 5))]
    records = [{name: rng.choice(cells) for name in names} | {"c0": "x"} for _ in range(6)]
    file = io.StringIO()
    writer = csv.DictWriter(file, names, delimiter=rng.choice(",;\t|"))
    writer.writeheader()
    writer.writerows(records)

    assert read_records(file.getvalue(), Dialect()) == records


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.mark.parametrize(
    ("body", "format", "said"),
    [
        ('a,b\n1,2\n"3,4\n5,6', "csv", "line 3"),
        ('{"a": [1, 2', "json", "not valid JSON"),
        ('{"a": 1} {"a": 2}', "json", "not valid JSON"),
        ("[" * 100_000, "json", "too deep"),
        ("<a><b>cut", "xml", "not well-formed"),
        ("<a>" * 100_000, "xml", "nests"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>', "xml", "many times"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_file_is_refused_with_the_cause(body, format, said):
    with pytest.raises(RowpickError, match=said):
        parse_document(body.encode(), URL, format=format)


def test_xml_expands_its_own_entities_and_reads_no_file(tmp_path):
    (tmp_path / "diary").write_text("private")
    entities = f'<!ENTITY own "ours"><!ENTITY far SYSTEM "{(tmp_path / "diary").as_uri()}">'
    document = parse_document(
        f"<!DOCTYPE a [{entities}]><a>&own; &far;</a>".encode(), URL, "text/xml"
    )

    assert visible_text(document.root) == "ours &far;"


def test_json_is_utf_8_whatever_its_strings_say():
    body = '["<meta charset=latin1>é"]'.encode()

    assert parse_document(body, URL, "application/json").data.value == ["<meta charset=latin1>é"]


@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_streamed_xml_is_the_same_wherever_it_is_cut(size):
    text = (
        '\n<?xml version="1.0"?><a xmlns="urn:a"><b>x&amp;y&z</b><b><![CDATA[<&>]]>&eacute;</b></a>'
    )
    pieces = (text[start : start + size] for start in range(0, len(text), size))

    assert [(child.tag, child.text) for child in stream_xml(pieces)] == [
        ("b", "x&y&z"),
        ("b", "<&>é"),
    ]
