"""Writing one generation of a pattern as a pattern file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.formats.document import Document
from golrec.jobs.loading import Loaded, load, request_for
from golrec.jobs.unused import note_unused
from golrec.util import files, limits
from golrec.util.errors import InputError, warn


def load_at_start(source: Any, given: Mapping[str, Any]) -> Loaded:
    """A scene's own `start` belongs to its animation, and not to its pattern."""
    request = request_for(source, given)
    start = request.scene.time.start if "start" in request.scene.given else None
    pattern = load(request, to_run=bool(start))
    note_unused(request.scene, pattern, None)
    return pattern if start is None else replace(pattern, state=pattern.state.at(start))


def convert(source: str, target: Path, given: Mapping[str, Any]) -> None:
    _writer_for(target)
    files.check_targets([(target, False)], [Path(source)] if source != "-" else [])
    pattern = load_at_start(source, given)
    files.check_targets([(target, False)], pattern.files)
    save(pattern, target)


def save(pattern: Loaded, target: Path) -> None:
    write = _writer_for(target)
    files.check_targets([(target, False)])
    text = write(pattern.document())
    if len(text) > limits.FILE_BYTES:
        warn(f"{target} is past the {limits.FILE_BYTES:,} bytes that golrec itself will read")
    files.write_text(target, text)


def _writer_for(target: Path) -> Callable[[Document], str]:
    extension = ".rle" if target == files.STDOUT else target.suffix.lower()
    if extension not in formats.WRITERS:
        known = ", ".join(formats.WRITERS)
        raise InputError(f"the extension of {target} names no pattern format; use one of {known}")
    return formats.WRITERS[extension]
