"""How much a move varies: within games, and within each player's career."""

import numpy as np
from scipy import sparse

from skillbias.arrays import indicator
from skillbias.fit.makers import Makers, by_makers
from skillbias.games import Games


def games_that_differ(games: Games, by_side: sparse.csc_array) -> np.ndarray:
    """For each column (sides x columns), the games in which some sides have it and some do not."""
    sides = np.bincount(games.game_of_side)

    def count(moves: Makers) -> dict[str, np.ndarray]:
        return {"games": moves.count(moves.in_game.data < sides[moves.in_game.indices])}

    return by_makers(count, by_side, games.game_of_side, "Counting")["games"].to_numpy()


def switchers(games: Games, made: sparse.csc_array) -> np.ndarray:
    """For each move (rows x moves), the players who both made it and passed it up."""
    played, player = np.bincount(games.player), indicator(games.player)

    def count(moves: Makers) -> dict[str, np.ndarray]:
        times = moves.made @ player
        times.data = times.data < played[times.indices]
        return {"switchers": times.sum(axis=1)}

    return by_makers(count, made, games.game, "Counting")["switchers"].to_numpy()
