"""The `golrec export` command that gives what the player last showed."""

import shlex
from collections.abc import Mapping
from typing import Any

from golrec.player.session import Session
from golrec.scene.options import SPECS, flag_of

# The rest are the terminal's own, or are set below from the state of the session.
_CARRIED_OVER = [
    name
    for name, spec in SPECS.items()
    if spec.group in ("World", "Look") or name in ("step", "fps", "update_rate_ms", "cell", "width")
]
_FOR_SHOTS = ("start", "view", "margin", "hold", "hold_first")


def export_advice(
    source: str, given: Mapping[str, Any], session: Session, room: tuple[int, int]
) -> list[str]:
    """Nothing, if edits or a pipe had a part in it. `room` is the size of a default soup."""
    scene, board = session.scene, session.pattern.board
    settings = {name: given.get(name) for name in _CARRIED_OVER}
    if "seed" in session.pattern.options_used:
        settings["seed"] = scene.world.seed
    if session.pattern.is_soup and ":" not in (scene.world.rule or ""):
        settings["size"] = "{}x{}".format(*(scene.world.size or room))
    if board and board.finite and given.get("edges"):
        settings["size"] = f"{board.width}x{board.height}"
    if session.theme_name != scene.look.theme:
        settings |= {"alive_color": None, "dead_color": None, "theme": session.theme_name}
    if scene.shot:  # they set the view and the length
        settings |= {name: given.get(name) for name in _FOR_SHOTS}
        return ["To export this scene:", _command(source, settings)]
    view = session.viewport.box().intersection(board.box) if board else session.viewport.box()
    bounds = session.history.world.bounds()
    if source == "-" or session.history.edited or not (bounds and bounds.intersection(view).area):
        return []
    settings |= {
        "view": ",".join(map(str, view)),
        "start": session.generation,
        "ticks": 100 * (scene.time.step or 1),
        "cell": given.get("cell") if session.viewport.zoom == 1 else None,
    }
    return ["To export this view:", _command(source, settings)]


def _command(source: str, settings: Mapping[str, Any]) -> str:
    words = ["golrec", "export", source]
    for name, value in settings.items():
        if value is False and name in ("grid", "status"):
            words.append(f"--no-{name}")
        elif value is not None and value is not False:
            words += [flag_of(name)] if value is True else [flag_of(name), str(value)]
    return shlex.join([*words, "--gif", "out.gif"])
