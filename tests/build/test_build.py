import os
import shutil
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path

import markdown
import pytest
from helpers import ROOT

import golrec
from golrec.build.project import Project
from golrec.jobs import export

MANIFEST = """
[defaults]
cell = 4
fps = 5

[[animation]]
pattern = "blinker"
theme = "mine.toml"
update-rate-ms = 50
outputs = ["img/blinker.gif", "img/blinker.cast"]

[[animation]]
pattern = "ships/*.rle"
themes = ["light", "dark"]
outputs = ["img/{name}-{theme}.gif"]
"""


@pytest.fixture
def project():
    Path("golrec.toml").write_text(MANIFEST)
    Path("mine.toml").write_text('alive = "orange"\n')
    Path("ships").mkdir()
    Path("ships/glider.rle").write_text('#N <b>"Fast"</b> [x](y)\nx=3,y=3\nbo$2bo$3o!\n')


def stamps():
    return {
        p.as_posix(): (p.stat().st_mtime_ns, p.read_bytes())
        for p in Path().rglob("*")
        if p.is_file()
    }


def faults():
    return Project(None, None, False).check().lines[:-1]


def test_a_build_gives_what_export_gives_and_then_touches_nothing(cli, project):
    assert "4 built" in cli("build", "--jobs", 2, "--gallery", "page.md").stderr
    before = stamps()
    assert "0 built" in cli("build", "--gallery", "page.md").stderr
    cli("build", "--check", "--gallery", "page.md")
    assert stamps() == before
    assert "4 built" in cli("build", "--force", "--jobs", 1).stderr
    assert stamps()["golrec.lock"] == before["golrec.lock"]
    golrec.export("ships/glider.rle", "own.gif", cell=4, fps=5, theme="light")
    assert Path("own.gif").read_bytes() == before["img/glider-light.gif"][1]


def test_check_names_each_fault_and_writes_nothing(cli, project, monkeypatch):
    cli("build")
    Path("img/blinker.gif").unlink()
    Path("img/glider-dark.gif").write_bytes(b"other")
    Path("mine.toml").write_text('alive = "red"\n')
    before = stamps()
    assert cli("build", "--check", status=1).stderr.splitlines()[:3] == [
        "img/blinker.gif: missing",
        "img/blinker.cast: stale: the theme changed",
        "img/glider-dark.gif: edited: its bytes are not those that were built",
    ]
    assert stamps() == before
    assert "3 built" in cli("build").stderr
    Path("ships/glider.rle").write_text("x=3,y=1\n3o!")
    assert faults() == [
        f"img/glider-{theme}.gif: stale: the pattern changed" for theme in ("light", "dark")
    ]
    monkeypatch.setattr(export, "RENDERER_REVISION", 0)
    Path("golrec.lock").write_text(Path("golrec.lock").read_text().replace('ns": "', 'ns": "0'))
    assert faults()[0].endswith("stale: golrec's renderer changed")


