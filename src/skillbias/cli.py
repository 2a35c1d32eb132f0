"""The `skillbias` command. Everything heavy is imported where it is used, to keep --help quick."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skillbias.errors import InputError, SkillBiasWarning

READING = [
    "moves",
    "score",
    "rank",
    "won",
    "game",
    "player",
    "order",
    "where",
    "separator",
    "date_order",
    "title",
    "sheet",
]
FITTING = ["controls", "fixed_skill", "min_games", "win_chances"]


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.simplefilter("always", SkillBiasWarning)
        warnings.showwarning = lambda message, *_: print(f"Note: {message}", file=sys.stderr)
        try:
            arguments.run(arguments)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (InputError, OSError) as error:
            print(f"skillbias: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("skillbias: stopped.", file=sys.stderr)
            return 130
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="skillbias", description="What a move is worth, once its players' skill is removed."
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    values = commands.add_parser("values", help="value the moves in a file of games")
    values.set_defaults(run=_values)
    _add_game_arguments(values)
    add = values.add_argument_group("output").add_argument
    add(
        "--format",
        choices=["table", "csv", "json"],
        default="table",
        help="a table in points, or fractions",
    )
    add("--plot", metavar="FILE", type=Path, help="also draw the values: .png, .svg or .pdf")

    tta = commands.add_parser("tta", help="Through the Ages journals from boardgaming-online")
    steps = tta.add_subparsers(required=True, metavar="STEP")
    fetch = steps.add_parser(
        "fetch",
        help="save finished games' journals in a folder",
        epilog="Asks you to log in, unless BGO_USER and BGO_PASSWORD are set. Run again to resume.",
    )
    fetch.set_defaults(run=_fetch)
    fetch.add_argument("folder", metavar="DIR", type=Path)
    fetch.add_argument(
        "--games", metavar="N", type=int, default=100, help="stop when DIR holds N (100)"
    )
    fetch.add_argument("--site", metavar="URL", help="the site's address, should it move")
    table = steps.add_parser("table", help="print journals as the CSV that `values` reads")
    table.set_defaults(run=_table)
    table.add_argument("folder", metavar="DIR", type=Path)
    table.add_argument("--edition", type=int, choices=[2015, 2006], default=2015, help="(2015)")
    return top


def _add_game_arguments(command: argparse.ArgumentParser) -> None:
    """How to read the games and value their moves."""
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    command.add_argument("file", metavar="FILE", nargs="+", help="a spreadsheet, or a log of plays")
    add = command.add_argument_group("columns").add_argument
    add(
        "--moves",
        **several,
        metavar="COL",
        help="what each player chose; leave out to see which could serve",
    )
    add("--score", metavar="COL", help="the result, where higher wins")
    add("--rank", metavar="COL", help="the result, where lower wins")
    add("--won", metavar="COL", help="the result, as yes/no or win/loss/draw")
    add("--game", metavar="COL", help="the game's id (game)")
    add("--player", metavar="COL", help="the player's name (player)")
    add(
        "--control",
        **several,
        metavar="COL",
        dest="controls",
        help="something to allow for, such as the seat",
    )
    add("--order", metavar="COL", help="when each game was played, so that skill may drift (date)")
    add = command.add_argument_group("reading").add_argument
    add("--where", **several, metavar="COL=VALUE", help="keep only games with such a row")
    add("--separator", metavar="MARK", help="what stands between several moves in a cell (|)")
    add("--date-order", choices=["day-first", "month-first"], help="where dates cannot tell")
    add("--title", help="the game to take from a BG Stats or BoardGameGeek file")
    add("--sheet", help="the sheet to take from a workbook")
    add = command.add_argument_group("estimating").add_argument
    add(
        "--fixed-skill",
        action="store_true",
        help="one skill for each player, though dates are known",
    )
    add("--min-games", metavar="N", type=int, default=10, help="fewest games for a number (10)")
    add(
        "--win-chances",
        choices=["auto", "table", "trueskill"],
        default="auto",
        help="for the paper's formula",
    )


def pick(arguments: argparse.Namespace, names: list[str]) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def _values(arguments: argparse.Namespace) -> None:
    from skillbias import text
    from skillbias.read import read_games
    from skillbias.values import move_values

    if arguments.plot and arguments.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"--plot takes a .png, .svg or .pdf file, not {arguments.plot.name!r}.")
    games = read_games(arguments.file, **pick(arguments, READING))
    table = move_values(games, **pick(arguments, FITTING))
    print(f"Read {games.summary}.", file=sys.stderr)
    if arguments.format == "table":
        _write(text.screen(table), for_screen=True)
    elif arguments.format == "csv":
        _write(text.to_csv(table))
    else:
        _write(table.to_json(orient="records", indent=1, double_precision=15) + "\n")
    if arguments.plot:
        import matplotlib

        matplotlib.use("agg")
        from skillbias.plots import plot_values

        plot_values(table)
        matplotlib.pyplot.savefig(arguments.plot, dpi=150)


def _fetch(arguments: argparse.Namespace) -> None:
    from skillbias.tta import site

    saved = site.fetch(arguments.folder, arguments.games, arguments.site or site.ADDRESS)
    print(f"Saved {saved:,} new journals in {arguments.folder}.", file=sys.stderr)


def _table(arguments: argparse.Namespace) -> None:
    from skillbias import text
    from skillbias.tta import read_journals

    _write(text.to_csv(read_journals(arguments.folder, arguments.edition).table()))


def _write(output: str, for_screen: bool = False) -> None:
    """Files are UTF-8 everywhere. A screen gets the nearest that it can show."""
    sys.stdout.buffer.write(
        output.encode(sys.stdout.encoding if for_screen else "utf-8", "replace")
    )
