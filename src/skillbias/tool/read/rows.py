"""Which rows count: those that are someone's, are asked for, and come once in all the files."""

from collections import Counter, defaultdict
from collections.abc import Set
from typing import NamedTuple

import pandas as pd

from skillbias.assembly import games_with_repeats
from skillbias.errors import InputError, Refusal, find
from skillbias.support.words import PLAIN, count, some
from skillbias.tool.cells import conditions
from skillbias.tool.cells.errors import bad_cell
from skillbias.tool.cells.names import TOTALS, as_names, as_text, distinct, folded, is_among
from skillbias.tool.read.layout import GAME, PLAYER, SIDE, Layout
from skillbias.tool.read.people import UNNAMED
from skillbias.tool.read.sheet import FILE, Request, Sheet

MOST = 0.75  # of the games that two exports share, at least so many are unchanged
NEAREST = 30  # files with which one is compared


def identify(rows: Sheet, layout: Layout, merge: bool) -> Sheet:
    """With ids and names as text, and without the rows that are nobody's."""
    notes: list[str] = []
    codes, ids = distinct(rows.frame[GAME])
    if not pd.api.types.is_numeric_dtype(rows.frame[GAME]):
        ids = ids.map(lambda own: own if own.isascii() else own.translate(PLAIN))
    game = pd.Series(pd.Categorical(ids).take(codes), rows.frame.index)
    player = as_names(rows.frame[layout.player], "player", notes, merge, game.array.codes)
    rows = rows.noting(*notes, frame=rows.frame.assign(**{GAME: game, PLAYER: player}))
    # A player may be called Sum, but has no game called that, or without an id.
    totals = is_among(player, {"total", "totals"}) | is_among(game, TOTALS)
    totals |= is_among(player, TOTALS) & (game == "")
    if layout.order and pd.api.types.is_string_dtype(rows.frame[layout.order].dtype):
        totals |= is_among(rows.frame[layout.order], TOTALS)
    rows = rows.without_rows(totals, "of totals")
    nobody = rows.frame[PLAYER] == ""
    has_result = not layout.result or as_text(rows.frame[layout.result][nobody]).ne("").mean() > 0.5
    if nobody.mean() > 0.1:  # rows as full as the others are games too, under other headers
        filled = rows.frame.drop(columns=[GAME, PLAYER]).apply(as_text).ne("").sum(axis=1)
        has_result |= filled[nobody].mean() > 0.7 * filled[~nobody].mean()
    rows = rows.without_rows(nobody, "with no player", is_misfit=has_result)
    if rows.frame.empty:
        raise InputError("No rows are left: none has a player. Check --player.")
    no_id = rows.frame[GAME] == ""
    if no_id.mean() > 0.25:
        problem = "is no game id. Repeat it on each player's row. A formula needs its saved result."
        raise bad_cell(rows.frame[GAME].rename(layout.game), no_id, problem)
    return once_each(rows.without_rows(no_id, "with no game id", is_misfit=True), layout)


def select(rows: Sheet, request: Request) -> Sheet:
    """The games in which some row meets each condition."""
    for condition in request.where:
        frame = rows.frame
        if (parts := conditions.split(condition)) is None:
            raise InputError(f"Write the condition {condition!r} as COLUMN=VALUE, or with < or >.")
        columns = [name for name in frame if name == name.strip()]
        column = find(parts[0], columns if rows.has("game") in columns else [GAME, *columns])
        met = conditions.holds(frame[column], *parts[1:], request.date_order)
        keep = frame[GAME].isin(frame[GAME][met.to_numpy(dtype=bool, na_value=False)])
        if not keep.any():
            raise InputError(f"No game has {condition!r}. Loosen or leave out --where.")
        left_out = count(frame[GAME][~keep].nunique(), "game")
        rows = rows.without(~keep, f"Left out {left_out} without {repr(condition)[1:-1]}.")
    return rows


def drop_repeats(rows: Sheet) -> Sheet:
    frame = rows.frame
    if not games_with_repeats(*(frame[n].cat.codes.to_numpy(int) for n in (GAME, PLAYER))).size:
        return rows
    again = frame.duplicated([GAME, PLAYER], keep=False).to_numpy(copy=True)
    again[again] = frame[again].drop(columns=FILE, errors="ignore").apply(folded).duplicated()
    # Two strangers may well have the same cells, unless the rest of their game comes twice too.
    again &= frame[GAME].isin(frame[GAME][again & ~is_among(frame[PLAYER], UNNAMED)]).to_numpy()
    return rows.without_rows(again, "repeating another")


class Part(NamedTuple):
    """What one file has of a game."""

    seats: dict[str, int]  # each player, and a hash of their row
    date: str


Parts = dict[str, Part]  # by the game's id
Key = tuple[str, str]  # a file, and an id in it


