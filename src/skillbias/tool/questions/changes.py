"""How a move's value changes from level to level, beside the other choices of its column."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.support.arrays import ratio
from skillbias.tool.fit.intervals import Z95
from skillbias.tool.fit.levels import since_the_first
from skillbias.tool.questions.request import Levels
from skillbias.tool.questions.study import Study

BASELINE = 20  # a change is measured against this many choices of each level, the most played


class Pool(NamedTuple):
    """Choices whose changes are measured against one another."""

    part: pd.DataFrame  # moves x levels: each one's part of those made, if they replace one another
    baseline: np.ndarray  # those that a change is measured against


def pool_of(study: Study, levels: Levels, name: str) -> Pool:
    moves = np.flatnonzero(study.games.moves["group"] == name)
    times = np.diff(levels.made(moves).indptr).reshape(len(moves), -1)[:, :-1]
    part = pd.DataFrame(ratio(times, times.sum(axis=0), 0), moves)
    is_common = (part.rank(method="min", ascending=False) <= BASELINE) & (part > 0)
    return Pool(part * study.replace_one_another(name), moves[is_common.any(axis=1)])


def with_changes(
    values: pd.DataFrame, moves: np.ndarray, pools: Sequence[Pool] = ()
) -> pd.DataFrame:
    """The rows of some moves, with each `change`, its interval, and the test that all are 0."""
    levels = values["step"].max() + 1
    value = values["value"].to_numpy().reshape(-1, levels)
    fitted = values.index[::levels]
    # A row with few games has Student's wider interval, and a test must respect that.
    se = np.nan_to_num(values["half_width"].to_numpy()).reshape(-1, levels) / Z95
    correlation = np.zeros((*value.shape, levels))
    if (known := np.isfinite(value)).any():
        correlation[known] = np.nan_to_num(values["correlation"][known.ravel()].tolist())
    errors = se[:, :, None] * correlation * se[:, None, :]

    # A level whose verdict is withheld keeps its change, but is left out of the test.
    tested = np.where(values["withheld"].to_numpy().reshape(value.shape), np.nan, value)

    def compared(move: int, pool: Pool | None) -> tuple[np.ndarray, np.ndarray, float]:
        others = np.union1d(pool.baseline, move) if pool else np.array([move])
        part = pool.part.loc[others].to_numpy() if pool else np.zeros((1, levels))
        at, is_own = fitted.get_indexer(others), others == move
        change, se, p = since_the_first(value[at], errors[at], part, is_own)
        if np.isnan(tested[at][known[at]]).any():
            p = since_the_first(tested[at], errors[at], part, is_own)[2]
        return change, se, p

    def steady(pool: Pool) -> Pool:
        """Without those that clearly changed, or one that was cut would make the rest rise."""
        p = pd.Series([compared(move, pool)[2] for move in pool.baseline])
        if p.count() < 3 or not verdicts.clear(p).any():
            return pool
        return steady(pool._replace(baseline=np.delete(pool.baseline, p.idxmin())))

    # Moves of a list may or may not crowd each other out, so a change must hold either way.
    ways: dict[int, list[Pool | None]] = {}
    for pool in map(steady, pools):
        ways |= dict.fromkeys(pool.part.index, [pool] if pool.part.any(axis=None) else [pool, None])
    each = ([compared(move, way) for way in ways.get(move, [None])] for move in moves)
    changes = [max(own, key=lambda found: np.nan_to_num(found[2])) for own in each]
    change, se, each_p = map(np.ravel, zip(*changes, strict=True))
    table = values.loc[moves].assign(change=change, change_se=se, p=each_p.repeat(levels))
    table["differs"] = verdicts.clear(table["p"].groupby(level=0).first())
    return table.assign(change_low=change - Z95 * se, change_high=change + Z95 * se)
