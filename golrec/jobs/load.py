"""From a PATTERN, or from a scene's pieces, to a pattern that can run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from golrec.formats.document import Document
from golrec.jobs.board import DEFAULT_BOARD, check_runnable, pattern_of
from golrec.jobs.request import Request, request_for
from golrec.jobs.sources import label_of, read_document
from golrec.life import bodies, lifehistory
from golrec.life.board import Board, parse_board
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.pattern import Credits, Pattern, PlacedPiece
from golrec.life.rules.finding import split_rule
from golrec.life.rules.lifelike import LIFE
from golrec.life.world import run_to
from golrec.scene.options import SPECS, WorldOptions
from golrec.scene.scene import Piece, Scene
from golrec.util import limits
from golrec.util.errors import InputError, error_context, warn
from golrec.util.text import counted

_LONGEST_CHECK = 20_000  # generations that are run, to see if the pieces get to their `when`


class _Part(NamedTuple):
    """A piece, loaded and in its place."""

    piece: Piece
    pattern: Pattern
    then: Body | None  # its live cells at its `when`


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
    pattern = _Loader().load(request, (), default_board, to_run)
    is_named = pattern.files and isinstance(request.source, str | os.PathLike)
    with error_context(*map(str, request.files[-1:] or [request.source] * bool(is_named))):
        check_runnable(pattern)
    return pattern


class _Loader:
    """One load, which counts its pieces and prepares equal ones only once."""

    def __init__(self) -> None:
        self._pieces = 0
        self._prepared: dict[object, tuple[Pattern, int]] = {}  # each with the pieces within it

    def load(
        self,
        request: Request,
        within: tuple[Path, ...],
        default_board: tuple[int, int] = DEFAULT_BOARD,
        to_run: bool = False,
    ) -> Pattern:
        source, folder, scene, files, *_ = request
        options = scene.world
        with error_context(*map(str, files[-1:])):
            if scene.place:
                parts = list(self._parts(request, (*within, *files)))
                return _composed(parts, options, files, default_board, to_run)
            known = source if isinstance(source, Pattern) else None
            source = Document.of(known)._replace(format="loaded") if known else source
            document, path = read_document(source, folder, options, scene.look.font)
            label = [label_of(str(source), path)] if isinstance(source, str | os.PathLike) else []
            with error_context(*label):
                pattern = pattern_of(document, options, default_board, to_run)
        if known:
            return replace(
                pattern,
                format=known.format,
                files=tuple(dict.fromkeys((*known.files, *pattern.rule.files))),
                is_drawing=known.is_drawing,
                pieces=known.pieces and _moved(known.pieces, *_shift(known.live_body, pattern)),
            )
        used = {"random": ("seed", "density", "size"), "text": ("font",)}.get(document.format, ())
        is_drawing = document.format == "text" or options.columns is not None
        files = (*files, *([path] if path else []), *pattern.rule.files)
        return replace(pattern, files=files, is_drawing=is_drawing, options_used=frozenset(used))

    def _parts(self, request: Request, within: tuple[Path, ...]) -> Iterator[_Part]:
        """Yield a scene's own pattern, if it has one, and then its pieces."""
        world, scene = request.scene.world, request.scene
        if request.source is not None:
            own = Piece(request.source, world.columns, world.invert, folder=request.folder)
            yield self._part(own, scene, within)
        elif world.columns or world.invert:
            raise InputError("columns and invert belong in the [[place]] of a picture or text")
        cells = 0
        for number, piece in enumerate(scene.place, 1):
            with error_context(f"place {number}"):
                self._count(1)
                part = self._part(piece, scene, within)
                if len(scene.place) > 1:
                    cells += part.pattern.body.population
                    limits.check(cells, limits.LIVE_CELLS, "live cells")
            yield part

    def _count(self, pieces: int) -> None:
        self._pieces += pieces
        limits.check(self._pieces, limits.PIECES, "pieces")

    def _once(self, key: object, prepare: Callable[[], Pattern]) -> Pattern:
        if key in self._prepared:
            self._count(self._prepared[key][1])
        else:
            before = self._pieces
            self._prepared[key] = prepare(), self._pieces - before
        return self._prepared[key][0]

    def _part(self, piece: Piece, scene: Scene, within: tuple[Path, ...]) -> _Part:
        source = piece.pattern if isinstance(piece.pattern, str | Pattern) else object()
        key = source, piece.folder, piece.columns, piece.invert, scene.world, scene.look.font
        posed = key, piece.phase, piece.flip, piece.turn
        read = partial(self._once, key, lambda: self._read(piece, scene, within))
        described = self._once(posed, lambda: _posed(read(), piece))
        pattern = described
        if piece.when:
            pattern = self._once((posed, piece.when), lambda: _backed_away(described, piece.when))
        box = described.live_body.bounds()
        shift = (piece.at[0] - box.x, piece.at[1] - box.y) if piece.at and box else (0, 0)
        body = bodies.moved(pattern.body, *shift)
        then = bodies.moved(described.live_body, *shift) if piece.when else None
        if (
            then
            and (torus := _torus_of(scene.world))
            and torus.box.contains(then.bounds() or torus.box)
        ):
            body = torus.folded(bodies.expanded(body))
        return _Part(piece, replace(pattern, body=body), then)

    def _read(self, piece: Piece, scene: Scene, within: tuple[Path, ...]) -> Pattern:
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
        pattern = self.load(request, within)
        if pattern.has_named_pieces:
            warn("a scene is placed as one piece, so its own pieces' names and colours are lost")
        return pattern


