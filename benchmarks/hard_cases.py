"""Ordinary behaviour that can earn a worthless move a confident verdict. All of it is simulated.

Results are skill plus standard normal noise.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import real
from scipy import sparse
from scipy.special import expit

from skillbias import move_values, simulate
from skillbias.assembly import assemble
from skillbias.games import numbered_moves
from skillbias.notebook import has_download
from skillbias.questions import checks
from skillbias.simulate.trials import trials
from skillbias.simulate.truth import Simulation, seat_players
from skillbias.support.arrays import positions


def worthless(rng, game, player, skill, made, dated=False):
    score = skill + rng.normal(size=len(game))
    rows = pd.DataFrame({"game": game, "player": player, "score": score})
    moves = numbered_moves(made.shape[1])
    games = assemble(rows, moves, made, time=game if dated else None)
    return Simulation(games, pd.Series(0.0, moves["move"]))


def one_switch(games, dated, seed):
    """One of 10 players takes the move up for good, midway, while gaining 1.5 in skill."""
    rng = np.random.default_rng(seed)
    game, player = np.arange(games).repeat(2), seat_players(rng, np.ones(10), games, 2).ravel()
    skill = rng.normal(size=10)[player] + 1.5 * (player == 0) * game / games
    return worthless(rng, game, player, skill, ((player == 0) & (game > games / 2))[:, None], dated)


def huge_games(huge, seed):
    """500 duels and a few games of 100, among 150 players. The strong favour the move."""
    rng = np.random.default_rng(seed)
    sizes = rng.permutation([2] * 500 + [100] * huge)
    player = np.concatenate([rng.choice(150, size, replace=False) for size in sizes])
    skill = rng.normal(size=150)[player]
    made = rng.random((len(player), 1)) < expit(0.5 * skill[:, None] - 0.5)
    return worthless(rng, np.arange(len(sizes)).repeat(sizes), player, skill, made)


def tournaments(seed, players=32, events=6, rounds=15):
    """Players keep a choice for each tournament, and their form varies between tournaments."""
    rng = np.random.default_rng(seed)
    player = np.concatenate([rng.permutation(players) for _ in range(events * rounds)])
    event = positions(player) // rounds
    skill = rng.normal(size=players)[player] + rng.normal(0, 0.4, (players, events))[player, event]
    made = (rng.random((players, events, 1)) < 0.4)[player, event]
    return worthless(rng, np.arange(len(player)) // 2, player, skill, made)


CASES = {
    "one switch, 1,500 games, no dates": partial(one_switch, 1_500, False),
    "one switch, 5,000 games, with dates": partial(one_switch, 5_000, True),
    "500 duels and three games of 100": partial(huge_games, 3),
    "500 duels and one game of 100": partial(huge_games, 1),
    "choices kept through tournaments": tournaments,
}


def after_a_loss(games, placebos, seed):
    """The games, with worthless moves made 35% of the time after a loss and 15% after a win."""
    made = checks.plant(checks.after_a_loss(games), placebos, np.random.default_rng(seed))
    made = sparse.csc_array(made, dtype=np.int8)
    return replace(games, moves=numbered_moves(placebos), made=made, ordered=True)


def verdicts(case, runs):
    """The share of runs with a verdict, the runs that allow one, and the coverage among those."""
    table = trials(case, range(runs))
    allowed = table[table["value"].notna() & ~table["note"].str.contains("no verdict")]
    covered = (allowed["low"] * allowed["high"] <= 0).mean()
    return (table["verdict"] != "unclear").mean(), len(allowed), covered


def hard_cases(card):
    for name, case in CASES.items():
        false, allowed, covered = verdicts(case, 1000)
        coverage = f"coverage {covered:.1%} of {allowed:,}" if allowed else "no verdict allowed"
        met = false <= 0.07 and (not allowed or covered >= 0.92)
        card.check(name, f"false verdicts {false:.1%}; {coverage}", "7%; 92%", met)
    false, _, covered = verdicts(partial(tournaments, events=4, rounds=40), 1000)
    card.note(
        "four tournaments of 40 rounds", f"false verdicts {false:.1%}; coverage {covered:.1%}"
    )


def noted(table):
    return table["note"].str.contains("--control form").mean()


def kept_moves_noted(runs, **options):
    """How often good moves that are merely kept for five games are said to follow results."""
    sites = (
        simulate.population(effects=np.full(20, 0.4), streak=5, seed=seed, **options)
        for seed in range(runs)
    )
    return np.mean(
        [noted(move_values(replace(site.games, ordered=True), quiet=True)) for site in sites]
    )


def form(card):
    sparse_site = simulate.POPULATIONS["sparse"]
    sites = {
        "the sparse site": [simulate.population(**sparse_site, seed=s).games for s in range(20)]
    }
    if has_download("rftg"):
        sites["Race for the Galaxy"] = [real.dealt_worlds(order="game")] * 10
    for name, runs in sites.items():
        planted = [after_a_loss(games, 20, seed) for seed, games in enumerate(runs)]
        plain, mended = (
            pd.concat(move_values(games, control, quiet=True) for games in planted)
            for control in (None, "form")
        )
        before, after = (100 * table["value"].mean() for table in (plain, mended))
        measured = f"{before:+.2f}; with form {after:+.2f}; noted {noted(plain):.0%}"
        met = abs(after) < 0.3 and noted(plain) >= 0.9
        card.check(f"placebos after a loss, {name}", measured, "0.3; 90%", met)
    for name in "sparse", "site":
        rate = kept_moves_noted(30, **simulate.POPULATIONS[name])
        card.check(
            f"good moves kept for five games, {name}", f"noted {rate:.1%}", "7%", rate <= 0.07
        )
