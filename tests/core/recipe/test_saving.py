import random
import re

import pytest

from rowpick.errors import WrongInput
from rowpick.recipe import edits
from rowpick.recipe.checks import check_recipe
from rowpick.recipe.fields import Field
from rowpick.recipe.file import load_recipe, parse_recipe, save_recipe
from rowpick.recipe.model import LinkRule, Paging, Start
from rowpick.recipe.settings import Auth, CsvSettings
from rowpick.recipe.toml_writing import recipe_text
from rowpick.recipe.whole_site import Reach, with_reach

HEADINGS = """\
# c1 about the recipe
version = 1
start = [
  "http://a.example/#top",  # c2
  # c3
  "http://a.example/b",
]

[crawl]  # c4
delay = 2.0  # c5

# c6 above the list
[pages.list]
rows = 'li'  # c7
next = "a.next"

[pages.list.fields]  # c8
# c9 above the name
name = "h3"  # c10
price = { select = "#price" }  # c11
link = { select = "a", attr = "href", follow = "item" }

# c12 above the item
[pages.item.fields]
stock = ".stock"  # c13
# c14 at the end
"""
INLINE = """\
start = "http://a.example/"  # c1
crawl = { delay = 2 }  # c2
[pages.list]
rows = "li"
fields = { name = "h3", link = { select = "a", attr = "href", follow = "item" } }  # c3
[pages.item]  # c4
fields.stock = ".stock"  # c5
fields.size.select = ".size"  # c6"""
SUBTABLES = """\
version = 1
[[start]]  # c1
url = "http://a.example/"
form = { q = "x" }
[pages.list]
rows = "li"
[pages.item.fields]
stock = "p"  # c2
# c3
[pages.list.fields.name]  # c4
select = "h3"  # c5
[pages.list.fields.link]
# c6
select = "a"
follow = "item"
[[pages.list.links]]
page = "list"  # c7
"""
NAMES = ["title", "Unit price", "a.b", "größe", 'say "x"', "#", "fields", "select"]
SELECTORS = ["b", 'a[href="#x"]', r".md\:w", ".//a[.='it']", ("script", "$.a['b']")]


def random_edit(recipe, rng):
    name = rng.choice(list(recipe.pages))
    page = recipe.pages[name]
    column = rng.choice(list(page.fields) or [None])
    field = Field(select=rng.choice(SELECTORS), regex=rng.choice([None, r"(\d+)'\"", "#\n"]))
    next_page = rng.choice([None, "a.on", Paging(param="p", step=2), Paging(param="p", select="i")])
    http = {"headers": {"A": rng.choice(NAMES)}, "auth": rng.choice([None, Auth(user="ann")])}
    start = rng.choice(["http://b.example/", Start(url="http://b.example/", json={"a": [{}]})])
    rule = LinkRule(page=name, changed_since=rng.choice([None, "2025-01-02"]))
    choices = [
        lambda: recipe.with_page(name, page.with_field(rng.choice(NAMES), field)),
        lambda: recipe.with_page(name, page.changed(next=next_page)),
        lambda: recipe.with_page(name, page.changed(csv=CsvSettings(header=rng.choice([1, True])))),
        lambda: recipe.changed(crawl=recipe.crawl.changed(delay=rng.choice([1, 0.5]))),
        lambda: recipe.changed(http=recipe.http.changed(**http)),
        lambda: recipe.changed(start=(*recipe.start[-2:], start)),
        lambda: recipe.changed(key=tuple(recipe.columns[: rng.randrange(2)])),
        lambda: recipe.changed(inputs={rng.choice(NAMES): tuple(rng.sample(NAMES, 2))}),
        lambda: with_reach(recipe, rng.choice(list(Reach)), rule),
        lambda: edits.remove_page_type(recipe, name),
    ]
    on_column = [
        lambda: recipe.with_page(name, page.with_field(column, field)),
        lambda: edits.rename_column(recipe, name, column, rng.choice(NAMES)),
        lambda: edits.move_column(recipe, name, column, rng.randrange(3)),
        lambda: edits.remove_column(recipe, name, column),
        lambda: edits.follow_column(recipe, name, column)[0],
    ]
    try:
        edited = rng.choice(choices + (on_column * 2 if column else []))()
        check_recipe(edited)
    except WrongInput:
        return recipe
    return edited


def comments(text):
    return sorted(re.findall(r"# c\d+.*", text))


@pytest.mark.parametrize("text", [HEADINGS, INLINE, SUBTABLES], ids=["headings", "inline", "sub"])
@pytest.mark.parametrize("seed", range(10))
def test_any_edits_are_read_back_with_every_comment(text, seed):
    rng, recipe, written = random.Random(seed), parse_recipe(text), comments(text)
    for _ in range(6):
        for _ in range(rng.randint(1, 3)):
            recipe = random_edit(recipe, rng)
        text = recipe_text(recipe, text)

        read = parse_recipe(text)
        assert (read, read.columns, list(read.pages)) == (recipe, recipe.columns, [*recipe.pages])
        assert comments(text) == written
        assert recipe_text(recipe, text) == text


@pytest.mark.parametrize("text", [HEADINGS, HEADINGS.replace("\n", "\r\n"), SUBTABLES])
def test_an_unedited_recipe_is_saved_as_it_was(text):
    assert recipe_text(parse_recipe(text), text) == text


def test_an_edit_changes_its_own_line_alone():
    recipe = parse_recipe(HEADINGS)
    page = recipe.pages["list"].with_field("name", Field(select="h2")).changed(rows="article")

    assert recipe_text(recipe.with_page("list", page), HEADINGS) == HEADINGS.replace(
        '"h3"', '"h2"'
    ).replace("'li'", '"article"')


def test_comments_go_with_a_column_that_is_renamed_and_moved():
    recipe = edits.rename_column(parse_recipe(HEADINGS), "list", "name", "title")
    text = recipe_text(edits.move_column(recipe, "list", "title", 1), HEADINGS)

    assert '# c11\n# c9 above the name\ntitle = "h3"  # c10\nlink' in text


@pytest.mark.parametrize("seed", range(30))
def test_comments_stay_beside_the_lines_that_no_edit_touched(seed):
    recipe = before = parse_recipe(HEADINGS)
    rng = random.Random(seed)
    for _ in range(3):
        recipe = random_edit(recipe, rng)
    text = recipe_text(recipe, HEADINGS)

    assert text.startswith("# c1 about the recipe\n")
    if recipe.start[:2] == before.start:
        assert re.search(r'#top", +# c2', text)
    if recipe.crawl == before.crawl:
        assert "delay = 2.0  # c5" in text
    if "list" in recipe.pages and recipe.pages["list"].rows == "li":
        assert "rows = 'li'  # c7" in text


def test_a_new_file_is_laid_out_for_reading(tmp_path):
    recipe = parse_recipe(INLINE)
    save_recipe(recipe, tmp_path / "r.toml")

    assert load_recipe(tmp_path / "r.toml") == recipe
    assert (tmp_path / "r.toml").read_text("utf-8").split("\n\n") == [
        'version = 1\nstart = ["http://a.example/"]',
        "[crawl]\ndelay = 2",
        '[pages.list]\nrows = "li"',
        '[pages.list.fields]\nname = "h3"\nlink = { select = "a", attr = "href", follow = "item" }',
        '[pages.item.fields]\nstock = ".stock"\nsize = ".size"\n',
    ]
