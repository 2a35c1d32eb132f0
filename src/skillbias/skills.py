"""Who is strong? One skill for each player, by least squares with a pull toward the average.

The pull (*ridge regression*) keeps a lucky newcomer from looking great. This page is for reading:
`move_values` finds the same skills in a way that also suits huge games, and is tested against it.
"""

import numpy as np
import pandas as pd
from scipy.sparse.linalg import lsqr

from skillbias.games import Games

FOLDS = 10
RIDGE = 8  # as if each player had also drawn this many games with an average player


def held_out(games: Games) -> np.ndarray:
    """For each row, its player's standardised skill, fitted without the tenth that holds its game.

    A game must not rate its own players, or any move that wins would seem a choice of the strong.
    """
    first, second, won = games.pairs
    sides = games.players_by_side().tocsr()
    who = sides[first] - sides[second]  # first's result - 1/2 = first's skill - second's + luck
    fold, skill = folds(games), np.empty(len(games.player))
    for left_out in range(FOLDS):
        rest = fold[games.game_of_side[first]] != left_out
        fitted = lsqr(who[rest], won[rest] - 0.5, damp=RIDGE**0.5, atol=1e-9, btol=1e-9)[0]
        rows = fold[games.game] == left_out
        skill[rows] = fitted[games.player[rows]]
    return standardise(skill)


def stronger_games(games: Games, skill: np.ndarray | None = None) -> np.ndarray:
    """For each game, whether it is in the half whose players have the higher mean `skill`."""
    skill = held_out(games) if skill is None else skill
    strength = np.bincount(games.game, skill) / np.bincount(games.game)
    return np.argsort(np.argsort(strength, kind="stable")) >= len(games) // 2


def folds(games: Games) -> np.ndarray:
    return pd.util.hash_array(np.arange(len(games))) % FOLDS


def standardise(values: np.ndarray) -> np.ndarray:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-12 else np.zeros(len(values))
