"""The README and the docs: their examples run, and their tables are complete."""

import os
import re
import select
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT
from PIL import Image, ImageSequence

from golrec.exporters import FORMATS
from golrec.render.themes import THEMES
from golrec.scene.options import OPTIONS, flag_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_in_terminal(command):
    """Anything that waits for keys is told to quit once it has hidden the cursor."""
    near, far = os.openpty()
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {**os.environ, "PATH": search_path, "TERM": "xterm-256color"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), far)
    shown = b""
    with subprocess.Popen(["bash", "-ec", command], env=env, **streams) as process:
        while process.poll() is None:
            if select.select([near], [], [], 0.05)[0]:
                shown += os.read(near, 1 << 16)
                if b"\x1b[?25l" in shown and not re.search("golrec (export|build)", command):
                    os.write(near, b"q")
    os.close(near)
    os.close(far)
    assert process.returncode == 0, (command, shown[-500:])


def frames_of(path):
    with Image.open(path) as picture:
        frames = ImageSequence.Iterator(picture)
        return [(frame.convert("RGB").tobytes(), frame.info["duration"]) for frame in frames]


@pytest.fixture
def readers_own_program(in_empty_folder):
    Path("my-life").write_text(
        "#!/bin/sh\nwhile printf '#..\\n...\\n\\n.#.\\n...\\n\\n'; do :; done"
    )
    Path("my-life").chmod(0o755)
    frames = np.random.default_rng(0).random((3, 8, 8))
    np.save("run.npy", frames)
    Path("out").mkdir()
    for number, frame in enumerate(frames):
        np.savetxt(f"out/step{number}.txt", frame)


@pytest.mark.usefixtures("readers_own_program")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.posix
def test_examples_run_and_links_lead_somewhere(page, program):
    text = page.read_text(encoding="utf-8")
    for _, language, block in re.findall(r"(?s)(`{3,})(\w+)\n(.*?)\1", text):
        if language in ("python", "sh") and re.search(r"\.(mp4|webm)\b", block):
            program("ffmpeg")
        if language in ("toml", "rle", "csv"):
            Path(block.split()[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, {})
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                if not line.startswith("python3 -m venv"):  # .ci/run runs these two
                    run_in_terminal(line)
    for target in re.findall(r'(?:\]\(|src=")([^)"#]+)', text):
        assert (page.parent / target).exists(), target
        if target.endswith(".webp") and Path(target).exists():  # the page made what it shows
            assert frames_of(target) == frames_of(page.parent / target), target


def test_every_option_and_theme_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    words = [*map(flag_of, [*OPTIONS, *FORMATS]), *THEMES]
    assert [word for word in words if not re.search(rf"`{word}(?![\w-])", text)] == []


def test_the_gallery_is_small_and_has_every_format():
    files = [path for path in (ROOT / "outputs").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 3_000_000
    assert {path.suffix for path in files} >= {f.extension for f in FORMATS.values()} - {""}


def test_the_architecture_names_what_exists():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", text)
    missing = [path for path in paths if not [*ROOT.glob(f"golrec/**/{path}"), *ROOT.glob(path)]]
    assert paths and missing == []
    for concept, path in re.findall(r"(?m)^\| (\w+) \| .* \| `(.*\.py)` \|$", text):
        assert re.search(rf"(?m)^class {concept}\b", (ROOT / "golrec" / path).read_text("utf-8"))
