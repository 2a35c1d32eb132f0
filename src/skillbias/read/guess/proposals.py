"""Readings that the cells of a table suggest, as keywords. None has been run or checked yet."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from skillbias.errors import InputError
from skillbias.read.cells import numbers, results
from skillbias.read.cells.names import BLANK, TOTALS, folded
from skillbias.read.guess import columns
from skillbias.read.guess.claims import MOST_COLUMNS, Claim, better, find_claims, trust
from skillbias.read.headers import RESULTS, containing, hints, spelt, words
from skillbias.read.layout import Layout, reshape
from skillbias.read.rows import identify
from skillbias.read.sheet import Request, Sheet, request_for
from skillbias.support.words import fold

Options = dict[str, Any]
Proposal = tuple[Options, bool]  # the keywords to add, and whether they leave nothing to doubt
LARGEST_GAME = 30  # players, on average


def proposals(sheet: Sheet, options: Options) -> Iterator[list[Proposal]]:
    """For each way of seating the players, the likeliest first, the results that go with it."""
    request = request_for(options)
    try:
        layout = columns.draft(sheet, request)
    except InputError:  # keywords that contradict each other
        return
    taken = [
        h for name in layout.moves for h in layout.headers(name) + containing(name, sheet.frame)
    ]
    table = sheet.frame.drop(columns=taken, errors="ignore").iloc[:, :MOST_COLUMNS]
    cells = table.apply(folded).reset_index(drop=True)
    has_result = False
    for seating in _seatings(cells.mask(cells.isin(BLANK), ""), layout, request):
        with contextlib.suppress(InputError):
            found = _results(sheet, cells, options | seating)
            has_result = has_result or bool(found)
            yield [(seating | result, is_sure) for result, is_sure in found]
    if not has_result:
        for seats in name_columns(table)[:1]:
            yield _by_order(seats)


def _seatings(cells: pd.DataFrame, layout: Layout, request: Request) -> Iterator[Options]:
    """Who plays in which game."""
    if len(layout.seats) > 1:
        yield {}
    if len(request.player) > 1 or request.names or request.winners or request.opponent:
        return
    pools = [] if request.game else name_columns(cells)
    named = [seats for seats in pools if hints(seats[0]) & {"player", "team"}]
    for seats in named or pools:
        pairs = [sorted(zip(cells[a], cells[b], strict=True)) for a, b in (seats[:2], seats[1::-1])]
        if len(seats) == 2 and pairs[0] == pairs[1]:  # both players list each game
            yield {"player": seats[0], "opponent": seats[1]}
            continue
        yield {"player": seats}
        if len(seats) in (4, 6, 8, 10) and not request.team and not _are_places(seats):
            yield {"player": seats, "team": _halves(seats)}
    found = [] if pools and not layout.game else _games_and_players(cells, layout, request)
    for game, player, ids in found:
        seating = {"game": game, "player": player, "team": _winning_team(cells, ids, player)}
        yield {
            role: name
            for role, name in seating.items()
            if name not in (None, getattr(layout, role))
        }
    if not pools and not found and not layout.player:
        people = [name for name in cells if not hints(name) and fold(name) not in TOTALS]
        people = [name for name in people if not name.isdigit()]
        marks = [name for name in people if results.are_marks(cells[name]) and "" in {*cells[name]}]
        for kind, each in ("score", numbers.largest_alike(cells[people])), ("won", marks):
            if len(each) > 1:
                yield {"names": each, kind: each}
                return
        yield {"opponent": "none"}


def name_columns(table: pd.DataFrame) -> list[list[str]]:
    """Each set of columns that draw on the same names, and never have one twice in a row."""
    cells = table.iloc[:, :MOST_COLUMNS].apply(folded)
    cells = cells.mask(cells.isin(BLANK))
    names = {h: cells[h].dropna() for h in cells if _holds_names(cells[h].dropna())}
    pools: list[list[str]] = []
    for header, own in names.items():
        for pool in pools:
            known = {name for other in pool for name in names[other].unique()}
            twice = cells[pool].eq(cells[header], axis=0).any(axis=1).sum()
            if own.isin(known).mean() >= 0.3 and twice <= 0.02 * len(own):
                pool.append(header)
                break
        else:
            pools.append([header])
    return sorted((pool for pool in pools if len(pool) > 1), key=lambda pool: -len(pool))


def _holds_names(cells: pd.Series) -> bool:
    values = pd.Series(cells.unique()[:100], dtype=str)
    is_word = values.map(lambda cell: any(map(str.isalpha, cell)) and not results.as_rank(cell))
    return len(values) > 0 and is_word.mean() > 0.5 and not results.are_marks(values)


def _halves(seats: list[str]) -> list[str]:
    """Each seat's team: a word that half of the headers have, or else its half of the seats."""
    for labels in zip(*map(words, seats), strict=False):
        if [*Counter(labels).values()] == [len(seats) // 2] * 2:
            return [*labels]
    return ["side1"] * (len(seats) // 2) + ["side2"] * (len(seats) // 2)


def _are_places(headers: list[str]) -> bool:
    """Such as 1st, 2nd and 3rd."""
    places = [results.as_rank(fold(header).split()[0]) for header in headers]
    return places == [*range(1, len(headers) + 1)] and not headers[0].isdigit()


def _games_and_players(
    cells: pd.DataFrame, layout: Layout, request: Request
) -> list[tuple[str, str, np.ndarray]]:
    """Columns that gather the rows into small games, and others in which nobody is in one twice."""
    codes = {name: pd.factorize(cells[name])[0] for name in cells}
    players = [name for name in cells if 1 < codes[name].max() + 1 < 0.95 * len(cells)]
    players = [name for name in players if hints(name) == {"player"}] or players
    players = [layout.player] if layout.player in codes else players
    ids = {name: codes[name] for name in cells if not request.game or name == layout.game}
    blocks = [name for name in ids if 1 < _runs(ids[name]) < 0.6 * len(cells)]
    for first, second in combinations(blocks[:8], 2):  # such as the date and the table
        ids[f"{first},{second}"] = pd.factorize(ids[first] * len(cells) + ids[second])[0]
    found = {}
    for game, number in ids.items():
        sizes = np.bincount(number)
        if (sizes[number] > 1).mean() < 0.8 or sizes.mean() > LARGEST_GAME:
            continue
        is_scattered = _runs(number) > 1.2 * len(sizes) or sizes.mean() > LARGEST_GAME / 2
        is_needless = game not in cells and not spelt("game", game.split(","))
        for player in players:
            if len(pd.unique(number * len(cells) + codes[player])) >= 0.98 * len(cells):
                doubts = not _holds_names(cells[player]), is_scattered, is_needless
                plainness = game != layout.game, -len(sizes), game not in cells, not hints(game)
                if not all(doubts[:2]):
                    found[game, str(player)] = (*doubts, *plainness)
    best = sorted(found, key=found.__getitem__)
    return [(g, p, ids[g]) for g, p in best if found[g, p][:2] == found[best[0]][:2]][:6]


def _runs(codes: np.ndarray) -> int:
    return int(np.count_nonzero(np.diff(codes))) + 1


def _winning_team(cells: pd.DataFrame, game: np.ndarray, player: str) -> str | None:
    """A column of teams, if a column of the whole game always names one of them."""
    texts = [name for name in cells if name != player and _holds_names(cells[name])]
    shared = cells[texts].groupby(game).nunique().max() == 1
    for winner, team in product(shared.index[shared], shared.index[~shared]):
        if (cells[winner] == cells[team]).groupby(game).any().mean() > 0.8:
            return team
    return None


def _results(sheet: Sheet, cells: pd.DataFrame, options: Options) -> list[Proposal]:
    """What could say who won, given the seats."""
    request = request_for(options)
    sheet = columns.with_joined_ids(sheet, request.game)
    layout = columns.draft(sheet, request)
    if request.names and list(request.names) == list(request.score):
        own = cells[list(request.score)].apply(pd.to_numeric, errors="coerce")
        is_places = ((own.min(axis=1) == 1) & (own.max(axis=1) <= own.count(axis=1))).mean() > 0.9
        result = {"score": None, "rank": request.score} if is_places else {}
        return [(result, own.isna().any(axis=None))]
    if request.winners or any(getattr(request, kind) for kind in RESULTS):
        return [({}, True)]
    seats = layout.headers(layout.player) if len(layout.seats) > 1 else []
    if not {*layout.headers(layout.player), layout.game} <= {*sheet.frame, None}:
        return []
    # Beside a usual header that cannot be read, a column needs more than its own word.
    least = 2 if layout.result and not seats else 1
    groups = _seat_groups(cells.drop(columns=seats, errors="ignore"), layout)
    alone = {header: (header,) * len(each) for each in groups.values() for header in each}
    layout = replace(layout, columns={**alone, **layout.columns, **groups}, result=None)
    rows = identify(reshape(sheet, layout), layout, merge=True)
    claims = find_claims(rows, layout, columns.results(sheet, layout))
    if any(claim.is_named and not claim.is_running for claim in claims):
        return [({}, True)]

    def doubts(claim: Claim) -> tuple[float, ...]:
        """Of several scores the largest, which may be the total. Lone places may be seats."""
        size = (
            numbers.points(rows.frame[claim.name]).mean()
            if claim.kind == "score" and not seats
            else 0
        )
        is_lone = claim.kind != "score" and not layout.is_shared(claim.name)
        return (
            -trust(claim, claims),
            claim.kind not in hints(claim.name),
            is_lone,
            claim.kind != "rank",
            -size,
        )

    found: list[Proposal] = []
    least = 1 if any(claim.is_named for claim in claims) else least
    for claim in sorted(claims, key=doubts):
        if trust(claim, claims) >= least and not better(claim, claims):
            is_sure = claim.is_explicit or (claim.kind == "won" and "won" in hints(claim.name))
            each = layout.headers(claim.name)
            found.append(
                (
                    {claim.kind: each if len(each) > 1 else each[0]},
                    is_sure and bool(seats or layout.game),
                )
            )
    return found


def _by_order(seats: list[str]) -> list[Proposal]:
    """With no column for it, the order of the names may be the result."""
    places = {"player": seats, "rank": seats}, _are_places(seats)
    if len(seats) % 2 or _are_places(seats):
        return [places]
    teams = _halves(seats)
    winners = [header for header, team in zip(seats, teams, strict=True) if team == teams[0]]
    losers = [header for header in seats if header not in winners]
    sides = {"player": None, "winners": winners, "losers": losers}, False
    is_paired = len(seats) == 2 or len({header[0] for header in seats}) == 2
    return [sides, places] if is_paired else [places, sides]


def _seat_groups(cells: pd.DataFrame, layout: Layout) -> dict[str, tuple[str, ...]]:
    """Evenly spaced columns, one for each side, that hold alike numbers or marks."""
    sides = [*dict.fromkeys(layout.sides or layout.seats)]
    labelled = {
        h for name, each in layout.columns.items() if all(each) for h in layout.headers(name)
    }
    free = cells.drop(columns=[*labelled], errors="ignore")
    marks = [name for name in free if results.are_marks(free[name])]
    ranges = numbers.usual_ranges(free.drop(columns=marks))
    groups: dict[str, tuple[str, ...]] = {}
    for headers, step in product((marks, [*ranges]), (1, 2, 3)) if len(sides) > 1 else ():
        for start in range(len(headers)):
            each = headers[start::step][: len(sides)]
            is_free = len(each) == len(sides) and not labelled & {*each}
            if is_free and (headers is marks or numbers.overlap([ranges[name] for name in each])):
                labelled |= {*each}
                by_seat = tuple(each[sides.index(side)] for side in layout.sides or layout.seats)
                groups[" and ".join(each)] = by_seat
    return groups
