"""What every question shares: checking the request, and saying why a number is missing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.fit.design import is_quantity
from skillbias.games import Games
from skillbias.words import as_list, fold, some

Names = Sequence[str] | str | None


def require_games(games: Games) -> None:
    if not isinstance(games, Games):
        raise InputError(f"Expected Games, not {type(games).__name__}. Call read_games first.")
    if games.n_players == len(games.player):
        raise InputError(
            "The method does not apply: every player appears only once, so skill cannot be told "
            "from the moves. It needs players who play repeatedly under the same name."
        )


def require_moves(games: Games) -> None:
    require_games(games)
    if games.moves.empty:
        raise InputError(_suggest_moves(games))


def all_controls(games: Games, asked: Names) -> list[str]:
    """Those asked for, and those that the reader found to be needed, once each."""
    return list({fold(name): name for name in [*as_list(asked), *games.controls]}.values())


def notes(reasons: dict[str, pd.Series]) -> np.ndarray:
    """For each row, the first of the reasons that holds."""
    return np.select(list(reasons.values()), list(reasons), "")


def no_estimate(table: pd.DataFrame, games: Games, fixed_skill: bool) -> dict[str, pd.Series]:
    """The reasons for which a fit itself may give no number."""
    remedy = "more games, or fewer controls"
    if games.ordered and not fixed_skill:
        remedy = "fixed skill (--fixed-skill), or fewer controls"
    return {
        "no number: the solver did not converge; try fewer controls": table["converged"].eq(False),
        f"cannot be estimated: these games cannot tell it from skill and controls; try {remedy}": (
            table["value"].isna()
        ),
    }


def _suggest_moves(games: Games) -> str:
    """The columns in which players of one game differ, with values that recur."""
    lines = []
    for name, column in games.rows.drop(columns=["game", "player", "score"]).head(10_000).items():
        cells = column.astype(str).where(column.notna(), "")
        values = cells.str.split("|").explode().loc[lambda names: names != ""].value_counts()
        differs = cells.groupby(games.game[: len(cells)]).nunique().max() > 1
        if differs and values.max() > 1 and not is_quantity(column):
            lines.append(f"\n  {name}: {some(values.index, 3)}")
    found = (
        f"These could serve:{''.join(lines)}" if lines else "None differs between a game's players."
    )
    return f"Name the columns that hold the moves, with --moves (in Python, moves=). {found}"
