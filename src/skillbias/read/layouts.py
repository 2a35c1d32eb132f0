"""One row a game: `player1, player2, winner, move1, move2` or `white, black, result`."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.read.cells.names import BLANK, as_text
from skillbias.read.cells.results import WINS
from skillbias.read.sheet import Sheet, bad_cell
from skillbias.words import fold, some

HEADERS = {"player1", "player2", "player 1", "player 2", "player_1", "player_2", "white", "black"}
HEADERS |= {"p1", "p2"}
OUTCOMES = ("winner", "result")
SCORELINES = {"1-0": 0, "1:0": 0, "0-1": 1, "0:1": 1}  # the winner's seat
DRAWS = {"½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5", "=", "draw", "drawn", "tie", "tied"}


def seats(frame: pd.DataFrame) -> list[str]:
    """The seats of a table with one row a game, or none for any other table."""
    names = [fold(name) for name in frame]
    numbered = [
        match[1] for name in names if (match := re.fullmatch(r"p(?:layer)?[ _]?(\d+)", name))
    ]
    if len(numbered) > 1:
        return sorted(numbered, key=int)
    return ["white", "black"] if {"white", "black"} <= set(names) else []


def stem(name: str, seats: list[str]) -> tuple[str, str | None]:
    """A column's name without its seat, and that seat: `move2`, `player2_move`, `WhiteElo`."""
    seat = "|".join(seats)
    patterns = (
        rf"(?:player[ _]?|p)?(?P<seat>{seat})(?!\d)[ _]?(?P<stem>.*)",
        rf"(?P<stem>.*?\D)[ _]?(?P<seat>{seat})",
    )
    for pattern in patterns:
        if match := re.fullmatch(pattern, fold(name)):
            return match["stem"].strip(" _") or "player", match["seat"]
    return name, None


def lengthen(sheet: Sheet, seats: list[str], ids: str | None, outcome: str | None) -> str:
    """Give each player a row, with a `seat` or `colour` column, and `won` from any outcome.

    Returns the name of the column of ids.
    """
    frame = sheet.frame
    by_seat: dict[str | None, dict[str, pd.Series]] = defaultdict(dict)
    for name in frame:
        base, seat = stem(name, seats)
        by_seat[seat][base] = as_text(frame[name])
    shared = by_seat[None]
    # Here a `game` column that mostly repeats holds the title, or the evening.
    if ids not in shared or shared[ids].nunique() <= len(frame) / 2:
        ids = "row" if ids else "game"
        shared[ids] = pd.Series(frame.index, frame.index)
        sheet.notes.append("Read one game from each row. Row numbers serve as the games' ids.")
    outcome = outcome or next((n for word in OUTCOMES for n in shared if fold(n) == word), None)
    if outcome in shared:
        players = [by_seat[seat]["player"].map(fold) for seat in seats]
        won = _won(shared.pop(outcome), players, seats)
        for seat, result in zip(seats, won.T, strict=True):
            by_seat[seat]["won"] = pd.Series(result, frame.index)
        sheet.result = "won"
    elif not {"score", "rank", "won"} & set(by_seat[seats[0]]) and len(by_seat[seats[0]]) == 1:
        raise InputError("With one row a game, add a `winner` column, or `score1`, `score2`, ...")
    own = {name for seat in seats for name in by_seat[seat]} - {"won"}
    if lacking := [name for name in sorted(own) if any(name not in by_seat[s] for s in seats)]:
        sheet.notes.append(
            f"Only some seats have a column for {some(lacking)}: the rest are blank."
        )
    label = "colour" if seats[0] == "white" else "seat"
    long = pd.concat(pd.DataFrame({**shared, label: seat, **by_seat[seat]}) for seat in seats)
    # An empty seat in a game of fewer players is no loss, unless it has a score or a move.
    sheet.frame = long[long[list(own)].fillna("").ne("").any(axis=1)].sort_index(kind="stable")
    return str(ids)


def _won(outcome: pd.Series, players: list[pd.Series], seats: list[str]) -> np.ndarray:
    """Games x seats. An outcome names the winners or the winner's seat, or is a scoreline."""
    won = np.zeros((len(outcome), len(seats)))
    unknown = np.zeros(len(outcome), dtype=bool)
    words = outcome.map(fold)
    # Where players are numbers too, "2" is a player only if the whole column reads that way.
    seat_of = {p + s: n for n, s in enumerate(seats) for p in ("", "p", "player", "player_")}
    by_seat = words[~words.isin(BLANK | DRAWS | {"0"})].isin(seat_of).all()
    for row, (word, *names) in enumerate(zip(words, *players, strict=True)):
        bare = word.replace(" ", "").replace("–", "-")
        several = [part.strip() for part in re.split(r"[|;,&]| and ", word)]
        if word and word in names and not by_seat:
            won[row, names.index(word)] = 1
        elif bare in seat_of or (bare in SCORELINES and len(seats) == 2):
            won[row, seat_of.get(bare, SCORELINES.get(bare))] = 1
        elif bare in DRAWS or WINS.get(bare) == 0.5:
            won[row] = 0.5
        elif all(part and part in names for part in several):
            won[row] = [name in several for name in names]
        else:
            unknown[row] = word not in BLANK | {"*"}
    if unknown.any():
        problem = (
            "is none of that game's players. Write the winner's name or seat, 1-0, 0-1 or draw."
        )
        raise bad_cell(outcome, pd.Series(unknown), problem)
    return won
