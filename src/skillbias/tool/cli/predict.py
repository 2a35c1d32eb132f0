"""`skillbias predict`: the next game, a table of them, or a check on the later games."""

from argparse import Namespace

from skillbias.errors import InputError
from skillbias.support.words import fold, some
from skillbias.tool.cli import options, questions, reading
from skillbias.tool.cli.options import SEVERAL, Arguments, Command, option
from skillbias.tool.cli.output import show

FEW_PICKS = 5  # rows for each player whose choice is open, unless --top says otherwise


def _predict(arguments: Arguments) -> None:
    from skillbias.tool.questions import backtests, fixtures
    from skillbias.tool.questions.forecasts import Forecaster
    from skillbias.tool.read.unplayed import read_fixtures

    if sum(map(bool, [arguments.next, arguments.fixtures, arguments.check])) != 1:
        raise InputError("Give one of --next Ada=choice Bo, --fixtures FILE and --check.")
    questions.check_output(arguments)
    games = reading.read(arguments)
    if arguments.check:
        return questions.present(backtests.check(games), games, arguments)
    forecaster, new = Forecaster(games), arguments.new
    if arguments.fixtures:
        table = read_fixtures(arguments.fixtures, games)
        return questions.present(forecaster.forecast(table, new), games, arguments)

    table = fixtures.from_words(forecaster.model, arguments.next)
    if arguments.pick:
        if fold(arguments.pick) not in (names := [*map(fold, table["player"])]):
            players = some(table["player"])
            raise InputError(f"--pick takes one of {players}. To give a seat, write Ada=1.")
        picks = forecaster.options(table, names.index(fold(arguments.pick)), new)
        return questions.present(picks, games, arguments)
    questions.present(forecaster.forecast(table, new), games, arguments)
    if forecaster.column and arguments.format == "table":
        top = FEW_PICKS if arguments.top is None else arguments.top
        in_short = Namespace(**vars(arguments) | {"top": top, "plot": None, "sort": None})
        for row in table.index[table.reindex(columns=[forecaster.column]).isna().any(axis=1)]:
            show("\n", for_screen=True)
            questions.present(forecaster.options(table, row, new), games, in_short)


ASKING = [
    option("next", "SIDE", "the next game, as in Ada=troq Bo, or Ada+Cy Bo+Di", **SEVERAL),
    option("pick", "NAME", "only this player's options in that game"),
    option("fixtures", "FILE", "games with no results, in the shape of the log"),
    option("new", "NAME", "newcomers whose names look like typos", **SEVERAL),
    option("check", "", "forecast the later games from the earlier ones", action="store_true"),
]
COMMAND = Command(
    "predict",
    "who wins the next game, and what should I pick?",
    _predict,
    {"forecasting": ASKING, "output": options.OUTPUT},
)
