"""`Games`: the one checked table that every estimator takes.

A game has sides, and a side has members. Someone who plays alone is a side of one, so without
teams "for each side" and "for each row" are the same thing.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.errors import InputError
from skillbias.support.arrays import indicator, pairs_within, ranks_within
from skillbias.support.words import count, fold

Result = TypeVar("Result")
NO_RESULT = "no result"  # in the `rows` of `Games.with_blanks`: true where it is blank
UNRECORDED = " not recorded"  # after a column's name in `rows`: true where its cell is unknown


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """Who played, who won and who made which move. `read_games` and the simulators make one.

    Rows are in the order of play, each game's together and each side's together. Neither the order
    of the source's rows nor the players' names affect that order, so neither can affect a result.
    """

    rows: pd.DataFrame  # one per player per game: game, player, score (higher wins), other columns
    moves: pd.DataFrame  # one per move: group, move
    made: sparse.csc_array  # rows x moves: 1 where the player made the move
    game: np.ndarray  # for each row, its game, numbered from 0
    side: np.ndarray  # for each row, its side, numbered from 0 across all games
    player: np.ndarray  # for each row, its player, numbered from 0
    experience: np.ndarray  # for each row, how many games its player had played before
    ordered: bool  # whether the order of play is known, so that skill may drift
    notes: tuple[str, ...]  # what was set aside or merged on the way here
    controls: tuple[str, ...] = ()  # columns that every fit must allow for, as the reader found
    points: str | None = "score"  # the column of `rows` with the game's own points, if any has them
    layout: Any = None  # the `Layout` by which a table was read
    whole_form: np.ndarray | None = None  # in a subset, `form` as it was among all the games
    # Where some results are blank: the games with those rows too, each taken to have come last.
    with_blanks: "Games | None" = None

    def __len__(self) -> int:
        return int(self.game[-1]) + 1

    def __repr__(self) -> str:
        return f"Games({self.summary})"

    @property
    def summary(self) -> str:
        """The numbers of games, players and moves, in words."""
        sizes = (len(self), "game"), (self.n_players, "player"), (len(self.moves), "move")
        return ", ".join(count(*size) for size in sizes)

    @cached_property
    def n_players(self) -> int:
        return int(self.player.max()) + 1

    @property
    def has_teams(self) -> bool:
        return bool(self.side[-1] + 1 < len(self.side))

    @property
    def mostly_teams(self) -> bool:
        return bool(np.mean(np.bincount(self.game) > np.bincount(self.game_of_side)) > 0.5)

    @cached_property
    def first_row(self) -> np.ndarray:
        """For each side, the row of its first member."""
        return np.flatnonzero(np.diff(self.side, prepend=-1))

    @cached_property
    def game_of_side(self) -> np.ndarray:
        return self.game[self.first_row]

    @cached_property
    def size(self) -> np.ndarray:
        """For each side, the number of sides in its game."""
        return np.bincount(self.game_of_side)[self.game_of_side]

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every two opposing sides: the first, the second, and the first's 1, 1/2 or 0."""
        first, second = pairs_within(self.game_of_side)
        score = self.rows["score"].to_numpy()[self.first_row]
        return first, second, (1 + np.sign(score[first] - score[second])) / 2

    @cached_property
    def surplus(self) -> np.ndarray:
        """For each side, the pairs that it won, less half of those that it played."""
        score = self.rows["score"].to_numpy(dtype=float)[self.first_row]
        beaten, tied = ranks_within(self.game_of_side, score)
        return beaten + (tied - self.size) / 2

    @cached_property
    def wins(self) -> np.ndarray:
        """For each side, 1 if it won its game. A draw or a tie in points shares one win.

        Several sides that are marked as winners have each won, as a hidden team has.
        """
        game = self.game_of_side
        is_first = self.surplus == pd.Series(self.surplus).groupby(game).transform("max").to_numpy()
        firsts = np.bincount(game, is_first)[game]
        is_shared = firsts == self.size
        if self.points:
            points = self.rows[self.points].astype(float).groupby(self.side).mean().where(is_first)
            by_game = points.groupby(game)
            is_shared |= (by_game.transform("min") == by_game.transform("max")).to_numpy()
        return is_first / np.where(is_shared, firsts, 1)

    @property
    def form(self) -> np.ndarray:
        """Rows x 3: the share of opponents beaten, less a half, 1, 2 and 3 games ago, or 0."""
        if self.whole_form is not None:
            return self.whole_form
        result = pd.Series((self.surplus / (self.size - 1))[self.side]).groupby(self.player)
        return np.column_stack([result.shift(ago, fill_value=0) for ago in (1, 2, 3)])

    def made_in(self, moves: np.ndarray) -> sparse.csc_array:
        """The columns of `made` for some moves, in the order given."""
        is_whole = np.array_equal(moves, np.arange(len(self.moves)))
        return self.made if is_whole else self.made[:, moves]  # which spares a large copy

    def mean_by_side(self, numbers: sparse.sparray) -> sparse.sparray:
        """Rows x columns -> sides x columns: the mean of each side's members."""
        if not self.has_teams:
            return numbers
        return (indicator(self.side) / np.bincount(self.side)).T @ numbers

    def players_by_side(self) -> sparse.sparray:
        """Sides x players: each member's share of their side."""
        return self.mean_by_side(indicator(self.player))

    def any_by_side(self, made: sparse.csc_array) -> sparse.csc_array:
        """Rows x moves -> sides x moves: a side makes a move if any of its members does."""
        if not self.has_teams:
            return made
        return sparse.csc_array(indicator(self.side).T @ made > 0, dtype=np.int8)

    def subset(self, keep: np.ndarray) -> "Games":
        """The games for which `keep` is true. Players keep their experience and their form."""
        rows = np.flatnonzero(np.asarray(keep)[self.game])
        if not rows.size:
            raise InputError("No games are left.")
        whole = self.with_blanks
        if whole:
            is_kept = whole.rows["game"].isin(self.rows["game"].iloc[rows])
            whole = whole.subset(np.bincount(whole.game, is_kept) > 0)
        return replace(
            self,
            with_blanks=whole,
            rows=self.rows.iloc[rows].reset_index(drop=True),
            made=self.made[rows],
            game=pd.factorize(self.game[rows])[0],
            side=pd.factorize(self.side[rows])[0],
            player=pd.factorize(self.player[rows])[0],
            experience=self.experience[rows],
            whole_form=self.form[rows],
        )

    def with_only(self, kept: np.ndarray) -> "Games":
        """The same games with only some of their moves, given by their numbers."""
        moves, whole = self.moves.iloc[kept].reset_index(drop=True), self.with_blanks
        whole = whole and whole.with_only(kept)
        return replace(self, moves=moves, made=self.made[:, kept], with_blanks=whole)

    def with_moves(self, groups: dict[str, np.ndarray], keep: Sequence[str] = ()) -> "Games":
        """The same games with made-up moves (rows x moves), after the groups named in `keep`."""
        kept = np.flatnonzero(self.moves["group"].map(fold).isin(map(fold, keep)))
        moves, made = [self.moves.iloc[kept]], [self.made[:, kept]]
        for group, block in groups.items():
            moves.append(numbered_moves(block.shape[1], f"made-up {group}"))
            made.append(sparse.csr_array(block.T, dtype=np.int8).T)
        table = pd.concat(moves, ignore_index=True)
        return replace(self, moves=table, made=sparse.hstack(made, format="csc"), with_blanks=None)

    def to_frame(self) -> pd.DataFrame:
        """The table that `read_games` would read as these games, moves joined by `|`.

        The dates that put them in order are datetimes, in UTC if they were written with offsets.
        """
        frame = self.rows.drop(columns=[n for n in self.rows if n.endswith(UNRECORDED)])
        order = self.layout and self.layout.dated_by
        if order in frame and frame[order].dtype.kind not in "iuf":
            text = frame[order].astype(str)  # the reader put the year first, if it could
            dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
            if dates.count() == text.ne("").sum():
                has_offsets = text.str.contains(r":\d\d.*[Z+-]").any()
                frame[order] = dates if has_offsets else dates.dt.tz_localize(None)
        for group, moves in self.moves.groupby("group", sort=False):
            name = f"{group} column" if fold(group) in ("game", "player", "score") else group
            frame[name] = listed(self.made[:, moves.index], moves["move"])
            if len(moves) == 1 and group + UNRECORDED in self.rows:  # here a blank means no
                frame[name] = frame[name].mask(self.rows[group + UNRECORDED], "?")
        return frame


