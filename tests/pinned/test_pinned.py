"""What the scenes in scenes.toml draw. After a change that is meant, run this file to pin it anew,
and look at the contact sheets that it writes: `python tests/pinned/test_pinned.py FOLDER`.
"""

import json
import sys
import tomllib
import warnings
from hashlib import sha256
from pathlib import Path

import pytest

import golrec

SCENES = tomllib.loads(Path(__file__).with_name("scenes.toml").read_text(encoding="utf-8"))
DIGESTS = Path(__file__).with_name("digests.json")


def digests_of(scene, folder=Path()):
    """Pixels are hashed as they are, since a compressed picture's bytes depend on a library."""
    options = dict(scene)
    pattern = options.pop("pattern", None)
    with warnings.catch_warnings(action="ignore"):
        pixels = b"".join(frame.tobytes() for frame in golrec.frames(pattern, **options))
        report = vars(golrec.export(pattern, folder / "a.svg", **options))
        golrec.export(pattern, folder / "a.ansi", **options)
    parts = {
        "pixels": pixels,
        "svg": (folder / "a.svg").read_bytes(),
        "ansi": (folder / "a.ansi").read_bytes(),
        "report": repr(report | {"outputs": None, "summary": None}).encode(),
    }
    return {name: sha256(data).hexdigest()[:8] for name, data in parts.items()}


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_is_drawn_as_pinned(name):
    assert digests_of(SCENES[name]) == json.loads(DIGESTS.read_bytes())[name]


if __name__ == "__main__":
    folder, before = Path(sys.argv[1]), json.loads(DIGESTS.read_bytes())
    after = {name: digests_of(scene, folder) for name, scene in SCENES.items()}
    for name, scene in SCENES.items():
        if changed := [
            part for part, digest in after[name].items() if before.get(name, {}).get(part) != digest
        ]:
            print(f"{name}: {', '.join(changed)}")
            golrec.export(scene.pop("pattern", None), sheet=folder / f"{name}.png", **scene)
    lines = (f"{json.dumps(name)}: {json.dumps(digests)}" for name, digests in after.items())
    DIGESTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
