"""How many generations are shown, how far apart and how fast."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import count
from math import ceil, gcd, lcm
from typing import NamedTuple

from golrec.analysis.findings import ASH_PERIOD
from golrec.analysis.loops import NoLoopError
from golrec.scene.options import TimeOptions
from golrec.scene.timeline import Segment
from golrec.util.errors import InputError, warn
from golrec.util.geometry import ceil_div

DEFAULT_FPS = Fraction(10)
_STRIP_SAMPLES = 600
_FEWEST_PHASES = 3  # of a loop that is thinned out
_LONGEST_RUN = 28  # seconds, which leaves room for the hold
FASTEST = Fraction(50)
_RATES = (DEFAULT_FPS, Fraction(20), Fraction(25), FASTEST)  # whole centiseconds a frame
_LONGEST_LOOP = 1500  # frames at the fastest rate
_FRAMES_BETWEEN_SEAMS, _LONGEST_WITH_SEAMS = 100, 900  # frames, where only some panels loop
_LONGEST_UNASKED_LOOP = 6000  # frames, where no step divides the period
_LARGEST_LOOP_STEP = 1000
_LOOP_SECONDS = (15, 15, 30)  # the longest that a loop may take at each rate but the fastest


class Timing(NamedTuple):
    """How many generations are shown, how far apart and how fast."""

    ticks: int
    step: int
    fps: Fraction = DEFAULT_FPS
    hold: Fraction = Fraction(0)

    @property
    def frames(self) -> int:
        return ceil_div(self.ticks, self.step)

    @property
    def lap(self) -> int:
        """The generations from the first frame to the one that would follow the last."""
        return self.frames * self.step

    def generations_from(self, start: int) -> range:
        return range(start, start + self.ticks, self.step)


def coprime_step(least: int, period: int = 1) -> int:
    """Return a step at which blinkers, pulsars and oscillators of `period` show every phase."""
    return next(step for step in count(max(least, 1)) if gcd(step, ASH_PERIOD * period) == 1)


def note_if_frozen(step: int, period: int, name: str = "--step") -> None:
    if period > 1 and step % period == 0:
        warn(f"{name} {step} is a multiple of the period, so the picture stands still")


def timing_as_given(time: TimeOptions, period: int = 1) -> Timing | None:
    """Return the timing, if the user has set the length."""
    ticks, step, rate, duration = time.ticks, time.step, time.rate, time.duration
    if duration is None:
        return _timing(time, ticks, step or 1, rate or DEFAULT_FPS) if ticks else None
    if ticks is None:
        rate = rate or DEFAULT_FPS
        return _timing(time, max(1, round(duration * rate)) * (step or 1), step or 1, rate)
    if rate is None:
        step = step or coprime_step(ceil(ticks / (duration * FASTEST)), period)
        return _timing(time, ticks, step, ceil_div(ticks, step) / duration)
    timing = _timing(time, ticks, step or max(1, round(ticks / (duration * rate))), rate)
    if abs(timing.frames - duration * rate) > 1:
        raise InputError(
            f"{ticks:,} ticks at {float(rate):g} frames a second cannot last "
            f"{float(duration):g} s; leave out one of --ticks, --fps and --duration",
            "duration",
        )
    if not step and gcd(timing.step, ASH_PERIOD) > 1:
        warn(
            f"--ticks, --fps and --duration together make the step {timing.step}, which freezes "
            "some oscillators; leave one out for golrec to choose a safe step"
        )
    return timing


def timing_of_shots(shots: Sequence[Segment], time: TimeOptions) -> Timing:
    """Return a timing that stands for all the shots: their span, and the first one's step."""
    first, last = span_of(shot.generations for shot in shots)
    step = next((abs(shot.generations.step) for shot in shots if not shot.is_pause), 1)
    return _timing(time, last - first + 1, step, time.rate or DEFAULT_FPS)


