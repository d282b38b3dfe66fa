import os
from pathlib import Path

import pytest

from rowpick_app.demo import DEMO_URL
from rowpick_app.demo.catalogue import PRODUCTS, STOCKISTS
from rowpick_app.demo.routes import MEMBERS_PASSWORD
from rowpick_app.demo.server import serve
from tests.support.recipes import LIST
from tests.support.runner import items

RECIPES = Path(__file__).parents[2] / "recipes"
EXAMPLE_ROWS = {"stockists": len(STOCKISTS), "feed": 6, "members": 8}


@pytest.mark.parametrize("example", sorted(RECIPES.iterdir()), ids=lambda path: path.stem)
def test_every_example_runs(runner, example, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_DEMO", MEMBERS_PASSWORD)
    with serve(0) as url:
        runner.path.write_text(
            example.read_text("utf-8").replace(DEMO_URL, url).replace("0.05", "0"), "utf-8"
        )
        rows = runner.run_command().complete.rows
    assert len(rows) == EXAMPLE_ROWS.get(example.stem, len(PRODUCTS))
    assert all(any(row[name] for row in rows) for name in rows[0])


def test_the_demo_shows_a_table_and_where_the_csv_is(runner, tmp_path):
    said = runner.command("demo", "--folder", tmp_path).complete.said
    assert PRODUCTS[0].name[:7] in said
    assert len(Path(said.rpartition(" are in ")[2].strip()).read_text("utf-8").splitlines()) == 37


def test_a_plain_recipe_never_imports_qt(site, runner):
    site["/"] = items("Ash")
    runner.write(LIST)
    said = runner.command(
        "run", "r.toml", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ).complete.said
    assert "rowpick.crawl" in said
    assert "PySide6" not in said


@pytest.mark.parametrize(
    ("call", "status", "said"),
    [
        ("run none.toml", 2, "Cannot read none.toml"),
        ("run r.toml -o none/out.csv", 2, "there is no folder"),
        ("run r.toml -o out.pdf", 2, "end its name in"),
        ("run r.toml --db r.toml", 2, "not a database"),
        ("run r.toml --url ftp://a.test", 2, "not a web address"),
        ("run r.toml --url saved.html", 2, "no file saved.html"),
        ("run r.toml --url 127.0.0.1:9", 1, "Could not reach 127.0.0.1:9"),
        ("run r.toml --offline", 2, "no saved pages"),
        ("export r.toml -o out.csv", 2, "run the recipe first"),
        ("secret set shop", 2, "ROWPICK_SECRET_SHOP"),
    ],
)
def test_a_mistake_gets_a_sentence(site, runner, call, status, said):
    runner.write(LIST, retries=0)
    got = runner.command(*call.split(), input="marzipan")
    assert (got.status, said in got.said, site.requests) == (status, True, []), got.said


def test_saved_files_and_lists_stand_in_for_the_start(site, runner, tmp_path):
    site["*"] = lambda request: items(request.path)
    (tmp_path / "my page.html").write_text(items("Ash"))
    (tmp_path / "list.txt").write_text(f"{site.url}/{{1..2}}")
    flags = ("--url", "my page.html", "--url", f"{site.url}/{{1..2}}", "--urls-from", "list.txt")
    assert runner.run_command(LIST, *flags).complete["name"] == ["Ash", "/1", "/2", "/%7B1..2%7D"]


def test_runs_are_listed_stacked_exported_by_number_and_deleted(site, runner):
    for name in ("Ash", "Elm"):
        site["/"] = items(name)
        runner.run(LIST)
    assert len(runner.command("runs", "r.toml").printed.splitlines()) == 3
    stacked = runner.command("export", "r.toml", "-o", "out.json", "--all-runs", "--with-source")
    assert (stacked["_run"], stacked["name"], stacked["_url"][0]) == (
        [1, 2],
        ["Ash", "Elm"],
        f"{site.url}/",
    )
    assert (
        runner.command("export", "r.toml", "-o", "-", "--plain", "--run", 1).printed
        == "name\nAsh\n"
    )
    runner.command("runs", "r.toml", "--delete", 2)
    assert runner.command("export", "r.toml", "-o", "out.json")["name"] == ["Ash"]
