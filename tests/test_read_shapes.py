"""Random games, written in each shape that a `Layout` can state, come back as they were."""

import os
import random
import re
from functools import partial
from typing import NamedTuple

import pandas as pd
import pytest
from helpers import ROOT, run
from readers import by_command, command_after, played
from scipy.stats import rankdata

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("SKILLBIAS_SEEDS", "1")))
PEOPLE = ["Ada", "@bo", "Cy Young", "Di, Jr", "Éd", "007", "NA", "雪"]
DECKS = ["Foxes", "Hares", "Moles & Co", "=Owls"]
# Headers that mean nothing, and some that would mislead a guess.
WORDS = ["zig", "Quux", "w/l", "Nr.", "Été", "my col", "A", "B", "x_1", "x_2", "HG", "AG", "名"]
WORDS += ["Score", "Winner", "Name", "Rank", "Player 1", "Player 2", "White", "Opponent", "id"]
WORDS += ["Points", "Result", "Position", "Home", "Away", "P3", "Loser", "Black"]


class Seat(NamedTuple):
    name: str
    side: int
    points: int
    deck: str


def random_games(rng, sides, size=1, people=PEOPLE, only_winner=False):
    """A dozen games between sides of one size."""
    games = []
    for _ in range(12):
        points = rng.sample(range(2, 40), sides)
        if only_winner:
            points = [int(own == max(points)) for own in points]
        names = rng.sample(people, sides * size)
        games.append(
            [Seat(n, i // size, points[i // size], rng.choice(DECKS)) for i, n in enumerate(names)]
        )
    return games


def expected(games):
    """In the form of `played`."""
    return [
        sorted(
            (seat.name, min(s.name for s in game if s.side == seat.side), place, (seat.deck,))
            for seat, place in zip(game, rankdata([seat.points for seat in game]), strict=True)
        )
        for game in games
    ]


def result(kind, seat, game):
    place = 1 + len({other.points for other in game if other.points > seat.points})
    return {"score": seat.points, "rank": place, "won": "yes" if place == 1 else "no"}[kind]


# Each shape returns the games, their rows, and the flags. In the flags, {name} is that column's
# header. The rows are dicts under those names.


def a_row_a_player(rng, kind, size=1):
    games = random_games(rng, rng.randint(2, 4), size, only_winner=kind == "won")
    rows = [
        {"g": n, "p": s.name, "r": result(kind, s, game), "d": s.deck}
        | ({"t": "abcd"[s.side]} if size > 1 else {})
        for n, game in enumerate(games, 1)
        for s in game
    ]
    flags = f"--game {{g}} --player {{p}} --{kind} {{r}} --moves {{d}}"
    return games, rows, flags + " --team {t}" * (size > 1)


def seated(game, **cells):
    """A game's row, with columns p0, p1, ... for its players, d0, d1, ... and each of `cells`."""
    cells |= {"p": lambda seat: seat.name, "d": lambda seat: seat.deck}
    return {f"{k}{n}": cell(seat) for k, cell in cells.items() for n, seat in enumerate(game)}


def each(letter, seats, between=" "):
    return between.join(f"{{{letter}{n}}}" for n in seats)


def seat_flags(game):
    seats = range(len(game))
    return f"--player {each('p', seats)} --moves deck={each('d', seats, ',')}"


def a_row_a_game(rng, kind, teams=None):
    games = random_games(rng, rng.randint(2, 3), 2 if teams else 1, only_winner=kind == "won")
    seats = range(len(games[0]))
    team = {"t": lambda seat: "abc"[seat.side]} if teams == "columns" else {}
    rows = [seated(game, r=partial(result, kind, game=game), **team) for game in games]
    labels = " ".join(["red", "blue", "green"][seat.side] for seat in games[0])
    team = {None: "", "columns": f"--team {each('t', seats)}", "labels": f"--team {labels}"}[teams]
    return games, rows, f"{seat_flags(games[0])} --{kind} {each('r', seats)} {team}"


def empty_seats(rng):
    games = [game[: rng.randint(2, 4)] for game in random_games(rng, 4)] + random_games(rng, 4)
    rows = [seated(game, r=lambda seat: seat.points) for game in games]
    return games, rows, f"{seat_flags(games[-1])} --score {each('r', range(4))}"


def the_winner_in_a_column(rng, form):
    games = random_games(rng, 2 if form == "scoreline" else rng.randint(2, 4), only_winner=True)
    rows = []
    for game in games:
        winner = max(game, key=lambda seat: seat.points)
        cell = {"name": winner.name, "seat": winner.side + 1}
        rows.append(seated(game) | {"w": cell.get(form, f"{game[0].points}-{game[1].points}")})
    return games, rows, f"{seat_flags(games[0])} --won {{w}}"


def winners_and_losers(rng, size):
    games = random_games(rng, 2, size, only_winner=True)
    games = [sorted(game, key=lambda seat: -seat.points) for game in games]
    games[3] = [seat._replace(points=0) for seat in games[3]]
    rows = [seated(game) | {"x": "no" if game[0].points else "yes"} for game in games]
    sides = f"--winners {each('p', range(size))} --losers {each('p', range(size, 2 * size))}"
    return games, rows, f"{sides} --draw {{x}} --moves deck={each('d', range(2 * size), ',')}"


def names_in_no_column(rng):
    games = [sorted(game) for game in random_games(rng, 3, people=["Ada", "Bo", "Cy"])]
    rows = [seated(game, r=lambda seat: seat.points) for game in games]
    rows = [{name: cell for name, cell in row.items() if name[0] != "p"} for row in rows]
    flags = "--names Ada Bo Cy --score {r0} {r1} {r2} --moves deck={d0},{d1},{d2}"
    return games, rows, flags


def naming_the_opponent(rng, from_both_sides):
    games = random_games(rng, 2, people=PEOPLE[:3], only_winner=True)
    games = [sorted(game) for game in games]
    views = [view for game in games for view in [game, game[::-1]][: 1 + from_both_sides]]
    rows = [seated(game) | {"w": "W" if game[0].points else "L"} for game in views]
    return games, rows, "--player {p0} --opponent {p1} --won {w} --moves deck={d0},{d1}"


SHAPES = [
    *(partial(a_row_a_player, kind=kind) for kind in ("score", "rank", "won")),
    partial(a_row_a_player, kind="rank", size=2),
    *(partial(a_row_a_game, kind=kind) for kind in ("score", "rank", "won")),
    *(partial(a_row_a_game, kind="score", teams=teams) for teams in ("columns", "labels")),
    partial(empty_seats),
    *(partial(the_winner_in_a_column, form=form) for form in ("name", "seat", "scoreline")),
    *(partial(winners_and_losers, size=size) for size in (1, 2)),
    partial(names_in_no_column),
    *(partial(naming_the_opponent, from_both_sides=both) for both in (False, True)),
]


def label(shape):
    return "-".join([shape.func.__name__, *map(str, shape.keywords.values())])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shape", SHAPES, ids=label)
def test_games_come_back_by_flags_by_the_printed_flags_and_from_the_tidy_table(
    shape, seed, tmp_path, capsys
):
    rng = random.Random(f"{label(shape)} {seed}")
    games, rows, flags = shape(rng)
    table = pd.DataFrame(rows, dtype=object)
    table = table[rng.sample(list(table), table.shape[1])]
    has_header = (seed + SHAPES.index(shape)) % 3 > 0
    headers = rng.sample(WORDS, table.shape[1]) if has_header else range(1, table.shape[1] + 1)
    named = dict(zip(table, headers, strict=True))
    words = [word.format_map(named) for word in flags.split()] + ["--no-header"] * (not has_header)
    file, tidy = tmp_path / "games.csv", tmp_path / "tidy.csv"
    table.to_csv(file, index=False, header=has_header and headers)

    assert played(by_command("read", file, *words)) == expected(games)

    code, out, _ = run(capsys, "read", file, *words, "--out", tidy)
    assert code == 0 and out.startswith("Read as: ")
    assert played(by_command(*command_after("the same way:", out))) == expected(games)
    again = command_after("To read that:", out)
    assert again[:-1] == ["read", str(tidy), "--moves"]
    assert played(by_command(*again)) == expected(games)


EXAMPLES = (ROOT / "docs/input.md").read_text(encoding="utf-8").split("```")[1].strip()


@pytest.mark.parametrize("example", EXAMPLES.split("\n\n"))
def test_the_shapes_in_the_manual(example, tmp_path, monkeypatch):
    lines = example.splitlines()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.csv").write_text("\n".join(",".join(n[:32].split()) for n in lines))
    games = by_command(*lines[-1][32:].split()[1:])
    assert not any("Set aside" in note for note in games.notes)
    assert set(games.rows["player"]) == set(re.findall("Ada|Bo|Cy|Di", example))
