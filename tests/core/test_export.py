import csv
import json
import time
from datetime import datetime

import openpyxl
import pytest

from rowpick.errors import RowpickError
from rowpick.export import xlsx
from rowpick.export.long_cells import pieces_of
from rowpick.export.output import Output
from rowpick.export.sheets import Sheet

TEXTS = [
    "=1+1",
    " @SUM(A1)",
    "-2+3",
    "+44 20 7946",
    "<r><t>x</t></r>",
    "_x0041_",
    "007",
    "line\nbreak",
]


def test_no_text_becomes_a_formula_or_markup_in_a_workbook(tmp_path):
    Output(tmp_path / "t.xlsx").write(Sheet(["=name"], [[text] for text in TEXTS]))
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows()]
    assert [cell.value for cell in cells if "x0041" not in cell.value] == [
        "=name",
        *TEXTS[:5],
        *TEXTS[6:],
    ]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's zone.")
@pytest.mark.parametrize("zone", ["UTC", "Pacific/Honolulu", "Asia/Kolkata", "Pacific/Kiritimati"])
def test_a_moment_keeps_its_own_day_whatever_the_computers_zone(tmp_path, monkeypatch, zone):
    moments = ["2024-05-03T00:30:00+09:00", "2024-05-03T23:30:00-07:00", "2024-05-03T12:00:00"]
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        Output(tmp_path / "t.xlsx").write(Sheet(["at"], [[m] for m in moments], frozenset(["at"])))
    time.tzset()
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"][1:]
    assert [cell.value.isoformat() for cell in cells] == [moment[:19] for moment in moments]
    assert [cell.number_format[16:] for cell in cells] == ['" UTC+09:00"', '" UTC-07:00"', ""]


def test_a_workbooks_cells_are_typed_and_no_digit_is_lost(tmp_path):
    row = [1.5, True, "2024-03-07", 10**18 + 1, ["a"], None]
    Output(tmp_path / "t.xlsx").write(Sheet(list("abcdef"), [row], frozenset("c")))
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [cell.value for cell in sheet[2]] == [
        1.5,
        True,
        datetime(2024, 3, 7),
        str(10**18 + 1),
        '["a"]',
        None,
    ]
    assert sheet.freeze_panes == "A2"


def test_rows_past_a_worksheets_limit_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    Output(tmp_path / "t.xlsx").write(Sheet(["n"], [[n] for n in range(3)]))
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert [[row[0] for row in sheet.values] for sheet in book] == [["n", 0, 1], ["n", 2]]


def test_a_long_text_goes_on_beside_its_column_under_a_free_name(tmp_path):
    body, tags, header = "<r> word" * 9000, ["😀" * 9000] * 2, "h" * 40_000
    columns = ["body", "_BODY_part_2", "tags", "day", header]
    rows = [["short", 1, None, "2024-03-07", 2], [body, 3, tags, None, 4]]
    Output(tmp_path / "t.xlsx").write(Sheet(columns, rows, frozenset(["day"])))
    names, short, long = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    further = ("body", "__body_part_2", "_body_part_3", "_BODY_part_2", "tags", "_tags_part_2")
    assert (names[:7], "".join(names[7:])) == ((*further, "day"), header)
    assert short == ("short", None, None, 1, None, None, datetime(2024, 3, 7), 2, None)
    assert ("".join(long[:3]), json.loads("".join(long[4:6]))) == (body, tags)


@pytest.mark.parametrize("letter", ["a", "😀", "e\u0301", "👩‍👩‍👧", "🇩🇪", "\x01", "_x0041_ ", "한"])
@pytest.mark.parametrize("lead", range(4))
def test_pieces_fit_a_cell_and_part_no_letter(letter, lead):
    text = "-" * lead + letter * 33_000
    first, *others = pieces = pieces_of(text)
    assert "".join(pieces) == text
    assert not any(piece.replace(letter, "") for piece in (first[lead:], *others))
    written = [piece.replace("_x", "_x005F_x").replace("\x01", "_x0001_") for piece in pieces]
    sizes = [len(piece.encode("utf-16-le")) // 2 for piece in written]
    assert 32_700 < min(sizes[:-1]) <= max(sizes) <= 32_767


def test_a_text_that_just_fits_stays_whole_and_an_endless_letter_is_parted():
    assert [len(pieces_of("a" * 32_765 + end)) for end in ("😀", "a😀")] == [1, 2]
    assert [*map(len, pieces_of("e" + "\u0301" * 40_000))] == [32_767, 7234]


def test_a_table_too_wide_for_a_workbook_is_refused_and_the_earlier_file_stays(tmp_path):
    (tmp_path / "t.xlsx").write_text("yesterday")
    sheet = Sheet([f"c{n}" for n in range(16_384)], [["a" * 40_000] + [None] * 16_383])
    with pytest.raises(RowpickError, match="needs 16,385 columns"):
        Output(tmp_path / "t.xlsx").write(sheet)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["yesterday"]


def test_csv_guards_text_but_not_numbers_and_follows_its_separator(tmp_path):
    Output(tmp_path / "t.csv", separator=";").write(
        Sheet(["a", "b"], [[text, -1.5] for text in TEXTS])
    )
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=";"))[1:]
    assert rows == [["'" * (n < 4) + text, "-1,5"] for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize("rows", [[], [[1, {"x": [None]}], ["é", False]]])
def test_json_keeps_every_value(tmp_path, rows):
    wanted = [dict(zip("ab", row, strict=True)) for row in rows]
    for ending in ("json", "jsonl"):
        assert Output(tmp_path / f"t.{ending}").write(Sheet(["a", "b"], rows)) == len(rows)
    assert json.loads((tmp_path / "t.json").read_bytes()) == wanted
    assert list(map(json.loads, (tmp_path / "t.jsonl").read_bytes().splitlines())) == wanted


def test_early_dates_go_into_a_workbook(tmp_path):
    dated = ["1969-12-31T23:59:00+00:00", "1912-04-15T02:20:00-03:00", "1900-03-01", "2999-12-31"]
    as_text = ["1900-02-28", "1899-12-31T10:00:00+01:00", "1066-10-14", "0001-01-01"]
    rows = [[each] for each in dated + as_text]
    Output(tmp_path / "t.xlsx").write(Sheet(["at"], rows, frozenset(["at"])))
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"][1:]
    moments = [datetime.fromisoformat(each[:19]) for each in dated]
    assert [cell.value for cell in cells] == moments + as_text
