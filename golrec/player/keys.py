"""What a terminal sends, as keys, mouse events and pastes. Its answers to queries are dropped."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from golrec.util import limits
from golrec.util.text import plain


class Mouse(NamedTuple):
    """Something that the mouse has done."""

    action: str  # press, drag, release, move, wheel-up or wheel-down
    column: int
    row: int


class Paste(NamedTuple):
    """Text that has been pasted."""

    text: str  # its lines end in \n
    too_large: bool = False  # past the limit of a file; `text` is then empty


Event = str | Mouse | Paste

STATUS_QUERY, _STATUS_ANSWER = "\x1b[5n", "\x1b[0n"
_PASTE_BEGIN, _PASTE_END = "\x1b[200~", "\x1b[201~"
_CSI = r"\x1b\[[0-?]*[ -/]*"
_STRING = r"\x1b[P\]_^X][^\x1b\a]*"  # DCS, OSC, APC, PM or SOS, without its end
_TOKEN = re.compile(rf"\x1b\[M...|{_CSI}[@-~]|\x1bO[A-Z]|{_STRING}(?:\x1b\\|\a)|.", re.DOTALL)
_UNFINISHED = re.compile(rf"(?:\x1b\[M.{{0,2}}|{_CSI}|\x1bO?|{_STRING}\x1b?)\Z", re.DOTALL)
_NEVER_TYPED = re.compile(r"\x1b(?:\[20|\[[?>]\d|P[>!$+\d]|\]\d|_G)")  # a paste, or an answer
_ARROW = re.compile(r"\x1b(?:O|\[[0-9;]*)([A-D])")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_NAMED = {"\x1b": "escape", "\r": "enter", "\n": "enter", "\x7f": "backspace", "\b": "backspace"}
_MOUSE_ACTIONS = {32: "drag", 35: "move", 64: "wheel-up", 65: "wheel-down"}
_OLD_RELEASE, _SHIFT_ALT_CTRL = 3, 0b11100  # in a button's number
_WINDOWS_KEYS = {"H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}

# Seconds of silence after which an unfinished sequence is given up.
KEY_PATIENCE = 0.03  # it could be Esc, alone or before another key
ANSWER_PATIENCE = 1.0  # nobody typed it, and a slow line may yet bring the rest
_LONGEST_KEPT = 1024  # characters of an unfinished answer, which may be a whole clipboard


class Parser:
    """The reader of a terminal's text, which takes it in pieces, wherever they are cut."""

    def __init__(self) -> None:
        self.status_answers = 0
        self._rest = self._given_up = ""
        self._paste: io.StringIO | None = None
        self._paste_bytes = 0

    @property
    def patience(self) -> float:
        """How long to wait for the rest of what has begun; 0 if nothing has."""
        if self._paste or len(self._rest) > 2 or self._rest == "\x1b[":
            return ANSWER_PATIENCE
        return KEY_PATIENCE if self._rest else 0

    def feed(self, text: str) -> list[Event]:
        if _NEVER_TYPED.match(self._given_up + text):  # the rest has come after all
            text = self._given_up + text
        text, self._rest, self._given_up = self._rest + text, "", ""
        events: list[Event] = []
        at = 0
        while at < len(text):
            if self._paste:
                at = self._add_to_paste(self._paste, text, at, events)
            elif _UNFINISHED.match(text, at):
                self._rest = text[at:]
                if len(self._rest) > _LONGEST_KEPT:  # its last character may begin its end
                    self._rest = self._rest[: _LONGEST_KEPT - 1] + self._rest[-1]
                break
            elif token := _TOKEN.match(text, at):
                at = token.end()
                if token[0] == _STATUS_ANSWER:
                    self.status_answers += 1
                elif token[0] == _PASTE_BEGIN:
                    self._paste, self._paste_bytes = io.StringIO(), 0
                elif event := _event(token[0]):
                    events.append(event)
        return events

    def _add_to_paste(self, paste: io.StringIO, text: str, at: int, events: list[Event]) -> int:
        """Return where the text after the paste begins."""
        end = text.find(_PASTE_END, at)
        piece = text[at:end] if end >= 0 else text[at : -len(_PASTE_END)]
        self._paste_bytes += len(piece.encode())
        too_large = self._paste_bytes > limits.FILE_BYTES
        if not too_large:
            paste.write(piece)
        if end < 0:
            self._rest = text[at + len(piece) :]  # the end's first half may be in it
            return len(text)
        pasted = "" if too_large else re.sub("\r\n?", "\n", paste.getvalue())
        events.append(Paste(pasted, too_large))
        self._paste = None
        return end + len(_PASTE_END)

    def give_up(self) -> list[Event]:
        """Return what has begun as keys, since nothing more came. A paste stays open."""
        if self._paste or not self._rest:
            return []
        self._given_up, self._rest = self._rest, ""
        typed = self._given_up if len(self._given_up) <= 2 else ""
        if not _PASTE_BEGIN.startswith(self._given_up):
            self._given_up = typed  # an answer that never ends must not swallow keys
        return [_NAMED.get(character, character) for character in typed]


def from_windows(read_character: Callable[[], str]) -> str:
    """Return one key of a Windows console, as a terminal would send it.

    Some come as two characters.
    """
    character = read_character()
    return _WINDOWS_KEYS.get(read_character(), "") if character in ("\0", "\xe0") else character


def _event(token: str) -> Event | None:
    if len(token) == 1:
        return _NAMED.get(token, token)
    if report := re.fullmatch(r"\x1b\[<(\d{1,4});(\d{1,5});(\d{1,5})([Mm])", token):
        return _mouse(int(report[1]), int(report[2]), int(report[3]), report[4] == "m")
    if token.startswith("\x1b[M"):  # from a terminal that knows only the old report
        button, column, row = (ord(character) - ord(" ") for character in token[3:])
        released = button == _OLD_RELEASE
        return _mouse(0 if released else button, column, row, released)
    arrow = _ARROW.fullmatch(token)
    return _ARROWS[arrow[1]] if arrow else None


def _mouse(button: int, column: int, row: int, released: bool) -> Mouse | None:
    actions = {0: "release" if released else "press", **_MOUSE_ACTIONS}
    action = actions.get(button & ~_SHIFT_ALT_CTRL)
    return Mouse(action, column - 1, row - 1) if action else None


_LONGEST_ANSWER = 1000  # characters; no name or number is longer, but a stray paste may be


@dataclass
class Prompt:
    """A question at the foot of the screen, and the answer as it is typed."""

    question: str
    accept: Callable[[str], None]
    one_key: bool = False
    complete: Callable[[str], list[str]] | None = None
    typed: str = ""

    @property
    def matches(self) -> list[str]:
        """What the typed text may be short for, the best first."""
        return self.complete(self.typed) if self.complete else []

    @property
    def answer(self) -> str:
        return self.matches[0] if self.typed.strip() and self.matches else self.typed

    def press(self, key: str) -> None:
        if key == "backspace":
            self.typed = self.typed[:-1]
        elif key == "\t" and self.matches:
            self.typed = self.matches[0]
        elif len(key) == 1 and key.isprintable():
            self.typed += key

    def paste(self, text: str) -> None:
        """Add text to the answer. The end of a line is not taken for Enter."""
        limits.check(len(self.typed) + len(text), _LONGEST_ANSWER, "characters in an answer")
        self.typed += plain(text.strip("\n"))
