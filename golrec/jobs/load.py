"""From a PATTERN, or from a scene's pieces, to a pattern that can run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from golrec.formats.document import Document
from golrec.jobs.board import DEFAULT_BOARD, check_runnable, pattern_of
from golrec.jobs.request import Request, first_panel, request_of
from golrec.jobs.sources import is_clip, label_of, read_document
from golrec.life import bodies, lifehistory
from golrec.life.board import Board, parse_board
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.pattern import Credits, Pattern, PlacedPiece
from golrec.life.rules.finding import split_rule
from golrec.life.rules.lifelike import LIFE
from golrec.life.world import World, run_to, run_within
from golrec.scene.options import Where, WorldOptions, names_for
from golrec.scene.scene import Piece
from golrec.scene.settings import Setting, Settings
from golrec.util import limits
from golrec.util.errors import InputError, WorldTooLargeError, blaming, error_context, under, warn
from golrec.util.geometry import Point, Size, shift_between
from golrec.util.origins import Origin
from golrec.util.text import counted

# To see if the pieces get to their `when`, so many generations are run, and more if that is cheap.
_ALWAYS_CHECKED, _CHECKING_WORK = 20_000, 2_000_000


class _Part(NamedTuple):
    """A piece, loaded and in its place."""

    piece: Piece
    pattern: Pattern
    then: Body | None  # its live cells at its `when`


def load_pattern(
    request: Request, default_board: Size = DEFAULT_BOARD, to_run: bool = False
) -> Pattern:
    """Return the pattern of a request. One that is `to_run` must fit the world's limit."""
    pattern = _Loader().load(request, default_board, to_run)
    source = request.pattern.value if request.pattern else None
    is_from_a_file = pattern.files and not request.files and isinstance(source, str | os.PathLike)
    with _blamed(request), error_context(str(source) if is_from_a_file else ""):
        check_runnable(pattern)
    return pattern


def _blamed(request: Request) -> AbstractContextManager[None]:
    """Return a context whose errors are traced to their keys, or else to the pattern or pieces."""
    scene = request.scene
    origin = request.pattern.origin if request.pattern else scene.origins.get("place", Origin())
    return blaming(origin, scene.origins)


def clip_of(request: Request, is_live: bool = False) -> Pattern | None:
    """Return the request's pattern, if it is a clip."""
    source, origin, _ = request.pattern or Setting(None)
    is_loaded = isinstance(source, Pattern) and source.clip
    if not (is_loaded or is_clip(source, origin.folder)):
        return None
    from golrec.jobs.clips import check_needs_no_rule, load_clip

    check_needs_no_rule(request.scene)
    clip = source if is_loaded else load_clip(source, origin.folder, request.scene, is_live)
    return replace(clip, files=(*request.files, *clip.files))


def _single(named: Setting, request: Request, default_board: Size, to_run: bool) -> Pattern:
    """Return the pattern of a request that has no pieces."""
    source, scene = named.value, request.scene
    known = source if isinstance(source, Pattern) else None
    source = Document.of(known)._replace(format="loaded") if known else source
    document, path = read_document(source, named.origin.folder, scene.world, scene.look.font)
    is_named = isinstance(source, str | os.PathLike)
    with error_context(label_of(str(source), path) if is_named else ""):
        if scene.world.threshold is not None and not document.matrix:
            raise InputError("--threshold is for a grid of numbers or an array, and this is none")
        pattern = pattern_of(document, scene.world, default_board, to_run)
    if known:
        return replace(
            pattern,
            format=known.format,
            files=tuple(dict.fromkeys((*known.files, *pattern.rule.files))),
            is_drawing=known.is_drawing,
            pieces=known.pieces and _moved(known.pieces, *_shift(known, pattern)),
        )
    used = {"random": ("seed", "density", "size"), "text": ("font",)}.get(document.format, ())
    is_drawing = document.format == "text" or scene.world.columns is not None
    files = (*request.files, *([path] if path else []), *pattern.rule.files)
    return replace(pattern, files=files, is_drawing=is_drawing, options_used=frozenset(used))


