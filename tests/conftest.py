import os
from unittest import mock

import pytest

from rowpick.crawl.policies.robots import ROBOTS
from rowpick.crawl.policies.throttle import THROTTLES
from tests.support.engine import keep_engine_on_loopback
from tests.support.site import Site

keep_engine_on_loopback()


@pytest.fixture(autouse=True)
def _private_home(tmp_path):
    """No test sees the real user's folders, keyring or proxy, or another test's secrets."""
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith("XDG_") and "proxy" not in k.lower()
    }
    own = {"HOME": str(tmp_path), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    # Windows takes no notice of HOME.
    folders = ("WIN_PD_OVERRIDE_LOCAL_APPDATA", "WIN_PD_OVERRIDE_PERSONAL", "USERPROFILE")
    own |= dict.fromkeys(folders, str(tmp_path))
    with mock.patch.dict(os.environ, kept | own, clear=True):
        yield


@pytest.fixture(autouse=True)
def _new_hosts():
    """Every test's site has the same host, and a process remembers what a host has said."""
    THROTTLES.clear()
    ROBOTS.clear()


@pytest.fixture(scope="session")
def qapp():
    from rowpick_ui.application import make_application

    return make_application()


@pytest.fixture
def user(qtbot):
    """Someone with an empty home folder and the window open."""
    from tests.support.user import at_the_window

    with at_the_window() as user:
        yield user


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other_site():
    with Site("localhost") as site:
        yield site


@pytest.fixture
def runner(site, tmp_path):
    from tests.support.runner import Runner

    return Runner(site, tmp_path)


@pytest.fixture
def schedulers(tmp_path, monkeypatch):
    """A computer with no scheduler until the test installs a stand-in, and never the real one."""
    from tests.support.schedulers import Schedulers

    stand_ins = Schedulers(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(stand_ins.folder))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION"):
        monkeypatch.delenv(name, raising=False)
    return stand_ins
