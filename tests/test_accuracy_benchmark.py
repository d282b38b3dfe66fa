"""The accuracy benchmark tells right from wrong, on a small folder of our own pages."""

import gzip
import json

import pytest
from click.testing import CliRunner

from tests.benchmarks.accuracy import main
from tests.benchmarks.labelled_pages import Case

TEAS = {"Assam": "£4.20", "Darjeeling": "£6.75", "Keemun": "£5.10", "Sencha": "£7.30"}


def framed(content):
    return (
        "<!doctype html><html lang=en><title>Teas</title><style>.price { display: none }</style>"
        '<body><nav><a href="/">Home</a></nav>'
        f"<main>{content}</main><footer>Open every day</footer></body></html>"
    )


def tea_page(name, price):
    return framed(
        f'<article class="tea"><h1>{name}</h1><p class="price">{price}</p>'
        f'<ul class="facts"><li>Loose {name}</li><li>100 g</li></ul>'
        f'<p class="about">Brew {name} for {len(name)} minutes in fresh water.</p></article>'
    )


@pytest.fixture
def folder(tmp_path):
    cards = "".join(
        f'<li class="tea"><a class="name" href="http://site.invalid/{name}">{name}</a>'
        f'<span class="price">{price}</span></li>'
        for name, price in TEAS.items()
    )
    pages = {name: tea_page(name, price) for name, price in TEAS.items()}
    pages["list"] = framed(f'<ul id="teas">{cards}</ul><a rel="next" href="/?page=2">Next</a>')
    pages["gone"] = framed("<h1>Sorry, this page was not found</h1>")
    (tmp_path / "pages").mkdir()
    for name, markup in pages.items():
        (tmp_path / "pages" / f"{name}.html.gz").write_bytes(gzip.compress(markup.encode()))

    rows = [{"title": [name], "price": [price]} for name, price in TEAS.items()]
    mislabelled = [*rows[:-1], {"title": ["Oolong"], "price": ["£7.30"]}]
    listed = {
        "pages": {"/": "list"},
        "picks": {
            "title": ["//li[1]/a", "//li[4]/a"],
            "price": ["//li[1]/span", "//li[4]/span"],
        },
    }
    single = {
        "pages": {f"/{name}": name for name in TEAS},
        "picks": {"title": ["//h1"], "price": ["//article/p[1]"]},
    }
    labels = {
        "lists": [
            listed | {"id": "teas", "rows": rows},
            listed | {"id": "mislabelled", "rows": mislabelled},
        ],
        "details": [
            single | {"id": "teas", "rows": rows, "gone": "gone"},
            single | {"id": "mislabelled", "rows": mislabelled, "gone": "Assam"},
        ],
        "next": [
            {"id": "teas", "pages": {"/": "list"}, "next": ["http://site.invalid/?page=2"]},
            {"id": "mislabelled", "pages": {"/": "list"}, "next": []},
        ],
    }
    for name, cases in labels.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(cases))
    return tmp_path


def score(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("mode", "right", "miss"),
    [
        ("auto", "1 of 2", "no column for title"),
        ("whole", "1 of 2", "no column for title"),
        ("one", "1 of 2", "title of row 4 is 'Sencha' for 'Oolong'"),
        ("two", "1 of 2", "title of row 4 is 'Sencha' for 'Oolong'"),
        ("details", "11 of 12", "title of row 3 is 'Sencha' for 'Oolong'"),
        ("next", "1 of 2", "went on to /?page=2"),
        ("gone", "1 of 2", "5 rows where there are 4"),
        ("calm", "2 of 2", None),
        ("repair", "1 of 1", None),
    ],
)
def test_a_mode_counts_what_is_right_and_names_each_miss(folder, mode, right, miss):
    result = score(folder, mode)
    *misses, _header, _rule, total = result.output.splitlines()
    assert result.exit_code == 0
    assert total.startswith(f"| {mode} | {right} |")
    assert misses == ([f"{mode}, mislabelled: {miss}"] if miss else [])


def test_a_site_is_in_one_part_by_its_id_alone(folder):
    parts = "".join(Case(folder, {"id": f"site-{number}"}).part[0] for number in range(12))
    assert parts == "tuutttuttuut"
    assert "| 0 of 1 |" in score(folder, "one", "--part", "tuning").output
    assert "| 1 of 1 |" in score(folder, "one", "--part", "unseen").output


def test_a_missing_file_or_site_is_refused_before_any_work(folder):
    (folder / "next.json").unlink()
    assert "next needs next.json" in score(folder, "one", "next").output
    assert "no such site" in score(folder, "one", "--only", "coffee").output