def _posed(pattern: Pattern, piece: Piece) -> Pattern:
    if piece.phase:
        _check_runs_alone(pattern, "phase")
        pattern = lifehistory.advanced(pattern, pattern.generation + piece.phase)
    return reoriented(pattern, piece.flip, piece.turn) if piece.flip or piece.turn else pattern


def _backed_away(pattern: Pattern, generations: int) -> Pattern:
    from golrec.analysis.events import backed_away

    _check_runs_alone(pattern, "when")
    return backed_away(pattern, generations)


def _check_runs_alone(pattern: Pattern, key: str) -> None:
    if pattern.rule.births_from_nothing and not pattern.board:
        raise InputError(
            f"{key} runs a piece alone on the infinite plane, which {pattern.rule_text} would "
            "fill at once; the scene's start runs all pieces on the board"
        )
    check_runnable(pattern)


def _torus_of(world: WorldOptions) -> Board | None:
    """Return a scene's board, if it is a torus whose size does not depend on the pieces."""
    suffix = split_rule(world.rule or "")[1]
    wrapped = Board("T", *world.size) if world.size and world.edges == "wrap" else None
    board = parse_board(suffix) if suffix else wrapped
    return board if board and board.kind == "T" else None


def _composed(
    parts: Sequence[_Part],
    options: WorldOptions,
    files: tuple[Path, ...],
    default_board: tuple[int, int],
    to_run: bool,
) -> Pattern:
    patterns = [part.pattern for part in parts]
    used = frozenset().union(*(each.options_used for each in patterns))
    if "size" in used and not options.edges:
        options = replace(options, size=None)  # it was the soup's
    whole = pattern_of(document := _joined(patterns, files), options, default_board)
    shift = _shift(replace(whole, body=document.body).live_body, whole)
    if to_run:
        _note_early_meetings(whole, parts, shift)
    pieces = (PlacedPiece(p.pattern.live_body, p.piece.name, p.piece.color) for p in parts)
    return replace(
        whole,
        pieces=_moved(pieces, *shift),
        files=tuple(dict.fromkeys((*files, *(file for each in patterns for file in each.files)))),
        is_drawing=any(each.is_drawing for each in patterns),
        options_used=used,
    )


def _shift(live: Body, placed: Pattern) -> tuple[int, int]:
    """Return how far live cells were moved when they were put on their board."""
    before, after = live.bounds(), placed.live_body.bounds()
    return (after.x - before.x, after.y - before.y) if before and after else (0, 0)


def _moved(pieces: Iterable[PlacedPiece], dx: int, dy: int) -> tuple[PlacedPiece, ...]:
    return tuple(piece._replace(body=bodies.moved(piece.body, dx, dy)) for piece in pieces)


def _note_early_meetings(whole: Pattern, parts: Sequence[_Part], shift: tuple[int, int]) -> None:
    """Note the first `when` that the pieces do not live up to."""
    for when in sorted({p.piece.when for p in parts if 0 < p.piece.when <= _LONGEST_CHECK}):
        check_runnable(whole)
        whole = run_to(whole, when)
        due = [bodies.expanded(p.then) for p in parts if p.then and p.piece.when == when]
        if not Cells.joined(due).moved(*shift).among(bodies.expanded(whole.live_body)).all():
            warn(f"a piece is disturbed before its when = {when}, so it is not then as described")
            return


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
