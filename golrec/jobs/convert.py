"""Writing one generation of a pattern as a pattern file."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.jobs import loading
from golrec.jobs.unused import note_unused
from golrec.scene.scene import parse_scene
from golrec.util import files, limits
from golrec.util.errors import InputError, warn


def load_at_start(source: str, given: Mapping[str, Any]) -> loading.Loaded:
    scene = parse_scene(given)
    start = scene.time.start
    pattern = loading.load(source, scene.world, to_run=bool(start))
    note_unused(scene, pattern.is_soup, None)
    return pattern if start is None else replace(pattern, state=pattern.state.at(start))


def convert(source: str, target: Path, given: Mapping[str, Any]) -> None:
    extension = ".rle" if target == files.STDOUT else target.suffix.lower()
    if extension not in formats.WRITERS:
        known = ", ".join(formats.WRITERS)
        raise InputError(f"the extension of {target} names no pattern format; use one of {known}")
    files.check_targets([(target, False)], [Path(source)] if source != "-" else [])
    text = formats.WRITERS[extension](load_at_start(source, given).document())
    if len(text) > limits.FILE_BYTES:
        warn(f"{target} is past the {limits.FILE_BYTES:,} bytes that golrec itself will read")
    files.write_text(target, text)
