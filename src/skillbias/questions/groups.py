"""Is a move worth the same in every patch, on every map, before and after a date?"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from skillbias import verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit import variation
from skillbias.fit.blocks import dense_width, in_parallel
from skillbias.fit.columns import Columns
from skillbias.fit.estimates import JointFit, move_columns, regressions
from skillbias.fit.intervals import Z95
from skillbias.games import Games
from skillbias.questions import request
from skillbias.questions.request import Names
from skillbias.read import conditions
from skillbias.support.words import fold, natural_order

MOST_LEVELS = 50
OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
COLUMNS = ["group", "move", "level", "games", "naive", "value", "se", "low", "high"]
COLUMNS += ["differs", "p", "note"]


def values_by(
    games: Games,
    by: str,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
) -> pd.DataFrame:
    """Each move's value in each group of games, with skills from all of them.

    Parameters
    ----------
    games, controls, only, fixed_skill, min_games
        As for `move_values`.
    by : str
        A column that describes a whole game, such as "patch"; a comparison, such as
        "date>=2024-12-16"; or "players", for the number of players.

    Returns
    -------
    DataFrame
        A row for each move and `level`. `p` tests whether the move's value is the same at all
        levels (Wald), and `differs` is true where that is clear (Benjamini-Hochberg at 5%).

    Examples
    --------
    >>> sb.values_by(club, "players", only="Nomads")["level"].tolist()
    [3, 4]
    """
    request.require_moves(games)
    level = _levels(games, by)
    controls = request.all_controls(games, controls)
    moves = request.named_moves(games, only)
    table = fit_levels(games, level, moves, controls, fixed_skill, min_games)
    doubts = request.doubts_about_teams(games, controls, fixed_skill)
    if blank := int(level.isna().sum()):
        doubts.append(
            f"{blank:,} of the games have a blank for {by!r}: they only rate the players."
        )
    warn(doubts)
    return table[COLUMNS].reset_index(drop=True)


def fit_levels(
    games: Games,
    level: pd.Categorical,
    moves: np.ndarray,
    controls: list[str],
    fixed_skill: bool,
    min_games: int,
) -> pd.DataFrame:
    """For each move, a column for each level, fitted jointly. `level` is each game's."""
    within, naive = regressions(games, controls, fixed_skill)
    everything = move_columns(games, moves)[0]
    levels = len(level.categories)
    code = np.where(level.isna(), levels, level.codes)  # blanks get a column that is not shown
    weights = np.eye(levels + 1)[:, :levels]

    def split(column: sparse.csc_array, game: np.ndarray) -> sparse.csc_array:
        entries = column.data, (column.indices, code[game[column.indices]])
        return sparse.csc_array(entries, (len(game), levels + 1))

    def one_move(number: int) -> pd.DataFrame:
        move, whole = moves[number], everything[number : number + 1]
        made = None if whole.made is None else split(whole.made, games.game)
        columns = Columns(
            split(whole.numbers, games.game_of_side), whole.kept.repeat(levels + 1), made
        )
        fit, differed = (
            JointFit(within, columns),
            variation.games_that_differ(games, columns.numbers),
        )
        table = fit.estimates(weights).assign(naive=JointFit(naive, columns).values(weights))
        table = table.mask(table["value"].isna() | (differed[:levels] < max(min_games, 1)))
        difference_se, p = _test_of_equality(fit, table)
        table = table.assign(level=level.categories, games=differed[:levels])
        return table.assign(difference_se=difference_se, p=p).set_axis([move] * levels)

    numbers = len(within.result) * dense_width(len(within.result))
    table = games.moves.join(
        pd.concat(in_parallel(one_move, range(len(moves)), numbers, "Values")), how="right"
    )
    table["differs"] = verdicts.clear(table["p"].iloc[::levels]).to_numpy().repeat(levels)
    table["note"] = request.why_missing(table, games, fixed_skill, min_games)
    return table


def _test_of_equality(fit: JointFit, table: pd.DataFrame) -> tuple[float, float]:
    """The standard error of the first two levels' difference, and the Wald test's p for all."""
    known = np.flatnonzero(table["value"].notna())
    if len(known) < 2:
        return np.nan, np.nan
    # A level with few games has Student's wider interval, and the test must respect that.
    se = (table["margin"] / Z95).to_numpy()[known]
    steps = np.diff(np.eye(len(known)), axis=0)
    covariance = steps @ (np.outer(se, se) * fit.correlation(known)) @ steps.T
    gaps = steps @ table["value"].to_numpy()[known]
    statistic = gaps @ np.linalg.pinv(covariance) @ gaps
    return np.sqrt(covariance[0, 0]), special.chdtrc(len(gaps), statistic)


def _levels(games: Games, by: str) -> pd.Categorical:
    """Each game's level."""
    columns = [*games.rows, *games.moves["group"].unique()]
    condition = None if fold(by) in map(fold, columns) else conditions.split(by)
    name = find(condition[0] if condition else by, [*columns, "players"])
    if name in columns:
        cells = games.rows[name] if name in games.rows else games.to_frame()[name]
    else:
        cells = pd.Series(np.bincount(games.game)[games.game], name=name)
    if condition:
        _, operator, value = condition
        labels = {False: f"{name}{OPPOSITES[operator]}{value}", True: f"{name}{operator}{value}"}
        cells = conditions.holds(cells, operator, value).map(labels)
    cells = cells.astype(object).mask(cells.isna() | cells.isin([""])).convert_dtypes()
    mixed = np.flatnonzero(cells.groupby(games.game).nunique() > 1)
    if mixed.size:
        raise InputError(
            f"{by!r} differs between the players of game "
            f"{games.rows['game'][games.game == mixed[0]].iloc[0]}, but a group must hold whole "
            "games. Pass it as --control, or as a move."
        )
    level = cells.groupby(games.game).first()
    found = sorted(level.dropna().unique(), key=natural_order)
    if len(found) < 2:
        what = repr(by) if name in columns else "the number of players"
        raise InputError(f"All these games are alike in {what}. Name something that differs.")
    if len(found) > MOST_LEVELS:
        raise InputError(
            f"{by!r} makes {len(found):,} groups, and the limit is {MOST_LEVELS}. Name another "
            f"column, or split this one at a value: '{name}>=VALUE'."
        )
    return pd.Categorical(level, found)
