"""What each released format version stored still opens, whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rowpick.store import database
from rowpick.store.database import FORMAT_VERSION

SHOP = "http://127.0.0.1:8642/products"
ROWS = [
    {"name": "Harbour Teapot", "price": 34, "link": f"{SHOP}/harbour-teapot", "stock": "7"},
    {
        "name": "Café au Lait Bowl",
        "price": 14.5,
        "link": f"{SHOP}/cafe-au-lait-bowl",
        "stock": "23",
    },
]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_its_runs_and_its_saved_pages_can_be_read(version, runner):
    stored = Path(__file__).parent / str(version)
    shutil.copy(stored / "recipe.toml", runner.path)
    shutil.copy(stored / "recipe.sqlite", runner.db)

    assert runner.command("export", "r.toml", "--run", 1, "-o", "out.json").complete.rows == ROWS
    assert runner.command("diff", "r.toml", "-o", "out.json").complete.rows == []
    assert runner.run_command(None, "--offline").complete.rows == ROWS


def test_a_transient_failure_of_version_1_keeps_its_meaning(tmp_path):
    path = shutil.copy(Path(__file__).parent / "1" / "recipe.sqlite", tmp_path / "r.db")
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("update pages set cause = 'passing' where id = 1")
    with database.reading(path) as db:
        assert db.table("pages").get(1)["cause"] == "transient"
