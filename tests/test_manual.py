"""The manual's examples work, and it leaves nothing out."""

import doctest
import re
import shlex
from datetime import UTC, datetime
from pathlib import Path

import click
import pytest

from rowpick.extract.cells.cleanup_and_types import as_text, converted
from rowpick.recipe import fields, model, settings, steps
from rowpick.recipe.part import Part
from rowpick_app.cli import recipe as recipe_command
from rowpick_app.demo import DEMO_URL
from rowpick_app.demo.server import serve

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("docs/*.md"))}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def at_the_shop():
    with serve(0) as url:
        yield lambda text: text.replace(DEMO_URL, url)


@pytest.mark.parametrize("text", blocks("toml", "\n".join(PAGES.values())), ids=lambda _: "")
def test_each_recipe_fills_all_its_columns(text, at_the_shop, runner):
    runner.path.write_text(f"{at_the_shop(text)}\n[crawl]\ndelay = 0", "utf-8")
    got = runner.run_command().complete
    assert all(any(got[column]) for column in got.rows[0])


def test_the_commands_work_in_their_order(at_the_shop, runner, schedulers):
    schedulers.install("schtasks")
    for line in "".join(blocks("console", PAGES["commands.md"])).splitlines():
        assert runner.command(*shlex.split(at_the_shop(line))[2:]).complete, line
    assert len((runner.folder / "shop.csv").read_text("utf-8").splitlines()) == 37


def test_the_python_session_gives_what_it_shows(at_the_shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (session,) = blocks("pycon", at_the_shop(PAGES["python.md"]))
    example = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 5)


@pytest.mark.parametrize(
    ("kind", "text", "locale", "shown"),
    re.findall(
        r"^\| `(\w+)` \| `(.*)` \| `?([\w-]+)`? \| (?!Value)(.*) \|$", PAGES["values.md"], re.M
    ),
)
def test_the_table_of_types(kind, text, locale, shown):
    flaws, locale = [], None if locale in ("any", "none") else locale
    field = fields.Field(select=".", type=kind, locale=locale)
    value = converted(text, field, None, datetime.now(UTC), flaws)
    remark = "".join(", and an alarm" if each.is_alarm else ", and a note" for each in flaws)
    assert (as_text(value) or "null") + remark == shown


def commands_in(group, name):
    for own, command in group.commands.items():
        yield f"{name} {own}", command
        if isinstance(command, click.Group):
            yield from commands_in(command, f"{name} {own}")


def test_every_command_and_option_is_described():
    names = []
    for name, command in commands_in(recipe_command, "recipe"):
        options = (p for p in command.params if isinstance(p, click.Option) and not p.hidden)
        names += [name, *(each for option in options for each in option.opts)]
    assert [name for name in names if f"`{name}" not in PAGES["commands.md"]] == []


def test_every_key_of_a_recipe_is_described():
    modules = (fields, model, settings, steps)
    classes = (each for module in modules for each in vars(module).values())
    parts = {each for each in classes if isinstance(each, type) and issubclass(each, Part)}
    keys = {key.alias or name for part in parts for name, key in part.model_fields.items()}
    manual = PAGES["recipes.md"] + PAGES["browser.md"]
    assert [key for key in keys if not re.search(rf"`{key}`|\b{key} = ", manual)] == []


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []
