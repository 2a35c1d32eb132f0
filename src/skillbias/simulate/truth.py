"""What the simulators share: who meets whom, and the true value of a move."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from skillbias.games import Games


class Simulation(NamedTuple):
    games: Games
    truth: pd.Series  # each move's swap value, in the order of `games.moves`


def seat_players(rng: np.random.Generator, activity: np.ndarray, games: int, n: int) -> np.ndarray:
    """Games x n different players, each drawn in proportion to their activity."""
    if len(activity) < n:
        raise ValueError(f"Games of {n} need at least {n} players.")
    seats = np.empty((games, n), dtype=int)
    for seat in range(n):
        empty = np.arange(games)
        while empty.size:
            seats[empty, seat] = rng.choice(len(activity), empty.size, p=activity / activity.sum())
            empty = empty[(seats[empty, :seat] == seats[empty, seat, None]).any(axis=1)]
    return seats


def match_by_skill(rng: np.random.Generator, seats: np.ndarray, talent: np.ndarray) -> np.ndarray:
    """Reseat the same appearances beside their neighbours in skill plus noise."""
    queue = seats.ravel()
    matched = queue[np.argsort(talent[queue] + rng.normal(0, 0.5, len(queue)))].reshape(seats.shape)
    clash = (np.diff(np.sort(matched, axis=1), axis=1) == 0).any(axis=1)
    return rng.permutation(np.where(clash[:, None], seats, matched))


def swap_value(direction: np.ndarray, before: np.ndarray, after: np.ndarray) -> float:
    """Half the fall in the maker's win chance when two opponents swap a choice, on average.

    Each array has an entry for each pair. `direction` is +1 if only the first made the move, and
    -1 if only the second did. The others are the first's chance before the swap, and after it.
    """
    return float(direction @ (before - after) / 2 / max(np.abs(direction).sum(), 1))
