"""Several columns in one regression, and any sums of their coefficients."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.fit.blocks import IN_FLIGHT, by_blocks, dense_width, in_parallel, slices
from skillbias.fit.columns import Cleaned, Columns
from skillbias.fit.intervals import bounds
from skillbias.fit.within import Regression
from skillbias.games import Games
from skillbias.support.arrays import dots, ratio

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

        def clean(chosen: slice) -> tuple[np.ndarray, Cleaned | None]:
            cleaned = regression.clean(columns[chosen])
            return instruments @ cleaned.column, cleaned if fits_in_memory else None

        jobs = slices(len(columns), dense_width(rows))
        products, cleaned = zip(
            *in_parallel(clean, jobs, rows * dense_width(rows), "Joint fit"), strict=True
        )
        gram = np.hstack(products)
        self._cleaned = np.hstack([part.column for part in cleaned]) if fits_in_memory else None
        self._converged = fits_in_memory and all(part.converged.all() for part in cleaned)

        # Scaled by the raw columns, a singular value is the share that nothing else explains.
        raw = regression.over_equations(columns.numbers).astype(float)
        self._raw_products = raw.T @ raw
        self.scale = ratio(1, np.sqrt(self._raw_products.diagonal()), 1)[:, None]
        symmetric = np.allclose(gram, gram.T, atol=1e-6)
        left, shares, right = np.linalg.svd(self.scale * gram * self.scale.T, hermitian=symmetric)
        kept = shares > 1e-7
        self.identified = right[kept]
        self.inverse = self.scale * ((right[kept].T / shares[kept]) @ left.T[kept]) * self.scale.T
        self.coefficients = self.inverse @ (instruments @ regression.result)

    def values(self, weights: np.ndarray) -> np.ndarray:
        """The sums that `weights` (columns x sums) describe."""
        scaled = self.scale * weights
        known = self.identified @ scaled
        can_tell = dots(known, known) > (1 - 1e-6) * dots(scaled, scaled)
        return np.where(can_tell, self.coefficients[:, 0] @ weights, np.nan)

    def estimates(self, weights: np.ndarray, null: np.ndarray | float = 0) -> pd.DataFrame:
        """The same sums, with se, half_width, low, high and p, which tests each against `null`."""
        value = self.values(weights)
        null = np.broadcast_to(null, value.shape)
        # Each sum is the slope on one column: what the other columns leave of it.
        spread = np.where(np.isnan(value), 0, dots(weights, self.inverse @ weights))
        columns = ratio(self.inverse @ weights, spread, 0)
        instruments = ratio(self.inverse.T @ weights, spread, 0)
        residual = self.regression.result - self._clean(self.coefficients).column

        def block(chosen: slice) -> dict[str, np.ndarray]:
            cleaned = self._clean(columns[:, chosen])
            own = self.regression.instrument(self.columns @ instruments[:, chosen], cleaned.column)
            result = residual + cleaned.column * (value - null)[chosen]
            slopes = len(self.identified)
            return self.regression.slopes(replace(cleaned, instrument=own), result, slopes)

        table = by_blocks(block, len(value), len(residual), "Intervals")
        known = np.where(table["value"].isna(), np.nan, value)
        return table.assign(
            **bounds(known, table["half_width"].to_numpy(), self.regression.outcome)
        )

    def correlation(self, weights: np.ndarray) -> np.ndarray:
        """Between the sums' errors, as the design implies it."""
        covariance = weights.T @ (self.inverse + self.inverse.T) @ weights
        deviation = np.sqrt(np.abs(np.diag(covariance)))
        return ratio(covariance, np.outer(deviation, deviation))

    def _clean(self, weights: np.ndarray) -> Cleaned:
        """Sums of the columns. Cleaning is linear, so those that were kept need no new solve."""
        if self._cleaned is None:
            return self.regression.clean(self.columns @ weights)
        column = self._cleaned @ weights
        raw_squares = dots(weights, self._raw_products @ weights)
        converged = np.full(len(raw_squares), self._converged)
        return Cleaned(column, column, raw_squares, converged, self.columns.run_length_in(weights))
