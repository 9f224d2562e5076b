"""The public Python interface, which `golrec/__init__.py` exports and the CLI calls."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from golrec.exporters import FORMATS, Output
from golrec.jobs import export as exporting
from golrec.jobs.load import differing_rules, load_pattern, reoriented
from golrec.jobs.naming import has_placeholder, named_after, take_outputs
from golrec.jobs.panels import load_content
from golrec.jobs.report import Report
from golrec.jobs.request import figure_request, request_for
from golrec.jobs.unused import note_unused
from golrec.life import bodies, lifehistory
from golrec.life import pattern as inner
from golrec.life.world import run_to
from golrec.scene.content import Content
from golrec.scene.options import Where, names_for
from golrec.scene.scene import parse_flip, parse_turn
from golrec.scene.settings import KEYS, check_names
from golrec.util import limits, values
from golrec.util.arrays import Bytes
from golrec.util.errors import GolrecError, InputError, warn
from golrec.util.geometry import Box
from golrec.util.tables import ShownAsTable, Table

_FOR_LOAD = (*names_for(Where.LOAD), "place")
_FOR_A_GENERATION = (*names_for(Where.GENERATION), "place")


class Pattern:
    """A pattern at one generation. It never changes; get one from `load`."""

    def __init__(self, pattern: inner.Pattern) -> None:
        if not isinstance(pattern, inner.Pattern):
            raise InputError("make a Pattern with golrec.load(...), which takes cells too")
        self._pattern = pattern

    @cached_property
    def _live(self) -> inner.Pattern:
        """The pattern without its annotations, which go along with it but are none of its cells."""
        return lifehistory.as_life(self._pattern)

    @property
    def population(self) -> int:
        """The cells in any state but dead."""
        return self._live.body.population

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """The bounding box as (x, y, width, height), or None if nothing lives."""
        box = self._live.body.bounds()
        return box and (box.x, box.y, box.width, box.height)

    @property
    def rule(self) -> str:
        """The rule as Golly spells it, with the board if there is one."""
        return self._live.rule_text

    @property
    def generation(self) -> int:
        return self._pattern.generation

    def cells(self) -> list[tuple[int, int]]:
        """Return the (x, y) of each cell that is not dead, row by row."""
        cells = self._live.body.cells().in_reading_order()
        return list(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))

    def to_array(self, view: tuple[int, int, int, int] | None = None) -> Bytes:
        """Return the states within `view`, (x, y, width, height), or `bbox`, as [y, x]."""
        box = values.parsed("view", view, values.box) or self._live.body.bounds()
        return bodies.grid(self._live.body, box or Box(0, 0, 0, 0))

    def advance(self, generations: int = 1) -> Pattern:
        """Return a new pattern, that many generations later."""
        generation = self.generation + values.required("generations", generations, values.whole(0))
        return Pattern(run_to(_as_one_piece(self._pattern), generation))

    def turn(self, degrees: int) -> Pattern:
        """Return it turned clockwise by 90, 180 or 270. The bounding box keeps its corner."""
        degrees = values.required("degrees", degrees, parse_turn)
        return self._with(reoriented(self._pattern, turn=degrees).body)

    def flip(self, axis: str) -> Pattern:
        """Return it mirrored in its bounding box: "x" swaps left and right, "y" top and bottom."""
        axis = values.required("axis", axis, parse_flip)
        return self._with(reoriented(self._pattern, flip=axis).body)

    def move(self, dx: int, dy: int) -> Pattern:
        distance = values.whole(-2 * limits.COORDINATE, 2 * limits.COORDINATE)
        dx, dy = values.required("dx", dx, distance), values.required("dy", dy, distance)
        return self._with(bodies.moved(self._pattern.body, dx, dy))

    def __or__(self, other: Pattern) -> Pattern:
        """Return the cells of both in place, at this one's generation, on either's board."""
        if not isinstance(other, Pattern):
            return NotImplemented
        first, second = map(_as_one_piece, (self._pattern, other._pattern))
        for each in (first, second):
            each.check_has_rule("joining")
        board = first.board or second.board
        if second.board not in (None, board):
            raise InputError(
                f"the patterns are on different boards, :{board} and :{second.board}; "
                'take one off its own with golrec.load(pattern, edges="infinite")'
            )
        if difference := differing_rules([replace(each, board=None) for each in (first, second)]):
            raise InputError(
                f"the patterns are in {difference}; give one the other's, "
                f'as with golrec.load(pattern, rule="{self._live.rule.spelling}")'
            )
        body, rule, _ = lifehistory.joined([first, second])
        both = replace(first, rule=rule, board=board, credits=inner.Credits())
        return Pattern(replace(both, is_drawing=first.is_drawing or second.is_drawing))._with(body)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        same_rule = not differing_rules([self._live, other._live])
        return same_rule and bodies.same_cells(self._live.body, other._live.body)

    def __hash__(self) -> int:
        return hash((self._live.rule, bodies.digest(self._live.body)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the extension names, as `golrec convert` would."""
        from golrec.jobs.convert import save

        save(self._pattern, Path(values.required("path", path, values.path)))

    def _with(self, body: bodies.Body) -> Pattern:
        self._pattern.check_has_rule("turning, flipping or moving")
        pattern = replace(_as_one_piece(self._pattern), body=body)
        if pattern.board:
            if (box := pattern.live_body.bounds()) and not pattern.board.box.contains(box):
                raise InputError(f"the pattern would not lie within its board, :{pattern.board}")
            if pattern.rule.has_annotations:
                pattern = replace(pattern, body=lifehistory.within_board(body, pattern.board))
        return Pattern(pattern)

    def __repr__(self) -> str:
        name = f" {self._pattern.credits.name!r}" if self._pattern.credits.name else ""
        counts = f"generation {self.generation}, population {self.population}"
        return f"<Pattern{name}: {self.rule}, {counts}>"

    def _repr_html_(self) -> str | None:
        try:
            return animate(self)._repr_html_() if self.population else None
        except GolrecError:
            return None


