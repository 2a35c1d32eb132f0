"""The skills of skillbias/skills.py, which explains them, at any size; and their errors."""

import numpy as np
from scipy import sparse

from skillbias.games import Games
from skillbias.skills import FOLDS, RIDGE, folds, standardise
from skillbias.tool.fit.batches import in_parallel
from skillbias.tool.fit.design import contrasts
from skillbias.tool.fit.solver import conjugate_gradients

MOST_EXACT = 2_000  # players; with more, their errors are approximated


def ridge_skills(
    games: Games,
    use: np.ndarray | None = None,
    *,
    allow_for_moves: bool = False,
    controls: sparse.csr_array | None = None,
    tolerance: float = 1e-6,
) -> np.ndarray:
    """Players x fits: the s that solves (X'X + 8 I) s = X'(y - 1/2). X says who met whom.

    `use` (games x fits) says which games are in each fit; by default there is one, of all. With
    `allow_for_moves`, what a player's moves are worth is not counted as their skill, and
    nor are the `controls` (sides x terms).
    """
    equations = contrasts(games)
    terms = games.players_by_side()
    if allow_for_moves:
        terms = sparse.hstack([terms, games.any_by_side(games.made)], format="csr")
    if controls is not None:
        terms = sparse.hstack([terms, controls], format="csr")
    design = equations.differences @ terms
    transpose = design.T
    squares = transpose.power(2)

    def solve(games_in_fit: np.ndarray) -> np.ndarray:
        counts = games_in_fit[equations.game]  # equations x fits
        diagonal = squares @ counts + RIDGE

        def apply(skills: np.ndarray) -> np.ndarray:
            gaps = design @ skills
            gaps *= counts
            return transpose @ gaps + RIDGE * skills

        target = transpose @ (counts * equations.result[:, None])
        # With the ridge there is always one clear solution, so this always converges.
        solved, _ = conjugate_gradients(apply, lambda left: left / diagonal, target, tolerance)
        return solved[: games.n_players]

    if use is None:
        return solve(np.ones((len(games), 1), bool))
    halves = np.array_split(use, 2, axis=1)  # one for each core
    return np.hstack(in_parallel(solve, halves, len(equations.game) * FOLDS // 2, "Skills"))


def held_out_skill(games: Games, tolerance: float = 1e-6) -> np.ndarray:
    """For each row, its player's standardised skill, fitted without the fold of its game."""
    fold = folds(games)
    skills = ridge_skills(games, fold[:, None] != np.arange(FOLDS), tolerance=tolerance)
    return standardise(skills[games.player, fold[games.game]])


def skill_errors(games: Games) -> np.ndarray:
    """The standard error of each ridge skill, relative to the average player.

    It has two parts. One is the luck in results, taken to be as large as if sides finished at
    random. The other is the ridge's pull. A ridge of 8 suits true skills whose variance is 1/8
    of a duel's luck, which is 1/4. So the pull adds 8^2 x (1/4) / 8 = RIDGE / 4 to the scatter.
    """
    equations = contrasts(games)
    design = equations.differences @ games.players_by_side()
    sides = np.bincount(games.game_of_side)[equations.game]
    luck = (sides + 1) / 12  # the variance of an equation's result, if the order is random
    if games.n_players > MOST_EXACT:  # opponents' and teammates' skills are taken as known
        squares = design.power(2).T
        return np.sqrt(squares @ luck + RIDGE / 4) / (squares.sum(axis=1) + RIDGE)
    ridge = RIDGE * np.eye(games.n_players)
    inverse = np.linalg.inv((design.T @ design).toarray() + ridge)
    inverse -= inverse.mean(axis=0)  # so that it gives each skill less the mean of all
    scatter = (design.T @ sparse.diags_array(luck) @ design).toarray() + ridge / 4
    variance = (inverse @ scatter * inverse).sum(axis=1)  # the diagonal of inverse scatter inverse'
    return np.sqrt(variance)
