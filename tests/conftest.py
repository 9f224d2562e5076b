import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from golrec import native

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Each is also a marker, for tests that are skipped on other systems.
SYSTEMS = {
    "posix": os.name == "posix",
    "linux": sys.platform == "linux",
    "windows": sys.platform == "win32",
}
if SYSTEMS["windows"]:  # where golrec would write to the tests' pipes in a local code page
    os.environ["PYTHONIOENCODING"] = "utf-8"
# A shell's background job ignores Ctrl-C, and the processes that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    for system, is_here in SYSTEMS.items():
        if item.get_closest_marker(system) and not is_here:
            pytest.skip(f"needs {system}")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def missing(name):
    """CI installs all that the tests compare with, so there it must exist."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


@pytest.fixture
def speedups():
    """The C module."""
    return native.speedups or missing("the C module")


@pytest.fixture(params=["c", "python"])
def either_path(request, monkeypatch):
    """Runs a test twice: with the C module, and with its Python twins."""
    if request.param == "c":
        request.getfixturevalue("speedups")
    else:
        monkeypatch.setattr(native, "speedups", None)


@pytest.fixture
def both_paths(speedups):
    """Calls a function with the C module and without it, and gives the two results."""

    def call(function, *arguments):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(native, "speedups", None)
            in_python = function(*arguments)
        return function(*arguments), in_python

    return call


@pytest.fixture(scope="session")
def program():
    """Finds a program that a test compares with."""

    def find(name):
        search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return shutil.which(name, path=search_path) or missing(name)

    return find


@pytest.fixture(scope="session")
def library():
    """Loads a C library that a test compares with."""
    return lambda name: ctypes.CDLL(find_library(name) or missing(f"lib{name}"))


# Playwright runs an event loop in the tests' thread, so it ends with the module that needs it.
@pytest.fixture(scope="module")
def browser(program):
    """Playwright's handle on the Chromium on PATH."""
    chromium = program("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    flags += ["--no-first-run", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def idle_pages(browser):
    """By their settings. A new one takes as long as most tests."""
    return {}


@pytest.fixture
def open_page(browser, idle_pages):
    """Opens a file or an address with Playwright's settings, and a `script` to run first.

    A script's error fails the test.
    """
    pages, errors = [], []

    def note(error):
        errors.append(error)

    def open_(path, script="", **settings):
        key = script, repr(settings)
        if not (page := idle_pages.pop(key, None)):
            page = browser.new_page(**settings)
            if script:
                page.add_init_script(script)
        pages.append((key, page))
        page.on("pageerror", note)
        page.goto(path if str(path).startswith("http:") else Path(path).resolve().as_uri())
        return page

    yield open_
    for key, page in pages:
        page.remove_listener("pageerror", note)
        page.goto("about:blank")
        idle_pages[key] = page
    assert errors == []


@pytest.fixture
def cli():
    def run(*arguments, status=0, **settings):
        command = [sys.executable, "-m", "golrec", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=120, **settings
        )
        assert "Traceback" not in done.stderr
        # Without the C module, this note comes whenever the machine is slow.
        done.stderr = re.sub("note: this could be quicker.*\n", "", done.stderr)
        assert done.returncode == status, done.stderr
        return done

    return run
