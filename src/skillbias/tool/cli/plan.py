"""`skillbias plan`: who should play what next."""

from skillbias.errors import InputError, warn
from skillbias.tool.cli import reading
from skillbias.tool.cli.options import SEVERAL, Arguments, Command, option, pick
from skillbias.tool.cli.output import show, tell
from skillbias.tool.writing import check_place, write_whole


def _plan(arguments: Arguments) -> None:
    from skillbias.tool.present.answers.screen import screen
    from skillbias.tool.present.answers.summary import answer_of
    from skillbias.tool.present.saved import plan_csv
    from skillbias.tool.questions.plans import plan

    out = arguments.out and check_place(arguments.out, [".csv"])
    if out and out.exists():
        raise InputError(f"{out} exists, and may hold results. Name another file, or delete it.")
    if not arguments.moves:
        raise InputError("Name the column of choices with --moves.")
    games = reading.read(arguments) if arguments.file else None
    moves = games.moves["group"][0] if games else arguments.moves[0]
    result = plan(games, moves, **pick(arguments, PLANNING))
    warn(map(str, result.notes))
    if out:
        write_whole(out, plan_csv(result, games))
        tell(f"Saved {out}. Fill in its results and any dates, and name it after your other files.")
    show(f"{screen(answer_of(result))}\n", for_screen=True)


PLANNING = [
    option("more", "N", "how many games to plan", type=int, required=True),
    option("present", "NAME", "who will play (those of the last 30 games)", **SEVERAL),
    option("seats", "N", "players in each game (as usual)", type=int),
    option("choices", "NAME", "what they may take (those still in the game)", **SEVERAL),
    option("version", "NAME", "a new version, if the rules are about to change (the latest)"),
]
OUT = option("out", "FILE", "save the plan as CSV, with a column for the results")
COMMAND = Command("plan", "who should play what next?", _plan, {"planning": [*PLANNING, OUT]})
