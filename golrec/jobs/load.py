"""From a PATTERN, or from a scene's pieces, to a pattern that can run."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.formats import apgcode, rle
from golrec.formats.decoding import read_bytes
from golrec.formats.document import Document
from golrec.formats.generated import built_in, read_python_data, read_words
from golrec.jobs.board import DEFAULT_BOARD, check_runnable, pattern_of
from golrec.jobs.request import Request, request_for
from golrec.life import bodies, lifehistory
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Credits, Pattern, PlacedPiece
from golrec.life.rules.finding import split_rule
from golrec.life.rules.lifelike import LIFE
from golrec.scene.options import SPECS, WorldOptions
from golrec.scene.scene import Piece, Scene
from golrec.util import limits
from golrec.util.errors import InputError, did_you_mean, error_context, warn
from golrec.util.files import check_readable, is_confined, reason
from golrec.util.geometry import union
from golrec.util.text import counted, excerpt

# From a request, through its pieces, to a pattern that can run.


def load_pattern(
    request: Request, default_board: tuple[int, int] = DEFAULT_BOARD, to_run: bool = False
) -> Pattern:
    """Return the pattern of a request.

    One that is `to_run` must fit the world's limit, and only that keeps its annotations.
    """
    pattern = load_keeping_history(request, default_board, to_run)
    if not to_run:
        return lifehistory.run_as_life(pattern)
    time, now = request.scene.time, pattern.generation
    ends = [(time.start or now) + (time.ticks or time.step or 0)]
    ends += [shot.to for shot in request.scene.shot if shot.to]
    return lifehistory.fit_to_run(pattern, max(ends) - now)


def load_keeping_history(
    request: Request, default_board: tuple[int, int] = DEFAULT_BOARD, to_run: bool = False
) -> Pattern:
    pattern = _load(request, (), count(1), default_board, to_run)
    is_named = pattern.files and isinstance(request.source, str | os.PathLike)
    with error_context(*map(str, request.files[-1:] or [request.source] * bool(is_named))):
        check_runnable(pattern)
    return pattern


def _load(
    request: Request,
    within: tuple[Path, ...],
    pieces_so_far: Iterator[int],
    default_board: tuple[int, int] = DEFAULT_BOARD,
    to_run: bool = False,
) -> Pattern:
    source, folder, scene, files, *_ = request
    options = scene.world
    with error_context(*map(str, files[-1:])):
        if scene.place:
            parts = list(_pieces(request, (*within, *files), pieces_so_far))
            document = _joined(parts, files)
            if any("size" in part.options_used for part in parts) and not options.edges:
                options = replace(options, size=None)  # it was the soup's
            whole = pattern_of(document, options, default_board)
            return replace(
                whole,
                pieces=_placed_pieces(scene.place, parts, whole),
                files=(*files, *(file for part in parts for file in part.files)),
                is_drawing=any(part.is_drawing for part in parts),
                options_used=frozenset().union(*(part.options_used for part in parts)),
            )
        known = source if isinstance(source, Pattern) else None
        source = Document.of(known)._replace(format="loaded") if known else source
        document, path = read_document(source, folder, options, scene.look.font)
        label = [label_of(str(source), path)] if isinstance(source, str | os.PathLike) else []
        with error_context(*label):
            pattern = pattern_of(document, options, default_board, to_run)
    if known:
        files = tuple(dict.fromkeys((*known.files, *pattern.rule.files)))
        return replace(pattern, format=known.format, files=files, is_drawing=known.is_drawing)
    used = {"random": ("seed", "density", "size"), "text": ("font",)}.get(document.format, ())
    is_drawing = document.format == "text" or options.columns is not None
    files = (*files, *([path] if path else []), *pattern.rule.files)
    return replace(pattern, files=files, is_drawing=is_drawing, options_used=frozenset(used))


def _pieces(request: Request, within: tuple[Path, ...], so_far: Iterator[int]) -> Iterator[Pattern]:
    world, scene = request.scene.world, request.scene
    if request.source is not None:
        own = Piece(request.source, world.columns, world.invert, folder=request.folder)
        yield _piece(own, scene, within, so_far)
    elif world.columns or world.invert:
        raise InputError("columns and invert belong in the [[place]] of a picture or text")
    cells = 0
    for number, piece in enumerate(scene.place, 1):
        with error_context(f"place {number}"):
            limits.check(next(so_far), limits.PIECES, "pieces")
            part = _piece(piece, scene, within, so_far)
            if len(scene.place) > 1:
                limits.check(cells := cells + part.body.population, limits.LIVE_CELLS, "live cells")
        yield part


def _piece(piece: Piece, scene: Scene, within: tuple[Path, ...], so_far: Iterator[int]) -> Pattern:
    world, is_soup = scene.world, isinstance(piece.pattern, str) and piece.pattern == "random"
    if isinstance(piece.pattern, str) and piece.pattern == "-":
        raise InputError("a piece cannot be read from standard input")
    given = {
        "rule": world.rule and split_rule(world.rule)[0],
        "edges": "infinite" if is_soup or world.edges or world.rule else None,
        "columns": piece.columns,
        "invert": piece.invert or None,
    }
    shared = ("seed", "density", "engine", "max_world", *["size"] * is_soup)
    defaults = {"font": scene.look.font and Path(scene.look.font)}
    defaults |= {name: getattr(world, name) for name in shared}
    request = request_for(piece.pattern, given, SPECS, piece.folder, defaults, within)
    pattern = _load(request, within, so_far)
    if piece.phase:
        check_runnable(pattern)
        pattern = lifehistory.advanced(pattern, pattern.generation + piece.phase)
    if piece.flip or piece.turn:
        pattern = reoriented(pattern, piece.flip, piece.turn)
    if piece.at and (box := pattern.live_body.bounds()):
        body = bodies.moved(pattern.body, piece.at[0] - box.x, piece.at[1] - box.y)
        pattern = replace(pattern, body=body)
    if any(each.name or each.color for each in pattern.pieces):
        warn(f"{piece.pattern} is placed as one piece, so its own names and colours are left out")
    if piece.when:
        from golrec.analysis.events import backed_away

        check_runnable(pattern)
        pattern = backed_away(pattern, piece.when)
    return pattern


def _placed_pieces(
    pieces: Sequence[Piece], parts: Sequence[Pattern], whole: Pattern
) -> tuple[PlacedPiece, ...]:
    """Return the parts as they lie in the whole. A scene's own pattern is the first of them."""
    live = [part.live_body for part in parts]
    before, after = reduce(union, (body.bounds() for body in live)), whole.live_body.bounds()
    dx, dy = (after.x - before.x, after.y - before.y) if before and after else (0, 0)
    written = [Piece(None)] * (len(parts) - len(pieces)) + [*pieces]
    return tuple(
        PlacedPiece(bodies.moved(body, dx, dy), piece.name, piece.color)
        for body, piece in zip(live, written, strict=True)
    )


