"""The errors and warnings that a user can act on."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class GolrecError(Exception):
    """The base of every error that the user can mend."""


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
            f"the limit of the world's size; raise it with --max-world{sooner} or {smaller}"
        )


class GolrecWarning(UserWarning):
    """Something that the user should know, though the job goes on."""


_subject: ContextVar[str] = ContextVar("subject", default="")


def warn(message: str) -> None:
    warnings.warn(_subject.get() + message, GolrecWarning, stacklevel=2)


@contextmanager
def collecting_notes(notes: list[str]) -> Iterator[list[str]]:
    """Add the notes of any thread to a list, each once. No warning is printed meanwhile."""

    def collect(message: Warning | str, *_: object, **__: object) -> None:
        if isinstance(message, GolrecWarning) and str(message) not in notes:
            notes.append(str(message))

    with warnings.catch_warnings(action="always", category=GolrecWarning):
        warnings.showwarning = collect
        yield notes


@contextmanager
def speaking_of(subject: str) -> Iterator[None]:
    """Put the subject, if there is one, before every note and error of the block."""
    token = _subject.set(subject and f"{subject}: ")
    try:
        with error_context(subject):
            yield
    except JobError as error:
        raise (JobError(f"{subject}: {error}") if subject else error) from None
    finally:
        _subject.reset(token)


@contextmanager
def error_context(place: str = "") -> Iterator[None]:
    """Put the place before the message of any InputError in the block."""
    try:
        yield
    except InputError as error:
        raise (InputError(f"{place}: {error}") if place else error) from None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a clause that names the closest known word, or nothing."""
    from difflib import get_close_matches

    matches = get_close_matches(word.lower(), list(known), n=1, cutoff=0.7)
    return f"; did you mean {matches[0]}?" if matches else ""
