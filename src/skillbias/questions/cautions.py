"""Reasons to doubt a move's value, and to withhold its verdict."""

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.fit import careers, design, paper, preference, variation
from skillbias.fit.estimates import regressions
from skillbias.games import Games, move_names
from skillbias.support.words import count, fold, some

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


def joined(first: pd.Series, *others: pd.Series) -> pd.Series:
    """Several notes on each move as one."""
    columns = [notes.reindex(first.index, fill_value="") for notes in (first, *others)]
    return pd.Series(
        ["; ".join(filter(None, row)) for row in zip(*columns, strict=True)], first.index
    )


def about_players(games: Games, fixed_skill: bool) -> list[str]:
    doubts = []
    if not games.ordered and not fixed_skill:
        doubts.append(
            "With no dates, each player's skill is held fixed, so a move taken up while improving "
            "looks too good. Name the dates with --order, or the game column if its ids count up."
        )
    pools = np.bincount(design.pools(games, games.player))
    if len(pools) > 1:
        doubts.append(
            f"The players form {len(pools):,} pools that never meet (the largest has "
            f"{count(pools.max(), 'player')}). Values hold, but skills and "
            "preferences compare players only within a pool."
        )
    if preference.effective_players(games) < verdicts.FEWEST_PLAYERS:
        doubts.append(
            "With so few regular players, what strong players like may be one person's taste, "
            "so verdicts say only good, bad or unclear."
        )
    return doubts


def about_the_paper(
    games: Games, table: pd.DataFrame, applies: bool
) -> tuple[pd.Series, list[str]]:
    """Where the assumptions of Eq. 18 fail: a note for each move, and warnings."""
    notes, doubts = pd.Series("", table.index), []
    if applies and paper.poorly_rated(games) > 0.25:
        doubts.append(
            f"Too few games a player for the paper's formula: {paper.poorly_rated(games):.0%} of "
            f"results are from players with under {paper.FEW_GAMES} games. The corrected value "
            "does not use it."
        )
    for reason, fails in paper.doubts(table).items():
        if fails.any():
            notes = joined(notes, fails.map({True: f"ignore 'paper' only: {reason}", False: ""}))
            doubts.append(
                f"The paper's formula is unreliable for {some(table['move'][fails], 3)}: "
                f"{reason}. The corrected value does not use it."
            )
    return notes, doubts
