"""What a move is valued by. Whatever depends on the unit of the answer asks the `Outcome`."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    limit: float  # no true value lies further from 0
    whole_win: float  # a value of 1% of this adds about one point to the chance of winning
    points: np.ndarray | None = None  # each side's score, if a pair's result is their difference

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite(self.limit))

    def clip(self, numbers: np.ndarray) -> np.ndarray:
        """A straight line can pass 50 points, but a win chance cannot."""
        return np.clip(numbers, -self.limit, self.limit)


WIN = Outcome("win", limit=0.5, whole_win=1.0)
