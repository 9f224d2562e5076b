"""What users stored keeps opening, and output bytes change only with the renderer's revision."""

import shutil
from hashlib import sha256
from pathlib import Path

import oracle
import pytest
from decoders import live_glyphs, terminal

import golrec
from golrec.jobs.build.building import Project
from golrec.jobs.export import RENDERER_REVISION
from golrec.render.theme_files import load_theme

SAMPLES = Path(__file__).with_name("samples")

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


def test_manifests_and_lock_files(monkeypatch):
    shutil.copytree(SAMPLES / "v1", "project")
    monkeypatch.setattr("golrec.jobs.export.RENDERER_REVISION", 1)
    assert Project(Path("project"), None, False).check() == (True, ["1 output up to date"])
