"""The stretches of a scene, as the user writes them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from golrec.scene.marks import Mark, parse_marks
from golrec.scene.options import SPECS
from golrec.util import limits, values
from golrec.util.errors import InputError
from golrec.util.geometry import Box
from golrec.util.values import parsed_table, table_list


class Shot(NamedTuple):
    to: int | None = None
    seconds: Fraction | None = None
    step: int | None = None
    view: str | Box | None = None
    cut: bool = False
    caption: str | None = None
    mark: tuple[Mark, ...] = ()


class Script(NamedTuple):
    """What a scene says and points at, and when."""

    caption: str = ""
    marks: tuple[Mark, ...] = ()
    shots: tuple[Shot, ...] = ()

    @property
    def captions(self) -> tuple[str, ...]:
        own = (self.caption if shot.caption is None else shot.caption for shot in self.shots)
        return tuple(dict.fromkeys(own)) or (self.caption,)

    @property
    def all_marks(self) -> tuple[Mark, ...]:
        return (*self.marks, *(mark for shot in self.shots for mark in shot.mark))


_KEYS = {
    "to": values.whole(0),
    "seconds": values.number("0.001", 3600),
    **{name: SPECS[name].parse for name in ("step", "view", "caption")},
    "cut": values.flag,
    "mark": parse_marks,
}


def _parse_shot(table: Mapping[Any, Any]) -> Shot:
    shot = Shot(**parsed_table(table, _KEYS, "a shot"))
    if shot.step and shot.to is None:
        raise InputError("step needs a generation to go to; add to")
    if shot.cut and shot.view is None:
        raise InputError("cut needs a view to cut to")
    return shot


parse_shots = table_list("shot", _parse_shot, limits.SHOTS)
