"""Are two moves better together?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.errors import InputError, warn
from skillbias.fit import variation
from skillbias.fit.blocks import dense_width, in_parallel, stacked
from skillbias.fit.columns import Cleaned, Columns
from skillbias.fit.estimates import move_columns, regressions
from skillbias.fit.within import CLOSE, Regression
from skillbias.games import Games, move_names
from skillbias.questions import request
from skillbias.questions.request import Names
from skillbias.support.arrays import dots, ratio
from skillbias.support.words import as_list

MOST_PAIRS = 5_000
MOST_MOVES = 2_000  # the most played, among which the commonest pairs are sought
COLUMNS = ["move", "partner", "games", "naive", "value", "se", "low", "high", "verdict", "note"]


def combo_values(
    games: Games,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
) -> pd.DataFrame:
    """What having two moves adds beyond each alone (their interaction), with skill removed.

    Parameters
    ----------
    games, controls, fixed_skill, min_games
        As for `move_values`. In a team, two members may hold one move each.
    only : str or list of str, optional
        The moves to pair with each other; one name is paired with all. Otherwise, of over 5,000
        pairs, the 5,000 most often seen together are examined.

    Returns
    -------
    DataFrame
        A row for each `move` and `partner`, once. The `verdict` (Benjamini-Hochberg at 5%) is
        `synergy`, `clash` or `unclear`.

    Examples
    --------
    >>> table = sb.combo_values(simulate.duels().games, only=["card 0", "card 1"])
    >>> table["verdict"].tolist()
    ['synergy']
    """
    request.require_moves(games)
    # A side's combo is no one member's choice, so the columns leave out who made each move.
    held = replace(move_columns(games, games.moves.index.to_numpy())[0], made=None)
    table, doubts = _pairs(games, held.numbers, only)
    controls = request.all_controls(games, controls)
    within, naive = regressions(games, controls, fixed_skill)
    width = dense_width(len(within.result))

    def tile(pairs: pd.DataFrame) -> dict[str, np.ndarray]:
        """A few moves with a few partners, so that each is cleaned once for many pairs."""
        x, y = held[pairs["move"].to_numpy()], held[pairs["partner"].to_numpy()]
        both = Columns(sparse.csc_array(x.numbers * y.numbers), np.minimum(x.kept, y.kept))
        return {
            "row": pairs.index.to_numpy(),
            "games": variation.games_that_differ(games, both.numbers),
            "naive": _interactions(naive, held, pairs, both)["value"],
            **_interactions(within, held, pairs, both),
        }

    seen = table[table["together"] > 0]
    tiles = [pairs for _, pairs in seen.groupby([seen["move"] // width, seen["partner"] // width])]
    fitted = stacked(in_parallel(tile, tiles, 3 * width * len(within.result), "Combos"))
    table = table.join(fitted.set_index("row")).fillna({"games": 0}).astype({"games": int})
    missing = (table["games"] < max(min_games, 1)) | table["value"].isna()
    table.loc[missing, ["naive", "value", "se", "low", "high", "p"]] = np.nan
    table["note"] = request.why_missing(table, games, fixed_skill, min_games)
    table.loc[table["together"] == 0, "note"] = "never seen together; try matchups, or --against"
    direction = np.where(table["value"] > 0, "synergy", "clash")
    table["verdict"] = np.where(verdicts.clear(table["p"]), direction, "unclear")
    warn(doubts + request.doubts_about_teams(games, controls, fixed_skill))
    names = move_names(games.moves).to_numpy()
    return table.assign(move=names[table["move"]], partner=names[table["partner"]])[COLUMNS]


def _pairs(games: Games, held: sparse.csc_array, only: Names) -> tuple[pd.DataFrame, list[str]]:
    """The pairs to examine, with how often a side held both, and a note if they are not all."""
    named = request.named_moves(games, only)
    possible = len(named) * (len(named) - 1) // 2
    if as_list(only) and possible > MOST_PAIRS:
        raise InputError(
            f"These moves make {possible:,} pairs, and the limit is {MOST_PAIRS:,}. Name at most "
            "100 with --only, or none for the pairs that are most often seen together."
        )
    moves = partners = named[np.argsort(-np.diff(held.indptr)[named], kind="stable")[:MOST_MOVES]]
    if len(named) == 1:
        partners, possible = np.arange(len(games.moves)), len(games.moves) - 1
    together = (held[:, moves].T.astype(np.int32) @ held[:, partners]).toarray()
    a, b = np.nonzero(moves[:, None] != partners if len(named) == 1 else moves[:, None] < partners)
    table = pd.DataFrame({"move": moves[a], "partner": partners[b], "together": together[a, b]})
    if not table["together"].any():
        raise InputError(
            "No side ever holds two of these moves. A combo needs a column with several moves in "
            "a cell, two move columns, or teams. For one choice against another, ask for matchups."
        )
    doubts = []
    if possible > MOST_PAIRS:
        table = table[table["together"] > 0].nlargest(MOST_PAIRS, "together")
        doubts.append(
            f"Of {possible:,} pairs, examined the {len(table):,} most often seen together. "
            "Name other moves with --only."
        )
    return table.sort_values(["move", "partner"], ignore_index=True), doubts


def _interactions(
    regression: Regression, held: Columns, pairs: pd.DataFrame, both: Columns
) -> dict[str, np.ndarray]:
    """The slope on x * y with x and y as controls, or any two good moves would seem a combo."""
    partners, place = np.unique(pairs["partner"], return_inverse=True)
    cleaned_partners = regression.clean(held[partners], CLOSE)
    parts = []
    for move, rows in pairs.groupby("move").indices.items():
        x = regression.clean(held[move : move + 1], CLOSE)
        y = _allowing_for(x, cleaned_partners[place[rows]])
        xy = _allowing_for(y, _allowing_for(x, regression.clean(both[rows], CLOSE)))
        result = _less(_less(regression.result, x), y)
        parts.append(regression.slopes(xy, result, fitted=3))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _less(columns: np.ndarray, control: Cleaned) -> np.ndarray:
    """What a control leaves of some columns."""
    slope = ratio(dots(control.instrument, columns), control.information, 0)
    return columns - control.column * slope


def _allowing_for(control: Cleaned, cleaned: Cleaned) -> Cleaned:
    column = _less(cleaned.column, control)
    if cleaned.instrument is cleaned.column:
        return replace(cleaned, column=column, instrument=column)
    reverse = replace(control, column=control.instrument, instrument=control.column)
    return replace(cleaned, column=column, instrument=_less(cleaned.instrument, reverse))
