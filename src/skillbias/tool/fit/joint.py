"""Several columns in one regression, and any weighted sums of their coefficients.

The method is multiple regression on the residualised columns. Their table of products with one
another, the *Gram matrix*, is inverted as far as it can be (the Moore-Penrose pseudo-inverse).
A sum that lies outside that part is not *estimable* (Searle, 1971), and gets no number.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.games import Games
from skillbias.support.arrays import dots, ratio
from skillbias.tool.fit.batches import IN_FLIGHT, by_batches, dense_width, in_parallel, slices
from skillbias.tool.fit.columns import Columns, Residualised
from skillbias.tool.fit.intervals import bounds
from skillbias.tool.fit.within import CLOSE, Regression

MOST_JOINT = 2_500  # columns in one fit, whose cost grows with their cube


def whole_column(games: Games, name: str, levels: int = 1) -> np.ndarray:
    """The numbers of a column's moves, if one fit can hold them all at so many levels."""
    moves = np.flatnonzero(games.moves["group"] == name)
    if len(moves) * levels > MOST_JOINT:
        each = f" at each of {levels} levels" if levels > 1 else ""
        raise InputError(
            f"{name!r} has {len(moves):,} moves{each}, and the limit for a joint fit is "
            f"{MOST_JOINT:,}. Leave it out of --control and drop --against, or keep fewer games "
            "with --where."
        )
    return moves