def timing_for_loops(time: TimeOptions, periods: Sequence[int]) -> Timing:
    """Return whole periods of all panels, or of as many as fit, at the pace of the slowest."""
    if time.duration or time.ticks:
        return _timing_for_loop(time, lcm(*periods))
    alone = _timing_for_loop(time, max(periods))
    lap = lcm(alone.step, *periods)
    if time.loop or lap // alone.step <= max(_LONGEST_LOOP, alone.frames):
        return alone._replace(ticks=lap)
    # There will be seams, so the length is what closes most loops. The slowest shows whole.
    fewest = max(alone.frames, _FRAMES_BETWEEN_SEAMS)
    laps = (frames * alone.step for frames in range(fewest, max(fewest, _LONGEST_WITH_SEAMS) + 1))
    return alone._replace(ticks=max(laps, key=lambda lap: sum(lap % p == 0 for p in periods)))


def _timing_for_loop(time: TimeOptions, period: int) -> Timing:
    step = time.step or _loop_step(period)
    lap = lcm(period, step)
    if time.ticks and (timing := timing_as_given(time)):
        if timing.lap % period:
            raise InputError(
                f"--loop cannot be met: the picture repeats every {period:,} generations, "
                f"so --ticks must be a multiple of {lcm(period, timing.step):,}",
                "ticks",
            )
        return timing
    if time.duration:
        return _loop_lasting(time, time.duration, period, step)
    frames = lap // step
    if frames > _LONGEST_UNASKED_LOOP and not time.loop:
        raise NoLoopError(f"one period of {period:,} generations is too long")
    paces = zip(_RATES, _LOOP_SECONDS, strict=False)
    slowest = next((rate for rate, seconds in paces if frames <= seconds * rate), FASTEST)
    return _timing(time, lap, step, time.rate or slowest)


def _loop_lasting(time: TimeOptions, duration: Fraction, period: int, step: int) -> Timing:
    wanted = max(1, round(duration * (time.rate or DEFAULT_FPS)))
    lap = lcm(period, step) // step
    frames = lap * max(1, round(Fraction(wanted, lap)))
    if not time.rate:
        return _timing(time, frames * step, step, frames / duration)
    if frames != wanted and not time.step and shows_motion(period // gcd(period, wanted), period):
        frames, step = wanted, period // gcd(period, wanted)
    elif frames != wanted:
        warn(
            f"the loop lasts {float(frames / time.rate):g} s and not {float(duration):g}, since it "
            f"must hold whole periods of {period:,}; leave out --fps for an exact --duration"
        )
    return _timing(time, frames * step, step, time.rate)


def shows_motion(step: int, period: int) -> bool:
    """Whether enough of a loop's phases are left at this step."""
    return period // gcd(period, step) >= min(_FEWEST_PHASES, period)


def _loop_step(period: int) -> int:
    """Return a step that divides the period, and is odd, for blinkers to blink."""
    divisors = [step for step in range(1, min(period, _LARGEST_LOOP_STEP), 2) if period % step == 0]
    short_enough = [step for step in divisors if period // step <= _LONGEST_LOOP]
    return min(short_enough, key=lambda step: (step % 3 == 0, step), default=1)


def timing_for_length(
    time: TimeOptions, generations: int, period: int, hold: int, lively: bool
) -> Timing:
    """Return a timing for `generations` and the one after, within about half a minute.

    A `lively` run takes the faster rate however short it is.
    """
    seconds = time.duration or _LONGEST_RUN
    fastest = time.rate or (DEFAULT_FPS if time.duration else _RATES[1])
    most = max(1, round(seconds * fastest))
    step = time.step or coprime_step(ceil_div(generations, max(most - 1, 1)), period)
    frames = most if time.duration else min(ceil_div(generations, step) + 1, most)
    rate = DEFAULT_FPS if frames <= seconds * DEFAULT_FPS and not lively else fastest
    ticks = (frames - 1) * step + 1
    return _timing(time, ticks, step, time.rate or rate, 0 if time.duration else hold)


def _timing(time: TimeOptions, ticks: int, step: int, rate: Fraction, hold: int = 0) -> Timing:
    return Timing(ticks, step, rate, Fraction(hold) if time.hold is None else time.hold)


def sampled(strip: Sequence[int], period: int = 1) -> range:
    """Return a few hundred generations from the earliest of a strip to its latest."""
    first, last = min(strip), max(strip)
    return range(first, last + 1, coprime_step(ceil_div(last - first, _STRIP_SAMPLES), period))


def span_of(runs: Iterable[range]) -> tuple[int, int]:
    """Return the earliest and the latest generation of some runs, which may go either way."""
    ends = [end for run in runs for end in (run[0], run[-1])]
    return min(ends), max(ends)
