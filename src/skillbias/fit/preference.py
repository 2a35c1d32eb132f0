"""How much more often stronger players make a move: the paper's epsilon, with a standard error.

A game must not rate its own players. If it did, a move that wins would make its makers look
strong, and so look preferred by the strong.
"""

import numpy as np
import pandas as pd

from skillbias.arrays import dots, indicator, positions, ratio
from skillbias.fit.solver import by_blocks, conjugate_gradients
from skillbias.fit.within import contrasts
from skillbias.games import Games

FOLDS = 10
RIDGE = 8  # as if each player had also drawn this many games with an average player


def ridge_skills(games: Games, use: np.ndarray | None = None) -> np.ndarray:
    """Solve (L + 8 I) s = B'(y - 1/2): players x fits. `use` says which games are in each fit."""
    helmert = contrasts(games)
    design = helmert @ indicator(games.player)
    transpose = design.T.tocsr()
    result = helmert @ (games.surplus / games.size)
    used = (
        np.ones((len(result), 1), bool)
        if use is None
        else use[games.game[positions(games.game) > 0]]
    )
    diagonal = transpose.power(2) @ used + RIDGE

    def apply(skills: np.ndarray) -> np.ndarray:
        gaps = design @ skills
        gaps *= used
        return transpose @ gaps + RIDGE * skills

    target = transpose @ (used * result[:, None])
    # The ridge bounds the condition number, so this always converges.
    return conjugate_gradients(apply, lambda residual: residual / diagonal, target, 1e-6)[0]


def standardise(values: np.ndarray) -> np.ndarray:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-12 else np.zeros(len(values))


def held_out_skill(games: Games) -> np.ndarray:
    """For each row, its player's standardised skill, fitted without the fold of its game."""
    fold = pd.util.hash_array(np.arange(len(games))) % FOLDS
    skills = ridge_skills(games, fold[:, None] != np.arange(FOLDS))
    return standardise(skills[games.player, fold[games.game]])


def fit(games: Games) -> pd.DataFrame:
    """For each move: preference and preference_se."""
    skill = held_out_skill(games)
    by_game, by_player = indicator(games.game).T.tocsr(), indicator(games.player).T.tocsr()
    clusters = [(by, (by * skill).tocsr()) for by in (by_game, by_player)]

    def sums(made: np.ndarray) -> dict[str, np.ndarray]:
        # For each row, d summed over its pairs. Its size is the number of them that differ.
        net = made.astype(float)
        makers = by_game @ net
        net *= games.size[:, None]
        net -= makers[games.game]
        leanings = [weighted @ net / 4 for _, weighted in clusters]
        np.abs(net, out=net)
        shares = [by @ net / 2 for by, _ in clusters]
        pairs = shares[1].sum(axis=0)
        epsilon = ratio(leanings[1].sum(axis=0), pairs)
        scores = [lean - epsilon * share for lean, share in zip(leanings, shares, strict=True)]
        variance = np.maximum(*(dots(score, score) for score in scores))
        return {"preference": epsilon, "preference_se": ratio(np.sqrt(variance), pairs)}

    return by_blocks(sums, games.made, "Preferences")


def effective_players(games: Games) -> float:
    """The number of equally active players that would say as much about habits (Kish)."""
    played = np.bincount(games.player).astype(float)
    return float(played.sum() ** 2 / (played**2).sum())
