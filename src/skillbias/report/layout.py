"""A question's table as the rows or the marks that parts.html draws."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skillbias import text
from skillbias.games import move_names, rank_by_games
from skillbias.support.words import printable

DRAWN = 12  # rows in a chart
MOST_ROWS, ENDS = 5_000, 10  # a longer table loses its least played rows, but not its ends
LOOK_UP_BYTES = 250_000
JOINTS = {"against": " against ", "partner": " + ", "level": ", "}
DETAILS: dict[str, tuple[str, Callable[[float], str]]] = {  # columns that the screen does not show
    "switchers": ("switchers", "{:,.0f}".format),
    "se": ("se", lambda se: f"{100 * se:.1f}"),
    "preference_se": ("its se", lambda se: f"{100 * se:.1f}"),
    "epsilon": ("epsilon", text.points),
}


def names(table: pd.DataFrame) -> pd.Series:
    """What each row is about: 'Ada', 'Troq against Zane', 'Iron (cards), weaker'."""
    name = table.filter(["player", "team", "move"]).iloc[:, 0].astype(str)
    if "group" in table:
        name = move_names(table, always=table["group"].nunique() > 1)
    for column in table.filter(JOINTS):
        name = name + JOINTS[column] + table[column].astype(str)
    return name.map(printable)


def rows(table: pd.DataFrame, columns: list[str]) -> dict[str, Any]:
    """The cells as text. A row that is `found` has a verdict, so it is never folded away."""
    found = table.get("differs", pd.Series(False, table.index))
    if "verdict" in table:
        found = found | table["verdict"].ne("unclear")
    known = table.index[table["rank" if "rank" in table else "value"].notna()]
    stays = found | table.index.isin([*known[:ENDS], *known[-ENDS:]])
    kept = rank_by_games(table, first=stays) <= MOST_ROWS
    shown = text.readable(table[kept], best_guess=True)
    for column in table.filter(DETAILS):
        heading, form = DETAILS[column]
        shown[heading] = table[column][kept].map(form, na_action="ignore")
    shown = shown.filter(columns).dropna(axis=1, how="all").fillna("")
    cells = zip(names(table)[kept], found[kept], shown.to_numpy().tolist(), strict=True)
    return {"columns": list(shown), "rows": list(cells), "missing": int((~kept).sum())}


def dots(table: pd.DataFrame) -> dict[str, Any]:
    """The clearest rows' estimates and intervals, in percent of the way across a chart."""
    drawn = text.clearest(table, DRAWN)
    marks = 100 * drawn.filter(["naive", "skill_removed", "value", "low", "high"])
    left, right = min(marks.min(axis=None), -1), max(marks.max(axis=None), 1)
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if (right - left) / step <= 7)
    ticks = np.arange(np.ceil(left / step), np.floor(right / step) + 1).astype(int) * step

    def across(x: Any) -> Any:
        return np.round(5 + 90 * (x - left) / (right - left), 2)

    places = across(marks).assign(name=names(table)).to_dict("records")
    return {"rows": places, "ticks": dict(zip(ticks, across(ticks), strict=True))}


def look_up(regulars: pd.Series, records: pd.DataFrame, careers: pd.DataFrame) -> dict[str, Any]:
    """For look-up.js: careers and records in whole percent, for as many regulars as fit."""
    move, moves = pd.factorize(records["move"])
    record = (100 * records[["win_rate", "low", "high", "expected"]]).round().astype(int)
    record["expected"] = record["expected"].clip(1, 99)
    record = record.assign(games=records["games"], move=move)
    career = (100 * careers[["chance", "chance_low", "chance_high"]]).round().clip(1, 99)
    career = career.assign(first=careers["first"], last=careers["last"]).astype(int)
    tables = [
        (numbers.to_numpy(), numbers.groupby(source["player"]).indices)
        for numbers, source in [(record, records), (career, careers)]
    ]
    people, size = [], 0
    for player in regulars:
        own = [numbers[places.get(player, [])].tolist() for numbers, places in tables]
        size += len(json.dumps(own, separators=(",", ":")))
        if size > LOOK_UP_BYTES:
            break
        people.append([printable(str(player)), *own])
    people.sort(key=lambda person: person[0].casefold())
    return {"moves": list(map(printable, moves)), "people": people, "regulars": len(regulars)}
