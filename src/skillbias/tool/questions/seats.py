"""Which columns say where a side sat: its seat, colour or side, or whether it started.

None of that is a player's merit or a move's, so every question allows for it unasked.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.games import Games, once_for_games
from skillbias.support.arrays import indicator, pair_labels
from skillbias.tool.cells.names import BLANK, folded
from skillbias.tool.cells.results import NO, YES
from skillbias.tool.cells.seats import is_seat_header
from skillbias.tool.fit.design import MOST_LEVELS, control_columns

SAMPLE = 2_000  # games, spread through the log, by which a column is judged
FEWEST = 10  # decided games, in fewer of which any seat may happen to win them all
NEARLY_ALL = 0.9
MODEST = 0.75  # a seat that beats more of its opponents than this needs a header that says so
SIZE = "side size"


class Seats(NamedTuple):
    worked_out: dict[str, pd.Series]  # columns that the games lack, such as who is the starter
    names: list[str]  # of columns, or of groups of moves
    results: list[str]  # the groups of moves that only restate the result

    def added_to(self, games: Games) -> Games:
        if not self.worked_out:
            return games
        return replace(games, rows=games.rows.assign(**self.worked_out))


@once_for_games
def find(games: Games) -> Seats:
    """The seats, by their headers or else by their cells."""
    groups = games.moves.groupby("group", sort=False).indices
    taken = ["game", "player", "score", games.points, *groups]
    taken += ["team"] * (getattr(games.layout, "team", None) in groups)
    seats = _in_columns(games, [name for name in games.rows if name not in taken])
    members = pd.Series(np.bincount(games.side))
    if games.has_teams and members.groupby(games.game_of_side).nunique().max() > 1:
        seats[SIZE] = members.to_numpy()[games.side]
    worked_out = {name: cells for name, cells in seats.items() if name not in games.rows}

    names, results = [*seats], []
    for name in filter(is_seat_header, groups):
        moves = groups[name]
        label = games.made_in(moves) @ np.arange(1, len(moves) + 1)
        if restates_result(games, label if len(moves) == 1 else label - 1):  # a no is a seat too
            results.append(name)
        elif len(groups) > 1 and len(moves) <= MOST_LEVELS:
            names.append(name)
    return Seats(worked_out, names, results)


def _in_columns(games: Games, columns: list[str]) -> dict[str, pd.Series]:
    """Those that hold seats, once each: a column may repeat another, as `team` does the side."""
    step = len(games) // SAMPLE + 1
    in_sample = np.arange(len(games)) % step == 0
    sample = games.subset(in_sample) if columns and step > 1 else games
    most = min(2 * np.bincount(games.game).max(), MOST_LEVELS)
    found: dict[bytes, tuple[str, pd.Series]] = {}
    for name in sorted(columns, key=lambda name: name == "team"):
        whole, is_named = games.rows[name], is_seat_header(name)
        if is_named and not _differs(sample, sample.rows[name]):
            name, whole = of_each_side(games.rows, games.game, name)
        cells = whole[in_sample[games.game]].reset_index(drop=True)
        if cells.nunique() > 2 * most or not _differs(sample, cells):
            continue
        label = _labels(cells)
        is_seat = label.max() < most and (is_named or _is_dealt_out(sample, cells, label))
        if is_seat and not restates_result(sample, label):
            found.setdefault(label.tobytes(), (name, whole))
    return dict(found.values())


def _differs(games: Games, cells: pd.Series) -> bool:
    """Whether it ever differs between the players of a game."""
    code = pd.factorize(cells)[0]
    return bool(np.diff(code)[np.diff(games.game) == 0].any())


def restates_result(games: Games, label: np.ndarray) -> bool:
    """Whether one label nearly always wins, as when a log lists the winner first."""
    game = games.game_of_side
    is_decided = (np.bincount(game, games.surplus != 0) > 0)[games.game] & (label >= 0)
    won = pd.Series(games.wins[games.side] > 0)[is_decided].groupby(label[is_decided])
    is_usual = won.size() >= max(FEWEST, len(np.unique(games.game[is_decided])) / 2)
    return bool((is_usual & (won.mean() >= NEARLY_ALL)).any())


def _labels(cells: pd.Series) -> np.ndarray:
    """A number for each row's cell, or -1 for a blank."""
    words = folded(cells)
    return pd.factorize(words.mask(words.isin(BLANK)))[0]


def _is_dealt_out(games: Games, cells: pd.Series, label: np.ndarray) -> bool:
    """Whether the same few labels go round every table, one to a side.

    A yes or a no that goes to one side is as often a prize, such as the longest road, and so is
    whatever goes closely with winning.
    """
    own = label[games.first_row]
    if (own < 0).mean() > 1 - NEARLY_ALL or (own[games.side] == label).mean() < NEARLY_ALL:
        return False
    different = pair_labels(games.game_of_side, own + 1).max() + 1
    beaten = pd.Series(games.surplus / (games.size - 1)).groupby(own).agg(["mean", "size"])
    luck = 1 / np.sqrt(beaten["size"])
    return bool(
        own.max() < games.size.max()
        and different >= 0.98 * len(own)
        and not folded(cells).isin(YES | NO | BLANK).all()
        and (beaten["mean"].abs() <= MODEST - 0.5 + luck).all()
    )


def of_each_side(rows: pd.DataFrame, game: np.ndarray, name: str) -> tuple[str, pd.Series]:
    """A cell of the whole game names whoever started, or says which of the seats did."""
    cells = folded(rows[name])
    for column in rows.columns.intersection(["player", "team", "seat", "colour"]):
        own = folded(rows[column])
        is_own = cells == own
        if own.nunique() == 2 and is_own.any():  # the other may be in other words: Me, for `your`
            is_own |= ~cells.isin({*own, *BLANK}) & ~own.isin(cells)
        if column != name and is_own.groupby(game).any().mean() > 0.5:
            return f"is {name}", is_own
    seat = rows.filter(["seat", "colour"]).astype(str).sum(axis=1).astype(str)
    return f"{name} by seat", cells + " " + seat


def as_terms(games: Games) -> sparse.csr_array:
    """Sides x terms, for all the seats."""
    found = find(games)
    return control_columns(found.added_to(games), found.names)


def as_moves(games: Games, name: str) -> tuple[pd.DataFrame, sparse.csc_array]:
    """A column of seats as moves, to be valued. A blank is no seat."""
    cells = games.rows[name].astype(object).replace("", None).convert_dtypes()
    seat, labels = pd.factorize(cells, sort=True)
    in_words = {"False": "Not starting", "True": "Starting"}
    moves = pd.DataFrame({"group": "seat", "move": labels.astype(str)}).replace(in_words)
    return moves, indicator(seat + 1)[:, 1:].tocsc().astype(np.int8)
