"""The `skillbias` command. Everything heavy is imported where it is used, to keep --help quick."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import skillbias as sb
from skillbias import options
from skillbias.errors import InputError, SkillBiasWarning, warn
from skillbias.options import FITTING, ONLY, OUTPUT, Option
from skillbias.words import printable
from skillbias.writing import check_place, write_out, write_whole

Arguments = argparse.Namespace


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.simplefilter("always", SkillBiasWarning)
        warnings.showwarning = lambda message, *_: _tell(f"Note: {message}")
        try:
            arguments.run(arguments)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (InputError, OSError) as error:
            _tell(f"skillbias: {error}")
            return 2
        except MemoryError:
            _tell("skillbias: out of memory. Ask for less, with --only or --where.")
            return 1
        except KeyboardInterrupt:
            _tell("skillbias: stopped.")
            return 130
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="skillbias", description="What a move is worth, once its players' skill is removed."
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, help: str, own: list[Option], table: Callable | None = None) -> Any:
        added = commands.add_parser(name, help=help, description=help)
        added.set_defaults(run=_answer, table=table)
        added.add_argument(
            "file", metavar="FILE", nargs="+", help="a spreadsheet, or a log of plays"
        )
        groups = {"reading": options.READING, "estimating": own, "output": OUTPUT if table else []}
        for title, members in groups.items():
            group = added.add_argument_group(title)
            for option in members:
                group.add_argument(
                    option.flag, dest=option.name, help=option.help, **option.settings
                )
        return added

    comparing = [options.WIN_CHANCES, ONLY, options.AGAINST, options.BY]
    command("values", "what is each move worth?", [*FITTING, *comparing], _values)
    command(
        "matchups", "how does each choice fare against each other?", [*FITTING, ONLY], _matchups
    )
    command("combos", "which moves are better together?", [*FITTING, ONLY], _combos)
    command("players", "who is strongest?", [options.MIN_GAMES], _players)
    report = command("report", "all of this on one web page", options.REPORT)
    report.add_argument("--out", metavar="FILE", default="report.html", help="(report.html)")
    report.set_defaults(run=_report)
    _add_journal_steps(commands.add_parser("tta", help="Through the Ages journals"))
    return top


def _add_journal_steps(tta: argparse.ArgumentParser) -> None:
    steps = tta.add_subparsers(required=True, metavar="STEP")
    fetch = steps.add_parser(
        "fetch",
        help="save finished games' journals from boardgaming-online in a folder",
        epilog="Asks you to log in, unless BGO_USER and BGO_PASSWORD are set. Run again to resume.",
    )
    fetch.set_defaults(run=_fetch)
    fetch.add_argument("folder", metavar="DIR", type=Path)
    fetch.add_argument("--games", metavar="N", type=int, default=100, help="stop at N in DIR (100)")
    fetch.add_argument("--site", metavar="URL", help="the site's address, should it move")
    table = steps.add_parser("table", help="print journals as the CSV that `values` reads")
    table.set_defaults(run=_journal_table)
    table.add_argument("folder", metavar="DIR", type=Path)
    table.add_argument("--edition", type=int, choices=[2015, 2006], default=2015, help="(2015)")


def _pick(arguments: Arguments, chosen: list[Option]) -> dict[str, Any]:
    return {option.name: getattr(arguments, option.name) for option in chosen}


def _values(games: "sb.Games", arguments: Arguments) -> Any:
    from skillbias.values import analyse

    if arguments.by and arguments.against:
        raise InputError("Give --by or --against, not both. --where picks one group's games.")
    if arguments.by:
        return sb.values_by(games, arguments.by, **_pick(arguments, [*FITTING, ONLY]))
    found = analyse(games, **_pick(arguments, [*options.REPORT, ONLY, options.AGAINST]))
    warn(found.doubts)
    if arguments.format != "table":
        return found.in_full()[0]
    # The screen spares players the caveats on Eq. 18, by leaving it out wherever it has any.
    return found.table.assign(paper=found.table["paper"].where(found.paper_notes == ""))


def _matchups(games: "sb.Games", arguments: Arguments) -> Any:
    # A further move column may be a control.
    column = games.moves["group"].iloc[0] if arguments.controls and len(games.moves) else None
    return sb.matchup_values(games, column, **_pick(arguments, [*FITTING, ONLY]))


def _combos(games: "sb.Games", arguments: Arguments) -> Any:
    return sb.combo_values(games, **_pick(arguments, [*FITTING, ONLY]))


def _players(games: "sb.Games", arguments: Arguments) -> Any:
    from skillbias.players import ranked

    return ranked(sb.player_skills(games), arguments.min_games)


def _answer(arguments: Arguments) -> None:
    """Read, estimate, draw and print. The plot comes first, for a pipe may close early."""
    from skillbias import text

    plot = arguments.plot and check_place(arguments.plot, [".png", ".svg", ".pdf"])
    if arguments.top is not None and arguments.top < 0:
        raise InputError("--top takes a number of rows, or 0 for all.")
    games = sb.read_games(arguments.file, **_pick(arguments, options.READING))
    table = arguments.table(games, arguments)
    _tell(f"Read {games.summary}.")
    against = getattr(arguments, "against", None)
    if arguments.sort:
        table = text.sorted_by(table, arguments.sort)
    try:
        if plot:
            write_whole(plot, _drawn(table, plot.suffix[1:].lower(), against))
    finally:  # a plot that fails must not cost the table
        if arguments.format == "table":
            _print(
                text.screen(table, arguments.top, bool(arguments.sort), against), for_screen=True
            )
        elif arguments.format == "csv":
            _print(text.to_csv(table[: arguments.top or None]))
        else:
            rows = table[: arguments.top or None]
            _print(rows.to_json(orient="records", indent=1, double_precision=15) + "\n")


def _drawn(table: Any, format: str, against: str | None) -> bytes:
    import_module("matplotlib").use("agg")
    from skillbias.plots import plot_any

    picture = io.BytesIO()
    plot_any(table, against).figure.savefig(picture, format=format, dpi=150)  # type: ignore[union-attr]
    return picture.getvalue()


def _report(arguments: Arguments) -> None:
    out = check_place(arguments.out, [".html", ".htm"])
    games = sb.read_games(arguments.file, **_pick(arguments, options.READING))
    name = ", ".join(arguments.title or [Path(file).name for file in arguments.file[:3]])
    sb.write_report(games, out, name=name, **_pick(arguments, options.REPORT))
    _print(f"Open {out}\n", for_screen=True)


def _fetch(arguments: Arguments) -> None:
    from skillbias.tta import site

    saved = site.fetch(arguments.folder, arguments.games, arguments.site or site.ADDRESS)
    _tell(f"Saved {saved:,} new journals in {arguments.folder}.")


def _journal_table(arguments: Arguments) -> None:
    from skillbias import text
    from skillbias.tta import read_journals

    _print(text.to_csv(read_journals(arguments.folder, arguments.edition).table()))


def _print(output: str, for_screen: bool = False) -> None:
    """Files are UTF-8 everywhere. A screen gets codes for the letters that it cannot show."""
    if for_screen or sys.stdout.isatty():
        write_out(_tame(output).encode(sys.stdout.encoding, "backslashreplace"))
    else:
        write_out(output.encode("utf-8", "backslashreplace"))


def _tell(message: str) -> None:
    print(_tame(message), file=sys.stderr)


def _tame(lines: str) -> str:
    return "\n".join(map(printable, lines.split("\n")))
