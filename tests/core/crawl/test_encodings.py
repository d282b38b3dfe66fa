import pytest

from rowpick import api
from rowpick.document.parsing.encodings import decode
from rowpick.errors import RowpickError
from tests.support.runner import items
from tests.support.site import reply

LIST = '[pages.l]\nrows = "li"\nfields = { name = "." }'
NAMED = f'{LIST}\nencoding = "Windows-1252"'
POUNDS = items("£3", "£4").encode("cp1252")


def test_a_guess_is_owned_up_to_where_it_touches_a_cell(site, runner):
    site["/"] = reply(POUNDS, type="text/html")
    assert '"encoding"' in runner.run(LIST).complete.said
    site["/"] = reply(items("a", "b", more="<p>£5").encode("cp1252"), type="text/html")
    assert runner.run().complete.said == ""


@pytest.mark.parametrize("kind", ["text/html", "text/html; charset=utf-8", "text/html;charset=gbk"])
def test_the_key_overrules_a_missing_or_wrong_declaration(site, runner, kind):
    site["/"] = reply(POUNDS, type=kind)
    got = runner.run(NAMED).complete
    assert (got["name"], got.said) == (["£3", "£4"], "")
    assert runner.run_command(None, "--offline")["name"] == ["£3", "£4"]
    assert api.extract(api.load(runner.path), POUNDS)[0] == {"name": "£3"}


@pytest.mark.parametrize(
    ("body", "kind", "rows", "field"),
    [
        ("n\n£3\n", "text/csv", "$[*]", "$.n"),
        ('[{"n": "£3"}]', "application/json", "$[*]", "$.n"),
        ('<?xml version="1.0" encoding="utf-8"?><a><n>£3</n></a>', "text/xml", "n", "."),
    ],
)
def test_in_every_format(site, runner, body, kind, rows, field):
    site["/"] = reply(body.encode("cp1252"), type=kind)
    recipe = f'[pages.l]\nrows = "{rows}"\nfields = {{ n = "{field}" }}'
    assert '"encoding"' in runner.run(recipe).said
    assert runner.run(f'{recipe}\nencoding = "latin1"')["n"] == ["£3"]


def test_a_site_that_has_moved_to_utf_8_is_not_garbled(site, runner):
    site["/"] = items("£3")
    got = runner.run(NAMED)
    assert (got.status, got.rows) == (1, [])
    assert "Remove that key" in got.said


def test_an_unknown_encoding_is_a_mistake(runner):
    with pytest.raises(RowpickError, match="no encoding that browsers read"):
        runner.run(f'{LIST}\nencoding = "pounds"')


def test_a_body_may_be_cut_off_anywhere():
    body = '<?xml encoding="x"?><!-- a --><p a="£"><META charset="x"><meta content=charset=>'
    for end in range(len(body)):
        assert decode(body[:end].encode()).text.strip() == body[:end].strip()
