"""Arguments in, messages out."""

import errno
import gc
import os
import signal
import sys
import warnings
from functools import cache

from golrec.cli import messages
from golrec.util.errors import GolrecError, GolrecWarning, InputError
from golrec.util.files import is_closed_pipe, reason, silence


def main() -> None:
    # golrec does no linear algebra, and starting OpenBLAS's threads slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and HashLife make many objects and no cycles, so collecting often is wasted time.
    gc.set_threshold(200_000)
    messages.prepare_streams()
    try:
        sys.exit(_run())
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # which spares the last collection, at exit


def _run() -> int:
    from golrec.cli.commands import run_command_line

    warnings.simplefilter("always", GolrecWarning)
    say_once = cache(messages.say)
    warnings.showwarning = lambda message, *_, **__: say_once(f"note: {message}")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            # An exception, or Python would die without removing its drafts.
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        run_command_line(sys.argv[1:])
    except SystemExit as ending:
        # typer and rich answer a closed pipe with an exit status of their own.
        if isinstance(ending.__context__, BrokenPipeError):
            return _stream_failed(ending.__context__)
        raise
    except GolrecError as error:
        messages.say(f"error: {error}")
        silence(sys.stdout)  # it may be what failed
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        messages.say("error: out of memory; try a smaller --view, --size or --max-world")
    except OSError as error:
        return _stream_failed(error)
    return 1


def _stream_failed(error: OSError) -> int:
    """Say why, unless a pipe's reader has merely had enough, and return the exit status."""
    if usage_status := getattr(error.__context__, "exit_code", 0):
        status = int(usage_status)  # it was a usage error that could not be shown
    elif is_closed_pipe(error):
        status = 0
    else:
        closed = error.errno == errno.EBADF and sys.__stdout__ is None
        cause = "standard output is closed" if closed else reason(error)
        messages.say(f"error: {error.filename or 'cannot write'}: {cause}")
        status = 1
    silence(sys.stdout)
    silence(sys.stderr)
    return status
