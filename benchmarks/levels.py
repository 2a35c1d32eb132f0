"""Simulated values by skill, by practice and across a change of pool. accuracy.py runs these."""

from dataclasses import replace

import numpy as np
import pandas as pd
import real
from scipy.special import expit

import skillbias as sb
from skillbias.notebook import has_download
from skillbias.questions.request import NEW_FOR
from skillbias.simulate.truth import seat_players
from skillbias.support.arrays import indicator, pair_labels, positions


def duels(rng, player, strength, **columns):
    """Games of two from arrays of games x 2. `strength` is in log-odds."""
    won = rng.random(len(player)) < expit(strength[:, 0] - strength[:, 1])
    columns |= {"player": player, "won": np.column_stack([won, ~won])}
    rows = pd.DataFrame({name: column.ravel() for name, column in columns.items()})
    return rows.assign(game=rows.index // 2)


def in_whose_hands(seed, weaker, stronger):
    """6,000 duels of 120 players, and a move that the strong favour. Its worth is in log-odds."""
    rng = np.random.default_rng(seed)
    talent, player = rng.normal(0, 0.7, 120), seat_players(rng, np.ones(120), 6_000, 2)
    skill = talent[player]
    made = rng.random(player.shape) < expit(-0.5 + skill)
    worth = np.where(skill > np.median(talent), stronger, weaker)
    rows = duels(rng, player, skill + worth * made, move=made)
    return sb.values_by(sb.read_games(rows, moves="move"), "skill")


SEVEN_POINTS = 0.34  # in log-odds, between players as unequal as these


def by_skill(card):
    cases = {"worthless": (0, 0), "as good for all": (SEVEN_POINTS,) * 2}
    for name, worth in (cases | {"good for the stronger half": (0, SEVEN_POINTS)}).items():
        table = pd.concat(in_whose_hands(seed, *worth) for seed in range(500))
        value, rate = 100 * table.groupby("level")["value"].mean(), table["differs"].mean()
        measured = f"{value['weaker']:+.1f} and {value['stronger']:+.1f}; differs in {rate:.1%}"
        bar, met = ("8%", rate <= 0.08) if name in cases else ("80%", rate >= 0.8)
        card.check(f"by skill: {name}", measured, bar, met)


def dealt_at_random(games, seed):
    """The row for all choices by practice, with real results and characters drawn at random."""
    character = np.random.default_rng(seed).integers(len(games.moves), size=len(games.game))
    dealt = replace(games, made=indicator(character).tocsc().astype(np.int8))
    return sb.values_by(dealt, "practice").head(1)


def learners(seed, cost=0.25, drops_after_loss=False):
    """Duels in which a character costs so many log-odds while new. Gives them, and the truth."""
    rng = np.random.default_rng(seed)
    talent, player = rng.normal(0, 0.7, 150), seat_players(rng, np.ones(150), 6_000, 2)
    current, times = rng.integers(12, size=150), np.zeros((150, 12), int)
    character, won = np.empty_like(player), np.empty_like(player)
    for game, two in enumerate(player):
        character[game] = current[two]
        strength = talent[two] - cost * (times[two, current[two]] < NEW_FOR)
        times[two, current[two]] += 1
        won[game] = (rng.random() < expit(strength[0] - strength[1])) == np.array([True, False])
        leaves = np.where(won[game], 0.05, 0.35) if drops_after_loss else 0.2
        current[two] = np.where(rng.random(2) < leaves, rng.integers(12, size=2), current[two])
    rows = pd.DataFrame({"player": player.ravel(), "won": won.ravel(), "hero": character.ravel()})
    rows = rows.assign(game=rows.index // 2, hero="H" + rows["hero"].astype(str))
    new = (positions(pair_labels(player.ravel(), character.ravel())) < NEW_FOR).reshape(-1, 2)
    gap = ((talent[player] @ [1, -1]) * (new @ [1, -1]))[new[:, 0] != new[:, 1]]
    return sb.read_games(rows, moves="hero", order="game"), np.mean(
        expit(gap - cost) - expit(gap + cost)
    ) / 2


def learning_curve(seed, **options):
    games, truth = learners(seed, **options)
    return sb.values_by(games, "practice").head(1).assign(truth=truth)


def by_practice(card):
    for drops in False, True:
        table = pd.concat(learning_curve(seed, drops_after_loss=drops) for seed in range(200))
        held = table["truth"].between(table["low"], table["high"]).mean()
        noted = table["note"].str.contains("follows recent results").mean()
        measured = (
            f"{100 * table['value'].mean():+.1f} of a true {100 * table['truth'].mean():+.1f}; "
            f"coverage {held:.1%}; noted in {noted:.0%}"
        )
        what = "a learning curve" + ", dropped after losses" * drops
        card.check(what, measured, "92%, or the note", held >= 0.92 or noted >= 0.95)
    if not has_download("yomi"):
        return card.note("Yomi", "skipped: run `make data` first")
    games = real.yomi()
    table = pd.concat(dealt_at_random(games, seed) for seed in range(300))
    bias, held = table["value"].mean(), (table["low"] * table["high"] <= 0).mean()
    measured = (
        f"naive {100 * table['naive'].mean():+.1f}; bias {100 * bias:+.2f}; coverage {held:.1%}"
    )
    met = abs(bias) < 0.005 and 0.92 <= held <= 0.98
    card.check("Yomi, characters at random", measured, "0.5; 92% to 98%", met)


def growing_pool(seed, weakened=0.0, games=30_000):
    """Three strong choices join six old ones halfway, when choice 0 loses so many log-odds."""
    rng = np.random.default_rng(seed)
    talent, player = rng.normal(0, 0.7, 300), seat_players(rng, np.ones(300), games, 2)
    patch = np.broadcast_to(np.arange(games)[:, None] >= games // 2, player.shape).astype(int)
    choice = rng.integers(6 + 3 * patch)
    worth = np.append(np.linspace(-0.15, 0.15, 6), [0.5] * 3)[choice]
    worth -= weakened * patch * (choice == 0)
    named = np.char.add("C", choice.astype(str))
    rows = duels(rng, player, talent[player] + worth, deck=named, patch=patch)
    return sb.values_by(sb.read_games(rows, moves="deck"), "patch").dropna(subset="change")


FIVE_POINTS = 0.245


def by_patch(card):
    runs = [growing_pool(seed) for seed in range(500)]
    rate = np.mean([table["differs"].any() for table in runs])
    card.check("three strong choices join", f"an old one differs in {rate:.1%}", "7%", rate <= 0.07)
    table = pd.concat(growing_pool(seed, FIVE_POINTS).query("move == 'C0'") for seed in range(100))
    found = (table["differs"] & (table["change"] < 0)).mean()
    measured = f"change {100 * table['change'].mean():+.1f}; found in {found:.0%}"
    card.check("and one is weakened by 5 points", measured, "80%", found >= 0.8)
