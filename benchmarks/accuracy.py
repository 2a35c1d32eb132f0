"""What the grid does not show: how the estimators compare, scans of many moves, and real records.

    python benchmarks/accuracy.py [CASE ...]

Seeds count up from 0. Sizes of effects are in percentage points.
"""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import real
import small_logs
from reports import reports
from scipy.special import expit
from scorecard import Scorecard
from seeds import each_seed

import skillbias as sb
from skillbias import simulate, tta
from skillbias.notebook import has_download
from skillbias.simulate.leagues import BIG_LATE, COMBO
from skillbias.tool.fit import preference
from skillbias.tool.questions import values
from skillbias.tool.questions.study import Study
from skillbias.tool.trials import grade, thin, trials

SETTINGS = {
    **simulate.POPULATIONS,
    "site, games of four": {"games": 10_000, "sizes": (4,)},
    "4 players, 200 games of two": {"players": 4, "games": 200},
}


def all_trials(simulator, runs):
    return pd.concat(each_seed(lambda seed: trials(simulator, [seed]), runs), ignore_index=True)


def run(runs, **options):
    return all_trials(partial(simulate.population, **options), runs)


def populations(card):
    for name, options in SETTINGS.items():
        # Small runs are noisy and cheap: it takes many to tell a bias of 0.15 points from none.
        got = grade(run(1000 if options.get("games", 30_000) <= 500 else 100, **options))
        bias, error = (
            " / ".join(f"{100 * got[f'{e}_{what}']:.2f}" for e in ("naive", "paper", "value"))
            for what in ("bias", "error")
        )
        met = got["value_bias"] < 0.0015 and 0.93 <= got["coverage"] <= 0.97
        measured = f"bias {bias}; error {error}; coverage {got['coverage']:.1%}"
        card.check(name, measured, "bias 0.15; 93% to 97%", met)
        if name == "club":
            met = got["shrunk_error"] < min(got["value_error"], got["paper_error"])
            card.check("club, shrunk", f"error {100 * got['shrunk_error']:.2f}", "below both", met)


def teams(card):
    for name, runs in {"public": 30, "club": 600}.items():
        got = grade(all_trials(partial(simulate.teams, **simulate.TEAM_POPULATIONS[name]), runs))
        most = max(0.002, got["value_error"] / np.sqrt(runs))  # or the luck left in these runs
        met = got["value_bias"] < most and 0.93 <= got["coverage"] <= 0.97
        measured = f"bias {100 * got['value_bias']:.2f}; coverage {got['coverage']:.1%}"
        card.check(
            f"teams, {name}, {runs} runs", measured, f"bias {100 * most:.2f}; 93% to 97%", met
        )


def false_preferences(runs, **options):
    """How often a 95% interval shows a preference for moves that skill has no part in choosing."""

    def one_site(seed):
        games = simulate.population(lambdas=np.zeros(20), seed=seed, **options).games
        return preference.fit(games, games.made)

    table = pd.concat(each_seed(one_site, runs))
    return (table["preference"].abs() > 1.96 * table["preference_se"]).mean()


def preferences(card):
    cases = {
        "a valuable move dealt by coin flip": {"effects": np.full(20, 0.2), "habit_spread": 0},
        "a habit unrelated to skill": {"effects": np.zeros(20)},
    }
    for name, options in cases.items():
        rate = false_preferences(400, **options)
        card.check(name, f"a preference in {rate:.1%} of 8,000 trials", "7%", rate <= 0.07)


def rare_moves(moves, real, games, players, seed):
    """Moves made in from 0.1% to 20% of games, more often by the strong. The first few are real."""
    rng = np.random.default_rng(seed)
    base = simulate.population(
        players, games, effects=np.full(max(real, 1), 0.3 * bool(real)), seed=seed
    ).games
    skill = sb.player_skills(base).set_index("player")["skill"][base.rows["player"]].to_numpy()
    odds = np.log(np.geomspace(0.0005, 0.1, moves - real))
    made = rng.random((len(skill), moves - real)) < expit(odds + 0.5 * skill[:, None] / skill.std())
    return base.with_moves({"worthless": made}, keep=["move"] if real else [])


def called_clear(games):
    """The group of each move whose value is clear, and so gets a verdict."""
    table = values.fit_moves(Study(games), games.moves.index.to_numpy())
    return table["group"][table["clear"]]


def false_share(moves, real, games, players, seed):
    """Of the values that one scan calls clear, the share that are worthless."""
    clear = called_clear(rare_moves(moves, real, games, players, seed))
    return (clear != "move").sum() / max(len(clear), 1)


def any_is_clear(players, games, seed):
    worthless = simulate.population(players, games, effects=np.zeros(100), seed=seed)
    return len(called_clear(worthless.games)) > 0


