"""What the simulators share: who meets whom, and the true value of a move."""

from collections.abc import Callable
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


def opponents(present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of every two opponents, given which seats (games x seats) are filled."""
    row = np.cumsum(present).reshape(present.shape) - 1
    a, b = np.triu_indices(present.shape[1], 1)
    both = present[:, a] & present[:, b]
    return row[:, a][both], row[:, b][both]


def swap_value(
    pairs: tuple[np.ndarray, np.ndarray],
    made: np.ndarray,
    strength: np.ndarray,
    gain: np.ndarray | float,
    chance: Callable[[np.ndarray], np.ndarray],
) -> float:
    """The value of one move, where `chance` turns a gap in `strength` into a win chance.

    `gain` is what the move adds to each row's strength, or would add.
    """
    differ = made[pairs[0]] != made[pairs[1]]
    first, second = pairs[0][differ], pairs[1][differ]
    if not first.size:
        return np.nan
    maker, other = np.where(made[first], first, second), np.where(made[first], second, first)
    gain = np.broadcast_to(gain, strength.shape)
    gap = strength[maker] - strength[other]
    return float(np.mean(chance(gap) - chance(gap - gain[maker] - gain[other])) / 2)
