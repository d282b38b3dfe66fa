from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from rowpick import __version__
from rowpick.credentials.secrets import store_secret
from rowpick.system import error_log


def test_the_manual_is_searched_and_its_links_lead_on(user):
    user.keys("F1")
    manual = user.window.help.manual
    assert manual.isVisible()
    user.type_into(manual.search, "a font size of 0")
    assert manual.pages.currentItem().text() == "What a cell holds"
    assert manual.text.textCursor().selectedText() == "a font size of 0"
    manual.text.anchorClicked.emit(QUrl("window.md#keys"))
    assert manual.pages.currentItem().text() == "The window"
    assert manual.text.verticalScrollBar().value() > 0


def test_the_log_shows_a_run_and_about_shows_the_version(opened):
    seen = []

    def read(dialog):
        seen.extend(each.toPlainText() for each in dialog.findChildren(QPlainTextEdit))
        seen.extend(each.text() for each in dialog.findChildren(QLabel))
        dialog.accept()

    opened.run()
    opened.use_menu("log", read)
    assert any("books.toml\nComplete: 7 rows." in text for text in seen)
    opened.use_menu("about", read)
    assert f"Rowpick {__version__}" in seen


def test_the_log_holds_no_secret_and_stays_small(monkeypatch):
    monkeypatch.setattr(error_log, "_secrets", set())
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "k/e y")
    store_secret("password", "hunter22", in_file=True)
    for _ in range(100):
        error_log.log_error(ValueError("x" * 50_000 + " hunter22 ?key=k%2Fe%20y"))
    assert error_log.read_log(error_log.ERRORS).endswith("x ‹secret› ?key=‹secret›")
    assert sum(each.stat().st_size for each in error_log.log_folder().iterdir()) < 1_100_000
