"""Win chances between any two players, from the pairwise table or from TrueSkill.

Both come in one form, which never needs players x players memory on a large site.
"""

from math import erfc, exp, pi, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from skillbias.assembly import fingerprints
from skillbias.games import Games
from skillbias.support.arrays import pair_labels, pairs_within

MU, SIGMA, BETA = 25.0, 25 / 3, 25 / 6  # TrueSkill's usual scale
SOURCES = ["auto", "table", "trueskill"]  # of win chances
LARGE, REACH = 20, 5  # in a game of more, each is rated against about twice REACH of the others
RATING_STEP, VARIANCE_STEP = 0.25, 5.0  # the width of a bin


class Chances(NamedTuple):
    """Player a beats b with chance 1/2 + edge[kind[a], kind[b]]."""

    kind: np.ndarray  # the player's own number, or the bin of the player's rating
    edge: sparse.csr_array | np.ndarray


def win_chances(games: Games, source: str) -> Chances:
    """From the "table", from "trueskill", or with "auto" from the table if it is full enough."""
    if source == "table" or (source == "auto" and table_is_enough(games)):
        return from_table(games)
    return from_trueskill(games)


def table_is_enough(games: Games) -> bool:
    """The paper's condition, games >> players^2, taken as ten times, and everyone has met."""
    if (games.size - 1).sum() / 2 < 10 * games.n_players**2:
        return False
    return bool(_record(games)[0].nnz == games.n_players * (games.n_players - 1))


def rated_pairs(games: Games) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of players, and the first's result. In a large game, a sample of them."""
    if games.size.max() <= LARGE:
        first, second, won = games.pairs
        return games.player[first], games.player[second], won
    shuffle = np.where(games.size > LARGE, pd.util.hash_array(np.arange(len(games.size))), 0)
    row = np.lexsort((shuffle, games.game))
    first, second = pairs_within(games.game, np.where(games.size > LARGE, REACH, LARGE))
    player, surplus = games.player[row].astype(np.int32), games.surplus[row]
    return player[first], player[second], (1 + np.sign(surplus[first] - surplus[second])) / 2


def _record(games: Games) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Players x players: how often they met, and the first's wins less half of that."""
    first, second, won = rated_pairs(games)
    shape = games.n_players, games.n_players
    met, ahead = (
        sparse.csr_array((x, (first, second)), shape) for x in (np.ones_like(won), won - 0.5)
    )
    return met + met.T, ahead - ahead.T


def from_table(games: Games) -> Chances:
    """Eq. 20: each pair's record against each other. Two who never met get a half."""
    met, ahead = _record(games)
    return Chances(np.arange(games.n_players), (ahead * met.power(-1)).tocsr())


def from_trueskill(games: Games) -> Chances:
    """The expected result between final ratings, a draw counting a half. Ratings are binned."""
    pairs = rated_pairs(games)
    rating, deviation = rate(games, pairs)
    steps = np.rint(rating / RATING_STEP), np.rint(deviation**2 / VARIANCE_STEP)
    kind = pair_labels(*(pd.factorize(step, sort=True)[0] for step in steps))
    mean, variance = (np.bincount(kind, x) / np.bincount(kind) for x in (rating, deviation**2))
    gap, margin = mean[:, None] - mean, _draw_margin(pairs[2])
    scale = np.sqrt(2 * BETA**2 + variance[:, None] + variance)
    chance = (special.ndtr((gap - margin) / scale) + special.ndtr((gap + margin) / scale)) / 2
    return Chances(kind, chance - 0.5)


def rate(
    games: Games, pairs: tuple[np.ndarray, ...] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each player's TrueSkill mean and deviation, after the pairs in the order of play."""
    first, second, won = pairs or rated_pairs(games)
    rated = trueskill(first, second, won, games.n_players)
    if not (won == 0.5).any():
        return rated
    # Of players who tied in all their games, whoever came first in the file was rated first.
    history = fingerprints(games.game, games.player, games.surplus)
    shared = pd.DataFrame(np.column_stack(rated)).groupby(history).transform("mean")
    return shared[0].to_numpy(), shared[1].to_numpy()


def _draw_margin(won: np.ndarray) -> float:
    """The gap in performance that counts as a draw, from the share of pairs that were drawn."""
    draws = min(float(np.mean(won == 0.5)), 0.99)
    return float(special.ndtri((1 + draws) / 2)) * sqrt(2) * BETA


def trueskill(
    first: np.ndarray, second: np.ndarray, won: np.ndarray, players: int
) -> tuple[np.ndarray, np.ndarray]:
    """TrueSkill's two-player update (Herbrich et al., 2006) in closed form, pair after pair.

    Its drift tau is 0. With the usual tau a final rating remembers only a player's last games,
    whereas Eq. 18 needs one skill for all of them.
    """
    mean, variance = [MU] * players, [SIGMA**2] * players
    margin, noise = _draw_margin(won), 2 * BETA**2
    root_half, peak = sqrt(0.5), sqrt(2 / pi)
    winners, losers = np.where(won > 0, first, second), np.where(won > 0, second, first)
    # A memoryview yields plain numbers, without the cost of numpy's scalars or of a list.
    for a, b, drawn in zip(winners.data, losers.data, (won == 0.5).data, strict=True):
        var_a, var_b = variance[a], variance[b]
        total = noise + var_a + var_b
        scale = sqrt(total)
        if drawn:
            shift, narrowing = _draw((mean[a] - mean[b]) / scale, margin / scale)
        else:
            lead = (mean[a] - mean[b] - margin) / scale
            shift = peak * exp(-0.5 * lead * lead) / erfc(-lead * root_half)
            narrowing = shift * (shift + lead)
        shift /= scale
        narrowing /= total
        mean[a] += var_a * shift
        mean[b] -= var_b * shift
        variance[a] = var_a - var_a * var_a * narrowing
        variance[b] = var_b - var_b * var_b * narrowing
    return np.array(mean), np.sqrt(variance)


def _draw(lead: float, margin: float) -> tuple[float, float]:
    """The mean, and 1 less the variance, of a standard normal that `lead` puts within `margin`."""
    upper, lower = margin - abs(lead), -margin - abs(lead)
    mass = (erfc(-upper / sqrt(2)) - erfc(-lower / sqrt(2))) * sqrt(pi / 2)
    at_upper, at_lower = exp(-0.5 * upper * upper) / mass, exp(-0.5 * lower * lower) / mass
    shift = at_lower - at_upper
    return (shift if lead >= 0 else -shift), shift * shift + upper * at_upper - lower * at_lower
