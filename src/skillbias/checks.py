"""Checks that users can run on their own games."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from skillbias import questions, values
from skillbias.errors import InputError
from skillbias.fit import skills
from skillbias.games import Games
from skillbias.groups import fit_levels
from skillbias.words import as_list


def placebo_check(
    games: Games,
    controls: Sequence[str] | str | None = None,
    *,
    fixed_skill: bool = False,
    win_chances: str = "auto",
    placebos: int = 50,
    seed: int = 0,
) -> pd.DataFrame:
    """Plant worthless moves that some players favour, and report the bias each estimator leaves.

    There is a row for placebos tied to skill and one for those tied to experience. `naive`,
    `paper` and `value` are mean estimates, whose truth is 0; `noise` is the standard error of the
    mean `value`, and `coverage` the share of 95% intervals that hold 0.
    """
    questions.require_games(games)
    if placebos < 2:
        raise InputError("placebos must be at least 2.")
    rng = np.random.default_rng(seed)
    traits = {
        # One number for each player: a held-out skill is lower in just the games that were won.
        "skill": skills.ridge_skills(games)[games.player, 0],
        "experience": np.log1p(games.experience),
    }
    planted = games.with_moves(
        {name: plant(trait, placebos, rng) for name, trait in traits.items()},
        keep=as_list(controls),
    )
    names = planted.moves["move"].iloc[-2 * placebos :].tolist()
    table = values.analyse(planted, controls, fixed_skill, 1, win_chances, only=names).table
    table["tied_to"] = np.repeat(list(traits), placebos)
    table["coverage"] = (table["low"] * table["high"] <= 0).where(table["value"].notna())
    groups = table.astype({"coverage": float}).groupby("tied_to", sort=False)
    summary = groups[["naive", "paper", "value", "coverage"]].mean()
    summary.insert(0, "placebos", groups["value"].count())
    summary.insert(4, "noise", groups["value"].sem())
    return summary.reset_index()


def plant(trait: np.ndarray, placebos: int, rng: np.random.Generator) -> np.ndarray:
    """Rows x placebos, each made with chance logistic(z - 0.7) for the standardised trait z."""
    chance = special.expit(skills.standardise(trait) - 0.7)
    return np.column_stack([rng.random(len(chance)) < chance for _ in range(placebos)])


def compare_halves(
    games: Games,
    controls: Sequence[str] | str | None = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
) -> pd.DataFrame:
    """Does a move's value depend on who plays? The paper's Figure 3, as a table.

    `all`, `stronger` and `weaker` are values, each with `_low` and `_high`. Games are halved by
    their players' mean held-out skill. The test compares the two halves, which share no game:
    `differs` says whether its `p` survives Benjamini-Hochberg at 5%.
    """
    questions.require_games(games)
    strength = np.bincount(games.game, skills.held_out_skill(games)) / np.bincount(games.game)
    stronger = np.argsort(np.argsort(strength, kind="stable")) >= len(games) // 2
    half = pd.Categorical.from_codes(np.where(stronger, 0, 1), ["stronger", "weaker"])
    options = games.moves.index.to_numpy(), questions.all_controls(games, controls), fixed_skill
    halves = fit_levels(games, half, *options, min_games)
    parts = {"all": values.fit_moves(games, *options, min_games)}
    parts |= {name: halves[halves["level"] == name] for name in half.categories}
    table = games.moves.copy()
    for name, part in parts.items():
        table[[name, f"{name}_low", f"{name}_high"]] = part[["value", "low", "high"]]
    table["difference"] = table["stronger"] - table["weaker"]
    return table.join(parts["stronger"][["difference_se", "p", "differs"]])


def games_needed(games: Games, table: pd.DataFrame, margin: float = 0.02) -> pd.DataFrame:
    """How many more games like these would narrow each 95% interval to plus or minus `margin`.

    `table` is `move_values(games)`. A standard error falls with the square root of the games.
    It falls a little faster when the same players return, so the advice errs on the safe side.
    """
    if not 0 < margin < 0.5:
        raise InputError("margin is a fraction between 0 and 0.5: for 2 points, pass 0.02.")
    now = (table["high"] - table["low"]) / 2
    more = np.ceil(len(games) * ((now / margin) ** 2 - 1)).clip(lower=0)
    return table[["group", "move"]].assign(margin=now, more_games=more.astype("Int64"))
