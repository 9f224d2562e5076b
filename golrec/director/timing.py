"""How many generations are shown, how far apart and how fast."""

from fractions import Fraction
from itertools import count
from math import ceil, gcd, lcm

from golrec.analysis.findings import ASH_PERIOD
from golrec.analysis.loops import NoLoopError
from golrec.director.plan import Timing
from golrec.scene.options import TimeOptions
from golrec.util.errors import InputError, warn
from golrec.util.geometry import ceil_div

DEFAULT_FPS = Fraction(10)
_FEWEST_PHASES = 3  # of a loop that is thinned out
_LONGEST_RUN = 28  # seconds, which leaves room for the hold
FASTEST = Fraction(50)
_RATES = (DEFAULT_FPS, Fraction(20), Fraction(25), FASTEST)  # whole centiseconds a frame
_LONGEST_LOOP = 1500  # frames at the fastest rate
_LONGEST_UNASKED_LOOP = 6000  # frames, where no step divides the period
_LARGEST_LOOP_STEP = 1000
_LOOP_SECONDS = (15, 15, 30)  # the longest that a loop may take at each rate but the fastest


def coprime_step(least: int, period: int = 1) -> int:
    """A step at which blinkers, pulsars and oscillators of `period` show all their phases."""
    return next(step for step in count(max(least, 1)) if gcd(step, ASH_PERIOD * period) == 1)


def note_if_frozen(chosen: Timing, period: int, name: str = "--step") -> None:
    if period > 1 and chosen.step % period == 0:
        warn(f"{name} {chosen.step} is a multiple of the period, so the picture stands still")


def as_given(time: TimeOptions, period: int = 1) -> Timing | None:
    """The timing, if the user has set the length."""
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
            f"{float(duration):g} s; leave out one of --ticks, --fps and --duration"
        )
    if not step and gcd(timing.step, ASH_PERIOD) > 1:
        warn(
            f"--ticks, --fps and --duration together make the step {timing.step}, which freezes "
            "some oscillators; leave one out for golrec to choose a safe step"
        )
    return timing


def for_loop(time: TimeOptions, period: int) -> Timing:
    """Whole periods."""
    step = time.step or _loop_step(period)
    lap = lcm(period, step)
    if time.ticks and (timing := as_given(time)):
        if (timing.frames * timing.step) % period:
            raise InputError(
                f"--loop cannot be met: the picture repeats every {period:,} generations, "
                f"so --ticks must be a multiple of {lcm(period, timing.step):,}"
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
    """A divisor, for the loop to close; an odd one, for blinkers to blink."""
    divisors = [step for step in range(1, min(period, _LARGEST_LOOP_STEP), 2) if period % step == 0]
    short_enough = [step for step in divisors if period // step <= _LONGEST_LOOP]
    return min(short_enough, key=lambda step: (step % 3 == 0, step), default=1)


def for_run(time: TimeOptions, generations: int, period: int, hold: int, lively: bool) -> Timing:
    """`generations` and the one after them, within about half a minute.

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
