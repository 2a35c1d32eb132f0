"""A `Layout` says which columns hold what, and `reshape` gives each player in each game a row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from skillbias.games import Games
from skillbias.support.words import count, fold, listing
from skillbias.tool import limits
from skillbias.tool.cells.names import ANONYMOUS, UNKNOWN, as_text, folded
from skillbias.tool.commands import as_flags
from skillbias.tool.read.headers import match, spelt
from skillbias.tool.read.sheet import FILE, Request, Sheet
from skillbias.tool.read.tally import Tally

# The columns that reading adds to the rows. No header ends in a space.
GAME = "game "
PLAYER = "player "
SIDE = "side "
SCORE = "score "
TIME = "time "
WINNERS = "winners"
LOSERS = "losers"
VERSUS = re.compile(r"(.+?) (?:vs?\.?|versus) (.+)", re.IGNORECASE)
ROW_NUMBER = "row number"


@dataclass(frozen=True)
class Layout:
    """Each field names a column of the reshaped rows. That is a column of the table itself, unless
    `columns` gathers it from several: `deck` from `HomeDeck` and `AwayDeck`."""

    seats: tuple[str, ...] = ("",)  # their labels; a row for each player has one seat
    columns: Mapping[str, tuple[str | None, ...]] = field(default_factory=dict)
    player: str | None = None
    names: tuple[str, ...] = ()  # each seat's player, where no column holds them
    sides: tuple[str, ...] = ()  # each seat's team, where no column holds them
    is_log: bool = False  # the seats are a player and an opponent, who may list the game too
    label: str | None = None  # the column to add for the seats' labels
    game: str | None = None  # without one, the row numbers serve
    kind: str = "won"  # of result: score, rank or won
    result: str | None = None  # without one, the sides are WINNERS and LOSERS
    draw: str | None = None  # marks the games that those two drew
    points: str | None = None  # real scores, whether or not they decide
    team: str | None = None
    chooser: str | None = None  # names the side that made the moves which a game's seats share
    order: str | None = None
    moves: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    origin: str = ""
    asked: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the user's keywords
    tally: Tally = field(default=Tally(), compare=False)  # what became of the table's rows

    @property
    def dated_by(self) -> str | None:
        """The column that gives the order of play, unless the games' ids do."""
        return None if self.order == self.game else self.order

    def headers(self, name: str | None) -> list[str]:
        """The table's own columns behind a column of the rows."""
        return list(dict.fromkeys(filter(None, self.columns.get(name or "", [name]))))

    def spelt_out(self, name: str | None) -> str:
        """Those columns, for a message."""
        return _quoted(self.headers(name))

    def is_shared(self, name: str | None) -> bool:
        """Whether a game's seats all have the one cell, as they do a `winner`."""
        return len(self.seats) > 1 and len(set(self.columns.get(name or "", [name]))) == 1

    def spare(self, rows: pd.DataFrame) -> list[str]:
        """The table's own columns that have no part in the reading."""
        used = {self.game, self.player, self.result, self.team, self.order, FILE, *self.moves}
        return [name for name in rows if name == name.strip() and name not in used]

    def describe(self) -> str:
        """How the table was read, in words."""
        parts = [f"The file holds {self.origin}." if self.origin else self._describe_rows()]
        if self.result not in (None, self.player) and (self.kind in self.asked or not self.origin):
            parts.append(self._describe_result())
        more = {
            "Draws are marked in {}.": self.headers(self.draw),
            "Teammates share {}.": self.headers(self.team),
            "The side named in {} makes the choice.": self.headers(self.chooser),
            "The games are put in order by {}.": self.headers(self.order),
        }
        return " ".join(parts + [form.format(_quoted(each)) for form, each in more.items() if each])

    def _describe_rows(self) -> str:
        players = self.headers(self.player)
        if self.is_log:
            own, other = self.columns["player"]
            who = f"the player in {own!r}" if own else self.names[0]
            whom = f"the one in {other!r}" if other else "someone new"
            return f"Each row is a game that {who} played against {whom}."
        if self.result is None:
            won = self.sides.count(WINNERS)
            return f"Each row is a game: {_quoted(players[:won])} beat {_quoted(players[won:])}."
        if self.result == self.player:
            return f"Each row is a game, with its players from first to last in {_quoted(players)}."
        if len(self.seats) > 1:
            return f"Each row is a game between {_quoted(players) or listing(self.names)}."
        return (
            f"Each row is one player, named in {self.player!r}. "
            f"Rows with the same {self.game!r} are one game."
        )

    def _describe_result(self) -> str:
        columns = self.headers(self.result)
        if self.kind == "won":
            return f"Who won is in {_quoted(columns)}."
        best = "high" if self.kind == "score" else "low"
        ending = {1: "est", 2: "er of"}.get(len(columns), "est of")
        return f"The {best}{ending} {_quoted(columns)} wins."

    def flags(self) -> list[str]:
        """The words of a command that reads the table the same way, with nothing left to guess."""
        return as_flags(self.keywords())

    def keywords(self) -> dict[str, Any]:
        """The same for `read_games`."""
        players = self.headers(self.player)
        won = self.sides.count(WINNERS)
        options: dict[str, Any] = {"game": self.game, "player": players, "names": [*self.names]}
        if self.is_log:
            options["player"], opponent = self.columns["player"]
            options["opponent"] = opponent or "none"
        if self.result is None:
            options |= {"player": None, WINNERS: players[:won], LOSERS: players[won:]}
        options |= {"score": None, "rank": None, "won": None, self.kind: self._typed(self.result)}
        options |= {"draw": self.draw, "order": self.order or self.asked.get("order"), "moves": []}
        options |= {"team": self._typed(self.team)} if self.team else {}
        for move in self.moves:
            each = [header or "" for header in self.columns.get(move, ())]
            is_plain = len(each) < 2 or "," in "".join(each) or "=" in move
            options["moves"].append(move if is_plain else f"{move}={','.join(each)}")
        options |= {k: v for k, v in self.asked.items() if k not in options}
        return {k: v for k, v in options.items() if v not in (None, [], [None])}

    def _typed(self, name: str | None) -> list[Any]:
        each = self.columns.get(name or "", [None])
        return self.headers(name) if self.is_shared(name) else [*each] if all(each) else [name]