def test_a_crlf_checkout_elsewhere_is_current(cli, project):
    cli("build")
    shutil.copytree(".", "../clone")
    for path in Path("../clone").rglob("*.*"):
        if path.suffix != ".gif":
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    cli(
        "build",
        "../clone/golrec.toml",
        "--check",
        env={**os.environ, "LC_ALL": "C", "TZ": "Asia/Tokyo"},
    )


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"version": 1, "outputs": {"a": 3}}', "<<<<<<< HEAD"]
)
def test_a_damaged_lock_means_a_rebuild(cli, project, damage):
    cli("build")
    Path("golrec.lock").write_text(damage)
    assert "4 built" in cli("build").stderr


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('pattern = "glider"\nthem = "dark"\noutputs = ["a.gif"]', "did you mean theme?"),
        ('pattern = "glider"\nticks = "ten"\noutputs = ["a.gif"]', "ticks must be a number"),
        ('pattern = "glider"\nticks = true\noutputs = ["a.gif"]', "must be a whole number"),
        ('pattern = "glider"\noutputs = "a.gif"', "list of strings"),
        ('pattern = "shps/*.rle"\noutputs = ["{name}.gif"]', "no file; did you mean ships/*.rle?"),
        ('pattern = "glider"\nticks = 999999\noutputs = ["a.gif"]', "frames is past the limit"),
        ('pattern = "glider"\noutputs = ["a.gif", "A.gif"]', "both write"),
        ('pattern = "glider"\noutputs = ["img/blinker.gif/a.gif"]', "needs as a folder"),
        ('pattern = "glider"\noutputs = ["{nam}.gif"]', "did you mean name?"),
        ('pattern = "glider"\noutputs = ["img/blinker.gif"]', "both write"),
        ('pattern = "glider"\noutputs = ["../a.gif"]', "--allow-outside"),
        ('pattern = "glider"\noutputs = ["door/a.gif"]', "--allow-outside"),
        ('pattern = "glider"\ncast = ".git/config"', "--allow-outside"),
        ('pattern = "glider"\ncast = "mine.toml"', "overwrite the input"),
        ('pattern = "glider"\ngif = "-"', "standard output"),
        ('pattern = "gli\\u0000der/*"\ngif = "a.gif"', "NUL"),
        ('pattern = "glider"\ngif = "a\\u001b[2J.gif"', "control character"),
        ('pattern = "glider"\nfont = "none.ttf"\ncast = "a.cast"', "none.ttf as a font"),
        ('pattern = "glider"\nticks = ' + "[" * 300 + "]" * 300 + '\ngif = "a.gif"', "--ticks is"),
    ],
)
@pytest.mark.posix
def test_a_bad_entry_is_named_before_anything_is_written(cli, project, entry, message):
    Path("door").symlink_to("..")
    Path("golrec.toml").write_text(f"{MANIFEST}\n[[animation]]\n{entry}\n")
    said = cli("build", status=2).stderr
    assert message in said and ("animation 3" in said or "mine.toml" in entry)
    assert not Path("img").exists() and not Path("golrec.lock").exists()


def test_pyproject_and_outputs_outside_by_consent(cli):
    Path("docs").mkdir()
    Path("docs/pyproject.toml").write_text(
        '[[tool.golrec.animation]]\npattern = "tub"\noutputs = ["../tub.png"]'
    )
    cli("build", "--allow-outside", cwd="docs")
    assert Path("tub.png").exists() and Path("docs/golrec.lock").exists()


def test_one_failure_stops_nothing_and_orphans_stay(cli, project):
    cli("build")
    failing = '[[animation]]\npattern = "diehard"\nloop = true\noutputs = ["a.gif"]\n'
    Path("golrec.toml").write_text(failing + MANIFEST.replace("blinker.gif", "renamed.gif"))
    said = cli("build", status=1).stderr
    assert (
        "animation 1 ('diehard'): --loop cannot be met" in said and Path("img/renamed.gif").exists()
    )
    assert "img/blinker.gif: no longer in the manifest" in said and Path("img/blinker.gif").exists()


@pytest.mark.posix
def test_an_interrupted_build_keeps_what_it_finished(project):
    endless = (
        '[[animation]]\npattern = "random"\nsize = "300x300"\nticks = 90000\noutputs = ["a.gif"]\n'
    )
    Path("golrec.toml").write_text(endless + MANIFEST)
    command, lock = [sys.executable, "-m", "golrec", "build", "-j", "2"], Path("golrec.lock")
    with subprocess.Popen(command, start_new_session=True) as process:
        while not (lock.exists() and "glider-dark" in lock.read_text()):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    assert faults() == ["a.gif: missing"] and not list(Path().rglob(".golrec*"))


def test_the_gallery_pairs_themes_and_keeps_names_as_text(cli, project):
    cli("build", "--gallery", "docs/page.md")
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(markdown.markdown(Path("docs/page.md").read_text(encoding="utf-8")))
    pair = ["picture", "source", "golrec-light", "img"]
    assert {tag for tag, _ in tags} == {"h1", "h2", "p", "a", *pair}
    place = tags.index(("picture", {}))
    source, image = tags[place + 1][1], tags[place + 3][1]
    assert (source["srcset"], image["src"]) == ("../img/glider-dark.gif", "../img/glider-light.gif")
    assert image["alt"].startswith('<b>"Fast"</b> [x](y): spaceship, c/4 diagonal')
    Path("README.md").write_text("mine")
    assert "not a gallery" in cli("build", "--gallery", "README.md", status=2).stderr