class _Loader:
    """One load, which counts its pieces and prepares equal ones only once."""

    def __init__(self) -> None:
        self._pieces = 0
        self._prepared: dict[object, tuple[Pattern, int]] = {}  # each with the pieces within it

    def load(self, request: Request, default_board: Size, to_run: bool) -> Pattern:
        with _blamed(request):
            if clip := clip_of(request):
                return clip
            if request.pattern and not request.scene.place:
                return _single(request.pattern, request, default_board, to_run)
            return _composed(list(self._parts(request)), request, default_board, to_run)

    def _parts(self, request: Request) -> Iterator[_Part]:
        """Yield a scene's own pattern, if it has one, and then its pieces."""
        world, scene = request.scene.world, request.scene
        if request.pattern:
            source, origin, _ = request.pattern
            table = origin._replace(keys=origin.keys[:-1])
            yield self._part(Piece(source, **_how_to_read(world), origin=table), request)
        elif not scene.place:
            raise InputError("there is no pattern; name one, or give place or panel")
        elif keys := [*_how_to_read(world)]:
            raise InputError(f"{keys[0]} belongs in the [[place]] that it is for", keys[0])
        cells = 0
        for piece in scene.place:
            with blaming(piece.origin):
                self._count(1)
                part = self._part(piece, request)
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

    def _part(self, piece: Piece, request: Request) -> _Part:
        source = piece.pattern if isinstance(piece.pattern, str | Pattern) else object()
        folder, scene = piece.origin.folder, request.scene
        key = source, folder, *_how_to_read(piece).items(), scene.world, scene.look.font
        posed = key, piece.phase, piece.flip, piece.turn
        read = partial(self._once, key, lambda: self._read(piece, request))
        pattern = described = self._once(posed, lambda: _posed(read(), piece))
        if piece.when:
            pattern = self._once((posed, piece.when), lambda: _backed_away(described, piece.when))
        box = described.live_body.bounds()
        shift = (piece.at[0] - box.x, piece.at[1] - box.y) if piece.at and box else (0, 0)
        body = bodies.moved(pattern.body, *shift)
        then = bodies.moved(described.live_body, *shift) if piece.when else None
        torus = _torus_of(scene.world) if then else None
        if then and torus and torus.box.contains(then.bounds() or torus.box):
            body = torus.folded(bodies.expanded(body))
        return _Part(piece, replace(pattern, body=body), then)

    def _read(self, piece: Piece, request: Request) -> Pattern:
        name = piece.pattern if isinstance(piece.pattern, str) else ""
        if name == "-":
            raise InputError("a piece cannot be read from standard input", "pattern")
        scene, world, is_soup = request.scene, request.scene.world, name == "random"

        def of_scene(**keys: object) -> Settings:
            """Return keys of the scene, whose paths already hold from any folder."""
            origins = {key: scene.origins.get(key, piece.origin) for key in keys}
            return {
                key: Setting(value, origins[key]._replace(folder=Path()))
                for key, value in keys.items()
                if value is not None
            }

        own = {**_how_to_read(piece), "pattern": piece.pattern}
        given = {key: Setting(value, piece.origin.at(key)) for key, value in own.items()}
        given |= of_scene(
            rule=split_rule(world.rule)[0] if world.rule else None,
            edges="infinite" if is_soup or world.edges or world.rule else None,
        )
        defaults = of_scene(
            font=scene.look.font,
            seed=world.seed,
            density=world.density,
            size=world.size if is_soup else None,
            engine=world.engine,
            max_world=world.max_world,
        )
        inner = first_panel(request_of(given, defaults, (*request.within, *request.files)))
        pattern = self.load(inner, DEFAULT_BOARD, to_run=False)
        pattern.check_has_rule("place")
        if pattern.has_named_pieces:
            warn("a scene is placed as one piece, so its own pieces' names and colours are lost")
        return pattern


def _how_to_read(keys: WorldOptions | Piece) -> dict[str, Any]:
    """Return those that are set of the keys that a piece shares with a whole pattern."""
    shared = {name: getattr(keys, name) for name in names_for(Where.PIECE)}
    return {key: value for key, value in shared.items() if value is not None and value is not False}


def _posed(pattern: Pattern, piece: Piece) -> Pattern:
    if piece.phase:
        _check_runs_alone(pattern, "phase")
        pattern = run_to(pattern, pattern.generation + piece.phase)
    return reoriented(pattern, piece.flip, piece.turn) if piece.flip or piece.turn else pattern