def once_for_games(work: Callable[[Games], Result]) -> Callable[[Games], Result]:
    """A decorator that remembers a function's result for as long as the games exist."""
    results: WeakKeyDictionary[Games, Result] = WeakKeyDictionary()
    lock = Lock()  # a second thread waits for the result, and does not repeat the work

    @wraps(work)
    def remembered(games: Games) -> Result:
        with lock:
            if games not in results:
                results[games] = work(games)
            return results[games]

    return remembered


def listed(made: sparse.sparray | np.ndarray, names: pd.Series) -> list[str]:
    """For each row of `made`, the names of its moves joined by `|`."""
    rows = sparse.csr_array(made)
    flat = names.to_numpy(dtype=object)[rows.indices].tolist()
    return ["|".join(flat[a:b]) for a, b in zip(rows.indptr[:-1], rows.indptr[1:], strict=True)]


def move_names(table: pd.DataFrame, always: bool = False) -> pd.Series:
    """Each move's name, with its group if another move has the same name, or `always`."""
    names = table["move"].astype(str)
    if "group" not in table:
        return names
    pairs = list(zip(names.tolist(), table["group"].tolist(), strict=True))
    groups = Counter(name for name, _ in set(pairs))
    full = [f"{n} ({g})" if n != g and (always or groups[n] > 1) else n for n, g in pairs]
    return pd.Series(full, table.index, str, "move")


def numbered_moves(moves: int, group: str = "move") -> pd.DataFrame:
    return pd.DataFrame({"group": group, "move": [f"{group} {n}" for n in range(moves)]})
