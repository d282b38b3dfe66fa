import os

import pytest

from tests.support.engine import keep_engine_on_loopback

keep_engine_on_loopback()


@pytest.fixture(scope="session")
def qapp():
    from rowpick_ui.application import make_application

    return make_application()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    """Someone with an empty home folder and the window open."""
    from tests.support.user import at_the_window

    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    with at_the_window() as user:
        yield user
