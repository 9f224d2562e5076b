"""What a terminal sends, as keys and mouse events."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Mouse(NamedTuple):
    action: str  # press, drag, release, wheel-up or wheel-down
    column: int
    row: int


Event = str | Mouse

_TOKEN = re.compile(r"\x1b\[M...|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[M.{0,2}|\[[0-?]*|O)?\Z", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_NAMED = {"\x1b": "escape", "\r": "enter", "\n": "enter", "\x7f": "backspace", "\b": "backspace"}
_WINDOWS_KEYS = {"H": "A", "P": "B", "M": "C", "K": "D", "G": "H", "O": "F", "I": "5~", "Q": "6~"}


def from_windows(read_character: Callable[[], str]) -> str:
    """One key of a Windows console, as a terminal would send it. Some come as two characters."""
    character = read_character()
    if character not in ("\0", "\xe0"):
        return character
    ending = _WINDOWS_KEYS.get(read_character())
    return f"\x1b[{ending}" if ending else ""


def may_continue(text: str) -> bool:
    """Whether `text` ends in what could be the start of an escape sequence."""
    return bool(_UNFINISHED.search(text))


def parse(text: str) -> list[Event]:
    return [event for token in _TOKEN.findall(text) if (event := _event(token))]


def _event(token: str) -> Event | None:
    if len(token) == 1:
        return _NAMED.get(token, token)
    if report := re.fullmatch(r"\x1b\[<(\d{1,4});(\d{1,5});(\d{1,5})([Mm])", token):
        return _mouse(int(report[1]), int(report[2]), int(report[3]), report[4] == "m")
    if len(token) == 6 and token[2] == "M":  # from a terminal that knows only the old report
        button, column, row = (ord(character) - 32 for character in token[3:])
        return _mouse(0 if button == 3 else button, column, row, button == 3)
    return _ARROWS.get(token[-1])


def _mouse(button: int, column: int, row: int, released: bool) -> Mouse | None:
    actions = {0: "release" if released else "press", 32: "drag", 64: "wheel-up", 65: "wheel-down"}
    action = actions.get(button & ~0b11100)  # whatever Shift, Alt or Ctrl is held
    return Mouse(action, column - 1, row - 1) if action else None
