"""The three ways to fit columns: each `Alone`, `Joint`ly, or as `Interactions` of two others.

All are least squares, as in within.py. They differ in which other columns are held fixed.
Each stands for some rows of a table, and is called a `Part`.
It says how many `games` a row rests on and which moves it is made from (`sources`), and gives the
`wanted` rows their numbers. A `Study` does the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import isqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.games import Games
from skillbias.support.arrays import column_totals, ratio
from skillbias.tool.fit import careers, variation
from skillbias.tool.fit.batches import by_batches, dense_width, in_parallel, stacked
from skillbias.tool.fit.beside import Beside
from skillbias.tool.fit.columns import Columns, joined
from skillbias.tool.fit.habits import HabitRegression
from skillbias.tool.fit.joint import JointFit, small_fits
from skillbias.tool.fit.within import CLOSE, ROUGH, Regression

SEEMING = 0.01  # the p-value under which a pair seems to be a combo
LARGE = 4_000_000  # equations times columns, from which a rough solve is worth its while


class Fits(NamedTuple):
    within: Regression  # removes skill
    naive: Regression  # leaves it in
    beside: Beside | None = None  # serves in place of `within`, for columns that are fitted alone


@dataclass(frozen=True)
class Alone:
    """A row for each column, fitted without the others."""

    columns: Columns
    covers = ""  # see `Joint`

    @property
    def sources(self) -> np.ndarray:
        return self.columns.sources

    def games(self, games: Games) -> np.ndarray:
        return variation.games_that_differ(games, self.columns)

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        columns = self.columns if len(wanted) == len(self.columns) else self.columns[wanted]
        table = _alone(fits.beside.regression if fits.beside else fits.within, columns, fits.beside)
        if fits.naive.solver.design.shape[1]:
            return table.assign(naive=_alone(fits.naive, columns)["value"])
        # With nothing to remove, the slope needs only the raw column's squares, which are known.
        result = fits.naive.result[:, 0]
        if not columns.over_pairs:
            result = result @ fits.naive.equations.differences
        totals = column_totals(result, sparse.csc_array(columns.numbers))
        return table.assign(naive=ratio(totals, table["raw_squares"].to_numpy()))


def _alone(regression: Regression, columns: Columns, beside: Beside | None = None) -> pd.DataFrame:
    result, fitted = (beside.result, 1 + beside.slopes) if beside else (regression.result, 1)
    rows = len(result)

    def fit(moves: np.ndarray, tolerance: float) -> pd.DataFrame:
        def batch(chosen: slice) -> dict[str, np.ndarray]:
            residualised = regression.residualise(columns[moves[chosen]], tolerance)
            residualised = beside.removed_from(residualised) if beside else residualised
            left = ratio(residualised.information, residualised.raw_squares, 0)
            slopes = regression.slopes(residualised, result, fitted)
            return slopes | {"left": left, "raw_squares": residualised.raw_squares}

        return by_batches(batch, len(moves), rows, "Values")

    return roughly_first(fit, np.arange(len(columns)), regression, len(columns))


def roughly_first(
    fit: Callable[[np.ndarray, float], pd.DataFrame],
    moves: np.ndarray,
    regression: Regression,
    columns: int,
) -> pd.DataFrame:
    """`fit(moves, tolerance)` gives each move the same number of rows, with a share `left`.

    A rough solve is off by a tiny share of the value, and by more where skills leave little of
    the column. So a move is solved again if that could reach a hundredth of a standard error.
    """
    if len(regression.result) * columns < LARGE or regression.solver.direct:
        return fit(moves, CLOSE)
    table = fit(moves, ROUGH)
    standard_errors = np.fmax(table["value"].abs() / table.get("se", np.inf), 1.5)
    is_doubtful = (standard_errors > 75 * table["left"]).to_numpy().reshape(len(moves), -1)
    again = is_doubtful.any(axis=1)
    if again.any():
        rows = table.index[again.repeat(is_doubtful.shape[1])]
        table = pd.concat([table.drop(rows), fit(moves[again], CLOSE).set_axis(rows)]).sort_index()
    return table


@dataclass(frozen=True)
class Joint:
    """Columns in one regression. A row is a column's coefficient, or a weighted sum of several.

    Columns that are no row's subject are controls for those that are.
    """

    columns: Columns
    subjects: np.ndarray  # for each row, the column whose games and moves it goes by
    weights: np.ndarray | None = None  # columns x rows
    against: int | None = None  # a move that every row is measured against, and so rests on
    null: np.ndarray | float = 0  # what `p` tests each row against
    covers: str = ""  # a move column that is here in full, and so must not be a control too
    levels: int = 0  # if a move has so many rows, give each one's `correlation` with those

    def __post_init__(self) -> None:
        shape = len(self.columns), len(self.subjects)
        if self.weights is not None and self.weights.shape != shape:
            raise ValueError(f"The weights must be columns x subjects, which is {shape}.")

    @property
    def sources(self) -> np.ndarray:
        own = self.columns.sources[self.subjects]
        if self.against is None:
            return own
        return np.column_stack([own[:, 0], np.full(len(own), self.against)])

    def games(self, games: Games) -> np.ndarray:
        return variation.games_that_differ(games, self.columns[self.subjects])

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        columns = self.columns
        weights = self.weights
        if weights is None:
            weights = np.eye(len(columns))[:, self.subjects]
        made = columns.made if isinstance(fits.within, HabitRegression) else None
        if made is not None and (made.sum(axis=1) == 1).all():
            # A player's habits add up to 1, so they can tell one move fewer than there are.
            columns = columns[1:]
            weights = weights[1:]
        null = np.broadcast_to(self.null, self.subjects.shape)[wanted]
        # What cannot be told without skills cannot be told with them, and this fit is far quicker.
        naive = JointFit(fits.naive, columns).values(weights[:, wanted])
        if np.isnan(naive).all():
            return pd.DataFrame({"value": naive})
        within = JointFit(fits.within, columns)
        table = within.estimates(weights[:, wanted], np.nan_to_num(null))
        table["p"] = table["p"].mask(np.isnan(null))
        table["naive"] = naive
        if self.levels:
            own = (wanted - wanted % self.levels)[:, None] + np.arange(self.levels)
            table["correlation"] = list(within.correlation(weights)[wanted[:, None], own])
        subjects = self.columns[self.subjects[wanted]]
        return table.assign(**careers.switching_of(fits.within.games, subjects))


@dataclass(frozen=True)
class Interactions:
    """The slope on x * y with x and y as controls, or any two good moves would seem a combo.

    If x is worth more to just the players who like y, that too looks like a combo. So a pair that
    seems to be one is fitted again, allowing for each move times its player's taste for the other.
    If it then no longer seems so, the second fit stands.
    """

    columns: Columns  # of 0s and 1s
    pairs: pd.DataFrame  # for each row, the numbers of its columns `x` and `y`, in that order
    with_tastes: bool = True
    covers = ""

    @property
    def sources(self) -> np.ndarray:
        return self.columns.sources[self.pairs[["x", "y"]].to_numpy(), 0]

    def games(self, games: Games) -> np.ndarray:
        tiles = self._tiles(self.pairs, dense_width(len(games.size), 32))
        counts = [variation.games_that_differ(games, self._products(tile)) for tile in tiles]
        return np.concatenate(counts)[np.argsort(pd.concat(tiles).index)]

    def fit(self, fits: Fits, wanted: np.ndarray) -> pd.DataFrame:
        def fit_tile(tile: pd.DataFrame, tastes: bool) -> dict[str, np.ndarray]:
            both = self._products(tile)
            switching = careers.switching_of(fits.within.games, both)
            both = replace(both, run_length=np.maximum(both.run_length, switching["run_length"]))
            # Each pair is a small regression: on both, on any tastes, and on each half alone.
            own = [both, *self._by_taste(fits.within.games, tile, both)] if tastes else [both]
            halves, half = np.unique(tile[["x", "y"]].to_numpy().ravel(), return_inverse=True)
            numbers = np.arange(len(own) * len(tile)).reshape(len(own), -1).T
            sets = np.hstack([numbers, numbers.size + half.reshape(-1, 2)])
            columns = joined([*own, self.columns[halves]])
            naive = small_fits(columns, sets[:, [0, -2, -1]], np.eye(3, 1), fits.naive)["value"]
            slopes = small_fits(columns, sets, np.eye(sets.shape[1], 1), fits.within)
            return {"row": tile.index, "naive": naive} | slopes | switching

        def fit_pairs(pairs: pd.DataFrame, tastes: bool) -> pd.DataFrame:
            rows = len(fits.within.result)
            at_once = dense_width(3 * rows, 36)  # pairs, each held in about three copies
            tiles = self._tiles(pairs, isqrt(at_once))
            work = partial(fit_tile, tastes=tastes)
            fitted = in_parallel(work, tiles, 3 * at_once * rows, "Combos")
            return stacked(fitted).set_index("row").sort_index()

        table = fit_pairs(self.pairs.iloc[wanted], tastes=False)
        seeming = table.index[table["p"] < SEEMING]
        if seeming.empty or not self.with_tastes:
            return table
        again = fit_pairs(self.pairs.loc[seeming], tastes=True)
        again = again[again["p"] >= SEEMING]
        return pd.concat([table.drop(again.index), again]).sort_index()

    @staticmethod
    def _tiles(pairs: pd.DataFrame, width: int) -> list[pd.DataFrame]:
        """A few x with a few y at a time, so that each is residualised once for many pairs."""
        blocks = [pd.factorize(pairs[end], sort=True)[0] // width for end in ("x", "y")]
        return [tile for _, tile in pairs.groupby(blocks)]

    def _products(self, tile: pd.DataFrame) -> Columns:
        numbers = self.columns.numbers
        run_length = self.columns.run_length
        products = []  # 1 for the sides that have both x and y
        for x, partners in tile.groupby("x")["y"]:
            product = numbers[:, partners.to_numpy()]
            product.data *= numbers[:, [x]].toarray()[product.indices, 0]
            product.eliminate_zeros()
            products.append(product)
        pairs = tile[["x", "y"]].to_numpy()
        both = sparse.hstack(products, format="csc")
        return Columns(both, run_length[pairs].min(axis=1), self.columns.sources[pairs, 0])

    def _by_taste(self, games: Games, pairs: pd.DataFrame, both: Columns) -> list[Columns]:
        """x times how often its side's players have y, and the same the other way round."""
        who = games.players_by_side()
        x, y = (self.columns.numbers[:, pairs[end].to_numpy()].toarray() for end in ("x", "y"))
        played = who.sum(axis=0)[:, None]
        products = (own * (who @ (who.T @ other / played)) for own, other in [(x, y), (y, x)])
        return [replace(both, numbers=sparse.csc_array(each)) for each in products]


Part = Alone | Joint | Interactions
