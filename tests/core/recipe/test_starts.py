import pytest

from rowpick.recipe.starts import count_starts, first_start, start_origins, start_requests
from rowpick.web.target import Target
from tests.support.recipes import LIST, recipe_of

SITE = "http://a.example"


def paths(path, top=""):
    recipe = recipe_of(start=SITE + path, top=top)
    found = [request.target.url.removeprefix(SITE) for request in start_requests(recipe)]
    assert count_starts(recipe) == len(found)
    return found


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("/{1..3}", "/1 /2 /3"),
        ("/{3..1}", "/3 /2 /1"),
        ("/{098..100}", "/098 /099 /100"),
        ("/{0..25..10}", "/0 /10 /20"),
        ("/{10..0..-5}", "/10 /5 /0"),
        ("/{-1..1}", "/-1 /0 /1"),
        ("/{x..z}", "/x /y /z"),
        ("/{1..2}/{1..2}", "/1/1 /1/2 /2/1 /2/2"),
        ('/?q={"a":{1..2}}&{other}', "/?q={%22a%22:1}&{other} /?q={%22a%22:2}&{other}"),
        ("/a#{1..9}", "/a"),
    ],
)
def test_ranges_expand_as_in_a_shell(written, meant):
    assert paths(written) == meant.split()


def test_an_input_is_encoded_once_and_never_expanded_again():
    top = 'inputs = { w = ["a/b &é", "50%", "{1..2}{secret:x}", 7], unused = ["x", "y"] }'
    encoded = ["a%2Fb%20%26%C3%A9", "50%25", "%7B1..2%7D%7Bsecret%3Ax%7D", "7"]

    assert paths("/{w}?q={w}", top) == [f"/{value}?q={value}" for value in encoded]


def test_an_input_may_be_a_host_or_a_whole_address():
    top = 'inputs = { town = ["ely", "rye"], at = ["https://b.example/x?y=1"] }'
    recipe = recipe_of(start=["http://{town}.example/{1..999999999}", "{at}"], top=top)

    assert start_origins(recipe) == {
        "http://ely.example",
        "http://rye.example",
        "https://b.example",
    }
    assert first_start(recipe).target.url == "http://ely.example/1"
    assert count_starts(recipe) == 2 * 999_999_999 + 1
    assert first_start(recipe.changed(start=("{at}",))).target.url == "https://b.example/x?y=1"


def test_bodies_and_headers_take_inputs_too():
    start = f'[{{ url = "{SITE}", json = {{ q = ["{{w}}"], page = "{{1..2}}", size = 5 }} }}]'
    body = '[http]\nheaders = { X-Area = "{area}" }\n' + LIST
    recipe = recipe_of(body, start, 'inputs = { w = ["\\"é"], area = ["n", "s"] }')

    requests = list(start_requests(recipe))
    assert requests[0].target.content == rb'{"q": ["\"\u00e9"], "page": "1", "size": 5}'
    assert [r.target.body["page"] + r.inputs["area"] for r in requests] == ["1n", "1s", "2n", "2s"]


def test_a_secret_stays_a_mark():
    assert paths("/{secret:a}?k={secret:b}") == ["/‹secret:a›?k=‹secret:b›"]


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        (Target(f"{SITE}/"), "p", Target(f"{SITE}/?p=2")),
        (Target(f"{SITE}/?a=%7e&p%5Bn%5D=1&z"), "p[n]", Target(f"{SITE}/?a=%7e&p[n]=2&z")),
        (Target(SITE, {"q": "x"}), "p", Target(SITE, {"q": "x", "p": "2"})),
        (Target(f"{SITE}/?p=1", {"q": "x"}), "p", Target(f"{SITE}/?p=2", {"q": "x"})),
        (Target(SITE, {"v": {"n": 9}}, True), "v.p", Target(SITE, {"v": {"n": 9, "p": 2}}, True)),
    ],
)
def test_a_parameter_is_set_where_it_stands(before, name, after):
    assert before.with_parameter(name, 2) == after
    assert str(after.parameter(name)) == "2"
