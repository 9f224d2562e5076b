"""Learning what the pattern is, a little at a time between frames."""

from collections.abc import Callable

from golrec.analysis.survey import Survey
from golrec.life.pattern import Pattern

MOST_SURVEYED = 200_000  # cells; one generation of more could hold up a frame


class Recognition:
    def __init__(self, pattern: Pattern) -> None:
        self._survey, self._first = Survey(pattern), pattern.generation
        self._steps = self._survey.steps()

    def work_until(self, must_stop: Callable[[], bool]) -> bool:
        """Whether it has just ended."""
        if self._survey.findings or self._survey.population > MOST_SURVEYED:
            return False
        return not any(must_stop() for _ in self._steps)

    def words(self, generation: int) -> str:
        """Nothing before the generation that was surveyed, when the cells may have been others."""
        found = self._survey.findings
        return (
            found.words(self._first) if found and found.kind and generation >= self._first else ""
        )
