"""The moves of one column as alternatives: what is each of them measured against?"""

import numpy as np

from skillbias.errors import InputError
from skillbias.fit.joint import MOST_JOINT
from skillbias.games import Games
from skillbias.support.arrays import ratio


def replace_one_another(games: Games, name: str) -> bool:
    """Whether sides make a set number of this column's moves, as they take one faction each."""
    moves = np.flatnonzero(games.moves["group"] == name)
    held = games.any_by_side(games.made_in(moves)).sum(axis=1)
    return bool(np.mean((held > 0) & (held == np.median(held))) > 0.9)


def whole_column(games: Games, name: str, levels: int = 1) -> np.ndarray:
    """The numbers of a column's moves, if one fit can hold them all at so many levels."""
    moves = np.flatnonzero(games.moves["group"] == name)
    if len(moves) * levels > MOST_JOINT:
        each = f" at each of {levels} levels" if levels > 1 else ""
        raise InputError(
            f"{name!r} has {len(moves):,} moves{each}, and the limit for a joint fit is "
            f"{MOST_JOINT:,}. Leave it out of --control and drop --against, or keep fewer games "
            "with --where."
        )
    return moves


def against(baseline: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """Moves x subjects: weights for each subject less the other moves' mean, by `baseline`.

    With a baseline of zeros, a subject is measured against not making it.
    """
    own = np.arange(len(baseline))[:, None] == subjects
    others = baseline[:, None] * ~own
    return own - ratio(others, others.sum(axis=0), 0)
