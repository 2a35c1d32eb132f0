"""What one straight line for each player's skill misses, as terms that every fit allows for.

Each function gives sides x terms. If a move goes with any of these, it would take the credit.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, ndtr

from skillbias.games import Games, once_for_games
from skillbias.support.arrays import column_totals, pair_labels, positions, ratio
from skillbias.tool.fit.design import contrasts

LEARNING = (2, 8)  # games, in which a newcomer learns most of the rules, and of the tactics
FADED = 0.01  # from here on a curve is taken as 0, which keeps its term sparse
BY_LUCK = 0.02  # how often a move may seem to go with lopsided games when none does
STEPS = 8  # of the fit of strengths
LEAST_TASTE = 0.02  # how much likelier than anyone else a player must be to repeat their choice


def newcomers(games: Games) -> sparse.csr_array:
    return games.mean_by_side(learning(games.experience))


def learning(experience: np.ndarray) -> sparse.csr_array:
    """A first game, and two curves that fade: people learn faster than skill may drift."""
    n = np.arange(experience.max() + 1)
    curves = np.column_stack([n == 0, *(np.exp(-n / span) for span in LEARNING)])
    return sparse.csr_array((curves - FADED).clip(0))[experience]


@once_for_games
def strengths(games: Games) -> np.ndarray:
    """Each side's skill in log-odds, roughly: a few of Newton's steps on the Bradley-Terry model.

    A side meets the mean of its opponents, and skills have a standard normal prior.
    """
    opponents = np.sqrt(games.size - 1)  # a larger table says more, but not in proportion
    beaten = games.surplus / (games.size - 1)
    members = np.bincount(games.side)
    usual = members.mean()
    who = games.players_by_side()
    weights = who.multiply((opponents * members)[:, None]).T
    skill = np.zeros(games.n_players)
    strength = np.zeros(len(members))
    for _ in range(STEPS):
        edge = _edge(games, strength)
        slope = weights @ (beaten - edge) - skill
        curvature = weights @ (0.25 - edge**2) + 1
        skill += slope / curvature * 0.7 / usual  # all move at once, so each takes part of its step
        strength = who @ skill * usual
    return strength


def lopsided(games: Games) -> sparse.csr_array:
    """A chance levels off as the gap in skill grows, so a straight line is too hard on underdogs.

    The term is the Bradley-Terry chance less its own straight line, which the skills fit anyway.
    It can only bias a move that is made more in lopsided games, so with no such move there is none.
    """
    strength = strengths(games)
    curve = _edge(games, strength) * (games.size - 1) / games.size  # in the unit of the results
    gaps = contrasts(games).differences @ np.column_stack([strength, curve])
    slope = ratio(gaps[:, 0] @ gaps[:, 1], gaps[:, 0] @ gaps[:, 0], 0)
    term = curve - slope * strength

    own = term[games.side]
    own -= (np.bincount(games.player, own) / np.bincount(games.player))[games.player]
    passed_up = 1 - np.diff(games.made.indptr) / len(own)
    luck = np.sqrt(column_totals(own**2, games.made) * passed_up)
    z = ratio(np.abs(column_totals(own, games.made)), luck, 0)
    is_needed = 2 * ndtr(-z.max(initial=0)) * len(z) < BY_LUCK and z.any()
    return sparse.csr_array(term[:, None] if is_needed else (len(term), 0))


def _edge(games: Games, strength: np.ndarray) -> np.ndarray:
    """For each side, its chance against its opponents' mean strength, less a half."""
    others = np.bincount(games.game_of_side, strength)[games.game_of_side] - strength
    return expit(strength - others / (games.size - 1)) - 0.5


def comfort(games: Games, made: sparse.csc_array, title: np.ndarray) -> sparse.csr_array:
    """Whether a choice is its player's *main*, the commonest so far, and its share of their games.

    Later games do not count: people keep what has won, so those would carry this game's luck. Each
    row has at most one of the moves in `made`, and `title` numbers the title of each move.
    """
    row, move = sparse.csr_array(made).nonzero()  # in the order of play
    player = games.player[row]
    again = positions(pair_labels(player, move))  # the player's earlier games with this choice
    earlier = positions(player)
    # Where choices are dealt, nobody has a taste of their own, and a main is what is dealt most.
    usual = np.bincount(move)[move] / np.bincount(title[move])[title[move]]
    if not ratio((again - usual * earlier).sum(), ((1 - usual) * earlier).sum()) > LEAST_TASTE:
        return sparse.csr_array((len(games.size), 0))
    most = pd.Series(again + 1).groupby(player).cummax().groupby(player).shift(fill_value=1)
    is_main = again == most.to_numpy()
    terms = np.zeros((len(games.game), 2))
    terms[row] = np.column_stack([is_main, ratio(again, earlier, 0)])
    return games.mean_by_side(sparse.csr_array(terms))
