"""How does one choice fare against another, between equal players?"""

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit.columns import Columns
from skillbias.fit.estimates import MOST_JOINT, JointFit, move_columns, regressions
from skillbias.games import Games
from skillbias.questions import request
from skillbias.questions.request import Names
from skillbias.support.words import fold, some

MOST_PAIRS = 5_000_000  # of opposing sides: each is an equation here
COLUMNS = ["move", "against", "games", "naive", "value", "se", "low", "high"]
COLUMNS += ["expected", "shrunk", "verdict", "note"]


def matchup_values(
    games: Games,
    column: str | None = None,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
) -> pd.DataFrame:
    """The chance that each choice beats each other, less a half, with skill removed.

    Parameters
    ----------
    games, controls, fixed_skill, min_games
        As for `move_values`.
    column : str, optional
        The move column, if there are several. Each side holds at most one of its moves.
    only : str or list of str, optional
        The choices to set against each other; one name is set against all.

    Returns
    -------
    DataFrame
        A row for each `move` and `against` that met, in both directions. `expected` is the gap in
        their overall strengths, and the `verdict` (Benjamini-Hochberg at 5%) says whether `value`
        departs from that: `counters`, `countered` or `unclear`.

    Examples
    --------
    >>> sb.matchup_values(club, "faction").shape
    (20, 12)
    """
    request.require_moves(games)
    moves, held = _one_choice_each(games, column)
    names = games.moves["move"][moves].to_numpy()
    met = _meetings(games, held)
    cells = met.groupby(["move", "against"], as_index=False).agg(games=("game", "nunique"))
    asked = np.flatnonzero(np.isin(moves, request.named_moves(games, only, moves)))
    is_asked = cells[["move", "against"]].isin(asked).sum(axis=1) >= min(len(asked), 2)
    fitted = cells if len(cells) <= MOST_JOINT else cells[is_asked]
    if not is_asked.any():
        raise InputError("These choices never met each other. Name others, or leave out --only.")
    if len(fitted) > MOST_JOINT:
        raise InputError(
            f"There are {len(fitted):,} different matchups, and the limit is {MOST_JOINT:,}. Name "
            "the choices that interest you with --only, or keep fewer games with --where."
        )

    group = fold(games.moves["group"][moves[0]])
    controls = [name for name in request.all_controls(games, controls) if fold(name) != group]
    within, naive = regressions(games, controls, fixed_skill, over_pairs=True)
    kept = move_columns(games, moves)[0].kept
    overall = Columns(sparse.csc_array(within.equations.differences @ held), kept)
    columns = _cell_columns(met, fitted, overall)
    table = cells[is_asked].copy()
    shown = table[table["games"] >= min_games]
    weights = sparse.eye_array(len(columns), format="csc")[:, fitted.index.get_indexer(shown.index)]
    choices = np.eye(len(moves))
    expected = JointFit(within, overall).values(
        choices[:, shown["move"]] - choices[:, shown["against"]]
    )
    estimates = JointFit(within, columns).estimates(weights.toarray(), np.nan_to_num(expected))
    estimates["naive"] = JointFit(naive, columns).values(weights.toarray())
    estimates["p"] = estimates["p"].mask(np.isnan(expected))
    table = table.join(estimates.assign(expected=expected).set_axis(shown.index))

    table["note"] = request.why_missing(table, games, fixed_skill, min_games)
    surprise = table["value"] - table["expected"]
    table["shrunk"] = table["expected"] + verdicts.shrink_to_zero(surprise, table["se"])
    table["is_clear"] = verdicts.clear(table["p"])
    warn(request.doubts_about_teams(games, controls, fixed_skill))
    return _both_directions(table, names)


def by_strength(table: pd.DataFrame) -> list[str]:
    """The choices in a table of matchups, the strongest overall first."""
    known = table.dropna(subset="expected")
    names = pd.Index(known["move"].unique())
    # Each `expected` is a difference of two strengths, so least squares gives them back exactly.
    differences = (
        pd.get_dummies(known["move"])[names] * 1.0 - pd.get_dummies(known["against"])[names]
    )
    strength = np.linalg.lstsq(differences, known["expected"], rcond=None)[0]
    return list(names[np.argsort(-strength)])


def _one_choice_each(games: Games, column: str | None) -> tuple[np.ndarray, sparse.csc_array]:
    """The column's moves, and sides x those moves."""
    groups = games.moves["group"].unique()
    if column is None and len(groups) > 1:
        raise InputError(f"A matchup chart is for one move column. Name one of {some(groups)}.")
    column = find(column or groups[0], groups, "move column")
    moves = np.flatnonzero(games.moves["group"] == column)
    held = games.any_by_side(games.made[:, moves])
    several = np.flatnonzero(held.sum(axis=1) > 1)
    if several.size:
        raise InputError(
            f"A matchup needs one choice for each side, but in game "
            f"{games.rows['game'].iloc[games.first_row[several[0]]]} a side holds several moves of "
            f"{column!r}. Use a column such as the deck, or compare moves with --against."
        )
    if len(moves) < 2:
        raise InputError(f"A matchup needs two choices, and {column!r} has one. Use its value.")
    if (games.size - 1).sum() / 2 > MOST_PAIRS:
        raise InputError(
            f"Matchups have a limit of {MOST_PAIRS:,} pairs of opponents. Keep fewer with --where."
        )
    return moves, held


def _meetings(games: Games, held: sparse.csc_array) -> pd.DataFrame:
    """The pairs of sides that chose differently. `sign` is +1 if the first side has `move`."""
    choice = held @ np.arange(1, held.shape[1] + 1) - 1  # -1 for a side that chose nothing
    first, second, _ = games.pairs
    a, b = choice[first], choice[second]
    met = pd.DataFrame({"move": np.minimum(a, b), "against": np.maximum(a, b)})
    met = met.assign(sign=np.sign(b - a), game=games.game_of_side[first])
    return met[(met["move"] >= 0) & (a != b)]


def _cell_columns(met: pd.DataFrame, cells: pd.DataFrame, overall: Columns) -> Columns:
    """A column for each cell. Pairs in no cell keep the overall strengths of their choices."""
    keys = ["move", "against"]
    cell = pd.MultiIndex.from_frame(cells[keys]).get_indexer(pd.MultiIndex.from_frame(met[keys]))
    inside, pairs = met[cell >= 0], overall.numbers.shape[0]
    own = sparse.csc_array((inside["sign"], (inside.index, cell[cell >= 0])), (pairs, len(cells)))
    rest = sparse.csc_array(sparse.diags_array(1.0 - abs(own).sum(axis=1)) @ overall.numbers)
    used = np.flatnonzero(abs(rest).sum(axis=0))
    kept = np.append(overall.kept[cells[keys].to_numpy()].max(axis=1), overall.kept[used])
    return Columns(sparse.hstack([own, rest[:, used]], format="csc"), kept)


def _both_directions(table: pd.DataFrame, names: np.ndarray) -> pd.DataFrame:
    signed = ["naive", "value", "low", "high", "expected", "shrunk"]
    mirror = table.assign(**{name: -table[name] for name in signed})
    swaps = {"move": "against", "against": "move", "low": "high", "high": "low"}
    both = pd.concat([table, mirror.rename(columns=swaps)])
    both = both.sort_values(["move", "against"], ignore_index=True)
    direction = np.where(both["value"] > both["expected"], "counters", "countered")
    both["verdict"] = np.where(both["is_clear"], direction, "unclear")
    return both.assign(move=names[both["move"]], against=names[both["against"]])[COLUMNS]
