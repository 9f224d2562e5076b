"""What goes to stderr (messages) and to stdout (only what was asked for)."""

import io
import os
import sys
from typing import TextIO

from golrec.util.text import plain


def prepare_streams() -> None:
    """Fills the place of a closed stream, or the next file opened would take it.

    Messages may go nowhere, but an answer must fail, so stdout's stand-in cannot be written to.
    """
    for name, access in (("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY)):
        if getattr(sys, name) is None:
            stand_in = os.open(os.devnull, access)  # gets the lowest free number: the stream's
            os.set_inheritable(stand_in, True)
            if name != "stdin":
                setattr(sys, name, os.fdopen(stand_in, "w", encoding="utf-8", closefd=False))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(message: str) -> None:
    try:
        print("\n".join(map(plain, message.split("\n"))), file=sys.stderr, flush=True)
    except OSError:  # the terminal or the reader is gone
        silence(sys.stderr)


def answer(text: str) -> None:
    print(text, flush=True)


def silence(stream: TextIO) -> None:
    """Or Python would fail again, and loudly, on flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