@pytest.mark.parametrize(
    ("entry", "other"),
    [
        ('pattern = "glider"\nview = "10,10,10,10"\nticks = 100', "a.png"),
        ('pattern = "random"\nsize = "40x40"\nticks = 40\nmax-size = "30KB"', "a.cast"),
    ],
)
def test_a_partial_rebuild_gives_what_a_whole_one_gave(cli, entry, other):
    manifest = Path("golrec.toml")
    manifest.write_text(f'[[animation]]\n{entry}\noutputs = ["a.gif", "{other}"]')
    cli("build")
    before = stamps()
    Path(other).unlink()
    assert "1 built" in cli("build").stderr
    assert Path(other).read_bytes() == before[other][1] and stamps()["a.gif"] == before["a.gif"]
    manifest.write_text(f'[[animation]]\n{entry}\noutputs = ["{other}"]')
    assert faults()[0].startswith(f"{other}: stale")


ENDLESS = '[[animation]]\npattern = "random"\nsize = "300x300"\nticks = 90000\ngif = "{}.gif"\n'


@pytest.mark.parametrize(
    ("before", "ending"),
    [("", "kill"), ("Process.terminate = Process.kill", "terminate")],
    ids=["a killed parent", "a terminate that runs no clean-up, as on Windows"],
)
def test_workers_end_with_their_parent_and_leave_no_draft(before, ending):
    Path("golrec.toml").write_text(ENDLESS.format("a") + ENDLESS.format("b"))
    code = f"from multiprocessing import Process; from golrec.cli import main\n{before}\nmain()"
    command = [sys.executable, "-c", code, "build", "-j", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while len(list(Path().glob(".golrec*"))) < 2:
            assert process.poll() is None
            time.sleep(0.02)
        getattr(process, ending)()
        process.communicate(timeout=60)  # the pipe stays open while any worker lives
    assert os.listdir() == ["golrec.toml"]


@pytest.mark.parametrize("name", ["golrec.toml", "mine.toml"])
def test_deep_nesting_is_refused(cli, project, name):
    Path(name).write_text("ages = " + "[" * 2000 + "]" * 2000)
    assert f"{name}: its arrays or tables are nested too deeply" in cli("build", status=2).stderr


@pytest.mark.parametrize("name", ["golrec.lock", "page.md", "img"])
@pytest.mark.posix
def test_a_loop_of_links_is_refused(cli, project, name):
    Path(name).symlink_to(name)
    assert f"cannot write {name}" in cli("build", "--gallery", "page.md", status=2).stderr


def test_only_rendering_needs_ffmpeg(cli, program, monkeypatch):
    program("ffmpeg")
    Path("golrec.toml").write_text('[[animation]]\npattern = "tub"\nmp4 = "a.mp4"\ncell = 2')
    cli("build")
    monkeypatch.setattr("golrec.exporters.video._ffmpeg", lambda: None)
    project = Project(None, None, False)
    assert project.check().ok and project.build(False, 1).ok
    with pytest.raises(golrec.GolrecError, match=r"animation 1 .* needs ffmpeg"):
        project.build(True, 1)


def test_the_hooks_fail_until_new_files_are_in_git(cli, project, program):
    hooks = ROOT.joinpath(".pre-commit-hooks.yaml").read_text()
    build, check = (line.split()[2:] for line in hooks.splitlines() if "entry:" in line)
    subprocess.run([program("git"), "init", "-q"], check=True)
    for hook in (build, check):
        assert "img/blinker.gif: not in git" in cli(*hook, status=1).stderr
    subprocess.run(["git", "add", "img", "golrec.lock"], check=True)
    for hook in (build, check):
        cli(*hook)
