import pytest

from rowpick.errors import WrongInput
from rowpick.recipe.file import load_recipe, parse_recipe
from tests.support.recipes import DETAILS, LIST, recipe_of, recipe_text


def with_field(field, page='rows = "li"'):
    return f"[pages.list]\n{page}\n[pages.list.fields]\nvalue = {field}\n"


def follow(page):
    return f'{{ select = "a", attr = "href", follow = "{page}" }}'


def refusal(*args, **kwargs):
    with pytest.raises(WrongInput) as caught:
        recipe_of(*args, **kwargs)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('[pages.list]\nrow = "li"', '"row" is unknown; the nearest known one is "rows"'),
        (with_field('{ selector = "b" }'), 'nearest known one is "select"'),
        ('[pages.list]\nlinks = [{ page = "list", alow = "x" }]', 'known one is "allow"'),
        ('[pages.list]\nnext = { param = "p", stepp = 1 }', 'known one is "step"'),
        ('[pages.list]\ncsv = { seperator = ";" }', 'known one is "separator"'),
        ('[http]\nauth = { usr = "ann" }\n' + LIST, 'known one is "user"'),
        ("[pages.list]\ndelay = 2", "belongs under [crawl]"),
        ('[pages.list]\nheaders = { A = "b" }', "belongs under [http]"),
        ('[pages.list]\nkey = ["a"]', "belongs above the first [table]"),
        ('[pages.list]\nrows = "li["', 'pages.list.rows: "li[" is not CSS'),
        ("[pages.list]\nrows = 3", "A selector is text in quotes"),
        ('[pages.list]\nrows = "$.a["', "not valid JSONPath"),
        ('[pages.list]\nrows = "li"\ntable = "table"', "not both"),
        ('[pages.list]\nformat = "pdf"', "'html', 'xml', 'json' or 'csv'"),
        ('[pages.list]\nnext = { param = "p" }', '"select" for a cursor, or a "step"'),
        ('[pages.list]\nlinks = [{ page = "lost" }]', 'no page type "lost"; the nearest is "list"'),
        ('[pages.list]\nlinks = [{ page = "list", allow = "(" }]', "regular expression"),
        ('[pages.list]\nlinks = [{ page = "list", changed_since = "3/4/25" }]', "2025-03-31"),
        ("[pages.list]\ncsv = { header = 0 }", "a row's number"),
        (with_field('"//b"'), '".//"'),
        (with_field('"b::text"'), 'leave out "::text"'),
        (with_field('{ attr = "href" }'), "needs a selector"),
        (with_field('{ column = "Price" }'), 'needs a page type with "table"'),
        (with_field('{ info = "title" }'), "url, fetched, link_text"),
        (with_field('{ info = "url", select = "a" }'), "not both"),
        (with_field('{ info = "input.word" }'), 'no input "word"'),
        (with_field(follow("nowhere")), '"nowhere"'),
        (with_field(follow("list")), "cycle: list → list"),
        (DETAILS.replace("stock", "Name"), 'already has a column called "Name"'),
        (LIST.replace("name", "_name"), "kept for the columns that Rowpick adds"),
        (
            with_field(follow("a"))
            + f'b = {follow("b")}\n[pages.a]\nrows="p"\n[pages.b]\nrows="p"',
            "multiply each other",
        ),
        (
            LIST + 'links = [{ page = "b" }]\n[pages.b]\nfields = { Name = "h1" }',
            "differ only in case",
        ),
        ('[http]\nauth = { user = "ann", password = "plain" }\n' + LIST, "holds no password"),
        ('[http]\nproxy = "http://ann:plain@127.0.0.1:9"\n' + LIST, "holds no password"),
        ('[http]\nproxy = "127.0.0.1:9"\n' + LIST, "A proxy is written like"),
        ('[http]\nheaders = { A = "b\\nC: d" }\n' + LIST, "line break"),
        ("[pages.list]\nrows = li", "text needs quotes"),
        ("[pages.list]\nrows = “li”", "straight quotes"),
        (with_field(r'{ select = "b", regex = "\d+" }'), "'single quotes'"),
        ("", '"pages" is missing'),
    ],
)
def test_a_mistake_is_named_with_its_place(body, said):
    assert said in refusal(body)


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"start": "books.example"}, "not a web address"),
        ({"start": "file:///etc/hosts"}, "reads no local file"),
        ({"start": " FILE:///etc/hosts"}, "not a web address"),
        ({"start": "{at}", "top": 'inputs.at = ["file:///etc/hosts"]'}, "not a web address"),
        ({"start": "fi{at}", "top": 'inputs.at = ["le:"]'}, "not a web address"),
        ({"start": "http://ann:pw@books.example/"}, "holds a login"),
        ({"start": "[]"}, "It is empty"),
        ({"start": "[3]"}, "an address in quotes"),
        ({"start": '[{ url = "http://a.example", pge = "list" }]'}, 'known one is "page"'),
        ({"start": '[{ url = "http://a.example", page = "lost" }]'}, 'no page type "lost"'),
        ({"start": '[{ url = "http://a.example", form = {}, json = {} }]'}, "not both"),
        ({"start": "http://a.example/{1..999999999}/{1..999999999}"}, "make over"),
        ({"start": "http://a{1..999999999}.example/"}, "sites"),
        ({"top": "inputs = { word = [] }"}, "inputs.word: It is empty"),
        ({"top": 'key = ["nme"]'}, 'key: There is no column "nme"; the nearest is "name"'),
        ({"top": "version = 2\nlater = true"}, "update Rowpick"),
        ({"delay": "1"}, "crawl.delay: It should be a number"),
        ({"delay": -1}, "greater than or equal to 0"),
        ({"hosts": ["a b"]}, "not a host"),
    ],
)
def test_a_mistake_above_the_page_types_is_named(parts, said):
    assert said in refusal(**parts)


def test_toml_nested_without_end_is_refused():
    with pytest.raises(WrongInput, match="not valid TOML"):
        parse_recipe("start = " + "[" * 5000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_is_read_as_editors_save_it(tmp_path, encoding, ending):
    text = recipe_text(LIST.replace("name", '"café"'))
    (tmp_path / "r.toml").write_bytes(text.replace("\n", ending).encode(encoding))

    assert load_recipe(tmp_path / "r.toml") == parse_recipe(text)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "old.toml").write_bytes("# café".encode("cp1252"))

    with pytest.raises(WrongInput, match=r"old\.toml is not UTF-8"):
        load_recipe(tmp_path / "old.toml")
    with pytest.raises(WrongInput, match=r"Cannot read .*none\.toml"):
        load_recipe(tmp_path / "none.toml")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("version =\xa01", "no-break"), ("```toml\n", "backticks"), ("a = 1\rb = 2\r", "line ends")],
)
def test_what_pasting_does_to_a_recipe_is_named(text, advice):
    with pytest.raises(WrongInput, match=advice):
        parse_recipe(text)
