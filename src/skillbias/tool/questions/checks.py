"""Checks that users can run on their own games."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from skillbias.errors import InputError
from skillbias.games import Games
from skillbias.skills import standardise, stronger_games
from skillbias.tool.fit import mixing, skills
from skillbias.tool.fit.estimates import Alone
from skillbias.tool.questions import request, values
from skillbias.tool.questions.changes import with_changes
from skillbias.tool.questions.groups import allowing_for, fit_levels
from skillbias.tool.questions.study import Study
from skillbias.tool.questions.versions import ALL
from skillbias.tool.results.notes import as_columns
from skillbias.tool.results.result import Kind


def placebo_check(
    games: Games,
    controls: request.Names = None,
    *,
    fixed_skill: bool = False,
    win_chances: str = "auto",
    placebos: int = 50,
    seed: int = 0,
) -> pd.DataFrame:
    """Plant worthless moves that some players favour, and report the bias each estimator leaves.

    Parameters
    ----------
    games, controls, fixed_skill, win_chances
        As for `move_values`.
    placebos, seed : int
        How many to plant of each kind, and the seed for who makes them.

    Returns
    -------
    DataFrame
        A row for placebos `tied_to` skill, one for experience and, where the order of play is
        known, one for results: moves made more often after a loss, which the control "form" mends.
        `naive`, `paper` and `value` are mean estimates, whose truth is 0. `noise` is the standard
        error of the mean `value`, and `coverage` the share of 95% intervals that hold 0.

    Examples
    --------
    >>> sb.placebo_check(club, placebos=5)["tied_to"].tolist()
    ['skill', 'experience', 'results']
    """
    study = _with_placebos(Study(games, controls, fixed_skill, version=ALL), placebos, seed)
    return _means(values.analyse(study, with_preference=False, win_chances=win_chances).rows)


def placebo_means(study: Study, placebos: int) -> pd.DataFrame:
    """For the report, which shows neither Eq. 18 nor the intervals that cautions would widen."""
    study = _with_placebos(study, placebos, seed=0)
    moves = study.games.moves
    table = study.without_cautions(Alone(study.columns(moves.index.to_numpy())))
    return _means(moves.join(table).assign(paper=np.nan))


def _with_placebos(study: Study, placebos: int, seed: int) -> Study:
    if placebos < 2:
        raise InputError("placebos must be at least 2.")
    games = study.games
    rng = np.random.default_rng(seed)
    chances = {
        # One number for each player: a held-out skill is lower in just the games that were won.
        "skill": _tied_to(skills.ridge_skills(games)[games.player, 0]),
        "experience": _tied_to(np.log1p(games.experience)),
    }
    if games.ordered:
        chances["results"] = after_a_loss(games)
    planted = games.with_moves({name: plant(p, placebos, rng) for name, p in chances.items()})
    study = study.with_moves(planted.moves, planted.made)
    study.min_games = 1
    return study


def _means(table: pd.DataFrame) -> pd.DataFrame:
    table["tied_to"] = table["group"].str.removeprefix("made-up ")
    table["coverage"] = (table["low"] * table["high"] <= 0).where(table["value"].notna())
    groups = table.astype({"coverage": float}).groupby("tied_to", sort=False)
    summary = groups[["naive", "paper", "value", "coverage"]].mean()
    summary.insert(0, "placebos", groups["value"].count())
    summary.insert(4, "noise", groups["value"].sem())
    return summary.reset_index()


def _tied_to(trait: np.ndarray) -> np.ndarray:
    return special.expit(standardise(trait) - 0.7)


def after_a_loss(games: Games) -> np.ndarray:
    """For each row, a chance: 35% if its player lost their last game, and 15% if they won."""
    return 0.25 - 0.1 * np.sign(games.form[:, 0])


def plant(chance: np.ndarray, placebos: int, rng: np.random.Generator) -> np.ndarray:
    """Rows x placebos, each made with its row's chance."""
    return np.column_stack([rng.random(len(chance)) < chance for _ in range(placebos)])


def compare_halves(
    games: Games,
    controls: request.Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    outcome: str = "win",
    version: str | None = None,
) -> pd.DataFrame:
    """Does a move's value depend on who plays? The paper's Figure 3, as a table.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, outcome, version
        As for `move_values`.

    Returns
    -------
    DataFrame
        `all`, `stronger` and `weaker` are values, each with `_low` and `_high`. Games are halved by
        their players' mean held-out skill. `p` tests the `difference` between the halves, and
        `differs` says whether it is clear (Benjamini-Hochberg at 5%). `note` is as elsewhere.

    Examples
    --------
    >>> sb.compare_halves(club)["differs"].any().item()
    False
    """
    study = Study(games, controls, fixed_skill, min_games, outcome, version)
    games = study.games
    request.require_moves(games)
    is_weaker = ~stronger_games(games, skills.held_out_skill(games))[games.game]
    levels = request.Levels(games, pd.Index(["stronger", "weaker"]), is_weaker.astype(int))
    if mixing.mixing(games) < mixing.VERY_POOR and not study.log:
        levels = replace(levels, doubt=request.CANNOT_COMPARE, withheld=True)
    moves = games.moves.index.to_numpy()
    halves = with_changes(fit_levels(allowing_for(study, levels, "half"), levels, moves), moves)
    parts = {"all": values.fit_moves(study, moves)}
    parts |= {name: halves[halves["level"] == name] for name in levels.names}
    table = games.moves.copy()
    for name, part in parts.items():
        table[[name, f"{name}_low", f"{name}_high"]] = part[["value", "low", "high"]]
    table["difference"] = table["stronger"] - table["weaker"]
    table[["difference_se", "p", "differs"]] = parts["weaker"][["change_se", "p", "differs"]]
    notes = halves["notes"].groupby(level=0).sum()
    return study.result(Kind.HALVES, table.join(as_columns(notes, notes.index))).table(quiet=True)
