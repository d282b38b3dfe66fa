"""What the window says of a repair that leaves a column, and of one that leaves none."""

from PySide6.QtWidgets import QLabel

from tests.ui.conftest import BOOKS, book_list


def repair(user):
    """Says yes, and gives what the dialog said above its table."""
    said = []

    def answer(dialog):
        said.extend(each.text() for each in dialog.findChildren(QLabel))
        user.filling({}, "Use the new")(dialog)

    with user.answering(answer):
        user.click("Repair")
    return " ".join(said)


def test_a_column_that_is_left_is_named_until_it_is_removed(opened, site):
    opened.run()
    tiles = book_list(BOOKS).replace('"book"', '"tile"')
    site["/"] = tiles.replace("£", "Shelf ")
    site["/"] = site.routes["/"].replace("</ul>", '</ul><a class="next" href="/2">Next</a>')
    site["/2"] = site.routes["/2"].replace('"book"', '"tile"').replace("£", "Shelf ")
    opened.run()
    assert 'Still to mend: "price".' in repair(opened)
    opened.settle()
    opened.wait_to_read('Still to mend: "price".')
    assert "repaired" not in opened.guidance
    opened.run()
    opened.wait_for(lambda: len(opened.results(7)["title"]) == 7)
    assert any('"price"' in each.message for each in opened.state.run.stored.problems)
    assert opened.state.run.stored.has_alarm
    opened.press(opened.card("price").remove)
    opened.run()
    opened.wait_to_read("The run is complete")


def test_a_whole_repair_is_called_so(opened, site):
    opened.run()
    for path in ("/", "/2"):
        site[path] = site.routes[path].replace('"price"', '"cost"')
    opened.run()
    assert "Still to mend" not in repair(opened)
    opened.wait_to_read("The recipe is repaired")
