"""Arguments in, messages out."""

import gc
import os
import signal
import sys
import warnings
from types import FrameType

from golrec.util.errors import GolrecError, GolrecWarning, InputError


def main() -> None:
    # golrec does no linear algebra, and starting OpenBLAS's threads slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and HashLife make many objects and no cycles, so collecting often is wasted time.
    gc.set_threshold(200_000)
    # Freeing one large block, never touched, stops glibc from giving the memory of each frame
    # back to the system only to ask for it again.
    bytes(30 << 20)
    try:
        sys.exit(_run())
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # which spares the last collection, at exit


def _run() -> int:
    from golrec.cli import messages
    from golrec.cli.commands import app

    messages.survive_any_encoding()
    warnings.simplefilter("always", GolrecWarning)
    warnings.showwarning = lambda message, *_, **__: messages.say(f"note: {message}")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _exit_cleanly)
    try:
        app(prog_name="golrec")
    except GolrecError as error:
        messages.say(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        messages.say("error: out of memory; try a smaller --view, --size or --max-world")
    except OSError as error:
        messages.say(f"error: {error.filename or 'cannot write'}: {error.strerror or error}")
        messages.silence_stdout()
    return 1


def _exit_cleanly(number: int, _frame: FrameType | None) -> None:
    """Python would otherwise die without removing its drafts."""
    sys.exit(128 + number)
