"""The tables that people save, to be read again: their games in tidy form, and a plan."""

from dataclasses import replace

import pandas as pd

from skillbias import tables
from skillbias.errors import warn
from skillbias.games import NO_RESULT, Games
from skillbias.tool.cells import conditions
from skillbias.tool.read.headers import CONTROL, ROLES, key, match
from skillbias.tool.read.layout import Layout
from skillbias.tool.results.result import Result

EXCELS_UTF8 = "utf-8-sig"  # it starts with the mark by which Excel knows UTF-8
OTHER_SHAPE = (
    "The log's own shape cannot hold games without results. To read the two together, first save "
    "the log as a row for each player, with `skillbias read --out`."
)


def tidy_csv(games: Games) -> tuple[bytes, list[str]]:
    """A row for each player, under headers that need no flags, and the headers of the moves."""
    games = games.with_blanks or games
    frame, moves = games.to_frame(), []
    table = frame[["game", "player"]].assign(teammates=frame["team"] if games.has_teams else "")
    if games.points != "score":
        places = frame["score"].groupby(games.game).rank(method="dense", ascending=False)
        table["rank"] = places.mask(frame.get(NO_RESULT, places < 0)).astype("Int64")
    if games.points:
        table["score"] = frame[games.points]
    if games.ordered:
        table["order of play"] = games.game + 1
    for name in frame.columns.difference(
        ["game", "player", "score", games.points or "", NO_RESULT], False
    ):
        header = f"{name} column" if match(name, table) else name
        if name not in games.rows:  # a | shows that a comma is part of a move's name
            table[header] = frame[name].str.replace(r"^([^|]*[,;][^|]*)$", r"\1|", regex=True)
            moves.append(header)
        elif name in games.controls:
            table[name + CONTROL] = games.rows[name]
        else:
            is_rival = ROLES.get(key(name)) in ("game", "rank", "won", "score")
            table[f"{name} column" if is_rival else header] = games.rows[name]
    return tables.to_csv(table).encode(EXCELS_UTF8), moves


def plan_csv(result: Result, games: Games | None) -> bytes:
    """In the shape of the log if that can hold it, or else of its tidy table."""
    table = result.rows
    header = games and _header_for_ids(games)
    if games and header != "" and _fits_the_log(games.layout, table["game"].value_counts().max()):
        table = _as_in_the_log(table, replace(games.layout, game=header))
        parts = str(games.layout.game).split(",") if header != games.layout.game else []
        table = table.assign(**{part: None for part in parts if part not in table})
    elif games:
        warn([OTHER_SHAPE])
        results = ["rank"] * (games.points != "score") + ["score"] * bool(games.points)
        table = table.dropna(axis=1, how="all").assign(**dict.fromkeys(results))
        table = table.assign(**{"order of play": len(games)}) if games.ordered else table
    for test in games.layout.asked.get("where", []) if games else []:  # so that it keeps these too
        name, operator, value = conditions.split(test) or ("", "", "")
        if operator == "=" and not match(name, table):
            table = table.assign(**{name: value})
    return tables.to_csv(table).encode(EXCELS_UTF8)


def _header_for_ids(games: Games) -> str | None:
    """Of an id such as date,table, the part that is a number, or '' if none is."""
    own = {name.removesuffix(" column"): cells for name, cells in games.rows.iloc[:, 3:].items()}
    parts = [match(part, own) for part in str(games.layout.game).split(",")]
    if len(parts) == 1 or not all(parts):
        return games.layout.game
    return next((str(part) for part in parts[::-1] if own[part].dtype.kind in "iuf"), "")


def _fits_the_log(layout: Layout, seats: int) -> bool:
    """Whether games can be written in its shape before anyone has won."""
    has_cells = not (layout.origin or layout.names or layout.sides)
    has_room = len(layout.seats) == 1 or len(layout.seats) >= seats
    return has_cells and has_room and layout.result not in (None, layout.player)


def _as_in_the_log(plan: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A plan under the log's own headers, so that the two are read together."""
    if len(layout.seats) == 1:
        return plan.rename(columns={"game": layout.game, "player": layout.player})
    plan = plan.rename(columns={"player": layout.player})
    seat = plan.groupby("game").cumcount()
    wide = plan.drop_duplicates("game").set_index("game")
    wide = wide.drop(columns=[*layout.columns, layout.label, "seat"], errors="ignore")
    for n in range(len(layout.seats)):
        for name, headers in layout.columns.items():
            if headers[n] and name in plan:
                wide[headers[n]] = plan[seat == n].set_index("game")[name]
    return wide.reset_index(names=layout.game, drop=not layout.game)