def discoveries(card):
    for name, size in {"club": (30, 500), "site of 300": (300, 5_000)}.items():
        rate = np.mean(each_seed(partial(any_is_clear, *size), 1000))
        card.check(
            f"100 worthless moves, {name}",
            f"any clear in {rate:.1%} of 1,000 runs",
            "7%",
            rate <= 0.07,
        )
    for moves, true, runs in (88, 20, 300), (3000, 0, 100), (3000, 20, 100):
        shares = pd.Series(each_seed(partial(false_share, moves, true, 5_000, 300), runs))
        measured = f"false discovery rate {shares.mean():.1%} ± {shares.sem():.1%}"
        card.check(
            f"{moves:,} moves, {true} of them real, {runs} runs",
            measured,
            "5%",
            shares.mean() <= 0.05,
        )


def league_with_truth(seed):
    simulated = simulate.league(seed=seed)
    return simulated.games, simulated.truth["truth"]


def finds_the_combo(league):
    cards = league.records.cards
    table = sb.combo_values(league.games, only=list(cards["card"][cards["age"] == "I"]))
    planted = table["move"].isin(COMBO) & table["partner"].isin(COMBO)
    return table["verdict"][planted].item() == "synergy"


def league_events(card):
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


def league(card):
    table = all_trials(league_with_truth, 40)
    early = grade(table[table["group"].str.match("Age (A|I) ")])
    measured = f"coverage {early['coverage']:.1%} of {early['trials']:,.0f} trials"
    card.check("league: cards of Ages A and I", measured, "93%", early["coverage"] >= 0.93)
    card.note(
        "league: all but the big-late cards",
        f"coverage {grade(table[~table['move'].isin(BIG_LATE)])['coverage']:.1%}",
    )
    for move, verdict in ("Pyramids", "misleading"), ("Library of Alexandria", "difficult"):
        found = (table["verdict"][table["move"] == move] == verdict).sum()
        card.check(f"league: {move} is {verdict}", f"in {found} of 40 seeds", "36", found >= 36)

    def one_league(seed):
        simulated = simulate.league(seed=seed)
        marked = tta.made_when_ahead(simulated.records).set_index("move")["ahead"]
        return finds_the_combo(simulated), marked[BIG_LATE].all(), marked.drop(BIG_LATE).mean()

    combo, all_late, others = zip(*each_seed(one_league, 20), strict=True)
    card.check("league: its combo is found", f"in {sum(combo)} of 20 seeds", "18", sum(combo) >= 18)
    measured = f"in {sum(all_late)} of 20 seeds; other cards {np.mean(others):.1%} of the time"
    met = sum(all_late) >= 19 and np.mean(others) <= 0.05
    card.check("league: the four late wonders are marked", measured, "19; 5%", met)


def pyfixest_gap(games):
    """The largest difference between our values and pyfixest's."""
    import pyfixest

    frame = pd.DataFrame({"game": games.game, "player": games.player, "n": games.size})
    frame["y"] = games.surplus / games.size
    options = {
        "weights": "n",
        "fixef_rm": "none",
        "demeaner": pyfixest.MapDemeaner(fixef_tol=1e-10),
    }
    theirs = [
        pyfixest.feols("y ~ x | game + player", frame.assign(x=x), **options).coef()["x"]
        for x in games.made.T.toarray().astype(float)
    ]
    return np.abs(
        sb.move_values(games, "none", fixed_skill=True, quiet=True)["value"] - theirs
    ).max()


def real_games(card):
    if not has_download("rftg"):
        return card.note("Race for the Galaxy", "skipped: run `make data` first")
    games = real.dealt_worlds(order="game")
    for row in sb.placebo_check(games, placebos=1000).head(2).itertuples():
        means = " / ".join(f"{100 * mean:+.2f}" for mean in (row.naive, row.paper, row.value))
        met = abs(row.value) < 0.0015 and row.coverage >= 0.93
        card.check(
            f"1,000 placebos tied to {row.tied_to}",
            f"mean {means}; coverage {row.coverage:.1%}",
            "0.15; 93%",
            met,
        )
    answer = sb.move_values(games, quiet=True)["naive"]
    got = grade(trials(partial(thin, games, answer), range(20)))
    errors = " / ".join(f"{100 * got[f'{e}_error']:.2f}" for e in ("naive", "paper", "value"))
    met = got["value_error"] < min(1.2 * got["se"], got["naive_error"] / 5)
    measured = f"error {errors}; standard error {100 * got['se']:.2f}"
    card.check(
        "dealt worlds, 20 thinnings", measured, "1.2 standard errors; a fifth of naive's", met
    )
    gap = pyfixest_gap(real.dealt_worlds("> 2"))
    card.check(
        "against pyfixest, games of three and four", f"largest gap {gap:.0e}", "1e-6", gap < 1e-6
    )


if __name__ == "__main__":
    import sys

    warnings.simplefilter("ignore", sb.SkillBiasWarning)
    cases = [populations, teams, preferences, discoveries, league, league_events, reports]
    Scorecard().run([*cases, real_games, small_logs.clubs, small_logs.players], sys.argv[1:])
