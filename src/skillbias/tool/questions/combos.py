"""Are two moves better together? The method is a regression with their interaction."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.errors import InputError
from skillbias.games import Games, move_names
from skillbias.support.words import as_list
from skillbias.tool.fit.estimates import Interactions
from skillbias.tool.questions import request
from skillbias.tool.questions.request import Names
from skillbias.tool.questions.study import Study
from skillbias.tool.results.findings import findings
from skillbias.tool.results.notes import Note, as_columns
from skillbias.tool.results.result import Kind, Result

MOST_PAIRS = 5_000
MOST_MOVES = 2_000  # the most played, among which the commonest pairs are sought
COLUMNS = ["move", "partner", "games", "naive", "value", "se", "low", "high", "verdict", "note"]
COLUMNS += ["finding", "codes", "remark"]
APART = Note("missing", "never seen together", "try matchups, or --against")


def combo_values(
    games: Games,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    outcome: str = "win",
    version: str | None = None,
) -> pd.DataFrame:
    """What having two moves adds beyond each alone (their interaction), with skill removed.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, outcome, version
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
    study = Study(games, controls, fixed_skill, min_games, outcome, version)
    return combos(study, only).table()


def combos(study: Study, only: Names = None) -> Result:
    games = study.games
    request.require_moves(games)
    # A side's combo is no one member's choice, so the columns leave out who made each move.
    held = replace(study.columns(games.moves.index.to_numpy()), made=None)
    pairs, doubts = _pairs(games, held.numbers, only)
    table = study.estimate(Interactions(held, pairs, with_tastes=not study.is_plain))

    names = move_names(games.moves).to_numpy()
    table["move"] = names[pairs["x"]]
    table["partner"] = names[pairs["y"]]
    table["verdict"] = verdicts.direction(table, "synergy", "clash")
    table["finding"] = findings(table, table["clear"], study.outcome.whole_win)
    apart = table.index[pairs["together"] == 0]
    table.update(as_columns([[APART]] * len(apart), apart))
    return study.result(Kind.COMBOS, table[COLUMNS], doubts)


def _pairs(games: Games, held: sparse.csc_array, only: Names) -> tuple[pd.DataFrame, list[Note]]:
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
        partners = np.arange(len(games.moves))
        possible = len(games.moves) - 1
    together = (held[:, moves].T.astype(np.int32) @ held[:, partners]).toarray()
    a, b = np.nonzero(moves[:, None] != partners if len(named) == 1 else moves[:, None] < partners)
    table = pd.DataFrame({"x": moves[a], "y": partners[b], "together": together[a, b]})
    if not table["together"].any():
        raise InputError(
            "No side ever holds two of these moves. A combo needs a column with several moves in "
            "a cell, two move columns, or teams. For one choice against another, ask for matchups."
        )
    doubts = []
    if possible > MOST_PAIRS:
        table = table[table["together"] > 0].nlargest(MOST_PAIRS, "together")
        words = f"Of {possible:,} pairs, examined the {len(table):,} most often seen together."
        doubts.append(Note("some_pairs", words, "Name other moves with --only."))
    return table.sort_values(["x", "y"], ignore_index=True), doubts
