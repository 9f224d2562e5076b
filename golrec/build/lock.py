"""The lock file: for each output, a fingerprint of what went in and a hash of what came out."""

import json
from collections.abc import Sequence
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from golrec.exporters import Output
from golrec.formats import macrocell
from golrec.formats.document import Document
from golrec.jobs import export
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.render.themes import load_theme
from golrec.scene.content import Content
from golrec.scene.options import names_in
from golrec.scene.scene import Scene
from golrec.util import files, limits
from golrec.util.geometry import Box

LOCK_VERSION = 1
# These reach the fingerprint through the cells, the colours and the font's bytes.
_COUNTED_ELSEWHERE = (*names_in("world"), "theme", "font")


class Record(NamedTuple):
    """What a lock file says of one output."""

    inputs: dict[str, str]  # in parts, so that a check can say which changed
    sha256: str
    about: str  # the pattern in words, for the gallery


def _digest(*parts: object) -> str:
    digest = sha256()
    for part in parts:
        digest.update(sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest())
    return digest.hexdigest()[:16]


def _font_digest(path: Path) -> str:
    files.check_readable(path)
    with files.failing_as(f"cannot use {path} as a font"):
        return _digest(path.read_bytes())


def _as_written(value: Any) -> Any:
    """Return a parsed value as a user could write it, with the keys at their defaults left out.

    So a lock outlives a new option, and any renaming or reordering within golrec.
    """
    if isinstance(value, tuple) and hasattr(value, "_asdict") and not isinstance(value, Box):
        defaults = getattr(value, "_field_defaults", {})
        keys = value._asdict().items()
        value = {key: each for key, each in keys if each != defaults.get(key)}
    if isinstance(value, dict):
        return {key: _as_written(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [*map(_as_written, value)]
    return str(value) if isinstance(value, Fraction) else value


def fingerprint(content: Content, kinds: Sequence[str]) -> dict[str, str]:
    """Return a digest of each kind of input. Those of a figure's panels stand side by side."""
    patterns, scenes = [p.pattern for p in content.panels], [p.scene for p in content.panels]
    chosen = _options_of(content.scene, patterns[0])
    if content.is_grid and content.scene.has_empty_caption:
        chosen["caption"] = ""
    if content.has_panel_tables:
        scenes.append(content.scene)
        identities = [panel.identity for panel in content.panels]
        chosen["panel"] = tuple(
            _options_of(each.scene, each.pattern)
            | {"caption": each.caption, "view_of": identities.index(each.identity)}
            for each in content.panels
        )
    if len(kinds) > 1:  # one output's budget or needs may shape the others
        chosen["outputs"] = sorted(kinds)
    themes = (load_theme(scene.look.theme)._replace(about="") for scene in scenes)
    fonts = (_font_digest(Path(s.look.font)) if s.look.font else "built-in" for s in scenes)
    return {
        "pattern": _digest(*(part for pattern in patterns for part in _parts_of(pattern))),
        "options": _digest(json.dumps(_as_written(chosen), sort_keys=True)),
        "theme": _digest(*(json.dumps(_as_written(theme), sort_keys=True) for theme in themes)),
        "font": " ".join(fonts),
        "renderer": str(export.RENDERER_REVISION),
    }


def _bytes_of(body: Body) -> bytes:
    if not isinstance(body, Cells):
        return macrocell.write(Document("", body)).encode()
    cells = body.in_reading_order()
    return b"".join(array.astype("<i8").tobytes() for array in (cells.xs, cells.ys, cells.states))


def _parts_of(pattern: Pattern) -> tuple[object, ...]:
    body = _bytes_of(pattern.body)
    if pattern.rule.digest != pattern.rule.spelling:  # a rule file's name does not tell its content
        body += pattern.rule.digest.encode()
    return body, pattern.rule_text, pattern.generation, pattern.credits.name


def _options_of(scene: Scene, pattern: Pattern) -> dict[str, Any]:
    options = scene.changed_options()
    chosen = {key: value for key, value in options.items() if key not in _COUNTED_ELSEWHERE}
    lists = {"shot": scene.shot, "mark": scene.mark, "inset": scene.inset}
    chosen |= {key: tables for key, tables in lists.items() if tables}
    has_contact = any(shot.event == "contact" for shot in scene.shot)
    if has_contact or pattern.has_named_pieces:
        chosen["pieces"] = tuple(
            (_digest(_bytes_of(body)), name, color) for body, name, color in pattern.pieces
        )
    if pattern.clip and pattern.clip.captions:
        chosen["captions"] = True
    if pattern.is_drawing:
        chosen["drawing"] = True
    if pattern.max_world > limits.WORLD_CELLS:  # the director can then look further
        chosen["max_world"] = pattern.max_world
    return chosen


def name_for(content: Content, kinds: Sequence[str]) -> str:
    """Return the whole fingerprint as one word."""
    return _digest(sorted(fingerprint(content, kinds).items()))


def content_hash(output: Output) -> str:
    digest = sha256()
    for path in files.files_of(output.path):
        with path.open("rb") as file:
            # git may change the line ends of a text file on checkout.
            while block := file.read(1 << 20):
                digest.update(block.replace(b"\r", b"") if output.format.is_text else block)
    return digest.hexdigest()


def read_lock(path: Path) -> dict[str, Record]:
    """Return the records by output. A missing, damaged or unknown file has none."""
    try:
        lock = json.loads(path.read_bytes())
        records = {name: Record(**record) for name, record in lock["outputs"].items()}
        sound = all(
            isinstance(r.inputs, dict) and isinstance(r.about, str) for r in records.values()
        )
        return records if sound and lock["version"] == LOCK_VERSION else {}
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}


def lock_text(records: dict[str, Record]) -> str:
    """Return a lock file with an output a line, so that git can merge two branches' changes."""
    lines = (
        f"{json.dumps(name)}: {json.dumps(records[name]._asdict())}" for name in sorted(records)
    )
    return f'{{"version": {LOCK_VERSION}, "outputs": {{\n' + ",\n".join(lines) + "\n}}\n"
