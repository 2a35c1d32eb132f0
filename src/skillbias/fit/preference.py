"""How much more often stronger players make a move: the paper's epsilon, with a standard error.

A game must not rate its own players. If it did, a move that wins would make its makers look
strong, and so look preferred by the strong. In a team game, everyone in the game is compared.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.arrays import indicator, kish, ratio
from skillbias.fit.makers import Makers, by_makers
from skillbias.fit.skills import held_out_skill
from skillbias.games import Games


def fit(games: Games, made: sparse.csc_array) -> pd.DataFrame:
    """For each move: preference and preference_se."""
    skill, players = held_out_skill(games), np.bincount(games.game)
    size, total_skill = players[games.game], np.bincount(games.game, skill)
    labels = [games.game, games.player]
    if games.has_teams:  # a roster may share one habit: its first member stands for it
        labels.append(games.player[games.first_row][games.side])
    by_game = indicator(games.game).T.tocsr()
    clusterings = [
        (cluster, by_game @ cluster, (by_game * skill).tocsr() @ cluster)
        for cluster in map(indicator, labels)
    ]

    def sums(moves: Makers) -> dict[str, np.ndarray]:
        # In a game of n with k makers, a maker is in n - k pairs that differ, any other in k.
        makers, rows = moves.in_game, moves.made.indices
        pairs = moves.count(makers.data * (players[makers.indices] - makers.data))
        epsilon = ratio(moves.made @ (skill * size) - makers @ total_skill, 4 * pairs)
        # A row's score is its share of that sum, less epsilon times its share of the pairs.
        # Treat every row as a non-maker, and then correct the makers' rows.
        half = sparse.diags_array(np.nan_to_num(epsilon) / 2)
        halves = np.repeat(half.diagonal(), np.diff(moves.made.indptr))
        n = size[rows]
        correction = moves.weighted(skill[rows] * n / 4 - halves * (n - 2 * moves.company))
        variance = np.zeros(len(pairs))
        for cluster, members, skills in clusterings:
            scores = correction @ cluster - makers @ skills / 4 - half @ makers @ members
            variance = np.maximum(variance, (scores * scores).sum(axis=1))
        return {"preference": epsilon, "preference_se": ratio(np.sqrt(variance), pairs)}

    return by_makers(sums, made, games.game, "Preferences")


def effective_players(games: Games) -> float:
    """The number of equally active players that would say as much about habits (Kish)."""
    return float(kish(np.bincount(games.player).astype(float)))
