"""A game's rules change. What holds for its latest version is what counts."""

import re
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd

from skillbias.errors import InputError, find
from skillbias.games import Games, once_for_games
from skillbias.support.arrays import indicator
from skillbias.support.words import fold, natural_order, some
from skillbias.tool.cells.names import as_text
from skillbias.tool.questions import titles

HEADERS = {"version", "patch", "game version", "rules version"}
ALL = "all"  # as a version: take all the games together
CHANGE = "change"  # to split by: the latest version, and the one before
PREFIX = r"(?i)^v(?:ersion)? ?(?=\d)"  # v2 is version 2
MISSED = 5  # times that a move would have been made, from which its absence is no luck


class Version(NamedTuple):
    """The games whose moves are valued. The others only rate the players."""

    name: str
    holds: np.ndarray  # for each row
    too_new: str = ""  # the latest version, if that has too few games and this is an earlier one


def column_of(games: Games) -> str | None:
    """By its header, or else by cells such as v1 and v2b that follow one another."""
    for name in games.rows:
        if fold(name).replace("_", " ") in HEADERS:
            return name
    for name, cells in games.rows.iloc[:, 3:].select_dtypes("category").items():
        labels = cells.cat.categories.astype(str).difference([""])
        if len(labels) and labels.str.contains(PREFIX).all():
            written = cells[cells != ""]
            if written.ne(written.shift()).sum() <= 3 * len(labels):
                return name
    return None


@once_for_games
def of_rows(games: Games) -> pd.Series | None:
    """Each row's version, if there are several: categories, ordered if their order is known."""
    if (column := column_of(games)) is None or titles.of_rows(games) is not None:
        return None
    cells = as_text(games.rows[column]).replace("", None)
    cells = cells.groupby(cells.str.replace(PREFIX, "", regex=True)).transform("first")
    by_game = cells.groupby(games.game)
    if by_game.nunique().max() > 1 or not 1 < cells.nunique() < len(games):
        return None
    # It need be written only once for a game, or only when it changes.
    version = by_game.first()
    if games.ordered:  # a log that lists the newest first has it on a version's last game
        is_reversed = pd.isna(version.iloc[0]) and pd.notna(version.iloc[-1])
        version = version.bfill() if is_reversed else version.ffill().bfill()
        version[:] = [*accumulate(version, _with_its_zero)]
    names = sorted(version.dropna().unique(), key=natural_order)
    is_numbered = len({re.sub(r"\d.*", "0", fold(re.sub(PREFIX, "", name))) for name in names}) == 1
    if games.ordered:
        by_play = sorted(names, key=version.index.to_series().groupby(version).median().get)
        names = by_play if not is_numbered or _follows_play(games, by_play) else names
    labels = pd.Categorical(version, names, ordered=games.ordered or is_numbered)
    return pd.Series(labels[games.game], name=column)


def in_order(version: pd.Series) -> list[str]:
    """The names, with the latest last."""
    if not version.cat.ordered:
        raise InputError(
            f"Nothing shows which of the versions {some(version.cat.categories)} is the latest. "
            "Give the games dates, or number the versions. For values, --version NAME will do."
        )
    return list(version.cat.categories)


def _follows_play(games: Games, by_play: list[str]) -> bool:
    """Versions' numbers say more than ids and rows do: a newer game may be listed first."""
    if (layout := games.layout) is None:
        return True
    if layout.dated_by in games.rows and as_text(games.rows[layout.dated_by]).ne("").all():
        return True
    return bool(layout.order) and by_play == sorted(by_play)  # as 1.05 is before 1.1


def _with_its_zero(before: str, name: str) -> str:
    """A spreadsheet turns 0.10 into 0.1. So that is 0.10 where it follows 0.9 or 0.10."""
    short = before != name and re.fullmatch(r"(\d+\.)(\d)", str(name))
    is_cut = short and before in (f"{name}0", f"{short[1]}{10 * int(short[2]) - 1}")
    return f"{name}0" if is_cut else name


def dropped(games: Games) -> np.ndarray:
    """For each move, whether it has left the game: the later versions have gone without it."""
    if (version := of_rows(games)) is None:
        return np.zeros(len(games.moves), bool)
    latest_first = indicator(len(version.cat.categories) - 1 - version.cat.codes.to_numpy()).T
    times, rows = (latest_first @ games.made).toarray(), latest_first.sum(axis=1)
    last = (times > 0).argmax(axis=0)  # the latest version that has it
    rows_since = (rows.cumsum() - rows)[last]
    return times[last, games.moves.index] / rows[last] * rows_since >= MISSED


def required(games: Games) -> pd.Series:
    if (version := of_rows(games)) is None:
        raise InputError(
            "These games have only one version, or no column named version or patch. If another "
            "column holds the versions, rename it."
        )
    return version


def chosen(games: Games, asked: str | None, min_games: int = 10) -> Version | None:
    """The one that was asked for, or else the latest that has games enough to value its moves."""
    if fold(asked) == ALL or (asked is None and of_rows(games) is None):
        return None
    version = required(games)
    if asked is not None:
        name = find(str(asked), version.cat.categories, "version")
        return Version(name, (version == name).to_numpy())
    *_, before, latest = names = in_order(version)
    candidates = [
        Version(latest, (version == latest).to_numpy()),
        Version(before, (version == before).to_numpy(), latest),
        Version(f"{names[0]} to {before}", (version != latest).to_numpy(), latest),
    ]
    for each in candidates:
        times = games.made.T @ each.holds.astype(int)
        if times[times >= min_games].sum() >= times.sum() / 2 > 0:
            return each
    return candidates[0]