def _joined(parts: list[Pattern], files: tuple[Path, ...]) -> Document:
    patterns = [part for part in parts if part.format != "empty" or part.rule != LIFE]
    if difference := differing_rules(patterns):
        raise InputError(f"the pieces are in {difference}; set the scene's rule")
    patterns = patterns or [replace(parts[0], board=None)]
    body, rule, overlap = lifehistory.joined(patterns)
    if overlap:
        warn(f"the pieces overlap in {counted(overlap, 'cell')}, and are joined")
    name = files[0].stem if files else parts[0].credits.name if len(parts) == 1 else ""
    spelled = replace(patterns[0], rule=rule).rule_text
    return Document("scene", body, spelled, credits=Credits(name), known_rule=rule)


# Turning and joining patterns, for a scene's pieces and for Python.


def reoriented(pattern: Pattern, flip: str | None = None, turn: int | None = None) -> Pattern:
    """Return a pattern flipped and then turned. The live cells' bounds keep their corner."""
    if pattern.rule.hexagonal and bool(flip) != bool((turn or 0) % 180):
        warn(
            "this is no symmetry of hexagons, so the pattern will behave differently; "
            "turn by 180, or flip and turn by 90"
        )
    cells = bodies.expanded(pattern.body)
    cells = cells.flipped(flip) if flip else cells
    cells = cells.turned(turn) if turn else cells
    before, after = (each.live_body.bounds() for each in (pattern, replace(pattern, body=cells)))
    if before and after:
        cells = cells.moved(before.x - after.x, before.y - after.y)
    return replace(pattern, body=cells)


