"""From a request, through its pieces, to a state that can run."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from golrec.formats.document import Credits, Document
from golrec.jobs.arranging import differing_rules, reoriented
from golrec.jobs.placement import DEFAULT_BOARD, check_runnable, state_of
from golrec.jobs.reading import label_of, read_document
from golrec.jobs.request import Request, request_for
from golrec.life import bodies, marked_life
from golrec.life.rules.finding import split_rule
from golrec.life.rules.rule import LIFE
from golrec.life.world import State
from golrec.scene.options import SPECS
from golrec.scene.pieces import Piece
from golrec.scene.scene import Scene
from golrec.util import limits
from golrec.util.errors import InputError, error_context, warn
from golrec.util.text import counted


class Loaded(NamedTuple):
    state: State
    format: str
    credits: Credits
    files: tuple[Path, ...] = ()  # all that were read for it; the one that was named is first
    is_drawing: bool = False  # it is words or a scaled picture, whose shape is what matters
    used: frozenset[str] = frozenset()  # of the options that only some patterns have a use for

    @property
    def title(self) -> str:
        return self.credits.name or self.state.rule_text

    @property
    def is_soup(self) -> bool:
        return self.format == "random"

    def document(self) -> Document:
        state = self.state
        document = Document(self.format, state.body, state.rule_text, state.generation)
        return document._replace(credits=self.credits, known_rule=state.rule)


def load(
    request: Request, default_board: tuple[int, int] = DEFAULT_BOARD, to_run: bool = False
) -> Loaded:
    """What is `to_run` must fit the world's limit. Only that keeps LifeHistory's marks."""
    pattern = load_with_marks(request, default_board, to_run)
    if not to_run:
        return pattern._replace(state=marked_life.run_as_life(pattern.state))
    time, now = request.scene.time, pattern.state.generation
    ends = [(time.start or now) + (time.ticks or time.step or 0)]
    ends += [shot.to for shot in request.scene.shot if shot.to]
    return pattern._replace(state=marked_life.fit_to_run(pattern.state, max(ends) - now))


def load_with_marks(
    request: Request, default_board: tuple[int, int] = DEFAULT_BOARD, to_run: bool = False
) -> Loaded:
    pattern = _load(request, (), count(1), default_board, to_run)
    is_named = pattern.files and isinstance(request.source, str | os.PathLike)
    with error_context(*map(str, request.files[-1:] or [request.source] * bool(is_named))):
        check_runnable(pattern.state)
    return pattern


def _load(
    request: Request,
    within: tuple[Path, ...],
    pieces_so_far: Iterator[int],
    default_board: tuple[int, int] = DEFAULT_BOARD,
    to_run: bool = False,
) -> Loaded:
    source, folder, scene, files = request
    options = scene.world
    with error_context(*map(str, files[-1:])):
        if scene.place:
            parts = list(_pieces(request, (*within, *files), pieces_so_far))
            document = _joined(parts, files)
            if any("size" in part.used for part in parts) and not options.edges:
                options = options._replace(size=None)  # it was the soup's
            return Loaded(
                state_of(document, options, default_board),
                document.format,
                document.credits,
                (*files, *(file for part in parts for file in part.files)),
                any(part.is_drawing for part in parts),
                frozenset().union(*(part.used for part in parts)),
            )
        known = source if isinstance(source, Loaded) else None
        source = known.document()._replace(format="loaded") if known else source
        document, path = read_document(source, folder, options, scene.look.font)
        label = [label_of(str(source), path)] if isinstance(source, str | os.PathLike) else []
        with error_context(*label):
            state = state_of(document, options, default_board, to_run)
    if known:
        files = tuple(dict.fromkeys((*known.files, *state.rule.files)))
        return known._replace(state=state, files=files, used=frozenset())
    used = {"random": ("seed", "density", "size"), "text": ("font",)}.get(document.format, ())
    is_drawing = document.format == "text" or options.columns is not None
    files = (*files, *([path] if path else []), *state.rule.files)
    return Loaded(state, document.format, document.credits, files, is_drawing, frozenset(used))


def _pieces(request: Request, within: tuple[Path, ...], so_far: Iterator[int]) -> Iterator[Loaded]:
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
                limits.check(
                    cells := cells + part.state.body.population, limits.LIVE_CELLS, "live cells"
                )
        yield part


def _piece(piece: Piece, scene: Scene, within: tuple[Path, ...], so_far: Iterator[int]) -> Loaded:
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
    part = _load(request, within, so_far)
    state = part.state
    if piece.phase:
        check_runnable(state)
        state = marked_life.advanced(state, state.generation + piece.phase)
    if piece.flip or piece.turn:
        state = reoriented(state, piece.flip, piece.turn)
    if piece.at and (box := state.live_body.bounds()):
        body = bodies.moved(state.body, piece.at[0] - box.x, piece.at[1] - box.y)
        state = replace(state, body=body)
    return part._replace(state=state)


def _joined(parts: list[Loaded], files: tuple[Path, ...]) -> Document:
    states = [part.state for part in parts if part.format != "empty" or part.state.rule != LIFE]
    if difference := differing_rules(states):
        raise InputError(f"the pieces are in {difference}; set the scene's rule")
    states = states or [replace(parts[0].state, board=None)]
    body, rule, overlap = marked_life.joined(states)
    if overlap:
        warn(f"the pieces overlap in {counted(overlap, 'cell')}, and are joined")
    name = files[0].stem if files else parts[0].credits.name if len(parts) == 1 else ""
    spelled = replace(states[0], rule=rule).rule_text
    return Document("scene", body, spelled, credits=Credits(name), known_rule=rule)
