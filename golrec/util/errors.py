"""The errors and warnings that a user can act on."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from golrec.util import assigning
from golrec.util.origins import Keys, Origin


class GolrecError(Exception):
    """The base of every error that the user can mend.

    Whoever raises it gives the `keys` at fault, if any. Whoever knows where those were written
    gives it an `origin`, with `blaming`.
    """

    def __init__(self, cause: str, *keys: str | int, line: int = 0) -> None:
        """`line` is one that the cause itself names, in a file that is not sound TOML."""
        super().__init__(cause)
        self.cause, self.line = cause, line
        self.keys: Keys = keys
        self.origin: Origin | None = None

    def __str__(self) -> str:
        place = str(self.origin or Origin(keys=self.keys))
        return f"{place}: {self.cause}" if place else self.cause

    def __reduce__(self) -> tuple[object, ...]:
        # For a process pool. The arguments of a subclass are not those that it gives to this one.
        return type(self).__new__, (type(self), self.cause), vars(self)


class InputError(GolrecError):
    """A pattern, option or path is wrong (exit status 2)."""


class JobError(GolrecError):
    """The input was sound but the job could not be done (exit status 1)."""


class WorldTooLargeError(JobError):
    """The pattern outgrew --max-world."""

    def __init__(self, limit: int, generation: int, on_board: bool = False) -> None:
        smaller = "use a smaller --size" if on_board else "bound the world with --edges wrap"
        sooner = ", run fewer generations," if generation else ""
        super().__init__(
            f"at generation {generation:,} the pattern is active over more than {limit:,} cells, "
            f"the limit of the world's size; raise it with --max-world{sooner} or {smaller}",
            "max_world",
        )


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Say that the block's errors concern what is written under these keys."""
    try:
        yield
    except GolrecError as error:
        error.keys = keys + error.keys
        raise


@contextmanager
def blaming(origin: Origin, by_key: Mapping[str, Origin] | None = None) -> Iterator[None]:
    """Give the block's errors their origin: that of their first key, or else one within this."""
    try:
        yield
    except GolrecError as error:
        if error.origin is None:
            if by_key and error.keys and error.keys[0] in by_key:
                error.origin = by_key[str(error.keys[0])].at(*error.keys[1:])
            else:
                error.origin = origin.at(*error.keys)
        raise


@contextmanager
def error_context(subject: str) -> Iterator[None]:
    """Put a subject before the cause of any InputError in the block that has no origin yet."""
    try:
        yield
    except InputError as error:
        if subject and error.origin is None:
            error.cause = f"{subject}: {error.cause}"
        raise


class GolrecWarning(UserWarning):
    """Something that the user should know, though the job goes on."""


_subject: ContextVar[str] = ContextVar("subject", default="")


def warn(message: str) -> None:
    warnings.warn(_subject.get() + message, GolrecWarning, stacklevel=2)


def speaking_of(subject: str) -> AbstractContextManager[None]:
    """Put the subject, if there is one, before every note of the block."""
    return assigning(_subject, subject and f"{subject}: ")


@contextmanager
def collecting_notes(notes: list[str]) -> Iterator[list[str]]:
    """Add the notes of any thread to a list, each once. No warning is printed meanwhile."""

    def collect(message: Warning | str, *_: object, **__: object) -> None:
        if isinstance(message, GolrecWarning) and str(message) not in notes:
            notes.append(str(message))

    with warnings.catch_warnings(action="always", category=GolrecWarning):
        warnings.showwarning = collect
        yield notes


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a clause that names the nearest known word, or nothing."""
    meant = nearest(word, known)
    return f"; did you mean {meant}?" if meant else ""


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Return the known word that is nearest by meaning, or else by spelling, if any is near."""
    from difflib import get_close_matches

    from golrec.util.synonyms import meanings_of

    by_key = {_bare(each): each for each in known}
    key = _bare(word)
    meant = [each for each in (key, *meanings_of(key)) if each in by_key]
    matches = meant or get_close_matches(key, by_key, n=1, cutoff=0.7)
    return by_key[matches[0]] if matches else None


def _bare(word: str) -> str:
    """Return what a flag, a key and an argument in Python have in common."""
    return word.lower().replace("_", "-").lstrip("-")
