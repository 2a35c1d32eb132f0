"""Timed moves: how fast, and how accurate.

python benchmarks/timing.py [CASE ...]
"""

import resource
import sys
import warnings

import numpy as np
import pandas as pd
import real
from scipy.special import expit
from scorecard import Scorecard
from speed import best

import skillbias as sb
from skillbias import simulate
from skillbias.notebook import has_download
from skillbias.questions.study import Study
from skillbias.questions.timing import timed
from skillbias.read.events import read_events
from skillbias.simulate.leagues import BIG_LATE

WORTH = {"Kill": 1, "Tower": 2, "Dragon": 1, "Herald": 1, "Baron": 3, "Inhib": 3}


def race(games=400, sides=(2,), members=1, *, keen=0.6, bonus=0.0, skill=1.0, seed=0):
    """Sides gather gold for ten turns, and the most wins. In turn 6 or 7 a side may build a
    statue: the more often, the further it leads. That adds `bonus` to its final score."""
    rng, rows, events = np.random.default_rng(seed), [], []
    talent = rng.normal(0, skill, 20)
    for game in range(games):
        seats = rng.choice(20, (rng.choice(sides), members), replace=False)
        gold = rng.normal(5 + talent[seats].mean(axis=1, keepdims=True) / 3, 1, (len(seats), 10))
        turn = rng.integers(6, 8)
        held = gold[:, : turn - 1].sum(axis=1)
        built = keen * (held - held.mean()) + rng.logistic(size=len(seats)) > 0
        for side, players in enumerate(seats):
            score = gold[side].sum() + bonus * built[side]
            rows += [(game, f"P{player}", f"S{side}", score) for player in players]
            events += [(game, f"S{side}", n, "gold", x) for n, x in enumerate(gold[side], 1)]
            events += [(game, f"S{side}", turn, "statue", 1)] * int(built[side])
    return (
        pd.DataFrame(rows, columns=["game", "player", "side", "score"]),
        pd.DataFrame(events, columns=["game", "side", "time", "event", "amount"]),
    )


def habit_of_the_best(**options):
    """A `race` whose statue only the best players build, in turn 9 of a quarter of their games."""
    frame, events = race(6000, **options)
    strength = frame.groupby("player")["score"].transform("mean")
    made = frame[(strength.rank(pct=True) > 0.6) & (frame["game"] % 4 == 0)]
    statues = made[["game", "side"]].assign(time=9, event="statue", amount=1)
    return frame, pd.concat([events.query("event == 'gold'"), statues])


def with_placebo(events, keen, seed):
    """A worthless move, from minute 10 to 30 if the game lasts. `keen` > 0 favours the leader."""
    rng, end = np.random.default_rng(seed), events.groupby("game")["time"].max()
    when = pd.Series(rng.uniform(10, 30, len(end)), end.index)
    gain = events["event"].map(WORTH) * np.where(events["side"] == "blue", 1, -1)
    lead = gain.where(events["time"] < events["game"].map(when), 0).groupby(events["game"]).sum()
    side = np.where(rng.random(len(end)) < expit(keen * lead / lead.std()), "blue", "red")
    made = pd.DataFrame({"side": side, "time": when, "event": "Placebo"})[when < end]
    return pd.concat([events, made.reset_index()])


def speed(card):
    if not has_download("lol"):
        return card.note("speed", "skipped: run `make data` first")
    rows, events, seconds = real.league_of_legends().rows, real.timelines(), []
    for copies in 1, 10:  # each copy has games and players of its own
        seats, log = (
            pd.concat(t.assign(game=t["game"].astype(int) + 10_000 * n) for n in range(copies))
            for t in (rows, events)
        )
        seats["player"] = seats["player"].astype(str) + (seats["game"] // 10_000).map(" {}".format)
        games = sb.read_games(seats, team="side", order="time")
        history = read_events(log, games)
        seconds.append(best(lambda _, g=games, h=history: timed(Study(g, "side"), h)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 / 1024)
    card.check(f"{len(events):,} real events", f"{seconds[0]:.2f} s", "10 s", seconds[0] < 10)
    times = seconds[1] / seconds[0]
    measured = f"{seconds[1]:.1f} s, {times:.1f} times as long; {peak:.1f} GB with reading"
    card.check("ten times as many", measured, "12 times; 4 GB", times < 12 and peak < 4)


def placebos(card):
    if not has_download("lol"):
        return card.note("placebos", "skipped: run `make data` first")
    games, events = real.league_of_legends(), real.timelines()
    for what, keen, recorded, runs in [
        ("the leader", 1, [*WORTH], 400),
        ("the side that trails", -1, [*WORTH], 400),
        ("the leader, with only towers recorded", 1, ["Tower"], 50),
    ]:
        logs = (with_placebo(events, keen, seed) for seed in range(runs))
        logs = (log[log["event"].isin([*recorded, "Placebo"])] for log in logs)
        table = pd.concat(sb.timed_values(games, log, "side", only="Placebo") for log in logs)
        coverage, measured = _grade(table)
        if len(recorded) == 1:
            card.note(f"{runs} placebos of {what}", measured)
        else:
            met = abs(table["value"].mean()) < 0.005 and 0.92 <= coverage <= 0.97
            card.check(f"{runs} placebos of {what}", measured, "0.5; 92% to 97%", met)


def league(card):
    played = simulate.league()
    table = sb.timed_values(played.games, played.records.events()).merge(played.truth)
    is_late = table["move"].isin(BIG_LATE)
    late, cards = table[is_late], table[~is_late]
    measured = ", ".join(f"{100 * value:+.1f}" for value in late["value"])
    card.check("league: the four late wonders", measured, "2", (late["value"].abs() < 0.02).all())
    held = cards["first"].between(cards["low"], cards["high"])
    error = 100 * np.sqrt(np.mean((cards["value"] - cards["first"]) ** 2))
    measured = f"{held.sum()} of {len(held)} intervals hold the truth; error {error:.2f}"
    card.check("league: the other cards", measured, "90%", held.mean() >= 0.9)


def races(card):
    def statues(simulations, **reading):
        return pd.concat(
            sb.timed_values(sb.read_games(frame, **reading), events, only="statue")
            for frame, events in simulations
        )

    for what, sides, members in ("2 to 6 sides", (2, 3, 4, 5, 6), 1), ("teams of 3", (2, 3), 3):
        runs = (race(1000, sides, members, seed=seed) for seed in range(200))
        table = statues(runs, team="side")
        coverage, measured = _grade(table)
        met = abs(table["value"].mean()) < 0.005 and coverage >= 0.92
        card.check(f"200 races: {what}", measured, "0.5; 92%", met)
    for skill in 0.5, 1, 2:
        table = statues(habit_of_the_best(skill=skill, seed=seed) for seed in range(30))
        card.note(f"30 races: a habit of the best, skill's spread {skill}", _grade(table)[1])


def _grade(table):
    """Of many runs of a worthless move."""
    coverage = (table["low"] * table["high"] < 0).mean()
    means = 100 * table[["naive", "skill_removed", "value"]].mean()
    return coverage, "mean {:+.1f} / {:+.1f} / {:+.2f}; coverage {:.1%}".format(*means, coverage)


if __name__ == "__main__":
    warnings.simplefilter("ignore", sb.SkillBiasWarning)
    Scorecard().run([speed, placebos, league, races], sys.argv[1:])
