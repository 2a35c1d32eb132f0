"""The options that say how to read a file, which every command shares."""

import skillbias as sb
from skillbias.cli.options import SEVERAL, Arguments, option, pick

READING = [
    option("moves", "COL", "what each player chose; leave out to see which could serve", **SEVERAL),
    option("score", "COL", "the result, where higher wins"),
    option("rank", "COL", "the result, where lower wins"),
    option("won", "COL", "the result, as yes/no or win/loss/draw"),
    option("game", "COL", "the game's id (game)"),
    option("player", "COL", "the player's name (player)"),
    option("team", "COL", "what teammates share (team); none if everyone plays alone"),
    option("order", "COL", "when each game was played, so that skill may drift (date)"),
    option("where", "TEST", "keep games with such a row: map=Hill, 'date>=2024-12-16'", **SEVERAL),
    option("separator", "MARK", "what stands between several moves in a cell (|)"),
    option("date_order", "", "where dates cannot tell", choices=["day-first", "month-first"]),
    option("title", "NAME", "a game to take from a log of plays, or all", action="append"),
    option("sheet", "NAME", "the sheet to take from a workbook"),
    option("merge_spellings", "", "keep Bo and BO apart", "--no-merge", action="store_false"),
]


def read(arguments: Arguments) -> "sb.Games":
    return sb.read_games(arguments.file, **pick(arguments, READING))
