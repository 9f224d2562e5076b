"""Timing whole processes, side by side."""

import fcntl
import os
import pty
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PYTHON, GOLREC = sys.executable, Path(sys.executable).with_name("golrec")
# golrec as it is where no compiler worked.
WITHOUT_C = [
    PYTHON,
    "-c",
    "import sys; sys.modules['golrec.native._speedups'] = None\n"
    "import golrec.cli as cli; cli.main()",
]
STATED = set()


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def row(work, ours, peer, ratio):
    print(f"| {work} | {ours} | {peer} | {ratio:.2f} |", flush=True)


def stated(measure):
    """A measure's figures the first time, and after that a pointer to them."""
    is_new = measure not in STATED
    STATED.add(measure)
    return measure if is_new else "as above"


def timed_row(work, ours, name, peer):
    row(work, stated(ours), f"{name}: {stated(peer)}", ours.seconds / peer.seconds)


def once(*commands, status=0):
    """Commands one after another: their total time, and the peak memory of the largest process."""
    seconds = kilobytes = 0
    for command in commands:
        with tempfile.NamedTemporaryFile("r") as peak:
            # GNU time starts it afresh; a child of this process would inherit its peak.
            timed = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
            began = time.perf_counter()
            done = subprocess.run(timed, capture_output=True, text=True)
            seconds += time.perf_counter() - began
            assert done.returncode == status, (command, done.stderr)
            kilobytes = max(kilobytes, int(peak.read().split()[-1]))
    return Measure(seconds, kilobytes / 1000, done.stdout)


def without_c(command):
    return [*WITHOUT_C, *command[1:]]


def race(runs, *entrants):
    """Medians for each entrant, a list of commands. They take turns, after one warm-up each."""
    rounds = [[once(*commands) for commands in entrants] for _ in range(runs + 1)][1:]
    return [
        Measure(
            statistics.median(each.seconds for each in column),
            statistics.median(each.megabytes for each in column),
            column[-1].output,
        )
        for column in zip(*rounds, strict=True)
    ]


def in_terminal(command):
    """The seconds that a command reports in a 200x50 pty, and the bytes that it wrote there."""
    near, far = pty.openpty()
    fcntl.ioctl(near, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    env = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    process = subprocess.Popen([*map(str, command), "seconds"], stdin=far, stdout=far, env=env)
    os.close(far)
    written = 0
    try:
        while data := os.read(near, 1 << 16):
            written += len(data)
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(near)
    assert process.wait() == 0
    return float(Path("seconds").read_text()), written
