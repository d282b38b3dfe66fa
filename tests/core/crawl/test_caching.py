import pytest

from tests.support.runner import items
from tests.support.site import reply

LIST = '[pages.l]\nrows = "li"\nfields = { name = "." }'
DAY = "Mon, 01 Jan 2024 00:00:00 GMT"


def second_request(site, runner, body=LIST, **headers):
    site["/"] = reply(items("a"), ETag='"1"', Last_Modified=DAY, **headers)
    runner.run(body)
    runner.run()
    return site.page_requests[1].headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Vary": "*"},
        {"Vary": "Accept-Encoding,COOKIE"},
        {"Vary": ["Accept", "Referer"]},
        {"Cache_Control": "private, No-Store"},
    ],
)
def test_a_page_that_may_differ_for_another_request_is_asked_for_whole(site, runner, headers):
    asked = second_request(site, runner, **headers)
    assert "If-None-Match" not in asked
    assert "If-Modified-Since" not in asked


def test_so_is_one_that_varies_by_a_header_of_the_recipe(site, runner):
    body = f'[http.headers]\nX-Shop = "north"\n{LIST}'
    assert "If-None-Match" not in second_request(site, runner, body, Vary="x-shop")


@pytest.mark.parametrize(
    "headers", [{"Vary": "Accept-Encoding, Origin, User-Agent"}, {"Cache_Control": "no-cache"}]
)
def test_other_pages_are_asked_for_only_if_they_have_changed(site, runner, headers):
    assert second_request(site, runner, **headers)["If-None-Match"] == '"1"'


def negotiating(request):
    if "If-Modified-Since" in request.headers:
        return reply(status=304)
    is_for_people = "text/html" in request.headers["Accept"]
    return reply(items("a") if is_for_people else [{"n": 1}], Last_Modified=DAY, Vary="Accept")


@pytest.mark.parametrize("format", ['format = "json"', ""])
def test_data_is_asked_for_as_data_and_no_saved_page_stands_for_it(site, runner, format):
    site["/"] = negotiating
    assert runner.run(LIST).complete["name"] == ["a"]
    body = f'[pages.l]\n{format}\nrows = "$[*]"\nfields = {{ n = "$.n" }}'
    assert runner.run(body).complete["n"] == [1]
    assert site.page_requests[1].headers["Accept"].startswith("application/json")


def test_an_answer_of_no_change_that_says_that_the_page_varies_is_asked_again(site, runner):
    site["/"] = reply(items("a"), Last_Modified=DAY)
    runner.run(LIST)
    unchanged = reply(status=304, Vary="Cookie")
    site["/"] = lambda request: unchanged if request.headers["If-Modified-Since"] else items("b")
    assert runner.run().complete["name"] == ["b"]
