"""Where several columns could be the result: which to believe, and what to say of the others."""

import contextlib
from dataclasses import replace

import pandas as pd

from skillbias.errors import CHECK, InputError, SeriousNote
from skillbias.read.headers import key, words
from skillbias.read.layout import GAME, SCORE, Layout
from skillbias.read.scoring import scored
from skillbias.read.sheet import Sheet
from skillbias.support.words import count, fold

PLACES = {"rank", "ranking", "place", "placing", "placement", "position", "finish"}
Result = tuple[str, str]  # its kind, and its column


def settle(rows: Sheet, layout: Layout, found: list[Result]) -> tuple[Layout, list[str]]:
    """With the result to believe and the column of points, from those `found` in the headers."""
    taken = layout.kind, layout.result or ""
    places = _places(rows, layout, [taken, *found]) if set(found) - {taken} else {}
    scores = [name for kind, name in places if kind == "score"]
    notes: list[str] = []
    if layout.result and not rows.result and layout.kind not in layout.asked and places:
        taken = _likeliest(places, rows.frame[GAME], len(layout.seats) == 1)
        notes = [
            f"Took the result from {taken[1]!r}. It differs from {name!r} in {count(n, 'game')}. "
            f"To take that instead, add --{kind} {' '.join(map(repr, layout.headers(name)))}."
            for kind, name in places
            if (n := _differing(places, taken, (kind, name), rows.frame[GAME]))
        ]
    if taken[0] == "score":
        scores = [taken[1]]
        stated = [places[other] for other in places if other[0] != "score" and taken in places]
        is_reversed = any(
            (_lead(rows, places[taken]) * _lead(rows, s)).mean() < -0.3 for s in stated
        )
        if is_reversed or PLACES & set(words(taken[1])):
            advice = "If the lowest number wins, pass it as --rank (with make, RANK=)."
            problem = f"the column {taken[1]!r} looks upside down as a score."
            notes.append(SeriousNote(f"{CHECK}{problem} {advice}"))
    # Where the lowest wins, as in golf, what was given as a rank may be the game's own points.
    points = next(iter(scores), taken[1] if taken[0] == "rank" else None)
    return replace(layout, kind=taken[0], result=taken[1] or None, points=points), notes


def _places(rows: Sheet, layout: Layout, found: list[Result]) -> dict[Result, pd.Series]:
    """By each column that can be read as a result, every row's place in its game."""
    numbered, places = replace(rows, frame=rows.frame.reset_index(drop=True)), {}
    for kind, name in dict.fromkeys(found):
        with contextlib.suppress(InputError):
            frame = scored(numbered, replace(layout, kind=kind, result=name or None)).frame
            by_game = frame[SCORE].groupby(frame[GAME], observed=True)
            # A rank at which few games have anyone first is a place on some ladder.
            if frame[SCORE].count() and (kind != "rank" or (by_game.max() >= -1).mean() > 0.5):
                place = by_game.rank(method="min", ascending=False)
                places[kind, name] = place.reindex(numbered.frame.index)
    return places


def _likeliest(places: dict[Result, pd.Series], game: pd.Series, is_long: bool) -> Result:
    most = max(place.count() for place in places.values())
    first, *others = [result for result in places if places[result].count() > 0.9 * most]
    if key(first[1]) == "position" and others:  # which may as well be the seat
        first = (
            others[0] if _differing(places, first, others[0], game) > game.nunique() / 2 else first
        )
    # Of columns that agree, a `score` says the most.
    usual = [r for kind in ("score", "rank", "won") for r in places if r[0] == fold(r[1]) == kind]
    return next((r for r in usual if is_long and not _differing(places, first, r, game)), first)


def _differing(places: dict[Result, pd.Series], one: Result, other: Result, game: pd.Series) -> int:
    """In how many games two results differ. One that names only the winner is judged on that."""
    last = 2 if "won" in (one[0], other[0]) else None
    gap = places[one].clip(upper=last) - places[other].clip(upper=last)
    return game[gap.abs().to_numpy() > 0].nunique()


def _lead(rows: Sheet, place: pd.Series) -> pd.Series:
    """+1 for a row behind its game's mean place, and -1 for one ahead."""
    lead = place - place.groupby(rows.frame[GAME].array, observed=True).transform("mean")
    return (lead > 0) * 1 - (lead < 0)
