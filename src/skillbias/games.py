"""`Games`: the one checked table that every estimator takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import limits
from skillbias.arrays import positions
from skillbias.errors import CHECK, InputError
from skillbias.words import count, fold, some


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """Who played, who won and who made which move. `read_games` and the simulators make one.

    Rows are in the order of play, each game's together. Neither the order of the source's rows
    nor the players' names affect that order, so neither can affect a result.
    """

    rows: pd.DataFrame  # one per player per game: game, player, score (higher wins), other columns
    moves: pd.DataFrame  # one per move: group, move
    made: sparse.csc_array  # rows x moves: 1 where the player made the move
    game: np.ndarray  # for each row, its game, numbered from 0
    player: np.ndarray  # for each row, its player, numbered from 0
    experience: np.ndarray  # for each row, how many games its player had played before
    ordered: bool  # whether the order of play is known, so that skill may drift
    notes: tuple[str, ...]  # what was set aside or merged on the way here

    def __len__(self) -> int:
        return int(self.game[-1]) + 1

    def __repr__(self) -> str:
        return f"Games({self.summary})"

    @property
    def summary(self) -> str:
        sizes = (len(self), "game"), (self.n_players, "player"), (len(self.moves), "move")
        return ", ".join(count(*size) for size in sizes)

    @cached_property
    def n_players(self) -> int:
        return int(self.player.max()) + 1

    @cached_property
    def size(self) -> np.ndarray:
        """For each row, the number of players in its game."""
        return np.bincount(self.game)[self.game]

    @cached_property
    def seat(self) -> np.ndarray:
        """For each row, how many rows of its game come before it."""
        return positions(self.game)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every two opponents: the first's row, the second's, and the first's 1, 1/2 or 0."""
        second = np.repeat(np.arange(len(self.game), dtype=np.int32), self.seat)
        first = (second - self.seat[second] + positions(second)).astype(np.int32)
        score = self.rows["score"].to_numpy()
        return first, second, (1 + np.sign(score[first] - score[second])) / 2

    @cached_property
    def surplus(self) -> np.ndarray:
        """For each row, the pairs that it won, less half of those that it played."""
        first, second, won = self.pairs
        rows = len(self.game)
        return np.bincount(first, won - 0.5, rows) - np.bincount(second, won - 0.5, rows)

    def subset(self, keep: np.ndarray) -> "Games":
        """The games for which `keep` is true. Players keep the experience that they had."""
        rows = np.flatnonzero(np.asarray(keep)[self.game])
        if not rows.size:
            raise InputError("No games are left.")
        return replace(
            self,
            rows=self.rows.iloc[rows].reset_index(drop=True),
            made=self.made[rows],
            game=pd.factorize(self.game[rows])[0],
            player=pd.factorize(self.player[rows])[0],
            experience=self.experience[rows],
        )

    def with_moves(self, groups: dict[str, np.ndarray], keep: Sequence[str] = ()) -> "Games":
        """The same games with made-up moves (rows x moves), after the groups named in `keep`."""
        kept = np.flatnonzero(self.moves["group"].map(fold).isin(map(fold, keep)))
        moves, made = [self.moves.iloc[kept]], [self.made[:, kept]]
        for group, block in groups.items():
            moves.append(numbered_moves(block.shape[1], f"made-up {group}"))
            made += [sparse.csc_array(column[:, None], dtype=np.int8) for column in block.T]
        table = pd.concat(moves, ignore_index=True)
        return replace(self, moves=table, made=sparse.hstack(made, format="csc"))

    def to_frame(self) -> pd.DataFrame:
        """The table that `read_games` would read as these games, moves joined by `|`."""
        frame = self.rows.copy()
        for group, moves in self.moves.groupby("group", sort=False):
            frame[group] = listed(self.made[:, moves.index], moves["move"])
        return frame


def listed(made: sparse.sparray | np.ndarray, names: pd.Series) -> list[str]:
    """For each row of `made`, the names of its moves joined by `|`."""
    rows = sparse.csr_array(made)
    flat = names.to_numpy(dtype=object)[rows.indices].tolist()
    return ["|".join(flat[a:b]) for a, b in zip(rows.indptr[:-1], rows.indptr[1:], strict=True)]


