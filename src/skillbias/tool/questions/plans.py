"""What should be played next, to learn most about the choices? The search is in fit/planning.py."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias.errors import InputError, find
from skillbias.games import Games
from skillbias.support.arrays import indicator
from skillbias.support.words import as_list, count, fold, natural_order
from skillbias.tool.cells.names import as_text
from skillbias.tool.fit import design, planning
from skillbias.tool.fit.intervals import Z95
from skillbias.tool.questions import allowances, logs, players, precision, titles, versions
from skillbias.tool.questions.request import Names
from skillbias.tool.questions.study import Study
from skillbias.tool.questions.values import analyse
from skillbias.tool.results.notes import Note
from skillbias.tool.results.result import Kind, Result

MOST_GAMES, MOST_NAMES = 1_000, 200  # of a plan, and of its people or its choices
MOST_SKILLS = 400  # of those who are absent; the rarer ones count as one
LATELY = 30  # games, whose players are taken to be present


class Setting(NamedTuple):
    present: list[str]
    choices: list[str]
    seats: list[Any]  # their labels
    seat_column: str = "seat"
    copies: int = 1  # of one choice, that a game may have


def plan_games(
    games: Games | None,
    moves: str,
    more: int,
    *,
    present: Names = None,
    seats: int | None = None,
    choices: Names = None,
    version: str | None = None,
) -> pd.DataFrame:
    """Who should play what in which seat, to narrow the choices' ranges most.

    Parameters
    ----------
    games : Games or None
        Those played so far, if any. Only the latest version's choices count.
    moves : str
        The column of choices, of which each player takes one.
    more : int
        How many games to plan.
    present, choices : list of str, optional
        By default, the players of the last 30 games, and the choices that are still in the game.
    seats : int, optional
        Players in each game. By default, as usual.
    version : str, optional
        The name of a new version, if the rules are about to change.

    Returns
    -------
    DataFrame
        Rows of `game`, `seat`, `player` and the choice, with an empty column for the result.
        `summary` says how narrow the ranges will then be. Once it is filled in, add it to your own
        table if that has the columns `game` and `player`, or else to `games.to_frame()`.

    Examples
    --------
    >>> plan = sb.plan_games(club, "faction", more=3, present=["Ada", "Ben", "Cleo"], seats=3)
    >>> plan.columns.tolist(), len(plan)
    (['game', 'seat', 'player', 'faction', 'date', 'score'], 9)
    """
    table = plan(games, moves, more, present, seats, choices, version).table()
    layout = games and games.layout
    if layout and (layout.game, layout.player, len(layout.seats)) != ("game", "player", 1):
        return table.dropna(axis=1, how="all").assign(score=np.nan)  # as `to_frame` has it
    return table


def plan(
    games: Games | None,
    moves: str,
    more: int,
    present: Names,
    seats: int | None,
    choices: Names = None,
    version: str | None = None,
) -> Result:
    study = None if games is None else _study_of(games, moves)
    moves = find(moves, study.games.moves["group"], "move column") if study else moves
    setting = _setting(study, moves, as_list(present), seats, as_list(choices))
    _require_possible(setting, more)
    stamp, is_new = _version_of(games, version)
    xx, skill = _so_far(study, moves, setting, more)
    if is_new:  # the old games still rate the players, but say nothing of the choices
        xx[-len(setting.choices) :] = xx[:, -len(setting.choices) :] = 0
    sizes = len(setting.seats), len(setting.choices), setting.copies
    seating, after = planning.best_games(xx, skill, *sizes)

    table = _as_rows(seating, setting, moves, games).assign(**stamp, **_other_columns(games))

    now = pd.Series(np.nan, setting.choices)
    if study and not is_new:
        values = analyse(study, with_paper=False, with_preference=False).rows
        own = values[values["group"] == moves].set_index("move")
        now = ((own["high"] - own["low"]) / 2).reindex(setting.choices)
    known, then = (planning.information(each, len(now))[0] for each in (xx, after))
    facts: dict[str, Any] = {"version": "".join(stamp.values())}
    facts |= {"column": moves, "seat": setting.seat_column, "now": now.dropna().to_dict()}
    facts["then"] = _promised(now, known, then).clip(upper=0.5).to_dict()
    named = {*setting.present, *setting.choices}
    new = games and sorted(named - {*map(str, players.names(games)), *games.moves["move"]})
    notes = [Note("newcomers", f"New to these games: {', '.join(new or [])}.")] * bool(new)
    return Result(Kind.PLAN, table, notes=tuple(notes), facts=facts)


def _as_rows(
    seating: planning.Seating, setting: Setting, moves: str, games: Games | None
) -> pd.DataFrame:
    game, seat = np.indices(seating.player.shape).reshape(2, -1)
    rows = {"game": _first_id(games) + game, setting.seat_column: np.take(setting.seats, seat)}
    rows["player"] = np.take(setting.present, seating.player.ravel())
    return pd.DataFrame(rows | {moves: np.take(setting.choices, seating.choice.ravel())})


def _other_columns(games: Games | None) -> dict[str, Any]:
    """The empty results, and the log's last date, which puts the plan after the log."""
    if games is None or (layout := games.layout) is None:
        return {"score": np.nan}
    has_only_names = layout.result in (None, layout.player)  # which stand in order of finish
    results = ["rank"] if has_only_names else filter(None, [layout.result, layout.points])
    empty = dict.fromkeys(results, np.nan)
    if layout.dated_by not in games.rows:
        return empty
    dates = as_text(games.rows[layout.dated_by])
    return {layout.dated_by: dates[dates != ""].iloc[-1], **empty}


