"""Is a move worth the same in every patch, on every map, before and after a date?"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from skillbias import verdicts
from skillbias.errors import InputError, find, warn
from skillbias.fit.columns import Columns
from skillbias.fit.estimates import Joint
from skillbias.games import Games
from skillbias.questions import choices, request
from skillbias.questions.request import Names
from skillbias.questions.study import Study, covariance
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
    study = Study(games, controls, fixed_skill=fixed_skill, min_games=min_games)
    request.require_moves(games)
    level = _levels(games, by)
    table = fit_levels(study, level, request.named_moves(games, only))
    doubts = study.doubts
    if blank := int(level.isna().sum()):
        doubts.append(
            f"{blank:,} of the games have a blank for {by!r}: they only rate the players."
        )
    warn(doubts)
    return table[COLUMNS].reset_index(drop=True)


def fit_levels(study: Study, level: pd.Categorical, moves: np.ndarray) -> pd.DataFrame:
    """For each move, a column for each level, fitted jointly. `level` is each game's."""
    games, levels = study.games, len(level.categories)
    code = np.where(level.isna(), levels, level.codes)  # blanks get a column that is not shown
    parts = []
    for name, members in games.moves.iloc[moves].groupby("group", sort=False):
        asked = members.index.to_numpy()
        is_joint = study.allows_for(name)
        fitted = choices.whole_column(games, name, levels) if is_joint else asked
        columns = _split(games, study.columns(fitted), code[games.game], levels + 1)
        number = np.arange(len(columns)).reshape(-1, levels + 1)  # moves x levels
        if is_joint:
            subjects = np.searchsorted(fitted, asked)
            use = columns.numbers.sum(axis=0)[number] * choices.replace_one_another(study, name)
            weights = np.zeros((*number.shape, len(asked), levels))
            for n in range(levels):
                weights[:, n, :, n] = choices.against(use[:, n], subjects)
            rows, flat = number[subjects, :levels].ravel(), weights.reshape(len(columns), -1)
            parts.append(Joint(columns, rows, flat, covers=name, correlated=True))
        else:
            parts += [Joint(columns, own[:levels], fitted=own, correlated=True) for own in number]
    table = study.estimate(*parts).set_axis(np.concatenate([p.sources[:, 0] for p in parts]))
    table["level"] = np.tile(level.categories, len(moves))
    tests = pd.DataFrame(
        [_test_of_equality(table.loc[[move]]) for move in moves], moves, ["difference_se", "p"]
    )
    tests["differs"] = verdicts.clear(tests["p"])
    by_level = table.drop(columns="p").sort_index(kind="stable")
    return tests.join(games.moves).join(by_level)


def _split(games: Games, whole: Columns, code: np.ndarray, levels: int) -> Columns:
    """Each column as one for each level. `code` is each row's level."""
    entries = (whole.numbers if whole.made is None else whole.made).tocoo()
    places = entries.row, entries.col * levels + code[entries.row]
    made = sparse.csc_array((entries.data, places), (len(code), len(whole) * levels))
    kept, sources = whole.kept.repeat(levels), whole.sources.repeat(levels, axis=0)
    return Columns(games.any_by_side(made), kept, sources, None if whole.made is None else made)


def _test_of_equality(rows: pd.DataFrame) -> tuple[float, float]:
    """The standard error of the first two levels' difference, and the Wald test's p for all."""
    known = rows.dropna(subset="value")
    if len(known) < 2:
        return np.nan, np.nan
    steps = np.diff(np.eye(len(known)), axis=0)
    errors = steps @ covariance(known) @ steps.T
    gaps = steps @ known["value"].to_numpy()
    p = special.chdtrc(len(gaps), gaps @ np.linalg.pinv(errors) @ gaps)
    return np.sqrt(errors[0, 0]), np.nan if known["withheld"].any() else p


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
