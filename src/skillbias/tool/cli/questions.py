"""A command for each question."""

import io
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillbias.errors import InputError, find, warn
from skillbias.support.words import count, noun
from skillbias.tool.cli import options, reading
from skillbias.tool.cli.options import (
    FITTING,
    ONLY,
    Arguments,
    Command,
    Option,
    option,
    pick,
)
from skillbias.tool.cli.output import show, tell
from skillbias.tool.writing import check_place, write_whole

if TYPE_CHECKING:
    from skillbias.games import Games
    from skillbias.tool.results.result import Result

PICTURES = [".png", ".svg", ".pdf"]


def _ask(own: list[Option], arguments: Arguments) -> None:
    from skillbias.tool.questions.catalogue import Questions

    check_output(arguments)
    games = reading.read(arguments)
    asked = pick(arguments, own)
    if arguments.command == "timing":
        asked["date_order"] = arguments.date_order
    in_full = arguments.details or arguments.format != "table" or bool(arguments.sort)
    present(Questions(games).ask(arguments.command, in_full, **asked), games, arguments)


def check_output(arguments: Arguments) -> None:
    """Refuse before any work is done."""
    for name in filter(None, [arguments.plot, getattr(arguments, "tiers", None)]):
        check_place(name, PICTURES)
    if arguments.top is not None and arguments.top < 0:
        raise InputError("--top takes a number of rows, or 0 for all.")


def present(result: "Result", games: "Games", arguments: Arguments) -> None:
    """Draw and print. The pictures come first, for a pipe may close early."""
    from skillbias import tables
    from skillbias.tool.present.answers.screen import screen
    from skillbias.tool.present.answers.summary import answer_of

    for_people = arguments.format == "table"
    warn(str(note) for note in result.notes if note.text or arguments.details or not for_people)
    if arguments.sort:
        result = replace(result, rows=_sorted_by(result.rows, arguments.sort))
    answer = answer_of(result, details=arguments.details, is_sorted=bool(arguments.sort))
    try:
        if arguments.plot:
            import_module("matplotlib").use("agg")
            from skillbias.tool.present.plots.choose import plot_any

            _save(plot_any(answer, games, bool(arguments.sort)), arguments.plot)
        if getattr(arguments, "tiers", None):
            _save(_tier_list(result, games, arguments), arguments.tiers)
    finally:  # a picture that fails must not cost the table
        rows = result.table(quiet=True)[: arguments.top or None]
        if for_people:
            has_more = not arguments.details and arguments.command != "predict"
            more = "For every number, add --details.\n" * has_more
            show(f"{screen(answer, arguments.top)}\n{more}", for_screen=True)
        elif arguments.format == "csv":
            show(tables.to_csv(rows))
        else:
            show(rows.to_json(orient="records", indent=1, double_precision=15) + "\n")
        if result.allowed_for and not for_people:
            tell(result.allowed_for)


def _sorted_by(rows: Any, column: str) -> Any:
    """Numbers from the largest, and text from A. A leading minus turns that round."""
    asked = column.removeprefix("-")
    asked = {"best guess": "shrunk", "best": "shrunk", "uncorrected": "naive"}.get(asked, asked)
    name = find(asked, rows.columns, "column")
    ascending = name == "rank" or rows[name].dtype.kind not in "biuf"
    return rows.sort_values(name, ascending=ascending != column.startswith("-"), kind="stable")


def _tier_list(result: "Result", games: "Games", arguments: Arguments) -> Any:
    import_module("matplotlib").use("agg")
    from skillbias.tool.present.captions import game_of, scope_of
    from skillbias.tool.present.plots.tiers import plot_tiers

    game = arguments.heading or game_of(games, arguments.file[0])
    which = f"Which {noun(result.rows['group'].iloc[0])} is best?"
    played = count(len(games), "game") + scope_of(games)
    if result.version:
        earlier = ", whose rules may no longer hold" * bool(result.facts["too_new"])
        own = count(result.facts["games"], "game")
        played = f"{own} of version {result.version}{earlier},\nin a log of {played}"
    return plot_tiers(result.table(quiet=True), title=f"{game}: {which}\n{played}")


def _save(ax: Any, name: str) -> None:
    picture, path = io.BytesIO(), Path(name).expanduser()
    ax.figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    write_whole(path, picture.getvalue())


def _command(name: str, help: str, own: list[Option], *pictures: Option) -> Command:
    groups = {"estimating": own, "output": [*options.OUTPUT, *pictures]}
    return Command(name, help, partial(_ask, own), groups)


ASKING = [*FITTING, ONLY, options.OUTCOME, options.VERSION]
EVENTS = "a table with the columns game, side or player, time, event and perhaps amount"
COMMANDS = [
    _command(
        "values",
        "what is each move worth?",
        [*ASKING, options.WIN_CHANCES, options.AGAINST, options.BY],
        option("tiers", "FILE", "also draw the tier list: .png, .svg or .pdf"),
        option("heading", "TEXT", "the game's name, for the tier list"),
    ),
    _command(
        "matchups",
        "how does each choice fare against each other?",
        [*ASKING, options.BY, option("column", "COL", "the move column, if there are several")],
    ),
    _command("combos", "which moves are better together?", ASKING),
    _command("seats", "what is each seat worth?", [*FITTING, options.OUTCOME, options.VERSION]),
    _command(
        "timing",
        "what is a move worth, between sides that stood equally well?",
        [
            option("events", "FILE", EVENTS, action="append", required=True),
            *FITTING,
            ONLY,
            options.VERSION,
        ],
    ),
    _command(
        "players",
        "who is strongest?",
        [
            options.MIN_GAMES,
            option("only", "NAME", "one player's record by move, and career"),
            option("teams", "", "rank the line-ups instead", action="store_true"),
        ],
    ),
]
