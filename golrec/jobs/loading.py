"""From a PATTERN and the World options to a state that is ready to run."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from golrec import formats
from golrec.formats import apgcode, rle
from golrec.formats.decoding import read_bytes
from golrec.formats.document import Credits, Document
from golrec.formats.library import built_in
from golrec.formats.soup import soup
from golrec.life.board import Board, parse_board
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.engines.tiling import CORE
from golrec.life.quadtree import Node
from golrec.life.rules.notation import name_key, parse_rule
from golrec.life.rules.rule import Rule
from golrec.life.world import State
from golrec.scene.options import WorldOptions
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.errors import InputError, WorldTooLargeError, did_you_mean, warn
from golrec.util.files import reason
from golrec.util.geometry import Box
from golrec.util.text import excerpt

DEFAULT_BOARD = (49, 49)
_ROOM = 8  # cells added to a side of a default board that the pattern would not fit
_HISTORY_BOUNDARY = 6
_FILLS_A_TILE = 8  # cells on average; a soup that dense leaves next to no tile empty

Source = str | os.PathLike[str] | Array


@dataclass(frozen=True, eq=False)
class Loaded:
    state: State
    format: str
    credits: Credits
    path: Path | None = None

    @property
    def title(self) -> str:
        return self.credits.name or self.state.rule_text

    @property
    def is_soup(self) -> bool:
        return self.format == "random"

    def document(self) -> Document:
        state = self.state
        return Document(self.format, state.body, state.rule_text, state.generation, self.credits)


def load(
    source: Source | Loaded,
    options: WorldOptions,
    default_board: tuple[int, int] = DEFAULT_BOARD,
    folder: Path = Path(),
    to_run: bool = False,
) -> Loaded:
    """A relative path starts from `folder`. What is `to_run` must fit the world's limit."""
    if isinstance(source, Loaded):
        document = replace(source.document(), format="loaded")
        return replace(source, state=_state(document, options, default_board))
    if isinstance(source, np.ndarray):
        document = _from_array(source)
        return Loaded(_state(document, options, default_board), document.format, Credits())
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a pattern is text, a path or a 2-D array, not {type(source).__name__}")
    text = os.fspath(source)
    if not isinstance(text, str):
        raise InputError("a pattern's path must be text, not bytes")
    path = locate(text, folder)
    try:
        document = _read(text, path)
        state = _state(document, options, default_board, to_run)
    except InputError as error:
        label = "standard input" if text == "-" else text if path else excerpt(text)
        raise InputError(f"{label}: {error}") from None
    name = document.credits.name or (stem_of(path) if path else "")
    return Loaded(state, document.format, replace(document.credits, name=name), path)


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def locate(text: str, folder: Path = Path()) -> Path | None:
    """The file that a PATTERN names, or None if it is one of the other kinds."""
    path = folder / text
    if text == "-":
        return None
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    library = built_in()
    stem, extension = os.path.splitext(text.lower())
    if stem in library and (not extension or extension in formats.WRITERS):
        if extension:
            warn(f"there is no file {text} here, so the built-in {stem} is used")
        return library[stem]
    if text == "random" or apgcode.recognizes(text) or _is_inline(text):
        return None
    if text and os.path.isdir(path):
        raise InputError(f"{text} is a folder, not a pattern")
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    if os.path.dirname(text):
        raise InputError(f"there is no file {excerpt(text, 200)}{did_you_mean(path.name, beside)}")
    hint = did_you_mean(stem, [*library, "random"]) or did_you_mean(text, beside)
    raise InputError(
        f"there is no file or built-in pattern {excerpt(text, 200)}{hint or '; see golrec list'}"
    )


def _is_inline(text: str) -> bool:
    return "\n" in text or rle.recognizes(text) or bool(re.fullmatch(r"[^/]*[!$][^/.]*", text))


def _read(text: str, path: Path | None) -> Document:
    try:
        if (
            path and path in built_in().values()
        ):  # known to be UTF-8, which spares importing a decoder
            return formats.read_text(path.read_text(encoding="utf-8"))
        if path:
            with path.open("rb") as file:
                return formats.read(read_bytes(file))
        if text == "-":
            if sys.stdin is None:
                raise InputError("it is closed")
            return formats.read(read_bytes(sys.stdin.buffer))
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None
    if text == "random":
        return Document("random", NO_CELLS, credits=Credits("Random soup"))
    if "\n" in text or apgcode.recognizes(text):
        return formats.read_text(text)
    return rle.read(text)


def _from_array(array: Array) -> Document:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"an array must be 2-D and numeric, not {array.ndim}-D of {array.dtype}")
    if not ((array >= 0) & (array <= 255) & (array == np.floor(array))).all():
        raise InputError("an array must hold whole states from 0 to 255; try `array != 0`")
    return Document("array", Cells.from_grid(array))


