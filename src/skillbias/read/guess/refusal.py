"""One refusal for all that a layout lacks, with options that the table's own cells suggest."""

import difflib
from itertools import product
from typing import Any

import pandas as pd

from skillbias.read.cells.names import folded
from skillbias.read.cells.numbers import quantities
from skillbias.read.cells.results import SCORELINE, are_marks
from skillbias.read.guess.seats import is_long
from skillbias.read.headers import RESULTS, key
from skillbias.read.layout import WINNERS, Layout
from skillbias.read.sheet import Request, Sheet
from skillbias.support.commands import Refusal
from skillbias.support.words import fold, some

NAMING = ["moves", "keep", "game", "player", "opponent", "winners", "losers", *RESULTS]
NAMING += ["team", "order", "draw"]
WANTS = {
    "game": "the id of each game (--game)",
    "player": "the players (--player)",
    "result": "who won (--score if higher wins, --rank if lower wins, or --won)",
}


def refuse(sheet: Sheet, request: Request, layout: Layout) -> None:
    """Unless the layout is whole, and all its columns exist."""
    roles = [layout.player, layout.game, layout.result, layout.team, layout.order, layout.draw]
    choices = {fold(name): name for name in [*layout.columns, *sheet.frame]}
    named = [h for name in [*roles, *layout.moves, *layout.columns] for h in layout.headers(name)]
    nearest: dict[str, str | None] = {}
    problems = [] if sheet.has_header or not request.header else ["There seems to be no header."]
    options: dict[str, Any] = {"header": False} if problems else {}
    for name in dict.fromkeys(h for h in named if h not in sheet.frame and h != layout.label):
        close = difflib.get_close_matches(fold(name), set(choices) - {fold(name)}, 1)
        nearest[name] = choices[close[0]] if close else None
        problems += [f"There is no column {name!r}."]
        problems += [f"Did you mean {nearest[name]!r}?"] if close else []
    for role in NAMING:
        typed = getattr(request, role) or []
        mended = [_mended(text, nearest) for text in ([typed] if isinstance(typed, str) else typed)]
        if mended not in ([typed], list(typed)):
            options[role] = mended[0] if isinstance(typed, str) else [*filter(None, mended)] or None
    found = {role: nearest.get(name := getattr(layout, role), name) for role in WANTS}
    needs = {"game": len(layout.seats) == 1, "player": True, "result": WINNERS not in layout.sides}
    if missing := [role for role in WANTS if needs[role] and not found[role]]:
        problems.append(f"No column is known to hold {', or '.join(WANTS[r] for r in missing)}.")
        taken = {*layout.moves, *(options.get("moves") or ()), layout.order}
        cells = sheet.frame.drop(columns=list(taken & set(sheet.frame))).iloc[:2000, :40]
        proposed = _propose(cells.apply(folded), layout, found)
        options = options | proposed if proposed else {}
        problems += [] if proposed else ["None looks as if it could: add what is missing."]
    if problems:
        raise Refusal(
            " ".join([*problems, f"The columns are: {some(sheet.frame, 40)}."]), **options
        )


def _mended(text: str, nearest: dict[str, str | None]) -> str | None:
    name, equals, each = text.partition("=")
    if equals and text not in nearest:
        return f"{name}={','.join(nearest.get(h, h) or '' for h in each.split(','))}"
    return nearest.get(text, text)


def _propose(cells: pd.DataFrame, layout: Layout, found: dict[str, Any]) -> dict[str, Any]:
    """Options for a row for each player if some two columns allow it, and else for a row a game."""
    numbers = [h for h in cells if quantities(cells[h], []) is not None and cells[h].nunique() > 1]
    marks = [h for h in cells if are_marks(cells[h]) and cells[h].nunique() > 1]
    texts = [h for h in cells if h not in numbers + marks and cells[h].nunique() > 1]
    if len(layout.seats) > 1:
        players = [h for h in layout.headers("player") if h in cells]
        return _result_of_seats(cells, players, numbers, len(layout.seats))
    games = [found["game"]] if found["game"] in cells else list(cells)
    games.sort(key=lambda header: -cells[header].nunique())
    pairs = product(games, [found["player"]] if found["player"] in cells else texts + numbers)
    game, player = next(((g, p) for g, p in pairs if is_long(cells[g], cells[p])), (None, None))
    seats = _seats(cells, texts)
    if seats and not found["game"]:
        options = _result_of_seats(cells, seats, numbers, len(seats))
        half = len(seats) // 2
        by_side = {"winners": seats[:half], "losers": seats[half:]}
        none = dict.fromkeys(["player", *RESULTS])
        return none | ({"player": seats} | options if options else by_side)
    numbers = [header for header in numbers if header not in (game, player)]
    if game is None:
        return {"opponent": "none", "won": marks[0]} if marks and not found["player"] else {}
    if found["result"] or marks:
        return {"game": game, "player": player} | ({} if found["result"] else {"won": marks[-1]})
    if not numbers:
        return {}
    is_rank = (cells[numbers[-1]] == "1").groupby(cells[game].array).any().mean() > 0.9
    return {"game": game, "player": player, "rank" if is_rank else "score": numbers[-1]}


def _seats(cells: pd.DataFrame, texts: list[str]) -> list[str]:
    """The first columns that draw on one set of names, and never have the same in a row."""
    for first in texts:
        pool = cells[first]
        rivals = [
            h for h in texts if cells[h].isin(pool).mean() > 0.5 > 10 * pool.eq(cells[h]).mean()
        ]
        if rivals:
            return [header for header in texts if header in (first, *rivals)]
    return []


def _result_of_seats(
    cells: pd.DataFrame, players: list[str], numbers: list[str], seats: int
) -> dict[str, Any]:
    places = [str(number) for number in range(1, seats + 1)]
    for header in cells.columns.drop(players):
        column = cells[header]
        is_winner = cells[players].eq(column, axis=0).any(axis=1) | column.isin(places)
        is_winner |= column.str.fullmatch(SCORELINE) | are_marks(column)
        if is_winner.mean() > 0.8 and column.nunique() > 1:
            return {"won": header}
    scores = [h for h in numbers if key(h) not in ("game", "id", "round")][-seats:]
    return {"score": scores} if len(scores) == seats else {}
