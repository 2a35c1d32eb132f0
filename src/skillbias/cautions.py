"""Reasons to doubt a move's value, and to withhold its verdict."""

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.fit import careers, design, variation
from skillbias.fit.estimates import regressions
from skillbias.games import Games, move_names
from skillbias.words import fold

FEWEST_RUNS = 6


def few_switches(games: Games, table: pd.DataFrame) -> pd.Series:
    """A note where a value rests on a handful of changes of choice, and so gets no verdict.

    Whatever else changed at those moments is in the value, and no interval can show that.
    """
    reasons = {
        "no verdict: it rests on a handful of changes of choice; players must switch more often": (
            table["runs"] < FEWEST_RUNS
        ),
        "no verdict: only one player ever switched; add dates to show when": (
            (table["switchers"] == 1) & (not games.ordered)
        ),
    }
    notes = pd.Series(np.select(list(reasons.values()), list(reasons), ""), table.index)
    return notes.where(table["value"].notna(), "")


def bundles(games: Games, moves: np.ndarray, controls: list[str]) -> pd.Series:
    """A note for each of `moves` that has a constant companion, unless that is a control."""
    found = variation.companions(design.contrasts(games), games.any_by_side(games.made), moves)
    names, allowed_for = (
        move_names(games.moves),
        games.moves["group"].map(fold).isin(map(fold, controls)),
    )
    notes = {
        move: f"nearly always comes with {names[other]!r}, and shares its credit"
        for move, other in zip(moves, found, strict=True)
        if other >= 0 and not allowed_for[other]
    }
    return pd.Series(notes, dtype=object)


def after_results(games: Games, moves: np.ndarray, controls: list[str], fixed: bool) -> pd.Series:
    """A note for each of `moves` that players clearly take up or drop after a win or a loss."""
    if not games.ordered or design.FORM in map(fold, controls):
        return pd.Series(dtype=object)
    columns = [name for name in controls if fold(name) in map(fold, games.rows)]
    within = regressions(games, columns, fixed)[0]
    p = careers.follows_results(games, games.made_in(moves), within.unit, within.luck())
    note = f"its choice follows recent results, which biases it: add --control {design.FORM}"
    return pd.Series(note, moves[verdicts.clear(pd.Series(p))], dtype=object)
