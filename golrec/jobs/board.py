"""What a pattern's file says, and the World options, as cells in a rule and on a board."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from golrec.formats.document import Document
from golrec.formats.generated import soup
from golrec.life import bodies, lifehistory
from golrec.life.board import Board, parse_board
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.engines.tiling import CORE
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import is_rule_file, rule_from_file, rule_from_texts, split_rule
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import Rule
from golrec.scene.options import WorldOptions
from golrec.util import limits
from golrec.util.errors import InputError, WorldTooLargeError, under, warn
from golrec.util.geometry import Box, Size, shift_between
from golrec.util.text import excerpt

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

DEFAULT_BOARD = (49, 49)
_NEEDS_A_BOARD = "needs a board: add --edges wrap or --edges dead"
_ROOM = 8  # cells added to a side of a default board that the pattern would not fit
_FILLS_A_TILE = 8  # cells on average; a soup that dense leaves next to no tile empty


def pattern_of(
    document: Document, options: WorldOptions, default_board: Size, to_run: bool = False
) -> Pattern:
    """Return a document's cells in their rule and on their board."""
    own_rule, _, own_suffix = document.rule.partition(":")
    given_rule, given_suffix = split_rule(options.rule or "")
    folders = (*document.rule_folders, Path())
    with under("rule") if given_rule else nullcontext():
        rule = _rule_for(document, own_rule, given_rule, folders)
    whole = _fit_states(document, rule, own_rule, folders)
    body = lifehistory.live_part(whole) if rule.has_annotations else whole  # this decides the place
    own_board = parse_board(own_suffix) if own_suffix else None
    if given_suffix and (options.edges or options.size):
        raise InputError("give the board in --rule, or with --edges and --size, not both", "rule")
    matrix, is_bounded_here = document.matrix, options.edges in ("wrap", "dead") and not own_board
    if matrix and matrix.area and is_bounded_here and options.size in (None, matrix.size):
        options = options._replace(size=matrix.size, no_center=True)  # it is the whole board
    bounds, is_soup = body.bounds(), document.format == "random"
    if given_suffix:
        with under("rule"):
            board = parse_board(given_suffix)
    else:
        fallback = _roomy(bounds, default_board, options.no_center)
        board = _board(Board("T", *fallback) if is_soup else own_board, options, fallback)
    if is_soup:
        body = _soup(board, options, default_board, to_run)
    elif not board and options.size:
        in_pixels = "for the picture's size, give --width {} --height {}".format(*options.size)
        raise InputError(f"--size {_NEEDS_A_BOARD}; {in_pixels}", "size")
    elif not board and options.no_center:
        raise InputError(f"--no-center {_NEEDS_A_BOARD}", "no_center")
    elif document.format == "scene" and not options.no_center:
        body = _kept_in_place(body, board)
    else:
        body = _placed(body, document.declared_size, own_board, board, options.no_center)
    if rule.has_annotations and whole.population:
        whole = bodies.moved(whole, *shift_between(bounds, body.bounds()))
        body = lifehistory.within_board(whole, board)
    how_to_run = options.engine, options.max_world
    return Pattern(
        body, rule, board, document.generation, *how_to_run, document.format, document.credits
    )


def _soup(board: Board | None, options: WorldOptions, default: Size, to_run: bool) -> Cells:
    width, height = (board.width, board.height) if board else options.size or default
    area = Box.centered(width or default[0], height or default[1])  # 0 is a side without an end
    if to_run and area.area > options.max_world and options.density * CORE**2 > _FILLS_A_TILE:
        raise WorldTooLargeError(options.max_world, 0, on_board=True)
    return soup(area, float(options.density), options.seed or 0)


def _rule_for(document: Document, own: str, given: str, folders: Sequence[Traversable]) -> Rule:
    known, name, texts = document.known_rule, given or own or "Life", document.rule_texts
    if is_rule_file(given):
        return rule_from_file(Path(given), folders)
    if known and given in ("", known.spelling):
        return known
    if name in texts and name != "LifeHistory" and re.search("@T(ABLE|REE)", texts[name]):
        return rule_from_texts(name, texts)
    if texts and not given and name not in texts:
        unused = excerpt(min(texts))
        warn(f"the file's @RULE {unused} is not used: its pattern is in {excerpt(name)}")
    elif name in texts:
        warn(f"the file's @RULE {excerpt(name)} is not used: it has no table, or is built in")
    return lifehistory.find(name, folders)


