"""Ordinary behaviour that can earn a worthless move a confident verdict. All of it is simulated.

Results are skill plus standard normal noise.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from skillbias import checks
from skillbias.arrays import positions
from skillbias.assembly import assemble
from skillbias.games import numbered_moves
from skillbias.simulate.truth import Simulation, seat_players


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
