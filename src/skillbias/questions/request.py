"""What every question shares: checking the request, and saying why a number is missing."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from skillbias.errors import CHECK, InputError, SeriousNote, find
from skillbias.fit import design, habits
from skillbias.games import Games, move_names
from skillbias.support.words import as_list, fold, some

Names = Sequence[str] | str | None
RESULT_WORDS = {"score", "points", "vp", "rank", "place", "won", "win", "winner", "result"}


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


def named_moves(games: Games, names: Names, among: np.ndarray | None = None) -> np.ndarray:
    """The numbers of the moves with these names, in order. No names means all."""
    moves = games.moves if among is None else games.moves.iloc[among]
    if not as_list(names):
        return moves.index.to_numpy()
    plain, full = moves["move"].astype(str), move_names(moves)
    known = dict.fromkeys([*plain, *full])
    # An exact name comes first, for the moves `bxc3` and `Bxc3` differ only in case.
    asked = [name if name in known else find(name, known, "move") for name in as_list(names)]
    return moves.index[plain.isin(asked) | full.isin(asked)].to_numpy()


def why_missing(table: pd.DataFrame, games: Games, fixed_skill: bool, min_games: int) -> np.ndarray:
    """For each row without a value, the first reason that holds, with what to try."""
    remedy = "fixed skill" if games.ordered and not fixed_skill else "more games"
    reasons = {
        "cannot be estimated: sides never differed on it; see --by": table["games"] == 0,
        f"too few games (under {min_games}); try a lower --min-games": table["games"] < min_games,
        "cannot be estimated: it never varies within a player; someone must switch": (
            table.get("switchers", pd.Series(1, table.index)) == 0
        ),
        "no number: the solver did not converge; try fewer controls": table["converged"].eq(False),
        f"cannot be estimated: it always goes with a control, or with some players; try {remedy}": (
            table["value"].isna()
        ),
    }
    return np.select(list(reasons.values()), list(reasons), "")


def doubts_about_teams(games: Games, controls: list[str], fixed_skill: bool) -> list[str]:
    if not games.has_teams:
        return []
    doubts = []
    if habits.is_needed(games, design.skill_units(games, fixed_skill)):
        doubts.append(
            "These teams have too few games to rate every player, so each is compared with their "
            "own habits. That removes a player's own skill, but a move chosen because the "
            "opponent is strong keeps up to a third of its bias."
        )
    members = pd.Series(np.bincount(games.side)).groupby(games.game_of_side)
    if not controls and (members.min() < members.max()).mean() > 0.1:
        doubts.append(
            SeriousNote(
                f"{CHECK}the sides differ in size. Each move then gets the credit for the side "
                "that tends to hold it. Pass the column that names the sides as a --control."
            )
        )
    return doubts


def _suggest_moves(games: Games) -> str:
    """The columns in which players of one game differ, with values that recur."""
    lines = []
    for name, column in games.rows.drop(columns=["game", "player", "score"]).head(10_000).items():
        if _is_a_result(games, column):
            continue
        cells = column.astype(str).where(column.notna(), "")
        values = cells.str.split("|").explode().loc[lambda names: names != ""].value_counts()
        differs = cells.groupby(games.game[: len(cells)]).nunique().max() > 1
        if differs and values.max() > 1 and not design.is_quantity(column):
            lines.append(f"\n  {name}: {some(values.index, 3)}")
    found = (
        f"These could serve:{''.join(lines)}" if lines else "None differs between a game's players."
    )
    return f"Name the columns that hold the moves, with --moves (in Python, moves=). {found}"


def _is_a_result(games: Games, column: pd.Series) -> bool:
    """Whether it is named like one, or its values each go with winning or with losing."""
    if RESULT_WORDS & set(fold(column.name).replace("_", " ").split()):
        return True
    outcome = pd.Series(np.sign(games.surplus[games.side][: len(column)]))
    outcomes = outcome.groupby(column.astype(str).to_numpy()).nunique()
    return len(column) >= 20 and len(outcomes) <= 3 and bool((outcomes == 1).all())