def _as_one_piece(pattern: inner.Pattern) -> inner.Pattern:
    if pattern.has_named_pieces:
        warn("a pattern that is changed is only cells, so its pieces' names and colours are lost")
    return replace(pattern, pieces=())


AnyPattern = Pattern | Sized | str | os.PathLike[str] | Iterable[Any]  # a Clip is Sized


def load(pattern: AnyPattern, **world: Any) -> Pattern:
    """Load any PATTERN of the command line, a list of (x, y) cells, or a grid of states."""
    check_names(world, _FOR_LOAD)
    request = request_for(*_unwrapped(pattern, world))
    loaded = load_pattern(request)
    note_unused(Content.plain(loaded, request.scene), None)
    return Pattern(loaded)


class Facts(ShownAsTable, SimpleNamespace):
    """The fields of a command's JSON as attributes, which show as that command's table."""

    __slots__ = ("_table",)  # so that `vars` gives only the fields

    def __init__(self, table: Table, /, **fields: Any) -> None:
        super().__init__(**fields)
        self._table = table

    def table(self) -> Table:
        return self._table

    def __reduce__(self) -> tuple[Any, ...]:
        return Facts, (self._table,), vars(self)


def info(pattern: AnyPattern, search: int | None = None, **world: Any) -> Facts:
    """Return the fields of `golrec info --json`, as attributes."""
    from golrec.jobs.info import describe

    check_names(world, _FOR_A_GENERATION)
    search = values.parsed("search", search, values.whole(0))
    description = describe(*_unwrapped(pattern, world), search)
    return Facts(description.table(), **description.facts())


def census(pattern: AnyPattern, **world: Any) -> Facts:
    """Return the fields of `golrec census --json`, as attributes; so too those of each object."""
    from golrec.jobs.census import take_census

    check_names(world, _FOR_A_GENERATION)
    inventory = take_census(*_unwrapped(pattern, world))
    facts = inventory.facts()
    facts["objects"] = [SimpleNamespace(**each) for each in facts["objects"]]
    return Facts(inventory.table(), **facts)


def export(pattern: AnyPattern | None, *outputs: str | os.PathLike[str], **options: Any) -> Report:
    """Write each output in the format that its extension names, all from one run.

    Options are those of `golrec export`, with `_` for `-`; so `sheet="a.png"` names a format.
    A scene's `shot`, `mark`, `inset`, `place` and `panel` are lists of dictionaries.
    """
    check_names(options, [*KEYS, *FORMATS])
    targets = take_outputs(outputs, options)
    content = _content(pattern, options)
    if any(map(has_placeholder, targets)):
        targets = named_after(pattern, content, targets)
    return exporting.export(content, targets)[0]


def frames(pattern: AnyPattern | None, **options: Any) -> Iterator[Bytes]:
    """Return the frames of an export, one RGB array at a time (RGBA with `transparent`)."""
    return exporting.frames(_content(pattern, options))


def animate(pattern: AnyPattern | None, *, player: bool = False, **options: Any) -> Animation:
    """Return what `export` would put in a GIF, or in the HTML `player`, for a notebook."""
    from base64 import b64encode
    from tempfile import TemporaryDirectory

    from golrec.exporters.html import embedded

    kind = "html" if values.parsed("player", player, values.flag) else "gif"
    content = _content(pattern, options)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"animation.{kind}")
        report, _ = exporting.export(content, [Output(kind, path)])
        data = path.read_bytes()
    description = f"{content.name or 'Life'} ({report.summary})"
    if kind == "html":
        return Animation(embedded(data.decode(), description), description)
    source = f"data:image/gif;base64,{b64encode(data).decode()}"
    return Animation(f'<img alt="{escape(description)}" src="{source}">', description)


def _content(pattern: AnyPattern | None, given: Mapping[str, Any]) -> Content:
    return load_content(figure_request(*_unwrapped(pattern, given)))


def _unwrapped(pattern: Any, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Return the arguments, with each Pattern as what it holds.

    It keeps its engine and its limit unless they are given.
    """
    options = _with_inner_patterns(given)
    if not isinstance(pattern, Pattern):
        return pattern, options
    for name in ("engine", "max_world"):
        if options.get(name) is None:
            options[name] = getattr(pattern._pattern, name)
    return pattern._pattern, options


def _with_inner_patterns(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return a scene's keys, with each Pattern in its pieces and panels as what it holds."""
    keys = dict(table)
    if isinstance(keys.get("pattern"), Pattern):
        keys["pattern"] = keys["pattern"]._pattern
    for name in ("place", "panel"):
        if isinstance(keys.get(name), list | tuple):
            keys[name] = [
                _with_inner_patterns(t) if isinstance(t, Mapping) else t for t in keys[name]
            ]
    return keys


class Animation:
    """A GIF or a player that a notebook shows."""

    def __init__(self, markup: str, description: str) -> None:
        self._markup, self._description = markup, description

    def __repr__(self) -> str:
        return f"<Animation: {self._description}>"

    def _repr_html_(self) -> str:
        return self._markup
