"""How fast, beside the peers, in one run. Each case has a process of its own, for its memory.

python benchmarks/speed.py [CASE ...]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import real
from scipy import sparse
from scorecard import Scorecard

import skillbias as sb
from skillbias import ratings, simulate
from skillbias.assembly import assemble
from skillbias.games import listed, numbered_moves
from skillbias.notebook import data_folder, has_download
from skillbias.simulate.truth import seat_players
from skillbias.tool.questions import values
from skillbias.tool.questions.study import Study

COMMAND = [sys.executable, "-m", "skillbias"]


def site(games=30_000, players=3_000, seats=4, moves=88, each=0.2 * 88):
    """Players of uneven activity, each making `each` of the moves in a game, on average."""
    rng = np.random.default_rng(0)
    player = seat_players(rng, rng.lognormal(0, 1.3, players), games, seats).ravel()
    columns = [sparse.csc_array(rng.random((len(player), 1)) < each / moves) for _ in range(moves)]
    made = sparse.hstack(columns, format="csr", dtype=np.int8)
    score = rng.normal(size=players)[player] + made @ rng.normal(0, 0.05, moves)
    score += rng.gumbel(size=len(player))
    rows = pd.DataFrame({"game": np.arange(len(player)) // seats, "player": player, "score": score})
    return rows, numbered_moves(moves), made


def card_pool(games=130_465, players=19_159, cards=4_066, deck=24):
    """Duels in tournaments of 32 among neighbours, with decks from a very uneven pool of cards."""
    rng = np.random.default_rng(0)
    events, activity = games // 80, rng.lognormal(0, 1, players)
    entrants = np.empty((events, 32), int)
    for event, centre in enumerate(rng.integers(players, size=events)):
        near = (centre + np.arange(-400, 400)) % players
        entrants[event] = rng.choice(near, 32, False, activity[near] / activity[near].sum())
    # 1% of the cards are in an eighth of the decks, and the median card in a few.
    share = np.exp(
        -np.interp(np.arange(cards), [0, 40, 150, 600, 2000, cards], [0, 1, 3.5, 6.5, 8.5, 10])
    )
    chosen = rng.choice(cards, entrants.size * (deck + 4), p=share / share.sum())
    entry = np.arange(entrants.size)
    decks = sparse.csr_array((np.ones(len(chosen), bool), (entry.repeat(deck + 4), chosen)))
    seated = rng.permuted(np.repeat(entry.reshape(events, 1, 32), 5, axis=1), axis=2).ravel()
    player, made = entrants.ravel()[seated], decks[seated]
    score = rng.normal(size=players)[player] + made @ rng.normal(0, 0.05, made.shape[1])
    score += rng.gumbel(size=len(player))
    rows = pd.DataFrame({"game": np.arange(len(player)) // 2, "player": player, "score": score})
    return rows, numbered_moves(made.shape[1]), made


def best(work, repeats=3, prepare=lambda: None):
    """The shortest of a few runs, in seconds. `prepare` is not timed."""
    times = []
    for _ in range(repeats):
        given = prepare()
        start = time.perf_counter()
        work(given)
        times.append(time.perf_counter() - start)
    return min(times)


def child(*command, **options):
    """Run a command. Returns its seconds, its peak gigabytes, and what it printed."""
    # A child's peak counts its parent's size at the fork, so a small process stands between.
    meter = [sys.executable, str(Path(__file__).with_name("meter.py"))]
    done = subprocess.run([*meter, *command], capture_output=True, text=True, check=True, **options)
    *printed, measured = done.stdout.splitlines()
    return *json.loads(measured), "\n".join(printed), done.stderr


def base(card):
    import pyfixest
    import trueskill

    parts = site()
    games = assemble(*parts)
    frame = pd.DataFrame({"game": games.game, "player": games.player, "y": games.surplus / 4})
    made = games.made.toarray()

    def loop(_):
        for move in made.T:
            options = {"vcov": {"CRV1": "game"}, "fixef_rm": "none"}
            pyfixest.feols("y ~ x | game + player", frame.assign(x=move), **options)

    def fresh():
        return assemble(*parts)  # so that nothing is left over from the run before

    peer = best(loop, 2)  # the first run warms it up
    alone = best(lambda games: values.fit_moves(Study(games), np.arange(88)), 5, fresh)
    whole = best(sb.move_values, 5, fresh)
    card.note("pyfixest, once a move", f"{peer:.2f} s")
    card.check(
        "values and intervals alone",
        f"{alone:.2f} s, {peer / alone:.0f}x",
        "15x",
        peer / alone >= 15,
    )
    card.check(
        "the whole of move_values", f"{whole:.2f} s, {peer / whole:.1f}x", "10x", peer / whole >= 10
    )

    first, second, won = games.pairs
    world = trueskill.TrueSkill(tau=0, draw_probability=0)
    theirs = [world.create_rating() for _ in range(games.n_players)]

    def package(_):
        for a, b, y in zip(games.player[first], games.player[second], won, strict=True):
            a, b = (a, b) if y else (b, a)
            theirs[a], theirs[b] = trueskill.rate_1vs1(theirs[a], theirs[b], env=world)

    peer, ours = best(package, 1), best(lambda _: ratings.rate(games))
    gap = np.abs(ratings.rate(games)[0] - [rating.mu for rating in theirs]).max()
    card.note("the trueskill package", f"{peer:.1f} s")
    card.check("our TrueSkill", f"{ours:.2f} s, {peer / ours:.0f}x", "50x", peer / ours >= 50)
    card.check("largest gap between the ratings", f"{gap:.0e}", "1e-4", gap < 1e-4)


def fit(*sizes):
    """In a child process: print the seconds that `move_values` takes on a site of these sizes."""
    parts = site(*map(int, sizes))
    print(best(sb.move_values, 3 if len(sizes) < 3 else 1, lambda: assemble(*parts)))


def scale(card):
    small = float(child(sys.executable, __file__, "--fit", "30000", "3000")[2])
    _, memory, large, _ = child(sys.executable, __file__, "--fit", "300000", "30000")
    growth = float(large) / small
    measured = f"{float(large):.1f} s, {growth:.1f}x the time, {memory:.2f} GB"
    card.check(
        "ten times the games and players", measured, "15x, 1.5 GB", growth <= 15 and memory < 1.5
    )


def many_moves(card):
    _, memory, took, _ = child(
        sys.executable, __file__, "--fit", *["80000", "3000", "2", "3000", "20"]
    )
    measured, met = f"{float(took):.0f} s, {memory:.2f} GB", float(took) < 60 and memory < 2
    card.check("80,000 games, 3,000 moves", measured, "60 s, 2 GB", met)


def pool(card):
    rows, moves, made = card_pool()
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/games.parquet"
        rows.assign(cards=listed(made, moves["move"])).to_parquet(file)
        took = best(sb.move_values, 1, lambda: sb.read_games(file, moves="cards"))
        two = child(*COMMAND, "values", file, "--moves", "cards", "--only", "move 5", "move 900")[0]
    card.check("a pool of 4,066 cards", f"{took:.1f} s", "30 s", took < 30)
    card.note("two of them, with `--only`, reading included", f"{two:.1f} s")


def all_pairs():
    league = simulate.league()
    return lambda: sb.combo_values(league.games, only=list(league.records.cards["card"]))


# What each case prepares, untimed, and its bars in seconds and gigabytes.
LARGE = {
    "1,000 games of 200 players": (
        lambda: valuing(assemble(*site(1_000, 5_000, 200, 20, 4))),
        5,
        0.6,
    ),
    "5,000 games of 200 players": (
        lambda: valuing(assemble(*site(5_000, 5_000, 200, 20, 4))),
        60,
        8,
    ),
    "100,000 games of five a side, 300,000 players, 150 heroes": (
        lambda: valuing(simulate.teams(550_000, 100_000, heroes=150).games),
        60,
        3,
    ),
    "all 3,828 pairs of the league's cards": (all_pairs, 60, 2),
}


def valuing(games):
    return lambda: sb.move_values(games)


def large(card):
    for name, (_, seconds, gigabytes) in LARGE.items():
        _, memory, took, _ = child(sys.executable, __file__, "--large", name)
        met = float(took) < seconds and memory < gigabytes
        card.check(
            name, f"{float(took):.1f} s, {memory:.2f} GB", f"{seconds} s, {gigabytes} GB", met
        )
    if has_download("yomi"):
        took = best(sb.matchup_values, prepare=real.yomi)
        card.check("Yomi's matchups, after reading", f"{took:.2f} s", "3 s", took < 3)


def levels(card):
    """Each way to split, against a plain `move_values` of the same games."""
    rows, moves, made = site()
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(rows["game"] // 42, "D")
    rows = rows.assign(date=days, seat=rows.index % 2, cards=listed(made, moves["move"]))
    cases = {"the base case": (lambda: sb.read_games(rows, moves="cards"), ["year", "seat"])}
    if has_download("yomi"):
        cases["Yomi"] = real.yomi, ["year"]
    for name, (read, more) in cases.items():
        plain = best(sb.move_values, prepare=read)
        for by in ["skill", "practice", *more]:
            times = best(partial(sb.values_by, by=by), prepare=read) / plain
            card.check(f"{name}, by {by}", f"{times:.1f} times as long", "3", times < 3)


def report(card):
    if not has_download("lol/matchinfo.csv"):
        return card.note("the League of Legends report", "skipped: run `make data` first")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        took = best(partial(sb.write_report, path=path), prepare=real.league_of_legends)
        size = path.stat().st_size / 1e6
    measured, met = f"{took:.1f} s, {size:.2f} MB", took <= 10 and size < 2
    card.check("the League of Legends report", measured, "10 s, 2 MB", met)


def million(card):
    rows, moves, made = site(1_000_000, 100_000)
    starts = range(0, len(rows), 200_000)
    cards = [pd.Series(listed(made[n : n + 200_000], moves["move"]), dtype=str) for n in starts]
    rows = rows.assign(player="p" + rows["player"].astype(str), cards=pd.concat(cards).array)
    with tempfile.TemporaryDirectory() as folder:
        rows.to_parquet(f"{folder}/games.parquet")
        command = *COMMAND, "values", f"{folder}/games.parquet", "--moves", "cards"
        fixed, drifting = child(*command, "--fixed-skill")[:2], child(*command)[:2]
    for label, (took, memory) in {"fixed": fixed, "drifting": drifting}.items():
        measured, met = f"{took:.0f} s, {memory:.2f} GB", took < 120 and memory < 4
        card.check(f"1,000,000 games from Parquet, {label} skill", measured, "120 s, 4 GB", met)


def chess_report(card):
    with tempfile.TemporaryDirectory() as folder:
        chess = f"report data/chess.csv.gz --moves opening --out {folder}/chess.html"
        took, memory = np.min([child(*COMMAND, *chess.split())[:2] for _ in range(3)], axis=0)
    measured, met = f"{took:.1f} s, {memory:.2f} GB", took < 30 and memory < 1
    card.check("the chess report", measured, "30 s, 1 GB", met)


def commands(card):
    took = min(child(*COMMAND, "--help")[0] for _ in range(5))
    card.check("skillbias --help", f"{took:.2f} s", "0.3 s", took < 0.3)
    chess = "values data/chess.csv.gz --moves opening"
    took = child(*COMMAND, *chess.split())[0]
    card.check("the chess openings", f"{took:.1f} s", "15 s", took < 15)
    with tempfile.TemporaryDirectory() as folder:
        club = f"report data/simulated-club.csv --moves faction --out {folder}/club.html"
        took = min(child(*COMMAND, *club.split())[0] for _ in range(3))
    card.check("the example club's report", f"{took:.1f} s", "3 s", took < 3)


def journals(card):
    from skillbias.tta.journal import parse

    real = [
        p
        for p in sorted((data_folder() / "tta/journals").glob("*.csv"))
        if parse(p).edition == 2015
    ]
    if not real:
        return card.note("30,000 journals", "skipped: run `make data` first")
    with tempfile.TemporaryDirectory() as folder:
        for n in range(30_000):
            shutil.copyfile(real[n % len(real)], f"{folder}/{n}.csv")
        options = {"env": os.environ | {"SKILLBIAS_CACHE": f"{folder}/cache"}}
        took, memory, *_ = child(*COMMAND, "tta", "table", folder, **options)
        memory *= 1 + (os.cpu_count() or 1)  # at most: every worker as large as the largest process
        met = took < 180 and memory < 2
        card.check(
            "30,000 journals",
            f"{took:.0f} s, at most {memory:.2f} GB",
            "180 s, 2 GB",
            met,
        )
        card.note(
            "the same again, from the cache",
            f"{child(*COMMAND, 'tta', 'table', folder, **options)[0]:.1f} s",
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", sb.SkillBiasWarning)
    if sys.argv[1:2] == ["--fit"]:
        fit(*sys.argv[2:])
    elif sys.argv[1:2] == ["--large"]:
        print(best(lambda work: work(), 1, LARGE[sys.argv[2]][0]))
    else:
        cases = [base, scale, many_moves, pool, large, levels, report, chess_report]
        Scorecard().run([*cases, million, commands, journals], sys.argv[1:])