def _version_of(games: Games | None, asked: str | None) -> tuple[dict[str, str], bool]:
    """The plan's column for the version, if it needs one, and whether that version is new."""
    column = games and versions.column_of(games)
    if games is None or not column:
        if games and asked:
            raise InputError("First give the log a column named version, and fill it in.")
        return {"version": str(asked)} if asked else {}, False
    known = versions.of_rows(games)
    latest = as_text(games.rows[column]).max() if known is None else versions.in_order(known)[-1]
    name = str(asked or latest)
    return {column: name} if name else {}, fold(name) != fold(latest)


def _promised(now: pd.Series, known: np.ndarray, then: np.ndarray) -> pd.Series:
    """Half of each range after the plan, to which the old games and the new each add precision.

    A new game has the luck of sides that finish at random, or less if the old ones had less.
    """
    luck = np.fmin((now * np.sqrt(known)).mean(), Z95)
    so_far = ((luck / now) ** 2).fillna(pd.Series(known, now.index))
    return pd.Series(precision.narrowed(luck, so_far + then - known), now.index)


def _study_of(games: Games, moves: str) -> Study:
    if not isinstance(games, Games):
        raise InputError("A plan takes Games from read_games, or None if nothing has been played.")
    titles.require_one(games, "A plan")
    if games.mostly_teams:
        raise InputError("A plan is for games in which everyone plays alone.")
    if logs.find_log(games):
        raise InputError("A plan is for people who play together, and this is one person's log.")
    own = allowances.choices(games).get(find(moves, games.moves["group"], "move column"))
    if own is None or np.bincount(games.game, games.made_in(own).sum(axis=1)).max() < 2:
        raise InputError(f"A plan needs one choice for each player, and {moves!r} is not that.")
    version = versions.of_rows(games)
    return Study(games, version=None if version is None else versions.in_order(version)[-1])


