"""What is each move worth? Three estimates side by side, with intervals, verdicts and notes."""

from functools import cache, partial

import numpy as np
import pandas as pd

from skillbias import ratings, verdicts
from skillbias.errors import InputError, find
from skillbias.games import Games
from skillbias.support.words import some
from skillbias.tool.fit import paper, preference
from skillbias.tool.fit.batches import side_by_side
from skillbias.tool.fit.outcomes import WIN
from skillbias.tool.questions import cautions, choices, precision, request
from skillbias.tool.questions.request import Names
from skillbias.tool.questions.study import Study
from skillbias.tool.results.findings import findings
from skillbias.tool.results.notes import Note, as_columns
from skillbias.tool.results.result import Kind, Result

PAPER = ["paper", "p_cond", "p_skill", "epsilon"]
NUMBERS = ["naive", *PAPER, "value", "se", "low", "high", "preference", "preference_se", "shrunk"]
COLUMNS = ["group", "move", "games", *NUMBERS, "verdict", "note", "switchers"]
COLUMNS += ["shrunk_low", "shrunk_high", "chance_best", "win_rate", "share"]
COLUMNS += ["finding", "to_settle", "codes", "remark"]
# A note with only a remedy is for those who look at every number. Other readers are spared it.
FEW_PLAYERS = Note(
    "few_players",
    "",
    "With so few regular players, what strong players like may be one person's taste, "
    "so verdicts say only good, bad or unclear.",
)


def move_values(
    games: Games,
    controls: Names = None,
    *,
    fixed_skill: bool = False,
    min_games: int = 10,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
    only: Names = None,
    against: str | None = None,
    quiet: bool = False,
    outcome: str = "win",
    version: str | None = None,
) -> pd.DataFrame:
    """What each move is worth once skill is removed, as a fraction of a win.

    Parameters
    ----------
    games : Games
        From `read_games` or a simulator.
    controls : str or list of str, optional
        More columns whose effect is removed along with skill; the seat's is unasked. Naming a move
        column fits its moves jointly. "none" allows for nothing unasked: the fit of regression.py.
    fixed_skill : bool
        Give each player one skill, even though the order of play is known.
    min_games : int
        A move on which sides differed in fewer games is listed without numbers.
    win_chances : {"auto", "table", "trueskill"}
        Where the paper's estimate, Eq. 18 of Yang (2018), gets its win chances.
    samples, seed : int, optional
        Sample the paper's Table 1 this many times, in place of summing it.
    only : str or list of str, optional
        Value just these moves.
    against : str, optional
        Value each move of this move's column relative to it.
    quiet : bool
        Raise no warnings. The table's `note` column is unchanged.
    outcome : {"win", "margin"}
        With "margin", values are in the game's own points, and each move gets a `handicap`.
    version : str, optional
        Where a column is named version or patch: the one to value, or "all". By default the
        latest, with the players' skills from all the games.

    Returns
    -------
    DataFrame
        A row for each move. `naive` is its win rate less a half, and `value` the same with skill
        removed, between `low` and `high` (95%). docs/interface.md explains every column.

    Examples
    --------
    >>> table = sb.move_values(club, controls="seat", quiet=True)
    >>> table.set_index("move")["verdict"][["Nomads", "Pirates"]].tolist()
    ['good', 'bad']
    """
    study = Study(games, controls, fixed_skill, min_games, outcome, version)
    result = analyse(study, only, against, win_chances=win_chances, samples=samples, seed=seed)
    return result.table(quiet)


