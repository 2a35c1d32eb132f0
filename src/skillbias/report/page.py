"""Ask every question that the games allow, and fill in the page."""

import contextlib
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from skillbias import text, verdicts
from skillbias.errors import InputError, SeriousNote, SkillBiasWarning, warn
from skillbias.games import Games, move_names
from skillbias.questions import checks, request
from skillbias.questions.combos import combo_values
from skillbias.questions.matchups import matchup_values
from skillbias.questions.players import player_skills, ranked
from skillbias.questions.values import analyse
from skillbias.report import charts, sentences
from skillbias.support.arrays import indicator
from skillbias.support.words import fold, printable
from skillbias.support.writing import check_place, write_whole

SEATS = ("seat", "startposition", "turn order", "turn_order", "colour", "side", "start_player")
DRAWN = 12  # rows in a chart
PAIRED = 20  # the most played moves, among which combos are sought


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
    request.require_games(games)
    controls = request.all_controls(games, controls)
    fitting: dict[str, Any] = {"fixed_skill": fixed_skill, "min_games": min_games}
    players = ranked(player_skills(games), min_games)
    with warnings.catch_warnings(action="ignore", category=SkillBiasWarning):  # `doubts` has them
        parts = _moves(games, controls, win_chances, fitting) if len(games.moves) else {}
        parts["seats"] = _seats(games, controls, fitting)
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
        **fitting,
        games=games,
        name=name,
        controls=controls,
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


def _moves(
    games: Games, controls: list[str], win_chances: str, fitting: dict[str, Any]
) -> dict[str, Any]:
    found = analyse(games, controls, win_chances=win_chances, **fitting)
    table = found.table.sort_values("shrunk", ascending=False, kind="stable")
    drawn = text.clearest(table, DRAWN)
    names = move_names(table, always=table["group"].nunique() > 1)
    # The typical move is the one in a typical game, not a rarity from the tail of a long list.
    by_use = table.sort_values("games", ascending=False)
    usual = by_use[by_use["games"].cumsum().shift(fill_value=0) <= 0.8 * by_use["games"].sum()]
    advice = {goal: checks.games_needed(games, usual, goal / 100) for goal in (10, 5, 2)}
    more = {goal: needs["more_games"].astype(float).quantile(0.5) for goal, needs in advice.items()}
    placebos = 50 if len(games) < 20_000 else 8  # many games measure each one precisely
    check = checks.placebo_check(
        games,
        controls,
        fixed_skill=fitting["fixed_skill"],
        win_chances=win_chances,
        placebos=placebos,
    )
    return {
        "moves": table,
        "findings": sentences.findings(table.assign(move=names)),
        "enough": sentences.enough_games(advice[10]["margin"].quantile(0.5), more),
        "chart": charts.dots(drawn, names[drawn.index]) if len(drawn) else None,
        "doubts": found.doubts,
        "paper_doubts": found.paper_doubts,
        "details": _details(table.assign(move=names, note=found.paper_notes)),
        "placebos": sentences.placebo_findings(check),
        "matchups": _matchups(games, by_use, controls, fitting),
        "combos": _combos(games, by_use, controls, fitting),
    }


def _details(table: pd.DataFrame) -> pd.DataFrame:
    """The columns for statisticians."""
    known = table.dropna(subset="value")
    numbers = known[["value", "se", "preference", "preference_se", "paper", "epsilon"]]
    shown = known[["move", "switchers"]].join(numbers.map(text.points)).assign(note=known["note"])
    for column in "se", "preference_se":
        shown[column] = [number.removeprefix("+") for number in shown[column]]
    return shown.loc[:, shown.ne("").any()].rename(columns={"preference_se": "its se"})


def _matchups(
    games: Games, by_use: pd.DataFrame, controls: list[str], fitting: dict[str, Any]
) -> dict[str, pd.DataFrame]:
    """For each column of single choices, its most played, if most of them have met enough."""
    tables = {}
    for column, moves in by_use.dropna(subset="value").groupby("group"):
        in_game = (indicator(games.game).T @ games.made[:, moves.index[:8]] > 0).astype(float)
        have_met = (in_game.T @ in_game).toarray() >= fitting["min_games"]
        if len(moves) > 2 and have_met[~np.eye(len(have_met), dtype=bool)].mean() > 0.5:
            with contextlib.suppress(InputError):  # not a column of single choices
                names = moves["move"].head(8).tolist()
                table = matchup_values(games, column, controls, only=names, **fitting)
                if table["expected"].notna().any():
                    tables[column] = table.dropna(subset=["value", "expected"])
    return tables


def _combos(
    games: Games, by_use: pd.DataFrame, controls: list[str], fitting: dict[str, Any]
) -> pd.DataFrame | None:
    names = move_names(games.moves)[by_use.dropna(subset="value").index[:PAIRED]].tolist()
    if len(names) > 1:
        with contextlib.suppress(InputError):  # nobody holds two of them
            table = combo_values(games, controls, only=names, **fitting).dropna(subset="value")
            return table.sort_values("value", ascending=False) if len(table) else None
    return None


def _seats(games: Games, controls: list[str], fitting: dict[str, Any]) -> pd.DataFrame | None:
    """The values of the seats, from the first column that holds them."""
    columns = {fold(name): name for name in games.rows}
    for name in (columns[word] for word in SEATS if word in columns):
        seat, labels = pd.factorize(games.rows[name].astype(object).replace("", None), sort=True)
        if not 2 <= len(labels) <= DRAWN:
            continue
        moves = pd.DataFrame({"group": name, "move": [f"{name} {_plain(x)}" for x in labels]})
        made = indicator(seat + 1)[:, 1:].tocsc().astype(np.int8)  # a blank is no seat
        others = [c for c in controls if fold(c) in columns and fold(c) != fold(name)]
        table = analyse(
            replace(games, moves=moves, made=made, controls=()), others, **fitting
        ).table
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