def _backed_away(pattern: Pattern, generations: int) -> Pattern:
    from golrec.analysis.events import backed_away

    _check_runs_alone(pattern, "when")
    with under("when"):
        return backed_away(pattern, generations)


def _check_runs_alone(pattern: Pattern, key: str) -> None:
    if pattern.rule.births_from_nothing and not pattern.board:
        raise InputError(
            f"{key} runs a piece alone on the infinite plane, which {pattern.rule_text} would "
            "fill at once; the scene's start runs all pieces on the board",
            key,
        )
    check_runnable(pattern)


def _torus_of(world: WorldOptions) -> Board | None:
    """Return a scene's board, if it is a torus whose size does not depend on the pieces."""
    suffix = split_rule(world.rule or "")[1]
    wrapped = Board("T", *world.size) if world.size and world.edges == "wrap" else None
    board = parse_board(suffix) if suffix else wrapped
    return board if board and board.kind == "T" else None


def _composed(parts: list[_Part], request: Request, default_board: Size, to_run: bool) -> Pattern:
    patterns, options = [part.pattern for part in parts], request.scene.world
    used = frozenset().union(*(each.options_used for each in patterns))
    if "size" in used and not options.edges:
        options = options._replace(size=None)  # it was the soup's
    document = _joined(patterns, request.name)
    whole = pattern_of(document, options, default_board)
    shift = _shift(replace(whole, body=document.body), whole)
    if to_run:
        _note_early_meetings(whole, parts, shift)
    pieces = (PlacedPiece(p.pattern.live_body, p.piece.name, p.piece.color) for p in parts)
    files = (*request.files, *(file for each in patterns for file in each.files))
    return replace(
        whole,
        pieces=_moved(pieces, *shift),
        files=tuple(dict.fromkeys(files)),
        is_drawing=any(each.is_drawing for each in patterns),
        options_used=used,
    )


def _shift(before: Pattern, after: Pattern) -> Point:
    """Return how far a pattern's live cells have moved."""
    return shift_between(before.live_body.bounds(), after.live_body.bounds())


def _moved(pieces: Iterable[PlacedPiece], dx: int, dy: int) -> tuple[PlacedPiece, ...]:
    return tuple(piece._replace(body=bodies.moved(piece.body, dx, dy)) for piece in pieces)


def _note_early_meetings(whole: Pattern, parts: Sequence[_Part], shift: Point) -> None:
    """Note the first `when` that the pieces do not live up to."""
    whens = sorted({part.piece.when for part in parts} - {0})
    if not whens:
        return
    check_runnable(whole)
    world = World(lifehistory.simplest(whole), whens[-1])
    for when in whens:
        has_arrived, work = False, inf if when <= _ALWAYS_CHECKED else _CHECKING_WORK
        with suppress(WorldTooLargeError):
            has_arrived = run_within(world, when, work)
        if not has_arrived:
            warn(f"when = {when} is too far to check that nothing disturbs its piece before then")
            return
        due = [bodies.expanded(p.then) for p in parts if p.then and p.piece.when == when]
        live = bodies.expanded(world.pattern().live_body)
        if not Cells.joined(due).moved(*shift).among(live).all():
            warn(f"a piece is disturbed before its when = {when}, so it is not then as described")
            return


def _joined(parts: list[Pattern], name: str) -> Document:
    patterns = [part for part in parts if part.format != "empty" or part.rule != LIFE]
    if difference := differing_rules(patterns):
        raise InputError(f"the pieces are in {difference}; set the scene's rule")
    patterns = patterns or [replace(parts[0], board=None)]
    body, rule, overlap = lifehistory.joined(patterns)
    if overlap:
        warn(f"the pieces overlap in {counted(overlap, 'cell')}, and are joined")
    if not name and len(parts) == 1:
        name = parts[0].credits.name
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
    shift = _shift(replace(pattern, body=cells), pattern)
    return replace(pattern, body=cells.moved(*shift))


def differing_rules(patterns: Sequence[Pattern]) -> str:
    """Return in words how the patterns' rules differ, or nothing if they can be joined."""
    plain = [*map(lifehistory.as_life, patterns)]
    rules = {(pattern.rule, pattern.board): pattern.rule_text for pattern in plain}
    if len(rules) < 2:
        return ""
    names = [*dict.fromkeys(rules.values())]
    why = " from different files" if len(names) == 1 else ""
    return f"different rules, {' and '.join(names)}{why}"
