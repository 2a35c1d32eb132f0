"""Repeat a simulation from seeds 0, 1, 2 and so on, on every core."""

import warnings

from joblib import Parallel, delayed

from skillbias import SkillBiasWarning


def each_seed(work, runs):
    """A list of `work(seed=...)`."""
    return Parallel(-1)(delayed(_quietly)(work, seed) for seed in range(runs))


def _quietly(work, seed):
    with warnings.catch_warnings(action="ignore", category=SkillBiasWarning):
        return work(seed=seed)
