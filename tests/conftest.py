import os
from unittest import mock

import pytest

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
    with mock.patch.dict(os.environ, kept | own, clear=True):
        yield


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
def crontab(tmp_path, monkeypatch):
    """The table behind a stand-in for the `crontab` program, so that the user's own is safe."""
    table, program = tmp_path / "table", tmp_path / "bin" / "crontab"
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\nif [ "$1" = -l ]; then cat "{table}"; else cat > "{table}"; fi\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return table
