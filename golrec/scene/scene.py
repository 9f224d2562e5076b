"""One animation as the user asked for it: its options, pieces and shots, checked."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from golrec.scene.marks import Mark, On, parse_cell, parse_marks, parse_name, parse_on
from golrec.scene.options import (
    GROUPS,
    PACE,
    SPECS,
    SWITCHES,
    CameraOptions,
    FigureOptions,
    LookOptions,
    OutputOptions,
    TerminalOptions,
    TimeOptions,
    WorldOptions,
    flag_of,
    names_in,
)
from golrec.util import limits, values
from golrec.util.errors import InputError, did_you_mean
from golrec.util.geometry import Box
from golrec.util.text import excerpt
from golrec.util.values import Color, Parser, parsed_table, table_list, takes, unknown_key

View = str | Box | On
_EVENTS = ("contact", "settled")

_SET_BY_SHOTS = ("ticks", "duration", "direction")
_NOT_IN_A_STRIP = ("shot", "start", "loop", "time", "title", *_SET_BY_SHOTS)
_EXCLUSIVE = (
    PACE,
    ("cell", "width"),
    ("cell", "height"),
    *(("strip", name) for name in _NOT_IN_A_STRIP),
)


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


@takes(values.whole(0).schema, values.words_schema(_EVENTS))
def _parse_to(value: Any) -> int | str:
    if isinstance(value, str) and value.lower() in _EVENTS:
        return value.lower()
    with suppress(ValueError):
        return values.whole(0)(value)
    hint = did_you_mean(value, _EVENTS) if isinstance(value, str) else ""
    raise ValueError(f'a whole number from 0 to 10^30, "contact" or "settled"{hint}')


def _options(*names: str) -> dict[str, Parser[Any]]:
    return {name: SPECS[name].parse.about(SPECS[name].help) for name in names}


_SHOT_KEYS: dict[str, Parser[Any]] = {
    "to": _parse_to.about('A generation, "contact" or "settled". Default: time stands still.'),
    "on": parse_on.about("What the camera glides to and follows, named as for a mark."),
    "seconds": values.number("0.001", 3600).about("How long the shot lasts."),
    **_options("step", "view", "caption"),
    "title": SPECS["title"].parse.about("Large words over the dimmed cells."),
    "cut": values.flag.about("Go to the view at once."),
    "mark": parse_marks.about("Labels, boxes and arrows that show during the shot."),
}


def _parse_shot(table: Mapping[Any, Any]) -> Shot:
    given = parsed_table(table, _SHOT_KEYS, "a shot")
    if given.get("to") in _EVENTS:
        given["event"] = given.pop("to")
    shot = Shot(**given)
    if shot.step and shot.is_pause:
        raise InputError("step needs a generation to go to; add to")
    if shot.on and shot.view:
        raise InputError("give on or view, not both")
    if shot.cut and shot.aim is None:
        raise InputError("cut needs a view to cut to, or on")
    return shot


parse_shots = table_list("shot", _parse_shot, limits.SHOTS, _SHOT_KEYS)


class Piece(NamedTuple):
    """One of the patterns that a scene puts together, and how it is placed."""

    pattern: Any
    columns: int | None = None
    invert: bool = False
    phase: int = 0
    flip: str | None = None
    turn: int = 0
    at: tuple[int, int] | None = None
    when: int = 0
    name: str = ""
    color: Color | None = None
    folder: Path = Path()  # where a relative `pattern` starts from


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
    **_options("columns", "invert"),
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
    return Piece(**{**given, "pattern": table["pattern"]})


parse_pieces = table_list("place", _parse_piece, limits.PIECES, _PIECE_KEYS, ["pattern"])


PANEL_KEYS = ("pattern", "place", "mark", "start", "view", "margin", *names_in("World", "Look"))


def _parse_panel(table: Mapping[Any, Any]) -> dict[str, Any]:
    """Return a panel's settings, checked. They are parsed later, together with the figure's."""
    settings: dict[str, Any] = {}
    for key, value in table.items():
        name, value = setting_named(str(key), value)
        if name in KEYS and name not in PANEL_KEYS:
            raise InputError(f"{key} belongs to the whole figure, and cannot be set for a panel")
        if name not in PANEL_KEYS:
            raise unknown_key(key, PANEL_KEYS, "a panel")
        if name in settings:
            raise InputError(f"{key} is given twice")
        settings |= {} if value is None else {name: value}
    parse_scene({name: value for name, value in settings.items() if name != "pattern"})
    return settings


def panel_table(text: str) -> dict[str, Any]:
    """Return what `--panel KEY=VALUE` says, as a [[panel]] table would."""
    key, equals, value = (part.strip() for part in text.partition("="))
    key = key.removeprefix("--")
    if not (key and equals):
        raise InputError(f"--panel is {excerpt(text)}, but must be KEY=VALUE, such as rule=Life")
    spec = SPECS.get(key.replace("-", "_").removeprefix("no_"))
    is_flag = spec and not spec.metavar
    return {key: {"true": True, "false": False}.get(value.lower(), value) if is_flag else value}


def setting_named(key: str, value: Any) -> tuple[str, Any]:
    """Return a key as Python spells it, and its value. `no-grid = true` is `grid = false`."""
    name = key.replace("-", "_")
    if name.startswith("no_") and name[3:] in SWITCHES and isinstance(value, bool):
        return name[3:], not value
    return name, value


_LISTS: dict[str, Parser[Any]] = {
    "place": parse_pieces.about("Patterns that are put together."),
    "shot": parse_shots.about("Stretches of the animation, one after another."),
    "mark": parse_marks.about("Labels, boxes and arrows that show throughout."),
    # The schema adds its keys, which are spelled as a scene's are.
    "panel": table_list("panel", _parse_panel, limits.PANELS, {}).about("Worlds side by side."),
}
KEYS = {**_options(*SPECS), **_LISTS}


class Scene(NamedTuple):
    """One animation as the user asked for it, from whichever door it came."""

    world: WorldOptions
    time: TimeOptions
    camera: CameraOptions
    look: LookOptions
    figure: FigureOptions
    terminal: TerminalOptions
    outputs: OutputOptions
    place: tuple[Piece, ...] = ()
    shot: tuple[Shot, ...] = ()
    mark: tuple[Mark, ...] = ()
    panel: tuple[Mapping[str, Any], ...] = ()
    given: frozenset[str] = frozenset()  # keys named for this job

    @property
    def captions(self) -> tuple[str, ...]:
        """Every caption that shows at some time."""
        usual = self.look.caption
        own = (usual if shot.caption is None else shot.caption for shot in self.shot)
        return tuple(dict.fromkeys(own)) or (usual,)

    @property
    def is_paced_by_shots(self) -> bool:
        return bool(self.shot) and all(shot.seconds or shot.is_pause for shot in self.shot)

    @property
    def has_titles(self) -> bool:
        return bool(self.figure.title) or any(shot.title for shot in self.shot)

    @property
    def all_marks(self) -> tuple[Mark, ...]:
        return (*self.mark, *(mark for shot in self.shot for mark in shot.mark))

    @property
    def aims(self) -> list[View]:
        """Where the shots send the camera."""
        return [shot.aim for shot in self.shot if shot.aim]

    @property
    def targets(self) -> dict[On, str]:
        """Every target that a mark or a shot is on, with where it is first written."""
        pointers: dict[str, Mark | Shot] = {f"mark {n}": m for n, m in enumerate(self.mark, 1)}
        for number, shot in enumerate(self.shot, 1):
            pointers[f"shot {number}"] = shot
            pointers |= {f"shot {number}: mark {n}": m for n, m in enumerate(shot.mark, 1)}
        return {each.on: place for place, each in reversed(pointers.items()) if each.on}

    def settings(self) -> dict[str, Any]:
        """Return the value of each key that differs from its default."""
        options = {
            name: getattr(getattr(self, spec.group.lower()), name) for name, spec in SPECS.items()
        }
        changed = {name: value for name, value in options.items() if value != SPECS[name].default}
        return changed | {name: getattr(self, name) for name in _LISTS if getattr(self, name)}


def check_keys(given: Mapping[str, Any], allowed: Collection[str]) -> None:
    for name in given:
        if name not in allowed:
            raise InputError(f"{excerpt(name)} is not an option here{did_you_mean(name, allowed)}")


def overruled(weaker: Mapping[str, Any], stronger: Mapping[str, Any]) -> dict[str, Any]:
    """Return both sets of keys as one. A stronger key also puts aside those that it excludes."""
    named = {name: value for name, value in stronger.items() if value is not None}
    pairs = (each for pair in _EXCLUSIVE for each in (pair, pair[::-1]))
    rivals = {b for a, b in pairs if named.get(a, False) is not False}
    rivals.update(_SET_BY_SHOTS if named.get("shot") else ())
    rivals.update(
        ("edges", "size") if isinstance(rule := named.get("rule"), str) and ":" in rule else ()
    )
    return {name: value for name, value in weaker.items() if name not in rivals} | named


def parse_scene(given: Mapping[str, Any]) -> Scene:
    """Return a checked scene, from a command line's text or from Python's and TOML's types."""
    check_keys(given, KEYS)
    parsed = {
        name: values.parsed(name, value, _LISTS[name])
        if name in _LISTS
        else values.parsed(flag_of(name), value, SPECS[name].parse)
        for name, value in given.items()
        if value is not None
    }
    _check_together(parsed)
    named = frozenset(parsed)
    if parsed.get("counts") or (parsed.get("fates") and parsed.get("colors") == "none"):
        parsed.setdefault("glyphs", "block")  # which has room for a character in each cell
    groups = {
        group.lower(): options(**{name: parsed[name] for name in names_in(group) if name in parsed})
        for group, options in GROUPS.items()
    }
    scene = Scene(**groups, **{name: parsed.get(name, ()) for name in _LISTS}, given=named)
    colors = {mark.color for mark in scene.all_marks}
    limits.check(len(colors), limits.MARK_COLORS, "colours of marks")
    return scene


def _check_together(parsed: Mapping[str, Any]) -> None:
    for first, second in _EXCLUSIVE:
        if all(parsed.get(name, False) is not False for name in (first, second)):
            other = "shots" if second == "shot" else flag_of(second)
            advice = "; a strip takes a --caption" * ((first, second) == ("strip", "title"))
            raise InputError(f"give {flag_of(first)} or {other}, not both{advice}")
    for name in ("hold", "hold_first"):
        if parsed.get("loop") and parsed.get(name):
            hold = flag_of(name)
            raise InputError(f"{hold} would make the loop stutter; give --loop or {hold}, not both")
    for name in _SET_BY_SHOTS:
        if parsed.get("shot") and name in parsed:
            raise InputError(f"{name} cannot be given beside shots, whose to and seconds set it")