def _setting(
    study: Study | None, moves: str, present: list[str], seats: int | None, choices: list[str]
) -> Setting:
    """What was asked for, under the log's own spellings, and the rest as in the log."""
    if study is None:
        if not (present and choices):
            raise InputError("With no games yet, name who is --present, and the --choices.")
        seats = min(len(present), len(choices), 4) if seats is None else seats
        return Setting([*map(str, present)], [*map(str, choices)], [*range(1, seats + 1)])
    games = study.careers
    own = games.moves[games.moves["group"] == moves]
    spelt = {fold(name): str(name) for name in [*players.names(games), *own["move"]]}
    lately = games.rows["player"][games.game >= len(games) - LATELY].astype(str)
    present = present or sorted({*lately[~lately.str.contains(players.GUEST)]}, key=natural_order)
    choices = choices or own["move"][~versions.dropped(games)[own.index]].tolist()
    present, choices = ([spelt.get(fold(n), str(n)) for n in names] for names in (present, choices))
    seats = min(int(pd.Series(games.size).mode()[0]), len(present)) if seats is None else seats
    copies = max(seats, 1) if (indicator(games.game).T @ games.made_in(own.index)).max() > 1 else 1
    place = {fold(label): n for n, label in enumerate(games.layout.seats if games.layout else ())}
    for name in (name for name in study.seats if name in games.rows):
        labels = sorted(games.rows[name].replace("", None).dropna().unique(), key=natural_order)
        labels.sort(key=lambda label: place.get(fold(label), 0))  # as the log's columns stand
        if len(labels) >= seats and not pd.api.types.is_bool_dtype(games.rows[name]):
            return Setting(present, choices, labels[: max(seats, 0)], name, copies)
    return Setting(present, choices, [*range(1, seats + 1)], copies=copies)


def _require_possible(setting: Setting, more: int) -> None:
    seats, people, choices = len(setting.seats), len(setting.present), len(setting.choices)
    twice = any(len({*map(fold, names)}) < len(names) for names in setting[:2])
    problems = {
        f"Plan from 1 to {MOST_GAMES:,} games at a time.": not 1 <= more <= MOST_GAMES,
        f"A plan has room for {MOST_NAMES} people and as many choices. Name fewer.": (
            max(people, choices) > MOST_NAMES
        ),
        "A player or a choice is named twice.": twice,
        "A plan needs two choices or more, to compare.": choices < 2,
        "A game needs two players or more. Name who is --present.": min(seats, people) < 2,
        f"There are {seats} seats, but only {people} people are present.": seats > people,
        f"There are {seats} seats, but only {count(choices, 'choice')} to go round.": (
            seats > choices * setting.copies
        ),
    }
    for problem in (problem for problem, holds in problems.items() if holds):
        raise InputError(problem)


def _so_far(
    study: Study | None, moves: str, setting: Setting, more: int
) -> tuple[np.ndarray, np.ndarray]:
    """The products of the games so far, and each player's skill in each further game."""
    names = pd.Index(setting.present)
    past = pd.DataFrame({"player": [], "period": []})
    played, drifts = np.zeros(len(names), int), study.drifts if study else True
    if study:
        games = study.careers
        past = pd.DataFrame({"player": as_text(games.rows["player"])})
        past["period"] = design.period_of(games.experience) * drifts
        played = past["player"].value_counts().reindex(names, fill_value=0).to_numpy()
    period = design.period_of(played[:, None] + np.arange(more)) * drifts
    future = pd.MultiIndex.from_arrays([names.repeat(more), period.ravel()])
    units = future.unique().union(past.value_counts().index[:MOST_SKILLS], sort=False)
    skill = 1 + units.get_indexer(future).reshape(period.shape)  # 0 is for all the others
    if not study:
        width = 1 + len(units) + len(setting.seats) + len(setting.choices)
        return np.zeros((width, width)), skill

    def columns(labels: pd.Index, cells: pd.Index | pd.Series) -> sparse.csr_array:
        return indicator(labels.get_indexer(cells) + 1, len(labels) + 1)

    seat = games.rows.get(setting.seat_column, pd.Series(-1, games.rows.index))
    own = study.games.moves[study.games.moves["group"] == moves]
    chosen = study.games.made_in(own.index) @ columns(pd.Index(setting.choices), own["move"])
    seated = columns(pd.Index(setting.seats), seat)
    parts = columns(units, pd.MultiIndex.from_frame(past)), seated[:, 1:], chosen[:, 1:]
    return planning.products(sparse.hstack(parts, format="csr"), games.game), skill


def _first_id(games: Games | None) -> int:
    """After every number in the log's own ids, with room for games that were set aside."""
    if games is None:
        return 1
    ids = as_text((games.with_blanks or games).rows["game"])
    numbers = ids[ids.str.fullmatch(r"\d{1,15}")].astype(int)
    unused = games.layout.tally.given - games.layout.tally.used if games.layout else 0
    return int(numbers.max() if len(numbers) else len(games)) + unused + 1
