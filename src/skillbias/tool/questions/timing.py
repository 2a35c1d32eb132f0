"""What is a move worth between sides that stood equally well just before it?"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skillbias import verdicts
from skillbias.errors import InputError
from skillbias.games import Games
from skillbias.tool.fit import careers
from skillbias.tool.fit.standing import Timed, Timeline
from skillbias.tool.questions import request
from skillbias.tool.questions.allowances import LOPSIDED
from skillbias.tool.questions.request import Names
from skillbias.tool.questions.study import Study
from skillbias.tool.questions.versions import ALL
from skillbias.tool.read.events import Events, read_events
from skillbias.tool.read.formats.files import Source
from skillbias.tool.results.findings import findings
from skillbias.tool.results.notes import Note, as_columns
from skillbias.tool.results.result import Kind, Result

COLUMNS = ["move", "games", "naive", "skill_removed", "value", "se", "low", "high"]
COLUMNS += ["robustness", "verdict", "note", "finding", "codes", "remark"]
DOUBTS = ["of_makers", "of_results", "is_the_result", "tied", "with_ties"]
MOST_PAIRS = 1_000_000
MOST_EVENTS = 30_000_000
DECIDED = 0.9  # the share of who makes a move, from which the standing all but decides it
ALL_BUT_DECIDED = Note(
    "decided", "it nearly always goes to the side that is already ahead", withholds=True
)
NEVER_FIRST = Note("missing", "cannot be estimated: no side ever made it before an opponent did")
IS_THE_RESULT = Note("result", "making it is all but the same as the result", withholds=True)
ALWAYS_TIED = Note(
    "tied", "other events always share its time; finer times would settle it", withholds=True
)
TIED = (
    "it is {:+.1f} if what happened at the same time is counted, so its range covers both; "
    "finer times would settle it"
)
TRUST = [  # by how strong a lead that was not recorded would have to be, beside the standing
    Note("doubt", "doubt its size: even a modest lead that was not recorded could explain it"),
    Note("likely", "probably real: only a large lead that was not recorded could explain it away"),
    Note(
        "trust",
        "trust it: to explain it away, an unrecorded lead must matter more than all that was "
        "recorded",
    ),
]
NO_STANDING = Note(
    "no_standing", "doubt its size: too little was recorded before it to tell who was already ahead"
)


def timed_values(
    games: Games,
    events: Source,
    controls: Names = None,
    *,
    only: Names = None,
    fixed_skill: bool = False,
    min_games: int = 10,
    date_order: str | None = None,
    version: str | None = None,
) -> pd.DataFrame:
    """The value of making each move first, with both skill and the standing before it removed.

    Parameters
    ----------
    games, controls, only, fixed_skill, min_games, version
        As for `move_values`. The games need no moves of their own.
    events : path or DataFrame
        With the columns game, side or player, time, event and perhaps amount. Every kind of event
        is both a move and a running total, and the leads in those totals are the standing.
    date_order : {"day-first", "month-first"}, optional
        For timestamps that cannot tell.

    Returns
    -------
    DataFrame
        For each `move`: `naive`, `skill_removed`, and the `value` given the standing too. That
        holds only for the standing that was recorded. `robustness` is the share, of both who makes
        the move and who wins, that an unrecorded lead must account for to explain the value away.

    Examples
    --------
    >>> league = simulate.league(3_000, 100)
    >>> table = sb.timed_values(league.games, league.records.events(), only="Hollywood")
    >>> table["skill_removed"].item() > 0.1, table["verdict"].item()
    (True, 'unclear')
    """
    study = Study(games, controls, fixed_skill, min_games, version=version)
    return timed_from(study, events, only, date_order).table()


def timed_from(
    study: Study, events: Source, only: Names = None, date_order: str | None = None
) -> Result:
    return timed(study, read_events(events, study.games, date_order=date_order), only=only)


def timed(study: Study, events: Events, *, only: Names = None) -> Result:
    names = pd.DataFrame({"group": "event", "move": events.table["event"].cat.categories})
    kinds = request.named_moves(replace(study.games, moves=names), only)
    study, timeline = _games_with_events(study, events.table)
    races = sparse.hstack([sparse.csc_array(timeline.race(kind)[0][:, None]) for kind in kinds])

    made = careers.makers(study.games, races, over_pairs=True)
    study = study.with_moves(names.iloc[kinds].reset_index(drop=True), made)
    by_side = study.columns(np.arange(len(kinds)))
    columns = replace(by_side, numbers=races, made=None, over_pairs=True)
    parts = [Timed(columns[n : n + 1], timeline=timeline, kind=k) for n, k in enumerate(kinds)]
    table = study.estimate(*parts).assign(move=study.games.moves["move"])
    table = table.reindex(columns=table.columns.union([*COLUMNS, *DOUBTS]))
    notes = [Note("events", note) for note in events.notes]
    facts = {"standing": names["move"].tolist()}
    return study.result(Kind.EVENTS, _judged(table)[COLUMNS], notes, facts=facts)


def _games_with_events(study: Study, events: pd.DataFrame) -> tuple[Study, Timeline]:
    """A game without events has no standing, and would rate its players on another footing.
    So would one of another version."""
    games, version = study.games, study.version
    if version:
        events = events[version.holds[games.first_row[events["side"]]]]
    if events.empty:
        raise InputError("That version has no events. Name another, or all, with --version.")
    has_events = np.bincount(games.game_of_side[events["side"]], minlength=len(games)) > 0
    is_kept = has_events[games.game_of_side]
    opponents = games.size - 1
    if opponents[is_kept].sum() / 2 > MOST_PAIRS or opponents[events["side"]].sum() > MOST_EVENTS:
        raise InputError(
            f"Timed moves have a limit of {MOST_PAIRS:,} pairs of opponents, and of "
            f"{MOST_EVENTS:,} events, each counted once for every opponent. Keep fewer games "
            "with --where."
        )
    if not has_events.all():
        kept = study.recorded.subset(has_events)
        study = Study(kept, study.asked, study.fixed_skill, study.min_games, version=ALL)
        study.version = version and version._replace(holds=np.ones(len(kept.game), bool))
        events = events.assign(side=np.cumsum(is_kept)[events["side"]] - 1)
    # The standing has its own curve for a gap in skill.
    return study.without_terms(LOPSIDED), Timeline(study.games, events)


def _judged(table: pd.DataFrame) -> pd.DataFrame:
    has_value = table["value"].notna()
    was_fitted = table["skill_removed"].notna()
    reasons = {
        NEVER_FIRST: table["games"] == 0,
        IS_THE_RESULT: table["is_the_result"].eq(True),
        ALL_BUT_DECIDED: was_fitted & ((table["of_makers"] > DECIDED) | ~has_value),
        ALWAYS_TIED: table["tied"].eq(True) & table["with_ties"].isna(),
    }
    own = [next((note for note in reasons if reasons[note][row]), None) for row in table.index]
    table = table.assign(clear=verdicts.clear(table["p"].where([note is None for note in own])))
    notes = [
        [*row.notes * pd.notna(row.value), note] if note else [*row.notes, *_tie(row), *_trust(row)]
        for note, row in zip(own, table.itertuples(), strict=True)
    ]
    table = table.assign(**as_columns(notes, table.index))
    return table.assign(
        robustness=table["robustness"].where(has_value & ~reasons[IS_THE_RESULT]),
        verdict=verdicts.direction(table, "good", "bad"),
        finding=findings(table, table["clear"]),
    )


def _tie(row: Any) -> list[Note]:
    matters = abs(row.with_ties - row.value) > row.se
    return [Note("tie", TIED.format(100 * row.with_ties))] if matters else []


def _trust(row: Any) -> list[Note]:
    """The `robustness`, beside the shares that the recorded standing accounts for."""
    if not row.clear:
        return []
    recorded = np.sqrt(max(row.of_makers * row.of_results, 0))
    return [NO_STANDING if recorded < 0.01 else TRUST[min(int(2 * row.robustness / recorded), 2)]]
