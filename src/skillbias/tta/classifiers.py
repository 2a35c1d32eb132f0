"""The strategy guide's classification problem: labels, features, and honest validation."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GroupShuffleSplit
from sklearn.svm import LinearSVC

from skillbias.support.arrays import indicator, ratio
from skillbias.tta.records import Records


def share_of_winner(records: Records) -> pd.Series:
    """Each score over the winner's. It is 0 for a player who resigned."""
    score = records.players["score"].clip(lower=0)
    best = score.groupby(records.players["game"]).transform("max")
    return (score / best.where(best > 0)).fillna(1).mask(records.players["resigned"], 0)


def relative_aspects(records: Records) -> np.ndarray:
    """Each aspect less its mean over the game's players in that round.

    A difference, since food and early culture are often 0 or below and a ratio would not exist.
    """
    game = pd.factorize(records.players["game"])[0]
    flat = records.aspects.reshape(len(game), -1)
    by_game = indicator(game).T
    mean = ratio(by_game @ np.nan_to_num(flat), by_game @ np.isfinite(flat))
    return (flat - mean[game]).reshape(records.aspects.shape)


def portions(aspects: np.ndarray, parts: int = 11) -> np.ndarray:
    """Rows x parts x aspects: each player's game cut into equal parts, and averaged over each."""
    rounds = np.isfinite(aspects[:, :, 0]).sum(axis=1)
    result = np.zeros((len(aspects), parts, aspects.shape[2]))
    for length in np.unique(rounds[rounds > 0]):
        # Cut each round into `parts` slices. Every portion then has `length` of them.
        slices = np.repeat(np.eye(length), parts, axis=0).reshape(parts, length, length)
        result[rounds == length] = slices.mean(axis=1) @ aspects[rounds == length, :length]
    return result


def validate(
    features: np.ndarray,
    good: np.ndarray,
    groups: np.ndarray,
    *,
    model: BaseEstimator | None = None,
    rows: int = 10_000,
    fits: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Train on about `rows` rows and test on as many others, `fits` times. No group is split.

    Each fit gives its `accuracy`, the `baseline` of always guessing the commoner label in
    training, and its `weights` if the model is linear, as the default is.
    """
    model = LinearSVC(C=0.1, dual=False) if model is None else model
    features = features.reshape(len(features), -1)
    good, groups = np.asarray(good), pd.factorize(np.asarray(groups))[0]
    size = max(1, int(min(rows / len(good), 0.5) * (groups.max() + 1)))
    splits = GroupShuffleSplit(fits, train_size=size, test_size=size, random_state=seed)
    results: list[tuple[float, float, np.ndarray | None]] = []
    for train, test in splits.split(features, good, groups):
        commoner = good[train].mean() >= 0.5
        baseline = np.mean(good[test] == commoner)
        if np.all(good[train] == commoner):  # with one label there is nothing to learn
            results.append((baseline, baseline, np.zeros(features.shape[1])))
            continue
        fitted = clone(model).fit(features[train].astype(float), good[train])
        weights = fitted.coef_[0] if hasattr(fitted, "coef_") else None
        results.append((fitted.score(features[test], good[test]), baseline, weights))
    return pd.DataFrame(results, columns=["accuracy", "baseline", "weights"])
