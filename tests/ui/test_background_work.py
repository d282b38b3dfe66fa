"""What the window does in the background saves the user time, and never gets in their way."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from rowpick_ui.state.trials import suggested_list
from tests.support.deceptive_lists import ENDLESS, TEAS, serve


def open_teas(user, site):
    serve(site, ENDLESS)
    user.open(f"{site.url}/")
    user.wait_for(lambda: suggested_list(user.state))


def test_a_trial_leaves_an_open_menu_open(user, site):
    open_teas(user, site)
    user.click(user.panel.more)
    menu = user.wait_for(QApplication.activePopupWidget)
    user.window.trials.try_ahead()
    assert user.window.trials.is_running
    user.wait_for(lambda: not user.window.trials.is_running)
    assert QApplication.activePopupWidget() is menu
    menu.close()


def test_the_suggested_list_is_tried_once_while_its_file_is_named(user, site, tmp_path):
    open_teas(user, site)
    path, seen = tmp_path / "teas.csv", []

    def save_after_the_trial():
        if (dialog := QApplication.activeModalWidget()) and not user.window.trials.is_running:
            timer.stop()
            seen.extend((site.paths.count("/"), "/part?page=2" in site.paths, user.recipe))
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

    timer = QTimer(user.window, interval=20, timeout=save_after_the_trial)
    timer.start()
    user.click(user.tables.export)
    user.wait_to_read("Exported")
    loads, was_scrolled, recipe = seen
    assert was_scrolled
    assert recipe is None
    assert site.paths.count("/") == loads + 1, "Only the run loads the page again."
    assert len(path.read_text("utf-8").splitlines()) == len(TEAS) + 1
