"""The columns that a regression values: as they are given, and with skill removed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from skillbias.support.arrays import dots, ratio

NO_MOVE = -1


@dataclass(frozen=True)
class Columns:
    """Whatever is to be valued: moves, combos or matchups."""

    numbers: sparse.csc_array  # sides x columns, or if `over_pairs`, `Games.pairs` x columns
    run_length: np.ndarray  # for each, how many games running players tend to keep the choice
    sources: np.ndarray  # columns x 2: the moves that each is made from, or NO_MOVE
    made: sparse.csc_array | None = None  # rows x columns, if each is one member's own choice
    over_pairs: bool = False

    def __len__(self) -> int:
        return self.numbers.shape[1]

    def __getitem__(self, chosen: slice | np.ndarray) -> "Columns":
        made = None if self.made is None else self.made[:, chosen]
        numbers = self.numbers[:, chosen]
        run_length = self.run_length[chosen]
        return Columns(numbers, run_length, self.sources[chosen], made, self.over_pairs)

    def __matmul__(self, weights: np.ndarray) -> "Columns":
        """Weighted sums of the columns."""
        made = None if self.made is None else self.made @ weights
        no_moves = np.full((weights.shape[1], 2), NO_MOVE)
        run_length = self.run_length_in(weights)
        return Columns(self.numbers @ weights, run_length, no_moves, made, self.over_pairs)

    def run_length_in(self, weights: np.ndarray) -> np.ndarray:
        """For each weighted sum of the columns, their mean run length."""
        return ratio(self.run_length @ np.abs(weights), np.abs(weights).sum(axis=0), 0)


def joined(parts: list[Columns]) -> Columns:
    """Sets of columns as one. Who made each is kept if the first says so."""
    made = None if parts[0].made is None else sparse.hstack([p.made for p in parts], format="csc")
    numbers = sparse.hstack([part.numbers for part in parts], format="csc")
    run_length = np.concatenate([part.run_length for part in parts])
    return Columns(numbers, run_length, np.vstack([part.sources for part in parts]), made)


@dataclass(frozen=True)
class Residualised:
    """Columns with skills and controls removed. A slope is instrument'result / instrument'column.

    In ordinary least squares a column is its own instrument.
    """

    column: np.ndarray
    instrument: np.ndarray
    raw_squares: np.ndarray  # each column's sum of squares before
    converged: np.ndarray  # for each column, whether the solver reached its tolerance
    run_length: np.ndarray

    @cached_property
    def information(self) -> np.ndarray:
        """The slope's denominator. It is 0 where next to nothing is left of the column."""
        left = dots(self.instrument, self.column)
        return np.where(self.converged & (left > 1e-7 * self.raw_squares + 1e-12), left, 0)


def dense(numbers: sparse.sparray, dtype: DTypeLike) -> np.ndarray:
    if sparse.issparse(numbers):
        return numbers.toarray().astype(dtype, order="C", copy=False)
    return np.ascontiguousarray(numbers, dtype)
