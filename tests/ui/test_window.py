"""What holds for the window as a whole."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTabBar,
    QWidget,
)

from rowpick.schedule.news import leave_news, waiting_news
from rowpick_ui.building.edits import Work
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.recovery import Recovery
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from tests.support.states import new_recipe
from tests.support.user import at_the_window
from tests.ui.conftest import book_list


def unnamed_in(window):
    kinds = (QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QTabBar)
    controls = [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, kinds) and each.isVisible()
    ]
    is_part = (QComboBox, QLineEdit, QAbstractItemView, QAbstractSpinBox)
    own = [
        each
        for each in controls
        if not isinstance(each, QHeaderView) and not isinstance(each.parent(), is_part)
    ]
    return [
        e for e in own if not (e.accessibleName() or (isinstance(e, QAbstractButton) and e.text()))
    ]


def test_every_control_has_a_name_and_all_fits_a_small_screen(opened):
    opened.window.resize(1280, 690)
    opened.run()
    assert unnamed_in(opened.window) == []
    assert opened.window.size().toTuple() == (1280, 690)

    def look(dialog):
        assert unnamed_in(dialog) == []
        assert dialog.height() < 690
        dialog.reject()

    for action in ("which_pages", "settings", "export_with_options", "pick_by_words"):
        opened.use_menu(action, look)


def test_a_pick_needs_no_mouse(user, site):
    user.open(site.url)
    user.wait_to_see("h3 a")
    with user.answering(user.filling({"Words on the page": "ulysses"}, "Pick")):
        user.keys("Ctrl+K")
    user.settle()
    assert user.preview["title"][:2] == ["Emma", "Kim"]


def test_the_layout_is_remembered(opened):
    opened.bench.splitters[1].setSizes([700, 570])
    sizes = opened.bench.splitters[1].sizes()
    opened.window.close()
    with at_the_window() as again:
        assert again.window.restore_layout()
        again.window.resize(1280, 800)
        again.click("Try the demo shop")
        again.wait_for(lambda: again.bench.splitters[1].sizes() == sizes)


def test_an_unsaved_recipe_comes_back_only_once_its_window_has_died(user, recipe_file):
    owner = QObject()
    dying = Recovery(editor := Editor(StateOwner(WindowState(new_recipe)), owner))
    editor.open(recipe_file)
    editor.apply("edit", Work(editor.recipe.changed(key=("title",))))
    assert not user.window.restore_unsaved()
    dying._lock.release()
    assert user.window.restore_unsaved()
    assert (user.recipe.key, user.window.editor.path) == (("title",), recipe_file)
    assert user.window.isWindowModified()


def test_what_a_scheduled_run_found_is_on_the_start_screen(qtbot, site, runner, recipe_file):
    assert runner.command("run", "--scheduled", recipe_file).status == 0
    site["/2"] = book_list([("Ivanhoe", "£7")])
    assert runner.command("run", "--scheduled", recipe_file).status == 0
    with at_the_window() as user:
        news = user.window.start.recents
        assert "1 removed" in news.item(0).text()
        user.click_at(news.viewport(), news.visualItemRect(news.item(0)).center())
        assert user.wait_for(lambda: user.contents(user.tables.changes))["title"] == ["Nana"]
    assert waiting_news() == []


def test_a_scheduled_runs_alarm_is_shown_whole_even_after_a_redirect(user, site, recipe_file):
    site["/"] = '<script>location.replace("/2")</script>'
    alarm = "The export could not be written, since the disk is full. " * 12 + "Free some room."
    leave_news(recipe_file, alarm, is_alarm=True)
    user.window.open_recipe(recipe_file)
    user.wait_for(lambda: user.state.url.endswith("/2"))
    user.wait_to_see("h3 a")
    bar = user.bench.guidance
    assert user.guidance.endswith(alarm)
    assert bar.property("role") == "guidance-warning"
    assert bar.text.height() >= bar.text.heightForWidth(bar.text.width())
    user.click("Browse")
    assert "switch to Pick" in user.guidance


def test_an_alarm_is_kept_if_the_user_stays_with_the_open_recipe(opened, recipe_file):
    opened.press(opened.card("price").remove)
    leave_news(recipe_file, "The disk is full.", is_alarm=True)
    with opened.answering("Cancel"):
        opened.window.open_recipe(recipe_file)
    assert len(waiting_news()) == 1


def test_a_recording_does_not_go_into_a_recipe_that_is_opened_meanwhile(user, site, recipe_file):
    site["/menu"] = "<!doctype html><button>Open</button>"
    user.open(f"{site.url}/menu")
    user.record()
    user.click_page("button")
    user.wait_for(lambda: user.window.recording.recorder.actions)
    user.window.open_recipe(recipe_file)
    user.wait_to_see("h3 a")
    assert user.first_page.steps == ()
