"""Files that another program holds. Windows really refuses them; elsewhere a refusal is staged."""

import os
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest

from rowpick.errors import WrongInput
from rowpick.export.output import Output
from rowpick.export.sheets import Sheet
from rowpick.system import files
from rowpick_app.commands.run import RunCall, run_file
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import reply

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="Only Windows locks open files.")


@contextmanager
def held(path, sharing):
    """`sharing` is what others may still do: nothing (0), read (1), or read and write (3)."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, sharing, 0, 3, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@pytest.fixture
def scanner(monkeypatch, tmp_path):
    """Refuses every other try to open, rename or delete each file of the test."""
    tries = Counter()

    def refusing(name, action):
        def attempt(path, *args, **kwargs):
            if path.is_relative_to(tmp_path):
                tries[name, path] += 1
                if tries[name, path] % 2:
                    raise PermissionError(13, "The file is being used by another process")
            return action(path, *args, **kwargs)

        return attempt

    @contextmanager
    def scanning():
        with monkeypatch.context() as patch:
            for name in ("open", "rename", "replace", "unlink"):
                patch.setattr(Path, name, refusing(name, getattr(Path, name)))
            yield tries

    return scanning


def test_a_scanner_ends_no_run(site, runner, scanner):
    site["/"] = reply(items("Ash"), Set_Cookie="a=b")
    runner.write(LIST)
    (out := runner.folder / "out.csv").write_text("old")
    with scanner() as tries:
        assert run_file(RunCall(runner.path, Output(out))) == 0
    assert {name for name, _ in tries} >= {"open", "replace", "unlink"}
    assert "Ash" in out.read_text("utf-8")
    assert list(runner.folder.rglob("*.tmp")) == []


def test_a_workbook_is_whole_though_a_working_file_was_held(tmp_path, monkeypatch):
    refusals, remove = [PermissionError(13, "Held")], os.remove

    def refusing(path):
        if refusals:
            raise refusals.pop()
        remove(path)

    monkeypatch.setattr(os, "remove", refusing)
    assert Output(tmp_path / "t.xlsx").write(Sheet(["n"], ([n] for n in range(250)))) == 250
    values = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.values]
    assert (values, refusals) == (["n", *range(250)], [])


@on_windows
@pytest.mark.parametrize("sharing", [0, 1, 3])
@pytest.mark.parametrize("name", ["r.toml", "r.db", ".r.db.lock", "out.csv"])
def test_a_run_waits_for_a_file_that_is_held(site, runner, name, sharing):
    site["/"] = items("Ash")
    runner.run(LIST)
    (path := runner.folder / name).touch()
    (holding := held(path, sharing)).__enter__()
    (timer := threading.Timer(2, holding.__exit__, [None] * 3)).start()
    assert run_file(RunCall(runner.path, Output(runner.folder / "out.csv"))) == 0
    timer.join()


@on_windows
@pytest.mark.parametrize("sharing", [1, 3])
def test_an_export_that_stays_open_is_refused_before_the_crawl(site, runner, sharing):
    runner.write(LIST)
    (out := runner.folder / "out.xlsx").write_text("old")
    with held(out, sharing):
        got = runner.command("run", "r.toml", "-o", out)
    assert (got.status, "such as Excel" in got.said, site.requests) == (2, True, [])
    assert out.read_text() == "old"


def test_an_export_that_cannot_be_opened_is_explained_before_the_crawl(site, runner, monkeypatch):
    runner.write(LIST)
    (out := runner.folder / "out.xlsx").touch()
    opening = Path.open

    def refusing(path, *args):
        if path == out:
            raise PermissionError(13, "Permission denied")
        return opening(path, *args)

    monkeypatch.setattr(files, "SECONDS_FOR_HELD_FILES", 0.02)
    monkeypatch.setattr(Path, "open", refusing)
    with pytest.raises(WrongInput, match="open in another program, such as Excel"):
        run_file(RunCall(runner.path, Output(out)))
    assert site.requests == []


def test_a_scanner_costs_no_download(site, runner, scanner):
    site["/"], site["/a.pdf"] = (
        items('<a href="/a.pdf">a</a>'),
        reply(b"%PDF", type="application/pdf"),
    )
    field = '{ select = "a", attr = "href", download = true }'
    runner.write(f'[pages.list]\nrows = "li"\nfields = {{ file = {field} }}')
    with scanner() as tries:
        assert [run_file(RunCall(runner.path)) for _ in range(2)] == [0, 0]
    assert "rename" in {name for name, _ in tries}
    assert [each.name for each in (runner.folder / "r-files").iterdir()] == ["a.pdf"]
