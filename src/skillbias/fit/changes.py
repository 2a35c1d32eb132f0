"""How a value changes from level to level, beyond what the choices around it do."""

import numpy as np
from scipy import special

from skillbias.support.arrays import ratio


def since_the_first(
    value: np.ndarray, errors: np.ndarray, part: np.ndarray, is_own: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """One move's change at each level, its standard error, and Wald's p that all changes are 0.

    `value` is moves x levels, and `errors` holds each move's covariance. Several moves are choices
    that replace one another, each with its `part` of all those made. The change is then less the
    mean change of the others that have both values, each weighted by its precision.
    """
    is_known, own = np.isfinite(value), is_own.argmax()
    levels, first = np.arange(value.shape[1]), is_known[own].argmax()
    steps = (levels[:, None] == levels) * 1.0 - (levels == first)  # each level less the first
    # A value is against the other choices alone. Times their part of the pool, it is against the
    # pool's mean, which is the same for all. Apart from that mean, the errors are independent.
    others = 1 - part
    value, errors = value * others, errors * np.sqrt(others[:, :, None] * others[:, None, :])
    gaps, errors = np.nan_to_num(value) @ steps.T, steps @ errors @ steps.T

    in_both = is_known & is_known[:, [first]] & (levels > first)
    precision = ratio(in_both & ~is_own[:, None], errors.diagonal(axis1=1, axis2=2), 0)
    weights = is_own[:, None] - ratio(precision, precision.sum(axis=0), 0)
    can_tell = in_both[own] & (precision.any(axis=0) | (len(value) == 1))
    change = np.where(can_tell, (weights * gaps).sum(axis=0), np.nan)
    covariance = np.einsum("mi,mij,mj->ij", weights, errors, weights)
    se = np.where(can_tell, np.sqrt(covariance.diagonal().clip(0)), np.nan)
    if not can_tell.any():
        return change, se, np.nan
    tested, inverse = change[can_tell], np.linalg.pinv(covariance[np.ix_(can_tell, can_tell)])
    return change, se, special.chdtrc(len(tested), tested @ inverse @ tested)
