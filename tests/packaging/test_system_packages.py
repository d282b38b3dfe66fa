import os
import platform
import sys

import pytest
from setup_steps import qt_needs
from setup_steps.processes import SetupError
from setup_steps.system_packages import provide

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks libraries")

LACKING = {"libnss3.so": "libnss3", "libasound.so.2": "libasound2t64 | libasound2"}
DEBIAN = {"ID": "debian"}
MINT = {"ID": "linuxmint", "ID_LIKE": "ubuntu"}
FEDORA = {"ID": "fedora"}
SATISFY = "-q satisfy --yes --no-install-recommends libnss3 libasound2t64 | libasound2"


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Make a system whose only programs print how they were called and exit with a given status."""

    def make(release, *, user_id, programs):
        monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
        monkeypatch.setattr(os, "geteuid", lambda: user_id)
        monkeypatch.setenv("PATH", str(tmp_path))
        for name, status in programs.items():
            (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >&2\nexit {status}\n')
            (tmp_path / name).chmod(0o755)

    return make


def test_only_the_libraries_that_do_not_load_are_missing():
    lacking = qt_needs.missing({"libm.so.6": "libc6", "libabsent.so.1": "libabsent1"})

    assert "libm.so.6" not in lacking
    assert lacking["libabsent.so.1"] == "libabsent1"


def test_a_font_is_missing_when_fontconfig_lists_none(system):
    system(DEBIAN, user_id=0, programs={"fc-list": 0})

    assert qt_needs.missing({}) == {"a font": "fonts-dejavu-core"}


def test_root_installs_without_sudo(system, capfd):
    system(DEBIAN, user_id=0, programs={"apt-get": 0, "sudo": 0})

    provide(LACKING)

    assert capfd.readouterr().err.splitlines()[1:] == ["apt-get -q update", f"apt-get {SATISFY}"]


def test_a_user_is_told_what_will_be_installed_before_sudo_asks(system, capfd):
    system(MINT, user_id=1000, programs={"sudo": 0})

    provide(LACKING)

    assert capfd.readouterr().err.splitlines() == [
        "Installing these system packages with sudo apt-get: libnss3, libasound2t64 or libasound2.",
        "sudo apt-get -q update",
        f"sudo apt-get {SATISFY}",
    ]


@pytest.mark.parametrize("programs", [{}, {"sudo": 1}], ids=["no sudo", "sudo fails"])
def test_a_user_who_cannot_install_gets_the_command_for_root(system, programs):
    system(DEBIAN, user_id=1000, programs=programs)

    with pytest.raises(SetupError, match=r"as root.* libnss3 'libasound2t64 \| libasound2'$"):
        provide(LACKING)


def test_another_linux_is_told_the_libraries_and_left_alone(system, capfd):
    system(FEDORA, user_id=0, programs={"apt-get": 0})

    with pytest.raises(SetupError, match=r"lacks libnss3\.so, libasound\.so\.2:"):
        provide(LACKING)

    assert capfd.readouterr().err == ""
