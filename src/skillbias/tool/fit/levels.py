"""A move at several levels, such as years: its values, fitted together, and how they change.

The method is multiple regression, as in joint.py, with a column for the move at each level. Whether
its values differ is judged by a Wald test (Wald, 1943).
"""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from skillbias.games import Games
from skillbias.support.arrays import ratio
from skillbias.tool.fit import careers, variation
from skillbias.tool.fit.batches import dense_width, in_parallel, slices, stacked
from skillbias.tool.fit.estimates import Alone, Fits, roughly_first
from skillbias.tool.fit.joint import small_fits


@dataclass(frozen=True)
class AtLevels(Alone):
    """A small joint fit for each move, many at a time. It has a row for each move and level."""

    sets: np.ndarray = field(kw_only=True)  # moves x terms: each one's columns, its levels first
    weights: np.ndarray = field(kw_only=True)  # terms x levels: the sum that gives each value

    @property
    def _subjects(self) -> np.ndarray:
        return self.sets[:, : self.weights.shape[1]].ravel()

    @property
    def sources(self) -> np.ndarray:
        return self.columns.sources[self._subjects]

    def games(self, games: Games) -> np.ndarray:
        return variation.games_that_differ(games, self.columns[self._subjects])

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        levels = self.weights.shape[1]
        rows = len(fits.within.result)
        moves = np.unique(wanted // levels)

        def fit_some(some: np.ndarray, tolerance: float) -> pd.DataFrame:
            def batch(chosen: slice) -> dict[str, np.ndarray]:
                fit = partial(small_fits, self.columns, self.sets[some[chosen]], self.weights)
                return fit(fits.within, tolerance) | {"naive": fit(fits.naive)["value"]}

            jobs = slices(len(some), max(dense_width(rows) // levels, 1))
            return stacked(in_parallel(batch, jobs, 4 * rows * dense_width(rows), "Values"))

        table = roughly_first(fit_some, moves, fits.within, levels * len(moves))
        table = table.iloc[np.searchsorted(moves, wanted // levels) * levels + wanted % levels]
        own = self.columns[self._subjects[wanted]]
        return table.assign(**careers.switching_of(fits.within.games, own))


def since_the_first(
    value: np.ndarray, errors: np.ndarray, part: np.ndarray, is_own: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """One move's change at each level, its standard error, and Wald's p that all changes are 0.

    `value` is moves x levels, and `errors` holds each move's covariance. Several moves are choices
    that replace one another, each with its `part` of all those made. The change is then less the
    mean change of the others that have both values, each weighted by its precision.
    """
    is_known = np.isfinite(value)
    own = is_own.argmax()
    levels = np.arange(value.shape[1])
    first = is_known[own].argmax()
    steps = (levels[:, None] == levels) * 1.0 - (levels == first)  # each level less the first
    # A value is against the other choices alone. Times their part of the pool, it is against the
    # pool's mean, which is the same for all. Apart from that mean, the errors are independent.
    others = 1 - part
    value = value * others
    errors = errors * np.sqrt(others[:, :, None] * others[:, None, :])
    gaps = np.nan_to_num(value) @ steps.T
    errors = steps @ errors @ steps.T

    # The move's own gap counts in full, and the others' are taken away by their precision.
    in_both = is_known & is_known[:, [first]] & (levels > first)
    precision = ratio(in_both & ~is_own[:, None], errors.diagonal(axis1=1, axis2=2), 0)
    weights = is_own[:, None] - ratio(precision, precision.sum(axis=0), 0)
    can_tell = in_both[own] & (precision.any(axis=0) | (len(value) == 1))
    change = np.where(can_tell, (weights * gaps).sum(axis=0), np.nan)
    covariance = np.einsum("mi,mij,mj->ij", weights, errors, weights)
    se = np.where(can_tell, np.sqrt(covariance.diagonal().clip(0)), np.nan)
    if not can_tell.any():
        return change, se, np.nan
    tested = change[can_tell]
    inverse = np.linalg.pinv(covariance[np.ix_(can_tell, can_tell)])
    return change, se, special.chdtrc(len(tested), tested @ inverse @ tested)
