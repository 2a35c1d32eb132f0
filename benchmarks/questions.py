"""The accuracy of teams, matchups, combos, one move against another, and values by group."""

from functools import partial

import numpy as np
import pandas as pd
import real

import skillbias as sb
from skillbias import simulate
from skillbias.notebook import has_download
from skillbias.simulate.leagues import COMBO
from skillbias.simulate.trials import grade, trials

CARDS = [f"card {n}" for n in range(4)]
NOTHING = {"strength": 0, "counter": 0, "combo": 0, "patch": 0}


def team_trials(runs, **options):
    return grade(trials(partial(simulate.teams, **options), range(runs)))


def teams(card):
    for name, options in simulate.TEAM_POPULATIONS.items():
        got = team_trials(1000 if name == "club" else 100, **options)
        numbers = (100 * got[["naive_bias", "value_bias", "value_error", "coverage"]]).tolist()
        measured = "naive bias {:.2f}; bias {:.2f}; error {:.2f}; coverage {:.1f}%".format(*numbers)
        met = got["value_bias"] < 0.002 and 0.93 <= got["coverage"] <= 0.97
        card.check(f"teams: {name}", measured, "0.2; 93% to 97%", met)


def league_of_legends(card):
    if not has_download("lol/matchinfo.csv"):
        return card.note("League of Legends", "skipped: run `make data` first")
    row = sb.placebo_check(real.league_of_legends(), "side", placebos=300).iloc[0]
    measured = (
        f"naive {100 * row.naive:+.1f}; value {100 * row.value:+.2f}; coverage {row.coverage:.0%}"
    )
    card.check(
        "League of Legends: 300 placebos tied to skill", measured, "0.3", abs(row.value) < 0.003
    )


def matchups(seed, **options):
    duels = simulate.duels(seed=seed, **options)
    table = sb.matchup_values(duels.games, "character").merge(duels.matchups)
    table = table[table["move"] < table["against"]]
    return table.assign(move=table["move"] + table["against"], found=table["verdict"] != "unclear")


def combos(seed, **options):
    duels = simulate.duels(seed=seed, **options)
    table = sb.combo_values(duels.games, only=CARDS).merge(duels.combos)
    return table.assign(move=table["move"] + table["partner"], found=table["verdict"] != "unclear")


def against(seed, **options):
    """Without counters, one move against another is their matchup."""
    duels = simulate.duels(seed=seed, **options | {"counter": 0})
    table = sb.move_values(duels.games, against="character 0", quiet=True)
    table = table.merge(duels.matchups.query("against == 'character 0'"))
    return table.assign(found=table["verdict"] != "unclear")


def by_patch(seed, **options):
    """Cards 0 and 1 tend to come together, and so share their credit. These are the other two."""
    duels = simulate.duels(seed=seed, **options)
    table = sb.values_by(duels.games, "patch", only=CARDS[2:]).merge(duels.patches)
    return table.assign(move=table["move"] + table["level"].astype(str), found=table["differs"])


QUESTIONS = [matchups, combos, against, by_patch]


def graded(question, runs, **options):
    table = pd.concat([question(seed, **options) for seed in range(runs)], ignore_index=True)
    return grade(table.assign(group="", paper=np.nan, shrunk=np.nan))


def false_verdicts(question, runs, **options):
    return np.mean([question(seed, **NOTHING, **options)["found"].any() for seed in range(runs)])


def next_questions(card):
    for question in QUESTIONS:
        got, false = graded(question, 300), false_verdicts(question, 600, games=5_000)
        measured = (
            f"naive bias {100 * got['naive_bias']:.2f}; bias {100 * got['value_bias']:.2f}; "
            f"coverage {got['coverage']:.1%}; false verdicts {false:.1%}"
        )
        met = got["value_bias"] < 0.003 and 0.93 <= got["coverage"] <= 0.97 and false <= 0.07
        card.check(question.__name__, measured, "0.3; 93% to 97%; 7%", met)


def finds_the_combo(league):
    cards = league.records.cards
    table = sb.combo_values(league.games, only=list(cards["card"][cards["age"] == "I"]))
    planted = table["move"].isin(COMBO) & table["partner"].isin(COMBO)
    return table["verdict"][planted].item() == "synergy"
