"""Scores, ranks and wins as people type them, turned into a score: higher is better.

Whoever did not finish gets minus infinity.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.support.words import fold
from skillbias.tool.cells.errors import bad_cell
from skillbias.tool.cells.names import BLANK, distinct, folded
from skillbias.tool.cells.numbers import standard, total

YES = {"1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "vrai", "ja", "oui"}
NO = {"0", "0.0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"}
OUT = {"dnf", "d.n.f.", "did not finish", "eliminated", "elim", "out", "knocked out", "ko", "dead"}
OUT |= {"died", "bankrupt", "resigned", "retired", "ret", "conceded", "quit", "dropped out"}
WINS = {
    **dict.fromkeys([*YES, "w", "win", "won", "winner", "victory"], 1.0),
    **dict.fromkeys([*NO, *OUT, "l", "loss", "lose", "lost", "loser", "defeat"], 0.0),
    **dict.fromkeys(["d", "draw", "drawn", "tie", "tied", "0.5", "0,5", "½", "1/2"], 0.5),
}
DEFEATS = {word for word in WINS if WINS[word] == 0} - NO - OUT
INITIALLED = ("home", "away", "white", "black")
SCORELINE = r"(\d+) ?[-–:] ?(\d+)"
GO_RESULT = r"^([bw])\+.*"  # B+R: Black won, by resignation
DURATION = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
DRAWS = {"jigo", "½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5", "=", "draw", "drawn", "tie", "tied"}


def scores(column: pd.Series, game: pd.Series, notes: list[str]) -> pd.Series:
    if _is_finite(column):
        return column.astype(float)
    codes, text = distinct(column)
    text = standard(text, column.name, notes)
    plain = pd.to_numeric(text, errors="coerce").to_numpy(dtype=float)
    if np.isfinite(plain[text != ""]).all():
        return pd.Series(plain[codes], column.index)
    matches = (re.fullmatch(SCORELINE, cell) for cell in text.tolist())
    is_uneven = np.array([bool(match and match[1] != match[2]) for match in matches])
    by_game = pd.Series(codes).groupby(game.array, observed=True)
    is_shared = (by_game.transform("nunique") == 1) & (by_game.transform("size") > 1)
    if (shared := is_shared & is_uneven[codes]).any():
        problem = (
            "is a scoreline on every player's row, which cannot tell whose number is whose. "
            "Write each player's own score, or one row a game: player1, player2, result."
        )
        raise bad_cell(column, shared, problem)
    remedy = "is not a score. Write a number or a sum such as 3+20+5, or leave the cell blank."
    cells = pd.Series(text.array.take(codes), column.index, name=column.name)
    return _parse(cells, total, remedy, out=-np.inf)


def ranks(column: pd.Series, game: pd.Series) -> pd.Series:
    remedy = "is not a rank. Write it as 2, 2nd, 2. or T2, or leave the cell blank."
    place = column.astype(float) if _is_finite(column) else _parse(column, _place, remedy, np.inf)
    # Where the games that have no 0 or -1 are won by place 1, those mark who did not finish.
    best = place.groupby(game.array, observed=True).min()
    if 0.1 * len(best) <= (best == 1).sum() >= 0.95 * (best > 0).sum():
        place = place.mask(place <= 0, np.inf)
    return -place


def are_marks(column: pd.Series) -> bool:
    """Whether nearly every cell says win, loss or draw."""
    words = folded(column)
    return words.isin(WINS).any() and words.isin({*WINS, *BLANK}).mean() > 0.9


def says_lost(column: pd.Series) -> bool:
    """Whether it says win or loss in so many words, and not just yes or no."""
    return are_marks(column) and folded(column).isin(DEFEATS).any()


def require_scorelines(column: pd.Series) -> None:
    """A spreadsheet turns 2-1 into the first of February, and leaves 2-0 alone."""
    cells = pd.Series(column.unique()).astype(str)
    if cells.str.match(r"\d{4}-\d\d-\d\d").any() and cells.str.fullmatch(SCORELINE).any():
        raise InputError(
            f"The scorelines in {column.name!r} became dates, as 2-1 does in a spreadsheet. "
            "Format the column as text and type them again, or give each side's score a column."
        )


def wins(column: pd.Series, game: pd.Series, names: list[pd.Series]) -> pd.Series:
    """1, 1/2 or 0. The column may also repeat the winner, as one of `names` has it, on each row."""
    words = distinct(column)[1].map(fold)
    winners = words[~words.isin({*WINS, *BLANK})]
    winners = winners.str.split("|").explode() if len(winners) else winners
    if len(winners) and any(winners.isin(folded(own).unique()).mean() > 0.5 for own in names):
        return outcomes(column, game, names)
    meanings = WINS | {"t": 0.5} if {"w", "l"} & set(words) else WINS
    remedy = "is not a win, a loss or a draw. Write 1/0, yes/no or W/L/D; for points use --score."
    result = _parse(column, meanings.get, remedy, out=0)
    # Where only winners are marked, a blank is a loss. Otherwise it is a missing result.
    return result if (result == 0).any() else result.fillna(0)


def outcomes(
    column: pd.Series,
    game: pd.Series,
    names: list[pd.Series],
    *,
    side: pd.Series | int = 0,
    labels: Sequence[str] = (),
) -> pd.Series:
    """An outcome names the winners or their side, or says how the first of two sides fared."""
    codes, text = distinct(column)
    words = text.map(fold).astype(str)
    bare = words.str.replace("[ _]", "", regex=True).str.replace("–", "-")
    bare = bare.str.replace(GO_RESULT, r"\1", regex=True).str.replace(r"\.0+$", "", regex=True)
    bare = bare.str.replace(r"^(\d-\d)-\d$", r"\1", regex=True)  # games won, lost and drawn
    known = bare[~words.isin(BLANK | DRAWS | {"*"})]
    winner = bare.str.replace(r"^(?:player|team|p)(?=.$)", "", regex=True).map(_sides(labels))
    # Beside a 2, a 0 is no loss. And a `winner` of 0 or 1 may count the seats from 0.
    may_be_seats = "2" in set(known) or (fold(column.name) == "winner" and "1" in set(known))
    has_marks = len(labels) == 2 and not may_be_seats
    first = bare.map(lambda cell: _first(cell, len(labels) == 2, has_marks)).to_numpy(float)[codes]
    won = np.where(np.asarray(side) == 0, first, 1 - first)
    won = np.where(winner.notna().to_numpy()[codes], winner.to_numpy()[codes] == side, won)
    # Where players are numbers too, "2" is a player only if not every cell is a seat.
    for own in map(folded, names) if winner[known.index[known != "0"]].isna().any() else ():
        everyone = set(own.unique())
        parts = [{w} if w in everyone else {*re.split(r" ?[|;,&] ?| and ", w)} for w in words]
        pairs = zip(own.tolist(), codes.tolist(), strict=True)
        is_named = pd.Series([name != "" and name in parts[code] for name, code in pairs])
        named_in_game = is_named.groupby(game.array, observed=True).transform("sum")
        won = np.where(named_in_game >= np.array([*map(len, parts)])[codes], is_named, won)
    wrong = np.isnan(won) & np.isin(codes, known.index)
    if wrong.any():
        require_scorelines(column)
        problem = "is none of that game's players. Write a name, a seat, 2-1 or draw."
        raise bad_cell(column, pd.Series(wrong), problem)
    return pd.Series(np.nan_to_num(won), column.index)


def _sides(labels: Sequence[str]) -> dict[str, int]:
    """How an outcome may spell each side: its label, its number, or an initial such as H or B."""
    spellings = {fold(label).replace(" ", ""): n for n, label in enumerate(labels)}
    numbers = {} if "".join(labels).isdigit() else {str(n + 1): n for n in range(len(labels))}
    initials = {word[0]: spellings[word] for word in INITIALLED if word in spellings}
    return numbers | initials | spellings


def _first(cell: str, is_duel: bool, has_marks: bool) -> float:
    """The first side's result, if the cell gives one."""
    if cell in DRAWS or WINS.get(cell) == 0.5:
        return 0.5
    if is_duel and (line := re.fullmatch(SCORELINE, cell)):
        return (1 + np.sign(float(line[1]) - float(line[2]))) / 2
    return WINS.get(cell, np.nan) if has_marks and cell != "x" else np.nan


def _is_finite(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not np.isinf(column.astype(float)).any()


def _parse(column: pd.Series, read: Callable[[str], Any], problem: str, out: float) -> pd.Series:
    """Each cell as `read` has it, which gives None if it cannot. Who did not finish gets `out`."""
    codes, text = distinct(column)
    words = text.map(fold)
    numbers = [np.nan if cell in BLANK or cell in OUT else read(cell) for cell in words]
    wrong = pd.Series([number is None or np.isinf(number) for number in numbers])
    if wrong.any():
        raise bad_cell(column, wrong.take(codes), problem)
    return pd.Series(np.where(words.isin(OUT), out, np.array(numbers, float))[codes], column.index)


def _place(cell: str) -> float | None:
    if not (time := DURATION.fullmatch(cell)):
        return as_rank(cell)
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in time.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def as_rank(cell: str) -> float | None:
    match = re.fullmatch(r"(?:t-?|=|#)? ?(\d+(?:[.,]\d+)?) ?(?:st|nd|rd|th|\.)?=?", cell)
    return float(match[1].replace(",", ".")) if match else None
