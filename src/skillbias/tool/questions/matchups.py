"""How does one choice fare against another, between equal players?

The method is one regression over pairs of sides, with a column for every two choices that met.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.errors import InputError, find
from skillbias.games import Games
from skillbias.support.words import some
from skillbias.tool.fit.columns import Columns
from skillbias.tool.fit.estimates import Joint
from skillbias.tool.fit.guesses import shrink_to_zero
from skillbias.tool.fit.joint import MOST_JOINT, JointFit
from skillbias.tool.questions import groups, request
from skillbias.tool.questions.request import Names
from skillbias.tool.questions.study import Study
from skillbias.tool.results.findings import OF_A_MATCHUP, findings
from skillbias.tool.results.result import Kind, Result

MOST_PAIRS = 5_000_000  # of opposing sides: each is an equation here
COLUMNS = ["move", "against", "games", "naive", "value", "se", "low", "high"]
COLUMNS += ["expected", "shrunk", "verdict", "note", "finding", "codes", "remark"]


def matchup_values(
    games: Games,
    column: str | None = None,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    outcome: str = "win",
    by: str | None = None,
    version: str | None = None,
) -> pd.DataFrame:
    """The chance that each choice beats each other, less a half, with skill removed.

    Parameters
    ----------
    games, controls, fixed_skill, min_games, outcome, version
        As for `move_values`.
    column : str, optional
        The move column, if there are several. Each side holds at most one of its moves.
    only : str or list of str, optional
        The choices to set against each other; one name is set against all.
    by : str, optional
        As for `values_by`: a chart for each `level`. With "lane", mid lane meets mid lane.

    Returns
    -------
    DataFrame
        A row for each `move` and `against` that met, in both directions. `expected` is the gap in
        their overall strengths, and the `verdict` (Benjamini-Hochberg at 5%) says whether `value`
        departs from that: `counters`, `countered` or `unclear`.

    Examples
    --------
    >>> sb.matchup_values(club, "faction").shape
    (20, 14)
    """
    version = request.version_for(games, by, version)
    study = Study(games, controls, fixed_skill, min_games, outcome, version)
    return matchups(study, column, only=only, by=by).table()


def matchups(
    study: Study, column: str | None = None, *, only: Names = None, by: str | None = None
) -> Result:
    # A matchup is between the two sides' choices, also where one of them owns the log.
    own = study.careers.moves
    if "title" in own:  # each has its own chart, though their moves may share names
        is_shared = own.duplicated(["group", "move"], keep=False)
        own = own.assign(move=own["move"].mask(is_shared, own["move"] + " in " + own["title"]))
    if study.log or "title" in own:
        study = study.with_moves(own, study.careers.made).in_its_version()
    games = study.games
    request.require_moves(games)
    free = [name for name in games.moves["group"].unique() if not study.allows_for(name)]
    moves = _moves_of(games, column or (free[0] if len(free) == 1 else None))
    asked = request.named_moves(games, only, moves)
    held: dict[object, Columns] = {"": study.columns(moves)}
    if by is not None:
        levels = request.levels_of(games, by)
        held = _at_each_level(study, moves, levels, by)
        study = groups.allowing_for(study, levels, by)
    charts = {level: _chart(study, columns, asked) for level, columns in held.items()}
    charts = {level: chart for level, chart in charts.items() if len(chart.subjects)}
    if not charts:
        raise InputError("These choices never met each other. Name others, or leave out --only.")
    table = study.estimate(*charts.values())

    table[["move", "against"]] = np.vstack([chart.sources for chart in charts.values()])
    sizes = [len(chart.subjects) for chart in charts.values()]
    table["level"] = pd.Categorical.from_codes(np.repeat(range(len(charts)), sizes), list(charts))
    expected = pd.Series(np.concatenate([chart.null for chart in charts.values()]))
    table["expected"] = expected.where(table["games"] >= study.min_games)
    whole = study.outcome.whole_win
    surprise = shrink_to_zero((table["value"] - table["expected"]) / whole, table["se"] / whole)
    table["shrunk"] = study.outcome.clip(table["expected"] + surprise * whole)
    both = _both_directions(table)
    both["verdict"] = verdicts.direction(both, "counters", "countered", both["expected"])
    both["finding"] = findings(both, both["clear"], whole, both["expected"]).replace(OF_A_MATCHUP)
    names = games.moves["move"].to_numpy()
    both = both.assign(move=names[both["move"]], against=names[both["against"]])
    both["level"] = both["level"].astype(object)
    titles = dict(zip(own["move"], own.get("title", ()), strict=False))
    rows = both[COLUMNS if by is None else [*COLUMNS, "level"]]
    return study.result(Kind.MATCHUPS, rows, by=by or "", facts={"titles": titles})


def by_strength(table: pd.DataFrame) -> list[str]:
    """The choices in a table of matchups, the strongest overall first."""
    known = table.dropna(subset="expected")
    names = pd.Index(known["move"].unique())
    # Each `expected` is a difference of two strengths, so least squares gives them back exactly.
    differences = (
        pd.get_dummies(known["move"])[names] * 1.0 - pd.get_dummies(known["against"])[names]
    )
    strength = np.linalg.lstsq(differences, known["expected"], rcond=None)[0]
    return list(names[np.argsort(-strength)])


def _moves_of(games: Games, column: str | None) -> np.ndarray:
    names = games.moves["group"].unique()
    if column is None and len(names) > 1:
        raise InputError(
            f"A matchup chart is for one move column. Name one of {some(names)}, with --column."
        )
    column = find(column or names[0], names, "move column")
    moves = np.flatnonzero(games.moves["group"] == column)
    if len(moves) < 2:
        raise InputError(f"A matchup needs two choices, and {column!r} has one. Use its value.")
    if (games.size - 1).sum() / 2 > MOST_PAIRS:
        raise InputError(
            f"Matchups have a limit of {MOST_PAIRS:,} pairs of opponents. Keep fewer with --where."
        )
    return moves


def _at_each_level(
    study: Study, moves: np.ndarray, levels: request.Levels, by: str
) -> dict[object, Columns]:
    """The choices made at each level at which a side holds just one, such as each lane."""
    if levels.of_chooser and not study.games.has_teams:
        raise InputError(
            f"{by!r} differs between opponents, and a matchup is between sides at the same level. "
            "Ask for values by it, or pass it as --control."
        )
    columns, number = groups.split(study, levels, moves)
    held = {name: columns[number[:, step]] for step, name in enumerate(levels.names)}
    single = {name: part for name, part in held.items() if part.numbers.sum(axis=1).max() <= 1}
    return single or held  # with none, the chart says what is wrong


def _chart(study: Study, held: Columns, asked: np.ndarray) -> Joint:
    """A row for each two choices that met, to be tested against their overall strengths."""
    moves = held.sources[:, 0]
    group = study.games.moves["group"][moves[0]]
    met = _meetings(study.games, held.numbers, group)
    cells = met[["move", "against"]].drop_duplicates().sort_values(["move", "against"])
    is_asked = np.isin(moves[cells], asked).sum(axis=1) >= min(len(asked), 2)
    if not is_asked.any():
        return Joint(held, np.arange(0))
    if is_asked.sum() > MOST_JOINT:
        raise InputError(
            f"There are {is_asked.sum():,} different matchups, and the limit is {MOST_JOINT:,}. "
            "Name the choices that interest you with --only, or keep fewer games with --where."
        )
    if len(cells) > MOST_JOINT:
        cells = cells[is_asked]
        is_asked = is_asked[is_asked]

    fits = study.fits([group], over_pairs=True)
    gaps = sparse.csc_array(fits.within.equations.differences @ held.numbers)
    overall = Columns(gaps, held.run_length, held.sources, over_pairs=True)
    first, second = (np.eye(len(moves))[:, cells[end][is_asked]] for end in ("move", "against"))
    expected = JointFit(fits.naive, overall).values(first - second)
    if not np.isnan(expected).all():  # or else the slow fit, with skills, could tell nothing either
        expected = JointFit(fits.within, overall).values(first - second)
    columns = _cell_columns(met, cells, overall)
    return Joint(columns, np.flatnonzero(is_asked), null=expected, covers=group)


def _meetings(games: Games, held: sparse.csc_array, group: str) -> pd.DataFrame:
    """The pairs of sides that chose differently. `sign` is +1 if the first side has `move`."""
    several = np.flatnonzero(held.sum(axis=1) > 1)
    if several.size:
        raise InputError(
            f"A matchup needs one choice for each side, but in game "
            f"{games.rows['game'].iloc[games.first_row[several[0]]]} a side holds several moves of "
            f"{group!r}. Use a column such as the deck, or with teams name the role with --by."
        )
    choice = held @ np.arange(1, held.shape[1] + 1) - 1  # -1 for a side that chose nothing
    first, second, _ = games.pairs
    a = choice[first]
    b = choice[second]
    met = pd.DataFrame({"move": np.minimum(a, b), "against": np.maximum(a, b)})
    return met.assign(sign=np.sign(b - a))[(met["move"] >= 0) & (a != b)]


def _cell_columns(met: pd.DataFrame, cells: pd.DataFrame, overall: Columns) -> Columns:
    """A column for each cell. Pairs in no cell keep the overall strengths of their choices."""
    cell = pd.MultiIndex.from_frame(cells).get_indexer(pd.MultiIndex.from_frame(met[cells.columns]))
    inside = met[cell >= 0]
    pairs = overall.numbers.shape[0]
    own = sparse.csc_array((inside["sign"], (inside.index, cell[cell >= 0])), (pairs, len(cells)))
    rest = sparse.csc_array(sparse.diags_array(1.0 - abs(own).sum(axis=1)) @ overall.numbers)
    used = np.flatnonzero(abs(rest).sum(axis=0))
    return Columns(
        numbers=sparse.hstack([own, rest[:, used]], format="csc"),
        run_length=np.append(overall.run_length[cells].max(axis=1), overall.run_length[used]),
        sources=np.vstack([overall.sources[:, 0][cells], overall.sources[used]]),
        over_pairs=True,
    )


def _both_directions(table: pd.DataFrame) -> pd.DataFrame:
    signed = ["naive", "value", "low", "high", "expected", "shrunk"]
    mirror = table.assign(**{name: -table[name] for name in signed})
    swaps = {"move": "against", "against": "move", "low": "high", "high": "low"}
    both = pd.concat([table, mirror.rename(columns=swaps)])
    return both.sort_values(["level", "move", "against"], ignore_index=True)
