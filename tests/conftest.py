import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Finds a program that a test compares with. CI installs them all, so there it must exist."""

    def find(name):
        search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        if found := shutil.which(name, path=search_path):
            return found
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture
def cli():
    def run(*arguments, status=0, **settings):
        command = [sys.executable, "-m", "golrec", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=120, **settings
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
