import pytest

from tests.support.runner import items
from tests.support.site import reply

FILES = """[pages.list]
rows = "li"
fields = {{ title = "a", file = {{ select = "a", attr = "href", download = {} }} }}"""


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Budget 2024", "Budget 2024"),
        ("../../a/b:c", "a b c"),
        ("CON", "_CON"),
        ("...", "get.php"),
        ("é" * 200, "é" * 75),
    ],
)
def test_a_name_built_from_a_column_is_safe(site, runner, title, name):
    site["/"], site["/get.php"] = (
        items(f'<a href="/get.php">{title}</a>'),
        reply("%PDF", type="application/pdf"),
    )
    (path,) = runner.run(FILES.format('"{title}"')).complete["file"]
    assert path == f"r-files/{name}.pdf"
    assert (runner.folder / path).read_text() == "%PDF"


def test_a_later_run_reuses_the_same_file_and_never_replaces_another(site, runner):
    site["/"], site["/a.txt"] = items('<a href="/a.txt">A</a>'), reply("one", type="text/plain")
    assert runner.run(FILES.format("true"))["file"] == runner.run()["file"] == ["r-files/a.txt"]
    site["/a.txt"] = reply("two", type="text/plain")
    assert runner.run()["file"] == ["r-files/a-2.txt"]
    assert sorted(each.read_text() for each in (runner.folder / "r-files").iterdir()) == [
        "one",
        "two",
    ]


def test_an_error_page_is_not_saved_as_the_file(site, runner):
    site["/"], site["/a.pdf"] = items('<a href="/a.pdf">A</a>'), "<!doctype html><p>Sorry"
    got = runner.run(FILES.format("true"))
    assert (got.status, got["file"]) == (1, [None])


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        (b"attachment; filename=\"Pr_fung.pdf\"; filename*=UTF-8''Pr%C3%BCfung.pdf", "Prüfung"),
        (b"attachment; FILENAME* = iso-8859-1'de'%A3%201.pdf; filename=x.pdf", "£ 1"),
        (b"attachment; filename*=UTF-8''%FF.pdf; filename=plain.pdf", "plain"),
        (b"attachment; filename*=unheard-of''x.pdf; filename=plain.pdf", "plain"),
        (b"attachment; filename*0*=UTF-8''%C3; filename*1*=%BC; filename*2=.pdf", "ü"),
        ('attachment; filename="voilà.pdf"'.encode(), "voilà"),
        ("attachment; filename=voilà".encode(), "voilà"),
        ('attachment; filename="5 €.pdf"'.encode("cp1252"), "5 €"),
        (b'attachment; filename="Pr%C3%BCfung%201.pdf"', "Prüfung 1"),
        (b'attachment; filename="50%.pdf"', "50%"),
        (b'attachment; filename="=?UTF-8?B?UHLDvGZ1bmc=?=.pdf"', "Prüfung"),
        (b'inline; note="; filename=no.pdf"; filename="a;b \\"c\\".pdf"', "a;b c"),
        (b"filename=two words.pdf; size=4", "two words"),
        (b"attachment; filename*=UTF-8''..%2F..%5Cup.pdf", "up"),
        (b'attachment; filename=""', "café"),
    ],
)
def test_a_file_gets_the_name_that_a_browser_gives_it(site, runner, disposition, name):
    site["/"] = items('<a href="/caf%E9">A</a>')
    site["*"] = reply(
        "%PDF", type="application/pdf", Content_Disposition=disposition.decode("latin-1")
    )
    assert runner.run(FILES.format("true")).complete["file"] == [f"r-files/{name}.pdf"]
