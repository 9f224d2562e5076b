"""What users stored keeps opening, and output bytes change only with the renderer's revision."""

import shutil
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import pytest
from helpers import SAMPLES, oracle
from helpers.decoders import live_glyphs, terminal
from PIL import Image

import golrec
from golrec.build import lock
from golrec.jobs.export import RENDERER_REVISION
from golrec.jobs.request import request_for
from golrec.render.themes import load_theme

EXPORTS = {
    "gosper": {},
    "glider": {"shape": "circle", "trails": 3, "status": True, "caption": "Glider", "cell": 9},
    "diehard": {"theme": "light", "age": True, "cell": 4, "glyphs": "braille", "colors": "256"},
    "random": {"rule": "Star Wars", "size": "90x70", "width": 40, "ticks": 9, "fps": 60},
}

# Never edit a revision's hashes: raise RENDERER_REVISION, and add a row.
PINNED = {
    1: ["3d658e13a597", "169adf750787", "3b07a8d8821d", "f434cdc3cf30"],
    2: ["742333c0a3f2", "da51d73c8d0d", "7004a31c97f5", "da7ab6cfbc77"],
    3: ["742333c0a3f2", "da51d73c8d0d", "7004a31c97f5", "da7ab6cfbc77"],
    4: ["d262fcbea60e", "da51d73c8d0d", "7004a31c97f5", "da7ab6cfbc77"],
}


def test_output_bytes_are_those_of_this_revision():
    digests = {extension: sha256() for extension in (".gif", ".cast", ".ansi", ".svg")}
    for name, options in EXPORTS.items():
        golrec.export(name, *(f"out{extension}" for extension in digests), **options)
        for extension, digest in digests.items():
            digest.update(Path(f"out{extension}").read_bytes())
    assert [digest.hexdigest()[:12] for digest in digests.values()] == PINNED[RENDERER_REVISION]


@pytest.mark.parametrize("extension", ["rle", "txt", "lif", "mc", "cells"])
def test_saved_patterns(extension):
    pattern = golrec.load(SAMPLES / f"v1/glider.{extension}")
    shift = 0 if extension == "cells" else 2
    assert set(pattern.cells()) == oracle.moved(oracle.GLIDER, shift, shift)
    assert (pattern.generation, pattern.rule) == (8, "B36/S23")
    assert "'Glider'" in repr(pattern)


def test_ansi_frames(cli):
    screen, stream = terminal(10, 10)
    stream.feed(
        cli("replay", SAMPLES / "v1/glider.ansi", "--speed", 99).stdout.replace("\n", "\r\n")
    )
    assert live_glyphs(screen.display, "half") == oracle.after(oracle.GLIDER, 3)


def test_theme_files():
    theme = load_theme(str(SAMPLES / "v1/theme.toml"))
    assert (theme.alive, theme.trail, len(theme.ages)) == ((179, 38, 30), (255, 165, 0), 2)


def test_scenes():
    pieces = golrec.load(SAMPLES / "v1/scene.toml")
    assert (pieces.population, pieces.bbox) == (12, (0, 0, 13, 13))


@pytest.mark.parametrize("release", ["v1", "v1-revision-2", "v1-revision-3"])
def test_an_old_lock_is_brought_up_to_date(cli, release):
    shutil.copytree(SAMPLES / release, "project")
    before = {path: (path.read_bytes(), path.stat()) for path in Path("project").glob("*.gif")}
    faults = cli("build", "project", "--check", status=1).stderr.splitlines()[:-1]
    assert faults == [f"{path.name}: stale: golrec's renderer changed" for path in before]
    cli("build", "project")
    cli("build", "project", "--check")
    for path, (data, status) in before.items():
        is_untouched = (path.stat().st_ino, path.stat().st_mtime) == (
            status.st_ino,
            status.st_mtime,
        )
        assert is_untouched == (path.read_bytes() == data)


def test_a_rebuild_leaves_the_same_bytes_untouched(cli):
    shutil.copytree(SAMPLES / "v1-revision-4", "project")
    Path("project/golrec.lock").unlink()
    before = Path("project/glider.gif").stat()
    cli("build", "project")
    after = Path("project/glider.gif").stat()
    assert (after.st_ino, after.st_mtime) == (before.st_ino, before.st_mtime)


def test_a_scene_with_panels():
    report = golrec.export(SAMPLES / "v1-revision-3/figure.toml", "a.svg")
    assert report.frames == 6 and [x for x, *_ in report.panels] == [report.panels[0][0]] * 2


def test_a_scene_with_objects():
    report = golrec.export(SAMPLES / "v1-revision-3/objects.toml", "a.cast")
    assert (report.start, report.ticks) == (0, 20)


def test_a_scene_for_print():
    report = golrec.export(SAMPLES / "v1-revision-4/print.toml", "a.png")
    assert [box[2:] for box in (*report.panels, *report.insets)] == [(96, 96)] * 2 + [(48, 48)] * 2
    with Image.open("a.png") as picture:
        counts = {color: count for count, color in picture.convert("RGB").getcolors()}
    assert round(counts[255, 0, 0] / 7**2) == 2 * 5  # the later glider, in both panels


def test_a_scene_with_a_clip():
    first, *later = golrec.frames(SAMPLES / "v1-revision-4/clip.toml")
    assert len(later) == 2
    assert first[20, [20, 100]].tolist() == [[0, 128, 0], [255, 0, 0]]


def test_a_scene_with_a_threshold():
    cells = golrec.load(SAMPLES / "v1-revision-4/levels.toml").cells()
    assert cells == [(2, 0), (3, 0), (0, 1), (0, 2), (1, 2)]


def test_a_lock_of_this_revision_is_current(cli):
    cli("build", SAMPLES / "v1-revision-4", "--check")


def test_a_fingerprint_depends_on_keys_and_values_alone():
    class Renamed(NamedTuple):
        added: int = 7
        seconds: Fraction | None = None
        to: int | None = None

    written = {"to": 4, "seconds": "1/2"}
    (shot,) = request_for(None, {"shot": [written]}).scene.shot
    assert lock._as_written(shot) == lock._as_written(Renamed(7, Fraction(1, 2), 4)) == written
