import os

import pytest

# Before anything starts Qt. The web engine may reach nothing but loopback.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
    "--disable-background-networking --disable-gpu "
    '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"'
)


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
