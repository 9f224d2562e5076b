"""Real sites, built by the real tools and seen in a browser."""

import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from helpers import ROOT

MKDOCS = """
site_name: Life
use_directory_urls: false
watch: [docs/guide/ship.rle]
theme: {name: material, font: false}
markdown_extensions:
  - golrec: {cell: 8}
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
"""
PAGE = """# Page

=== "Tab"

    ```golrec
    ship.rle
    ```

```golrec
pattern = "blinker"
player = true
```
"""
MANIFEST = """
[[animation]]
pattern = "blinker"
themes = ["light", "dark"]
outputs = ["docs/img/a+b_{theme}.gif"]
alt = "<b> & [x]"
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def build(command, fails=False):
    done = subprocess.run(
        [sys.executable, "-m", *command.split()], capture_output=True, text=True, timeout=120
    )
    said = done.stdout + done.stderr
    assert bool(done.returncode) == fails and "Traceback" not in said, said
    return said


def change_the_ship():
    """With a later time, as the tools may look at whole seconds only."""
    ship = Path("docs/guide/ship.rle")
    ship.write_text("2o$2o!")
    os.utime(ship, (ship.stat().st_mtime + 60,) * 2)


def check_gallery(page):
    images = re.findall(r'<img alt="([^"]*)" src="([^"]*\.gif)"', page.read_text(encoding="utf-8"))
    assert [unescape(alt) for alt, _ in images] == ["<b> & [x]"] * 2
    assert all((page.parent / unquote(source)).is_file() for _, source in images)


@pytest.fixture
def sources(cli):
    write({"docs/guide/ship.rle": "bo$2bo$3o!", "golrec.toml": MANIFEST})
    cli("build", "--gallery", "docs/gallery.md")


@pytest.mark.parametrize("tool", ["mkdocs", "zensical"])
def test_markdown_sites(tool, sources):
    write({"mkdocs.yml": MKDOCS, "docs/index.md": "# Home", "docs/guide/page.md": PAGE})
    page = Path("site/guide/page.html")
    assert "golrec fence" not in build(f"{tool} build --strict")
    assert page.read_text().count('alt="ship: spaceship') == page.read_text().count("<iframe") == 2
    check_gallery(Path("site/gallery.html"))
    change_the_ship()
    build(f"{tool} build --strict")
    assert page.read_text().count('alt="ship: still life') == page.read_text().count("<iframe") == 2
    write({"docs/bad.md": "```golrec\nb.rle\n```\n```golrec\nglidr\n```"})
    write({"docs/b.rle": "2o$2o!"})
    said = build(f"{tool} build --strict", fails=True)
    assert re.search("bad.md: golrec fence 2: .*did you mean glider", said)
    assert ("miss changes to b.rle" in said) == (tool == "zensical")


def test_sphinx(sources):
    write(
        {
            "docs/conf.py": 'extensions = ["golrec.ext.sphinx", "myst_parser"]\n'
            'golrec_defaults = {"cell": 8}',
            "docs/index.rst": "Home\n====\n\n.. toctree::\n   :glob:\n\n   gallery\n   guide/*",
            "docs/guide/a.rst": "A\n=\n\n.. golrec:: ship.rle\n   :no-grid:\n   :fps: 5",
            "docs/guide/b.rst": "B\n=\n\n.. golrec::\n   :theme: mono\n\n   .O.\n   ..O\n   OOO",
            "docs/guide/c.md": "# C\n\n```{golrec} blinker\n:player: true\n:alt: <b>\n```",
            "docs/guide/d.md": '# D\n\n```{golrec}\n[[place]]\npattern = "ship.rle"\n```',
        }
    )

    def shown(name):
        text = Path(f"out/html/guide/{name}.html").read_text(encoding="utf-8")
        for source in re.findall(r'<img[^>]* src="([^"]*)"', text):
            assert source.endswith(".webp") and Path("out/html/guide", source).is_file()
        return re.findall(r'<(?:img alt|iframe title)="([^",;]*)', text)

    build("sphinx -M html docs out -W -j2")
    ships = ["ship: spaceship"] * 2
    assert list(map(shown, "abcd")) == [ships, ["A pattern: spaceship"], ["&lt"] * 2, ships]
    check_gallery(Path("out/html/gallery.html"))
    change_the_ship()
    assert "2 changed" in build("sphinx -M html docs out -W -j2")
    assert shown("a") == shown("d") == ["ship: still life"] * 2
    write({"docs/guide/e.rst": "E\n=\n\n.. golrec:: glidr"})
    for builder in ("html", "latex"):  # the second has the page in its cache
        said = build(f"sphinx -M {builder} docs out -W", fails=True)
        assert re.search("e.rst:4: .*did you mean glider", said)
    (latex,) = Path("out/latex").glob("*.tex")
    stills = re.findall(r"\{\{(golrec-\w+)\}(\.\w+)\}", latex.read_text(encoding="utf-8"))
    assert [extension for _, extension in stills] == [".png"] * 4
    assert all(Path("out/latex", "".join(still)).is_file() for still in stills)


def test_the_docs_build_strictly_and_a_reader_meets_one_variant(open_page):
    site = Path("site").resolve()
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    subprocess.run(command, cwd=ROOT, check=True)
    for file in site.rglob("*.html"):
        for source in re.findall(r'<img[^>]* src="([^":]*)"', file.read_text(encoding="utf-8")):
            assert (file.parent / source).is_file(), (file, source)
    phone = {"width": 360, "height": 700}
    page = open_page(site / "docs/sites.html", color_scheme="dark", viewport=phone)
    picture = page.locator(".golrec").get_by_role("img")  # what a screen reader is told of
    for scheme in ("dark", "light"):
        if scheme == "light":
            page.locator("label[title^='Switch to']:visible").click()
            page.locator(".golrec-dark img").wait_for(state="hidden")
        assert picture.count() == page.locator(f".golrec-{scheme} img:visible").count() == 1
        assert picture.get_attribute("src").startswith("data:image/webp")
        box, shape = (
            picture.bounding_box(),
            picture.evaluate("i => i.naturalWidth / i.naturalHeight"),
        )
        assert box["width"] < 360 and box["width"] / box["height"] == pytest.approx(shape, 0.01)
        assert page.locator(".golrec iframe:visible").count() == 1


@pytest.mark.parametrize(
    ("inputs", "extra", "arguments"),
    [
        ({}, "", ["--", "."]),
        (
            {"check": "true", "video": "true", "manifest": "-a $(b) *", "gallery": '"; c'},
            "[video]",
            ["--check", '--gallery="; c', "--", "-a $(b) *"],
        ),
        ({"check": "yes"}, None, None),
    ],
)
def test_the_action_passes_its_inputs_as_data(inputs, extra, arguments):
    action = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
    step = action["runs"]["steps"][-1]
    python = Path("golrec/bin/python")  # stands in for both Pythons, and notes what it is told
    write({python: '#!/bin/sh\nprintf "%s\\n" "$@" >> told'})
    python.chmod(0o755)
    values = {f"inputs.{k}": inputs.get(k, v["default"]) for k, v in action["inputs"].items()}
    values["steps.python.outputs.python-path"] = str(python)
    env = {name: values[value.strip("${} ")] for name, value in step["env"].items()}
    env |= {"GITHUB_ACTION_PATH": "/action", "RUNNER_TEMP": ".", "PATH": os.environ["PATH"]}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env)
    assert "${{" not in step["run"] and done.returncode == (0 if arguments else 2)
    if arguments:
        ending = [f"/action{extra}", "-I", "-m", "golrec", "build", *arguments]
        assert Path("told").read_text().splitlines()[-len(ending) :] == ending
