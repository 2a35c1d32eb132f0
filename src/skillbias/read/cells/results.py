"""Scores, ranks and wins as people type them, turned into a score: higher is better."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from skillbias.read.cells.names import BLANK, as_text, distinct
from skillbias.read.cells.numbers import standard, total
from skillbias.read.sheet import bad_cell
from skillbias.support.words import fold

RESULTS = ("score", "rank", "won")
YES = {"1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "ja", "oui"}
NO = {"0", "0.0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"}
WINS = {
    **dict.fromkeys([*YES, "w", "win", "won", "winner", "victory"], 1.0),
    **dict.fromkeys([*NO, "l", "loss", "lose", "lost", "loser", "defeat"], 0.0),
    **dict.fromkeys(["d", "draw", "drawn", "tie", "tied", "0.5", "0,5", "½", "1/2"], 0.5),
}
SCORELINE = r"(\d+) ?[-–:] ?(\d+)"
DRAWS = {"½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5", "=", "draw", "drawn", "tie", "tied"}


def scores(column: pd.Series, game: pd.Series, notes: list[str]) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return _finite(column)
    codes, text = distinct(column)
    text = standard(text, column.name, notes)
    plain = pd.to_numeric(text, errors="coerce").to_numpy(dtype=float)
    if np.isfinite(plain[text != ""]).all():
        return pd.Series(plain[codes], column.index)
    matches = (re.fullmatch(SCORELINE, cell) for cell in text.tolist())
    is_uneven = np.array([bool(match and match[1] != match[2]) for match in matches])
    if is_uneven.any():
        by_game = pd.Series(codes, column.index).groupby(game.array, observed=True)
        shared = (by_game.transform("nunique") == 1) & (by_game.transform("size") > 1)
        if (shared := shared & is_uneven[codes]).any():
            problem = (
                "is a scoreline on every player's row, which cannot tell whose number is whose. "
                "Write each player's own score, or one row a game: player1, player2, result."
            )
            raise bad_cell(column, shared, problem)
    remedy = "is not a score. Write a number or a sum such as 3+20+5, or leave the cell blank."
    return _parse(column, codes, text, total, remedy)


def ranks(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return -_finite(column)
    remedy = "is not a rank. Write it as 2, 2nd, 2. or T2, or leave the cell blank."
    return -_parse(column, *distinct(column), _rank, remedy)


def wins(column: pd.Series, *names: pd.Series | None) -> pd.Series:
    """1, 1/2 or 0. The column may also repeat the winner, as one of `names` has it, on each row."""
    codes, text = distinct(column)
    words = text.map(fold)
    winners = words[~words.isin({*WINS, *BLANK})]
    for own in names if not winners.str.isdigit().all() else ():
        if own is not None and winners.isin(folded := as_text(own).map(fold)).all():
            drawn = (words.map(WINS) == 0.5).to_numpy()[codes]
            is_winner = (words.to_numpy()[codes] == folded) & (folded != "")
            return pd.Series(np.where(is_winner, 1, 0.5 * drawn), column.index)
    meanings = WINS | {"t": 0.5} if {"w", "l"} & set(words) else WINS
    remedy = "is not a win, a loss or a draw. Write 1/0, yes/no or W/L/D; for points use --score."
    result = _parse(column, codes, text, meanings.get, remedy)
    # Where only winners are marked, a blank is a loss. Otherwise it is a missing result.
    return result if (result == 0).any() else result.fillna(0)


def outcomes(column: pd.Series, players: dict[str, pd.Series]) -> np.ndarray:
    """Games x seats. An outcome names the winners or the winner's seat, or is a scoreline."""
    won = np.zeros((len(column), len(players)))
    unknown = np.zeros(len(column), dtype=bool)
    words = column.map(fold)
    # Where players are numbers too, "2" is a player only if the whole column reads that way.
    prefixes = "", "p", "player", "player_", "team", "team_"
    seat_of = {prefix + seat: n for n, seat in enumerate(players) for prefix in prefixes}
    by_seat = words[~words.isin(BLANK | DRAWS | {"0"})].isin(seat_of).all()
    for row, (word, *names) in enumerate(zip(words, *players.values(), strict=True)):
        bare = word.replace(" ", "").replace("–", "-")
        several = [part.strip() for part in re.split(r"[|;,&]| and ", word)]
        if word and word in names and not by_seat:
            won[row, names.index(word)] = 1
        elif bare in seat_of:
            won[row, seat_of[bare]] = 1
        elif bare in DRAWS or WINS.get(bare) == 0.5:
            won[row] = 0.5
        elif len(players) == 2 and (line := re.fullmatch(SCORELINE, bare)):
            first = (1 + np.sign(float(line[1]) - float(line[2]))) / 2
            won[row] = first, 1 - first
        elif all(part and part in names for part in several):
            won[row] = [name in several for name in names]
        else:
            unknown[row] = word not in BLANK | {"*"}
    if unknown.any():
        problem = "is none of that game's players. Write the winner's name or seat, 2-1 or draw."
        raise bad_cell(column, pd.Series(unknown), problem)
    return won


def _finite(column: pd.Series) -> pd.Series:
    numbers = column.astype(float)
    if np.isinf(numbers).any():
        raise bad_cell(column, np.isinf(numbers), "is not a result. Write a finite number.")
    return numbers


def _parse(
    column: pd.Series,
    codes: np.ndarray,
    text: pd.Series,
    read: Callable[[str], float | None],
    problem: str,
) -> pd.Series:
    numbers = [np.nan if cell in BLANK else read(cell) for cell in text.map(fold)]
    wrong = pd.Series([number is None or np.isinf(number) for number in numbers])
    if wrong.any():
        raise bad_cell(column, wrong.take(codes), problem)
    return pd.Series(np.array(numbers, dtype=float)[codes], column.index)


def _rank(cell: str) -> float | None:
    match = re.fullmatch(r"(?:t-?|=|#)? ?(\d+(?:[.,]\d+)?) ?(?:st|nd|rd|th|\.)?=?", cell)
    return float(match[1].replace(",", ".")) if match else None
