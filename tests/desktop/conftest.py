"""An X server and a window manager of the tests' own, and the application on them."""

import os
import shutil
import subprocess
import time

import pytest

from bngui.algorithms.warm_up import WarmUp
from tests.desktop.user import PATIENCE, User

PROGRAMS = ("Xvfb", "openbox", "xdotool")


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    if lacking := [program for program in PROGRAMS if shutil.which(program) is None]:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"the tests of the real window need {' and '.join(lacking)}")
    home = tmp_path_factory.mktemp("display")
    started = []
    try:
        # The server picks a free display, and writes its number once it is ready.
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
        started.append(subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        name = f":{int(started[0].stdout.readline())}"
        environment = {"DISPLAY": name, "HOME": str(home), "PATH": os.environ["PATH"]}
        manager = ["openbox", "--sm-disable", "--startup", "touch ready"]
        started.append(subprocess.Popen(manager, env=environment, cwd=home, stderr=subprocess.DEVNULL))
        deadline = time.monotonic() + PATIENCE
        while not (home / "ready").exists():
            assert time.monotonic() < deadline, "the window manager did not start"
            time.sleep(0.02)
        yield name
    finally:
        for process in reversed(started):
            process.terminate()
            process.communicate()


@pytest.fixture(scope="session")
def cache(display, tmp_path_factory):
    """A user's cache folder with the kernels compiled, so that not every start sets about compiling them."""
    folder = tmp_path_factory.mktemp("cache")
    WarmUp(folder / "bngui" / "bngui" / "kernels-compiled").wait()
    return folder


@pytest.fixture
def folder(tmp_path):
    """Where the application starts, and so where its file dialogs do."""
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def start(display, cache, tmp_path, folder):
    """Start `bngui ARGUMENTS...` with a fresh home. An exception, or a clash of keys, fails the test."""
    (tmp_path / "home").mkdir(mode=0o700)
    environment = {
        name: value for name, value in os.environ.items() if name.startswith(("PATH", "NUMBA", "LD_"))
    }
    environment |= {"DISPLAY": display, "HOME": str(tmp_path / "home"), "LANG": "C.UTF-8"}
    environment["XDG_RUNTIME_DIR"] = environment["HOME"]
    environment["XDG_CACHE_HOME"] = str(cache)
    users = []

    def launch(*arguments):
        users.append(User(environment, folder, *arguments))
        users[-1].until(lambda state: state["ready"] and state["idle"])
        return users[-1]

    yield launch
    for user in users:
        user.process.kill()
        user.process.communicate()
        assert "Traceback" not in user.errors and "Ambiguous shortcut" not in user.errors, user.errors
