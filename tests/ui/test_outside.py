"""The window with private authorities, and with a job that panics."""

import sys

import pytest
import trustme
from PySide6.QtCore import QObject

from rowpick.errors import OwnFault
from rowpick_ui.worker import Worker
from tests.support.runner import items
from tests.support.site import Site
from tests.support.tls import serving_as, trusted_authority


@pytest.mark.skipif(sys.platform != "linux", reason="It sets trust by a file.")
def test_the_window_shows_a_page_from_an_authority_that_the_system_trusts(
    user, tmp_path, monkeypatch
):
    with Site(tls=serving_as(trusted_authority(tmp_path, monkeypatch))) as secure:
        secure["/"] = items("Ash", "Elm", "Oak")
        user.open(f"{secure.url}/")
        user.wait_to_see("li")
        assert user.script("document.querySelector('li').textContent") == "Ash"


def test_the_window_says_why_it_refuses_a_certificate(user):
    with Site(tls=serving_as(trustme.CA())) as secure:
        user.window.page.go_to(f"{secure.url}/")
        user.wait_for(lambda: "certificate" in user.window.page.no_page.text())
        assert secure.paths == []


def test_a_job_that_panics_is_an_ordinary_error_and_the_next_is_done(qtbot):
    owner, done = QObject(), []
    worker = Worker(owner)
    worker.submit(sys.exit, done.append)
    worker.submit(lambda: 7, done.append)
    qtbot.waitUntil(lambda: len(done) == 2)
    worker.close()
    with pytest.raises(OwnFault, match="SystemExit"):
        done[0].result()
    assert done[1].result() == 7
