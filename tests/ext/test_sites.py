"""Real sites, built by the real tools and seen in a browser."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from html import unescape
from pathlib import Path
from urllib.parse import unquote
from urllib.request import urlopen

import pytest
import yaml
from helpers import ROOT
from helpers.browser import choose_speed, drag_mouse, on_slider
from markdown_it import MarkdownIt
from mkdocs.config import load_config
from mkdocs.structure.files import Files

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
    assert [unescape(alt) for alt, _ in images] == ["<b> & [x]"]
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
    assert (
        page.read_text("utf-8").count('alt="ship: spaceship')
        == page.read_text("utf-8").count("<iframe")
        == 2
    )
    check_gallery(Path("site/gallery.html"))
    assert "<title>Gallery - Life" in Path("site/gallery.html").read_text("utf-8")
    change_the_ship()
    build(f"{tool} build --strict")
    assert (
        page.read_text("utf-8").count('alt="ship: still life')
        == page.read_text("utf-8").count("<iframe")
        == 2
    )
    write({"docs/bad.md": "```golrec\nb.rle\n```\n```golrec\nglidr\n```"})
    write({"docs/b.rle": "2o$2o!"})
    said = build(f"{tool} build --strict", fails=True)
    assert re.search("bad.md: golrec fence 2: .*did you mean glider", said)
    assert ("miss changes to b.rle" in said) == (tool == "zensical")


def test_mkdocs_serve_sees_files_outside_the_docs():
    write({"mkdocs.yml": "site_name: Life\nmarkdown_extensions: [golrec]", "docs/index.md": "Home"})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = "{}:{}".format(*probe.getsockname())
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "--dev-addr", address]

    def wait_for(words):
        for _ in range(600):
            with suppress(OSError), urlopen(f"http://{address}/", timeout=30) as page:
                if words in page.read().decode():
                    return
            time.sleep(0.1)
        pytest.fail(f"the page never said {words}")

    with subprocess.Popen(command, env=os.environ | {"TMPDIR": os.getcwd()}) as server:
        try:
            wait_for("Home")
            write({"docs/index.md": "```golrec\n../ships/a.rle\n```"})
            wait_for("there is no file")
            write({"ships/a.rle": "3o!"})
            wait_for("a: oscillator")
            write({"draft": "2o$2o!"})
            os.replace("draft", "ships/a.rle")
            wait_for("a: still life")
        finally:
            server.terminate()


def test_a_gallery_shows_one_of_a_pair_wherever_it_is_read(sources, open_page):
    markup = MarkdownIt().render(Path("docs/gallery.md").read_text(encoding="utf-8"))
    # As a forge does with the tags that it does not know.
    write({"docs/site.html": markup, "docs/forge.html": re.sub("</?golrec-.*?>", "", markup)})
    for name, scheme, theme in [
        ("forge", "dark", "dark"),
        ("forge", "light", "light"),
        ("site", "dark", "light"),
    ]:
        image = open_page(f"docs/{name}.html", color_scheme=scheme).locator("img")
        assert image.evaluate("i => i.naturalWidth && i.currentSrc").endswith(f"_{theme}.gif")


def test_sphinx_aligns_and_names_it_as_an_image(open_page):
    write(
        {
            "docs/conf.py": 'extensions = ["golrec.ext.sphinx", "myst_parser"]\n'
            'golrec_defaults = {"width": 120}',
            "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   plain\n\n"
            ".. golrec:: blinker\n   :align: center\n   :class: framed\n   :name: First One\n\n"
            ".. golrec:: toad\n   :align: center\n   :class: wide\n   :player:\n\n"
            ".. golrec:: block\n   :align: right\n   :alt: Block\n\nSome words.",
            "docs/plain.md": "# Plain\n\n[See](<#first one>)\n\n```golrec\nglider\n```",
        }
    )
    build("sphinx -M html docs out -W")
    page = open_page("out/html/plain.html")
    assert "spaceship" in page.locator(".golrec img:visible").get_attribute("alt")
    page.get_by_role("link", name="See").click()
    room = page.locator("section").bounding_box()
    for selector, share in [(":target img.framed", 0.5), (".wide iframe", 0.5), ("[alt=Block]", 1)]:
        box = page.locator(f"{selector}:visible").bounding_box()
        assert box["x"] - room["x"] == pytest.approx(share * (room["width"] - box["width"]), abs=1)
    build("sphinx -M latex docs out -W")
    latex = next(Path("out/latex").glob("*.tex")).read_text(encoding="utf-8")
    assert re.search(r"\\label\{.*first-one", latex) and latex.count(r"\hspace*{\fill}") == 5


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


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The project's own."""
    site = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    subprocess.run(command, cwd=ROOT, check=True)
    return site


