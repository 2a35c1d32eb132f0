"""The questions that the report asks. Each section is the table that its command gives."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.errors import InputError
from skillbias.fit.design import FORM
from skillbias.games import Games, move_names
from skillbias.questions import checks, players
from skillbias.questions.combos import combos
from skillbias.questions.groups import by_level
from skillbias.questions.matchups import by_strength, matchups
from skillbias.questions.study import Study
from skillbias.questions.tiers import tiers
from skillbias.questions.values import analyse
from skillbias.report import layout, sentences
from skillbias.support.arrays import indicator
from skillbias.support.words import fold

SEATS = ("seat", "startposition", "turn order", "turn_order", "colour", "side", "start_player")
MOST_SEATS = 12
NO_CAREERS = ["player", "first", "last", "chance", "chance_low", "chance_high"]
MOST_PLAYED = 20  # moves in combos and in "For whom?", and choices in the grid of matchups
WORTH_MENDING = 0.01  # a smaller bias is named, and the numbers stay those of the plain commands


def with_remedy(study: Study, win_chances: str) -> tuple[Study, dict[str, Any]]:
    """Plant worthless moves. If those that follow a loss seem to matter, allow for form."""
    placebos = 50 if len(study.games) < 5_000 else 12  # many games measure each one precisely
    check = checks.placebo_table(study, win_chances=win_chances, placebos=placebos)
    luck = check["noise"] * np.sqrt(check["placebos"])  # the standard error of one move's value
    matters = sentences.is_biased(check) & (check["value"].abs() > np.maximum(luck, WORTH_MENDING))
    failed = check[matters].set_index("tied_to")["value"]
    if "results" not in failed or study.allows_for(FORM):
        return study, {"check": check}
    study = study.with_controls([*study.controls, FORM])
    check = checks.placebo_table(study, win_chances=win_chances, placebos=placebos)
    return study, {"check": check, "mended": failed["results"]}


def about_moves(study: Study, games: Games, win_chances: str) -> dict[str, Any]:
    found = analyse(study, win_chances=win_chances)
    table = found.table.sort_values("shrunk", ascending=False, kind="stable")
    return {
        "moves": table,
        "advice": checks.games_needed(study.games, table, sentences.GOAL),
        "tiers": {
            column: (
                tiers(moves),
                len(moves),
                len(np.unique(study.games.game[study.choosers(column)])),
            )
            for column, moves in table.dropna(subset="value").groupby("group")
            if len(moves) > 2
        },
        "margins": if_possible(partial(_margins, study, games)),
        "doubts": found.doubts,
        "paper_doubts": found.paper_doubts,
        "details": table.assign(note=found.paper_notes)
        .dropna(subset="value")
        .drop(columns="verdict"),
        "matchups": {
            column: chart
            for column, moves in table.dropna(subset="value").groupby("group")
            if len(moves) > 2 and (chart := _matchups(study, column))
        },
        "combos": _combos(study),
    }


def about_players(games: Games, min_games: int) -> dict[str, Any]:
    ranking = players.ranked(players.player_skills(games), min_games)
    regulars = ranking.dropna(subset="rank").sort_values("games", ascending=False, kind="stable")
    careers = players.careers(games) if games.ordered else pd.DataFrame(columns=NO_CAREERS)
    return {
        "players": ranking,
        "teams": players.ranked(players.team_skills(games), min_games) if games.has_teams else None,
        "look_up": layout.look_up(regulars["player"], players.records(games), careers),
    }


def for_whom(study: Study, by: str | None) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Values by skill and by practice, where some move has one at both levels, and by `by`."""

    def split(word: str) -> pd.DataFrame:
        return by_level(study, word, only=_most_played(study))[0]

    tables = {}
    for word in "skill", "practice":
        table = if_possible(partial(split, word))
        if table is not None and table["p"].notna().any():
            tables[word] = table
    if by is None:
        return tables, []
    tables[by], doubts = by_level(study, by)
    return tables, doubts


def if_possible(question: Callable[[], pd.DataFrame]) -> pd.DataFrame | None:
    """The question's table, unless these games do not allow it, or give it no numbers."""
    try:
        table = question()
    except InputError:
        return None
    return table if table["value"].notna().any() else None


def _margins(study: Study, games: Games) -> pd.DataFrame:
    options: dict[str, Any] = {"fixed_skill": study.fixed_skill, "min_games": study.min_games}
    by_margin = Study(games, study.controls, outcome="margin", **options)
    return analyse(by_margin).table.sort_values("shrunk", ascending=False, kind="stable")


def _matchups(study: Study, column: str) -> dict[str, Any]:
    table = if_possible(partial(matchups, study, column))
    if table is None or (known := table.dropna(subset=["value", "expected"])).empty:
        return {}
    played = known.groupby("move")["games"].sum().nlargest(MOST_PLAYED).index
    side = table["verdict"].map({"counters": 1, "unclear": 0, "countered": -1})
    return {
        "table": table.assign(side=side).sort_values(["side", "shrunk"], ascending=False),
        "order": [name for name in by_strength(known) if name in played],
        "cells": known.set_index(["move", "against"]).to_dict("index"),
    }


def _most_played(study: Study) -> list[str]:
    times = pd.Series(np.diff(study.games.made.indptr))
    return move_names(study.games.moves)[times.nlargest(MOST_PLAYED).index].tolist()


def _combos(study: Study) -> pd.DataFrame | None:
    names = _most_played(study)
    table = if_possible(lambda: combos(study, names)[0]) if len(names) > 1 else None
    return None if table is None else table.sort_values("value", ascending=False)


def seats(study: Study) -> pd.DataFrame | None:
    """The values of the seats, from the first column that holds them."""
    games = study.games
    columns = {fold(name): name for name in games.rows}
    for name in (columns[word] for word in SEATS if word in columns):
        cells = games.rows[name].astype(object).replace("", None).convert_dtypes()
        seat, labels = pd.factorize(cells, sort=True)
        if not 2 <= len(labels) <= MOST_SEATS:
            continue
        moves = pd.DataFrame({"group": name, "move": labels.astype(str)})
        made = indicator(seat + 1)[:, 1:].tocsc().astype(np.int8)  # a blank is no seat
        # A move that belongs to one seat, as an opening does to a colour, would hide its worth.
        others = [c for c in study.controls if fold(c) in {*columns, FORM} - {fold(name)}]
        table = analyse(study.with_controls(others).with_moves(moves, made)).table
        if table["value"].notna().any():
            table["clear"] = table["verdict"].isin(verdicts.MATTERS)  # nobody prefers a seat
            return table.assign(verdict=verdicts.direction(table, "good", "bad"))
    return None
