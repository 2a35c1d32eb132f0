"""A command for each question."""

import io
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import skillbias as sb
from skillbias.cli import options, reading
from skillbias.cli.options import FITTING, ONLY, OUTPUT, Arguments, Command, Option, pick
from skillbias.cli.output import show
from skillbias.errors import InputError, warn
from skillbias.support.writing import check_place, write_whole

Question = Callable[["sb.Games", Arguments], Any]


def _values(games: "sb.Games", arguments: Arguments) -> Any:
    from skillbias.questions.study import Study
    from skillbias.questions.values import analyse

    if arguments.by and arguments.against:
        raise InputError("Give --by or --against, not both. --where picks one group's games.")
    if arguments.by:
        return sb.values_by(games, arguments.by, **pick(arguments, [*FITTING, ONLY]))
    study = Study(games, **pick(arguments, FITTING))
    found = analyse(study, **pick(arguments, [options.WIN_CHANCES, ONLY, options.AGAINST]))
    warn(found.doubts)
    if arguments.format != "table":
        return found.in_full()[0]
    # The screen spares players the caveats on Eq. 18, by leaving it out wherever it has any.
    return found.table.assign(paper=found.table["paper"].where(found.paper_notes == ""))


def _matchups(games: "sb.Games", arguments: Arguments) -> Any:
    # A further move column may be a control.
    column = games.moves["group"].iloc[0] if arguments.controls and len(games.moves) else None
    return sb.matchup_values(games, column, **pick(arguments, [*FITTING, ONLY]))


def _combos(games: "sb.Games", arguments: Arguments) -> Any:
    return sb.combo_values(games, **pick(arguments, [*FITTING, ONLY]))


def _players(games: "sb.Games", arguments: Arguments) -> Any:
    from skillbias.questions.players import ranked

    return ranked(sb.player_skills(games), arguments.min_games)


def _answer(ask: Question, arguments: Arguments) -> None:
    """Read, estimate, draw and print. The plot comes first, for a pipe may close early."""
    from skillbias import text

    plot = arguments.plot and check_place(arguments.plot, [".png", ".svg", ".pdf"])
    if arguments.top is not None and arguments.top < 0:
        raise InputError("--top takes a number of rows, or 0 for all.")
    games = reading.read(arguments)
    table = ask(games, arguments)
    against = getattr(arguments, "against", None)
    if arguments.sort:
        table = text.sorted_by(table, arguments.sort)
    try:
        if plot:
            write_whole(plot, _drawn(table, plot.suffix[1:].lower(), against))
    finally:  # a plot that fails must not cost the table
        if arguments.format == "table":
            show(
                text.screen(
                    table,
                    arguments.top,
                    is_sorted=bool(arguments.sort),
                    against=against,
                    has_teams=games.has_teams,
                ),
                for_screen=True,
            )
        elif arguments.format == "csv":
            show(text.to_csv(table[: arguments.top or None]))
        else:
            rows = table[: arguments.top or None]
            show(rows.to_json(orient="records", indent=1, double_precision=15) + "\n")


def _drawn(table: Any, format: str, against: str | None) -> bytes:
    import_module("matplotlib").use("agg")
    from skillbias.plots.choose import plot_any

    picture = io.BytesIO()
    plot_any(table, against).figure.savefig(picture, format=format, dpi=150)  # type: ignore[union-attr]
    return picture.getvalue()


def _command(name: str, help: str, ask: Question, own: list[Option]) -> Command:
    return Command(name, help, partial(_answer, ask), {"estimating": own, "output": OUTPUT})


COMPARING = [options.WIN_CHANCES, ONLY, options.AGAINST, options.BY]
COMMANDS = [
    _command("values", "what is each move worth?", _values, [*FITTING, *COMPARING]),
    _command(
        "matchups", "how does each choice fare against each other?", _matchups, [*FITTING, ONLY]
    ),
    _command("combos", "which moves are better together?", _combos, [*FITTING, ONLY]),
    _command("players", "who is strongest?", _players, [options.MIN_GAMES]),
]