def _fit_states(document: Document, rule: Rule, own: str, folders: Sequence[Traversable]) -> Body:
    body = document.body
    if not rule.has_annotations and own != rule.spelling:
        with suppress(InputError):  # --rule may stand in for a rule that is not supported
            if lifehistory.split(own, folders):
                return lifehistory.live_part_to_run(body)
    if body.state_counts()[rule.states :].any():
        cells = body.cells()
        top = cells.states.argmax()
        other_way = ", or --threshold 1 for all but 0 to be alive" if document.matrix else ""
        raise InputError(
            f"it has cells in state {cells.states[top]}, as at ({cells.xs[top]}, {cells.ys[top]}), "
            f"but the rule has {rule.states} states; give the one that it is in with --rule"
            + other_way
        )
    return body


def _roomy(bounds: Box | None, default: Size, no_center: bool) -> Size:
    if bounds is None:
        return default
    needed = (bounds.right, bounds.bottom) if no_center else bounds.size
    width, height = (d if n <= d else n + _ROOM for n, d in zip(needed, default, strict=True))
    return width, height


def _board(own: Board | None, options: WorldOptions, fallback: Size) -> Board | None:
    if options.edges == "infinite" or not (own or options.edges):
        return None
    width, height = options.size or ((own.width, own.height) if own else fallback)
    if own and not options.edges:
        return parse_board(str(own._replace(width=width, height=height)))
    return Board("P" if options.edges == "dead" else "T", width, height)


def _kept_in_place(body: Body, board: Board | None) -> Body:
    """Return the pieces where they were put, or centred if the board does not reach there."""
    bounds = body.bounds()
    if not (board and bounds) or board.box.contains(bounds):
        return body
    centered = _placed(body, None, None, board, no_center=False)
    warn(f"the board begins at ({board.box.x}, {board.box.y}), so the pieces are centred on it")
    return centered


def _placed(
    body: Body, declared: Size | None, own: Board | None, board: Board | None, no_center: bool
) -> Body:
    bounds = body.bounds()
    if bounds is None:
        return body
    if isinstance(body, Cells):
        limits.check_coordinate(bounds.reach)
    shift = (0, 0)
    if board and no_center:
        shift = -(board.width // 2), -(board.height // 2)
    elif board and not (own and own.box == board.box):
        shift = shift_between(bounds, Box.centered(*bounds.size))
    elif own and declared:
        # Golly centres the box that the header declares, if that is any use.
        is_sound = min(declared) > 0 and own.box.contains(Box.centered(*declared))
        shift = Box.centered(*(declared if is_sound else (own.width, own.height))).corner
    placed = bounds.moved(*shift)
    if board and not board.box.contains(placed):
        fits_elsewhere = placed.width <= board.box.width and placed.height <= board.box.height
        raise InputError(
            f"the {placed.width}x{placed.height} pattern does not fit its "
            f"{board.width}x{board.height} board"
            + (f" where it lies, at ({placed.x}, {placed.y})" if fits_elsewhere else "")
            + "; give a larger --size, or --edges infinite",
            "size",
        )
    return body.cells().moved(*shift) if any(shift) else body


def check_runnable(pattern: Pattern) -> None:
    if pattern.rule.births_from_nothing and not (pattern.board and pattern.board.finite):
        cause = "has B0" if isinstance(pattern.rule, LifeLike) else "gives birth in empty space"
        raise InputError(
            f"{pattern.rule_text} {cause}, which would fill an infinite world at once; "
            "it needs a bounded board: add --edges wrap",
            "rule",
        )
    if pattern.engine == "hashlife" and (pattern.board or not pattern.rule.suits_hashlife):
        raise InputError(
            "--engine hashlife runs only on the infinite plane, and not in Larger than Life",
            "engine",
        )