def analyse(
    study: Study,
    only: Names = None,
    against: str | None = None,
    *,
    with_paper: bool = True,
    with_preference: bool = True,
    win_chances: str = "auto",
    samples: int | None = None,
    seed: int = 0,
) -> Result:
    """The work behind `move_values`. Eq. 18 needs ratings, which take long on many games."""
    games = study.games
    request.require_moves(games)
    if samples is not None and samples < 1:
        raise InputError("samples must be at least 1.")
    moves, reference = request.moves_against(games, only, against)
    by_margin = study.outcome is not WIN
    # Eq. 18 is for plain wins, among many players who each play alone.
    has_controls = len(study.asked) > study.is_plain
    with_paper = with_paper and reference is None
    with_paper = with_paper and not (by_margin or has_controls or games.has_teams or study.log)
    win_chances = find(win_chances, ratings.SOURCES, "win_chances option")

    # A preference is for a move over all others, among many players.
    with_preference = with_preference and reference is None and not study.log

    def about_choosers() -> pd.DataFrame:
        made = games.made_in(moves)
        could = games.moves["group"][moves].map(cache(lambda name: study.choosers(name).sum()))
        table = choices.usage(games, made, could.to_numpy())
        cautions.cannot_compare_players(study.recorded)  # which is remembered
        return table.join(preference.fit(games, made)) if with_preference else table

    # Neither needs the other, and each has stretches in which it leaves a core idle.
    fit = partial(fit_moves, study, moves, reference)
    choosers, table = side_by_side(about_choosers, fit, len(games.rows))
    table = table.join(choosers.set_axis(moves))
    known = table.index[table["value"].notna()].to_numpy()
    if with_preference:
        table.loc[table["value"].isna(), ["preference", "preference_se"]] = np.nan
    if with_paper:
        chances = ratings.win_chances(games, win_chances)
        by_paper = paper.fit(games, games.made_in(known), chances, samples=samples, seed=seed)
        table = table.join(by_paper.set_axis(known))
        # Eq. 18 knows nothing of seats or blanks, so it is withheld wherever they matter.
        table.loc[(table["naive"] - (table["p_cond"] - 0.5)).abs() > table["se"], PAPER] = np.nan
    table = table.join(choices.best_guesses(study, table, against_others=reference is None))
    table = table.reindex(columns=table.columns.union(COLUMNS))
    players = preference.effective_players(games)
    mixed = not cautions.cannot_compare_players(study.recorded)
    table["verdict"] = verdicts.judge(table, players, study.outcome.whole_win, mixed=mixed)

    table["finding"] = findings(table, table["clear"], study.outcome.whole_win)
    table["to_settle"] = precision.to_settle(study, table)
    of_paper, doubts = _about_the_paper(games, table, with_paper)
    table.update(as_columns([*map(list.__add__, table["notes"], of_paper)], table.index))
    doubts += cautions.about_the_games(study.recorded, study.fixed_skill)
    if players < verdicts.FEWEST_PLAYERS and not study.log:
        doubts.append(FEW_PLAYERS)
    if (stalled := table["converged"].eq(False)).any():
        words = f"The solver did not converge for {some(table['move'][stalled])}."
        doubts.append(Note("stalled", words))
    rows = table[[*COLUMNS, "handicap"] if by_margin else COLUMNS]
    return study.result(Kind.VALUES, rows, doubts, reference=against or "")


def fit_moves(study: Study, moves: np.ndarray, reference: int | None = None) -> pd.DataFrame:
    """Each move alone, or with its whole column if that is a control or has the `reference`."""
    asked = study.columns(moves) if reference is None else study.with_their_column(moves, reference)
    table = study.games.moves.iloc[moves].join(study.estimate(asked).set_axis(moves))
    return table.assign(switchers=study.switching(moves)["switchers"])


def _about_the_paper(
    games: Games, table: pd.DataFrame, applies: bool
) -> tuple[list[list[Note]], list[Note]]:
    """Where the assumptions of Eq. 18 fail: notes for each move, and on the whole."""
    notes: list[list[Note]] = [[] for _ in table.index]
    doubts = []
    if applies and paper.poorly_rated(games) > 0.25:
        doubts.append(
            f"Too few games a player for the paper's formula: {paper.poorly_rated(games):.0%} of "
            f"results are from players with under {paper.FEW_GAMES} games."
        )
    for reason, fails in paper.doubts(table).items():
        words = f"the paper's formula is unreliable here ({reason}), but value is not affected"
        for row in np.flatnonzero(fails):
            notes[row].append(Note("paper", "", words))
        if fails.any():
            moves = some(table["move"][fails], 3)
            doubts.append(f"The paper's formula is unreliable for {moves}: {reason}.")
    ending = "The corrected value does not use it."
    return notes, [Note("paper", "", f"{doubt} {ending}") for doubt in doubts]
