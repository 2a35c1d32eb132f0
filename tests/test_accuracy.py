"""Short, seeded runs of the studies in benchmarks/accuracy.py.

A rate over 1,000 trials has a standard error of 0.7 points, so here coverage may be three of
them from 95%. The full studies have more trials, and tighter bars.
"""

from functools import partial

import accuracy
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import skillbias as sb
from skillbias import simulate
from skillbias.read.rftg import server_table
from skillbias.simulate.trials import grade, thin, trials


@pytest.mark.parametrize("name", accuracy.SETTINGS)
def test_value_is_unbiased_and_its_intervals_hold(name):
    options = {"players": 2_000, "games": 30_000} | accuracy.SETTINGS[name]
    if options["games"] > 500:  # the same games a player, on a fifth of the site
        options |= {"players": options["players"] // 5, "games": options["games"] // 5}
    got = grade(accuracy.run(50, **options))
    assert got["trials"] >= 990
    assert abs(got["coverage"] - 0.95) < 3 * np.sqrt(0.95 * 0.05 / got["trials"])
    # Even with no bias, the luck left in 50 runs of 20 moves can reach this.
    assert got["value_bias"] < max(0.0015, got["value_error"] / np.sqrt(50))
    assert got["naive_bias"] > 0.01
    if name == "club":
        assert got["shrunk_error"] < min(got["value_error"], got["paper_error"])


@pytest.mark.parametrize(
    "options",
    [{"effects": np.full(20, 0.2), "habit_spread": 0}, {"effects": np.zeros(20)}],
    ids=["coin flip", "habit"],
)
def test_no_preference_is_invented(options):
    assert accuracy.false_preferences(200, games=10_000, **options) <= 0.07


def test_worthless_moves_are_seldom_called_clear():
    table = accuracy.run(150, players=30, games=500, effects=np.zeros(100))
    assert table["verdict"].isin(accuracy.MATTERS).groupby(table["seed"]).any().mean() <= 0.07


def test_false_discoveries_among_many_rare_moves():
    assert np.mean([accuracy.false_share(500, 20, 3_000, 100, seed) for seed in range(15)]) <= 0.05


def test_following_the_advice_gives_the_margin_asked_for():
    assert 0.04 < accuracy.advice_margins(10, 30, 200, 0.05).mean() <= 0.05


def test_the_league_is_covered_and_its_story_found():
    table = accuracy.league_trials(range(8))
    assert grade(table[table["group"].str.match("Age (A|I) ")])["coverage"] >= 0.93
    for move, verdict in ("Pyramids", "misleading"), ("Library of Alexandria", "difficult"):
        assert (table["verdict"][table["move"] == move] == verdict).sum() >= 7
    late = table[table["move"] == "Hollywood"]
    assert (late["truth"] == 0).all() and (late["low"] > 0.1).all()


def test_compare_halves_finds_a_move_that_only_the_strong_can_use():
    rng = np.random.default_rng(0)
    frame = simulate.population(200, 20_000, effects=[0, 0], lambdas=[0, 0]).games.to_frame()
    skill = rng.normal(size=200)[frame["player"]]
    boost = frame["move"].str.contains("0") * (skill > 0) + 0.3 * frame["move"].str.contains("1")
    frame["score"] = 0.5 * skill + boost + rng.gumbel(size=len(frame))
    table = sb.compare_halves(sb.read_games(frame, moves="move"))
    assert list(table["differs"]) == [True, False] and table["difference"][0] > 0.05


def test_placebos_on_chess_need_drift():
    games = sb.read_games(ROOT / "data/chess.csv.gz", order="year")
    fixed, drifting = (
        sb.placebo_check(games, "colour", fixed_skill=f, placebos=8) for f in (True, False)
    )
    assert (drifting["naive"] > 0.05).all() and (drifting["value"].abs() < 0.002).all()
    assert fixed["value"][1] > 3 * fixed["noise"][1]


@pytest.fixture(scope="module")
def dealt(downloaded):
    downloaded("rftg")
    return accuracy.dealt_worlds()


def test_placebos_on_race_for_the_galaxy(dealt):
    check = sb.placebo_check(dealt, placebos=200)
    assert (check["value"].abs() < 0.0015).all() and (check["naive"] > 0.04).all()
    assert check["coverage"].mean() >= 0.93


def test_the_randomised_answer_is_left_alone_and_recovered(dealt):
    table = sb.move_values(dealt, fixed_skill=True)
    assert (table["naive"].min(), table["naive"].max()) == pytest.approx((-0.053, 0.048), abs=0.001)
    assert (table["value"] - table["naive"]).abs().max() < 0.003
    assert (table["preference"].abs() < 1.96 * table["preference_se"]).all()
    got = grade(trials(partial(thin, dealt, table["naive"]), range(20)))
    assert got["value_error"] < min(1.2 * got["se"], got["naive_error"] / 5)


def test_value_equals_pyfixest_on_real_multiplayer_games(downloaded):
    downloaded("rftg")
    assert accuracy.pyfixest_gap(accuracy.multiplayer_worlds()) < 1e-6


@pytest.mark.parametrize("server", ["genie", "flex"])
def test_the_loader_agrees_with_an_independent_reading(downloaded, server):
    theirs = pd.read_csv(downloaded("rftg/table.csv.gz")).query("server == @server")
    theirs["game"] = theirs["game"].str.partition("-")[2].astype(int)
    ours = server_table(downloaded("rftg"), server)
    ours["rank"] = ours.groupby("game")["score"].rank(method="min", ascending=False)
    ours = ours[ours["game"].isin(theirs["game"])]  # theirs merges aliases, and so drops a few
    columns = ["game", "expansion", "rank", "start_world", "cards"]
    assert set(ours[columns].itertuples(index=False)) == set(
        theirs[columns].fillna("").itertuples(index=False)
    )
