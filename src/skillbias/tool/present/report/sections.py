"""The questions that the report asks. Each section is what its command gives."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skillbias import verdicts
from skillbias.assembly import alone
from skillbias.errors import InputError
from skillbias.games import move_names
from skillbias.tool.commands import as_flags, quoted
from skillbias.tool.present.answers.answer import Answer
from skillbias.tool.present.answers.summary import answer_of
from skillbias.tool.questions import titles
from skillbias.tool.questions.catalogue import Questions
from skillbias.tool.read.sheet import PLAYS, Options

MOST_TITLES = 8
MOST_PLAYED = 20  # moves in combos and in "For whom?", and choices in the grid of matchups
BY_SCORE = "This is about scoring, not winning, so its findings may differ from those above."
SPLIT = "Each line has only a part of the games, so it may be less sure than the whole was."


class Section(NamedTuple):
    id: str
    heading: str
    answer: Answer
    question: str  # the command's name
    remark: str = ""
    reading: Options = {}  # how its command reads the games, where not as the report did

    def command(self, reading: Options) -> str:
        options = dict(self.answer.result.options)
        options["control"] = options.pop("controls", None)
        if "events" in options:
            options["events"] = "EVENTS"
        flags = as_flags(reading | self.reading | options)
        return quoted(["skillbias", self.question, "FILE", *flags])


def ask(questions: Questions, id: str, heading: str, question: str, **options: Any) -> Section:
    result = questions.ask(question, in_full=False, **options)
    return Section(id, heading, answer_of(result), question)


def about_values(questions: Questions, options: Options) -> Iterator[Section]:
    """The choices, what the latest version changed, and the same by the scores."""
    values = questions.ask("values", **options)
    values = values if values.version else questions.with_scores(values)
    yield Section("moves", "What each choice is worth", answer_of(values), "values")
    if change := values.related.get("change"):
        yield Section("change", "What changed", answer_of(change), "values")
    if (scores := values.related.get("scores")) and scores.rows["value"].notna().any():
        yield Section("margins", "Scores and handicaps", answer_of(scores), "values", BY_SCORE)


def about_moves(questions: Questions, fitting: Options) -> Iterator[Section]:
    """All that follows the values, as far as these games allow it."""

    def if_possible(*about: str, remark: str = "", **options: Any) -> Iterator[Section]:
        with suppress(InputError):
            section = ask(questions, *about, **fitting | options)
            if len(section.answer.turn):
                yield section._replace(remark=remark.strip())

    sizes = questions.games.moves["group"].value_counts(sort=False)
    for column in sizes.index[sizes > 2]:
        named = column if len(sizes) > 1 else None
        yield from if_possible("matchups", "Matchups", "matchups", column=named)

    study = questions.study(**fitting)
    games = study.games
    common, covers = [], ""
    if len(games.moves) > MOST_PLAYED:
        most_played = pd.Series(np.diff(games.made.indptr)).nlargest(MOST_PLAYED)
        common = move_names(games.moves)[most_played.index].tolist()
        covers = f"This covers the {MOST_PLAYED} most played choices."
    if len(games.moves) > 1:
        yield from if_possible("combos", "Combos", "combos", only=common, remark=covers)
    splits = {"skill": "Weaker and stronger players", "practice": "Practice"}
    for by, heading in splits.items():
        only = common + [verdicts.ALL] * (by == "practice" and bool(common))
        found = if_possible(by, heading, "values", by=by, only=only, remark=f"{SPLIT} {covers}")
        yield from (section for section in found if section.answer.lines["p"].notna().any())
    yield from if_possible("seats", "Seat order", "seats")


def about_players(questions: Questions, min_games: int) -> Iterator[Section]:
    games = questions.games
    yield ask(questions, "players", "Players", "players", min_games=min_games)
    title = titles.of_rows(games)
    plays = pd.Series() if title is None else title.groupby(games.game).first().value_counts()
    header = str(titles.column_of(games)).removesuffix(" column")  # as the file has it
    for name in plays[plays >= min_games].index[:MOST_TITLES]:
        own = alone(games, np.bincount(games.game, title == name) > 0)
        # Few people play one title as often as they play at all.
        fewest = min(min_games, max(len(own) // 4, 3))
        section = ask(Questions(own), "titles", name, "players", min_games=fewest)
        where = [*getattr(games.layout, "asked", {}).get("where", []), f"{header}={name}"]
        is_plays = getattr(games.layout, "origin", "") == PLAYS
        reading = {"title": [name]} if is_plays else {"where": where}
        yield section._replace(remark=f"From {len(own):,} games.", reading=reading)
    if games.has_teams:
        teams = ask(questions, "teams", "Teams", "players", teams=True, min_games=min_games)
        if teams.answer.is_found:
            yield teams
