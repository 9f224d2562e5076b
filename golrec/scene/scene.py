"""One animation as the user asked for it: its options, pieces, shots and insets, checked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from fractions import Fraction
from typing import Any, NamedTuple

from golrec.scene import options
from golrec.scene.marks import Mark, On, parse_cell, parse_marks, parse_name, parse_on
from golrec.scene.options import OPTIONS, Where, names_for, parsers_of
from golrec.util import limits, values
from golrec.util.errors import InputError, blaming
from golrec.util.geometry import Box
from golrec.util.origins import Keys, Origin
from golrec.util.values import Color, Parser, parsed_table, table_list, takes

View = str | Box | On
_EVENTS = ("contact", "settled")


class Shot(NamedTuple):
    """A stretch of a scene, as the user writes it.

    Its fields are its keys, which locks depend on.
    """

    to: int | None = None
    seconds: Fraction | None = None
    step: int | None = None
    view: str | Box | None = None
    cut: bool = False
    caption: str | None = None
    mark: tuple[Mark, ...] = ()
    title: str = ""
    on: On | None = None
    event: str = ""  # a `to` in words, whose generation the director finds

    @property
    def is_pause(self) -> bool:
        return self.to is None and not self.event

    @property
    def aim(self) -> View | None:
        """Where it sends the camera, if anywhere."""
        return self.on or self.view


_parse_to = values.word_or(
    _EVENTS, values.whole(0), 'a whole number from 0 to 10^30, "contact" or "settled"'
)

_SHOT_KEYS: dict[str, Parser[Any]] = {
    "to": _parse_to.about('A generation, "contact" or "settled". Default: time stands still.'),
    "on": parse_on.about("What the camera glides to and follows, named as for a mark."),
    "seconds": values.number("0.001", 3600).about("How long the shot lasts."),
    **parsers_of(*names_for(Where.SHOT)),
    "title": OPTIONS["title"].parse.about("Large words over the dimmed cells."),
    "cut": values.flag.about("Go to the view at once."),
    "mark": parse_marks.about("Labels, boxes and arrows that show during the shot."),
}


def _parse_shot(table: Mapping[Any, Any]) -> Shot:
    given = parsed_table(table, _SHOT_KEYS, "a shot")
    if given.get("to") in _EVENTS:
        given["event"] = given.pop("to")
    shot = Shot(**given)
    if shot.step and shot.is_pause:
        raise InputError("step needs a generation to go to; add to", "step")
    if shot.on and shot.view:
        raise InputError("give on or view, not both", "on")
    if shot.cut and shot.aim is None:
        raise InputError("cut needs a view to cut to, or on", "cut")
    return shot


parse_shots = table_list("shot", _parse_shot, limits.SHOTS, _SHOT_KEYS)


class Inset(NamedTuple):
    """A closer view of a panel's world, beside it. Its fields are its keys."""

    view: Box | None = None
    on: On | None = None
    cell: int | None = None
    caption: str = ""


_INSET_KEYS: dict[str, Parser[Any]] = {
    "view": values.box.about("[x, y, w, h]: the cells that it shows."),
    "on": parse_on.about("What it shows and follows, named as for a mark."),
    **parsers_of("cell", "caption"),
}


def _parse_inset(table: Mapping[Any, Any]) -> Inset:
    inset = Inset(**parsed_table(table, _INSET_KEYS, "an inset"))
    if inset.on and inset.view:
        raise InputError("give on or view, not both", "on")
    if not (inset.on or inset.view):
        raise InputError("it has no view or on, so there is nothing to show")
    return inset


parse_insets = table_list("inset", _parse_inset, limits.INSETS, _INSET_KEYS)


class Piece(NamedTuple):
    """One of the patterns that a scene puts together, and how it is placed."""

    pattern: Any
    columns: int | None = None
    invert: bool = False
    threshold: Fraction | None = None
    phase: int = 0
    flip: str | None = None
    turn: int = 0
    at: tuple[int, int] | None = None
    when: int = 0
    name: str = ""
    color: Color | None = None
    origin: Origin = Origin()  # of its table


@takes({**values.whole(-360, 360).schema, "multipleOf": 90})
def parse_turn(value: Any) -> int:
    with suppress(ValueError):
        if (degrees := values.whole(-360, 360)(value)) % 90 == 0:
            return degrees % 360
    raise ValueError("90, 180 or 270 degrees")


parse_flip = values.choice(("x", "y"))

# Loading knows all that it may be.
parse_pattern = Parser(lambda source: source, values.STRING).about(
    "A file, a scene, a built-in name, random, empty, text:WORDS, an apgcode or inline RLE."
)

