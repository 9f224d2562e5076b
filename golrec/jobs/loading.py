"""From a request, through its pieces, to a state that can run."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from golrec.formats.document import Document
from golrec.jobs.arranging import differing_rules, reoriented
from golrec.jobs.placement import DEFAULT_BOARD, check_runnable, pattern_of
from golrec.jobs.reading import label_of, read_document
from golrec.jobs.request import Request, request_for
from golrec.life import bodies, lifehistory
from golrec.life.pattern import Credits, Pattern
from golrec.life.rules.finding import split_rule
from golrec.life.rules.lifelike import LIFE
from golrec.scene.options import SPECS
from golrec.scene.pieces import Piece
from golrec.scene.scene import Scene
from golrec.util import limits
from golrec.util.errors import InputError, error_context, warn
from golrec.util.text import counted


def load(
    request: Request, default_board: tuple[int, int] = DEFAULT_BOARD, to_run: bool = False
) -> Pattern:
    """What is `to_run` must fit the world's limit. Only that keeps LifeHistory's marks."""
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
    source, folder, scene, files = request
    options = scene.world
    with error_context(*map(str, files[-1:])):
        if scene.place:
            parts = list(_pieces(request, (*within, *files), pieces_so_far))
            document = _joined(parts, files)
            if any("size" in part.options_used for part in parts) and not options.edges:
                options = options._replace(size=None)  # it was the soup's
            return replace(
                pattern_of(document, options, default_board),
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
    return pattern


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