def read_as(games: Games) -> str:
    """The line that says how games were read."""
    return f"Read as: {games.summary}. {games.layout.describe() if games.layout else ''}".strip()


def _quoted(headers: list[str]) -> str:
    return listing([*map(repr, headers)])


def reshape(sheet: Sheet, layout: Layout) -> Sheet:
    """A row for each seat that is taken, with the game's own columns beside the seat's."""
    table = sheet.frame
    seats = len(layout.seats)
    used = {header for name in layout.columns for header in layout.headers(name)}
    rows = table.drop(columns=list(used & set(table)))
    # Of two columns with one name, such as `Score` and `score1`, the seat's own is meant.
    own_names = {*map(fold, layout.columns), layout.label}
    rows = rows.rename(columns=lambda name: f"game {name}" if fold(name) in own_names else name)
    limits.check_table(len(table) * seats, rows.shape[1] + len(layout.columns))
    rows[GAME] = _ids(table, layout)
    row, seat = np.divmod(np.arange(len(table) * seats), seats)
    rows = rows.take(row) if seats > 1 else rows
    for name, each in layout.columns.items():
        cells = [as_text(table[h]) if h else pd.Series("", table.index) for h in each]
        rows[name] = pd.concat(cells).take(seat * len(table) + row).array
    for name in layout.moves if seats == 2 else ():
        if len(headers := layout.headers(name)) == 1 and _is_versus(table.get(headers[0])):
            rows[name] = as_text(table[headers[0]]).str.extract(VERSUS).fillna("").stack().array
    own = [name for name, each in layout.columns.items() if len(set(each)) > 1]
    # Someone may be called NA, but not if all their other cells say so too.
    empty = UNKNOWN | {"", "NaN", "nan"} | ({"NA", "null", "None"} if len(own) > 1 else set())
    is_taken = ~rows[own].isin(empty).all(axis=1).to_numpy()
    if layout.names or layout.is_log:
        names = np.array([*layout.names, ANONYMOUS] if layout.names else ["", ANONYMOUS])[seat]
        rows["player"] = rows["player"].mask(rows["player"].isin(UNKNOWN | {""}), names)
    if layout.label:
        rows[layout.label] = pd.Series(layout.seats).take(seat).array
    if seats > 1:
        rows[SIDE] = pd.factorize(np.array(layout.sides or range(seats)))[0][seat]
    if layout.is_log:
        return _once_each(sheet, rows)
    if seats == 1:
        return sheet.noting(frame=rows)
    unused = table.index[~is_taken.reshape(-1, seats).any(axis=1)]
    if unused.empty:
        return sheet.noting(frame=rows[is_taken])
    why = f"Set aside {count(len(unused), 'row')} with no players (from row {unused[0]})."
    return sheet.noting(frame=rows).without(~is_taken, why)


