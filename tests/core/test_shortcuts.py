"""Where a library is spared some work, the result is the one that it gives when asked in full."""

import random
import zipfile
from datetime import UTC, datetime, timedelta

import dateparser
import jsonpath
import pytest
from xlsxwriter import Workbook

from rowpick.document.nodes import Data
from rowpick.document.selecting.selectors import select
from rowpick.export.worksheet import Formatted, RowWorksheet
from rowpick.extract.dates.moments import read_date

NAMES = ("a", "0", "b c")


def any_json(chance, depth=3):
    if depth == 0 or chance.random() < 0.2:
        return chance.choice([None, False, 0, "", "a"])
    inner = {name: any_json(chance, depth - 1) for name in chance.sample(NAMES, 2)}
    return inner if chance.random() < 0.7 else list(inner.values())


def test_a_path_of_names_finds_what_the_library_finds():
    chance = random.Random(1)
    segments = [".a", "['0']", "['b c']", "[0]", "..a", "['a','0']", ".*"]
    for _ in range(1000):
        value = {name: any_json(chance) for name in NAMES}
        path = "$" + "".join(chance.choices(segments, k=chance.randrange(4)))
        found = [each.value for each in select(path, Data(value))]
        assert found == jsonpath.findall(path, value, strict=True), path


def test_whole_rows_are_written_as_the_library_writes_cells(tmp_path):
    row = ["a & <b>", " c\n", "_x0041_\x01\uffff", "=1", "é😀", None, True, -3, 0.1, 1e-9]
    moment, options = datetime(2024, 5, 3, 10, 30), {"constant_memory": True}
    with Workbook(tmp_path / "rows.xlsx", options) as book:
        sheet, look = book.add_worksheet(None, RowWorksheet), book.add_format({"bold": True})
        sheet.begin([Formatted("name", look)] * (len(row) + 1))
        sheet.append([*row, Formatted(moment, look)])
        sheet.finish()
    with Workbook(tmp_path / "cells.xlsx", options | {"strings_to_formulas": False}) as book:
        sheet, look = book.add_worksheet(), book.add_format({"bold": True})
        sheet.write_row(0, 0, ["name"] * (len(row) + 1), look)
        sheet.write_row(1, 0, row)
        sheet.write(1, len(row), moment, look)
        sheet.autofilter(0, 0, 1, len(row))

    def written(name):
        with zipfile.ZipFile(tmp_path / name) as archive:
            return archive.read("xl/worksheets/sheet1.xml").decode()

    assert written("rows.xlsx") == written("cells.xlsx")


@pytest.mark.parametrize("text", ["5 hours ago", "in 90 minutes", "1 month ago", "yesterday noon"])
def test_a_relative_date_counts_from_each_page_s_own_moment(text):
    for hours in range(0, 72, 5):
        now = datetime(2024, 5, 30) + timedelta(hours=hours, minutes=40)
        meant = dateparser.parse(text, languages=["en"], settings={"RELATIVE_BASE": now})
        assert read_date(text, "en", now.astimezone(UTC)) == meant.date().isoformat()


def test_a_relative_date_may_name_a_zone():
    assert read_date("2 days ago EST", "en", datetime(2024, 5, 3, 12).astimezone()) == "2024-05-01"
