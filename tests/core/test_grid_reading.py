"""Which rows of a grid are its head, and which cell stands under which header."""

import pytest

from rowpick.document.parsing.html import parse_html
from rowpick.document.tables import read_table
from rowpick.document.tree import text_of


def row(*cells, role="gridcell"):
    return f'<div role="row">{"".join(f"<p role={role} {cell}</p>" for cell in cells)}</div>'


def read(markup):
    table = read_table(parse_html(markup).find("body/*"))
    return [{name: text_of(cell) for name, cell in own.items()} for own in table.rows.values()]


HEAD = row(">Tree", ">Age", role="columnheader")
ASH, ELM = row(">Ash", ">1"), row(">Elm", ">2")


@pytest.mark.parametrize(
    "groups",
    [
        [HEAD + row("><input>", "><select><option>All</select>"), ASH + ELM],
        [HEAD, ASH + ELM, HEAD],
        [HEAD + ASH, HEAD + ELM],
        [HEAD + ASH.replace("gridcell", "columnheader", 1) + ELM],
        [HEAD + ASH + row(">x", "aria-colindex=1>Elm", "hidden>y", "aria-colindex=2>2")],
    ],
    ids=["filters", "foot", "sections", "header in a row", "stray cells"],
)
def test_only_the_rows_are_rows(groups):
    markup = "".join(f'<div role="rowgroup">{group}</div>' for group in groups)
    wanted = [{"Tree": "Ash", "Age": "1"}, {"Tree": "Elm", "Age": "2"}]
    assert read(f'<div role="table">{markup}</div>') == wanted


def test_a_table_that_counts_its_columns_keeps_its_merged_cells():
    rows = "<tr><td>Ash<td rowspan=2>1<tr><td>Elm"
    markup = f"<table aria-colcount=2><thead><tr><th>Tree<th>Age<tbody>{rows}</table>"
    assert read(markup) == [{"Tree": "Ash", "Age": "1"}, {"Tree": "Elm", "Age": "1"}]
