"""Do the values, intervals and verdicts hold? The full studies; tests/ runs short ones.

    python benchmarks/accuracy.py [CASE ...]

Seeds count up from 0. Sizes of effects are in percentage points.
"""

import json
import warnings
from functools import partial

import hard_cases
import levels
import numpy as np
import pandas as pd
import questions
import real
import released
import small_logs
from scipy.special import expit
from scorecard import Scorecard

import skillbias as sb
from skillbias import simulate, tta
from skillbias.fit import preference
from skillbias.notebook import has_download
from skillbias.questions import values
from skillbias.simulate.leagues import BIG_LATE
from skillbias.simulate.trials import grade, thin, trials
from skillbias.verdicts import MATTERS

SETTINGS = {
    **simulate.POPULATIONS,
    "site, games of four": {"games": 10_000, "sizes": (4,)},
    "site, games of two to five": {"games": 10_000, "sizes": (2, 3, 4, 5)},
    "site, choices kept for 5 games": {"streak": 5},
    "club, choices kept for 5 games": {"players": 30, "games": 500, "streak": 5},
    "4 players, 200 games of two": {"players": 4, "games": 200},
    "4 players, 200 games of four": {"players": 4, "games": 200, "sizes": (4,)},
}


def run(runs, **options):
    return trials(partial(simulate.population, **options), range(runs))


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


WIDTH = """
import json, sys
from skillbias import simulate, values
options = json.loads(sys.argv[1])
runs = range(200 if options.get("games", 30_000) <= 500 else 5)
tables = [values.estimate(simulate.population(**options, seed=seed).games)[0] for seed in runs]
print(sum((table["high"] - table["low"]).mean() for table in tables))
"""


def widths(card):
    growth = {}
    for name, options in SETTINGS.items():
        then, now = (
            float(released.run(WIDTH, json.dumps(options), released=r))
            for r in (released.FIRST, None)
        )
        growth[name] = now / then - 1
    most = max(growth, key=growth.get)
    measured = f"at most {growth[most]:+.1%} ({most})"
    card.check("intervals against the first release's", measured, "5%", growth[most] <= 0.05)


def false_preferences(runs, **options):
    """How often a 95% interval shows a preference for moves that skill has no part in choosing."""
    sites = (simulate.population(lambdas=np.zeros(20), seed=s, **options) for s in range(runs))
    table = pd.concat(preference.fit(site.games, site.games.made) for site in sites)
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


def false_share(moves, real, games, players, seed):
    """Of the values that one scan calls clear, the share that are worthless."""
    table = values.estimate(rare_moves(moves, real, games, players, seed), win_chances="table")[0]
    found = table["group"][table["verdict"].isin(MATTERS)]
    return (found != "move").sum() / max(len(found), 1)


def discoveries(card):
    for name, size in {"club": (30, 500), "site of 300": (300, 5_000)}.items():
        table = run(1000, players=size[0], games=size[1], effects=np.zeros(100))
        rate = table["verdict"].isin(MATTERS).groupby(table["seed"]).any().mean()
        card.check(
            f"100 worthless moves, {name}",
            f"any clear in {rate:.1%} of 1,000 runs",
            "7%",
            rate <= 0.07,
        )
    for moves, true, runs in (88, 20, 300), (3000, 0, 100), (3000, 20, 100):
        shares = pd.Series([false_share(moves, true, 5_000, 300, seed) for seed in range(runs)])
        measured = f"false discovery rate {shares.mean():.1%} ± {shares.sem():.1%}"
        card.check(
            f"{moves:,} moves, {true} of them real, {runs} runs",
            measured,
            "5%",
            shares.mean() <= 0.05,
        )


def advice_margins(runs, players, pilot, margin):
    """Follow `games_needed` for the median move. Returns the margins that were then reached."""
    reached = []
    for seed in range(runs):
        games = simulate.population(players, 12 * pilot, seed=seed).games
        first = games.subset(np.arange(len(games)) < pilot)
        more = sb.games_needed(first, values.estimate(first)[0], margin)["more_games"].median()
        later = values.estimate(games.subset(np.arange(len(games)) < pilot + more))[0]
        reached.append(((later["high"] - later["low"]) / 2).median())
    return np.array(reached)


def small_club_margins(runs, margin):
    """The same from a club's first 20 games, when most moves have no number yet."""
    reached = []
    for seed in range(runs):
        frame = simulate.duels(6, 1_500, characters=10, seed=seed).games.to_frame()
        games = sb.read_games(frame, moves="character")
        first = games.subset(np.arange(len(games)) < 20)
        more = sb.games_needed(first, values.estimate(first)[0], margin)["more_games"].median()
        later = values.estimate(games.subset(np.arange(len(games)) < 20 + more))[0]
        reached.append(((later["high"] - later["low"]) / 2).median())
    return np.array(reached)


def advice(card):
    reached = small_club_margins(100, 0.1)
    measured = f"±{100 * reached.mean():.2f}; short in {np.mean(reached > 0.1):.0%} of clubs"
    card.check("games_needed, from 20 games among 6", measured, "±10", reached.mean() <= 0.1)
    for players, pilot, margin in (4, 100, 0.06), (30, 200, 0.05), (1000, 2000, 0.02):
        reached = advice_margins(50, players, pilot, margin)
        measured = f"±{100 * reached.mean():.2f} (at worst ±{100 * reached.max():.2f})"
        what = f"games_needed, from {pilot:,} games among {players:,}"
        card.check(what, measured, f"±{100 * margin:.0f}", reached.mean() <= margin)


def league_trials(seeds, **options):
    def league(seed):
        simulated = simulate.league(seed=seed, **options)
        return simulated.games, simulated.truth["truth"]

    return trials(league, seeds)


def league(card):
    table = league_trials(range(40))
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
    combo, all_late, others = [], [], []
    for seed in range(20):
        simulated = simulate.league(seed=seed)
        marked = tta.made_when_ahead(simulated.records).set_index("move")["ahead"]
        combo.append(questions.finds_the_combo(simulated))
        all_late.append(marked[BIG_LATE].all())
        others.append(marked.drop(BIG_LATE).mean())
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
    return np.abs(values.estimate(games, fixed_skill=True)[0]["value"] - theirs).max()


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
    answer = values.estimate(games)[0]["naive"]
    for runs in 20, 112:
        got = grade(trials(partial(thin, games, answer), range(runs)))
        errors = " / ".join(f"{100 * got[f'{e}_error']:.2f}" for e in ("naive", "paper", "value"))
        met = got["value_error"] < min(1.2 * got["se"], got["naive_error"] / 5)
        measured = f"error {errors}; standard error {100 * got['se']:.2f}"
        card.check(
            f"dealt worlds, {runs} thinnings",
            measured,
            "1.2 standard errors; a fifth of naive's",
            met,
        )
    gap = pyfixest_gap(real.dealt_worlds("> 2"))
    card.check(
        "against pyfixest, games of three and four", f"largest gap {gap:.0e}", "1e-6", gap < 1e-6
    )


if __name__ == "__main__":
    import sys

    warnings.simplefilter("ignore", sb.SkillBiasWarning)
    cases = [populations, widths, preferences, discoveries, advice, league, real_games]
    cases += [questions.teams, questions.league_of_legends, questions.next_questions]
    cases += [small_logs.clubs, small_logs.personal_logs, small_logs.players]
    cases += [levels.by_skill, levels.by_practice, levels.by_patch]
    Scorecard().run([*cases, hard_cases.hard_cases, hard_cases.form], sys.argv[1:])
