"""Calls of Rowpick's scripts in a real page."""

from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile

from rowpick_ui.web.injection import call_script, inject
from rowpick_ui.web.page import dispose, url_of


def test_a_page_answers_until_it_is_destroyed(qtbot, site):
    site["/framed"] = '<h1>Outer</h1><iframe srcdoc="<p>Inner</p>"></iframe>'
    profile = QWebEngineProfile()
    page = QWebEnginePage(profile, profile)
    inject(page)
    with qtbot.waitSignal(page.loadFinished, timeout=60_000):
        page.load(url_of(f"{site.url}/framed"))
    heard = []
    call_script(page, "stored", [], heard.append)
    qtbot.waitUntil(lambda: len(heard) == 1, timeout=60_000)

    call_script(page, "stored", [], heard.append)
    dispose(page, profile)

    assert [len(answers) for answers in heard] == [2]
