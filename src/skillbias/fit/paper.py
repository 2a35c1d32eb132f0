"""Eq. 18 of Yang (2018), exactly as published. Every average is weighted by games."""

import numpy as np
import pandas as pd

from skillbias.arrays import dots, indicator, ratio
from skillbias.fit.solver import by_blocks
from skillbias.games import Games
from skillbias.ratings import Chances

FAR_FROM_HALF = 0.15  # the derivation is linear around a win chance of a half
LARGE_EPSILON = 0.2  # where the divisor 1 - 8 epsilon^2 has fallen to about two thirds
FEW_GAMES = 10  # a player with fewer has no reliable rating


def fit(games: Games, chances: Chances, samples: int | None = None, seed: int = 0) -> pd.DataFrame:
    """For each move: paper, p_cond, p_skill and epsilon.

    With `samples`, Table 1 is sampled that many times and not summed whole (section III).
    """
    by_game = indicator(games.game).T.tocsr()
    by_kind = indicator(chances.kind[games.player]).T.tocsr()
    seats = by_kind @ by_game.T  # kinds x games
    appearances = by_kind @ (games.size - 1.0)
    by_kind_with_size = (by_kind * games.size).tocsr()

    def mean_edge(first: np.ndarray, second: np.ndarray, power: int = 1) -> np.ndarray:
        """The mean of (P - 1/2)^power between two groups, given as weights: kinds x moves."""
        first, second = ratio(first, first.sum(axis=0), 0), ratio(second, second.sum(axis=0), 0)
        if samples is None:
            return dots(first, chances.edge**power @ second)
        means = np.zeros(first.shape[1])
        for move in np.flatnonzero(first.any(axis=0)):
            rng = np.random.default_rng(seed)
            a, b = (rng.choice(len(side), samples, p=side[:, move]) for side in (first, second))
            means[move] = np.mean(chances.edge[a, b] ** power)
        return means

    def groups(made: np.ndarray) -> dict[str, np.ndarray]:
        # In a game of n with k makers, a maker is in n - k pairs that differ, any other in k.
        made = made.astype(float)
        makers = by_game @ made
        surplus = np.einsum("i,ij->j", games.surplus, made)
        with_move, without = by_kind_with_size @ made, seats @ makers
        made *= makers[games.game]
        among_makers = by_kind @ made
        with_move -= among_makers
        without -= among_makers
        return {
            "p_cond": 0.5 + ratio(surplus, with_move.sum(axis=0)),
            "p_skill": 0.5 + mean_edge(with_move, without),
        }

    table = by_blocks(groups, games.made, "Eq. 18")
    spread = mean_edge(appearances[:, None], appearances[:, None], power=2)  # Eq. 16
    table["epsilon"] = ratio(table["p_skill"].to_numpy() - 0.5, np.sqrt(8 * spread), 0)  # Eq. 17
    divisor = 1 - 8 * table["epsilon"] ** 2
    table["paper"] = (table["p_cond"] - table["p_skill"]) / divisor.where(divisor > 1e-9)
    return table


def doubts(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The assumptions of Eq. 1, and the moves for which each fails."""
    furthest = (table[["p_cond", "p_skill"]] - 0.5).abs().max(axis=1)
    return {
        "P_cond or P_skill is far from a half": furthest > FAR_FROM_HALF,
        "epsilon is large": table["epsilon"].abs() > LARGE_EPSILON,
    }


def poorly_rated(games: Games) -> float:
    """The share of rows whose player has too few games for a rating."""
    return float(np.mean(np.bincount(games.player)[games.player] < FEW_GAMES))