def numbered_moves(moves: int, group: str = "move") -> pd.DataFrame:
    return pd.DataFrame({"group": group, "move": [f"{group} {n}" for n in range(moves)]})


def assemble(
    rows: pd.DataFrame,
    moves: pd.DataFrame,
    made: sparse.sparray | np.ndarray,
    time: np.ndarray | None = None,
    notes: tuple[str, ...] = (),
) -> Games:
    """Check and sort rows of game, player and score. `time` is a number for each row, or NaN."""
    game, ids = pd.factorize(rows["game"])
    player = pd.factorize(rows["player"])[0]
    score = rows["score"].to_numpy(dtype=float)
    keep, set_aside = _usable(game, player, score, ids)
    notes = (*notes, *set_aside)
    if not keep.size:
        raise InputError(" ".join(["No game has two players and a result.", *notes]))

    sizes = np.bincount(game[keep])
    remedy = f"Does the game column hold an id for each game? See game {ids[sizes.argmax()]}."
    limits.check("players in one game", sizes.max(), remedy)
    limits.check("pairs of opponents", (sizes * (sizes - 1) // 2).sum(), "Use fewer games.")

    game = pd.factorize(_order_of_play(ids, game, time)[game[keep]], sort=True)[0]
    player = _number_by_history(game, player[keep], score[keep])
    order = np.lexsort((player, game))
    return Games(
        rows=rows.iloc[keep[order]].reset_index(drop=True).astype({"score": float}),
        moves=moves.reset_index(drop=True),
        made=sparse.csr_array(made, dtype=np.int8)[keep[order]].tocsc(),
        game=game[order],
        player=player[order],
        experience=positions(player[order]),
        ordered=time is not None,
        notes=notes,
    )


def _usable(
    game: np.ndarray, player: np.ndarray, score: np.ndarray, ids: pd.Index
) -> tuple[np.ndarray, list[str]]:
    """The rows that can be compared with an opponent's, and notes on the others."""
    twice = np.zeros(len(ids), dtype=bool)
    twice[game[pd.DataFrame({"game": game, "player": player}).duplicated()]] = True
    blank = np.isnan(score) & ~twice[game]
    alone = (np.bincount(game[~blank], minlength=len(ids)) < 2) & ~twice
    reasons = [
        (np.flatnonzero(twice), "game", "in which one player has two seats"),
        (game[blank], "row", "with a blank result"),
        (np.flatnonzero(alone), "game", "with fewer than two players' results"),
    ]
    notes = [
        f"Set aside {count(len(found), noun)} {why} (game {some(ids[np.unique(found)])})."
        for found, noun, why in reasons
        if found.size
    ]
    if twice.mean() > 0.25:
        notes.append(
            f"{CHECK}the game column repeats across plays. It needs a different number for each "
            "play, not the title or the date. Add such a column, and name it with --game."
        )
    return np.flatnonzero(~blank & ~(twice | alone)[game]), notes


def _order_of_play(ids: pd.Index, game: np.ndarray, time: np.ndarray | None) -> np.ndarray:
    """Each game's place: by time, then by id in natural order (2 before 10)."""
    if pd.api.types.is_integer_dtype(ids):
        order = ids.argsort()
    else:
        text = pd.Series(np.asarray(ids), dtype=str)
        if text.str.isdigit().all():
            padded = text.str.pad(30, fillchar="0")
        else:
            padded = text.str.replace(r"\d+", lambda digits: digits[0].zfill(30), regex=True)
        order = pd.DataFrame({"a": padded, "b": text}).sort_values(["a", "b"]).index.to_numpy()
    if time is not None:
        # A game without a time goes beside the game whose id comes before its own.
        start = pd.Series(time).groupby(game).min().iloc[order].ffill().bfill()
        order = order[np.argsort(start.to_numpy(), kind="stable")]
    return np.argsort(order)


def _number_by_history(game: np.ndarray, player: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Number players by a fingerprint of their games and places, which renaming leaves alone."""
    place = pd.Series(score).groupby(game).rank(method="min").to_numpy(dtype=np.int64)
    marks = pd.util.hash_array(game.astype(np.int64) * 1000 + place)
    player = pd.factorize(player)[0]
    fingerprints = np.zeros(player.max() + 1, dtype=np.uint64)
    np.add.at(fingerprints, player, marks)
    return np.argsort(np.argsort(fingerprints, kind="stable"))[player]
