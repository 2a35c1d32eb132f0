"""Fit any columns, each alone or all jointly, and return estimates with their variance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skillbias.fit import careers, design, habits
from skillbias.fit.blocks import by_blocks, dense_width, in_parallel, slices
from skillbias.fit.columns import Columns
from skillbias.fit.intervals import bounds
from skillbias.fit.within import CLOSE, ROUGH, Regression
from skillbias.games import Games
from skillbias.support.arrays import dots, ratio

LARGE = 7_000_000  # equations times columns, from which a rough solve is worth its while
MOST_JOINT = 2_500  # columns in one fit, whose cost grows with their cube


def regressions(
    games: Games, controls: Sequence[str], fixed_skill: bool, *, over_pairs: bool = False
) -> tuple[Regression, Regression]:
    """The regression that removes skill, and the naive one that does not."""
    equations = design.pairs(games) if over_pairs else design.contrasts(games)
    terms = design.control_columns(games, controls)
    unit = design.skill_units(games, fixed_skill)
    kind = habits.HabitRegression if habits.is_needed(games, unit) else Regression
    return kind(games, equations, terms, unit), Regression(games, equations, terms)


def move_columns(games: Games, moves: np.ndarray) -> tuple[Columns, pd.DataFrame]:
    """The moves' columns, and how players switch to and from each."""
    made = games.made_in(moves)
    switching = careers.switching(games, made).set_axis(moves)
    kept = switching["kept"].to_numpy(dtype=float)
    return Columns(games.any_by_side(made), kept, made if games.has_teams else None), switching


def alone(regression: Regression, columns: Columns) -> pd.DataFrame:
    """A row for each column, fitted without the others: value, se, low, high, p and converged."""
    rows = len(regression.result)

    def fit(some: Columns, tolerance: float) -> pd.DataFrame:
        def block(chosen: slice) -> dict[str, np.ndarray]:
            cleaned = regression.clean(some[chosen], tolerance)
            left = ratio(cleaned.information, cleaned.raw_squares, 0)
            return regression.slopes(cleaned, regression.result) | {"left": left}

        return by_blocks(block, len(some), rows, "Values")

    if rows * len(columns) < LARGE or regression.solver.direct:
        return fit(columns, CLOSE)
    # A rough solve is off by a tiny share of the value, and by more where skills leave little of
    # the column. Solve again wherever that could reach a hundredth of a standard error.
    table = fit(columns, ROUGH)
    standard_errors = np.fmax(table["value"].abs() / table.get("se", np.inf), 1.5)
    again = np.flatnonzero(standard_errors > 75 * table["left"])
    if again.size:
        table.iloc[again] = fit(columns[again], CLOSE)
    return table


class JointFit:
    """Several columns in one regression. Ask it for `estimates` of sums of their coefficients.

    The columns may be redundant, as a set of exclusive choices is. A sum that the games cannot
    tell then gets no number, while their differences do.
    """

    def __init__(self, regression: Regression, columns: Columns) -> None:
        self.regression, self.columns = regression, columns
        instruments = regression.raw_instruments(columns).T

        def products(chosen: slice) -> np.ndarray:
            return instruments @ regression.clean(columns[chosen]).column

        rows = len(regression.result)
        jobs = slices(len(columns), dense_width(rows))
        gram = np.hstack(in_parallel(products, jobs, rows * dense_width(rows), "Joint fit"))
        # Scaled by the raw columns, a singular value is the share that nothing else explains.
        raw = regression.over_equations(columns.numbers).astype(float)
        self.scale = ratio(1, np.sqrt(raw.power(2).sum(axis=0)), 1)[:, None]
        symmetric = np.allclose(gram, gram.T, atol=1e-6)
        left, shares, right = np.linalg.svd(self.scale * gram * self.scale.T, hermitian=symmetric)
        kept = shares > 1e-7
        self.identified = right[kept]
        self.inverse = self.scale * ((right[kept].T / shares[kept]) @ left.T[kept]) * self.scale.T
        self.coefficients = self.inverse @ (instruments @ regression.result)
        self.residual = regression.result - regression.clean(columns @ self.coefficients).column

    def values(self, weights: np.ndarray) -> np.ndarray:
        """The sums that `weights` (columns x sums) describe."""
        scaled = self.scale * weights
        known = self.identified @ scaled
        can_tell = dots(known, known) > (1 - 1e-6) * dots(scaled, scaled)
        return np.where(can_tell, self.coefficients[:, 0] @ weights, np.nan)

    def estimates(self, weights: np.ndarray, null: np.ndarray | float = 0) -> pd.DataFrame:
        """The same sums, as `alone` gives them. `p` tests each against `null`."""
        value = self.values(weights)
        null = np.broadcast_to(null, value.shape)
        # Each sum is the slope on one column: what the other columns leave of it.
        spread = np.where(np.isnan(value), 0, dots(weights, self.inverse @ weights))
        columns = ratio(self.inverse @ weights, spread, 0)
        instruments = ratio(self.inverse.T @ weights, spread, 0)

        def block(chosen: slice) -> dict[str, np.ndarray]:
            cleaned = self.regression.clean(self.columns @ columns[:, chosen])
            own = self.regression.instrument(self.columns @ instruments[:, chosen], cleaned.column)
            result = self.residual + cleaned.column * (value - null)[chosen]
            slopes = len(self.identified)
            return self.regression.slopes(replace(cleaned, instrument=own), result, slopes)

        table = by_blocks(block, len(value), len(self.residual), "Intervals")
        known = np.where(table["value"].isna(), np.nan, value)
        return table.assign(**bounds(known, table["margin"].to_numpy()))

    def correlation(self, chosen: np.ndarray) -> np.ndarray:
        """Between some coefficients' errors, as the design implies it."""
        covariance = (self.inverse + self.inverse.T)[np.ix_(chosen, chosen)]
        deviation = np.sqrt(np.abs(np.diag(covariance)))
        return covariance / np.outer(deviation, deviation)