def against(baseline: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """Moves x subjects: weights for each subject less the other moves' mean, by `baseline`.

    With a baseline of zeros, a subject is measured against not making it.
    """
    own = np.arange(len(baseline))[:, None] == subjects
    others = baseline[:, None] * ~own
    return own - ratio(others, others.sum(axis=0), 0)


class Inverse:
    """The pseudo-inverse of a Gram matrix, or of each in a stack of them."""

    def __init__(self, gram: np.ndarray, raw_squares: np.ndarray) -> None:
        # Scaled by the raw columns, a singular value is the share that nothing else explains.
        self._scale = scale = ratio(1, np.sqrt(raw_squares), 1)[..., None]
        symmetric = np.allclose(gram, _turned(gram), atol=1e-6)
        left, shares, self._axes = np.linalg.svd(scale * gram * _turned(scale), hermitian=symmetric)
        self.shares = shares * (shares > 1e-7)
        divided = ratio(_turned(scale * left), self.shares[..., None], 0)
        self.matrix = scale * _turned(self._axes) @ divided

    def can_tell(self, weights: np.ndarray) -> np.ndarray:
        """Which of the sums that `weights` (columns x sums) describe are estimable."""
        squares = (self._axes @ (self._scale * weights)) ** 2
        unknown = squares * (self.shares == 0)[..., None]
        return unknown.sum(axis=-2) < 1e-6 * squares.sum(axis=-2)


def _turned(matrices: np.ndarray) -> np.ndarray:
    """The transpose of each."""
    return matrices.swapaxes(-1, -2)


class JointFit:
    """The columns may be redundant, as a set of exclusive choices is.

    A sum that the games cannot tell then gets no number, while their differences do.
    """

    def __init__(self, regression: Regression, columns: Columns) -> None:
        self.regression = regression
        self.columns = columns
        instruments = regression.raw_instruments(columns).T
        rows = len(regression.result)
        fits_in_memory = rows * len(columns) <= IN_FLIGHT / 4

        def residualise(chosen: slice) -> tuple[np.ndarray, Residualised | None]:
            residualised = regression.residualise(columns[chosen])
            return instruments @ residualised.column, residualised if fits_in_memory else None

        jobs = slices(len(columns), dense_width(rows))
        done = in_parallel(residualise, jobs, rows * dense_width(rows), "Joint fit")
        products, parts = zip(*done, strict=True)
        gram = np.hstack(products)
        self._residualised = np.hstack([part.column for part in parts]) if fits_in_memory else None
        self._converged = fits_in_memory and all(part.converged.all() for part in parts)

        raw = regression.over_equations(columns.numbers).astype(float)
        self._raw_products = raw.T @ raw
        self._inverted = Inverse(gram, self._raw_products.diagonal())
        self.inverse = self._inverted.matrix
        self.coefficients = self.inverse @ (instruments @ regression.result)

    def values(self, weights: np.ndarray) -> np.ndarray:
        """The sums that `weights` (columns x sums) describe."""
        return np.where(self._inverted.can_tell(weights), self.coefficients[:, 0] @ weights, np.nan)

    def estimates(self, weights: np.ndarray, null: np.ndarray | float = 0) -> pd.DataFrame:
        """The same sums, with se, half_width, low, high and p, which tests each against `null`."""
        value = self.values(weights)
        null = np.broadcast_to(null, value.shape)
        # Each sum is the slope on one column: what the other columns leave of it.
        spread = np.where(np.isnan(value), 0, dots(weights, self.inverse @ weights))
        columns = ratio(self.inverse @ weights, spread, 0)
        instruments = ratio(self.inverse.T @ weights, spread, 0)
        residual = self.regression.result - self._residualise(self.coefficients).column

        def batch(chosen: slice) -> dict[str, np.ndarray]:
            residualised = self._residualise(columns[:, chosen])
            raw = self.columns @ instruments[:, chosen]
            own = self.regression.instrument(raw, residualised.column)
            result = residual + residualised.column * (value - null)[chosen]
            slopes = int(np.count_nonzero(self._inverted.shares))
            return self.regression.slopes(replace(residualised, instrument=own), result, slopes)

        table = by_batches(batch, len(value), len(residual), "Intervals")
        known = np.where(table["value"].isna(), np.nan, value)
        half_width = table["half_width"].to_numpy()
        return table.assign(**bounds(known, half_width, self.regression.outcome))

    def correlation(self, weights: np.ndarray) -> np.ndarray:
        """Between the sums' errors, as the design implies it."""
        covariance = weights.T @ (self.inverse + self.inverse.T) @ weights
        deviation = np.sqrt(np.abs(np.diag(covariance)))
        return ratio(covariance, np.outer(deviation, deviation))

    def _residualise(self, weights: np.ndarray) -> Residualised:
        """Sums of the columns. Residualising is linear, so stored columns need no new solve."""
        if self._residualised is None:
            return self.regression.residualise(self.columns @ weights)
        column = self._residualised @ weights
        raw_squares = dots(weights, self._raw_products @ weights)
        converged = np.full(len(raw_squares), self._converged)
        run_length = self.columns.run_length_in(weights)
        return Residualised(column, column, raw_squares, converged, run_length)


def small_fits(
    columns: Columns,
    sets: np.ndarray,
    weights: np.ndarray,
    regression: Regression,
    tolerance: float = CLOSE,
) -> dict[str, np.ndarray]:
    """What a `JointFit` estimates, for many small `sets` of the columns (sets x terms) at once.

    Each set gives the sums that `weights` (terms x sums) describe. Sets may share columns, which
    are then residualised only once. Most arrays here have a matrix for each set.
    """
    used, own = np.unique(sets, return_inverse=True)
    residualised = regression.residualise(columns[used], tolerance)
    own = own.reshape(sets.shape)
    precise = residualised.column.astype(float, copy=False)
    is_own = residualised.instrument is residualised.column  # which halves the work
    products = (precise if is_own else residualised.instrument).T @ precise
    inverted = Inverse(products[own[:, :, None], own[:, None, :]], residualised.raw_squares[own])
    inverse, shares = inverted.matrix, inverted.shares
    can_tell = inverted.can_tell(weights)[:, None, :]
    coefficients = inverse @ (residualised.instrument.T @ regression.result)[own]
    value = _turned(coefficients) @ weights
    if not regression.unit.size:
        return {"value": np.where(can_tell, value, np.nan).ravel()}

    def sums(columns: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """A column for each set and sum: a weighted sum of that set's own columns."""
        on_used = np.hstack(list(_turned(np.eye(len(used))[own]) @ weights))
        return columns @ on_used.astype(columns.dtype)

    # Each value is the slope on one column: what the set's other columns leave of it.
    covariance = weights.T @ (inverse + _turned(inverse)) @ weights / 2
    spread = covariance.diagonal(axis1=1, axis2=2)[:, None, :] * can_tell
    unshared = ratio(inverse @ weights, spread, 0)
    column = instrument = sums(residualised.column, unshared)
    if not is_own:
        instrument = sums(residualised.instrument, ratio(_turned(inverse) @ weights, spread, 0))
    # From the result, take all that is fitted except that value's own part.
    result = regression.result - sums(residualised.column, coefficients - unshared * value)

    of_set = np.arange(len(sets)).repeat(weights.shape[1])
    converged = residualised.converged[own[of_set]].min(axis=1)
    run_length = residualised.run_length[own[of_set, 0]]
    left = Residualised(column, instrument, np.zeros(len(of_set)), converged, run_length)
    correlation = ratio(covariance, np.sqrt(np.abs(spread * _turned(spread))))
    by_row = pd.Series(list(correlation.reshape(len(of_set), -1))).to_numpy()
    slopes = regression.slopes(left, result, np.count_nonzero(shares, axis=1)[of_set])
    least_share = shares.min(axis=1, where=shares > 0, initial=1)
    return slopes | {"correlation": by_row, "left": least_share[of_set]}