def once_each(rows: Sheet, layout: Layout) -> Sheet:
    """Each game once, under an id of its own. Of two copies, that of the fuller file is kept."""
    frame = rows.frame
    if FILE not in frame:
        return rows
    if layout.game and frame.groupby(GAME, observed=True)[FILE].nunique().max() < 2:
        return rows
    files = _parts(frame, layout)
    same_as: dict[Key, Key] = {}  # for each part of a game, the one that is kept
    copies: set[tuple[str, str, str]] = set()  # a file, an id and a player
    differing = defaultdict(list)
    names = list(files)
    for n, file in enumerate(names):
        for other in names[max(n - NEAREST, 0) : n]:
            own, theirs = files[file], files[other]
            pairs = {game: game for game in own if game in theirs}
            pairs = pairs or ({} if layout.game else _aligned(own, theirs))
            for game in _same_games(own, theirs, pairs, some([file, other]), layout):
                same_as.setdefault((file, game), same_as.get(kept := (other, pairs[game]), kept))
                seats, others = own[game].seats, theirs[pairs[game]].seats
                is_whole = len(seats) == len(others) and seats.keys() & others
                again = [player for player in seats if is_whole or player in others]
                copies.update((file, game, player) for player in again)
                if any(seats[player] != others.get(player) for player in again):
                    differing[other].append(game)
    keys = list(zip(frame[FILE].tolist(), frame[GAME].tolist(), strict=True))
    is_copy = [(*key, name) in copies for key, name in zip(keys, frame[PLAYER], strict=True)]
    keys = [same_as.get(key, key) for key in keys]
    ids = [game for _, game in keys]
    if len(set(ids)) < len(set(keys)):
        number = {file: n for n, file in enumerate(frame[FILE].unique(), 1)}
        ids = [f"{number[file]}:{game}" for file, game in keys]
        rows = rows.noting("The files use the same ids for different games, which were kept apart.")
    for file, games in differing.items():
        note = f"Where two copies of a game differ, kept that of {file!r} (game {some(games)})."
        rows = rows.noting(note)
    why = f"Dropped {count(frame.index[is_copy].nunique(), 'repeated row')} that another file has."
    return rows.noting(frame=frame.assign(**{GAME: pd.Categorical(ids)})).without(is_copy, why)


def _parts(frame: pd.DataFrame, layout: Layout) -> dict[str, Parts]:
    """Each file's games, the fullest file first. Only the columns that all files fill count."""
    cells = frame.drop(columns=[FILE, GAME, SIDE], errors="ignore").apply(folded)
    has = cells.ne("").groupby(frame[FILE].to_numpy()).any()
    hashes = pd.util.hash_pandas_object(cells.loc[:, has.all()], index=False)
    dates = as_text(frame[layout.order]) if layout.order else [""] * len(frame)
    files: dict[str, Parts] = defaultdict(dict)
    columns = (frame[name].tolist() for name in (FILE, GAME, PLAYER))
    for file, game, player, row, date in zip(*columns, hashes.tolist(), dates, strict=True):
        files[file].setdefault(game, Part({}, date)).seats[player] = row
    width = has.sum(axis=1)
    return dict(sorted(files.items(), key=lambda file: (width[file[0]], len(file[1])))[::-1])


def _aligned(own: Parts, theirs: Parts) -> dict[str, str]:
    """Without ids, two exports overlap where one's run of games goes on in the other."""
    first, second = ([frozenset(p.seats.values()) for p in each.values()] for each in (own, theirs))
    place = {game: n for n, game in enumerate(second)}
    shifts = Counter(place[game] - n for n, game in enumerate(first) if game in place)
    ids, other_ids = list(own), list(theirs)
    # Where no game is like another of its own file, to be alike across files is no chance.
    is_varied = len(place) + len(set(first)) == len(first) + len(second) >= 12
    fewest = 1 if is_varied else 4
    for shift in [0, len(second) - len(first), *(shift for shift, _ in shifts.most_common(20))]:
        run = range(max(-shift, 0), min(len(first), len(second) - shift))
        same = [first[n] for n in run if first[n] == second[n + shift]]
        if len(same) > MOST * len(run) and (len(set(same)) >= fewest or len(same) > 20):
            return {ids[n]: other_ids[n + shift] for n in run}
    return {}


def _same_games(
    own: Parts, theirs: Parts, pairs: dict[str, str], files: str, layout: Layout
) -> list[str]:
    """Of the games that are paired by id or by place, those that are one game."""
    both = {game: (own[game], theirs[other]) for game, other in pairs.items()}
    meet = [game for game, (a, b) in both.items() if a.seats.keys() & b.seats]
    fit = [game for game, (a, b) in both.items() if a.date == b.date or not (a.date and b.date)]
    if not meet:  # a game may run on from one file into the next, or each file hold some seats
        is_cut = len(both) == 1 < min(len(own), len(theirs))
        has_lone = any(len(part.seats) == 1 for pair in both.values() for part in pair)
        return fit if (is_cut or has_lone) and len(fit) > MOST * len(both) else []
    within = [g for g, (a, b) in both.items() if _is_within(a.seats.items(), b.seats.items())]
    if len(within) > MOST * len(meet) and len(meet) >= len(both) / 2:
        return list(dict.fromkeys(meet + fit))
    alike = [g for g in fit if _is_within(both[g][0].seats.keys(), both[g][1].seats.keys())]
    if all(a.date and b.date for a, b in both.values()):  # the same id, day and players
        return alike
    if within and len(alike) > len(both) / 2:
        raise Refusal(
            f"{files} use the same ids for games between the same players, and only some have the "
            "same results. If one corrects the other, read only that. If not, add their dates.",
            game=f"{FILE},{layout.game}" if layout.game else None,
        )
    return []


def _is_within(first: Set, second: Set) -> bool:
    return first <= second or second <= first