def differing_rules(patterns: Sequence[Pattern]) -> str:
    """Return in words how the patterns' rules differ, or nothing if they can be joined."""
    plain = [*map(lifehistory.as_life, patterns)]
    rules = {(pattern.rule, pattern.board): pattern.rule_text for pattern in plain}
    if len(rules) < 2:
        return ""
    names = [*dict.fromkeys(rules.values())]
    return f"different rules, {' and '.join(names)}" + " from different files" * (len(names) == 1)


# From a PATTERN, in any of its forms but a scene, to what it says.

_WORDS = "text:"
_NAMED = {"random": "Random soup", "empty": "Empty"}
_SCRIPT = re.compile(r"\[\[\s.*?\s\]\]")


def read_document(
    source: Any, folder: Path, options: WorldOptions, font: str | None
) -> tuple[Document, Path | None]:
    """Return what a PATTERN says, and its file. A relative path starts from `folder`."""
    if isinstance(source, Document):
        return _unscaled(source, options), None
    text = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if not isinstance(text, str):
        return _unscaled(read_python_data(source), options), None
    path = locate(text, folder)
    with error_context(label_of(text, path)):
        document = _read(text, path, options, font)
    if _SCRIPT.search(" ".join(document.credits.comments)):
        warn("the pattern has a LifeViewer script, which is not followed; a scene can do the like")
    name = document.credits.name or (stem_of(path) if path else "")
    folders = (*document.rule_folders, path.parent if path else folder)
    credits = replace(document.credits, name=name)
    return document._replace(credits=credits, rule_folders=folders), path


def label_of(text: str, path: Path | None) -> str:
    return "standard input" if text == "-" else text if path else excerpt(text)


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def locate(text: str, folder: Path = Path()) -> Path | None:
    """Return the file that a PATTERN names, or None if it is one of the other kinds."""
    path = folder / text
    if text == "-":
        if is_confined():
            raise InputError("standard input cannot be read here")
        return None
    if os.path.exists(path) or not is_literal(text):
        check_readable(path)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    library = built_in()
    stem, extension = os.path.splitext(text.lower())
    if stem in library and (not extension or extension in formats.WRITERS):
        if extension:
            warn(f"there is no file {text} here, so the built-in {stem} is used")
        return library[stem]
    if is_literal(text):
        return None
    if text and os.path.isdir(path):
        raise InputError(f"{text} is a folder, not a pattern")
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    if os.path.dirname(text):
        raise InputError(f"there is no file {excerpt(text, 200)}{did_you_mean(path.name, beside)}")
    hint = did_you_mean(stem, [*library, *_NAMED]) or did_you_mean(text, beside)
    raise InputError(
        f"there is no file or built-in pattern {excerpt(text, 200)}{hint or '; see golrec list'}"
    )


def is_literal(text: str) -> bool:
    """Whether a PATTERN says itself what it is, and names no file."""
    if text in _NAMED or text.startswith(_WORDS) or "\n" in text or apgcode.recognizes(text):
        return True
    return rle.recognizes(text) or bool(re.fullmatch(r"[^/]*[!$][^/.]*", text))


def _read(text: str, path: Path | None, options: WorldOptions, font: str | None) -> Document:
    scaling = options.columns, options.invert
    try:
        if path:
            with path.open("rb") as file:
                return formats.read(read_bytes(file), *scaling, options.rule)
        if text == "-":
            if sys.stdin is None:
                raise InputError("it is closed")
            return formats.read(read_bytes(sys.stdin.buffer), *scaling, options.rule)
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None
    if text.startswith(_WORDS):
        return read_words(text.removeprefix(_WORDS), font, *scaling)
    if text in _NAMED:
        return _unscaled(Document(text, NO_CELLS, credits=Credits(_NAMED[text])), options)
    is_rle = "\n" not in text and not apgcode.recognizes(text)
    return _unscaled(rle.read(text) if is_rle else formats.read_text(text, options.rule), options)


def _unscaled(document: Document, options: WorldOptions) -> Document:
    return formats.unscaled(document, options.columns, options.invert)
