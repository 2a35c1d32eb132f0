"""What was asked for: games that the method can use, and the moves that some names mean."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from skillbias.errors import InputError, find
from skillbias.fit import design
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


def moves_against(games: Games, only: Names, against: str | None) -> tuple[np.ndarray, int | None]:
    """The moves to value, and the one to value them against."""
    if against is None:
        return named_moves(games, only), None
    named = named_moves(games, [against])
    if len(named) > 1:
        choices = some(move_names(games.moves)[named])
        raise InputError(f"Several columns have a move {against!r}. Name one of {choices}.")
    column = np.flatnonzero(games.moves["group"] == games.moves["group"][named[0]])
    moves = np.setdiff1d(named_moves(games, only, column), named)
    if not moves.size:
        raise InputError(f"There is no other move of its column to set against {against!r}.")
    return moves, named[0]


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
