"""`recipe new` on a page about one item."""

from rowpick.recipe.file import load_recipe
from rowpick_app.commands.new import new_recipe

TEXTS = [
    "The ash stands by the old mill, as it has for years.",
    "Nobody now knows who planted it, or for what reason.",
]
FACTS = "<table><tr><th>Height<td>9 m<tr><th>Colour<td>Green<tr><th>Year<td>1901</table>"


def rows_of_new(site, runner, *picks, single=False, whole=False):
    new_recipe(site.url, picks, runner.path, single=single, whole=whole, source="html")
    return runner.run().complete.rows


def test_with_no_pick_a_table_of_facts_is_one_row(site, runner):
    site["/"] = f"<h1>Ash</h1>{FACTS}"
    expected = {"title": "Ash", "Height": "9 m", "Colour": "Green", "Year": "1901"}
    assert rows_of_new(site, runner) == [expected]


def test_facts_do_not_cost_a_page_its_next_link(site, runner):
    site["/"] = f'<h1>Ash</h1>{FACTS}<a rel="next" href="/2">Next</a>'
    new_recipe(site.url, (), runner.path, single=False, source="html")
    assert all(page.next for page in load_recipe(runner.path).pages.values())


def test_picks_are_widened_only_when_asked(site, runner, capsys):
    site["/"] = f"<h1>Ash</h1><div class=text><p>{'<p>'.join(TEXTS)}</div>{FACTS}"
    picks = ("body=//p[2]", "colour=//tr[2]/td")
    assert rows_of_new(site, runner, *picks, single=True) == [{"body": TEXTS[1], "colour": "Green"}]
    assert "--whole takes all of it" in capsys.readouterr().err
    runner.path.unlink()
    assert rows_of_new(site, runner, *picks, single=True, whole=True) == [
        {"body": "\n\n".join(TEXTS), "colour": "Green", "Height": "9 m", "Year": "1901"}
    ]
