"""For whom is a move good, and since when? Its value at each level, and how that changes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.games import Games
from skillbias.support.arrays import indicator, ratio
from skillbias.support.words import as_list, count, fold
from skillbias.tool.fit import design, joint, variation
from skillbias.tool.fit.batches import side_by_side
from skillbias.tool.fit.columns import NO_MOVE, Columns, joined
from skillbias.tool.fit.estimates import Alone, Joint, Part
from skillbias.tool.fit.levels import AtLevels
from skillbias.tool.questions import choices, request, versions
from skillbias.tool.questions.allowances import COMFORT, SKILL
from skillbias.tool.questions.changes import pool_of, with_changes
from skillbias.tool.questions.request import NEW_FOR, Levels, Names
from skillbias.tool.questions.study import Study
from skillbias.tool.results.findings import findings, standard_error
from skillbias.tool.results.notes import WITHHELD, Note, as_columns, has
from skillbias.tool.results.result import Kind, Result

MANY = 4  # moves, from which a list of them is a pool too, between one version and the next
FOR_NEWNESS = 0.8  # its share of the false discoveries that are allowed, by practice
RARE = 0.02  # of the sides: a rarer category of a control gets no term for newness
COLUMNS = ["group", "move", "level", "games", "naive", "value", "se", "low", "high"]
COLUMNS += ["differs", "p", "note", "win_rate", "share", "change", "change_low", "change_high"]
COLUMNS += ["finding", "codes", "remark"]
NOT_MADE = Note("missing", "nobody made it at this level")


def values_by(
    games: Games,
    by: str,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    against: str | None = None,
    outcome: str = "win",
    version: str | None = None,
) -> pd.DataFrame:
    """Each move's value in each group of games or of choosers, with skills from all the games.

    Parameters
    ----------
    games, controls, only, fixed_skill, min_games, against, outcome, version
        As for `move_values`. A split over time takes all the versions, unless one is named.
    by : str
        A column, such as "patch" or "seat", or a comparison, such as "date>=2024-12-16". Or else
        "players" (their number), "year", "month", "skill" (the weaker and the stronger half of the
        players) or "practice" (a player's first five games with a move, and the rest).
        "change" sets the latest version against the one before.

    Returns
    -------
    DataFrame
        A row for each move and `level`. `change` is from the move's first level with a value; for
        choices that replace one another, less the mean change of the others that are in both. `p`
        tests whether it is 0 throughout (Wald), and `differs` is true where that is clear
        (Benjamini-Hochberg at 5%). By practice, the row "all choices" is what newness is worth.

    Examples
    --------
    >>> sb.values_by(club, "players", only="Nomads")["level"].tolist()
    [3, 4]
    """
    version = request.version_for(games, by, version)
    study = Study(games, controls, fixed_skill, min_games, outcome, version)
    return by_level(study, by, only=only, against=against).table()


def by_level(study: Study, by: str, *, only: Names = None, against: str | None = None) -> Result:
    games = study.games
    request.require_moves(games)
    levels = replace(request.levels_of(games, by), made_before=study.made_before)
    overall = not as_list(only) or verdicts.ALL in as_list(only)
    only = [name for name in as_list(only) if name != verdicts.ALL]
    moves, reference = request.moves_against(games, only, against)
    study = allowing_for(study, levels, by)

    # A choice's value falls whenever stronger ones join its pool, and that is no change in it.
    is_relative = reference is None and levels.of_row is not None
    groups = games.moves["group"][moves].unique()
    sizes = games.moves["group"].value_counts()
    pools = [
        pool_of(study, levels, name)
        for name in (groups if is_relative else [])
        if study.replace_one_another(name) or (by == versions.CHANGE and sizes[name] >= MANY)
    ]
    fitted = np.unique(np.concatenate([moves, *(pool.baseline for pool in pools)]))
    new = {n: _newness(study, levels, n) for n in groups if levels.of_row is None and sizes[n] > 1}
    # If people try something new after a loss, then so they do with each move while it is new.
    follow_results = any(own.after_results(np.arange(1)) for own, _ in new.values())
    shown = new if reference is None and overall else {}
    for_all, table = side_by_side(
        lambda: [_worth_of_newness(study, name, *new[name]) for name in shown],
        lambda: fit_levels(study, levels, fitted, reference, follow_results),
        len(games.rows),
    )
    table = with_changes(table, moves, pools)

    doubts = [Note("levels", levels.doubt)] if levels.doubt and not levels.withheld else []
    if for_all:
        # Newness is the main question, so it gets most of the allowance for luck.
        newness = pd.concat(for_all, ignore_index=True)
        newness["differs"] = verdicts.clear(newness["p"] / FOR_NEWNESS)
        table["differs"] = verdicts.clear(table["p"].groupby(level=0).first() / (1 - FOR_NEWNESS))
        table = pd.concat([newness, table])
    elif (
        by != versions.CHANGE and (is_blank := np.asarray(levels.of_row) == len(levels.names)).any()
    ):
        blank = count(len(np.unique(games.game[is_blank])), "game")
        words = f"In {blank}, {by!r} is blank: those rows only rate the players."
        doubts.append(Note("blank_level", words))
    table = table.reset_index(drop=True)
    table["finding"] = findings(table, _is_clear(table), study.outcome.whole_win)
    return study.result(Kind.LEVELS, table[COLUMNS], doubts, by=by, reference=against or "")


def _is_clear(table: pd.DataFrame) -> pd.Series:
    """A level's value is clear only for a move that differs, or is clear over all its levels."""
    se, move = standard_error(table).mask(has(table, WITHHELD)), [table["group"], table["move"]]
    total, precision = (x.groupby(move).transform("sum") for x in (table["value"] / se**2, se**-2))
    overall = verdicts.two_sided(total / precision, precision**-0.5)
    is_first = ~table.duplicated(["group", "move"])
    matters = verdicts.clear(2 * overall.where(is_first)).groupby(move).transform("any")
    is_clear = verdicts.clear(verdicts.two_sided(table["value"], se)) & (matters | table["differs"])
    return is_clear.mask(table["move"] == verdicts.ALL, table["differs"])


def allowing_for(study: Study, levels: Levels, by: str) -> Study:
    """A control may be worth more at one level than at another, as a colour is to the strong.

    Without a term for each level times each control, that seat's moves would get the credit.
    """
    games = study.games
    if levels.of_row is None:
        return _allowing_for_newness(study, levels)
    by_side = games.mean_by_side(indicator(levels.of_row))
    if levels.of_chooser:
        study = study.with_terms(f"level of {by}", by_side)
    for control in study.controls:
        terms = design.control_columns(study.recorded, [control])
        study = study.with_terms(f"by {by}", design.crossed(by_side, terms), control)
    return study


def _allowing_for_newness(study: Study, levels: Levels) -> Study:
    """Newness itself is being valued, so these terms are taken about their mean where it is new."""
    study = study.without_terms(COMFORT)
    games = study.games
    is_new = levels.made(games.moves.index.to_numpy())[:, ::3]
    new = games.any_by_side(is_new).sum(axis=1)
    for control in (name for name in study.controls if fold(name) in map(fold, games.rows)):
        terms = design.control_columns(games, [control])
        common = terms[:, (terms != 0).mean(axis=0) > RARE].toarray()
        about_mean = common - ratio(new @ common, new.sum(), 0)
        study = study.with_terms("while new", sparse.csr_array(about_mean * new[:, None]), control)
    if study.drifts:  # every choice is new to a beginner, who improves faster than skill may drift
        learning = games.mean_by_side(design.straight_line(np.log1p(games.experience)))
        study = study.with_terms("experience", learning, SKILL)
    return study


def fit_levels(
    study: Study,
    levels: Levels,
    moves: np.ndarray,
    reference: int | None = None,
    follow_results: bool = False,
) -> pd.DataFrame:
    """A row for each move, which is the index, and level. A move's levels are fitted jointly."""
    games = study.games
    usage = []
    parts: list[Part] = []
    for name, members in games.moves.iloc[moves].groupby("group", sort=False):
        asked = members.index.to_numpy()
        if study.allows_for(name) or reference is not None:
            parts.append(_with_its_column(study, levels, asked, reference))
        else:
            parts.append(_each_alone(study, levels, asked))
        usage.append(_usage(study, levels, asked))
    is_shared = variation.games_that_differ(games, study.columns(moves)) == 0
    shared = list(moves[is_shared | levels.withheld])
    table = study.estimate(*parts, shared=shared, follow_results=follow_results)
    table = table.join(pd.concat(usage, ignore_index=True))
    notes = [[NOT_MADE] if pd.isna(row.win_rate) else row.notes for row in table.itertuples()]
    if levels.withheld:
        table = table.assign(win_rate=np.nan, share=np.nan)
        notes = [[Note("missing", levels.doubt)]] * len(table)
    table = table.assign(notes=notes, **as_columns(notes, table.index))
    table["step"] = np.tile(range(len(levels.names)), len(moves))
    table["level"] = levels.names[table["step"]]
    table = table.set_axis(np.concatenate([part.sources[:, 0] for part in parts]))
    return games.moves.loc[moves].join(table.sort_index(kind="stable"))


def split(study: Study, levels: Levels, moves: np.ndarray) -> tuple[Columns, np.ndarray]:
    """A column for each move at each level and at none, and their numbers as moves x levels."""
    games = study.games
    width = len(levels.names) + 1
    made = levels.made(moves)
    whole = study.columns(moves)
    run_length = whole.run_length.repeat(width)
    sources = whole.sources.repeat(width, axis=0)
    by_member = made if games.has_teams else None
    columns = Columns(games.any_by_side(made), run_length, sources, by_member)
    return columns, np.arange(len(columns)).reshape(-1, width)


def _usage(study: Study, levels: Levels, moves: np.ndarray) -> pd.DataFrame:
    games = study.games
    width = len(levels.names) + 1
    rows = study.choosers(games.moves["group"][moves[0]])
    could = [rows.sum()] if levels.of_row is None else np.bincount(levels.of_row, rows, width)
    made = levels.made(moves)
    table = choices.usage(games, made, np.resize(could, made.shape[1]))
    return table[table.index % width < width - 1]


def _each_alone(study: Study, levels: Levels, moves: np.ndarray) -> AtLevels:
    columns, sets = split(study, levels, moves)
    steps = len(levels.names)
    weights = np.eye(steps + 1, steps)
    if levels.of_row is None:
        # No level is blank, so that term can stand for any choice being new to its player.
        group = study.games.moves["group"][moves[0]]
        columns = joined([columns, _new_choices(study, levels, group)])
        sets[:, -1] = len(columns) - 1
        weights[-1, 0] = 1
    elif (levels.of_row < steps).all():
        sets = sets[:, :-1]
        weights = weights[:-1]
    return AtLevels(columns, sets=sets, weights=weights)


def _with_its_column(
    study: Study, levels: Levels, moves: np.ndarray, reference: int | None
) -> Joint:
    name = study.games.moves["group"][moves[0]]
    steps = len(levels.names)
    column = joint.whole_column(study.games, name, steps)
    columns, number = split(study, levels, column)
    subjects = np.searchsorted(column, moves)
    use = columns.numbers.sum(axis=0)[number] * study.replace_one_another(name)
    weights = np.zeros((*number.shape, len(moves), steps))
    for step in range(steps):
        base = steps - 1 if levels.of_row is None else step  # new or not, against the practised
        baseline = use[:, base] if reference is None else column == reference
        weights[:, base, :, step] = joint.against(baseline, subjects)
        weights[subjects, base, range(len(moves)), step] = 0
        weights[subjects, step, range(len(moves)), step] = 1
    rows = number[subjects, :steps].ravel()
    flat = weights.reshape(len(columns), -1)
    return Joint(columns, rows, flat, against=reference, covers=name, levels=steps)


def _new_choices(study: Study, levels: Levels, name: str) -> Columns:
    """One column: how many of this group's moves a side made while they were new to a member."""
    games = study.games
    moves = np.flatnonzero(games.moves["group"] == name)
    is_new = levels.made(moves)[:, ::3]
    by_row, by_side = (
        sparse.csc_array(made.sum(axis=1)[:, None]) for made in (is_new, games.any_by_side(is_new))
    )
    return Columns(by_side, np.array([NEW_FOR]), np.full((1, 2), NO_MOVE), by_row)


def _newness(study: Study, levels: Levels, name: str) -> tuple[Study, Columns]:
    """A study whose one move is to make any of a group's moves while it is new, and its column."""
    new = _new_choices(study, levels, name)
    move = pd.DataFrame({"group": [f"new {name}"], "move": verdicts.ALL})
    made = sparse.csc_array(new.made > 0, dtype=np.int8)  # type: ignore[operator]
    study = study.with_controls([*study.controls, study.source_of(name)]).with_moves(move, made)
    by_member = new.made if study.games.has_teams else None
    return study, replace(study.columns(np.arange(1)), numbers=new.numbers, made=by_member)


def _worth_of_newness(study: Study, name: str, of_newness: Study, column: Columns) -> pd.DataFrame:
    """One row for all of a group's moves: what it is worth that the choice is new."""
    usage = choices.usage(study.games, of_newness.games.made, study.choosers(name).sum())
    each = study.columns(np.flatnonzero(study.games.moves["group"] == name))
    shared = [] if variation.games_that_differ(study.games, each).any() else [0]
    row = of_newness.estimate(Alone(column), shared=shared)
    return of_newness.games.moves.join([row, usage]).assign(group=name, level="new")
