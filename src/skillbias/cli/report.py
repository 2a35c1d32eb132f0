"""`skillbias report`: every question on one web page."""

from pathlib import Path

import skillbias as sb
from skillbias.cli import options, reading
from skillbias.cli.options import Arguments, Command, pick
from skillbias.cli.output import show
from skillbias.support.writing import check_place


def _report(arguments: Arguments) -> None:
    out = check_place(arguments.out, [".html", ".htm"])
    games = reading.read(arguments)
    name = ", ".join(arguments.title or [Path(file).name for file in arguments.file[:3]])
    sb.write_report(games, out, name=name, **pick(arguments, options.REPORT))
    show(f"Open {out}\n", for_screen=True)


COMMAND = Command(
    "report",
    "all of this on one web page",
    _report,
    {"estimating": options.REPORT, "output": [options.OUT]},
)
