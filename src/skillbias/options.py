"""Every option for reading games and valuing them, declared once.

The commands take their flags from here, and `make report` its variables. A name is the keyword in
Python. Nothing heavy is imported, to keep --help quick.
"""

from typing import Any, NamedTuple


class Option(NamedTuple):
    name: str
    flag: str
    help: str
    settings: dict[str, Any]  # for argparse

    @property
    def takes_several(self) -> bool:
        return "nargs" in self.settings

    @property
    def is_switch(self) -> bool:
        return self.settings.get("action") in ("store_true", "store_false")


def _option(name: str, metavar: str, help: str, flag: str = "", **settings: Any) -> Option:
    if metavar:
        settings["metavar"] = metavar
    return Option(name, flag or "--" + name.replace("_", "-"), help, settings)


SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}

READING = [
    _option(
        "moves", "COL", "what each player chose; leave out to see which could serve", **SEVERAL
    ),
    _option("score", "COL", "the result, where higher wins"),
    _option("rank", "COL", "the result, where lower wins"),
    _option("won", "COL", "the result, as yes/no or win/loss/draw"),
    _option("game", "COL", "the game's id (game)"),
    _option("player", "COL", "the player's name (player)"),
    _option("team", "COL", "what teammates share (team); none if everyone plays alone"),
    _option("order", "COL", "when each game was played, so that skill may drift (date)"),
    _option("where", "TEST", "keep games with such a row: map=Hill, 'date>=2024-12-16'", **SEVERAL),
    _option("separator", "MARK", "what stands between several moves in a cell (|)"),
    _option("date_order", "", "where dates cannot tell", choices=["day-first", "month-first"]),
    _option("title", "NAME", "a game to take from a log of plays, or all", action="append"),
    _option("sheet", "NAME", "the sheet to take from a workbook"),
    _option("merge_spellings", "", "keep Bo and BO apart", "--no-merge", action="store_false"),
]
MIN_GAMES = _option("min_games", "N", "fewest games for a number (10)", type=int, default=10)
FITTING = [
    _option("controls", "COL", "something to allow for: the seat, or form", "--control", **SEVERAL),
    _option("fixed_skill", "", "one skill a player, though dates are known", action="store_true"),
    MIN_GAMES,
]
WIN_CHANCES = _option(
    "win_chances",
    "",
    "for the paper's formula",
    choices=["auto", "table", "trueskill"],
    default="auto",
)
ONLY = _option("only", "NAME", "just these moves", **SEVERAL)
AGAINST = _option("against", "NAME", "value each move of its column relative to this one")
BY = _option("by", "COL", "split by a column, by 'date>=2024-12-16', or by the number of `players`")
REPORT = [*FITTING, WIN_CHANCES]
OUTPUT = [
    _option(
        "format", "", "points, or fractions", choices=["table", "csv", "json"], default="table"
    ),
    _option("sort", "COLUMN", "largest first; --sort=-COLUMN turns the order round"),
    _option("top", "N", "show this many rows; 0 for all", type=int),
    _option("plot", "FILE", "also draw the table: .png, .svg or .pdf"),
]
