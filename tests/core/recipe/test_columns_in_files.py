import openpyxl
import pytest

from rowpick.errors import WrongInput
from rowpick.recipe.address_files import read_addresses

A, B = "https://a.test/1,2", "https://b.test/"


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n\n{B}".encode(),
        f"URL\r\n {A} \r\nb.test\r\n{B}\r\n".encode("utf-16"),
        f'name,link\nAsh,"{A}"\nElm,{B}\n'.encode("utf-8-sig"),
        f"Bäume;\n;\nName;Link\nEsche;{A}\n;\nUlme;{B}\n".encode("cp1252"),
        f"1\t{A}\n2\t{B}\n".encode(),
    ],
)
def test_a_list_as_people_save_it(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_addresses(tmp_path / "list") == [A, B]


def test_a_workbook_with_links_behind_its_words(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Shops"], [], ["Name", "Site"], ["Ash", "Click"], ["Elm", B]):
        book.active.append(row)
    book.active["B4"].hyperlink = A
    book.save(tmp_path / "list.xlsx")
    assert read_addresses(tmp_path / "list.xlsx", "site") == [A, B]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"shop;logo\n{B};{B}a.png", "--column"),
        (f"{B}\nsee above\n{B}2", "row 2"),
        ("Ash\nElm", "no column"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, text, said):
    (tmp_path / "list").write_text(text)
    with pytest.raises(WrongInput, match=said):
        read_addresses(tmp_path / "list")
