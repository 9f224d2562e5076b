"""How fast generations pass while the keys are in control."""

from fractions import Fraction

from golrec.director.timing import DEFAULT_FPS, as_given
from golrec.scene.options import TimeOptions

SCREEN_RATE = 60  # frames a second
_SLOWEST, _FASTEST = Fraction(1, 4), 10**15  # steps a second


class Pace:
    def __init__(self, time: TimeOptions) -> None:
        length = as_given(time)
        self.ticks = length.ticks if length else None  # after which the run ends by itself
        self.step = length.step if length else time.step or 1
        self._rate = length.fps if length else time.rate or DEFAULT_FPS  # steps a second
        self._slowest = min(_SLOWEST, time.rate or 1)
        self._owed = Fraction(0)  # the part of a step that earlier frames have not yet taken

    @property
    def fps(self) -> Fraction:
        """Past the screen's rate, frames take uneven steps, so no oscillator freezes."""
        if self._rate <= SCREEN_RATE:
            return self._rate
        return Fraction(SCREEN_RATE - (self._rate % SCREEN_RATE == 0))

    @property
    def speed(self) -> Fraction:
        """Generations a second."""
        return self._rate * self.step

    def multiply(self, factor: Fraction) -> None:
        rate = self._rate * factor
        if rate <= _FASTEST if factor > 1 else rate >= self._slowest:
            self._rate = rate

    def take_frame(self) -> int:
        """The generations by which the next frame goes on."""
        steps, self._owed = divmod(self._owed + self._rate / self.fps, 1)
        return steps * self.step