_PIECE_KEYS: dict[str, Parser[Any]] = {
    "pattern": parse_pattern,
    **parsers_of(*names_for(Where.PIECE)),
    "phase": values.whole(0).about("Run it for this many generations first."),
    "flip": parse_flip.about("x swaps left and right, y top and bottom."),
    "turn": parse_turn.about("Clockwise, by 90, 180 or 270."),
    "at": parse_cell.about("[x, y]: where the top-left corner of its bounding box goes."),
    "when": values.whole(0).about("The generation at which it is as described. Default: 0."),
    "name": parse_name.about("What the on of a mark or a shot calls it."),
    "color": values.color.about("The colour of its cells: #rrggbb or a CSS name."),
}


def _parse_piece(table: Mapping[Any, Any]) -> Piece:
    given = parsed_table(table, _PIECE_KEYS, "a piece")
    if "pattern" not in given:
        raise InputError("it has no pattern")
    return Piece(**given)


parse_pieces = table_list("place", _parse_piece, limits.PIECES, _PIECE_KEYS, ["pattern"])


class Scene(NamedTuple):
    """One animation as the user asked for it, from whichever door it came."""

    world: options.WorldOptions
    time: options.TimeOptions
    camera: options.CameraOptions
    look: options.LookOptions
    figure: options.FigureOptions
    terminal: options.TerminalOptions
    outputs: options.OutputOptions
    place: tuple[Piece, ...] = ()
    shot: tuple[Shot, ...] = ()
    mark: tuple[Mark, ...] = ()
    inset: tuple[Inset, ...] = ()
    origin: Origin = Origin()  # of a panel's table
    origins: Mapping[str, Origin] = {}  # of each key that is set
    given: frozenset[str] = frozenset()  # the keys that were named for this very job
    written: frozenset[str] = frozenset()  # those, and the keys of its scene files

    def blamed(self) -> AbstractContextManager[None]:
        """Return a context whose errors are traced to where their keys were written."""
        return blaming(self.origin, self.origins)

    @property
    def captions(self) -> tuple[str, ...]:
        """Every caption that shows at some time."""
        usual = self.look.caption
        own = (usual if shot.caption is None else shot.caption for shot in self.shot)
        return tuple(dict.fromkeys(own)) or (usual,)

    @property
    def has_titles(self) -> bool:
        return bool(self.figure.title) or any(shot.title for shot in self.shot)

    def marks_by_keys(self) -> Iterator[tuple[Keys, Mark]]:
        for index, mark in enumerate(self.mark):
            yield ("mark", index), mark
        for number, shot in enumerate(self.shot):
            for index, mark in enumerate(shot.mark):
                yield ("shot", number, "mark", index), mark

    @property
    def all_marks(self) -> tuple[Mark, ...]:
        return tuple(mark for _, mark in self.marks_by_keys())

    @property
    def has_tints(self) -> bool:
        return bool(self.look.envelope) or any(mark.is_tint for mark in self.all_marks)

    @property
    def has_envelopes(self) -> bool:
        return bool(self.look.envelope) or any(mark.style == "envelope" for mark in self.all_marks)

    @property
    def has_envelopes_to_the_end(self) -> bool:
        """Whether their span is `all`, and so depends on where the animation ends."""
        return self.has_envelopes and self.look.envelope in (None, "all")

    @property
    def asks_for_status(self) -> bool:
        """Whether there is a status line even where none is usual. Names need its legend."""
        needs_legend = bool(self.look.state_names) and not self.figure.chart
        return needs_legend if self.look.status is None else self.look.status

    @property
    def has_empty_caption(self) -> bool:
        """Whether it is set to nothing, which puts aside the captions that golrec would choose."""
        return "caption" in self.origins and not self.look.caption

    @property
    def aims(self) -> list[View]:
        """Where the shots send the camera."""
        return [shot.aim for shot in self.shot if shot.aim]

    @property
    def targets(self) -> dict[On, Keys]:
        """All that a mark, a shot or an inset is on, with the keys of a table that says so."""
        marks = {mark.on: keys for keys, mark in self.marks_by_keys() if mark.on}
        shots = {shot.on: ("shot", number) for number, shot in enumerate(self.shot) if shot.on}
        insets = {each.on: ("inset", n) for n, each in enumerate(self.inset) if each.on}
        return {**marks, **shots, **insets}

    def changed_options(self) -> dict[str, Any]:
        """Return the value of each option that differs from its default."""
        chosen = {name: getattr(getattr(self, row.group), name) for name, row in OPTIONS.items()}
        return {name: value for name, value in chosen.items() if value != OPTIONS[name].default}