def _is_versus(column: pd.Series | None) -> bool:
    """Whether a cell holds both sides' moves: Foxes vs Wrens."""
    cells = [] if column is None else [cell for cell in as_text(column.head(100)) if cell]
    return sum(bool(VERSUS.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def _ids(table: pd.DataFrame, layout: Layout) -> Any:
    numbers = table.index if table.index.dtype == int else pd.RangeIndex(1, len(table) + 1)
    if not layout.is_log:
        return table[layout.game] if layout.game else numbers
    game = meetings(table, layout)
    if layout.game and folded(table[layout.game]).nunique() == game.max() + 1:
        return table[layout.game]
    return numbers[np.unique(game, return_index=True)[1][game]]


def meetings(table: pd.DataFrame, layout: Layout) -> np.ndarray:
    """For each row of a log, its game. One player's n-th meeting with another is the other's."""
    columns = [*layout.columns["player"], layout.game]
    own, other, game = (folded(table[h]).to_numpy() if h else "" for h in columns)
    rows = pd.DataFrame({"own": own, "other": other, "game": game}, range(len(table)))
    rows["n"] = rows.groupby(["own", "other", "game"]).cumcount()
    in_order = rows["own"] < rows["other"]
    pair = [rows["own"].where(in_order, rows["other"]), rows["other"].where(in_order, rows["own"])]
    return rows.groupby([*pair, "game", "n"], sort=False).ngroup().to_numpy()


def _once_each(sheet: Sheet, rows: pd.DataFrame) -> Sheet:
    """Where both players list a game, each is believed about their own seat."""
    twice = rows.duplicated([GAME, SIDE], keep=False) & (rows[SIDE] == 1)
    if twice.any():
        games = count(twice.sum() // 2, "game")
        sheet = sheet.noting(f"Counted once each of {games} that both players list.")
    return sheet.noting(frame=rows[~twice])


def _with_joined_ids(sheet: Sheet, game: str | None) -> Sheet:
    """With `--game Date,Table`, a column of that name in which the two are joined."""
    parts = [match(name, sheet.frame) for name in str(game).split(",")]
    if not game or match(game, sheet.frame) in parts or game in sheet.frame or not all(parts):
        return sheet
    first, *others = (as_text(sheet.frame[name]) for name in parts)
    ids = first.str.cat([other.to_numpy() for other in others], sep=" ").str.strip()
    return sheet.noting(frame=sheet.frame.assign(**{game: ids}))


def unpacked(sheet: Sheet, request: Request) -> tuple[Sheet, Request]:
    """With ids in one column, and a row for each player that a game's cell lists. Other lists of
    that length are shared out too."""
    sheet = _with_joined_ids(sheet, request.game)
    frame, mark = sheet.frame, request.separator
    players = match(request.player[0], frame) if mark and len(request.player) == 1 else None
    if not players or request.opponent:
        return sheet, request
    ids = [match(request.game, frame)] if request.game else spelt("game", frame)
    lists = as_text(frame[players]).str.split(mark, regex=False)
    # Where one game has a few rows, its cells name partners.
    is_long = any(name and 1.5 < len(frame) / frame[name].nunique() < 5 for name in ids)
    if is_long or (lists.str.len() > 1).mean() <= 0.5:
        return sheet, request
    won = [match(name, frame) for name in request.won] or spelt("won", frame)
    split = {players: lists}
    for name in frame.columns.drop(players):
        own = as_text(frame[name]).str.split(mark, regex=False)
        fits = own.str.len() == lists.str.len()
        if fits.mean() > 0.9:
            split[name] = own.where(fits, lists.map(lambda names: [""] * len(names)))
        elif name in won:
            frame = frame.assign(**{name: own.str.join("|")})
    frame = frame.assign(**split, **{ROW_NUMBER: pd.RangeIndex(1, len(frame) + 1)})
    request = replace(request, game=request.game or ROW_NUMBER)
    return sheet.noting(frame=frame.explode(list(split))), request
