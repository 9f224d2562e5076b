"""golrec where others put it: on a package index, in a CI job, and without threads."""

import email
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import yaml
from helpers import ROOT
from markdown_it import MarkdownIt

import golrec

# No system gives a thread so large a stack.
NO_THREADS = """
import errno, os, threading, golrec.cli
threading.stack_size(1 << 60)
def refuse():
    raise BlockingIOError(errno.EAGAIN, "no more processes")
os.fork = refuse
try:
    threading.Thread().start()
except RuntimeError:
    golrec.cli.main()
raise SystemExit("a thread started")
"""


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    unwanted = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "*.so", "outputs", "site")
    shutil.copytree(ROOT, folder, ignore=unwanted, dirs_exist_ok=True)
    script = "from setuptools import build_meta; build_meta.build_sdist('made')"
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("made/*.tar.gz"))) as archive:
        members = (each for each in archive if each.isfile())
        return {m.name.partition("/")[2]: archive.extractfile(m).read() for m in members}


def test_the_source_distribution_has_all_the_product_and_no_tests(sdist):
    paths = (path for name in ("golrec", "patterns") for path in (ROOT / name).rglob("*.*"))
    needed = {p.relative_to(ROOT).as_posix() for p in paths if p.suffix not in (".pyc", ".so")}
    assert needed | {"README.md", "setup.py"} <= sdist.keys()
    assert [name for name in sdist if name.startswith("tests")] == []


def test_the_description_on_an_index_has_no_relative_address(sdist):
    metadata = email.message_from_string(sdist["PKG-INFO"].decode())
    page = MarkdownIt("js-default", {"html": True}).render(metadata.get_payload())
    assert metadata["Description-Content-Type"] == "text/markdown"
    assert re.findall(r'(?:src|href)="(?!https:)[^"]*', page) == []
    assert "<em>The Gosper glider gun" in page and "Scenes (<code>docs/scenes.md" in page


def test_the_action_leaves_the_jobs_python_alone():
    action = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
    setup, script = action["runs"]["steps"]
    assert "setup-python" in setup["uses"] and setup["with"]["update-environment"] is False
    assert not re.search("GITHUB_(PATH|ENV)", script["run"])


def without_threads(*arguments):
    done = subprocess.run([sys.executable, "-c", NO_THREADS, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.posix
def test_an_export_needs_no_thread():
    """It is large enough that both the engine and the GIF's coder ask for threads."""
    options = {"size": "3500x3500", "view": "0,0,500,500", "cell": 1, "step": 8, "ticks": 160}
    flags = (f"--{name}={value}" for name, value in options.items())
    without_threads("export", "random", *flags, "--gif=alone.gif")
    golrec.export("random", "usual.gif", **options)
    assert Path("alone.gif").read_bytes() == Path("usual.gif").read_bytes()


@pytest.mark.posix
def test_a_build_needs_no_process(cli):
    entry = '[[animation]]\npattern = "{0}"\noutputs = ["{0}.gif"]\n'
    Path("golrec.toml").write_text("".join(map(entry.format, ("toad", "glider"))))
    without_threads("build", "-j2")
    cli("build", "--check")
