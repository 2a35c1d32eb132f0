"""What was asked for: games that the method can use, and the moves or levels that names mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.errors import InputError, find
from skillbias.games import Games, move_names
from skillbias.support.arrays import positions
from skillbias.support.words import as_list, count, fold, natural_order, some
from skillbias.tool.cells import conditions
from skillbias.tool.fit import design, mixing, skills
from skillbias.tool.questions import logs, versions

Names = Sequence[str] | str | None
RESULT_WORDS = {"score", "points", "vp", "rank", "place", "won", "win", "winner", "result"}
MOST_LEVELS = 50
FEWEST_TO_SPLIT = 10
NEW_FOR = 5  # a choice is new in its chooser's first games with it
CANNOT_COMPARE = "groups of players seldom meet, so these games do not show who is stronger"
CANNOT_SPLIT = f"{CANNOT_COMPARE}; a column named rating would"
OPPOSITES = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass(frozen=True)
class Levels:
    """What games or their players are split by."""

    games: Games
    names: pd.Index
    of_row: np.ndarray | None  # a blank is one past the last; practice depends on the move too
    of_chooser: bool = False  # whether it differs between the players of a game
    doubt: str = ""  # what to say of how the levels were found
    withheld: bool = False  # whether that doubt leaves them without numbers
    made_before: sparse.csr_array | None = None  # players x moves: practice in earlier versions

    def made(self, moves: np.ndarray) -> sparse.csc_array:
        """Rows x columns: for each of these moves, one for each level and one for a blank."""
        if np.array_equal(moves, self.games.moves.index):
            return self._made  # which spares a large copy
        width = len(self.names) + 1
        return self._made[:, (moves[:, None] * width + np.arange(width)).ravel()]

    @cached_property
    def _made(self) -> sparse.csc_array:
        games = self.games
        width = len(self.names) + 1
        made = games.made.sorted_indices()  # each move's rows, in the order of play
        row = made.indices
        move = np.repeat(np.arange(made.shape[1]), np.diff(made.indptr))
        if self.of_row is None:
            before = 0 if self.made_before is None else self.made_before[games.player[row], move]
            level = before + positions(move * games.n_players + games.player[row]) >= NEW_FOR
        else:
            level = self.of_row[row]
        shape = made.shape[0], made.shape[1] * width
        return sparse.csc_array((made.data, (row, move * width + level)), shape)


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
    plain = moves["move"].astype(str)
    full = move_names(moves)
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


def version_for(games: Games, by: str | None, asked: str | None) -> str | None:
    """A split is made within the latest version, unless it is over time or needs the others."""
    require_games(games)
    if asked or not by or (version := versions.of_rows(games)) is None:
        return asked or None
    levels = levels_of(games, by)
    if levels.of_row is None:
        return None
    in_latest = {*levels.of_row[version == version.cat.categories[-1]]} - {len(levels.names)}
    return versions.ALL if len(in_latest) < 2 or fold(by) in ("year", "month") else None


def levels_of(games: Games, by: str) -> Levels:
    """By a column, a comparison with one, or one of the words below. A real column comes first."""
    columns = [*games.rows, *games.moves["group"].unique()]
    condition = None if fold(by) in map(fold, columns) else conditions.split(by)
    words = ["players", "skill", "practice", "year", "month", versions.CHANGE]
    name = find(condition[0] if condition else by, [*words, *columns])
    if name == "practice" and name not in columns:
        if not games.ordered:
            raise InputError(f"Practice needs the order of play. {design.NAME_THE_ORDER}")
        return Levels(games, pd.Index(["new", "practised"]), None, of_chooser=True)
    if name == "skill" and name not in columns:
        return _halves(games)
    if name == versions.CHANGE and name not in columns:
        version = versions.required(games)
        names = pd.Index(versions.in_order(version)[-2:])
        return Levels(games, names, names.get_indexer(version.astype(object)) % 3)

    cells = recorded = _cells(games, name, columns)
    if condition:
        _, operator, value = condition
        labels = {False: f"{name}{OPPOSITES[operator]}{value}", True: f"{name}{operator}{value}"}
        cells = conditions.holds(cells, operator, value).map(labels)
    cells = cells.astype(object).mask(cells.isna() | cells.isin([""])).convert_dtypes()
    of_chooser = bool(cells.groupby(games.game).nunique().max() > 1)
    if not of_chooser:  # it need be written for only one player of a game
        cells = cells.groupby(games.game).transform("first")
    elif _is_a_result(games, recorded):
        raise InputError(f"{name!r} tells the result. Split by something known before the game.")
    names = pd.Index(sorted(cells.dropna().unique(), key=natural_order))
    _require_a_few(names, name, "the number of players" if name == "players" else repr(by))
    code = names.get_indexer(cells)
    return Levels(games, names, np.where(code < 0, len(names), code), of_chooser)


def _cells(games: Games, name: str, columns: list[str]) -> pd.Series:
    if name in columns:
        return games.rows[name] if name in games.rows else games.to_frame()[name]
    if name == "players":
        return pd.Series(np.bincount(games.game)[games.game], name=name)
    dates = conditions.dates_of(games)
    if name == "year":
        return dates.dt.year.rename(name)
    return dates.dt.to_period("M").astype("category").map(str, na_action="ignore").rename(name)


def _halves(games: Games) -> Levels:
    """The players below and above the median in skill, allowing for their moves."""
    plays_again = np.bincount(games.player) > 1
    if plays_again.sum() < FEWEST_TO_SPLIT:
        raise InputError(
            f"There are too few players to split by skill: {count(plays_again.sum(), 'player')} "
            f"with a skill to go by, and it takes {FEWEST_TO_SPLIT}. For one person's record, "
            "use `skillbias players FILE --moves COLUMN --only NAME`."
        )
    rating = logs.recorded_rating(games)
    doubt = ""
    withheld = False
    if mixing.mixing(games) >= mixing.VERY_POOR:
        skill = skills.ridge_skills(games, allow_for_moves=True)[:, 0].round(6)
    elif rating is not None and rating.notna().mean() > 0.8:
        skill = rating.groupby(games.player).mean().to_numpy()
        doubt = f"Groups of these players seldom meet, so their mean {rating.name!r} splits them."
    else:
        skill = np.arange(games.n_players)
        doubt = CANNOT_SPLIT
        withheld = True
    half = np.where(np.isnan(skill), 2, skill > np.nanmedian(skill[plays_again]))
    names = pd.Index(["weaker", "stronger"])
    return Levels(games, names, half[games.player], True, doubt, withheld)


def _require_a_few(levels: pd.Index, name: str, what: str) -> None:
    if len(levels) < 2:
        raise InputError(
            f"All these games are alike in {what} ({some(levels) or 'blank'}), so there is nothing "
            "to compare. Name something that differs."
        )
    if len(levels) > MOST_LEVELS:
        split = f"or split this one at a value: '{name}>=VALUE'"
        remedy = "or keep fewer years with --where" if name == "month" else split
        raise InputError(
            f"{what} makes {len(levels):,} groups, and the limit is {MOST_LEVELS}. Name another "
            f"column, {remedy}."
        )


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
    advice = "Name the columns that hold the moves, with --moves (in Python, moves=)."
    if not lines:
        return f"{advice} None differs between a game's players."
    return f"{advice} These could serve:{''.join(lines)}"


def _is_a_result(games: Games, column: pd.Series) -> bool:
    """Whether it is named like one, or its values each go with winning or with losing."""
    if RESULT_WORDS & set(fold(column.name).replace("_", " ").split()):
        return True
    outcome = pd.Series(np.sign(games.surplus[games.side][: len(column)]))
    outcomes = outcome.groupby(column.astype(str).to_numpy()).nunique()
    return len(column) >= 20 and len(outcomes) <= 3 and bool((outcomes == 1).all())
