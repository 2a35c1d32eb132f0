"""`make report`: run notebook 9 on a file of games, and write it as one page without code.

Arguments are Make's variables, NAME=value. Each is a flag of `skillbias values`, in capitals.
"""

import shlex
import sys
from pathlib import Path

import papermill
import render
from run_notebooks import NOTEBOOKS, execute

from skillbias import cli
from skillbias.errors import InputError, find

SEVERAL = ["MOVES", "CONTROL", "WHERE"]
SINGLE = [
    "SCORE",
    "RANK",
    "WON",
    "GAME",
    "PLAYER",
    "ORDER",
    "SEPARATOR",
    "DATE_ORDER",
    "TITLE",
    "SHEET",
    "MIN_GAMES",
    "WIN_CHANCES",
]
VARIABLES = ["GAMES", "OUT", *SEVERAL, *SINGLE, "FIXED_SKILL", "ARGS"]


def flags(variables: dict[str, str]) -> list[str]:
    """The same request as arguments of `skillbias values`."""
    if not variables.get("GAMES"):
        raise InputError("Name your file: make report GAMES=data/simulated-club.csv MOVES=faction")
    words = [variables["GAMES"], *shlex.split(variables.get("ARGS", ""))]
    for name, value in variables.items():
        flag = "--" + name.lower().replace("_", "-")
        if name in SEVERAL:
            words += [f"{flag}={part.strip()}" for part in value.split(",") if part.strip()]
        elif name in SINGLE:
            words.append(f"{flag}={value}")
        elif name == "FIXED_SKILL" and value.lower() not in ("", "0", "no", "false"):
            words.append(flag)
    return words


def report(assignments: list[str]) -> Path:
    pairs = (assignment.partition("=") for assignment in assignments)
    variables = {find(name, VARIABLES, "variable"): value for name, _, value in pairs}
    arguments = cli.parser().parse_args(["values", *flags(variables)])
    files = [Path(file).expanduser().resolve() for file in arguments.file]
    output = Path(variables.get("OUT") or "report.html").expanduser()
    if output.suffix.lower() not in (".html", ".htm") or not output.parent.is_dir():
        raise InputError(f"OUT must be an .html file in a folder that exists, unlike {output}.")
    parameters = cli.pick(arguments, cli.READING + cli.FITTING) | {"file": list(map(str, files))}
    print(f"Working on {files[0].name} ...", file=sys.stderr)
    try:
        done = execute(NOTEBOOKS / "09-your-games.ipynb", None, parameters)
    except papermill.PapermillExecutionError as error:
        if error.ename != "InputError":
            raise
        raise InputError(
            f"{error.evalue}\n(With make, flags are in capitals: --score X is SCORE=X.)"
        ) from None
    for cell in done.cells:  # what was set aside, and any other warning
        sys.stderr.writelines(o.text for o in cell.get("outputs", []) if o.output_type == "stream")
    body = render.notebook(done.cells, with_code=False)
    output.write_text(render.page(f"What the moves are worth: {files[0].name}", body), "utf-8")
    return output


if __name__ == "__main__":
    try:
        print(f"Open {report(sys.argv[1:])}")
    except (InputError, OSError) as problem:
        print(f"skillbias: {problem}", file=sys.stderr)
        sys.exit(2)
