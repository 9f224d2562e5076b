"""A question at the foot of the screen, and the answer as it is typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from golrec.util import limits
from golrec.util.text import plain

_LONGEST_ANSWER = 1000  # characters; no name or number is longer, but a stray paste may be


@dataclass
class Prompt:
    question: str
    accept: Callable[[str], None]
    one_key: bool = False
    choices: Sequence[str] = ()
    typed: str = ""

    @property
    def matches(self) -> list[str]:
        """The choices that hold what was typed, the best first."""
        word = self.typed.strip().lower()
        found = [choice for choice in self.choices if word in choice]
        return sorted(found, key=lambda choice: not choice.startswith(word))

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
        """The end of a line is not taken for Enter."""
        limits.check(len(self.typed) + len(text), _LONGEST_ANSWER, "characters in an answer")
        self.typed += plain(text.strip("\n"))
