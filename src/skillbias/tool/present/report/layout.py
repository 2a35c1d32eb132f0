"""An answer as the rows or the marks that parts.html draws."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.games import Games
from skillbias.support.words import printable
from skillbias.tool.present.answers.answer import Answer
from skillbias.tool.present.answers.phrases import as_text
from skillbias.tool.present.answers.players import own_story
from skillbias.tool.present.answers.summary import answer_of
from skillbias.tool.present.report.sections import MOST_PLAYED
from skillbias.tool.questions import players, titles
from skillbias.tool.questions.forecasts import Forecaster
from skillbias.tool.questions.matchups import by_strength
from skillbias.tool.questions.strength import MATCHUPS, SKILL, matchup_of
from skillbias.tool.results.result import Result

DRAWN = 12  # rows in a chart
STEPS = [first * 10**zeros for zeros in range(12) for first in (1, 2, 5)]  # between its ticks
MOST_ROWS, ENDS = 5_000, 10  # a longer table loses its least played rows, but not its ends
LOOK_UP_BYTES = 250_000
MOST_PICKED, MOST_MATCHED = 150, 24  # players or choices to pick from, and choices with matchups
NO_CAREERS = ["player", "first", "last", "chance", "chance_low", "chance_high"]


def rows(answer: Answer) -> dict[str, Any]:
    """The cells as text. A row with a finding is never folded away."""
    lines, known = answer.lines, answer.lines.index[~answer.is_blank]
    found = lines.filter(["is_found", "differs"]).any(axis=1)
    is_at_an_end = lines.index.isin([*known[:ENDS], *known[-ENDS:]])
    priority = lines["games"].astype(float).mask(found | is_at_an_end, np.inf)
    kept = priority.rank(method="first", ascending=False) <= MOST_ROWS
    shown = answer.with_notes()[kept]
    shown = shown.loc[:, shown.ne("").any()]
    cells = zip(found[kept], shown.to_numpy().tolist(), strict=True)
    columns = {heading: answer.holds_words(heading) for heading in shown}
    return {"columns": columns, "rows": list(cells), "missing": int((~kept).sum())}


def beyond(answer: Answer) -> Answer:
    """The numbers of `--details` that an answer leaves out."""
    whole = answer_of(answer.result, details=True)
    cells = whole.cells.drop(columns=answer.cells.columns[1:])
    return replace(whole, cells=cells, lines=whole.lines.assign(remark=""))


def dots(answer: Answer) -> dict[str, Any]:
    """The most telling rows' numbers and ranges, in percent of the way across a chart."""
    drawn = answer.lines.loc[answer.at_most(DRAWN)]
    marks = answer.result.unit.scale * drawn.filter(
        ["naive", "skill_removed", "guess", "least", "most"]
    )
    left, right = min(marks.min(axis=None), -1), max(marks.max(axis=None), 1)
    step = next(step for step in STEPS if (right - left) / step <= 7)
    ticks = np.arange(np.ceil(left / step), np.floor(right / step) + 1).astype(int) * step

    def across(x: Any) -> Any:
        return np.round(5 + 90 * (x - left) / (right - left), 2)

    places = across(marks).assign(name=answer.cells.iloc[:, 0]).to_dict("records")
    return {"rows": places, "ticks": dict(zip(ticks, across(ticks), strict=True))}


def grids(result: Result) -> list[dict[str, Any]]:
    """Of matchups: the most played choices, strongest first. Each title has a grid of its own."""
    known = result.lines.dropna(subset=["guess", "expected"])
    title = known["move"].map(result.facts["titles"]).fillna("")
    charts = []
    for name, cells in known.groupby(title):
        played = cells.groupby("move")["games"].sum().nlargest(MOST_PLAYED).index
        strongest_first = by_strength(cells[cells["against"].isin(cells["move"])])
        order = [move for move in strongest_first if move in played]
        cell = cells.set_index(["move", "against"])[["guess", "is_found"]].to_dict("index")
        charts.append({"title": name, "order": order, "cells": cell})
    return charts


def next_game(games: Games, ranking: pd.DataFrame) -> dict[str, Any] | None:
    """For next-game.js: the regulars' and the choices' worths, each with its draws."""
    regulars = ranking.dropna(subset="rank").nlargest(MOST_PICKED, "games")["player"]
    if len(regulars) < 2 * games.side.size / games.size.size or titles.of_rows(games) is not None:
        return None
    forecaster, names = Forecaster(games), pd.Index(players.names(games))
    model = forecaster.model
    column = model.columns.get(forecaster.column or "", np.arange(0))
    times = pd.Series(np.diff(games.made.indptr)[column])[np.isin(column, forecaster.offered)]
    offered = times.nlargest(MOST_MATCHED if model.matched else MOST_PICKED).index.to_numpy()

    def packed(design: Any) -> list[list[float]]:
        """For each row: the variance of its drift, its worth, and the draws."""
        return np.c_[design.power(2) @ model.since, design @ model.now].round(4).tolist()

    player, each = names.get_indexer(regulars), np.arange(len(regulars))
    sides = model.next_game(player, each, each)
    favourite = sides.made[:, column[offered]].toarray()
    is_other = ~np.isin(games.moves.index, column)
    alone = model.design(sides._replace(made=sparse.csr_array(sides.made.multiply(is_other))))
    as_member = np.where(model.part == SKILL, 1 / round(model.team_size), 1)
    subjects = sparse.eye_array(len(model.part), format="csr")
    first = model.first_subject(forecaster.column)
    high, low = (offered[end] for end in np.tril_indices(len(offered) * bool(model.matched), -1))
    matchup, sign = matchup_of(high, low)
    matchups = subjects[model.first_subject(MATCHUPS) + matchup].multiply(sign[:, None])
    return {
        "players": [printable(str(name)) for name in regulars],
        "skills": packed(alone.multiply(as_member)),
        "favourites": favourite.argmax(axis=1).tolist() if len(offered) else [],
        "choices": [*map(printable, games.moves["move"][column[offered]])],
        "worths": packed(subjects[first + offered]),
        "matchups": packed(matchups),
        "leftOut": forecaster.left_out,
        "hasSeats": bool(model.seats),
        "scale": forecaster.scale,
        "members": round(model.team_size),
        "sides": [int(np.median(games.size)), int(min(games.size.max(), 8))],
    }


def look_up(games: Games, ranking: pd.DataFrame) -> dict[str, Any]:
    """For look-up.js: each regular's story, career and record, for as many as fit."""
    regulars = ranking.dropna(subset="rank").sort_values("games", ascending=False, kind="stable")
    records = players.records(games)
    careers = players.careers(games) if games.ordered else pd.DataFrame(columns=NO_CAREERS)
    stories = players.stories(games, records).set_index("player", drop=False)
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
    for player in regulars["player"]:
        own = [numbers[places.get(player, [])].tolist() for numbers, places in tables]
        size += len(json.dumps(own, separators=(",", ":")))
        if size > LOOK_UP_BYTES:
            break
        story = as_text(" ".join(own_story(stories.loc[player].to_dict())))
        people.append([printable(str(player)), story, *own])
    people.sort(key=lambda person: person[0].casefold())
    return {"moves": list(map(printable, moves)), "people": people, "regulars": len(regulars)}