def switch_scheme(page):
    page.locator("label[title^='Switch to']:visible").click()


def test_the_switch_of_scheme_keeps_the_players_place(site, open_page):
    page = open_page(site / "docs/sites.html", reduced_motion="reduce", color_scheme="dark")

    def player(scheme):
        frame = page.locator(f".golrec-{scheme} iframe")
        frame.scroll_into_view_if_needed()
        return frame.content_frame

    choose_speed(player("dark"), 1)
    drag_mouse(page, on_slider(player("dark"), 0), on_slider(player("dark"), 7))
    words = player("dark").locator("span").inner_text()
    switch_scheme(page)
    player("light").get_by_text(words, exact=True).wait_for()
    assert player("light").get_by_role("slider").input_value() == "7"
    assert player("light").get_by_label("Speed").input_value() == "2"
    player("light").get_by_role("button", name="Play").click()
    switch_scheme(page)
    player("dark").get_by_role("button", name="Pause").wait_for()


def test_the_sites_gallery_has_its_title_and_one_pulsar(site, open_page):
    page = open_page(site / "outputs/index.html", color_scheme="light")
    assert page.title() == "Gallery - golrec"
    for scheme in ("light", "dark"):
        page.locator(f"img[src*=pulsar-github-{scheme}]").wait_for()
        assert page.locator("img[src*=pulsar]:visible").count() == 1
        switch_scheme(page)


def test_serving_the_site_watches_all_that_it_is_made_of():
    config = load_config(str(ROOT / "mkdocs.yml"))
    files = config.plugins.on_files(Files([]), config=config)
    watched = [Path(path) for path in (config.docs_dir, *config.watch)]
    assert files.get_file_from_path("outputs/gosper.gif")
    for file in files:
        assert any(map(Path(file.abs_src_path).is_relative_to, watched)), file.src_uri


def test_no_two_headings_of_a_gallery_are_alike(cli):
    entries = [("toad", 4, "a/x.png"), ("block", 4, "y.png"), ("toad", 5, "b/x.png")]
    entry = '[[animation]]\npattern = "{}"\ncell = {}\noutputs = ["{}"]\n'
    write({"golrec.toml": "".join(entry.format(*each) for each in entries)})
    cli("build", "--gallery", "page.md")
    headings = re.findall("## (.*)", Path("page.md").read_text(encoding="utf-8"))
    assert headings == ["Toad (a/x.png)", "Block", "Toad (b/x.png)"]


def test_the_docs_build_strictly_and_a_reader_meets_one_variant(site, open_page):
    for file in site.rglob("*.html"):
        for source in re.findall(r'<img[^>]* src="([^":#]*)["#]', file.read_text(encoding="utf-8")):
            assert (file.parent / source).is_file(), (file, source)
    phone = {"width": 360, "height": 700}
    page = open_page(site / "docs/sites.html", color_scheme="dark", viewport=phone)
    picture = page.locator(".golrec").get_by_role("img")  # what a screen reader is told of
    for scheme in ("dark", "light"):
        if scheme == "light":
            switch_scheme(page)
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
@pytest.mark.posix
def test_the_action_passes_its_inputs_as_data(inputs, extra, arguments):
    action = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
    step = action["runs"]["steps"][-1]
    python = Path("golrec/bin/python")  # stands in for both Pythons, and notes what it is told
    script = '[ "$LD_LIBRARY_PATH" = golrec/lib:own ] && printf "%s\\n" "$@" >> told'
    write({python: f"#!/bin/sh\n{script}"})
    python.chmod(0o755)
    values = {f"inputs.{k}": inputs.get(k, v["default"]) for k, v in action["inputs"].items()}
    values["steps.python.outputs.python-path"] = str(python)
    env = {name: values[value.strip("${} ")] for name, value in step["env"].items()}
    env |= {"GITHUB_ACTION_PATH": "/action", "RUNNER_TEMP": ".", "PATH": os.environ["PATH"]}
    env |= {"RUNNER_OS": "Linux", "LD_LIBRARY_PATH": "own"}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=env)
    assert "${{" not in step["run"] and done.returncode == (0 if arguments else 2)
    if arguments:
        ending = [f"/action{extra}", "-I", "-m", "golrec", "build", *arguments]
        assert Path("told").read_text().splitlines()[-len(ending) :] == ending
