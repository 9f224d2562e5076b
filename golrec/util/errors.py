"""The errors and warnings that a user can act on."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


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


def warn(message: str) -> None:
    warnings.warn(message, GolrecWarning, stacklevel=2)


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
