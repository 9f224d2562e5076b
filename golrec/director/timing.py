"""How many generations are shown, how far apart and how fast."""

from fractions import Fraction
from itertools import count
from math import ceil, gcd, lcm

from golrec.director.plan import Timing
from golrec.scene.options import Options
from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import ceil_div

DEFAULT_FPS = Fraction(10)
LONGEST_RUN = 28  # seconds, which leaves room for the hold
_RATES = (DEFAULT_FPS, Fraction(20), Fraction(25), Fraction(50))  # whole centiseconds a frame
_LONGEST_LOOP = 1500  # frames at the fastest rate
_UNHURRIED_LOOP = 15  # seconds


def unfreezing(least: int, period: int = 1) -> int:
    """A step at which blinkers, pulsars and oscillators of `period` show all their phases."""
    return next(step for step in count(max(least, 1)) if gcd(step, 6 * period) == 1)


def as_given(options: Options) -> Timing | None:
    """The timing, if the user has set the length."""
    ticks, step, rate, duration = options.ticks, options.step, options.rate, options.duration
    if duration is None:
        return _timing(options, ticks, step or 1, rate or DEFAULT_FPS) if ticks else None
    if ticks is None:
        rate = rate or DEFAULT_FPS
        return _timing(options, max(1, round(duration * rate)) * (step or 1), step or 1, rate)
    if rate is None:
        step = step or unfreezing(ceil(ticks / (duration * _RATES[-1])))
        return _timing(options, ticks, step, ceil_div(ticks, step) / duration)
    timing = _timing(options, ticks, step or max(1, round(ticks / (duration * rate))), rate)
    if abs(timing.frames - duration * rate) > 1:
        raise InputError(
            f"{ticks:,} ticks at {float(rate):g} frames a second cannot last "
            f"{float(duration):g} s; leave out one of --ticks, --fps and --duration"
        )
    if not step and gcd(timing.step, 6) > 1:
        warn(
            f"--ticks, --fps and --duration together make the step {timing.step}, which freezes "
            "some oscillators; leave one out for golrec to choose a safe step"
        )
    return timing


def for_loop(options: Options, period: int) -> Timing | None:
    """Whole periods, or None if that is too long to watch and was not demanded."""
    step = options.step or _loop_step(period)
    lap = lcm(period, step)
    if options.ticks:
        timing = as_given(options)
        if timing and (timing.frames * timing.step) % period:
            raise InputError(
                f"--loop cannot be met: the picture repeats every {period:,} generations, "
                f"so --ticks must be a multiple of {lcm(period, timing.step):,}"
            )
        return timing
    if options.duration:
        laps = max(1, round(options.duration * (options.rate or DEFAULT_FPS) / (lap // step)))
        return _timing(
            options, laps * lap, step, options.rate or laps * lap // step / options.duration
        )
    if lap // step > 4 * _LONGEST_LOOP and not options.loop:
        return None
    unhurried = (rate for rate in _RATES if lap // step <= _UNHURRIED_LOOP * rate or rate > 20)
    slowest = next(rate for rate in unhurried if lap // step <= 30 * rate or rate == _RATES[-1])
    return _timing(options, lap, step, options.rate or slowest)


def _loop_step(period: int) -> int:
    """A divisor, for the loop to close; an odd one, for blinkers to blink."""
    divisors = [step for step in range(1, min(period, 1000), 2) if period % step == 0]
    short_enough = [step for step in divisors if period // step <= _LONGEST_LOOP]
    return min(short_enough, key=lambda step: (step % 3 == 0, step), default=1)


def for_run(options: Options, generations: int, period: int, hold: int) -> Timing:
    """`generations` and the one after them, within about half a minute."""
    seconds = options.duration or LONGEST_RUN
    fastest = options.rate or (DEFAULT_FPS if options.duration else _RATES[1])
    most = max(1, round(seconds * fastest))
    step = options.step or unfreezing(ceil_div(generations, max(most - 1, 1)), period)
    frames = most if options.duration else min(ceil_div(generations, step) + 1, most)
    rate = DEFAULT_FPS if frames <= seconds * DEFAULT_FPS else fastest
    ticks = (frames - 1) * step + 1
    return _timing(options, ticks, step, options.rate or rate, 0 if options.duration else hold)


def _timing(options: Options, ticks: int, step: int, rate: Fraction, hold: int = 0) -> Timing:
    return Timing(ticks, step, rate, Fraction(hold) if options.hold is None else options.hold)


def check_length(timing: Timing) -> None:
    limits.check(timing.frames, limits.FRAMES, "frames", "show fewer --ticks, or raise --step")
