"""A table with one row a game -> one row for each player.

A layout is a function that recognises its headers and returns the seats: add one to `LAYOUTS`.
A column such as `deck2` or `Winner Deck` then belongs to a seat, and `deck` is its stem.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.read.cells.names import TOTALS, UNKNOWN, as_text
from skillbias.read.cells.results import RESULTS, YES, outcomes
from skillbias.read.sheet import FILE, Sheet
from skillbias.support import limits
from skillbias.support.words import fold, some

HEADERS = {f"{word}{n}" for word in ("player", "player ", "player_", "p", "team") for n in "12"}
HEADERS |= {
    "white",
    "black",
    "winner",
    "loser",
    "winner_name",
    "loser_name",
    "winner 1",
    "loser 1",
    "result",
}
OUTCOMES = ("winner", "result")
NAMES = ("player", "name", "player name", "player_name", "team", "id")  # stems, the likeliest first


@dataclass
class Seats:
    patterns: dict[str, str]  # each seat, and how its columns' headers spell it
    label: str | None  # the column that says who sat where, unless that is the result or the name

    def stem(self, header: str) -> tuple[str, str | None]:
        """A header without its seat, and that seat."""
        for seat, pattern in self.patterns.items():
            for form in rf"(?:{pattern})(?!\d)(.*)", rf"(.*\D)(?:{pattern})":
                if match := re.fullmatch(form, fold(header)):
                    return match[1].strip(" _.:-") or "player", seat
        return header, None

    def have_names(self, headers: list[str]) -> bool:
        named = {seat for stem, seat in map(self.stem, headers) if stem in NAMES}
        return len(self.patterns) > 1 and named >= set(self.patterns)


def numbered(headers: list[str], wanted: list[str]) -> Seats | None:
    """`player1, player2, winner, move1, move2`, or `team1, team2, winner`."""
    for form in r"p(?:layer)?[ _]?(\d+)", r"(?:p|player|name|team)[ _]?(\d+)(?:[ _]?name)?":
        numbers = {match[1] for name in headers if (match := re.fullmatch(form, fold(name)))}
        if len(numbers) > 1:
            limits.check("players in one game", len(numbers), "Are these columns players?")
            return Seats({n: rf"(?:player[ _]?|p)?{n}" for n in sorted(numbers, key=int)}, "seat")
    return None


def white_and_black(headers: list[str], wanted: list[str]) -> Seats | None:
    """`White, Black, Result, WhiteElo`."""
    seats = Seats({"white": "white", "black": "black"}, "colour")
    return seats if seats.have_names(headers) else None


def winner_and_loser(headers: list[str], wanted: list[str]) -> Seats | None:
    """`winner, loser, winner_deck, loser_deck`."""
    seats = Seats({"winner": "winn(?:er|ing)(?:'?s)?", "loser": "los(?:er|ing)(?:'?s)?"}, None)
    return seats if seats.have_names(headers) else None


def winners_and_losers(headers: list[str], wanted: list[str]) -> Seats | None:
    """Doubles, or larger teams: `Winner 1, Winner 2, Loser 1, Loser 2, Winner 1 Faction`."""
    found = filter(None, (re.fullmatch(r"(winner|loser)[ _]?(\d+)", fold(h)) for h in headers))
    patterns = {f"{match[1]} {match[2]}": f"{match[1]}[ _]?{match[2]}" for match in found}
    return Seats(patterns, None) if {"winner 1", "loser 1"} <= set(patterns) else None


def named(headers: list[str], wanted: list[str]) -> Seats | None:
    """`Ada Deck, Bo Deck, Ada Score, Bo Score`, or `Home Team, Away Team, Home Score, ...`."""
    words = [" ".join(re.findall(r"[^\W_]+", fold(name).replace("'s ", " "))) for name in headers]
    for stem in map(re.escape, [*RESULTS, *map(fold, wanted)]):
        found = [m[1] or m[2] for w in words if (m := re.fullmatch(f"(.+) {stem}|{stem} (.+)", w))]
        # A player has a column beside this one, unless the table says elsewhere who won.
        uses = Counter(name for name in found for w in words if f" {name} " in f" {w} ")
        names = [n for n in uses if n not in TOTALS and (uses[n] > 1 or {*OUTCOMES} & {*words})]
        if len(names) > 1:
            spelt = {
                n: r"(?<![^\W_])" + n.replace(" ", r"[\W_]+") + r"(?:'s)?(?![^\W_])" for n in names
            }
            return Seats(dict(sorted(spelt.items(), key=lambda item: -len(item[0].split()))), None)
    return None


LAYOUTS = [numbered, white_and_black, winner_and_loser, winners_and_losers, named]


def recognise(frame: pd.DataFrame, wanted: list[str]) -> Seats | None:
    """The seats of a table with one row a game. `wanted` names its moves and its result."""
    return next(filter(None, (layout(list(frame), wanted) for layout in LAYOUTS)), None)


def lengthen(sheet: Sheet, seats: Seats, ids: str | None, outcome: str | None) -> str:
    """Give each player a row, and `won` from any outcome. Returns the name of the column of ids."""
    row_numbers, frame = sheet.frame.index, sheet.frame.reset_index(drop=True)
    limits.check("rows", len(frame) * len(seats.patterns))
    by_seat: dict[str | None, dict[str, pd.Series]] = defaultdict(dict)
    for name in frame:
        stem, seat = seats.stem(name)
        by_seat[seat][stem] = as_text(frame[name])
    shared = by_seat[None]
    own = {seat: by_seat[seat] for seat in seats.patterns}
    stems = {stem for columns in own.values() for stem in columns}
    limits.check_table(len(frame) * len(own), len(shared) + len(stems))
    # An empty seat in a game of fewer players is no loss, unless it has a score or a move.
    taken = [
        ~pd.DataFrame(cells, frame.index).isin(UNKNOWN | {""}).all(axis=1) for cells in own.values()
    ]
    if lacking := [
        stem for stem in sorted(stems) if any(stem not in cells for cells in own.values())
    ]:
        sheet.notes.append(
            f"Only some seats have a column for {some(lacking)}: the rest are blank."
        )
    _name_players(seats, own, frame, sheet.notes)

    # Here a `game` column that mostly repeats holds the title, or the evening.
    files = shared[FILE].nunique() if FILE in shared else 1
    if ids not in shared or shared[ids].nunique() * files <= len(frame) / 2:
        ids = "row" if ids else "game"
        shared[ids] = pd.Series(row_numbers if row_numbers.dtype == int else frame.index + 1)
        sheet.notes.append("Read one game from each row. Row numbers serve as the games' ids.")
    elif _is_by_result(own):
        sheet.notes.append("Read one game from each row, with its winner and its loser.")
    won = _who_won(shared, own, outcome, row_numbers)
    if won is not None:
        sheet.result = "won"
        for cells, result in zip(own.values(), won.T, strict=True):
            cells["won"] = pd.Series(result)
    parts = []
    for (seat, cells), is_taken in zip(own.items(), taken, strict=True):
        # Of two columns with one name, such as `Score` and `score1`, the seat's own is meant.
        kept = {f"game {n}" if fold(n) in cells else n: column for n, column in shared.items()}
        label = {seats.label: seat} if seats.label else {}
        parts.append(pd.DataFrame({**kept, **label, **cells})[is_taken])
    long = pd.concat(parts).sort_index(kind="stable")
    sheet.frame = long.set_axis(row_numbers[long.index])
    return str(ids)


def _name_players(
    seats: Seats, own: dict[str, dict[str, pd.Series]], frame: pd.DataFrame, notes: list[str]
) -> None:
    """Give each seat a `player`: from one of its columns, or else from its header."""
    stem = next((name for name in NAMES if all(name in cells for cells in own.values())), None)
    for seat, cells in own.items():
        if stem is None:
            cells["player"] = pd.Series(seat.title(), frame.index)
        else:
            cells["player"] = cells.pop(stem)
    if stem is None:
        notes.append(f"Read {some(map(str.title, own), 20)} as the players, from the headers.")
    elif not seats.label and not _is_by_result(own):
        seats.label = "seat"
    if "winner 1" in own and stem is not None:  # a team goes by the name of its first member
        for seat, cells in own.items():
            cells["team"] = own[f"{seat.split()[0]} 1"]["player"]


def _is_by_result(own: dict[str, dict[str, pd.Series]]) -> bool:
    return "winner" in own or "winner 1" in own


def _who_won(
    shared: dict[str, pd.Series],
    own: dict[str, dict[str, pd.Series]],
    outcome: str | None,
    row_numbers: pd.Index,
) -> np.ndarray | None:
    """Games x seats, or None if each seat has its own result. The outcome leaves `shared`."""
    folded = {fold(name): name for name in shared}
    if _is_by_result(own):
        draws = [shared.pop(folded[word]) for word in ("draw", "tie") if word in folded]
        drawn = (
            draws[0].map(fold).isin(YES | {"draw", "tie"}) if draws else np.zeros(len(row_numbers))
        )
        return np.where(np.asarray(drawn)[:, None], 0.5, [s.startswith("winner") for s in own])
    outcome = outcome or next((folded[word] for word in OUTCOMES if word in folded), None)
    first = next(iter(own.values()))
    if not outcome and "score" in folded and not set(RESULTS) & set(first):
        outcome = folded["score"]
    if outcome in shared:
        players = {seat: cells["player"].map(fold) for seat, cells in own.items()}
        return outcomes(shared.pop(outcome).set_axis(row_numbers), players)
    if len(first) == 1:
        raise InputError("With one row a game, add a `winner` column, or `score1`, `score2`, ...")
    return None
