"""Which moves belong together in a tier list, and how sure is each one's rank?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from skillbias.fit.intervals import Z95
from skillbias.games import rank_by_games
from skillbias.verdicts import MATTERS


class Tier(NamedTuple):
    meaning: str
    colour: str


TIERS = {
    "S": Tier("helps most", "#9ecae9"),
    "A": Tier("likely helps", "#d3e7f5"),
    "B": Tier("no clear effect", "#eeeeee"),
    "C": Tier("likely hurts", "#fbe7bd"),
    "D": Tier("hurts most", "#f4c770"),
}
KEY = (
    "Best guesses in points of win chance, with the players' skill removed, and the ranks that "
    "each could hold (95%). Within a tier the order is alphabetical."
)
DRAWS = 1_000


def tiers(values: pd.DataFrame, most: int = 60) -> pd.DataFrame:
    """One column's rows of `move_values`, with `tier`, `best_rank` and `worst_rank` (95%).

    A move leaves tier B when its best guess's range misses 0, and reaches S or D when that range
    also misses the median of the moves on its side. Where no move has a verdict, all stay in B.
    Within a tier the order is alphabetical. Beyond `most` moves, B loses its least played.
    """
    known = values.dropna(subset="shrunk")
    guess, low, high = known["shrunk"], known["shrunk_low"], known["shrunk_high"]
    has_verdict = known["verdict"].isin(MATTERS)
    may_leave = has_verdict.any() & ~known["note"].str.contains("no verdict")
    helps = may_leave & ((low > 0) | (has_verdict & (guess > 0) & (known["value"] > 0)))
    hurts = may_leave & ((high < 0) | (has_verdict & (guess < 0) & (known["value"] < 0)))
    rules = {
        "S": helps & (low > guess[helps].median()),
        "A": helps,
        "D": hurts & (high < guess[hurts].median()),
        "C": hurts,
    }
    tier = pd.Categorical(np.select(list(rules.values()), list(rules), "B"), list(TIERS))

    draws = np.random.default_rng(0).normal(guess, (high - low) / (2 * Z95), (DRAWS, len(known)))
    ranks = (-draws).argsort(axis=1).argsort(axis=1) + 1
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    table = known.assign(tier=tier, best_rank=best, worst_rank=worst)
    by_use = rank_by_games(table, first=helps | hurts)
    shown = table[helps | hurts | (by_use <= most)]
    return shown.sort_values("move", key=lambda names: names.str.casefold()).sort_values(
        "tier", kind="stable"
    )


def rank_range(best: int, worst: int) -> str:
    return f"rank {best}" if best == worst else f"rank {best} to {worst}"