def _state(
    document: Document, options: WorldOptions, default_board: tuple[int, int], to_run: bool = False
) -> State:
    own_rule, _, own_suffix = document.rule.partition(":")
    given_rule, _, given_suffix = (options.rule or "").partition(":")
    rule = parse_rule(given_rule or own_rule or "Life")
    body = _fit_states(document.body, rule, "lifehistory" in map(name_key, (own_rule, given_rule)))
    own_board = parse_board(own_suffix) if own_suffix else None
    if given_suffix and (options.edges or options.size):
        raise InputError("give the board in --rule, or with --edges and --size, not both")
    is_soup = document.format == "random"
    if given_suffix:
        board = parse_board(given_suffix)
    else:
        fallback = _roomy(body.bounds(), default_board, options.no_center)
        board = _board(Board("T", *fallback) if is_soup else own_board, options, fallback)
    if not board and not is_soup and (options.size or options.no_center):
        flag = "--size" if options.size else "--no-center"
        raise InputError(f"{flag} needs a board: add --edges wrap or --edges dead")
    if is_soup:
        width, height = (board[1:3] if board else options.size) or default_board
        area = Box.centered(width or default_board[0], height or default_board[1])
        if to_run and area.area > options.max_world and options.density * CORE**2 > _FILLS_A_TILE:
            raise WorldTooLargeError(options.max_world, 0, on_board=True)
        body = soup(area, float(options.density), options.seed or 0)
    else:
        body = _placed(body, document.declared_size, own_board, board, options.no_center)
    state = State(body, rule, board, document.generation, options.engine, options.max_world)
    _check_runnable(state)
    return state


def _fit_states(body: Cells | Node, rule: Rule, is_history: bool) -> Cells | Node:
    if isinstance(body, Node) or not body.population:
        return body
    if is_history:
        if (body.states == _HISTORY_BOUNDARY).any():
            warn("this LifeHistory pattern has boundary cells, which Life ignores: it may differ")
        alive = body.picked(body.states % 2 == 1)
        return Cells.alive(alive.xs, alive.ys)
    if (top := int(body.states.max())) >= rule.states:
        raise InputError(f"it has cells in state {top}, but the rule has {rule.states} states")
    return body


def _roomy(bounds: Box | None, default: tuple[int, int], no_center: bool) -> tuple[int, int]:
    if bounds is None:
        return default
    needed = (bounds.right, bounds.bottom) if no_center else bounds[2:]
    width, height = (d if n <= d else n + _ROOM for n, d in zip(needed, default, strict=True))
    return width, height


def _board(own: Board | None, options: WorldOptions, fallback: tuple[int, int]) -> Board | None:
    if options.edges == "infinite" or not (own or options.edges):
        return None
    width, height = options.size or (own[1:3] if own else fallback)
    if own and not options.edges:
        return parse_board(str(own._replace(width=width, height=height)))
    return Board("P" if options.edges == "dead" else "T", width, height)


def _placed(
    body: Cells | Node,
    declared: tuple[int, int] | None,
    own: Board | None,
    board: Board | None,
    no_center: bool,
) -> Cells | Node:
    bounds = body.bounds()
    if bounds is None:
        return body
    if isinstance(body, Cells):
        limits.check_coordinate(max(-bounds.x, -bounds.y, bounds.right - 1, bounds.bottom - 1))
    shift = (0, 0)
    if board and no_center:
        shift = -(board.width // 2), -(board.height // 2)
    elif board and not (own and own.box == board.box):
        middle = Box.centered(bounds.width, bounds.height)
        shift = middle.x - bounds.x, middle.y - bounds.y
    elif own and declared:
        # Golly centres the box that the header declares, if that is any use.
        sound = min(declared) > 0 and own.box.contains(Box.centered(*declared))
        shift = Box.centered(*(declared if sound else own[1:3]))[:2]
    placed = bounds.moved(*shift)
    if board and not board.box.contains(placed):
        fits_elsewhere = placed.width <= board.box.width and placed.height <= board.box.height
        raise InputError(
            f"the {placed.width}x{placed.height} pattern does not fit its "
            f"{board.width}x{board.height} board"
            + (f" where it lies, at ({placed.x}, {placed.y})" if fits_elsewhere else "")
            + "; give a larger --size, or --edges infinite"
        )
    return body.cells().moved(*shift) if any(shift) else body


def _check_runnable(state: State) -> None:
    if state.rule.births_from_nothing and not (state.board and state.board.finite):
        raise InputError(
            f"{state.rule_text} has B0, which would fill an infinite world at once; "
            "it needs a bounded board: add --edges wrap"
        )
    if state.engine == "hashlife" and not state.suits_hashlife:
        raise InputError("--engine hashlife runs only two-state rules on the infinite plane")
