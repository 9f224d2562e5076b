"""Going back a frame at a time, at about the pace of going forward."""

from golrec.life.history import History

_FARTHEST, _NEAREST = 1024, 4  # generations before a target, at which it leaves checkpoints


class RewindingHistory(History):
    """More steps back tend to follow one, so it leaves checkpoints ever closer to the target."""

    def seek(self, target: int) -> None:
        if target < self.world.generation:
            known = max(kept.generation for kept in self._checkpoints if kept.generation <= target)
            gap = min((target - known) // 2, _FARTHEST)
            usual, self._spacing = self._spacing, 0
            try:
                while gap >= _NEAREST:
                    super().seek(target - gap)
                    gap //= 2
            finally:
                self._spacing = usual
        super().seek(target)
