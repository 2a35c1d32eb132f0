"""Ask every question that the games allow, and fill in the page."""

import contextlib
import os
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from skillbias import text, verdicts
from skillbias.errors import InputError, SeriousNote, warn
from skillbias.games import Games, move_names
from skillbias.questions import checks, request
from skillbias.questions.combos import combos
from skillbias.questions.matchups import matchups
from skillbias.questions.players import player_skills, ranked
from skillbias.questions.study import Study
from skillbias.questions.values import analyse
from skillbias.report import charts, sentences
from skillbias.support.arrays import indicator
from skillbias.support.words import fold, printable
from skillbias.support.writing import check_place, write_whole

SEATS = ("seat", "startposition", "turn order", "turn_order", "colour", "side", "start_player")
DRAWN = 12  # rows in a chart


def write_report(
    games: Games,
    path: str | os.PathLike[str] = "report.html",
    controls: request.Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    name: str = "",
) -> Path:
    """Write one web page on the moves, the players and whatever else the games allow.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, win_chances
        As for `move_values`. Without moves, the page ranks the players.
    path : str or Path
        The .html file. It holds the players' names. An old one is replaced only by a whole one.
    name : str
        What the page calls the games. If it or `path` says "simulated", so do the charts.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> sb.write_report(club, "club.html", name="A simulated club").name
    'club.html'
    """
    path = check_place(path, [".html", ".htm"])
    study = Study(games, controls, fixed_skill=fixed_skill, min_games=min_games)
    players = ranked(player_skills(games), min_games)
    parts = _moves(study, win_chances) if len(games.moves) else {}
    parts["seats"] = _seats(study)
    warn(parts.get("doubts", []))

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("skillbias.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(points=text.points, printable=printable, readable=text.readable)
    page = pages.get_template("page.html").render(
        **parts,
        fixed_skill=fixed_skill,
        min_games=min_games,
        games=games,
        name=name,
        controls=study.controls,
        simulated="simulated" in fold(f"{name} {path.name}"),
        serious=[n for n in [*games.notes, *parts.get("doubts", [])] if isinstance(n, SeriousNote)],
        players=players,
        strongest=sentences.strongest(players, min_games),
        teams=_teams(games, min_games) if games.has_teams else None,
        meanings=verdicts.MEANINGS | verdicts.PAIR_MEANINGS,
        charts=charts,
    )
    write_whole(path, page.encode("utf-8", "backslashreplace"))
    return path


def _moves(study: Study, win_chances: str) -> dict[str, Any]:
    games, found = study.games, analyse(study, win_chances=win_chances)
    table = found.table.sort_values("shrunk", ascending=False, kind="stable")
    drawn = text.clearest(table, DRAWN)
    names = move_names(table, always=table["group"].nunique() > 1)
    # The typical move is the one in a typical game, not a rarity from the tail of a long list.
    by_use = table.sort_values("games", ascending=False)
    usual = by_use[by_use["games"].cumsum().shift(fill_value=0) <= 0.8 * by_use["games"].sum()]
    advice = {goal: checks.games_needed(games, usual, goal / 100) for goal in (10, 5, 2)}
    more = {goal: needs["more_games"].astype(float).quantile(0.5) for goal, needs in advice.items()}
    placebos = 50 if len(games) < 20_000 else 8  # many games measure each one precisely
    check = checks.placebo_table(study, win_chances=win_chances, placebos=placebos)
    return {
        "moves": table,
        "findings": sentences.findings(table.assign(move=names)),
        "enough": sentences.enough_games(advice[10]["margin"].quantile(0.5), more),
        "chart": charts.dots(drawn, names[drawn.index]) if len(drawn) else None,
        "doubts": found.doubts,
        "paper_doubts": found.paper_doubts,
        "details": _details(table.assign(move=names, note=found.paper_notes)),
        "placebos": sentences.placebo_findings(check),
        "matchups": _matchups(study),
        "combos": _combos(study),
    }


def _details(table: pd.DataFrame) -> pd.DataFrame:
    """The columns for statisticians."""
    known = table.dropna(subset="value")
    numbers = known[["value", "se", "preference", "preference_se", "paper", "epsilon"]]
    shown = known[["move", "switchers"]].join(numbers.map(text.points)).assign(note=known["note"])
    for column in "se", "preference_se":
        shown[column] = [number.removeprefix("+") for number in shown[column]]
    return shown.loc[:, shown.ne("").any()].rename(columns={"preference_se": "its se"})


def _matchups(study: Study) -> dict[str, pd.DataFrame]:
    """For each column of single choices, the matchups that have numbers."""
    tables: dict[str, pd.DataFrame] = {}
    for column, moves in study.games.moves.groupby("group"):
        if len(moves) > 2:
            with contextlib.suppress(InputError):  # not a column of single choices
                table = matchups(study, column).dropna(subset=["value", "expected"])
                tables |= {column: table} if len(table) else {}
    return tables


def _combos(study: Study) -> pd.DataFrame | None:
    with contextlib.suppress(InputError):  # nobody holds two moves
        table = combos(study)[0].dropna(subset="value")
        return table.sort_values("value", ascending=False) if len(table) else None
    return None


def _seats(study: Study) -> pd.DataFrame | None:
    """The values of the seats, from the first column that holds them."""
    games = study.games
    columns = {fold(name): name for name in games.rows}
    for name in (columns[word] for word in SEATS if word in columns):
        seat, labels = pd.factorize(games.rows[name].astype(object).replace("", None), sort=True)
        if not 2 <= len(labels) <= DRAWN:
            continue
        moves = pd.DataFrame({"group": name, "move": [f"{name} {_plain(x)}" for x in labels]})
        made = indicator(seat + 1)[:, 1:].tocsc().astype(np.int8)  # a blank is no seat
        others = [c for c in study.controls if fold(c) in columns and fold(c) != fold(name)]
        table = analyse(study.with_controls(others).with_moves(moves, made)).table
        if table["value"].notna().any():
            direction = np.where(table["value"] > 0, "good", "bad")  # nobody prefers a seat
            verdict = np.where(table["verdict"].isin(verdicts.MATTERS), direction, "unclear")
            return table.assign(verdict=verdict).dropna(subset="value")
    return None


def _plain(label: object) -> object:
    return f"{label:g}" if isinstance(label, float) else label


def _teams(games: Games, min_games: int) -> pd.DataFrame:
    """The line-ups that have played together often enough, by their share of opponents beaten."""
    members = games.rows["player"].astype(str).groupby(games.side).agg(sorted)
    sides = pd.DataFrame(
        {"team": members.str.join(", "), "beats": games.surplus / (games.size - 1)}
    )
    teams = sides[members.str.len() > 1].groupby("team")["beats"].agg(games="size", beats="mean")
    teams = teams[teams["games"] >= min_games].sort_values("beats", ascending=False).reset_index()
    return teams.assign(beats=(teams["beats"] + 0.5).map("{:.0%}".format))
