"""Games in which each player picks one character, which another may counter, and takes cards."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from skillbias.assembly import assemble
from skillbias.games import Games, numbered_moves
from skillbias.simulate.truth import seat_players, swap_value

CARDS = 4


class Duels(NamedTuple):
    """The games, and a table for each question with its `truth`."""

    games: Games
    matchups: pd.DataFrame  # move, against
    combos: pd.DataFrame  # move, partner
    patches: pd.DataFrame  # move, level: each card's value in each patch


def duels(
    players: int = 300,
    games: int = 20_000,
    *,
    characters: int = 6,
    strength: float = 0.2,
    counter: float = 0.3,
    combo: float = 0.3,
    patch: float = 0.3,
    seed: int = 0,
) -> Duels:
    """Two-player games. Strong players favour some choices, and pick counters more often.

    Parameters
    ----------
    strength, counter, combo, patch : float
        In log-odds: the best character's edge over the average; each character's over the next,
        in a ring; what cards 0 and 1 add together; and what card 2 gains in the second patch.

    Returns
    -------
    Duels
        Each truth is half the change in win chance when the two players swap what is asked about.

    Examples
    --------
    >>> simulate.duels(30, 500).matchups.shape
    (30, 3)
    """
    rng = np.random.default_rng(seed)
    seats = seat_players(rng, rng.lognormal(0, 1, players), games, 2)
    skill = rng.normal(size=players)[seats]
    own = np.resize([strength, -strength, 0], characters)
    beats = np.roll(np.eye(characters), 1, axis=1)
    edge = own[:, None] - own + counter * (beats - beats.T)
    wish = rng.normal(0, 0.5, (players, characters))[seats] + rng.gumbel(
        size=(games, 2, characters)
    )
    wish += skill[:, :, None] * np.linspace(-0.5, 0.5, characters)
    first = wish[:, 0].argmax(axis=1)
    second = (wish[:, 1] + (0.5 + 0.5 * skill[:, 1:]) * beats.T[first]).argmax(axis=1)

    has = rng.random((games, 2, CARDS)) < expit(-0.5 + 0.5 * skill[:, :, None])
    has[:, :, 1] |= has[:, :, 0] & (rng.random((games, 2)) < expit(skill - 1))
    level = np.arange(games) * 2 // games
    worth = 0.1 + patch * np.outer(level, np.arange(CARDS) == 2)

    def chance(held: np.ndarray, matchup: np.ndarray = edge[first, second]) -> np.ndarray:
        """The first player's, with these cards (games x players x cards)."""
        total = 0.8 * skill + (held * worth[:, None]).sum(axis=2) + combo * held[:, :, :2].all(2)
        return expit(total[:, 0] - total[:, 1] + matchup)

    def holding(player: int, changes: dict[int, bool]) -> np.ndarray:
        """One player's chance, with some cards changed."""
        held = has.copy()
        held[:, player, list(changes)] = list(changes.values())
        return 1 - chance(held) if player else chance(held)

    matchups, combos, patches = [], [], []
    before, after = chance(has), chance(has, edge[second, first])
    for a, b in permutations(range(characters), 2):
        direction = 1 * ((first == a) & (second == b)) - ((first == b) & (second == a))
        matchups.append((f"character {a}", f"character {b}", swap_value(direction, before, after)))
    for x, y in combinations(range(CARDS), 2):
        extra = [
            holding(player, {x: True, y: True})
            - holding(player, {x: True, y: False})
            - holding(player, {x: False, y: True})
            + holding(player, {x: False, y: False})
            for player in (0, 1)
        ]
        combos.append((f"card {x}", f"card {y}", np.mean(extra)))
    for card in range(CARDS):
        after = chance(np.where(np.arange(CARDS) == card, has[:, ::-1], has))
        direction = 1 * has[:, 0, card] - has[:, 1, card]
        for n in 0, 1:
            patches.append((f"card {card}", n, swap_value(direction * (level == n), before, after)))

    won = rng.random(games) < before
    rows = pd.DataFrame({"game": np.arange(games).repeat(2), "player": seats.ravel()})
    rows = rows.assign(score=np.column_stack([won, ~won]).ravel(), patch=level.repeat(2))
    picked = np.eye(characters)[np.column_stack([first, second]).ravel()]
    moves = pd.concat([numbered_moves(characters, "character"), numbered_moves(CARDS, "card")])
    return Duels(
        assemble(rows, moves, np.hstack([picked, has.reshape(-1, CARDS)])),
        pd.DataFrame(matchups, columns=["move", "against", "truth"]),
        pd.DataFrame(combos, columns=["move", "partner", "truth"]),
        pd.DataFrame(patches, columns=["move", "level", "truth"]),
    )
