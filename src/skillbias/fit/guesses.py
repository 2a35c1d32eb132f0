"""Best guesses: what noisy values most likely are, given how much such values differ at all.

True values are normal, with an unknown spread that has a half-normal prior. Everything is averaged
over that spread, so a few moves never collapse into one value, as they would with its single best
estimate, which is often 0.
"""

import numpy as np
import pandas as pd
from scipy import special

PRIOR = 0.1  # the scale of the prior on the spread, and on a mean that is not known to be 0
SPREADS = np.geomspace(1e-4, 0.6, 120)[:, None]
FEWEST_DRAWS, MOST_DRAWS, MOST_NUMBERS = 400, 20_000, 400_000


def best_guesses(
    value: np.ndarray, se: np.ndarray, *, centred: bool, share: np.ndarray | float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean of each value, and seeded draws from the posterior: draws x values.

    Values are in units of a whole win. `centred` says that their mean is 0. So it is where moves
    replace one another, and then each move's `share` of the choices is given too: such values
    have one degree of freedom fewer than there are moves.
    """
    free = 1 - np.broadcast_to(share, value.shape)
    precision = 1 / (se**2 + SPREADS**2)  # spreads x values
    fit = (free * (np.log(precision) - precision * value**2)).sum(axis=1, keepdims=True)
    mean_variance = 0 if centred else 1 / (precision.sum(axis=1, keepdims=True) + PRIOR**-2)
    total = (precision * value).sum(axis=1, keepdims=True)
    mean = mean_variance * total
    if not centred:
        fit += mean * total + np.log(mean_variance)
    # The spreads are a geometric series, so each stands for a stretch as long as itself.
    weight = special.softmax(fit / 2 - (SPREADS / PRIOR) ** 2 / 2 + np.log(SPREADS))
    kept = SPREADS**2 * precision  # how much of its distance from the mean a value keeps
    guess = (weight * (mean + kept * (value - mean))).sum(axis=0)

    rng = np.random.default_rng(0)
    size = int(np.clip(MOST_NUMBERS // len(value), FEWEST_DRAWS, MOST_DRAWS))
    spread = np.searchsorted(weight.cumsum(), (np.arange(size) + 0.5) / size)
    means = mean[spread] + np.sqrt(mean_variance + 0 * mean)[spread] * rng.normal(size=(size, 1))
    # Luck is dealt in order of value, so that the moves' names and order do not matter.
    luck = rng.normal(size=(size, len(value)))[:, value.round(6).argsort().argsort()]
    return guess, means + kept[spread] * (value - means) + np.sqrt(kept[spread]) * se * luck


def chance_best(draws: np.ndarray, share: np.ndarray | float = 0) -> np.ndarray:
    """How often each value is the highest. No count of draws can show a chance of 0 or 1."""
    # Where one choice is too high the others are too low, which widens the gaps between them.
    centre = draws.mean(axis=0)
    widened = centre + (draws - centre) / np.sqrt(np.maximum(1 - share, 0.5))
    wins = np.bincount(widened.argmax(axis=1), minlength=len(centre)) + 1 / len(centre)
    return wins / wins.sum()


def shrink_to_zero(value: pd.Series, se: pd.Series) -> pd.Series:
    """The best guesses of values whose sign is arbitrary. Missing ones stay so."""
    known = value.dropna()
    if known.empty:
        return value
    guess = best_guesses(known.to_numpy(), se[known.index].to_numpy(), centred=True)[0]
    return pd.Series(guess, known.index).reindex(value.index)
